//! Default method bodies.
//!
//! A double overrides a default method, and must still run its body when no rule matches. A copy of that body would not
//! resolve in a subtrait's module, and would see the double's own methods. So the trait also gets each body as a hidden
//! method, which the double calls.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Safety};

use super::parse::{DoubledTrait, TraitMethod};
use crate::syntax::{signature_with, typed_inputs, unraw, with_contents};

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
        let TraitMethod { lints, signature, body, .. } = method;
        let head =
            signature_with(signature, &hidden_name(&doubled.head.ident, method), &signature.inputs, &signature.output);
        hidden.extend(quote!(#[doc(hidden)] #lints #head #body));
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

/// A call of the hidden method of `method`, in the trait `owner`, which `path` names.
pub(super) fn call_hidden_method(
    owner: &Ident,
    method: &TraitMethod,
    path: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    call(&quote!(<Self as #path>), &hidden_name(owner, method), method, arguments)
}

/// A call of `owner::name`, which has the signature of `method`.
pub(super) fn call(owner: &TokenStream, name: &Ident, method: &TraitMethod, arguments: &TokenStream) -> TokenStream {
    let (signature, mut given) = (&method.signature, Vec::new());
    for parameter in &signature.generics.params {
        match parameter {
            // An argument that was converted has another type.
            GenericParam::Type(ty) if is_type_of_an_argument(method, &ty.ident) => given.push(quote!(_)),
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                given.push(quote!(#ident))
            }
            GenericParam::Lifetime(_) => {}
        }
    }
    let call = quote!(#owner::#name::<#(#given),*>(#arguments));
    if let Safety::Unsafe(_) = signature.safety { quote!((unsafe { #call })) } else { call }
}

fn is_type_of_an_argument(method: &TraitMethod, name: &Ident) -> bool {
    typed_inputs(&method.signature).iter().any(|input| *name == input.ty.to_token_stream().to_string())
}
