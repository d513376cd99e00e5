//! Pointers, to a composed value or to the double of a trait.

use std::rc::{self, Rc};
use std::sync::{self, Arc};

use super::generate_wrappers;
use crate::Generate;
use crate::describe::Described;
use crate::describe::unsize::{unsize_arc, unsize_box, unsize_rc};

/// A value of more bytes than this is built on the heap, because unoptimised code copies it at every move.
pub(super) const LARGE_VALUE: usize = 2048;

macro_rules! new_pointer {
    ($pointer:ident, $node:ident) => {
        match const { size_of::<T::Whole>() > LARGE_VALUE } {
            true => $node.boxed_value::<T::Whole>().into(),
            false => $pointer::new($node.value()),
        }
    };
}

generate_wrappers! {
    [T: ?Sized + Described] Box<T>, T => |inner| unsize_box::<T, ()>(new_pointer!(Box, inner));
    [T: ?Sized + Described] Rc<T>, T => |inner| unsize_rc::<T, ()>(new_pointer!(Rc, inner));
    [T: ?Sized + Described] Arc<T>, T => |inner| unsize_arc::<T, ()>(new_pointer!(Arc, inner));
    [T: ?Sized + Described] &'static T, T => |inner| Box::leak(unsize_box::<T, ()>(new_pointer!(Box, inner)));
    [T: ?Sized + Described] &'static mut T, T => |inner| Box::leak(unsize_box::<T, ()>(new_pointer!(Box, inner)));
}

// Nothing would keep a composed target alive, so weak pointers dangle.
impl<T: 'static> Generate for rc::Weak<T> {
    crate::__make_with!(|_| Self::new());
}

impl<T: 'static> Generate for sync::Weak<T> {
    crate::__make_with!(|_| Self::new());
}
