//! What a double's clones share.

use std::any::Any;
use std::fmt::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::state::DoubleState;
use crate::compose::{CrossThreadState, Node, hints, sharing};
use crate::config::Config;
use crate::context::TestContext;
use crate::seed::Key;
use crate::support::{env, lock};

/// How many calls a failure lists.
const LISTED_CALLS: usize = 20;

/// The inside of a generated double.
#[derive(Clone)]
pub struct Handle(pub(super) Arc<DoubleCore>);

pub(super) struct DoubleCore {
    name: &'static str,
    /// Makes its composed answers differ from those of other doubles.
    key: Key,
    pub(super) test: Arc<TestContext>,
    /// A double that no composer made gets one, and so a seed, only when it first composes an answer.
    /// A `CrossThreadState`, erased to keep its debug information out of each module that has a double.
    composer_state: OnceLock<Arc<dyn Any + Send + Sync>>,
    state: Mutex<DoubleState>,
}

#[allow(missing_docs)]
impl Handle {
    pub fn composed(name: &'static str, node: &Node<'_>) -> Handle {
        hints::log_trait_objects(node);
        hints::log_double(node);
        sharing::make_available_to_doubles(node.state());
        let shared = &node.state().shared;
        Handle::new(name, node.key, shared.test.clone(), OnceLock::from(shared.clone() as Arc<_>))
    }

    pub fn alone(name: &'static str) -> Handle {
        let test = TestContext::current();
        Handle::new(name, Key::new(test.next_double_number()), test, OnceLock::new())
    }

    fn new(
        name: &'static str,
        key: Key,
        test: Arc<TestContext>,
        composer_state: OnceLock<Arc<dyn Any + Send + Sync>>,
    ) -> Handle {
        Handle(Arc::new(DoubleCore { name, key, test, composer_state, state: Mutex::new(DoubleState::NEW) }))
    }

    pub fn strict(&self) -> Handle {
        self.0.state().is_strict = true;
        self.clone()
    }

    pub fn keep_calls(&self, count: usize) -> Handle {
        self.0.state().calls_to_keep = count;
        self.clone()
    }

    pub fn key(&self) -> u64 {
        self.0.key.bits()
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
        self.0.test.raise_failures();
    }
}

// No panic can leave the state half updated.
impl UnwindSafe for Handle {}
impl RefUnwindSafe for Handle {}

impl DoubleCore {
    pub(super) fn state(&self) -> MutexGuard<'_, DoubleState> {
        lock(&self.state)
    }

    /// What answers are composed with, and their key.
    pub(super) fn composer_state(&self) -> (Arc<CrossThreadState>, Key) {
        let shared = self.composer_state.get_or_init(|| {
            let seed = self.test.own_seed(env::get().unwrap_or_else(|problem| panic!("{problem}")));
            CrossThreadState::new(seed, Config::default(), self.test.clone())
        });
        let shared = shared.clone().downcast::<CrossThreadState>().expect("it is a composer's state");
        let key = self.key.nth(shared.seed);
        (shared, key)
    }

    /// The calls made so far. If there are too many to list, those of `label` come first.
    pub(super) fn describe_calls(&self, label: &str) -> String {
        let state = self.state();
        let (mut listed, calls) = (state.history.clone(), state.call_count);
        drop(state);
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
        self.test.record_failure(&message);
        panic!("{message}");
    }
}

/// The `method` of `Trait::method`.
pub(super) fn method_name(label: &'static str) -> &'static str {
    label.rsplit(':').next().unwrap_or(label)
}
