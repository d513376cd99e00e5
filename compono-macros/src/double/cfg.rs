//! Evaluates the `cfg` and `cfg_attr` inside a trait, so that the rest of the macro sees only what is compiled.
//!
//! A macro cannot evaluate a predicate, but the compiler evaluates a `cfg_attr` on the trait itself before it runs an
//! attribute macro. So the macro puts each predicate there, and has itself called again.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, FnArg, Generics, ItemTrait, Meta, Token, TraitItem};

use super::parse::DoubleOptions;
use crate::syntax::{is_punct, parameter_attributes};

const MARKER: &str = "__compono_holds";

pub(super) enum Evaluation {
    /// The trait has no conditions outside its bodies.
    Needless,
    /// The attributes that ask the compiler.
    Asked(TokenStream),
    /// The trait no longer has conditions.
    Done,
}

pub(super) fn evaluate(item: &mut ItemTrait, options: &mut DoubleOptions) -> Evaluation {
    let (markers, others) =
        std::mem::take(&mut item.attrs).into_iter().partition(|marker| marker.path().is_ident(MARKER));
    let (markers, mut questions): (Vec<Attribute>, _) = (markers, TokenStream::new());
    item.attrs = others;
    let text = |tokens: &TokenStream| tokens.to_string().replace(char::is_whitespace, "");
    let answers: Vec<String> =
        markers.iter().flat_map(|marker| marker.meta.require_list()).map(|list| text(&list.tokens)).collect();
    let marker = Ident::new(MARKER, proc_macro2::Span::call_site());
    let removed = strip_trait(item, &mut |predicate| {
        questions.extend(quote!(#[cfg_attr(#predicate, #marker(#predicate))]));
        markers.is_empty() || answers.contains(&text(predicate))
    });
    if markers.is_empty() {
        return if questions.is_empty() {
            Evaluation::Needless
        } else {
            Evaluation::Asked(quote!(#[#marker] #questions))
        };
    }
    options.compiled_out = removed;
    Evaluation::Done
}

type Holds<'a> = dyn FnMut(&TokenStream) -> bool + 'a;

/// Returns the names of the items that it removed.
fn strip_trait(item: &mut ItemTrait, holds: &mut Holds<'_>) -> Vec<String> {
    let mut removed = Vec::new();
    strip_generics(&mut item.generics, holds);
    for mut member in std::mem::take(&mut item.items) {
        let (attributes, name) = match &mut member {
            TraitItem::Const(constant) => (&mut constant.attrs, constant.ident.to_string()),
            TraitItem::Type(ty) => (&mut ty.attrs, ty.ident.to_string()),
            TraitItem::Macro(call) => (&mut call.attrs, String::new()),
            TraitItem::Fn(method) => {
                strip_generics(&mut method.sig.generics, holds);
                for mut input in std::mem::take(&mut method.sig.inputs) {
                    let (FnArg::Typed(syn::PatType { attrs, .. }) | FnArg::Receiver(syn::Receiver { attrs, .. })) =
                        &mut input;
                    if is_compiled(attrs, holds) {
                        method.sig.inputs.push(input);
                    }
                }
                (&mut method.attrs, method.sig.ident.to_string())
            }
            _ => (&mut Vec::new(), String::new()),
        };
        if is_compiled(attributes, holds) { item.items.push(member) } else { removed.push(name) }
    }
    removed
}

fn strip_generics(generics: &mut Generics, holds: &mut Holds<'_>) {
    for mut parameter in std::mem::take(&mut generics.params) {
        if is_compiled(parameter_attributes(&mut parameter), holds) {
            generics.params.push(parameter);
        }
    }
}

/// Removes each `cfg`, expands each `cfg_attr`, and returns whether every `cfg` held.
fn is_compiled(attributes: &mut Vec<Attribute>, holds: &mut Holds<'_>) -> bool {
    let (mut pending, mut all_hold) = (std::mem::take(attributes), true);
    pending.reverse();
    while let Some(attribute) = pending.pop() {
        match &attribute.meta {
            Meta::List(list) if list.path.is_ident("cfg") => all_hold &= holds(&split(&list.tokens).0),
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                let (predicate, rest) = split(&list.tokens);
                match Punctuated::<Meta, Token![,]>::parse_terminated.parse2(rest) {
                    Ok(_) if !holds(&predicate) => {}
                    Ok(metas) => {
                        for meta in metas.iter().rev() {
                            let meta = meta.to_token_stream();
                            pending.extend(Attribute::parse_outer.parse2(quote!(#[#meta])).unwrap_or_default());
                        }
                    }
                    Err(_) => attributes.push(attribute),
                }
            }
            _ => attributes.push(attribute),
        }
    }
    all_hold
}

/// What comes before the first comma, and what comes after.
fn split(tokens: &TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens = tokens.clone().into_iter();
    (tokens.by_ref().take_while(|token: &TokenTree| !is_punct(token, ',')).collect(), tokens.collect())
}
