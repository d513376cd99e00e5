//! Raising and catching failures. They travel by unwinding, which keeps `?` out of derived code.

use std::panic::resume_unwind;

use super::describe::Type;
use super::error::{Error, ErrorKind};
use super::frame::{Composer, Step};
use super::{BoxError, panics, text};

impl Composer {
    /// An error about this request.
    pub(crate) fn error(&self, kind: ErrorKind, explanation: String) -> Error {
        let (mut path, mut outermost) = (Vec::new(), None);
        for node in self.lineage() {
            path.push(node.label());
            outermost = Some(node);
        }
        path.reverse();
        let origin = &self.state().origin;
        let mut headline = match outermost {
            Some(outermost) => format!("cannot compose `{}`", outermost.label()),
            None => "cannot compose".to_owned(),
        };
        if let Some(test) = origin.test.name() {
            headline += &format!(" in {test}");
        }
        if let Some(location) = self.state().asked_at.get() {
            headline += &format!("\n  at {location}");
        }
        let mut error = Error::new(kind, &headline, explanation);
        if let Some(outermost) = outermost {
            path[0] = outermost.ty.short_name();
        }
        error.0.path = path;
        error.0.hints = self.state().near_misses();
        error.0.seed = Some(origin.test.replay_seed(origin));
        error
    }

    fn label(&self) -> String {
        let ty = self.ty.short_name();
        match self.step {
            Step::Field { index, field } => {
                let variants = self.parent().map_or(&[][..], |owner| (owner.ty.shape)().variants);
                match variants.iter().find(|variant| (variant.start..variant.end).contains(&(index as usize))) {
                    Some(variant) => format!("{}.{}: {ty}", variant.name.text, field.name.text),
                    None => format!("{}: {ty}", field.name.text),
                }
            }
            Step::Parameter | Step::Shared { .. } | Step::Argument { named: true } => {
                format!("{}: {ty}", self.name().text)
            }
            Step::Item { index, .. } => format!("[{index}]: {ty}"),
            Step::Root | Step::Created | Step::Inner | Step::Argument { named: false } => ty,
        }
    }

    #[cold]
    pub(crate) fn raise(&self, error: Error) -> ! {
        if self.state().catching.get() > 0 {
            resume_unwind(Box::new(error));
        }
        self.state().origin.test.note_failure_to_compose();
        panic!("{error}");
    }

    #[cold]
    pub(crate) fn fail(&self, kind: ErrorKind, explanation: String) -> ! {
        self.raise(self.error(kind, explanation))
    }

    #[cold]
    pub(crate) fn fail_with_cause(&self, culprit: &str, cause: BoxError) -> ! {
        let explanation = format!("Error from {culprit}: {}", text::with_causes(&*cause));
        let mut error = self.error(ErrorKind::Factory, explanation);
        error.0.source = Some(cause);
        self.raise(error)
    }

    #[cold]
    pub(super) fn fail_missing(&self) -> ! {
        self.note_trait_objects();
        let name = self.ty.short_name();
        let own_fix = match (name.contains("dyn "), cfg!(feature = "serde")) {
            (true, _) => "Put #[double] on the trait (for another crate's, see `Builder::double`)",
            (false, true) => "Derive Compose or Deserialize for it",
            (false, false) => "Put #[derive(Compose)] on it, turn on compono's feature `serde` if it is Deserialize",
        };
        let mut error = self.error(
            ErrorKind::Missing,
            format!(
                "Nothing provides `{name}`. {own_fix}, or register it in a profile:\n    \
                 b.register(|_| -> {name} {{ .. }})"
            ),
        );
        let named = self.rule_name().is_some();
        let stages = [
            ("shared by name", named),
            ("field rule", matches!(self.step, Step::Field { .. })),
            ("named rule", named),
            ("shared by type", true),
            ("registration", true),
            ("providers", true),
            ("Compose", true),
            ("Deserialize", cfg!(feature = "serde")),
        ];
        error.0.stages = stages.iter().filter(|stage| stage.1).map(|stage| stage.0).collect();
        self.raise(error)
    }

    /// A description did not fit the type that it was used for.
    #[cold]
    pub(super) fn mismatch(&self, described: &Type) -> ! {
        self.fail(
            ErrorKind::Missing,
            format!(
                "`{}` is spelled like a std container of `{}`, but holds something else. \
                 Spell out the alias, or register the whole type.",
                self.ty.short_name(),
                described.short_name()
            ),
        )
    }

    /// Runs `work`, and returns the failure to compose, or the panic, that ended it.
    pub(crate) fn attempt(&self, work: &mut dyn FnMut()) -> Result<(), Error> {
        self.attempt_as(&|| "composing it".to_owned(), work)
    }

    /// Runs the user's code, so that its panic becomes a failure with a path.
    pub(crate) fn guard(&self, describe: &dyn Fn() -> String, work: &mut dyn FnMut()) {
        if let Err(error) = self.attempt_as(describe, work) {
            self.raise(error);
        }
    }

    fn attempt_as(&self, describe: &dyn Fn() -> String, work: &mut dyn FnMut()) -> Result<(), Error> {
        let state = self.state();
        let (catching, copies, widening) = (state.catching.get(), state.size.copies.get(), state.widening.get());
        state.catching.set(catching + 1);
        let result = panics::catch(work);
        state.catching.set(catching);
        let Err(payload) = result else { return Ok(()) };
        state.size.copies.set(copies);
        state.widening.set(widening);
        let payload = match payload.downcast::<Error>() {
            Ok(error) => return Err(*error),
            Err(payload) => payload,
        };
        if payload.is::<panics::Signal>() {
            resume_unwind(payload);
        }
        let message = panics::message(&payload);
        let mut error = self.error(ErrorKind::Factory, format!("Panic in {}: {message}", describe()));
        error.0.source = Some(message.into());
        Err(error)
    }
}
