//! Writes what one trait adds to a double: its `impl`, and the methods after `on()` and `verify()`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::hierarchy::Hierarchy;
use super::method::{DoubledMethod, TraitContext};
use super::parameters::DoubleType;
use crate::syntax::{bounds_on, lints, unraw};

/// Implements the trait at `index`. `method_names` holds those that follow `on()` so far.
pub(super) fn implement(
    hierarchy: &Hierarchy,
    index: usize,
    double: &DoubleType,
    method_names: &mut Vec<String>,
) -> TokenStream {
    let (implemented, DoubleType { ty, parameters, predicates, .. }) = (&hierarchy.traits[index], double);
    let (doubled, substitution) = (&implemented.doubled, &implemented.substitution);
    if doubled.options.is_blanket {
        return TokenStream::new();
    }
    let lifetimes: Vec<_> = doubled.head.generics.lifetimes().collect();
    let (names, arguments) = (lifetimes.iter().map(|parameter| &parameter.lifetime), implemented.arguments());
    let name = doubled.variant_name().map_or_else(|| implemented.name.clone(), ToTokens::into_token_stream);
    let (path, id_name, id) = (quote!(#name<#(#names,)* #arguments>), format_ident!("__TRAIT_{index}"), doubled.id);
    let context = TraitContext::new(implemented, double, &path, &id_name);

    let (mut items, mut selectors, mut closures) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
    let (mut methods, mut associated) = (Vec::new(), TokenStream::new());
    for (position, written) in doubled.methods.iter().enumerate() {
        let method = DoubledMethod::new(written, &context, position, method_names.len());
        let name = free_name(&written.signature.ident, &doubled.head.ident, method_names);
        let closure_types = method.closure_types();
        items.extend(method.implementation(&closure_types));
        selectors.extend(method.selector(&name));
        closures.extend(method.closure_impls(&closure_types));
        methods.push(method);
    }
    for syn::TraitItemType { attrs, ident, generics, .. } in &doubled.types {
        let value = double.associated.iter().find(|ty| ty.owner == index && *ident == ty.name).map(|ty| &ty.value);
        let (lints, clause) = (lints(attrs), &generics.where_clause);
        let (generics, clause) = (substitution.apply(generics, true), substitution.apply(clause, true));
        associated.extend(quote!(#lints type #ident #generics = #value #clause;));
    }
    for syn::TraitItemConst { attrs, ident, ty, .. } in &doubled.constants {
        let Some((name, value)) = doubled.options.constants.iter().find(|(name, _)| name == ident) else { continue };
        let (lints, ty, value) = (lints(attrs), substitution.apply(ty, true), substitution.apply(value, true));
        associated.extend(quote!(#lints const #name: #ty = #value;));
    }
    // The double's own bounds have `'static` in place of the trait's lifetimes.
    let mut own_predicates = TokenStream::new();
    for syn::TypeParam { ident, bounds, .. } in doubled.head.generics.type_params().filter(|_| !lifetimes.is_empty()) {
        let bounds = crate::syntax::trait_bounds(bounds).into_iter().filter(|bound| bound.maybe.is_none());
        own_predicates.extend(quote!(#(#ident: #bounds,)*));
    }
    for predicate in doubled.head.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        own_predicates
            .extend((!lifetimes.is_empty() && bounds_on(predicate, "Self").is_none()).then(|| quote!(#predicate,)));
    }
    let (async_trait, unsafety) = (doubled.async_trait(), &doubled.head.unsafety);
    let own_predicates = substitution.apply(&own_predicates, false);
    let implement_for = |ty: &TokenStream, methods: &TokenStream| {
        quote! {
            #async_trait
            #unsafety impl<#(#lifetimes,)* #parameters> #path for #ty where #predicates #own_predicates { #methods #associated }
        }
    };
    #[cfg(feature = "discover")]
    for (group, calls) in hierarchy.twins.iter().enumerate() {
        let forwarders = methods.iter().filter_map(|method| method.forwarder(group, calls)).collect();
        closures.extend(implement_for(&quote!(__Twin<#ty, #group>), &forwarders));
    }
    let implementation = implement_for(ty, &items);
    quote! {
        const #id_name: __u64 = #id;
        #implementation
        impl<#parameters __M: __Mode> __Methods<#ty, __M> where #predicates { #selectors }
        #closures
    }
}

/// The method's name after `on()`. If a subtrait has taken that, it is `trait_method`, then `trait_method_2`.
fn free_name(method: &Ident, owner: &Ident, taken: &mut Vec<String>) -> Ident {
    let (written, mut number) = (unraw(method), 1);
    let mut name = written.clone();
    while taken.contains(&name) {
        name = format!("{}_{written}", unraw(owner).to_lowercase());
        if number > 1 {
            name += &format!("_{number}");
        }
        number += 1;
    }
    let ident = if name == written { method.clone() } else { Ident::new(&name, method.span()) };
    taken.push(name);
    ident
}
