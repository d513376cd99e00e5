//! The trait objects that a double stands in for.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericParam, Path, ReceiverKind, Signature, Type};

use super::hierarchy::{Hierarchy, is_marker};
use super::parameters::DoubleType;
use super::parse::DoubledTrait;
use crate::syntax::{last_name, mentions, name_and_arguments, type_arguments, typed_inputs, unwrapped, where_bounds};

/// `dyn Trait<..>` for the trait at `index`, if that is a type.
pub(super) fn object(hierarchy: &Hierarchy, double: &DoubleType, index: usize) -> Option<TokenStream> {
    let all = hierarchy.with_supertraits(index);
    if !all.iter().all(|&index| is_dyn_compatible(&hierarchy.traits[index].doubled)) {
        return None;
    }
    let (mut names, mut bindings) = (Vec::new(), TokenStream::new());
    for ty in &double.associated {
        if all.contains(&ty.owner) && !ty.fixed_by.iter().any(|owner| all.contains(owner)) {
            // Rust has no way to name two associated types of one name.
            if names.contains(&&ty.name) {
                return None;
            }
            names.push(&ty.name);
            let declared =
                hierarchy.traits[ty.owner].doubled.types.iter().find(|declared| declared.ident == ty.name)?;
            let (name, value) = (&declared.ident, &ty.value);
            bindings.extend(quote!(#name = #value,));
        }
    }
    let implemented = &hierarchy.traits[index];
    let statics = implemented.doubled.head.generics.lifetimes().map(|_| quote!('static));
    let (name, arguments) = (&implemented.name, implemented.arguments());
    Some(quote!(dyn #name<#(#statics,)* #arguments #bindings>))
}

/// The impls that let pointers to the trait be composed, and the constants of the runtime's `Double` that list what
/// else the double serves.
pub(super) fn emit(hierarchy: &Hierarchy, double: &DoubleType) -> (TokenStream, TokenStream) {
    let (DoubleType { ty, parameters, predicates, .. }, options) = (double, &hierarchy.traits[0].doubled.options);
    let (mut impls, mut constants, mut supertraits, mut pointers) =
        (TokenStream::new(), TokenStream::new(), Vec::new(), Vec::new());
    // What is implemented by hand is not known to allow `dyn`.
    let served = if options.no_dyn && !options.by_hand.is_empty() { 0 } else { hierarchy.traits.len() };
    for index in 0..served {
        let Some(object) = object(hierarchy, double, index) else { continue };
        let objects =
            [quote!(#object), quote!(#object + __Send), quote!(#object + __Sync), quote!(#object + __Send + __Sync)];
        let crate_path = &options.crate_path.0;
        let listed = || quote!(#(#crate_path::__pointers!(#ty, #objects)),*);
        let own = &hierarchy.traits[index].doubled.options;
        let described = match &own.object_marker {
            Some(marker) => quote!(__Described<#marker>),
            None if own.is_discovered => continue,
            None => quote!(__Described),
        };
        match (index, own.remote.is_some() && !own.is_discovered) {
            // SAFETY: the generated impl is sound because `unsize` only performs the unsizing coercion.
            (0, false) => impls.extend(quote! {#(
                unsafe impl<#parameters> #described for #objects where #predicates {
                    type Whole = #ty;
                    const TYPE: &'static __Type = <#ty as __Described>::TYPE;
                    fn unsize(__whole: *mut #ty) -> *mut Self { __whole }
                }
            )*}),
            (0, true) => {
                let listed = listed();
                impls.extend(quote!(impl<#parameters> __Remote for #ty where #predicates {}));
                constants.extend(quote!(const __POINTERS: &'static [&'static [__Served]] = &[#listed];));
            }
            (_, false) => supertraits.push(quote!(<#object as #described>::TYPE)),
            (_, true) => pointers.push(listed()),
        }
    }
    if !supertraits.is_empty() {
        constants.extend(quote!(const __SUPERTRAITS: &'static [&'static __Type] = &[#(#supertraits),*];));
    }
    if !pointers.is_empty() {
        constants.extend(quote!(const __INHERITED_POINTERS: &'static [&'static [__Served]] = &[#(#pointers),*];));
    }
    (impls, constants)
}

/// Whether this trait is known to rule out `dyn`, as `Sized` does.
fn requires_sized(path: &Path) -> bool {
    let name = last_name(path);
    let compares = matches!(name.as_str(), "PartialEq" | "PartialOrd") && type_arguments(path).is_empty();
    compares
        || matches!(name.as_str(), "Eq" | "Ord" | "Hash" | "Sized" | "Clone" | "Copy" | "Default" | "From" | "Into")
        || matches!(name.as_str(), "Serialize" | "Deserialize" | "DeserializeOwned")
}

/// Whether a method leaves its trait usable as `dyn Trait`.
pub(crate) fn allows_dyn(signature: &Signature, has_async_trait: bool) -> bool {
    let on_self = where_bounds(&signature.generics, "Self");
    let mut types = signature.output.to_token_stream();
    for syn::PatType { ty, .. } in typed_inputs(signature) {
        types.extend(quote!(, #ty));
    }
    let text = types.to_string();
    on_self.iter().any(|bound| is_sized_bound(&bound.path))
        || signature.receiver().is_some_and(|receiver| match &receiver.kind {
            ReceiverKind::Typed(_, ty) => is_dispatched_on(ty),
            _ => true,
        }) && (has_async_trait || signature.asyncness.is_none())
            && signature.generics.params.iter().all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
            && on_self.iter().all(|bound| is_marker(&bound.path))
            && !mentions(types, "impl")
            && !mentions_bare_self(&text)
}

/// Whether the trait can be used as `dyn Trait`, judged from its own definition.
fn is_dyn_compatible(doubled: &DoubledTrait) -> bool {
    let is_allowed = |path: &Path| !requires_sized(path) && !mentions(quote!(#path), "Self");
    !doubled.options.no_dyn
        && doubled.constants.is_empty()
        && doubled.types.iter().all(|associated| associated.generics.params.is_empty())
        && doubled.bounds_on_self().iter().all(|bound| is_allowed(&bound.path))
        && doubled.methods.iter().all(|method| allows_dyn(&method.signature, doubled.async_trait().is_some()))
}

fn is_sized_bound(path: &Path) -> bool {
    matches!(last_name(path).as_str(), "Sized" | "Clone" | "Copy" | "Default")
}

/// Whether a trait object can be a receiver of this type: one pointer to `Self`, perhaps pinned.
fn is_dispatched_on(receiver: &Type) -> bool {
    let is_self = |ty: &Type| ty.to_token_stream().to_string() == "Self";
    match (unwrapped(receiver), name_and_arguments(receiver)) {
        (Type::Reference(reference), _) => is_self(&reference.elem),
        (_, Some((name, arguments))) if name == "Pin" => arguments.iter().all(|pointer| is_dispatched_on(pointer)),
        (_, Some((_, arguments))) => arguments.iter().all(|target| is_self(target)),
        _ => false,
    }
}

/// Whether `Self` occurs other than as the start of an associated type.
pub(crate) fn mentions_bare_self(text: &str) -> bool {
    let is_word_part = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices("Self").any(|(at, word)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_projection = after.trim_start().starts_with("::") || after.starts_with(" as ");
        !before.ends_with(is_word_part) && !after.starts_with(is_word_part) && !is_projection
    })
}
