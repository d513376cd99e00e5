//! How to put a configured value into an option or pointer whose type is known only by its id.
//!
//! `Deserialize` shows an `Option<T>` but never the `T`, so this is worked out where `T` is configured.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use super::describe::Type;
use super::erased::unbox;
use super::lock;
use super::probe::Probe;
use super::type_map::{self, Index};

pub(crate) struct Holder {
    id: TypeId,
    layers: u8,
    pub(crate) held: &'static Type,
    pub(crate) wrap: fn(Box<dyn Any>) -> Box<dyn Any>,
}

static KNOWN: Mutex<Option<(Vec<&'static Holder>, Index)>> = Mutex::new(None);

/// Notes the holders of a type that is being configured.
pub(crate) fn note<T: 'static>() {
    macro_rules! holders {
        ($($layers:literal, $holder:ty => |$value:ident| $wrapped:expr;)*) => {
            const { &[$(Holder {
                id: TypeId::of::<$holder>(),
                layers: $layers,
                held: Probe::<T>::LOOKUP,
                wrap: |$value| Box::<$holder>::new($wrapped),
            }),*] }
        };
    }
    add(holders! {
        1, Option<T> => |value| Some(unbox(value));
        2, Option<Option<T>> => |value| Some(Some(unbox(value)));
        1, Box<T> => |value| Box::new(unbox(value));
        2, Option<Box<T>> => |value| Some(Box::new(unbox(value)));
        1, Arc<T> => |value| Arc::new(unbox(value));
        2, Option<Arc<T>> => |value| Some(Arc::new(unbox(value)));
    });
}

fn add(holders: &'static [Holder]) {
    let mut known = lock(&KNOWN);
    let (list, index) = known.get_or_insert_default();
    let first = &holders[0];
    if index
        .find(type_map::bits(&first.id), &|at| list[at].id == first.id && list[at].held.id == first.held.id)
        .is_some()
    {
        return;
    }
    for holder in holders {
        index.insert(type_map::bits(&holder.id), list.len());
        list.push(holder);
    }
}

/// The way to make the type `id` from a held type that `is_configured`. The outermost one wins.
pub(crate) fn find(id: &TypeId, is_configured: &dyn Fn(&Type) -> bool) -> Option<&'static Holder> {
    let known = lock(&KNOWN);
    let (list, index) = known.as_ref()?;
    let (bits, fits) = (type_map::bits(id), |at: usize| list[at].id == *id && is_configured(list[at].held));
    let any = index.find(bits, &fits)?;
    let outermost = index.find(bits, &|at| fits(at) && list[at].layers == 1);
    Some(list[outermost.unwrap_or(any)])
}
