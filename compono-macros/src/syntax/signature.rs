//! Helpers for function signatures and their parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{FnArg, GenericParam, Pat, PatIdent, PatType, ReturnType, Signature, Type};

/// Prints `signature` with another name, parameters and return type.
pub(crate) fn signature_with(
    signature: &Signature,
    name: &Ident,
    inputs: &dyn ToTokens,
    output: &dyn ToTokens,
) -> TokenStream {
    let Signature { constness, asyncness, safety, abi, fn_token, generics, .. } = signature;
    let clause = &generics.where_clause;
    quote!(#constness #asyncness #safety #abi #fn_token #name #generics(#inputs) #output #clause)
}

pub(crate) fn return_type(signature: &Signature) -> Option<&Type> {
    if let ReturnType::Type(_, ty) = &signature.output { Some(ty) } else { None }
}

/// The parameters other than `self`.
pub(crate) fn typed_inputs(signature: &Signature) -> Vec<&PatType> {
    let mut inputs = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(input) = input {
            inputs.push(input);
        }
    }
    inputs
}

pub(crate) fn type_or_const_name(parameter: &GenericParam) -> Option<&Ident> {
    match parameter {
        GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
            Some(ident)
        }
        GenericParam::Lifetime(_) => None,
    }
}

pub(crate) fn parameter_attributes(parameter: &mut GenericParam) -> &mut Vec<syn::Attribute> {
    let (GenericParam::Type(syn::TypeParam { attrs, .. })
    | GenericParam::Lifetime(syn::LifetimeParam { attrs, .. })
    | GenericParam::Const(syn::ConstParam { attrs, .. })) = parameter;
    attrs
}

/// The name in a pattern of the form `name`, `mut name` or `ref name`.
pub(crate) fn pattern_name(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(PatIdent { by_ref: Some(_), mutability: Some(_), .. }) => None,
        Pat::Ident(PatIdent { ident, subpat: None, .. }) => Some(ident),
        _ => None,
    }
}
