//! What a double's clones share.

use std::any::Any;
use std::fmt;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread;

use super::history::HistoryBudget;
use super::loans::Loans;
use super::methods::MethodId;
use super::state::{DoubleName, DoubleState};
use crate::compose::sharing::fields::compose_boxed;
use crate::compose::sharing::{self, ActiveScope};
use crate::compose::{CrossThreadState, Node, Step, hints, size_limit};
use crate::config::Config;
use crate::context::{TestContext, panics};
use crate::describe::probe::ServedType;
use crate::describe::types::DoubleInfo;
use crate::describe::{Shape, ShapeKind, Type};
use crate::seed::Key;
use crate::support::{env, lock};

/// A type that `#[double]` made.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a double", note = "pass the `<Trait>Double` itself")]
pub trait Double: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const __SUPERTRAITS: &'static [&'static Type] = &[];
    #[doc(hidden)]
    const __POINTERS: &'static [&'static [ServedType]] = &[];
    #[doc(hidden)]
    const __INHERITED_POINTERS: &'static [&'static [ServedType]] = &[];
    #[doc(hidden)]
    fn __handle(&self) -> &Handle;
    #[doc(hidden)]
    fn __wrap(handle: Handle) -> Self;
}

/// Describes a double.
pub const fn double_shape<D: Double>(name: &'static str) -> Shape {
    fn handle<D: Double>(value: &dyn Any) -> &dyn Any {
        if let Some(double) = value.downcast_ref::<D>() { double.__handle() } else { value }
    }
    fn wrap<D: Double>(value: &dyn Any) -> Box<dyn Any + Send + Sync> {
        Box::new(D::__wrap(Handle::inside(handle::<D>(value)).clone()))
    }
    let info = const {
        &DoubleInfo {
            compose: compose_boxed::<D>,
            handle: handle::<D>,
            wrap: wrap::<D>,
            supertraits: D::__SUPERTRAITS,
            pointers: D::__POINTERS,
            inherited_pointers: D::__INHERITED_POINTERS,
        }
    };
    Shape { double: Some(info), ..Shape::new(ShapeKind::Double, name, &[], &[]) }
}

/// The inside of a generated double.
pub struct Handle {
    /// A [`DoubleCore`], erased to keep its debug information out of each module that has a double.
    core: Arc<dyn Any + Send + Sync>,
    pub(super) loans: Loans,
}

pub(super) struct DoubleCore {
    pub(super) type_name: &'static str,
    /// Makes its composed answers differ from those of other doubles.
    key: Key,
    /// A double that no composer made gets one, and so a seed, only when it first composes an answer.
    composer_state: OnceLock<Arc<CrossThreadState>>,
    made_by: Arc<TestContext>,
    pub(super) scopes: Vec<ActiveScope>,
    state: Mutex<DoubleState>,
}

#[allow(missing_docs)]
impl Handle {
    pub fn composed(type_name: &'static str, node: &Node<'_>) -> Handle {
        size_limit::count(node, size_limit::COSTLY_VALUE);
        hints::log_trait_objects(node);
        sharing::make_available_to_doubles(node.state());
        let shared = &node.state().shared;
        let mut core = DoubleCore::new(type_name, DoubleName::Path(path_of(node)), node.key, shared.test.clone());
        (core.composer_state, core.scopes) = (shared.clone().into(), node.state().scopes.borrow().clone());
        let mut state = core.state();
        (state.strict_at, state.must_use_rules) = (shared.config.strict_at, shared.config.strict_at.is_some());
        drop(state);
        Handle::new(core)
    }

    #[track_caller]
    pub fn alone(type_name: &'static str) -> Handle {
        let test = TestContext::current();
        let (name, key) = (DoubleName::MadeAt(Location::caller()), Key::new(test.next_double_number()));
        Handle::new(DoubleCore::new(type_name, name, key, test))
    }

    fn new(core: DoubleCore) -> Handle {
        panics::install_hook();
        let core = Arc::new(core);
        core.made_by.add_double(Arc::<DoubleCore>::downgrade(&core));
        Handle { core, loans: Loans::default() }
    }

    pub(crate) fn inside(handle: &dyn Any) -> &Handle {
        handle.downcast_ref().expect("a double holds a handle")
    }

