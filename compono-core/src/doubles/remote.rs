//! Doubles of another crate's traits. The orphan rule keeps `Arc<dyn Trait>` from being `Compose` for
//! those, so such a double lists the pointers that it can be.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;

use crate::describe::probe::ServedType;
use crate::{Builder, Compose, Composer, Double, Provider, Request};

/// The double of a trait that was restated with `#[double(remote = ..)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the double of another crate's trait",
    note = "only `#[double(remote = ..)]` needs this; other doubles are found without it"
)]
pub trait Remote: Double + Compose {}

/// Describes one pointer.
pub const fn served<Pointer: 'static>(convert: fn(&dyn Any) -> Box<dyn Any>) -> ServedType {
    ServedType { id: TypeId::of::<Pointer>(), name: type_name::<Pointer>, convert }
}

/// Lists the pointers to one trait object. A macro, as only concrete code can unsize.
#[doc(hidden)]
#[macro_export]
macro_rules! __pointers {
    ($double:ty, $object:ty) => {
        $crate::__tokio_pointers! { $double, $object;
            (__std::sync::Arc) (__std::rc::Rc) (__std::boxed::Box)
            (__std::sync::Arc, __std::sync::Mutex) (__std::sync::Arc, __std::sync::RwLock)
            (__std::rc::Rc, __std::cell::RefCell)
        }
    };
    ($double:ty, $object:ty; $(($($pointer:ident)::+ $(, $($lock:tt)+)?))*) => {
        &[$($crate::__pointers!(@one $double, $object, [$($pointer)::+] $([$($lock)+])?)),*]
    };
    (@one $double:ty, $object:ty, [$($pointer:tt)+] $([$($lock:tt)+])?) => {
        $crate::__private::__served::<$($pointer)+<$crate::__pointers!(@type $object $(, $($lock)+)?)>>(|double| {
            let double: $double = $crate::__private::__clone_as(double);
            let pointer: $($pointer)+<$crate::__pointers!(@type $object $(, $($lock)+)?)> =
                $($pointer)+::new($($($lock)+::new)?(double));
            __Box::new(pointer)
        })
    };
    (@type $object:ty) => { $object };
    (@type $object:ty, $($lock:tt)+) => { $($lock)+<$object> };
}

#[cfg(feature = "tokio")]
#[doc(hidden)]
#[macro_export]
macro_rules! __tokio_pointers {
    ($($given:tt)*) => {
        $crate::__pointers! { $($given)*
            (__std::sync::Arc, $crate::__private::__TokioMutex) (__std::sync::Arc, $crate::__private::__TokioRwLock)
        }
    };
}

#[cfg(not(feature = "tokio"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __tokio_pointers {
    ($($given:tt)*) => { $crate::__pointers! { $($given)* } };
}

struct RemoteDouble<D>(PhantomData<fn() -> D>);

impl<D: Remote> Provider for RemoteDouble<D> {
    fn provide(&self, request: &Request<'_>, c: &Composer) -> Option<Box<dyn Any>> {
        let served = D::__POINTERS.iter().copied().flatten().find(|served| served.id == request.type_id())?;
        Some((served.convert)(&c.node().inner(D::TYPE).value::<D>()))
    }
}

impl Builder {
    /// Serves pointers to another crate's trait with its restated double, as happens by itself for a trait
    /// that carries `#[double]`, and for a double that is a test's parameter.
    ///
    /// ```
    /// use std::fmt::Write;
    /// use compono::{Composer, create, double};
    ///
    /// #[double(remote = std::fmt::Write)]
    /// trait Sink {
    ///     fn write_str(&mut self, text: &str) -> std::fmt::Result;
    /// }
    ///
    /// let c = Composer::builder().double::<SinkDouble>().build();
    /// assert!(create!(c, Box<dyn Write>).write_str("hello").is_ok());
    /// ```
    pub fn double<D: Remote>(&mut self) -> &mut Builder {
        self.provider(RemoteDouble::<D>(PhantomData))
    }
}
