//! How a run supplies its parameters.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;

use super::run::Run;
use crate::engine::describe::{Kind, Type};
use crate::engine::erased::formatted;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::frame::{Step, request};
use crate::engine::lending::Export;
use crate::engine::probe::AsDebug;
use crate::engine::shares::{Content, Offer, Served, Share, View, cloning, own};
use crate::engine::{lock, text};
use crate::{Compose, Composer};

impl Run {
    /// Composes the parameter of this name.
    pub fn parameter<T: Compose>(&self, name: &'static str) -> T {
        self.__parameter(name, T::TYPE, None)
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
        let text = text::brief(value);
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
        crate::engine::holders::note::<T>();
        self.__share(name, by_name, T::TYPE)
    }

    fn declare(&self, share: &Rc<Share>, id: TypeId, type_name: &'static str, view: View) {
        let offer = Offer { id, type_name, share: share.clone(), view };
        let second = offer.clone();
        if let Some(first) = self.composer().offer(offer).filter(|first| !Rc::ptr_eq(&first.share, share)) {
            let explanation = format!(
                "{} and {} are both shared as the same type. Keep one, or write #[shared(by_name)].",
                first.describe(),
                second.describe()
            );
            resume_unwind(Box::new(Error::new(ErrorKind::Conflict, "cannot share a type twice", explanation)));
        }
    }

    fn force(&self, share: &Share) -> Rc<dyn Any> {
        self.composer().force(share).expect("a parameter is not taken while it is being made")
    }

    fn declare_all(&self, share: &Rc<Share>, served: &[&[Served]], export: Export) {
        share.export.set(export);
        for served in served.iter().copied().flatten() {
            self.declare(share, served.id, (served.name)(), Arc::new(served.view));
        }
    }

    fn declare_own(
        &self,
        name: &'static str,
        by_name: bool,
        ty: &'static Type,
        make: fn(&Composer, &'static str, bool, &'static Type) -> Box<dyn Any>,
        view: fn(&dyn Any) -> Box<dyn Any>,
    ) -> Rc<Share> {
        let content = Content::Pending(Box::new(move |c| make(c, name, by_name, ty).into()));
        let share = Share::new(Some(name), by_name, content);
        self.declare(&share, ty.id, (ty.name)(), Arc::new(view));
        if share.tag.by_name || ty.kind() == Kind::Double || holds_trait_object(ty) {
            self.composer().watch(&share);
        }
        share
    }
}

/// Whether this is a pointer to a `dyn Trait`, perhaps through a lock.
fn holds_trait_object(ty: &Type) -> bool {
    (ty.name)().split('<').skip(1).take(2).any(|argument| argument.starts_with("dyn "))
}

/// `Clone`, with advice for a type that is not.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be shared, as it is not `Clone`",
    label = "every request gets a clone of this",
    note = "derive `Clone` for it, or share an `Arc<{Self}>`"
)]
pub trait Shareable: Clone + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + 'static> Shareable for T {}

/// A shared parameter, from [`Run::share`].
pub struct Shared<'a, T> {
    run: &'a Run,
    share: Rc<Share>,
    ty: &'static Type,
    clone_of: fn(&dyn Any) -> T,
}

impl<T: 'static> Shared<'_, T> {
    /// Also serves requests for `U`, such as a pointer to a trait object.
    #[must_use]
    pub fn serving<U: 'static>(self, convert: fn(T) -> U) -> Self {
        let clone_of = self.clone_of;
        let view = move |value: &dyn Any| Box::new(convert(clone_of(value))) as Box<dyn Any>;
        self.run.declare(&self.share, TypeId::of::<U>(), type_name::<U>(), Arc::new(view));
        self.run.composer().watch(&self.share);
        self
    }

    /// A clone of the value, which is made now if nothing needed it before.
    pub fn get(&self) -> T {
        (self.clone_of)(&*self.run.force(&self.share))
    }

    /// Shares `value`, in place of a composed one. Call it before anything asks for the type.
    pub fn give(&self, value: T) -> T {
        self.share.content.replace(Content::Ready(Rc::new((self.clone_of)(&value))));
        value
    }

    /// Changes the value once it is composed, before anything gets it.
    #[must_use]
    pub fn with(self, set: fn(&mut T)) -> Self {
        let (name, by_name, ty) = (self.share.tag.name.unwrap_or_default(), self.share.tag.by_name, self.ty);
        self.share.content.replace(Content::Pending(Box::new(move |c| {
            let mut value = compose_shared(c, name, by_name, ty);
            set(&mut value);
            Rc::new(value)
        })));
        self
    }

    /// Fails any request that comes before [`give`](Self::give).
    #[doc(hidden)]
    pub fn __awaited(self) -> Self {
        self.share.content.replace(Content::Awaited);
        self
    }

    #[doc(hidden)]
    pub fn __compose(&self) -> T {
        self.share.content.replace(Content::Making);
        compose_shared(self.run.composer(), self.share.tag.name.unwrap_or_default(), self.share.tag.by_name, self.ty)
    }

    #[doc(hidden)]
    pub fn __serving_all(self, served: &[&[Served]], export: Export) -> Self {
        self.run.declare_all(&self.share, served, export);
        self
    }
}

fn compose_shared<T: 'static>(c: &Composer, name: &'static str, by_name: bool, ty: &'static Type) -> T {
    let step = Step::Shared { by_name };
    request!(c, @fill_named(name, ty, step))
}

fn boxed_shared<T: 'static>(c: &Composer, name: &'static str, by_name: bool, ty: &'static Type) -> Box<dyn Any> {
    Box::new(compose_shared::<T>(c, name, by_name, ty))
}

impl<T> Debug for Shared<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shared").field(&self.share.tag.name).finish()
    }
}

/// What generated code calls.
#[doc(hidden)]
impl Run {
    pub fn __parameter<T: 'static>(&self, name: &'static str, ty: &'static Type, debug: AsDebug<T>) -> T {
        let (c, step) = (self.composer(), Step::Parameter);
        let value = request!(c, @fill_named(name, ty, step));
        if let Some(debug) = debug {
            self.show(name, formatted!(&value, debug));
        }
        value
    }

    pub fn __show<T>(&self, name: &'static str, value: &T, debug: AsDebug<T>) {
        if let Some(debug) = debug {
            self.show(name, formatted!(value, debug));
        }
    }

    pub fn __share<T: Shareable>(&self, name: &'static str, by_name: bool, ty: &'static Type) -> Shared<'_, T> {
        let share = self.declare_own(name, by_name, ty, boxed_shared::<T>, cloning::<T>);
        Shared { run: self, share, ty, clone_of: own::<T> }
    }

    /// Which `#[case]` attribute to take values from; past the last for a row from the source.
    pub fn __case(&self) -> usize {
        self.state().session.test.inline_index.unwrap_or(usize::MAX)
    }

    pub fn __current() -> Rc<Run> {
        Run::current().expect(
            "an attribute below #[compose] moved the test's body to another thread, where its values cannot follow. \
             For a time limit, use #[compose(timeout = ..)]",
        )
    }
}
