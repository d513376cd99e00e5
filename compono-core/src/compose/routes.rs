//! Makes a discovered type that has no literal. Its routes, such as constructors and conversions, are the variants of
//! its shape, best first, and their arguments are the fields.

use std::fmt::Debug;

use super::construct::ArgumentsRefused;
use super::{Node, failure, recursion, size_limit};
use crate::describe::{Shape, Type};
use crate::support::text;
use crate::values::wide::Wide;
use crate::{Error, ErrorKind};

/// How many draws of default values a route gets before wider ones.
const HARMLESS_DRAWS: u64 = 32;
const FIRST_DRAWS: u64 = HARMLESS_DRAWS + Wide::FIRST_DRAWS;

/// Why a route gave no value.
pub struct Refusal {
    message: String,
    /// Whether other arguments would not help.
    is_final: bool,
}

/// What a route gives.
pub type RouteResult<T> = Result<T, Refusal>;

#[allow(missing_docs)]
impl Refusal {
    fn new(message: String) -> Refusal {
        Refusal { message, is_final: false }
    }

    pub(crate) fn debug(error: impl Debug) -> Refusal {
        Refusal::new(format!("{error:?}"))
    }

    pub fn of_error(error: ArgumentsRefused) -> Refusal {
        Refusal::new(text::with_causes(&*error.0))
    }

    pub fn of_none() -> Refusal {
        Refusal::new("it gave `None`".to_owned())
    }
}

type Attempt<'a> = dyn FnMut(&Node<'_>, usize) -> RouteResult<()> + 'a;

/// What generated code calls.
impl Node<'_> {
    /// The value of the first route that gives one. `run` takes a route's index.
    #[inline]
    pub fn by_routes<T>(
        &self,
        shape: &'static Shape,
        run: fn(&Node<'_>, &'static Shape, usize) -> RouteResult<T>,
    ) -> T {
        let mut made = None;
        try_routes(self, shape, &mut |node, route| {
            made = Some(run(node, shape, route)?);
            Ok(())
        });
        made.expect("a failure unwinds")
    }

    /// A value of an enum. `make` takes a variant's index.
    #[inline]
    pub fn by_variants<T>(&self, shape: &'static Shape, make: fn(&Node<'_>, &'static Shape, usize) -> T) -> T {
        let mut made = None;
        try_variants(self, shape, &mut |variant| made = Some(make(self, shape, variant)));
        made.expect("a failure unwinds")
    }

    /// The route through another description of this type, which does its own retrying.
    #[inline]
    pub fn through<T: 'static>(&self, ty: &'static Type) -> RouteResult<T> {
        let mut made = None;
        match failure::attempt(self, &mut || made = Some(self.made_by(ty))) {
            Ok(()) => Ok(made.expect("the attempt succeeded")),
            Err(error) => Err(Refusal { message: error.0.explanation, is_final: true }),
        }
    }
}

/// Once a route has refused, no other may hide that: not one that takes no argument, whose value need not be valid, and
/// none at all if the refused arguments were configured.
fn try_routes(node: &Node<'_>, shape: &'static Shape, attempt: &mut Attempt<'_>) {
    let (mut routes, configured) = (recursion::usable_routes(node, shape), &node.state().configured_requests);
    let (takes_arguments, first) =
        (|route: usize| shape.variants[route].start < shape.variants[route].end, routes.first().copied());
    routes.retain(|route| takes_arguments(*route) || Some(*route) == first);
    let (mut refusals, configured_before): (Vec<Option<Refusal>>, _) =
        (routes.iter().map(|_| None).collect(), configured.get());
    for draws in [0..FIRST_DRAWS, FIRST_DRAWS..HARMLESS_DRAWS + Wide::DRAWS] {
        for (&route, refusal) in routes.iter().zip(&mut refusals) {
            if refusal.is_none() && configured.get() > configured_before {
                break;
            }
            for draw in draws.clone() {
                if refusal.as_ref().is_some_and(|refusal| refusal.is_final || !takes_arguments(route)) {
                    break;
                }
                let Err(new) = run_draw(node, route, draw, attempt) else { return };
                // The first refusal is of harmless values, so it says the most.
                let is_final = new.is_final;
                refusal.get_or_insert(new).is_final = is_final;
            }
        }
    }
    let mut error = error(node, shape, &routes, &refusals);
    error.0.is_refusal = !routes.is_empty() && configured.get() == configured_before;
    failure::raise(node, error)
}

/// A variant whose fields refuse every value is passed over, or the enum would compose on some seeds only.
fn try_variants(node: &Node<'_>, shape: &'static Shape, make: &mut dyn FnMut(usize)) {
    let (mut chosen, mut others) = (recursion::choose_variant(node, shape), None);
    while let Err(error) = failure::attempt(node, &mut || make(chosen)) {
        let others = others.get_or_insert_with(|| recursion::usable_routes(node, shape));
        others.retain(|other| *other != chosen);
        if !error.0.is_refusal || others.is_empty() {
            failure::raise(node, error);
        }
        chosen = others[node.key.mixed().below(others.len() as u64) as usize];
    }
}

/// A panic of the type's own code is a refusal. A failure to compose an argument goes on.
fn run_draw(node: &Node<'_>, route: usize, draw: u64, attempt: &mut Attempt<'_>) -> RouteResult<()> {
    let mut request = node.copy();
    if draw > 0 {
        request.key = node.key.inverted().nth(draw);
    }
    if draw >= HARMLESS_DRAWS {
        (request.wide, request.key) = Wide::draw(draw - HARMLESS_DRAWS, request.key);
    }
    let (before, mut result) = (size_limit::Usage::of(node), Ok(()));
    if let Err(message) = failure::catch_refusal(node, &mut || result = attempt(&request, route)) {
        // Unwinding is slow, so a route that panics gets only the first draws.
        result = Err(Refusal { message: format!("it panicked: {message}"), is_final: draw >= FIRST_DRAWS });
    }
    if result.is_err() {
        before.restore(node);
    }
    result
}

#[cold]
pub(crate) fn fail_left_out(node: &Node<'_>, shape: &Shape) -> ! {
    failure::raise(node, error(node, shape, &[], &[]))
}

fn error(node: &Node<'_>, shape: &Shape, routes: &[usize], refusals: &[Option<Refusal>]) -> Error {
    let name = node.ty.short_name();
    let (kind, mut explanation) = match routes {
        [] => {
            (ErrorKind::Missing, format!("`discover!` left out `{name}`: {}.\n", shape.left_out_because.unwrap_or("")))
        }
        _ => (ErrorKind::Factory, format!("`{name}` refused every value that was tried.\n")),
    };
    for (route, refusal) in routes.iter().zip(refusals.iter().flatten()) {
        let first_line = refusal.message.lines().next().unwrap_or_default();
        explanation += &format!("  {}: {first_line}\n", shape.variants[*route].name.text);
    }
    explanation += &format!("Register it in a profile:\n    b.register(|_| -> {name} {{ .. }})");
    failure::error(node, kind, explanation)
}
