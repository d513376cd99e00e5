//! Rewrites a trait's types and default bodies for use in its double.
//!
//! This works on tokens, because a body may use `Self::Item` in a macro call, which syn does not parse.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::syntax::{Bounds, generic_arguments, is_punct, is_word, trait_bounds, with_contents};

/// The replacements for `Self`, associated types and the generic parameters of a supertrait.
pub(super) struct TypeSubstitution {
    self_type: TokenStream,
    pub(super) associated: Vec<(String, TokenStream)>,
    pub(super) parameters: Vec<(String, TokenStream)>,
}

impl TypeSubstitution {
    pub(super) fn new(self_type: TokenStream, supertraits: &Bounds) -> TypeSubstitution {
        let mut substitution = TypeSubstitution { self_type, associated: Vec::new(), parameters: Vec::new() };
        trait_bounds(supertraits).iter().for_each(|bound| substitution.add_bindings(&bound.path));
        substitution
    }

    /// Adds the associated types that `path` fixes with `Name = Type`.
    pub(super) fn add_bindings(&mut self, path: &syn::Path) {
        for argument in generic_arguments(path) {
            if let syn::GenericArgument::AssocType(binding) = argument {
                self.associated.push((binding.ident.to_string(), binding.ty.to_token_stream()));
            }
        }
    }

    /// With `keep_self`, a bare `Self` stays, as inside the trait's `impl`.
    pub(super) fn apply(&self, tokens: &dyn ToTokens, keep_self: bool) -> TokenStream {
        let tokens = tokens.to_token_stream();
        // Most signatures need no change, and searching the text is much faster than walking the tokens.
        if self.associated.is_empty()
            && self.parameters.is_empty()
            && (keep_self || !tokens.to_string().contains("Self"))
        {
            return tokens;
        }
        let find = |list: &[(String, TokenStream)], ident: &Ident| {
            Some(list.iter().find(|(name, _)| ident == name)?.1.clone())
        };
        replace(tokens, &mut |before, rest| match rest {
            [own, colon, _, TokenTree::Ident(name), ..] if is_word(own, "Self") && is_punct(colon, ':') => {
                find(&self.associated, name).map(|ty| (4, ty))
            }
            [own, ..] if is_word(own, "Self") => (!keep_self).then(|| (1, self.self_type.clone())),
            [TokenTree::Ident(name), ..] if !matches!(before, [.., last] if is_punct(last, '.') || is_punct(last, '\'')) => {
                find(&self.parameters, name).map(|ty| (1, ty))
            }
            _ => None,
        })
    }
}

/// Takes the tokens before and from a position. Returns how many to replace there, and their replacement.
type Replacer<'a> = dyn FnMut(&[TokenTree], &[TokenTree]) -> Option<(usize, TokenStream)> + 'a;

fn replace(tokens: TokenStream, replacer: &mut Replacer<'_>) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut result, mut at) = (Vec::with_capacity(tokens.len()), 0);
    while at < tokens.len() {
        match (replacer(&tokens[..at], &tokens[at..]), &tokens[at]) {
            (Some((count, replacement)), _) => {
                result.extend(replacement);
                at += count - 1;
            }
            (None, TokenTree::Group(group)) => {
                result.push(with_contents(group, replace(group.stream(), replacer)).into())
            }
            (None, token) => result.push(token.clone()),
        }
        at += 1;
    }
    result.into_iter().collect()
}

/// Replaces with `new` each lifetime whose name passes `is_replaced`, and with `also_elided` that of each bare `&`.
/// Lifetimes in a `Fn(..)` or `fn(..)` type are left alone, because that type binds them.
pub(super) fn with_lifetimes(
    tokens: TokenStream,
    new: &TokenStream,
    also_elided: bool,
    is_replaced: &dyn Fn(&str) -> bool,
) -> TokenStream {
    replace(tokens, &mut |before, rest| match (before, rest) {
        ([.., name], [inputs @ TokenTree::Group(_), ..])
            if ["Fn", "FnMut", "FnOnce", "fn"].iter().any(|word| is_word(name, word)) =>
        {
            Some((1, inputs.to_token_stream()))
        }
        ([.., TokenTree::Group(inputs), _, arrow], [and, ..])
            if is_punct(arrow, '>') && is_punct(and, '&') && inputs.to_string().contains('&') =>
        {
            None
        }
        (_, [tick, TokenTree::Ident(name), ..]) if is_punct(tick, '\'') && is_replaced(&name.to_string()) => {
            Some((2, new.clone()))
        }
        (_, [and, next, ..]) if also_elided && is_punct(and, '&') && !is_punct(next, '\'') => Some((1, quote!(&#new))),
        _ => None,
    })
}
