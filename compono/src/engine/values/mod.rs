//! The default value of each std type.

pub(crate) mod collections;
pub(crate) mod constraints;
mod net;
pub(crate) mod numbers;
mod pointers;
pub(crate) mod size;
pub(crate) mod strings;
pub(crate) mod time;
mod tuples;
pub(crate) mod unique;
mod wrappers;

use std::any::TypeId;

use super::describe::Type;
use super::erased::Described;

/// The description of a primitive or a `String`, for generic code, where a probe sees only the declared bounds.
pub(super) fn primitive(id: &TypeId) -> Option<&'static Type> {
    macro_rules! types {
        ($($primitive:ty),*) => { [$(<$primitive>::TYPE),*] };
    }
    let all = &types!((), bool, char, String, f32, f64, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);
    all.iter().copied().find(|ty| ty.id == *id)
}

/// Implements `Generate` for a [`Container`](super::compose::Container) whose parts are `Compose`.
macro_rules! generate_container {
    ([$($generics:tt)*] $container:ty, [$($part:ident),*]) => {
        impl<$($generics)*> $crate::Generate for $container where $($part: $crate::Compose),* {
            const __SHAPE: &'static $crate::engine::describe::Shape =
                <Self as $crate::engine::compose::Container>::SHAPE;
            const __PARTS: &'static [&'static $crate::engine::describe::Type] =
                &[$(<$part as $crate::engine::erased::Described>::TYPE),*];

            #[inline]
            fn generate(c: &$crate::Composer) -> Self {
                <Self as $crate::engine::compose::Container>::assemble(c, Self::__PARTS)
            }
        }
    };
}
pub(crate) use generate_container;

/// Implements `Generate` for types that ask for nothing.
macro_rules! generate_leaves {
    ($($leaf:ty => |$c:pat_param| $value:expr;)*) => {$(
        impl $crate::Generate for $leaf {
            #[inline]
            fn generate($c: &$crate::Composer) -> Self {
                $value
            }
        }
    )*};
}
pub(crate) use generate_leaves;
