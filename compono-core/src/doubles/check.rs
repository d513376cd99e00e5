//! The steps of a check.

use std::fmt;
use std::marker::PhantomData;

use super::arguments::{Filter, OwnedArguments};
use super::checked_calls::CheckedCalls;
use super::count::Count;

/// What `double.verify().method()` returns: a check of that method's calls so far.
///
/// It may have conditions, [`with`](Self::with) and [`when`](Self::when), and must end in one of the other methods or
/// in `in_order!`. A failure lists the calls that were made.
///
/// ```
/// #[compono::double]
/// trait Store { fn save(&self, id: u64); }
///
/// let store = StoreDouble::new();
/// store.save(7);
/// store.verify().save().with(7).once();
/// ```
///
/// `A` stands for the method's arguments.
#[must_use = "nothing is verified until `once`, `never`, `times`, `at_least` or `at_most`"]
pub struct Check<'a, A> {
    pub(super) calls: CheckedCalls<'a>,
    pub(super) arguments: PhantomData<fn(A)>,
}

impl<'a, A> Check<'a, A> {
    /// Counts only the calls that meet a condition, which sees them as that of [`Rule::when`](crate::Rule::when) does.
    ///
    /// It needs copies of the arguments. A double keeps those of plain data, or after `keep_calls(n)` of all that is
    /// `Clone`. Without them the check fails.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.save(7);
    /// store.verify().save().when(|id| *id > 5).once();
    /// ```
    pub fn when<'f, F: 'f>(self, condition: F) -> Check<'f, A>
    where
        A: Filter<F>,
        'a: 'f,
    {
        let mut check: Check<'f, A> = self;
        check.calls.filters.push(Box::new(move |kept| A::holds(&condition, kept)));
        check
    }

    /// Fails unless there was exactly one call.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.save(7);
    /// store.verify().save().once();
    /// ```
    #[track_caller]
    pub fn once(&self) {
        self.calls.expect(Count::exactly(1));
    }

    /// Fails if there was a call.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.verify().save().never();
    /// ```
    #[track_caller]
    pub fn never(&self) {
        self.calls.expect(Count::exactly(0));
    }

    /// Fails unless there were exactly this many calls.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// (0..3).for_each(|id| store.save(id));
    /// store.verify().save().times(3);
    /// ```
    #[track_caller]
    pub fn times(&self, calls: usize) {
        self.calls.expect(Count::exactly(calls));
    }

    /// Fails if there were fewer calls.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// (0..3).for_each(|id| store.save(id));
    /// store.verify().save().at_least(2);
    /// ```
    #[track_caller]
    pub fn at_least(&self, calls: usize) {
        self.calls.expect(Count::at_least(calls));
    }

    /// Fails if there were more calls.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.save(7);
    /// store.verify().save().at_most(2);
    /// ```
    #[track_caller]
    pub fn at_most(&self, calls: usize) {
        self.calls.expect(Count::at_most(calls));
    }

    /// How many calls there were.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.save(7);
    /// assert_eq!(store.verify().save().count(), 1);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn count(&self) -> usize {
        self.calls.count()
    }

    /// Each call as text. An argument that is not `Debug` is `_`.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self, id: u64); }
    ///
    /// let store = StoreDouble::new();
    /// store.save(7);
    /// assert_eq!(store.verify().save().calls(), ["Store::save(7)"]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn calls(&self) -> Vec<String> {
        self.calls.texts()
    }

    /// The arguments of each call: a value if the method has one argument, and a tuple if it has more. A reference
    /// becomes its owner, such as a `String`. It needs copies, as [`when`](Self::when) does.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn put(&self, key: &str, value: u8); }
    ///
    /// let store = StoreDouble::new();
    /// store.put("tea", 2);
    /// assert_eq!(store.verify().put().args(), [("tea".to_owned(), 2)]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn args(&self) -> Vec<A::Owned>
    where
        A: OwnedArguments,
    {
        let mut values = Vec::new();
        self.calls.for_each(&mut |kept| A::to_owned(kept).map(|value| values.push(value)));
        values
    }

    #[doc(hidden)]
    pub fn __calls(&self) -> &CheckedCalls<'a> {
        &self.calls
    }
}

impl<A> fmt::Debug for Check<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Check").field(&self.calls.method.1).finish()
    }
}
