//! Raising and catching failures to compose. They travel by unwinding, which keeps `?` out of derived code.

use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;

use super::{Node, Step, crate_features, hints};
use crate::context::FACTORY_DEPTH;
use crate::context::panics::{self, EarlyExit};
use crate::support::text;
use crate::{BoxError, Error, ErrorKind};

/// An error about this request, with its path, hints and seed.
pub(crate) fn error(node: &Node<'_>, kind: ErrorKind, explanation: String) -> Error {
    let (shared, mut path) = (node.cross_thread_state(), Vec::new());
    let mut headline = "cannot compose".to_owned();
    for node in node.ancestry().iter().rev() {
        if path.is_empty() {
            headline += &format!(" `{}`", label(node));
        }
        path.push(if path.is_empty() { node.ty.short_name() } else { label(node) });
    }
    if let Some(test) = shared.test.name() {
        headline += &format!(" in {test}");
    }
    if let Some(location) = node.state().requested_at.get() {
        headline += &format!("\n  at {location}");
    }
    let mut error = Error::new(kind, &headline, explanation);
    (error.0.path, error.0.hints, error.0.seed) = (path, hints::near_misses(node.state()), Some(shared.replay_seed()));
    error
}

/// One line of an error's path.
fn label(node: &Node<'_>) -> String {
    let ty = node.ty.short_name();
    match node.step {
        Step::Field { field, .. } => {
            let variants = node.parent().map_or(&[][..], |owner| (owner.ty.shape)().variants);
            match field.variant.and_then(|variant| variants.get(variant as usize)) {
                Some(variant) => format!("{}.{}: {ty}", variant.name.text, field.name.text),
                None => format!("{}: {ty}", field.name.text),
            }
        }
        Step::Parameter | Step::SharedParameter { .. } | Step::Argument { named: true } => {
            format!("{}: {ty}", node.name.text)
        }
        Step::Item { index, .. } => format!("[{index}]: {ty}"),
        Step::Root | Step::Created | Step::Inner | Step::Argument { named: false } => ty,
    }
}

#[cold]
pub(crate) fn raise(node: &Node<'_>, error: Error) -> ! {
    if node.state().is_catching.get() {
        resume_unwind(Box::new(error));
    }
    node.cross_thread_state().test.failed_to_compose.store(true, Relaxed);
    panic!("{error}");
}

#[cold]
pub(crate) fn fail(node: &Node<'_>, kind: ErrorKind, explanation: String) -> ! {
    raise(node, error(node, kind, explanation))
}

/// Fails because the user's code, described by `origin`, returned an error.
#[cold]
pub(super) fn fail_with_cause(node: &Node<'_>, origin: &str, cause: BoxError) -> ! {
    let mut error = error(node, ErrorKind::Factory, format!("Error from {origin}: {}", text::with_causes(&*cause)));
    error.0.source = Some(cause);
    raise(node, error)
}

#[cold]
pub(super) fn fail_missing(node: &Node<'_>) -> ! {
    hints::log_trait_objects(node);
    let name = node.ty.short_name();
    let fix = match (name.contains("dyn "), cfg!(feature = "serde")) {
        (true, _) => "Put #[double] on the trait (for another crate's, see `Builder::double`)",
        (false, true) => "Derive Compose or Deserialize for it",
        (false, false) => "Put #[derive(Compose)] on it, turn on compono's feature `serde` if it is Deserialize",
    };
    let discover = if cfg!(feature = "discover") { ", name it in `discover!`" } else { "" };
    let fix = match crate_features::advice((node.ty.name)()) {
        Some(advice) => format!("{advice}\nYou can"),
        None => format!("{fix}{discover}, or"),
    };
    let explanation =
        format!("Nothing provides `{name}`. {fix} register it in a profile:\n    b.register(|_| -> {name} {{ .. }})");
    let mut error = error(node, ErrorKind::Missing, explanation);
    let is_named = node.rule_name().is_some();
    for (stage, was_tried) in [
        ("shared by name", is_named),
        ("field rule", matches!(node.step, Step::Field { .. })),
        ("named rule", is_named),
        ("shared by type", true),
        ("registration", true),
        ("providers", true),
        ("Compose", true),
        ("discovery", cfg!(feature = "discover")),
        ("Deserialize", cfg!(feature = "serde")),
    ] {
        if was_tried {
            error.0.stages.push(stage);
        }
    }
    raise(node, error)
}

/// Fails because a macro took a type alias for a std container, and so described the wrong part.
#[cold]
pub(super) fn fail_misleading_alias(part: &Node<'_>) -> ! {
    let container = part.parent().unwrap_or_else(|| part.copy());
    let explanation = format!(
        "`{}` is spelled like a std container of `{}`, but holds something else. \
         Spell out the alias, or register the whole type.",
        container.ty.short_name(),
        part.ty.short_name()
    );
    fail(&container, ErrorKind::Missing, explanation)
}

/// Runs `work`, and returns its failure to compose, or its panic, as an error.
pub(crate) fn attempt(node: &Node<'_>, work: &mut dyn FnMut()) -> Result<(), Error> {
    catch(node, &|| "composing it".to_owned(), work)
}

/// Runs a constructor, and returns the message if it refuses its arguments by panicking. Other failures go on.
pub(super) fn catch_refusal(node: &Node<'_>, work: &mut dyn FnMut()) -> Result<(), String> {
    let was_catching = node.state().is_catching.replace(true);
    let result = panics::quietly(work);
    node.state().is_catching.set(was_catching);
    result.map_err(|payload| match payload.downcast::<Error>() {
        Ok(error) => raise(node, *error),
        Err(signal) if signal.is::<EarlyExit>() => resume_unwind(signal),
        Err(payload) if panics::account_for(&panics::message(&payload)) => panics::message(&payload),
        Err(payload) => fail(
            node,
            ErrorKind::Factory,
            format!("Its constructor called a double that panicked: {}", panics::message(&payload)),
        ),
    })
}

/// Runs the user's code, and turns its panic into a failure with a path. `describe` names that code.
pub(super) fn guard(node: &Node<'_>, describe: &dyn Fn() -> String, work: &mut dyn FnMut()) {
    let depth = FACTORY_DEPTH.replace(FACTORY_DEPTH.get() + 1);
    let result = catch(node, describe, work);
    FACTORY_DEPTH.set(depth);
    if let Err(error) = result {
        raise(node, error);
    }
}

fn catch(node: &Node<'_>, describe: &dyn Fn() -> String, work: &mut dyn FnMut()) -> Result<(), Error> {
    let was_catching = node.state().is_catching.replace(true);
    let result = panics::catch(work);
    node.state().is_catching.set(was_catching);
    let Err(payload) = result else { return Ok(()) };
    let payload = match payload.downcast::<Error>() {
        Ok(error) => return Err(*error),
        Err(payload) if payload.is::<EarlyExit>() => resume_unwind(payload),
        Err(payload) => payload,
    };
    let message = panics::message(&payload);
    let mut error = error(node, ErrorKind::Factory, format!("Panic in {}: {message}", describe()));
    error.0.source = Some(message.into());
    Err(error)
}
