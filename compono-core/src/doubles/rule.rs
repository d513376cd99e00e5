//! The steps of a rule.

use std::fmt;
use std::marker::PhantomData;

use super::closures::{ASYNC, Accepts, CONDITION, FN, FN_MUT, FN_ONCE};
use super::count::Count;
use super::methods::IsAsync;
use super::rule_draft::RuleDraft;
use super::state::Answer;

/// What `double.on().method()` returns: a rule for that method's calls.
///
/// Three steps may follow, in this order. Each is optional.
///
/// | Step | Methods |
/// |---|---|
/// | Condition | [`with`](Self::with), [`when`](Self::when) |
/// | Count | [`once`](Self::once), [`times`](Self::times), [`at_least`](Self::at_least), [`at_most`](Self::at_most), [`never`](Self::never), [`optional`](Self::optional) |
/// | Answer | [`returns`](Self::returns), [`returns_in_order`](Self::returns_in_order), [`returns_with`](Self::returns_with), [`lends`](Self::lends), [`answers`](Self::answers), [`answers_mut`](Self::answers_mut), [`answers_once`](Self::answers_once), [`answers_async`](Self::answers_async), [`pending`](Self::pending), [`panics`](Self::panics) |
///
/// The latest rule that matches a call takes it. A call too many fails at once, and too few fail when the test ends.
/// With no answer, calls get the one that they would get with no rule.
///
/// ```
/// #[compono::double]
/// trait Store { fn save(&self, id: u64) -> bool; }
///
/// let store = StoreDouble::new();
/// store.on().save().with(7).once().returns(true);
/// assert!(store.save(7));
/// ```
///
/// `M` stands for the method, `A` for its arguments and `R` for what it returns or, if it is async, resolves to.
pub struct Rule<M, A, R> {
    pub(super) draft: RuleDraft,
    pub(super) types: PhantomData<fn(M, A, R)>,
}

impl<M, A, R> Rule<M, A, R> {
    /// Limits the rule to calls that meet a condition. It gets a reference to each argument, or the argument itself if that
    /// is a reference.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().when(|id| *id > 5).returns(true);
    /// assert!(store.save(7) && !store.save(1));
    /// ```
    #[track_caller]
    pub fn when<F>(self, condition: F) -> Self
    where
        M: Accepts<F, CONDITION>,
    {
        self.draft.set_condition(M::erase(condition), None);
        self
    }

    /// Expects exactly one call.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().once();
    /// store.save(7);
    /// ```
    #[track_caller]
    pub fn once(self) -> Self {
        self.draft.set_count(Count::exactly(1));
        self
    }

    /// Expects exactly this many calls.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().times(2).returns(true);
    /// assert!(store.save(7) && store.save(8));
    /// ```
    #[track_caller]
    pub fn times(self, calls: usize) -> Self {
        self.draft.set_count(Count::exactly(calls));
        self
    }

    /// Expects this many calls, or more.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().at_least(1);
    /// store.save(7);
    /// store.save(8);
    /// ```
    #[track_caller]
    pub fn at_least(self, calls: usize) -> Self {
        self.draft.set_count(Count::at_least(calls));
        self
    }

    /// Expects this many calls, or fewer.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().at_most(2);
    /// store.save(7);
    /// ```
    #[track_caller]
    pub fn at_most(self, calls: usize) -> Self {
        self.draft.set_count(Count::at_most(calls));
        self
    }

    /// Expects no call.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().with(0).never();
    /// store.save(7);
    /// ```
    #[track_caller]
    pub fn never(self) -> Self {
        self.draft.set_count(Count::exactly(0));
        self
    }

    /// Lets the rule go unused, where a strict test or its condition would require a call.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().with(0).optional().returns(true);
    /// assert!(!store.save(7));
    /// ```
    #[track_caller]
    pub fn optional(self) -> Self {
        self.draft.set_count(Count::ANY);
        self
    }

    /// Makes a new value for each call, such as an error that is not `Clone`.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self) -> std::io::Result<()>; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().returns_with(|| Err(std::io::Error::other("full")));
    /// assert!(store.save().is_err() && store.save().is_err());
    /// ```
    pub fn returns_with(self, make: impl Fn() -> R + Send + Sync + 'static)
    where
        R: 'static,
    {
        self.draft.set_answer(Answer::Made(Box::new(move || Box::new(make()))));
    }

    /// Calls a closure with the arguments. It is `Fn + Send + Sync`; [`ThreadBound`](crate::ThreadBound) lets it capture
    /// what is not.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().answers(|id| id % 2 == 0);
    /// assert!(store.save(8) && !store.save(7));
    /// ```
    pub fn answers<F>(self, answer: F)
    where
        M: Accepts<F, FN>,
    {
        self.draft.set_closure(M::erase(answer));
    }

    /// As [`answers`](Self::answers), for a closure that is `FnMut + Send`. Calls from several threads take turns.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// let mut seen = std::collections::HashSet::new();
    /// store.on().save().answers_mut(move |id| seen.insert(id));
    /// assert!(store.save(7) && !store.save(7));
    /// ```
    pub fn answers_mut<F>(self, answer: F)
    where
        M: Accepts<F, FN_MUT>,
    {
        self.draft.set_closure(M::erase(answer));
    }

    /// As [`answers`](Self::answers), for a closure that is `FnOnce + Send`. A second call fails.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn take(&self) -> Vec<u8>; }
    ///
    /// let store = StoreDouble::new();
    /// let bytes = vec![1, 2];
    /// store.on().take().answers_once(move || bytes);
    /// assert_eq!(store.take(), [1, 2]);
    /// ```
    pub fn answers_once<F>(self, answer: F)
    where
        M: Accepts<F, FN_ONCE>,
    {
        self.draft.set_closure(M::erase(answer));
    }

    /// Answers an async method with a future, which may await. That is `Send + 'static`, so copy what it needs of a
    /// borrowed argument first.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { async fn load(&self, key: &str) -> usize; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().load().answers_async(|key| {
    ///     let length = key.len();
    ///     async move { std::future::ready(length).await }
    /// });
    /// # use std::task::{Context, Poll, Waker};
    /// let load = std::pin::pin!(store.load("tea"));
    /// assert_eq!(load.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(3));
    /// ```
    pub fn answers_async<F>(self, answer: F)
    where
        M: Accepts<F, ASYNC>,
    {
        self.draft.set_closure(M::erase(answer));
    }

    /// Makes the future of an async method never complete, to test a timeout or a cancellation.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { async fn load(&self, key: &str) -> usize; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().load().pending();
    /// # use std::task::{Context, Waker};
    /// let load = std::pin::pin!(store.load("tea"));
    /// assert!(load.poll(&mut Context::from_waker(Waker::noop())).is_pending());
    /// ```
    pub fn pending(self)
    where
        M: IsAsync,
    {
        self.draft.set_answer(Answer::Pending);
    }

    /// Panics on purpose, with this message. Unlike any other panic in a double, the code under test may catch it.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().panics("the disk is on fire");
    /// assert!(std::panic::catch_unwind(|| store.save(7)).is_err());
    /// ```
    pub fn panics(self, message: impl Into<String>) {
        self.draft.set_answer(Answer::Panic(message.into()));
    }
}

impl<M, A, R> fmt::Debug for Rule<M, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rule").finish_non_exhaustive()
    }
}
