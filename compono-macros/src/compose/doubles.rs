//! What a parameter's spelling suggests about doubles. The runtime finds doubles by their real types; a wrong guess here
//! costs only a convenience.

use quote::ToTokens;
use syn::{GenericArgument, Type};

use crate::syntax::{generic_arguments, last_name, name_and_arguments, trait_bounds, unwrapped};

pub(super) fn is_named_like_a_double(ty: &Type) -> bool {
    name_and_arguments(ty).is_some_and(|(name, _)| name.ends_with("Double"))
}

/// The type arguments of the doubles and trait objects in `ty`, other than those that borrow or are unsized.
pub(super) fn double_type_arguments(ty: &Type) -> Vec<&Type> {
    let (mut found, mut pending) = (Vec::new(), vec![ty]);
    while let Some(ty) = pending.pop() {
        let (path, is_doubled) = match unwrapped(ty) {
            Type::Path(path) => (&path.path, last_name(&path.path).ends_with("Double")),
            Type::TraitObject(object) => {
                let Some(bound) = trait_bounds(&object.bounds).into_iter().next() else { continue };
                (&bound.path, true)
            }
            _ => continue,
        };
        for argument in generic_arguments(path) {
            let (GenericArgument::Type(argument) | GenericArgument::AssocType(syn::AssocType { ty: argument, .. })) =
                argument
            else {
                continue;
            };
            pending.push(argument);
            if is_doubled && is_sized_and_static(argument) {
                found.push(argument);
            }
        }
    }
    found
}

fn is_sized_and_static(ty: &Type) -> bool {
    let text = ty.to_token_stream().to_string();
    let name = name_and_arguments(ty).map(|(name, _)| name).unwrap_or_default();
    // A constant looks like a type here.
    let is_constant = name.len() > 1 && name.chars().all(|c| c.is_uppercase() || c == '_' || c.is_numeric());
    !matches!(unwrapped(ty), Type::Slice(_) | Type::TraitObject(_) | Type::Infer(_))
        && !["str", "Path", "OsStr", "CStr"].contains(&&*name)
        && !is_constant
        && !text.contains(['&', '\''])
}
