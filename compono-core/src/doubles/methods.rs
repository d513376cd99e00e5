//! What `on()` and `verify()` return, before a method is chosen.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Mutex;

use super::SourceLine;
use super::check::Check;
use super::checked_calls::CheckedCalls;
use super::handle::{self, Handle};
use super::rule::Rule;
use super::rule_draft::RuleDraft;
use crate::seed::hash;
use crate::support::maps::type_hash;
use crate::support::{lock, text};

/// A method's identity, which is the same in the doubles of its trait and of that trait's subtraits, and its name as
/// `Trait::method`.
#[derive(Clone, Copy)]
pub struct MethodId(pub u64, pub &'static str);

impl MethodId {
    /// The method of the trait that has these type arguments.
    pub fn of<Arguments: 'static>(self) -> MethodId {
        self.and(type_hash(&TypeId::of::<Arguments>()))
    }

    /// The method of the trait that has this const argument.
    pub fn and(self, argument: u64) -> MethodId {
        MethodId(hash::mix(self.0) ^ argument, self.1)
    }

    /// The method with these type arguments of its own, as a tuple.
    pub fn per_type<Arguments: 'static>(self) -> MethodId {
        self.of::<Arguments>().named(type_name::<Arguments>())
    }

    #[inline]
    fn named(self, tuple: &str) -> MethodId {
        static NAMED: Mutex<Vec<MethodId>> = Mutex::new(Vec::new());
        let mut named = lock(&NAMED);
        named.iter().copied().find(|known| known.0 == self.0).unwrap_or_else(|| {
            let arguments = text::short_type(tuple[1..tuple.len() - 1].trim_end_matches(','));
            named.push(MethodId(self.0, format!("{}::<{arguments}>", self.1).leak()));
            named[named.len() - 1]
        })
    }

    /// `Trait::method`, without its type arguments.
    pub(super) fn path(self) -> &'static str {
        self.1.split("::<").next().unwrap_or(self.1)
    }

    /// What follows `on().` to name it.
    pub(super) fn name(self) -> &'static str {
        self.1.split_once("::").map_or(self.1, |(_, name)| name)
    }
}

/// A method of the double `D`, by its number there. `G` is its type arguments, and `LENDS` says that it returns a
/// reference.
pub struct Method<D, G, const METHOD: usize, const IS_ASYNC: bool, const LENDS: bool>(PhantomData<fn(D, G)>);

/// A method that does not return a reference.
pub trait ReturnsValue {}

impl<D, G, const METHOD: usize, const IS_ASYNC: bool> ReturnsValue for Method<D, G, METHOD, IS_ASYNC, false> {}

/// A method that returns a future.
#[diagnostic::on_unimplemented(
    message = "only an async method can stay pending",
    note = "to block a thread, wait inside `answers(|..| ..)`"
)]
pub trait IsAsync {}

#[diagnostic::do_not_recommend]
impl<D, G, const METHOD: usize, const LENDS: bool> IsAsync for Method<D, G, METHOD, true, LENDS> {}

/// A [`Method`], its arguments and its result. Elision in this signature makes their hidden lifetimes static.
#[allow(missing_docs)]
pub trait Signature {
    type Method;
    type Arguments;
    type Value;
}

impl<M, A, R> Signature for fn(&'static ()) -> (M, A, PhantomData<R>) {
    type Method = M;
    type Arguments = A;
    type Value = R;
}

/// Whether a method is being configured or verified. One generated function serves both.
pub trait Mode {
    /// A rule or a check.
    type Next<S: Signature>;

    /// Chooses the method.
    fn method<S: Signature>(self, id: MethodId) -> Self::Next<S>;
}

/// The mode of `on()`.
pub struct On<'a>(&'a Handle, SourceLine);

impl Mode for On<'_> {
    type Next<S: Signature> = Rule<S::Method, S::Arguments, S::Value>;

    fn method<S: Signature>(self, id: MethodId) -> Self::Next<S> {
        Rule { draft: RuleDraft::new(self.0, id, self.1), types: PhantomData }
    }
}

/// The mode of `verify()`. It fails if it is dropped unused.
pub struct Verify<'a>(Option<&'a Handle>, SourceLine);

impl Handle {
    /// Starts a rule.
    #[track_caller]
    pub fn on(&self) -> On<'_> {
        On(self, Location::caller())
    }

    /// Starts a check.
    #[track_caller]
    pub fn verify(&self) -> Verify<'_> {
        Verify(Some(self), Location::caller())
    }
}

impl Verify<'_> {
    fn into_calls(mut self, id: MethodId) -> CheckedCalls<'static> {
        let core = self.0.take().expect("it is used once").adopt();
        CheckedCalls::new(core, id, self.1)
    }
}

impl Mode for Verify<'_> {
    type Next<S: Signature> = Check<'static, S::Arguments>;

    fn method<S: Signature>(self, id: MethodId) -> Self::Next<S> {
        Check { calls: self.into_calls(id), arguments: PhantomData }
    }
}

impl Drop for Verify<'_> {
    fn drop(&mut self) {
        if let Some(handle) = self.0.filter(|_| !std::thread::panicking()) {
            let core = handle.adopt();
            let (name, line) = (core.name(), self.1);
            let problem = format!("`verify()` of {name} at {line} checked nothing. Write `verify().method().once()`.");
            handle::fail(&core.test(), problem);
        }
    }
}

/// Bounds that nothing meets. A method that cannot be configured has one, so that the compiler says why.
#[allow(missing_docs)]
pub mod refusals {
    macro_rules! refusals {
        ($($name:ident: $message:literal, $note:literal;)*) => {$(
            #[diagnostic::on_unimplemented(message = $message, label = "cannot be configured or verified", note = $note)]
            pub trait $name {}
        )*};
    }

    refusals! {
        Skipped: "this method is listed in `#[double(skip(..))]`, or `discover!` cannot intercept it", "remove it from that list, or restate the trait with `#[double(remote = ..)]`";
        NoReceiver: "this function takes no `self`, so no double can answer it", "give it a default body, or write a fake by hand";
        GenericReturn: "this method returns a generic type that is not `'static`",
            "add `'static` to that type parameter's bounds, and write `on().method::<Type>()`; or write a fake by hand";
        InvariantReturn: "this method's return type borrows in a way that a stored value cannot",
            "give it a default body, or write a fake by hand";
        BoundOnSelf: "this method's types may come from its `where Self: Trait`, which the double need not meet",
            "configure the methods that its default body calls";
        OpaqueDefault: "this method has a default body and returns `impl Trait`, so a rule's value would be a second type",
            "configure the methods that its default body calls";
    }
}
