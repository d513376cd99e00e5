//! Chooses a type for each `impl Trait` in a return type.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

use crate::syntax::{Bounds, generic_arguments, last_name, mentions, trait_bounds, type_arguments};

pub(super) const ITERATORS: [&str; 4] = ["Iterator", "IntoIterator", "ExactSizeIterator", "DoubleEndedIterator"];

/// `ty` with a type in place of each `impl Trait`; `None` if it holds none.
pub(super) fn concrete_type(ty: &Type) -> Option<TokenStream> {
    let tokens = ty.to_token_stream();
    if !mentions(tokens.clone(), "impl") {
        return None;
    }
    let mut copy = syn::parse2(tokens).ok()?;
    replace_in(&mut copy);
    Some(copy.into_token_stream())
}

fn replace_in(ty: &mut Type) {
    match ty {
        Type::ImplTrait(opaque) => *ty = Type::Verbatim(type_for_bounds(&opaque.bounds)),
        Type::Group(group) => replace_in(&mut group.elem),
        Type::Paren(paren) => replace_in(&mut paren.elem),
        Type::Reference(reference) => replace_in(&mut reference.elem),
        Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(replace_in),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last_mut() else { return };
            let PathArguments::AngleBracketed(list) = &mut last.arguments else { return };
            for argument in &mut list.args {
                if let GenericArgument::Type(inner) = argument {
                    replace_in(inner);
                }
            }
        }
        _ => {}
    }
}

fn type_for_bounds(bounds: &Bounds) -> TokenStream {
    if let Some(item) = binding(bounds, &ITERATORS, "Item") {
        let item = concrete_type(item).unwrap_or_else(|| item.to_token_stream());
        return quote!(__std::vec::IntoIter<#item>);
    }
    if let Some(target) = binding(bounds, &["Deref", "DerefMut"], "Target") {
        return quote!(__Box<#target>);
    }
    let traits = trait_bounds(bounds);
    if traits.iter().any(|bound| last_name(&bound.path) == "Seek") {
        return quote!(__std::io::Cursor<__std::vec::Vec<::core::primitive::u8>>);
    }
    let boxed = quote!(__Box<dyn #(#traits)+*>);
    for bound in traits {
        let (path, arguments) = (&bound.path, type_arguments(&bound.path));
        return match last_name(path).as_str() {
            "Send" | "Sync" | "Unpin" | "Sized" | "Clone" | "Debug" | "Display" | "ToString" => continue,
            "Future" | "Stream" | "AsyncRead" | "AsyncWrite" | "AsyncBufRead" => quote!(::core::pin::Pin<#boxed>),
            "Fn" | "FnMut" | "FnOnce" | "Read" | "Write" | "BufRead" => boxed,
            "AsRef" | "Borrow" => quote!(__Box<#(#arguments)*>),
            "Copy" => quote!(::core::primitive::u8),
            "Into" => quote!(#(#arguments)*),
            "Error" => quote!(__std::io::Error),
            // The trait's double. If it has none, the compiler's error says to add one.
            _ => quote!(<dyn #path as __Described>::Whole),
        };
    }
    quote!(__std::string::String)
}

/// The `T` of `Trait<Name = T>` among some bounds.
pub(super) fn binding<'a>(bounds: &'a Bounds, traits: &[&str], name: &str) -> Option<&'a Type> {
    for bound in trait_bounds(bounds) {
        for argument in generic_arguments(&bound.path) {
            if let GenericArgument::AssocType(binding) = argument
                && binding.ident == name
                && traits.contains(&last_name(&bound.path).as_str())
            {
                return Some(&binding.ty);
            }
        }
    }
    None
}
