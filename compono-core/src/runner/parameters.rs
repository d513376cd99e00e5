//! How a run supplies its parameters.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;

use super::run::Run;
use crate::compose::sharing::doubles::{Reach, SharedDouble};
use crate::compose::sharing::{
    self, ConvertShared, ShareEntry, ShareStatus, Shareable, SharedValue, WHOLE_TEST, boxed_clone, unused,
};
use crate::compose::{Node, Step};
use crate::describe::probe::{AsDebug, CloneForThreads, clone_as};
use crate::describe::{Name, Probe, ShapeKind, Type};
use crate::support::{lock, text};
use crate::{Compose, Composer, Error, ErrorKind};

impl Run {
    /// Composes the parameter of this name. If it is a double, values that are composed later get it too.
    pub fn parameter<T: Compose>(&self, name: &'static str) -> T {
        self.__declare(&[(name, T::TYPE)]);
        self.__parameter(name, None)
    }

    /// Takes this row's values, as the tuple that was given to [`Table::feed`](crate::runner::Table::feed).
    ///
    /// # Panics
    /// If they are of another type, or were taken before.
    pub fn row<Values: 'static>(&self) -> Values {
        match self.state().values.take().map(|values| values.downcast()) {
            Some(Ok(values)) => *values,
            _ => panic!("this run has no row of type `{}`", type_name::<Values>()),
        }
    }

    /// Shows an argument in the report, should the run fail.
    pub fn show(&self, name: &'static str, value: &dyn Debug) {
        self.show_if_debug(name, Some(value));
    }

    pub(crate) fn show_if_debug(&self, name: &'static str, value: Option<&dyn Debug>) {
        let text = value.map_or_else(|| "(not `Debug`)".to_owned(), text::brief);
        lock(&self.state().record.log).arguments.push((name, text));
    }

    /// Declares a parameter that every request for `T` gets a clone of, or with `by_name` only requests of
    /// this name. Declare all before taking any, so that they see each other.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use compono::runner::Test;
    ///
    /// Test::new(module_path!(), "shares").run(|run| {
    ///     let ledger = run.share::<Arc<String>>("ledger", false);
    ///     let (ledger, seen) = (ledger.get(), run.parameter::<Arc<String>>("seen"));
    ///     run.ready();
    ///     assert!(Arc::ptr_eq(&ledger, &seen));
    /// }).unwrap();
    /// ```
    pub fn share<T: Compose + Clone>(&self, name: &'static str, by_name: bool) -> Shared<'_, T> {
        #[cfg(feature = "serde")]
        crate::describe::wrapping::register::<T>();
        self.__share(name, by_name.then_some(name), T::TYPE, None)
    }
}

/// A shared parameter, from [`Run::share`].
pub struct Shared<'a, T> {
    parameter: SharedParameter<'a>,
    clone: fn(&dyn Any) -> T,
}

/// The part of [`Shared`] that is not generic.
struct SharedParameter<'a> {
    run: &'a Run,
    value: Rc<SharedValue>,
    request: SharedRequest,
}

/// How a shared parameter is composed.
#[derive(Clone, Copy)]
struct SharedRequest {
    name: Name,
    required_name: Option<&'static str>,
    ty: &'static Type,
}

impl SharedRequest {
    fn compose<T: 'static>(&self, root: &Node<'_>) -> T {
        root.parameter(self.ty, &self.name, Step::SharedParameter { by_name: self.required_name.is_some() }, None)
            .value()
    }

    fn compose_boxed<T: 'static>(&self, root: &Node<'_>) -> Box<dyn Any> {
        Box::new(self.compose::<T>(root))
    }
}

impl<'a> SharedParameter<'a> {
    fn declare(
        run: &'a Run,
        (name, required_name, ty): (&'static str, Option<&'static str>, &'static Type),
        compose: fn(&SharedRequest, &Node<'_>) -> Box<dyn Any>,
        clone: fn(&dyn Any) -> Box<dyn Any>,
        clone_for_threads: CloneForThreads,
    ) -> SharedParameter<'a> {
        let request = SharedRequest { name: Name::new(name), required_name, ty };
        let status = ShareStatus::Lazy(Box::new(move |root| compose(&request, root).into()));
        let parameter = SharedParameter { run, value: SharedValue::new(Some(name), status), request };
        parameter.value.clone_for_threads.set(clone_for_threads);
        parameter.serve(ty.id, (ty.name)(), Arc::new(clone));
        if ty.kind() == ShapeKind::Double {
            let (name, reach) = required_name.map_or((name, Reach::ByType), |name| (name, Reach::ByName));
            run.state().doubles.borrow_mut().push(SharedDouble { ty, name, reach, value: parameter.value.clone() });
        }
        if required_name.is_some() || ty.kind() == ShapeKind::Double || ty.holds_trait_object() {
            parameter.require_use();
        }
        parameter
    }

    fn serve(&self, id: TypeId, type_name: &'static str, convert: ConvertShared) {
        let (required_name, value) = (self.request.required_name, self.value.clone());
        let entry = ShareEntry { id, type_name, required_name, scope: WHOLE_TEST, is_automatic: false, value, convert };
        if let Err(explanation) = sharing::add_once(&self.run.composer().state, entry) {
            resume_unwind(Box::new(Error::new(ErrorKind::Conflict, "cannot share a type twice", explanation)));
        }
    }

    fn require_use(&self) {
        unused::require_use(&self.run.composer().state, &self.value);
    }

    fn get(&self) -> Rc<dyn Any> {
        let value = sharing::get_or_make(&self.run.composer().node(), &self.value);
        value.expect("a parameter is not taken while it is being made")
    }

    fn set_status(&self, status: ShareStatus) {
        self.value.status.replace(status);
    }
}

impl<T: 'static> Shared<'_, T> {
    /// Also serves requests for `U`, such as a pointer to a trait object.
    #[must_use]
    pub fn serving<U: 'static>(self, convert: fn(T) -> U) -> Self {
        let clone = self.clone;
        self.parameter.serve(
            TypeId::of::<U>(),
            type_name::<U>(),
            Arc::new(move |value| Box::new(convert(clone(value)))),
        );
        self.parameter.require_use();
        self
    }

