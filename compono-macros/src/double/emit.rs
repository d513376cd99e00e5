//! Writes the double itself.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Signature, TraitBound};

use super::members::{Host, members};
use super::parse::{Options, Trait};
use super::rewrite::Substitution;
use super::supertraits;
use crate::syntax::{attributes_named, bounds_on, last_name, mentions, typed_inputs, unraw, where_bounds};

pub(super) fn double(of: &Trait, options: &Options) -> TokenStream {
    let name = format!("{}Double", unraw(&of.ident));
    let ident = Ident::new(&name, Span::call_site().located_at(of.ident.span()));
    let generics = Generics::of(of);
    let Generics { lifetimes, lifetime_arguments, trait_arguments, arguments, bindings, phantom, .. } = &generics;
    let ty = if arguments.is_empty() { ident.to_token_stream() } else { quote!(#ident<#(#arguments),*>) };
    let mut substitution =
        Substitution { own_type: ty.clone(), associated: supertraits::bindings(&of.supertraits), ..Default::default() };
    for associated in &of.types {
        substitution
            .associated
            .push((associated.ident.to_string(), parameter_for(&associated.ident).into_token_stream()));
    }
    let (parameters, clause) =
        (substitution.apply(&generics.parameters, false), substitution.apply(&generics.clause, false));
    let mut host = Host { ty: ty.clone(), parameters: parameters.clone(), clause: clause.clone(), methods: Vec::new() };

    let trait_name = options.remote.as_ref().map_or_else(|| of.ident.to_token_stream(), ToTokens::to_token_stream);
    let path = quote!(#trait_name<#(#lifetime_arguments,)* #(#trait_arguments),*>);
    let members = members(&mut host, of, options, (&path, lifetimes), &substitution);
    let objects = (!options.no_dyn && is_dyn_compatible(of)).then(|| {
        let statics = lifetime_arguments.iter().map(|_| quote!('static));
        objects(&host, &quote!(dyn #trait_name<#(#statics,)* #(#trait_arguments,)* #(#bindings),*>), options)
    });
    let inherited = supertraits::start(host, of, options, &substitution);

    let (runtime, visibility) = (&options.runtime.0, &of.visibility);
    let (phantom_field, phantom_value) = match phantom.is_empty() {
        true => (None, None),
        false => (Some(quote!(::core::marker::PhantomData<fn(#(&'static #phantom),*)>)), Some(quote!(__Phantom))),
    };
    let documentation = format!("A test double of `{}`. Its clones share rules and history.", unraw(&of.ident));
    quote! {
        #[doc = #documentation]
        #visibility struct #ident<#parameters>(#runtime::__private::__doubles::__Handle, #phantom_field) #clause;
        const _: () = {
            use #runtime::__private::__doubles::*;
            #runtime::__double_support!([#parameters] [#ty] [#clause] #name #phantom_value);
            #members
            #objects
            #inherited
        };
    }
}

fn parameter_for(associated: &Ident) -> Ident {
    format_ident!("__{}", unraw(associated))
}

/// The double is generic over the trait's type and constant parameters, and then its associated types.
#[derive(Default)]
struct Generics {
    parameters: TokenStream,
    clause: TokenStream,
    arguments: Vec<Ident>,
    /// The type parameters.
    phantom: Vec<Ident>,
    lifetimes: TokenStream,
    lifetime_arguments: Vec<TokenStream>,
    trait_arguments: Vec<Ident>,
    bindings: Vec<TokenStream>,
}

impl Generics {
    fn of(of: &Trait) -> Generics {
        let mut generics = Generics::default();
        for parameter in &of.generics.params {
            match parameter {
                GenericParam::Lifetime(parameter) => {
                    generics.lifetimes.extend(quote!(#parameter,));
                    generics.lifetime_arguments.push(parameter.lifetime.to_token_stream());
                }
                GenericParam::Type(parameter) => generics.add_type(&parameter.ident, &parameter.bounds),
                GenericParam::Const(parameter) => {
                    let (ident, ty) = (&parameter.ident, &parameter.ty);
                    generics.parameters.extend(quote!(const #ident: #ty,));
                    generics.arguments.push(ident.clone());
                }
            }
        }
        generics.trait_arguments = generics.arguments.clone();
        for associated in &of.types {
            let (name, parameter) = (&associated.ident, parameter_for(&associated.ident));
            generics.add_type(&parameter, &associated.bounds);
            generics.bindings.push(quote!(#name = #parameter));
        }
        if let Some(clause) = &of.generics.where_clause {
            let predicates = clause.predicates.iter().filter(|predicate| bounds_on(predicate, "Self").is_none());
            generics.clause = quote!(where #(#predicates),*);
        }
        generics
    }

    fn add_type(&mut self, ident: &Ident, bounds: &dyn ToTokens) {
        self.parameters.extend(quote!(#ident: 'static + #bounds,));
        self.arguments.push(ident.clone());
        self.phantom.push(ident.clone());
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

/// Whether `dyn Trait` exists, as far as the trait itself shows.
fn is_dyn_compatible(of: &Trait) -> bool {
    let boxes_futures = of.attributes.iter().any(|attribute| last_name(attribute.path()) == "async_trait");
    let dispatches = |signature: &Signature| {
        let mut types = signature.output.to_token_stream();
        for syn::PatType { ty, .. } in typed_inputs(signature) {
            types.extend(quote!(, #ty));
        }
        let text = types.to_string();
        signature.receiver().is_some()
            && (boxes_futures || signature.asyncness.is_none())
            && signature.generics.params.iter().all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
            && !mentions(types, "impl")
            && !mentions_bare_self(&text)
    };
    let is_dispatched_or_exempt =
        |signature: &Signature| requires_sized(&where_bounds(&signature.generics, "Self")) || dispatches(signature);
    of.constants.is_empty()
        && of.types.iter().all(|associated| attributes_named(&associated.attrs, &["cfg"]).is_empty())
        && !requires_sized(&of.bounds_on_self())
        && of.methods.iter().all(|method| is_dispatched_or_exempt(&method.signature))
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

/// Lets pointers to the trait object be composed, in each of its spellings.
fn objects(host: &Host, object: &TokenStream, options: &Options) -> TokenStream {
    let (Host { ty, parameters, clause, .. }, runtime) = (host, &options.runtime.0);
    let objects =
        [quote!(#object), quote!(#object + __Send), quote!(#object + __Sync), quote!(#object + __Send + __Sync)];
    if options.remote.is_some() {
        return quote! {
            impl<#parameters> __Remote for #ty #clause {
                const SERVED: &'static [&'static [__Served]] = &[#(#runtime::__pointers!(#ty, #objects)),*];
            }
        };
    }
    // SAFETY, of what is written here: `unsize` is the coercion and nothing else.
    quote! {#(
        unsafe impl<#parameters> __Described for #objects #clause {
            type Whole = #ty;
            const TYPE: &'static __Type = <#ty as __Described>::TYPE;
            fn unsize(__whole: *mut #ty) -> *mut Self { __whole }
        }
    )*}
}
