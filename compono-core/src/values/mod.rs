//! The default value of each std type.

pub(crate) mod collections;
pub(crate) mod constraints;
mod errors;
pub(crate) mod formats;
pub(crate) mod limits;
mod net;
pub(crate) mod numbers;
mod pointers;
pub(crate) mod strings;
pub(crate) mod time;
mod tuples;
pub(crate) mod wide;
mod wrappers;

use std::any::TypeId;

use crate::compose::Maker;
use crate::describe::Described;

/// The maker of a primitive or a `String`. In generic code a probe sees only the declared bounds, and misses these.
pub(crate) fn primitive_maker(id: &TypeId) -> Option<Maker> {
    macro_rules! types {
        ($($primitive:ty),*) => { [$(<$primitive>::TYPE),*] };
    }
    let all = &types!((), bool, char, String, f32, f64, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);
    all.iter().find(|ty| ty.id == *id)?.maker
}

/// The methods of `Generate`, for a type that is made from a node.
#[doc(hidden)]
#[macro_export]
macro_rules! __make_with {
    (|$node:pat_param| $value:expr) => {
        #[inline]
        fn generate(c: &$crate::Composer) -> Self {
            c.__generate()
        }

        #[inline]
        fn __make($node: &$crate::__private::__Node<'_>) -> Self {
            $value
        }
    };
}

/// Implements `Generate` for types that request no other value.
macro_rules! generate_leaves {
    ($($leaf:ty => |$node:pat_param| $value:expr;)*) => {$(
        impl $crate::Generate for $leaf {
            $crate::__make_with!(|$node| $value);
        }
    )*};
}

/// Implements `Generate` for a [`Container`](crate::describe::Container) whose parts are `Compose`.
macro_rules! generate_container {
    ([$($generics:tt)*] $container:ty, [$($part:ident),*]) => {
        impl<$($generics)*> $crate::Generate for $container where $($part: $crate::Compose),* {
            const __SHAPE: &'static $crate::describe::Shape = <Self as $crate::describe::Container>::SHAPE;
            const __PARTS: &'static [&'static $crate::describe::Type] =
                &[$(<$part as $crate::describe::Described>::TYPE),*];
            $crate::__make_with!(|node| $crate::describe::Container::assemble(node, Self::__PARTS));
        }
    };
}

/// Implements `Generate` for types that wrap one composed value.
macro_rules! generate_wrappers {
    ($([$($generics:tt)*] $wrapper:ty, $inner:ty => |$node:ident| $value:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::Generate for $wrapper {
            const __SHAPE: &'static $crate::describe::Shape = $crate::describe::Shape::WRAPPER;
            const __PARTS: &'static [&'static $crate::describe::Type] = &[<$inner as $crate::describe::Described>::TYPE];
            $crate::__make_with!(|node| {
                let $node = &mut node.inner(Self::__PARTS[0]);
                $value
            });
        }
    )*};
}

pub(crate) use {generate_container, generate_leaves, generate_wrappers};
