//! Tells qualified types apart, since two impls for one type would break the build.

use quote::ToTokens;
use syn::{Expr, GenericArgument, Lit, Type};

use crate::syntax::{generic_arguments, last_name, trait_bounds, unraw, unwrapped};

/// In a key, starts a part that could be written in other ways too.
pub(super) const INEXACT: char = '?';

/// Equal for equal types, whatever their lifetimes, unless it has an [`INEXACT`] part.
pub(super) fn key(ty: &Type) -> String {
    match unwrapped(ty) {
        Type::Path(path) if path.qself.is_none() => path_key(&path.path),
        Type::Reference(reference) => {
            format!("&{}{}", if reference.mutability.is_some() { "mut " } else { "" }, key(&reference.elem))
        }
        Type::Slice(slice) => format!("[{}]", key(&slice.elem)),
        Type::Array(array) => format!("[{};{}]", key(&array.elem), constant_key(&array.len)),
        Type::Tuple(tuple) => format!("({})", String::from_iter(tuple.elems.iter().map(|part| key(part) + ","))),
        Type::TraitObject(object) => {
            let mut bounds = Vec::from_iter(trait_bounds(&object.bounds).iter().map(|bound| path_key(&bound.path)));
            bounds.sort();
            format!("dyn {}", bounds.join("+"))
        }
        other => inexact(other),
    }
}

pub(super) fn argument_key(argument: &GenericArgument) -> String {
    match argument {
        GenericArgument::Lifetime(_) => String::new(),
        GenericArgument::Type(ty) => key(ty),
        GenericArgument::Const(value) => constant_key(value),
        GenericArgument::AssocType(binding) => format!("{}={}", binding.ident, key(&binding.ty)),
        other => inexact(other),
    }
}

fn path_key(path: &syn::Path) -> String {
    let (name, is_std) = (last_name(path), path.segments[0].ident == "std");
    let is_alias = is_std && (name.starts_with("c_") || name.starts_with("Raw") || name.ends_with("Result"));
    if is_alias || path.segments.iter().any(|segment| matches!(segment.arguments, syn::PathArguments::Parenthesized(_)))
    {
        return inexact(path);
    }
    let names = Vec::from_iter(path.segments.iter().map(|segment| unraw(&segment.ident))).join("::");
    match &*generic_arguments(path) {
        [] => names,
        all => format!("{names}<{}>", String::from_iter(all.iter().map(|argument| argument_key(argument) + ","))),
    }
}

fn constant_key(value: &Expr) -> String {
    match value {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_digits().to_owned(),
        Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) => truth.value.to_string(),
        other => inexact(other),
    }
}

fn inexact(tokens: &dyn ToTokens) -> String {
    format!("{INEXACT}{}", tokens.to_token_stream()).split_whitespace().collect()
}
