//! Default bodies, for the doubles of subtraits.
//!
//! A double overrides a default method, and runs a copy of its body when there is no rule. In a subtrait's module
//! that copy's names would mean other things. So the trait gets each body again, as a hidden method to call.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{FnArg, Pat, Safety};

use super::parse::{Method, Trait};
use crate::runtime::local;
use crate::syntax::{copy_attributes, signature_with, unraw, with_contents};

fn hidden_name(of: &Ident, method: &Method) -> Ident {
    format_ident!("__{}_{}", unraw(of).to_lowercase(), unraw(&method.signature.ident), span = Span::call_site())
}

fn has_default(method: &Method) -> bool {
    method.body.is_some() && method.signature.receiver().is_some()
}

/// The trait as it was written, and its hidden methods.
pub(super) fn with_hidden_methods(item: TokenStream, of: &Trait) -> TokenStream {
    let mut hidden = TokenStream::new();
    for method in of.methods.iter().filter(|method| has_default(method)) {
        let Method { conditions, signature, body } = method;
        let head = signature_with(signature, &hidden_name(&of.ident, method), &signature.inputs, &signature.output);
        hidden.extend(quote!(#[doc(hidden)] #conditions #head #body));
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
pub(super) fn call_hidden_methods(of: &mut Trait) {
    for method in of.methods.iter_mut().filter(|method| has_default(method)) {
        let (hidden, signature) = (hidden_name(&of.ident, method), &mut method.signature);
        let own = signature.receiver().map(|receiver| &receiver.self_token);
        let mut arguments = quote!(#own,);
        for (position, input) in signature.inputs.iter_mut().enumerate() {
            let FnArg::Typed(input) = input else { continue };
            let (conditions, name) = (copy_attributes(&input.attrs, &["cfg"]), local(&format!("__given{position}")));
            *input.pat = Pat::Verbatim(quote!(#name));
            arguments.extend(quote!(#conditions #name,));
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
