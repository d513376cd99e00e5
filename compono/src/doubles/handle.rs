//! What a double's clones share: rules and history.

use std::any::Any;
use std::fmt::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::arguments::Argument;
use super::held::{Copier, HeldValue};
use crate::Composer;
use crate::engine::config::Config;
use crate::engine::lock;
use crate::engine::seed::env;
use crate::engine::state::Origin;
use crate::engine::test_info::TestInfo;

/// For how many calls a double keeps the arguments, unless told otherwise. It counts them all.
const KEPT_CALLS: usize = 100_000;
/// How many calls a failure lists.
const LISTED_CALLS: usize = 20;

/// The inside of a generated double.
#[derive(Clone)]
pub struct Handle(pub(super) Arc<Core>);

pub(super) struct Core {
    name: &'static str,
    /// Of composed answers.
    pub(super) key: u64,
    pub(super) test: Arc<TestInfo>,
    /// A double that stands alone has none until it needs to compose.
    origin: OnceLock<Arc<Origin>>,
    book: Mutex<Book>,
}

/// Locked only briefly, and never around the user's code.
pub(super) struct Book {
    pub(super) strict: bool,
    pub(super) keep: usize,
    pub(super) methods: Vec<Method>,
    pub(super) history: Vec<Arc<Record>>,
    pub(super) calls: usize,
}

pub(super) struct Method {
    /// `Trait::method`.
    pub(super) label: &'static str,
    pub(super) calls: usize,
    pub(super) latest: Option<Arc<Answer>>,
}

/// A `Box<dyn Fn(..)>` of the method's signature.
pub(super) type Closure = Box<dyn Any + Send + Sync>;

/// One rule, linked to those before it.
pub(super) struct Answer {
    pub(super) condition: Option<Closure>,
    pub(super) action: Action,
    pub(super) earlier: Option<Arc<Answer>>,
}

pub(super) enum Action {
    /// Each in turn, and then the last again.
    Values {
        values: Vec<HeldValue>,
        given: AtomicUsize,
        copy: Copier,
    },
    Closure(Closure),
}

impl Drop for Answer {
    // In a loop, since a chain may be longer than the stack is deep.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

/// A call that was made.
pub struct Record {
    pub(super) label: &'static str,
    pub(super) arguments: Vec<Argument>,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Argument::text).collect();
        write!(f, "{}({})", self.label, arguments.join(", "))
    }
}

impl Book {
    pub(super) fn method(&mut self, label: &'static str) -> &mut Method {
        let mut at = 0;
        while at < self.methods.len() && self.methods[at].label != label {
            at += 1;
        }
        if at == self.methods.len() {
            self.methods.push(Method { label, calls: 0, latest: None });
        }
        &mut self.methods[at]
    }
}

#[allow(missing_docs)]
impl Handle {
    fn new(name: &'static str, key: u64, test: Arc<TestInfo>, origin: OnceLock<Arc<Origin>>) -> Handle {
        let book = Book { strict: false, keep: KEPT_CALLS, methods: Vec::new(), history: Vec::new(), calls: 0 };
        Handle(Arc::new(Core { name, key, test, origin, book: Mutex::new(book) }))
    }

    pub fn composed(name: &'static str, c: &Composer) -> Handle {
        c.note_trait_objects();
        let origin = &c.state().origin;
        Handle::new(name, c.key, origin.test.clone(), OnceLock::from(origin.clone()))
    }

    #[track_caller]
    pub fn alone(name: &'static str) -> Handle {
        let test = TestInfo::current();
        let seed = test.next_seed(env::get().unwrap_or_else(|problem| panic!("{problem}")));
        Handle::new(name, seed, test, OnceLock::new())
    }

    pub fn strict(&self) -> Handle {
        self.0.book().strict = true;
        self.clone()
    }

    pub fn keep_calls(&self, count: usize) -> Handle {
        self.0.book().keep = count;
        self.clone()
    }

    pub fn key(&self) -> u64 {
        self.0.key
    }

    pub fn is(&self, other: &Handle) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn format(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.0.test.raise_faults();
    }
}

// No panic can leave the book half written.
impl UnwindSafe for Handle {}
impl RefUnwindSafe for Handle {}

impl Core {
    #[inline]
    pub(super) fn book(&self) -> MutexGuard<'_, Book> {
        lock(&self.book)
    }

    pub(super) fn origin(&self) -> Arc<Origin> {
        self.origin.get_or_init(|| Origin::new(self.key, Config::default(), self.test.clone())).clone()
    }

    /// The calls made so far; of a long history, those of `label` come first.
    pub(super) fn describe_calls(&self, label: &str) -> String {
        let book = self.book();
        let (mut listed, calls) = (book.history.clone(), book.calls);
        drop(book);
        if calls == 0 {
            return format!("No calls were made to this {}.", self.name);
        }
        if listed.len() > LISTED_CALLS {
            listed.sort_by_key(|record| record.label != label);
            listed.truncate(LISTED_CALLS);
        }
        let mut text = format!("Calls made to this {}:", self.name);
        for record in &listed {
            let _ = write!(text, "\n    {record}");
        }
        if calls > listed.len() {
            let _ = write!(text, "\n    ... and {} more", calls - listed.len());
        }
        text
    }

    /// Fails the test, whichever thread or task this is.
    #[track_caller]
    pub(super) fn fail(&self, label: &str, problem: &str) -> ! {
        let message = format!("{problem}\n{}", self.describe_calls(label));
        self.test.note_fault(&message);
        panic!("{message}");
    }
}

/// The `method` of `Trait::method`.
pub(super) fn method_name(label: &'static str) -> &'static str {
    label.rsplit(':').next().unwrap_or(label)
}