    /// A clone of the value, which is made now if nothing needed it before.
    pub fn get(&self) -> T {
        (self.clone)(&*self.parameter.get())
    }

    /// Shares `value`, in place of a composed one. Call it before anything asks for the type.
    pub fn give(&self, value: T) -> T {
        self.parameter.set_status(ShareStatus::Ready(Rc::new((self.clone)(&value))));
        value
    }

    /// Changes the value once it is composed, before anything gets it.
    #[must_use]
    pub fn with(self, change: fn(&mut T)) -> Self {
        let request = self.parameter.request;
        self.parameter.set_status(ShareStatus::Lazy(Box::new(move |root| {
            let mut value = request.compose(root);
            change(&mut value);
            Rc::new(value)
        })));
        self
    }

    /// Fails any request that comes before [`give`](Self::give).
    #[doc(hidden)]
    pub fn __not_yet_given(self) -> Self {
        self.parameter.set_status(ShareStatus::NotYetGiven);
        self
    }

    #[doc(hidden)]
    pub fn __compose(&self) -> T {
        self.parameter.set_status(ShareStatus::BeingMade);
        self.parameter.request.compose(&self.parameter.run.composer().node())
    }
}

impl<T> Debug for Shared<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shared").field(&self.parameter.value.info.name).finish()
    }
}

#[allow(missing_docs)]
impl Probe<Composer> {
    /// The parameter `&Composer`, if that is ours.
    pub fn parameter<'a>(run: &'a Run, _: &'static str, _: AsDebug<Composer>) -> &'a Composer {
        run.composer()
    }
}

/// What [`Probe`] answers for another type of that name.
#[allow(missing_docs)]
pub trait OtherComposer<T: 'static> {
    fn parameter(run: &Run, name: &'static str, as_debug: AsDebug<T>) -> T {
        run.__parameter(name, as_debug)
    }
}

impl<T: 'static> OtherComposer<T> for Probe<T> {}

/// What generated code calls.
#[doc(hidden)]
impl Run {
    /// Composes a parameter that was declared.
    pub fn __parameter<T: 'static>(&self, name: &'static str, as_debug: AsDebug<T>) -> T {
        let value =
            self.composer().node().parameter(self.declared_type(name), &Name::new(name), Step::Parameter, None).value();
        self.__show(name, &value, as_debug);
        value
    }

    pub fn __show<T>(&self, name: &'static str, value: &T, as_debug: AsDebug<T>) {
        self.show_if_debug(name, if let Some(as_debug) = as_debug { Some(as_debug(value)) } else { None });
    }

    pub fn __share<T: Shareable>(
        &self,
        name: &'static str,
        required_name: Option<&'static str>,
        ty: &'static Type,
        clone_for_threads: CloneForThreads,
    ) -> Shared<'_, T> {
        let (request, compose) = ((name, required_name, ty), SharedRequest::compose_boxed::<T>);
        let parameter = SharedParameter::declare(self, request, compose, boxed_clone::<T>, clone_for_threads);
        Shared { parameter, clone: clone_as::<T> }
    }

    /// Which `#[case]` attribute to take values from; past the last for a row from the source.
    pub fn __case(&self) -> usize {
        let test = &self.state().session.test;
        test.inline.as_ref().map_or(test.case_labels.len(), |(index, _)| *index)
    }

    pub fn __instance(&self) -> usize {
        self.state().session.test.instance
    }

    /// Which of a parameter's `count` values to take, if each lasts for `stride` tests.
    pub fn __value(&self, stride: usize, count: usize) -> usize {
        self.__instance() / stride % count
    }

    /// Makes a parameter by its `#[compono]` option.
    pub fn __constrained<T: 'static>(
        &self,
        name: &'static str,
        ty: &'static Type,
        option: &mut dyn FnMut(&Node<'_>) -> T,
    ) -> T {
        self.composer()
            .node()
            .parameter(ty, &Name::new(name), Step::SharedParameter { by_name: false }, None)
            .by_option(option)
    }

    pub fn __current() -> Rc<Run> {
        Run::current().expect(
            "an attribute below #[compose] moved the test's body to another thread, where its values cannot follow. \
             For a time limit, use #[compose(timeout = ..)]",
        )
    }
}
