//! A composed `dyn Fn` or `dyn FnMut`, which answers as a double with no rule does.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::compose::sharing::{self, ActiveScope};
use crate::compose::{CrossThreadState, Node, Step};
use crate::describe::{Name, Shape, ShapeKind, Type};
use crate::seed::Key;
use crate::values::{self, wide::Wide};
use crate::{Compose, Generate};
use std::rc::Rc;

/// What a composed function holds.
#[derive(Clone)]
pub struct Callback(Arc<CallbackState>);

struct CallbackState {
    shared: Arc<CrossThreadState>,
    scopes: Vec<ActiveScope>,
    name: Name,
    key: Key,
    calls: AtomicU64,
}

// No panic can leave it half updated.
impl UnwindSafe for Callback {}
impl RefUnwindSafe for Callback {}

/// Describes a pointer to a function that `make` builds.
pub const fn callback_type<T: 'static>(make: fn(&Node<'_>) -> T) -> Type {
    Type::with_maker(make, || Shape::LEAF, &[])
}

#[allow(missing_docs)]
impl Callback {
    pub fn new(node: &Node<'_>) -> Callback {
        sharing::make_available_to_doubles(node.state());
        let (shared, scopes) = (node.state().shared.clone(), node.state().scopes.borrow().clone());
        Callback(Arc::new(CallbackState { shared, scopes, name: *node.name, key: node.key, calls: AtomicU64::new(0) }))
    }

    /// The neutral value, or else a composed one.
    pub fn answer<R: 'static>(&self, neutral: Option<fn() -> R>, ty: &'static Type) -> R {
        match neutral {
            Some(neutral) => neutral(),
            None => self.compose(ty, Wide::NONE),
        }
    }

    fn compose<R: 'static>(&self, ty: &'static Type, wide: Wide) -> R {
        let CallbackState { shared, scopes, name, key, calls } = &*self.0;
        let composer = sharing::composer_for_answer(shared.clone(), key.nth(calls.fetch_add(1, Relaxed)), scopes);
        let mut root = composer.node();
        root.wide = wide;
        root.parameter(ty, name, Step::Parameter, None).value()
    }

    /// As [`answer`](Self::answer), in generic code, where only the description tells whether a type has a neutral value.
    fn answer_for<R: Compose>(&self) -> R {
        self.compose(R::TYPE, if has_neutral_value(R::TYPE) { Wide::NEUTRAL } else { Wide::NONE })
    }
}

fn has_neutral_value(ty: &Type) -> bool {
    match ty.parts {
        [ok] if (ty.name)().starts_with("core::result::Result<") => has_neutral_value(ok),
        _ => ty.kind() == ShapeKind::Optional || values::primitive_maker(&ty.id).is_some(),
    }
}

/// For the pointers whose type a macro cannot see, as behind an alias or in `Composer::create`.
macro_rules! functions {
    ($($parameters:tt $arguments:tt $ignored:tt;)*) => {$(
        functions!(@each $parameters $arguments $ignored [Box Fn] [Box Fn + Send] [Box Fn + Send + Sync] [Box FnMut]
            [Box FnMut + Send] [Rc Fn] [Arc Fn] [Arc Fn + Send + Sync]);
    )*};
    (@each $parameters:tt $arguments:tt $ignored:tt $($pointer:tt)*) => {
        $(functions!(@one $parameters $arguments $ignored $pointer);)*
    };
    (@one [$($parameter:ident)*] ($($argument:tt)*) ($($ignored:tt)*) [$pointer:ident $kind:ident $($marker:tt)*]) => {
        // `Fn(A)` and `Fn(&A)` differ only in that the second is higher-ranked.
        #[allow(coherence_leak_check)]
        #[diagnostic::do_not_recommend]
        impl<$($parameter: 'static,)* R: Compose> Generate for $pointer<dyn $kind($($argument)*) -> R $($marker)*> {
            crate::__make_with!(|node| {
                let callback = Callback::new(node);
                $pointer::new(move |$($ignored)*| callback.answer_for())
            });
        }
    };
}

functions! {
    [] () ();
    [A] (A) (_);
    [A] (&A) (_);
    [] (&str) (_);
    [A B] (A, B) (_, _);
    [A B C] (A, B, C) (_, _, _);
}
