//! Writes the double itself.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{ConstParam, GenericParam, Signature, TraitBound, TraitItemType, TypeParam};

use super::members::{DoubleType, implement};
use super::parse::{DoubleOptions, DoubledTrait};
use super::rewrite::TypeSubstitution;
use super::supertraits;
use crate::syntax::{attributes_named, bounds_on, last_name, mentions, typed_inputs, unraw, where_bounds};

pub(super) fn double(doubled: &DoubledTrait) -> TokenStream {
    let DoubledTrait { options, head, .. } = doubled;
    let name = format!("{}Double", unraw(&head.ident));
    let ident = Ident::new(&name, Span::call_site().located_at(head.ident.span()));

    // The double is generic over the trait's type and const parameters, and then its associated types.
    let (mut parameters, mut arguments, mut phantom, mut lifetimes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for parameter in &head.generics.params {
        match parameter {
            GenericParam::Lifetime(parameter) => lifetimes.push(&parameter.lifetime),
            GenericParam::Type(TypeParam { ident, bounds, .. }) => {
                parameters.push(quote!(#ident: 'static + #bounds));
                arguments.push(ident);
                phantom.push(ident.clone());
            }
            GenericParam::Const(ConstParam { ident, ty, .. }) => {
                parameters.push(quote!(const #ident: #ty));
                arguments.push(ident);
            }
        }
    }
    let (mut associated, mut bindings) = (Vec::new(), Vec::new());
    for TraitItemType { ident, bounds, .. } in &doubled.types {
        let parameter = format_ident!("__{}", unraw(ident));
        parameters.push(quote!(#parameter: 'static + #bounds));
        bindings.push(quote!(#ident = #parameter));
        associated.push((ident.to_string(), quote!(#parameter)));
        phantom.push(parameter);
    }
    let added = associated.iter().map(|(_, parameter)| parameter);
    let ty = if parameters.is_empty() { quote!(#ident) } else { quote!(#ident<#(#arguments,)* #(#added),*>) };
    let clause = head.generics.where_clause.as_ref().map(|clause| {
        let predicates = clause.predicates.iter().filter(|predicate| bounds_on(predicate, "Self").is_none());
        quote!(where #(#predicates),*)
    });
    let mut substitution = TypeSubstitution::new(ty.clone(), &head.supertraits);
    substitution.associated.append(&mut associated);
    let parameters = substitution.apply(&quote!(#(#parameters,)*), false);
    let clause = substitution.apply(&clause, false);
    let mut target =
        DoubleType { ty: ty.clone(), parameters: parameters.clone(), clause: clause.clone(), methods: Vec::new() };

    let trait_name = options.remote.as_ref().map_or_else(|| head.ident.to_token_stream(), ToTokens::to_token_stream);
    let members = implement(&mut target, doubled, &quote!(#trait_name<#(#lifetimes,)* #(#arguments),*>), &substitution);
    let dyn_impls = (!options.no_dyn && is_dyn_compatible(doubled)).then(|| {
        let statics = vec![quote!('static); lifetimes.len()];
        dyn_impls(&target, &quote!(dyn #trait_name<#(#statics,)* #(#arguments,)* #(#bindings),*>), options)
    });
    let inherited = supertraits::start(target, doubled, &substitution);

    let (crate_path, visibility) = (&options.crate_path.0, &head.vis);
    let (phantom_field, phantom_value) = match phantom.is_empty() {
        true => (None, None),
        false => (Some(quote!(::core::marker::PhantomData<fn(#(&'static #phantom),*)>)), Some(quote!(__Phantom))),
    };
    let documentation = format!("A test double of `{}`. Its clones share rules and history.", unraw(&head.ident));
    quote! {
        #[doc = #documentation]
        #visibility struct #ident<#parameters>(#crate_path::__private::__doubles::__Handle, #phantom_field) #clause;
        const _: () = {
            use #crate_path::__private::__doubles::*;
            #crate_path::__double_support!([#parameters] [#ty] [#clause] #name #phantom_value);
            #members
            #dyn_impls
            #inherited
        };
    }
}

/// Whether one of these traits is known to rule out `dyn`, as `Sized` does.
fn requires_sized(bounds: &[&TraitBound]) -> bool {
    bounds.iter().any(|bound| {
        let name = last_name(&bound.path);
        let compares = matches!(name.as_str(), "PartialEq" | "Eq" | "PartialOrd" | "Ord" | "Hash");
        compares || matches!(name.as_str(), "Sized" | "Clone" | "Copy" | "Default" | "Serialize" | "DeserializeOwned")
    })
}

/// Whether the trait can be used as `dyn Trait`, judged from its own definition.
fn is_dyn_compatible(doubled: &DoubledTrait) -> bool {
    let dispatches = |signature: &Signature| {
        let mut types = signature.output.to_token_stream();
        for syn::PatType { ty, .. } in typed_inputs(signature) {
            types.extend(quote!(, #ty));
        }
        let text = types.to_string();
        signature.receiver().is_some()
            && (doubled.async_trait().is_some() || signature.asyncness.is_none())
            && signature.generics.params.iter().all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
            && !mentions(types, "impl")
            && !mentions_bare_self(&text)
    };
    let is_dispatched_or_exempt =
        |signature: &Signature| requires_sized(&where_bounds(&signature.generics, "Self")) || dispatches(signature);
    doubled.constants.is_empty()
        && doubled.types.iter().all(|associated| attributes_named(&associated.attrs, &["cfg"]).is_empty())
        && !requires_sized(&doubled.bounds_on_self())
        && doubled.methods.iter().all(|method| is_dispatched_or_exempt(&method.signature))
}

/// Whether `Self` occurs other than as the start of an associated type.
fn mentions_bare_self(text: &str) -> bool {
    let is_word_part = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices("Self").any(|(at, word)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_projection = after.trim_start().starts_with("::") || after.starts_with(" as ");
        !before.ends_with(is_word_part) && !after.starts_with(is_word_part) && !is_projection
    })
}

/// Lets pointers to the trait object be composed, with and without `Send` and `Sync`.
fn dyn_impls(target: &DoubleType, object: &TokenStream, options: &DoubleOptions) -> TokenStream {
    let (DoubleType { ty, parameters, clause, .. }, crate_path) = (target, &options.crate_path.0);
    let objects =
        [quote!(#object), quote!(#object + __Send), quote!(#object + __Sync), quote!(#object + __Send + __Sync)];
    if options.remote.is_some() {
        return quote! {
            impl<#parameters> __Remote for #ty #clause {
                const SERVED: &'static [&'static [__Served]] = &[#(#crate_path::__pointers!(#ty, #objects)),*];
            }
        };
    }
    // SAFETY: the generated impl is sound because `unsize` only performs the unsizing coercion.
    quote! {#(
        unsafe impl<#parameters> __Described for #objects #clause {
            type Whole = #ty;
            const TYPE: &'static __Type = <#ty as __Described>::TYPE;
            fn unsize(__whole: *mut #ty) -> *mut Self { __whole }
        }
    )*}
}
