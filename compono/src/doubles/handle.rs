//! What a double's clones share.

use std::any::Any;
use std::fmt::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

use super::arguments::Argument;
use super::book::{Book, Record};
use crate::Composer;
use crate::engine::config::Config;
use crate::engine::seed::{env, hash};
use crate::engine::state::Origin;
use crate::engine::test_info::TestInfo;

/// How many calls a failure lists.
const LISTED_CALLS: usize = 20;

/// The inside of a generated double.
#[derive(Clone)]
pub struct Handle(pub(super) Arc<Core>);

pub(super) struct Core {
    name: &'static str,
    /// Tells its composed answers from those of its origin's other doubles.
    pub(super) key: u64,
    pub(super) test: Arc<TestInfo>,
    /// A double that stands alone has none, and so no seed, until it needs to compose. Erased, to keep its debug
    /// information out of each module that has a double.
    origin: OnceLock<Arc<dyn Any + Send + Sync>>,
    pub(super) book: Book,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Argument::text).collect();
        write!(f, "{}({})", self.label, arguments.join(", "))
    }
}

#[allow(missing_docs)]
impl Handle {
    pub fn composed(name: &'static str, c: &Composer) -> Handle {
        c.note_trait_objects();
        c.note_double();
        c.lend_shares();
        let origin = c.state().origin.clone();
        let test = origin.test.clone();
        Handle(Arc::new(Core {
            name,
            key: c.key,
            test,
            origin: OnceLock::from(origin as Arc<dyn Any + Send + Sync>),
            book: Book::EMPTY,
        }))
    }

    #[inline]
    pub fn alone(name: &'static str) -> Handle {
        let test = TestInfo::current();
        let key = test.next_double();
        Handle(Arc::new(Core { name, key, test, origin: const { OnceLock::new() }, book: Book::EMPTY }))
    }

    pub fn strict(&self) -> Handle {
        self.0.book.make_strict();
        self.clone()
    }

    pub fn keep_calls(&self, count: usize) -> Handle {
        self.0.book.keep_calls(count);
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
    #[inline]
    fn drop(&mut self) {
        self.0.test.raise_faults();
    }
}

// No panic can leave the book half written.
impl UnwindSafe for Handle {}
impl RefUnwindSafe for Handle {}

impl Core {
    /// What to compose answers with, and their key.
    pub(super) fn origin(&self) -> (Arc<Origin>, u64) {
        let origin = self.origin.get_or_init(|| {
            let seed = self.test.own_seed(env::get().unwrap_or_else(|problem| panic!("{problem}")));
            Origin::new(seed, Config::default(), self.test.clone())
        });
        let origin = origin.clone().downcast::<Origin>().expect("it is an origin");
        let key = hash::nth(self.key, origin.seed);
        (origin, key)
    }

    /// The calls made so far; of a long history, those of `label` come first.
    pub(super) fn describe_calls(&self, label: &str) -> String {
        let (mut listed, calls, _) = self.book.history();
        if calls == 0 {
            return format!("No calls were made to this {}. `verify` sees only the calls before it.", self.name);
        }
        if listed.len() > LISTED_CALLS {
            let mut others = listed.clone();
            listed.retain(|record| record.label == label);
            others.retain(|record| record.label != label);
            listed.append(&mut others);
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
