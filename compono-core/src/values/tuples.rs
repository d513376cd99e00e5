//! Types with a fixed number of items.

use std::ops::{Range, RangeInclusive};

use super::generate_container;
use super::pointers::LARGE_VALUE;
use crate::compose::Node;
use crate::describe::{Container, Probe, Shape, Type};

macro_rules! tuples {
    ($($len:literal: ($($part:ident $index:literal),*))*) => {$(
        impl<$($part: 'static),*> Container for ($($part,)*) {
            const SHAPE: &'static Shape = Shape::RECORD;
            const PARTS: &'static [&'static Type] = &[$(Probe::<$part>::LOOKUP),*];

            fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
                ($(node.item(parts[$index], $index, $len).value(),)*)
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

    fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
        if const { size_of::<Self>() <= LARGE_VALUE } {
            small_array(node, parts[0])
        } else {
            *large_array(node, parts[0])
        }
    }
}

fn small_array<T: 'static, const N: usize>(node: &Node<'_>, item: &'static Type) -> [T; N] {
    std::array::from_fn(|index| node.item(item, index, N).value())
}

fn large_array<T: 'static, const N: usize>(node: &Node<'_>, item: &'static Type) -> Box<[T; N]> {
    let items: Box<[T]> = (0..N).map(|index| node.item(item, index, N).value()).collect();
    items.try_into().unwrap_or_else(|_| unreachable!("it holds `N` items"))
}

generate_container!([T, const N: usize] [T; N], [T]);

/// Two values in order, different unless the type keeps giving the same one.
fn ends<T: PartialOrd + 'static>(node: &Node<'_>, ty: &'static Type) -> (T, T) {
    let first: T = node.item(ty, 0, 2).value();
    let mut second: T = node.item(ty, 1, 2).value();
    for attempt in 2..40 {
        if first != second {
            break;
        }
        let mut retry = node.item(ty, 1, 2);
        retry.key = node.key.nth(attempt);
        second = retry.value();
    }
    if second < first { (second, first) } else { (first, second) }
}

macro_rules! ranges {
    ($($range:ty => $between:expr;)*) => {$(
        impl<T: PartialOrd + 'static> Container for $range {
            const SHAPE: &'static Shape = Shape::RECORD;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
                $between(ends::<T>(node, parts[0]))
            }
        }
        generate_container!([T: PartialOrd] $range, [T]);
    )*};
}

ranges! {
    Range<T> => |(start, end)| start..end;
    RangeInclusive<T> => |(start, end)| start..=end;
}
