//! Default method bodies, for the doubles of subtraits.
//!
//! A double overrides a default method, and runs a copy of its body when no rule matches. A subtrait may be in another
//! module, where the names in that copy would not resolve. So the trait also gets each body as a hidden method, which
//! the subtrait's double calls.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{FnArg, Pat, Safety};

use super::parse::{DoubledTrait, TraitMethod};
use crate::hygiene::local;
use crate::syntax::{copy_attributes, signature_with, unraw, with_contents};

fn hidden_name(doubled: &Ident, method: &TraitMethod) -> Ident {
    format_ident!("__{}_{}", unraw(doubled).to_lowercase(), unraw(&method.signature.ident), span = Span::call_site())
}

fn has_default(method: &TraitMethod) -> bool {
    method.body.is_some() && method.signature.receiver().is_some()
}

/// The trait as it was written, and its hidden methods.
pub(super) fn with_hidden_methods(item: TokenStream, doubled: &DoubledTrait) -> TokenStream {
    let mut hidden = TokenStream::new();
    for method in doubled.methods.iter().filter(|method| has_default(method)) {
        let TraitMethod { attributes, signature, body } = method;
        let head =
            signature_with(signature, &hidden_name(&doubled.head.ident, method), &signature.inputs, &signature.output);
        hidden.extend(quote!(#[doc(hidden)] #attributes #head #body));
    }
    if hidden.is_empty() {
        return item;
    }
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    if let Some(TokenTree::Group(members)) = tokens.last_mut() {
        let written = members.stream();
        *members = with_contents(members, quote!(#written #hidden));
    }
    tokens.into_iter().collect()
}

/// Replaces each default body with a call of its hidden method.
pub(super) fn call_hidden_methods(doubled: &mut DoubledTrait) {
    for method in doubled.methods.iter_mut().filter(|method| has_default(method)) {
        let (hidden, signature) = (hidden_name(&doubled.head.ident, method), &mut method.signature);
        let receiver = signature.receiver().map(|receiver| &receiver.self_token);
        let mut arguments = quote!(#receiver,);
        for (position, input) in signature.inputs.iter_mut().enumerate() {
            let FnArg::Typed(input) = input else { continue };
            let (cfg_attrs, name) = (copy_attributes(&input.attrs, &["cfg"]), local(&format!("__given{position}")));
            *input.pat = Pat::Verbatim(quote!(#name));
            arguments.extend(quote!(#cfg_attrs #name,));
        }
        let generics = &signature.generics;
        let given =
            generics.type_params().map(|ty| &ty.ident).chain(generics.const_params().map(|constant| &constant.ident));
        let mut call = quote!(Self::#hidden::<#(#given),*>(#arguments));
        if let Safety::Unsafe(_) = signature.safety {
            call = quote!(unsafe { #call });
        }
        call.extend(signature.asyncness.as_ref().map(|_| quote!(.await)));
        method.body = Some(Group::new(Delimiter::Brace, call));
    }
}