    pub(super) fn core(&self) -> Arc<DoubleCore> {
        self.core.clone().downcast().expect("a handle holds a `DoubleCore`")
    }

    /// The core, which the test on this thread now owns if it may.
    pub(super) fn adopt(&self) -> Arc<DoubleCore> {
        let core = self.core();
        let owner = core.state().owner.clone();
        if let Some(successor) = owner.successor() {
            successor.add_double(Arc::<DoubleCore>::downgrade(&core));
            core.state().owner = successor;
        }
        core
    }

    pub(crate) fn adopt_as(&self, parameter: &str) {
        self.adopt().state().name = DoubleName::Path(parameter.to_owned());
    }

    #[track_caller]
    pub fn strict(&self) -> Handle {
        self.adopt().state().strict_at = Some(Location::caller());
        self.clone()
    }

    pub fn keep_calls(&self, count: usize) -> Handle {
        self.core().state().budget.keep_copies_of(count);
        self.clone()
    }

    pub fn key(&self) -> u64 {
        self.core().key.bits()
    }

    pub fn is(&self, other: &Handle) -> bool {
        Arc::ptr_eq(&self.core, &other.core)
    }

    pub fn format(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.core().type_name)
    }
}

/// The names of the parameter and the fields that lead to this request.
fn path_of(node: &Node<'_>) -> String {
    let mut path = String::new();
    for node in node.ancestry().iter().rev() {
        let name = match node.step {
            Step::Parameter | Step::SharedParameter { .. } | Step::Argument { named: true } => node.name.text,
            Step::Field { field, .. } => field.name.text,
            Step::Item { index, .. } => &index.to_string(),
            Step::Created if path.is_empty() => &node.ty.short_name(),
            _ => continue,
        };
        path += if path.is_empty() { "" } else { "." };
        path += name;
    }
    path
}

impl Clone for Handle {
    fn clone(&self) -> Handle {
        Handle { core: self.core.clone(), loans: Loans::default() }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // The last one leaves that to its core, which checks the rules first.
        if Arc::strong_count(&self.core) > 1 {
            TestContext::raise_failures();
        }
    }
}

// No panic can leave the state half updated.
impl UnwindSafe for Handle {}
impl RefUnwindSafe for Handle {}

impl DoubleCore {
    fn new(type_name: &'static str, name: DoubleName, key: Key, made_by: Arc<TestContext>) -> DoubleCore {
        let (owner, budget, methods) = (made_by.clone(), HistoryBudget::NEW, Vec::new());
        let state = Mutex::new(DoubleState { name, owner, strict_at: None, must_use_rules: false, budget, methods });
        DoubleCore { type_name, key, composer_state: OnceLock::new(), made_by, scopes: Vec::new(), state }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, DoubleState> {
        lock(&self.state)
    }

    /// The test that answers for what the double does now.
    pub(super) fn test(&self) -> Arc<TestContext> {
        let owner = self.state().owner.clone();
        owner.responsible()
    }

    /// How reports call it.
    pub(super) fn name(&self) -> String {
        match &self.state().name {
            DoubleName::Path(path) => format!("`{path}`"),
            DoubleName::MadeAt(line) => format!("the {} made at {line}", self.type_name),
        }
    }

    /// What answers are composed with, and their key.
    pub(super) fn composer_state(&self) -> (Arc<CrossThreadState>, Key) {
        let shared = self.composer_state.get_or_init(|| {
            let seed = self.made_by.own_seed(env::get().unwrap_or_else(|problem| panic!("{problem}")));
            CrossThreadState::new(seed, Config::default(), self.made_by.clone())
        });
        (shared.clone(), self.key.nth(shared.seed))
    }

    /// Fails the test over `method`, and lists the calls so far.
    #[track_caller]
    pub(super) fn fail(&self, method: MethodId, problem: &str) {
        fail(&self.test(), format!("{problem}\n{}", self.describe_calls(method)));
    }
}

/// Records a failure, and panics with it. It returns only if the thread is already unwinding, since a second panic
/// would abort the process.
#[track_caller]
pub(crate) fn fail(test: &Arc<TestContext>, report: String) {
    let may_panic = !thread::panicking();
    test.record_failure(report.clone(), may_panic.then(|| report.clone()));
    if may_panic {
        panics::raise_accounted(report);
    }
}
