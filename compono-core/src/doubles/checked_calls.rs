//! Reads and counts the calls that a check is about.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::thread;

use super::SourceLine;
use super::count::Count;
use super::handle::DoubleCore;
use super::history::{CallRecord, KeptArgument, NotCopied};
use super::methods::MethodId;

/// Decides whether a call matches, from the copies of its arguments.
type CallFilter<'a> = Box<dyn Fn(&[KeptArgument]) -> Result<bool, NotCopied> + 'a>;

/// The part of a [`Check`](crate::Check) that is not generic. It reads the calls only when the check ends.
pub struct CheckedCalls<'a> {
    /// A [`DoubleCore`], erased as in a handle.
    core: Arc<dyn Any + Send + Sync>,
    pub(super) method: MethodId,
    pub(super) line: SourceLine,
    pub(super) filters: Vec<CallFilter<'a>>,
    /// The arguments of `with`, as text.
    pub(super) expected: Vec<String>,
    pub(super) is_finished: Cell<bool>,
}

impl CheckedCalls<'_> {
    pub(super) fn new(core: Arc<DoubleCore>, method: MethodId, line: SourceLine) -> CheckedCalls<'static> {
        CheckedCalls { core, method, line, filters: Vec::new(), expected: Vec::new(), is_finished: Cell::new(false) }
    }

    pub(super) fn core(&self) -> &DoubleCore {
        self.core.downcast_ref().expect("a check holds a `DoubleCore`")
    }

    /// The calls that match, oldest first.
    #[track_caller]
    pub(super) fn records(&self) -> Vec<Arc<CallRecord>> {
        self.is_finished.set(true);
        let mut state = self.core().state();
        let method = state.method(self.method);
        let (records, call_count) = (method.history.clone(), method.call_count);
        drop(state);
        if records.len() < call_count {
            self.fail_without_copy(NotCopied::NoRoom);
        }
        let mut matching = Vec::new();
        for record in records {
            match self.filters.iter().map(|filter| filter(&record.arguments)).find(|holds| !matches!(holds, Ok(true))) {
                None => matching.push(record),
                Some(Ok(_)) => {}
                Some(Err(why)) => self.fail_without_copy(why),
            }
        }
        matching
    }

    #[track_caller]
    #[inline]
    pub(super) fn for_each(&self, read: &mut dyn FnMut(&[KeptArgument]) -> Result<(), NotCopied>) {
        for record in self.records() {
            if let Err(why) = read(&record.arguments) {
                self.fail_without_copy(why);
            }
        }
    }

    #[track_caller]
    #[inline]
    pub(super) fn texts(&self) -> Vec<String> {
        self.records().iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    pub(super) fn count(&self) -> usize {
        self.is_finished.set(true);
        match self.filters.is_empty() {
            true => self.core().state().method(self.method).call_count,
            false => self.records().len(),
        }
    }

    /// The conditions, as text that follows the method or its count.
    pub(super) fn describe_filters(&self) -> String {
        match (self.expected.len(), self.filters.len()) {
            (0, 0) => String::new(),
            (0, _) => " with matching arguments".to_owned(),
            (expected, all) => {
                format!(" with({}){}", self.expected.join(", "), if all > expected { " when(..)" } else { "" })
            }
        }
    }

    #[track_caller]
    pub(super) fn expect(&self, expected: Count) {
        let count = self.count();
        if count < expected.min || count > expected.max {
            self.fail(&format!("expected {expected}{}, but got {count}.", self.describe_filters()));
        }
    }

    #[track_caller]
    fn fail_without_copy(&self, why: NotCopied) {
        let rule = format!("double.on().{}().when(|..| ..).once()", self.method.name());
        let keep = format!("Before the calls, write `double.keep_calls(n)`, or count them in a rule:\n    {rule}");
        let in_rule = format!("Count the calls in a rule instead, before they are made:\n    {rule}");
        self.fail(&match why {
            NotCopied::Impossible => format!(
                "an argument was not kept, as it borrows inside or is not known to be `Clone`. The type arguments of a \
                 generic double are known if it is a test's parameter. {in_rule}"
            ),
            NotCopied::NotPlain => format!(
                "an argument was not kept, as it may not be plain data: a copy could keep a channel open or a value \
                 alive. Plain data has `PartialEq`, `Compose` or `Deserialize`, and no `Arc` or cell. {keep}"
            ),
            NotCopied::NoRoom => format!("the double's history had no room for some arguments. {keep}"),
            NotCopied::Released => format!("the arguments were released when the test's body ended. {in_rule}"),
            NotCopied::OnOtherThread => format!("an argument is not `Send`, and came from another thread. {in_rule}"),
        });
    }

    #[track_caller]
    fn fail(&self, problem: &str) {
        self.core().fail(self.method, &format!("{}: {problem}\nThe check is at {}.", self.method.1, self.line));
    }
}

impl Drop for CheckedCalls<'_> {
    fn drop(&mut self) {
        if !self.is_finished.get() && !thread::panicking() {
            self.fail("`verify()` checked nothing. End it with `once()`, `never()` or `times(n)`.");
        }
    }
}
