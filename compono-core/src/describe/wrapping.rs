//! Puts a configured value into an option or pointer that is known only by its `TypeId`.
//!
//! `Deserialize` reveals an `Option<T>` but never the `T`, so the conversions are registered where `T` is configured.

use std::any::{Any, TypeId};
use std::sync::{Arc, LazyLock, Mutex};

use super::{Probe, Type};
use crate::support::lock;
use crate::support::maps::TypeIndex;

/// How to make one wrapper type from the type inside it.
pub(crate) struct Wrapping {
    wrapper: TypeId,
    layers: u64,
    pub(crate) inner: &'static Type,
    pub(crate) wrap: fn(Box<dyn Any>) -> Box<dyn Any>,
}

/// Indexed by the wrapper and the number of layers, which together determine the inner type.
static KNOWN: LazyLock<Mutex<(TypeIndex, Vec<&'static Wrapping>)>> = LazyLock::new(Mutex::default);

/// Registers the wrappers of a type that is being configured.
pub(crate) fn register<T: 'static>() {
    fn unbox<T: 'static>(value: Box<dyn Any>) -> T {
        *value.downcast().expect("a value is stored under its own type")
    }
    macro_rules! wrappings {
        ($($layers:literal, $wrapper:ty => |$value:ident| $wrapped:expr;)*) => {
            const { &[$(Wrapping {
                wrapper: TypeId::of::<$wrapper>(),
                layers: $layers,
                inner: Probe::<T>::LOOKUP,
                wrap: |$value| Box::<$wrapper>::new($wrapped),
            }),*] }
        };
    }
    add(wrappings! {
        1, Option<T> => |value| Some(unbox(value));
        2, Option<Option<T>> => |value| Some(Some(unbox(value)));
        1, Box<T> => |value| Box::new(unbox(value));
        2, Option<Box<T>> => |value| Some(Box::new(unbox(value)));
        1, Arc<T> => |value| Arc::new(unbox(value));
        2, Option<Arc<T>> => |value| Some(Arc::new(unbox(value)));
    });
}

fn add(wrappings: &'static [Wrapping]) {
    let (index, list) = &mut *lock(&KNOWN);
    if !index.contains_key(&(wrappings[0].wrapper, wrappings[0].layers)) {
        for wrapping in wrappings {
            index.insert((wrapping.wrapper, wrapping.layers), list.len());
            list.push(wrapping);
        }
    }
}

/// How to make `wrapper` from an inner type that `is_configured`. The outermost such type wins.
pub(crate) fn find(wrapper: TypeId, is_configured: &dyn Fn(&Type) -> bool) -> Option<&'static Wrapping> {
    let (index, list) = &*lock(&KNOWN);
    (1..=2).filter_map(|layers| Some(list[*index.get(&(wrapper, layers))?])).find(|found| is_configured(found.inner))
}
