//! Rewrites a trait's types and default bodies for use in its double.
//!
//! This works on tokens, because a body may use `Self::Item` in a macro call, which syn does not parse.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, Lifetime, Path};

use crate::syntax::{is_punct, is_word, may_borrow, with_contents};

/// The replacements for `Self`, its associated types, and the generic parameters of a trait.
#[derive(Default)]
pub(super) struct TypeSubstitution {
    self_type: TokenStream,
    associated: Vec<(String, TokenStream)>,
    /// The one supertrait without a double, which must be what declares any other associated type.
    sole_supertrait: Option<TokenStream>,
    pub(super) parameters: Vec<ParameterValue>,
    changes_parameters: bool,
}

pub(super) struct ParameterValue {
    name: String,
    pub(super) value: TokenStream,
    /// Its one bound, which must be what declares its associated types.
    sole_bound: Option<TokenStream>,
}

impl TypeSubstitution {
    pub(super) fn add_parameter(&mut self, name: &Ident, value: TokenStream, sole_bound: Option<&Path>) {
        self.changes_parameters |= *name != value.to_string();
        let is_parameter = value.to_string().starts_with("__Own");
        let sole_bound = sole_bound.filter(|_| !is_parameter).map(|bound| self.apply(bound, true));
        self.parameters.push(ParameterValue { name: name.to_string(), value, sole_bound });
    }

    pub(super) fn set_self(
        &mut self,
        ty: TokenStream,
        associated: Vec<(String, TokenStream)>,
        sole_supertrait: Option<TokenStream>,
    ) {
        (self.self_type, self.associated, self.sole_supertrait) = (ty, associated, sole_supertrait);
        for position in 0..self.parameters.len() {
            self.parameters[position].value = self.apply_to_self(&self.parameters[position].value);
        }
    }

    /// With `keep_self`, `Self` and its associated types stay, as they may inside the trait's `impl`.
    pub(super) fn apply(&self, tokens: &dyn ToTokens, keep_self: bool) -> TokenStream {
        let mut tokens = tokens.to_token_stream();
        if self.changes_parameters {
            tokens = replace(tokens, &mut |before, rest| self.parameter_at(before, rest));
        }
        if keep_self { tokens } else { self.apply_to_self(&tokens) }
    }

    fn parameter_at(&self, before: &[TokenTree], rest: &[TokenTree]) -> Option<(usize, TokenStream)> {
        let ParameterValue { value, sole_bound, .. } =
            self.parameters.iter().find(|parameter| is_word(&rest[0], &parameter.name))?;
        let is_alone = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted && punct.spacing() == Spacing::Alone);
        match (before, &rest[1..], sole_bound) {
            ([.., last], ..) if is_punct(last, '.') || is_punct(last, '\'') => None,
            ([.., first, second], ..) if is_punct(first, ':') && is_punct(second, ':') => None,
            // The name in `Trait<Name = Type>`.
            ([.., last], [next, ..], _) if (is_punct(last, '<') || is_punct(last, ',')) && is_alone(next, '=') => None,
            (_, [first, second, ..], Some(bound)) if is_punct(first, ':') && is_punct(second, ':') => {
                Some((1, quote!(<#value as #bound>)))
            }
            _ => Some((1, value.clone())),
        }
    }

    pub(super) fn apply_to_self(&self, tokens: &TokenStream) -> TokenStream {
        // Most signatures need no change, and searching the text is much faster than walking the tokens.
        if !tokens.to_string().contains("Self") {
            return tokens.clone();
        }
        let own = &self.self_type;
        replace(tokens.clone(), &mut |_, rest| match rest {
            [first, colon, _, TokenTree::Ident(name), after @ ..] if is_word(first, "Self") && is_punct(colon, ':') => {
                match (self.associated.iter().find(|(known, _)| name == known), &self.sole_supertrait) {
                    (Some((_, ty)), _) => Some((4 + generic_arguments_len(after), ty.clone())),
                    (None, Some(supertrait)) if name.to_string().contains(char::is_lowercase) => {
                        Some((1, quote!(<#own as #supertrait>)))
                    }
                    (None, _) => Some((1, quote!(<#own>))),
                }
            }
            [first, ..] if is_word(first, "Self") => Some((1, own.clone())),
            _ => None,
        })
    }
}

/// `signature` with the double's parameters in place of the `Self` in a `use<..>`, which only a trait may write.
pub(super) fn capturing(signature: TokenStream, parameters: &[String]) -> TokenStream {
    if !signature.to_string().contains("use") {
        return signature;
    }
    replace(signature, &mut |_, rest| {
        let [first, list @ ..] = rest else { return None };
        let len = generic_arguments_len(list);
        let inside = list.get(1..len.checked_sub(1)?).filter(|_| is_word(first, "use"))?;
        let kept = inside.split(|token| is_punct(token, ',')).filter(|item| {
            item.first().is_some_and(|name| !is_word(name, "Self") && !parameters.iter().any(|own| is_word(name, own)))
        });
        let (kept, own) =
            (kept.map(|item| quote!(#(#item)*)), parameters.iter().map(|name| quote::format_ident!("{name}")));
        Some((1 + len, quote!(#first<#(#kept,)* #(#own),*>)))
    })
}

/// How many of these tokens are a leading `<..>`.
pub(crate) fn generic_arguments_len(tokens: &[TokenTree]) -> usize {
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate() {
        depth += i32::from(is_punct(token, '<'));
        if depth == 0 {
            return position;
        }
        depth -= i32::from(is_punct(token, '>') && !is_punct(&tokens[position.saturating_sub(1)], '-'));
        if depth == 0 {
            return position + 1;
        }
    }
    tokens.len()
}

pub(super) fn lifetimes_of(generics: &Generics) -> Vec<&Lifetime> {
    generics.lifetimes().map(|parameter| &parameter.lifetime).collect()
}

/// `tokens` with `'static` for each of `lifetimes`, and with `also_elided` for those that are not named.
pub(crate) fn made_static(tokens: TokenStream, lifetimes: &[&Lifetime], also_elided: bool) -> TokenStream {
    if !may_borrow(&tokens) {
        return tokens;
    }
    let is_replaced =
        |name: &str| also_elided && name == "_" || lifetimes.iter().any(|lifetime| lifetime.ident == name);
    with_lifetimes(tokens, &quote!('static), also_elided, &is_replaced)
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
/// Elided lifetimes in a `Fn(..)` or `fn(..)` type are left alone, because that type binds them.
pub(super) fn with_lifetimes(
    tokens: TokenStream,
    new: &TokenStream,
    also_elided: bool,
    is_replaced: &dyn Fn(&str) -> bool,
) -> TokenStream {
    replace(tokens, &mut |before, rest| match (before, rest) {
        ([.., name], [TokenTree::Group(inputs), ..])
            if ["Fn", "FnMut", "FnOnce", "fn"].iter().any(|word| is_word(name, word)) =>
        {
            let named = with_lifetimes(inputs.stream(), new, false, &|name| name != "_" && is_replaced(name));
            Some((1, with_contents(inputs, named).into_token_stream()))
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
