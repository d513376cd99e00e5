//! Shares the doubles that are a test's parameters with everything else that it composes.

use std::any::Any;
use std::sync::Arc;

use super::run::Run;
use crate::compose::Step;
use crate::compose::sharing::doubles::{self, Reach, SharedDouble};
use crate::compose::sharing::{ShareStatus, SharedValue, WHOLE_TEST};
use crate::describe::{Name, Probe, Type};
use crate::doubles::handle::Handle;
use crate::doubles::keepers::Keep;
use crate::support::lock;
use crate::{Compose, Double};

/// What generated code calls.
#[doc(hidden)]
impl Run {
    /// Declares the parameters before any is composed, so that their order does not matter.
    pub fn __declare(&self, parameters: &[(&'static str, &'static Type)]) {
        let state = self.state();
        state.parameters.borrow_mut().extend_from_slice(parameters);
        for (_, ty) in parameters {
            self.__prepare(ty);
        }
        let mut shared = state.doubles.borrow_mut();
        for &(name, ty) in parameters {
            let is_known = |double: &SharedDouble| double.value.info.name == Some(name);
            let Some(ty) = doubles::double_in(ty).filter(|_| !shared.iter().any(is_known)) else { continue };
            let status = ShareStatus::Lazy(Box::new(move |root| {
                let (name, step) = (Name::new(name), Step::SharedParameter { by_name: true });
                (doubles::info(ty).compose)(&mut root.parameter(ty, &name, step, None)).into()
            }));
            shared.push(SharedDouble {
                ty,
                name,
                reach: Reach::Automatic,
                value: SharedValue::new(Some(name), status),
            });
        }
        doubles::share_all(&self.composer().state, &shared, WHOLE_TEST);
    }

    /// Starts to capture logs if a parameter of this type wants them, before anything else is made that may log.
    #[inline]
    pub fn __prepare(&self, _ty: &'static Type) {
        #[cfg(feature = "tracing")]
        crate::logs::start_if_wanted(&self.state().record.test, _ty);
    }

    /// Tells generic doubles how to compose one of their type arguments.
    #[inline]
    pub fn __know_type(&self, ty: &'static Type) {
        self.know(Arc::new(ty));
    }

    /// Tells generic doubles how to keep an argument of a type that they cannot examine.
    pub fn __know_argument<T: ?Sized + 'static>(&self, keep: Keep<T>) {
        self.know(Arc::new(keep));
    }
}

impl Run {
    #[inline]
    fn know(&self, fact: Arc<dyn Any + Send + Sync>) {
        lock(&self.state().record.test.type_arguments).push(fact);
    }

    pub(super) fn declared_type(&self, name: &str) -> &'static Type {
        let parameters = self.state().parameters.borrow();
        parameters.iter().rfind(|(declared, _)| *declared == name).expect("a parameter is declared before it is made").1
    }

    #[inline]
    fn add_given_double(&self, name: &'static str, ty: &'static Type, double: &dyn Any) {
        let clone: Box<dyn Any> = (doubles::info(ty).wrap)(double);
        let value = SharedValue::new(Some(name), ShareStatus::Ready(clone.into()));
        self.state().doubles.borrow_mut().push(SharedDouble { ty, name, reach: Reach::Automatic, value });
    }

    /// Makes the doubles that are parameters this test's own, under those names, wherever they were made.
    pub(super) fn adopt_doubles(&self) {
        for SharedDouble { ty, value, .. } in self.state().doubles.borrow().iter() {
            if let (ShareStatus::Ready(double), Some(name)) = (&*value.status.borrow(), value.info.name) {
                Handle::inside((doubles::info(ty).handle)(&**double)).adopt_as(name);
            }
        }
    }
}

impl<D: Double + Compose> Probe<D> {
    /// Shares a double that a `#[case]` or `#[default]` gave.
    pub fn share_if_double(run: &Run, name: &'static str, double: &D) {
        run.add_given_double(name, D::TYPE, double);
    }
}

/// What [`Probe`] answers for a type that is no double.
#[allow(missing_docs)]
pub trait NotADouble<T> {
    fn share_if_double(_: &Run, _: &'static str, _: &T) {}
}

impl<T> NotADouble<T> for Probe<T> {}
