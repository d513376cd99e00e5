//! Decides which requests get which of a test's doubles, or of one value's shared fields.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

use super::{ConvertShared, ShareEntry, ShareStatus, SharedValue};
use crate::compose::LocalState;
use crate::describe::Type;
use crate::describe::types::DoubleInfo;
use crate::seed::hash;
use crate::support::text::short_type;

/// A double that other values may get.
#[derive(Clone)]
pub(crate) struct SharedDouble {
    pub(crate) ty: &'static Type,
    /// The name of the requests that it serves if it has rivals.
    pub(crate) name: &'static str,
    pub(crate) reach: Reach,
    pub(crate) value: Rc<SharedValue>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// By type if it is the only one, else by name.
    Automatic,
    /// By type, as the user asked.
    ByType,
    ByName,
}

/// One type that a double can serve.
struct Offer<'a> {
    double: &'a SharedDouble,
    id: TypeId,
    type_name: &'static str,
    is_inherited: bool,
    convert: ConvertShared,
}

/// The double that a value of `ty` is, or points to. A pointer to a trait object is only a request for one.
pub(crate) fn double_in(ty: &'static Type) -> Option<&'static Type> {
    Some(ty.pointee()).filter(|pointee| (pointee.shape)().double.is_some() && !ty.holds_trait_object())
}

pub(crate) fn info(double: &Type) -> &'static DoubleInfo {
    (double.shape)().double.expect("it describes a double")
}

fn offers(doubles: &[SharedDouble]) -> Vec<Offer<'_>> {
    let mut offers = Vec::new();
    for double in doubles {
        let own = info(double.ty);
        double.value.clone_for_threads.set(Some(own.wrap));
        for (is_inherited, types) in [(false, &[double.ty][..]), (true, own.supertraits)] {
            for ty in types {
                let wrap = info(ty).wrap;
                let convert = Arc::new(move |value: &dyn Any| -> Box<dyn Any> { wrap((own.handle)(value)) });
                offers.push(Offer { double, id: ty.id, type_name: (ty.name)(), is_inherited, convert });
            }
        }
        for (is_inherited, pointers) in [(false, own.pointers), (true, own.inherited_pointers)] {
            for pointer in pointers.iter().copied().flatten() {
                let (type_name, convert) = ((pointer.name)(), Arc::new(pointer.convert));
                offers.push(Offer { double, id: pointer.id, type_name, is_inherited, convert });
            }
        }
    }
    offers
}

/// Shares each double as itself and as its supertraits, wherever the user has shared nothing else.
pub(crate) fn share_all(state: &LocalState, doubles: &[SharedDouble], scope: u64) {
    let offers = offers(doubles);
    for offer in &offers {
        let mut rivals: Vec<&Offer<'_>> = offers.iter().filter(|other| other.id == offer.id).collect();
        if rivals.iter().any(|rival| !rival.is_inherited) {
            if offer.is_inherited {
                continue;
            }
            rivals.retain(|rival| !rival.is_inherited);
        }
        let add = |required_name: Option<&'static str>, value| {
            let Offer { id, type_name, .. } = *offer;
            if state.shares.find(id, required_name.map(hash::text), scope).is_none_or(|entry| entry.is_automatic) {
                let convert = offer.convert.clone();
                super::add(
                    state,
                    ShareEntry { id, type_name, required_name, scope, is_automatic: true, value, convert },
                );
            }
        };
        let SharedDouble { name, reach, value, .. } = offer.double;
        if *reach != Reach::ByType || rivals.len() > 1 {
            add(Some(name), value.clone());
        }
        if rivals.iter().any(|rival| rival.double.reach == Reach::ByType) {
            rivals.retain(|rival| rival.double.reach == Reach::ByType);
        }
        match &*rivals {
            _ if *reach == Reach::ByName => {}
            [only] if std::ptr::eq(*only, offer) => add(None, value.clone()),
            [_] => {}
            _ => add(None, SharedValue::new(None, ShareStatus::Ambiguous(ambiguity(&rivals)))),
        }
    }
}

fn ambiguity(rivals: &[&Offer<'_>]) -> String {
    let names: Vec<String> = rivals.iter().map(|rival| format!("`{}`", rival.double.name)).collect();
    format!(
        "Several doubles could serve this `{}`: {}. Each serves only the fields and arguments of its own name.\n\
         Name one as this request is named, or write `#[shared(name = ..)]` on it. With a plain `#[shared]`, one serves \
         all other requests.",
        short_type(rivals[0].type_name),
        names.join(", ")
    )
}
