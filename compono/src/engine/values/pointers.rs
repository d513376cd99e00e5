//! Pointers, to a composed value or to the double of a trait.

use std::rc::{self, Rc};
use std::sync::{self, Arc};

use crate::engine::describe::{Shape, Type};
use crate::engine::erased::{Described, unsized_arc, unsized_box, unsized_rc};
use crate::{Composer, Generate};

macro_rules! pointers {
    ($($pointer:ty => $point_to:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized + Described> Generate for $pointer {
            const __SHAPE: &'static Shape = Shape::WRAPPER;
            const __PARTS: &'static [&'static Type] = &[T::TYPE];

            fn generate(c: &Composer) -> Self {
                $point_to(c)
            }
        }
    )*};
}

pointers! {
    Box<T> => unsized_box::<T>;
    Rc<T> => unsized_rc::<T>;
    Arc<T> => unsized_arc::<T>;
    &'static T => |c| &*Box::leak(unsized_box::<T>(c));
    &'static mut T => |c| Box::leak(unsized_box::<T>(c));
}

// Nothing would keep a composed target alive, so weak pointers dangle.
impl<T: 'static> Generate for rc::Weak<T> {
    fn generate(_: &Composer) -> Self {
        Self::new()
    }
}

impl<T: 'static> Generate for sync::Weak<T> {
    fn generate(_: &Composer) -> Self {
        Self::new()
    }
}
