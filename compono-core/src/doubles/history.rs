//! The calls that a double remembers, and the bounds on their memory.

use std::any::Any;
use std::fmt::{self, Debug, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::handle::DoubleCore;
use super::methods::MethodId;
use super::thread_bound::ThreadBound;
use crate::support::text;

/// How many calls a double keeps by default, and how many bytes they may take. It counts them all.
const KEPT_CALLS: usize = 100_000;
const KEPT_BYTES: usize = 32 << 20;
/// How many calls a failure lists.
pub(super) const LISTED_CALLS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct HistoryBudget {
    max_calls: usize,
    calls: usize,
    pub(super) bytes_left: usize,
    /// Whether all that is `Clone` is copied, not only plain data.
    pub(super) copies_all: bool,
}

impl HistoryBudget {
    pub(super) const NEW: HistoryBudget =
        HistoryBudget { max_calls: KEPT_CALLS, calls: 0, bytes_left: KEPT_BYTES, copies_all: false };

    pub(super) fn keep_copies_of(&mut self, calls: usize) {
        (self.max_calls, self.bytes_left, self.copies_all) = (calls, usize::MAX, true);
    }

    pub(super) fn has_room(&self) -> bool {
        self.calls < self.max_calls && self.bytes_left > 0
    }

    pub(super) fn spend(&mut self, bytes: usize) {
        self.calls += 1;
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }

    pub(super) fn refill(&mut self) {
        (self.calls, self.bytes_left) = (0, if self.copies_all { usize::MAX } else { KEPT_BYTES });
    }
}

/// A call that was made.
pub(super) struct CallRecord {
    pub(super) method: MethodId,
    /// Its place among the calls of all doubles.
    pub(super) order: u64,
    pub(super) arguments: Vec<KeptArgument>,
}

impl CallRecord {
    pub(super) fn new(method: MethodId, arguments: Vec<KeptArgument>) -> CallRecord {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        CallRecord { method, order: CALLS.fetch_add(1, Relaxed), arguments }
    }
}

impl fmt::Display for CallRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe_call(self.method, &self.arguments))
    }
}

pub(super) fn describe_call(method: MethodId, arguments: &[KeptArgument]) -> String {
    let arguments: Vec<String> = arguments.iter().map(KeptArgument::text).collect();
    format!("{}({})", method.1, arguments.join(", "))
}

/// What a double remembers of an argument. Each copy is a `Box<T>`.
pub struct KeptArgument(pub(super) KeptForm);

pub(super) trait DebugCopy: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> DebugCopy for T {}

pub(super) enum KeptForm {
    /// A copy that can hold on to nothing, and so is never released. It is formatted only if a report needs it.
    Inert(Arc<dyn DebugCopy>),
    Copy(String, Arc<dyn Any + Send + Sync>),
    LocalCopy(String, ThreadBound<Box<dyn Any>>),
    Text(String, NotCopied),
    /// An `Option<&T>`, by what it refers to.
    Optional(Option<Box<KeptArgument>>),
}

/// Why there is no copy of an argument.
#[derive(Clone, Copy)]
pub enum NotCopied {
    /// It is not known to be `Clone`, or it borrows.
    Impossible,
    /// A copy might change what the code under test does.
    NotPlain,
    /// The history is full.
    NoRoom,
    /// The test's body has ended.
    Released,
    /// It is not `Send + Sync`.
    OnOtherThread,
}

impl KeptArgument {
    fn text(&self) -> String {
        match &self.0 {
            KeptForm::Inert(copy) => text::brief(&**copy),
            KeptForm::Copy(text, _) | KeptForm::LocalCopy(text, _) | KeptForm::Text(text, _) => text.clone(),
            KeptForm::Optional(Some(inner)) => format!("Some({})", inner.text()),
            KeptForm::Optional(None) => "None".to_owned(),
        }
    }

    pub(super) fn copy(&self) -> Result<&dyn Any, NotCopied> {
        match &self.0 {
            KeptForm::Inert(copy) => Ok(&**copy),
            KeptForm::Copy(_, copy) => Ok(&**copy),
            KeptForm::LocalCopy(_, copy) if copy.is_on_own_thread() => Ok(&***copy),
            KeptForm::LocalCopy(..) => Err(NotCopied::OnOtherThread),
            KeptForm::Text(_, why) => Err(*why),
            KeptForm::Optional(_) => Err(NotCopied::Impossible),
        }
    }

    fn released(&self) -> KeptArgument {
        KeptArgument(match &self.0 {
            KeptForm::Inert(copy) => KeptForm::Inert(copy.clone()),
            KeptForm::Copy(text, _) | KeptForm::LocalCopy(text, _) => KeptForm::Text(text.clone(), NotCopied::Released),
            KeptForm::Text(text, why) => KeptForm::Text(text.clone(), *why),
            KeptForm::Optional(inner) => KeptForm::Optional(inner.as_ref().map(|inner| Box::new(inner.released()))),
        })
    }
}

impl DoubleCore {
    /// Drops every copy that could hold on to something, and keeps its text.
    pub(super) fn release_copies(&self) {
        let mut dropped = Vec::new();
        for method in &mut self.state().methods {
            for record in &mut method.history {
                let arguments = record.arguments.iter().map(KeptArgument::released).collect();
                dropped.push(std::mem::replace(record, Arc::new(CallRecord { arguments, ..**record })));
            }
        }
    }

    /// The first calls. If there are too many to list, those of `method` are preferred.
    pub(super) fn describe_calls(&self, method: MethodId) -> String {
        let (mut listed, mut calls) = (Vec::new(), 0);
        for own in &self.state().methods {
            calls += own.call_count;
            listed.extend_from_slice(&own.history[..own.history.len().min(LISTED_CALLS)]);
        }
        if calls == 0 {
            return format!("No calls were made to {}.", self.name());
        }
        let mut lines: Vec<_> = listed.iter().map(|call| ((call.method.0 != method.0, call.order), &**call)).collect();
        sort(&mut lines);
        lines.truncate(LISTED_CALLS);
        lines.iter_mut().for_each(|((is_other, _), _)| *is_other = false);
        sort(&mut lines);
        let mut text = format!("Calls made to {}:", self.name());
        for (_, call) in &lines {
            let _ = write!(text, "\n    {call}");
        }
        if calls > lines.len() {
            let _ = write!(text, "\n    ... and {} more", calls - lines.len());
        }
        text
    }
}

/// Sorts a short list by its keys. std's sort is large generic code, which every cold build would compile.
pub(super) fn sort<K: Ord, T>(lines: &mut [(K, T)]) {
    for end in 1..lines.len() {
        let position = lines[..end].partition_point(|line| line.0 <= lines[end].0);
        for at in (position..end).rev() {
            lines.swap(at, at + 1);
        }
    }
}
