//! Types with a fixed number of items.

use std::ops::{Range, RangeInclusive};

use super::generate_container;
use crate::Composer;
use crate::engine::compose::Container;
use crate::engine::describe::{Shape, Type};
use crate::engine::erased::LARGE;
use crate::engine::probe::Probe;
use crate::engine::seed::hash;

macro_rules! tuples {
    ($($len:literal: ($($part:ident $index:literal),*))*) => {$(
        impl<$($part: 'static),*> Container for ($($part,)*) {
            const SHAPE: &'static Shape = Shape::RECORD;
            const PARTS: &'static [&'static Type] = &[$(Probe::<$part>::LOOKUP),*];

            fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
                ($(c.item(parts[$index], $index, $len),)*)
            }
        }
        generate_container!([$($part),*] ($($part,)*), [$($part),*]);
    )*};
}

tuples! {
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, F 5)
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    9: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8)
    10: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9)
    11: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10)
    12: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11)
}

impl<T: 'static, const N: usize> Container for [T; N] {
    const SHAPE: &'static Shape = if N == 0 { Shape::OPTIONAL } else { Shape::RECORD };
    const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

    fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
        if const { size_of::<Self>() <= LARGE } { small_array(c, parts[0]) } else { *large_array(c, parts[0]) }
    }
}
fn small_array<T: 'static, const N: usize>(c: &Composer, item: &'static Type) -> [T; N] {
    std::array::from_fn(|index| c.item(item, index, N))
}

fn large_array<T: 'static, const N: usize>(c: &Composer, item: &'static Type) -> Box<[T; N]> {
    let items: Box<[T]> = (0..N).map(|index| c.item(item, index, N)).collect();
    items.try_into().unwrap_or_else(|_| unreachable!("it holds `N` items"))
}

generate_container!([T, const N: usize] [T; N], [T]);

/// Two values in order, different unless the type keeps giving the same one.
fn ends<T: PartialOrd + 'static>(c: &Composer, ty: &'static Type) -> (T, T) {
    let first: T = c.item(ty, 0, 2);
    let mut second: T = c.item(ty, 1, 2);
    for attempt in 2..40 {
        if first != second {
            break;
        }
        second = c.keyed_item(ty, 1, 2, hash::nth(c.key, attempt));
    }
    if second < first { (second, first) } else { (first, second) }
}

macro_rules! ranges {
    ($($range:ty => $between:expr;)*) => {$(
        impl<T: PartialOrd + 'static> Container for $range {
            const SHAPE: &'static Shape = Shape::RECORD;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
                $between(ends::<T>(c, parts[0]))
            }
        }
        generate_container!([T: PartialOrd] $range, [T]);
    )*};
}

ranges! {
    Range<T> => |(start, end)| start..end;
    RangeInclusive<T> => |(start, end)| start..=end;
}
