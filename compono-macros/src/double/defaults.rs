//! Default bodies, for the doubles of subtraits.
//!
//! A double overrides a default method, and runs a copy of its body when there is no rule. In a subtrait's module
//! that copy's names would mean other things. So the trait gets each body again, as a hidden method to call.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::parse::{Method, Trait};
use crate::runtime::local;
use crate::syntax::{is_word, unraw};

fn hidden_name(of: &Ident, method: &Method) -> Ident {
    format_ident!(
        "__{}_{}",
        unraw(of).to_lowercase(),
        unraw(&method.signature.ident),
        span = proc_macro2::Span::call_site()
    )
}

fn has_default(method: &Method) -> bool {
    method.body.is_some() && method.signature.receiver().is_some()
}

/// The trait as it was written, and its hidden methods.
pub(super) fn with_hidden_methods(item: TokenStream, of: &Trait) -> TokenStream {
    let mut hidden = TokenStream::new();
    for method in of.methods.iter().filter(|method| has_default(method)) {
        let Method { conditions, signature, body } = method;
        let head = signature.with(&hidden_name(&of.ident, method), &signature.written_inputs(), &signature.output);
        hidden.extend(quote!(#[doc(hidden)] #conditions #head #body));
    }
    if hidden.is_empty() {
        return item;
    }
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    if let Some(TokenTree::Group(members)) = tokens.last_mut() {
        let (written, span) = (members.stream(), members.span());
        *members = Group::new(Delimiter::Brace, quote!(#written #hidden));
        members.set_span(span);
    }
    tokens.into_iter().collect()
}

/// Replaces each default body with a call of its hidden method.
pub(super) fn call_hidden_methods(of: &mut Trait) {
    for method in of.methods.iter_mut().filter(|method| has_default(method)) {
        let (hidden, signature) = (hidden_name(&of.ident, method), &mut method.signature);
        let mut arguments = TokenStream::new();
        for (position, input) in signature.inputs.iter_mut().enumerate() {
            if position > 0 {
                input.pattern = vec![local(&format!("__given{position}")).into()];
            }
            let (conditions, name) = (input.conditions(), input.pattern.last());
            arguments.extend(quote!(#conditions #name,));
        }
        let generics = &signature.generics;
        let given =
            generics.type_params().map(|ty| &ty.ident).chain(generics.const_params().map(|constant| &constant.ident));
        let mut call = quote!(Self::#hidden::<#(#given),*>(#arguments));
        if signature.qualifiers.iter().any(|qualifier| is_word(qualifier, "unsafe")) {
            call = quote!(unsafe { #call });
        }
        call.extend(signature.asyncness().map(|_| quote!(.await)));
        method.body = Some(Group::new(Delimiter::Brace, call).into());
    }
}
