//! Small helpers for syn's syntax trees and for tokens.

mod expr;
mod shadowing;
mod signature;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericArgument, Generics, Path, PathArguments, Token, TraitBound, Type, TypeParamBound};

pub(crate) use expr::*;
pub(crate) use shadowing::HiddenFunctions;
pub(crate) use signature::*;

pub(crate) type Bounds = Punctuated<TypeParamBound, Token![+]>;

/// Parses comma-separated items, up to the end or a `;`.
pub(crate) fn comma_list<T: Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    let is_at_end = || input.is_empty() || input.peek(Token![;]);
    let mut list = Vec::new();
    while !is_at_end() {
        list.push(input.parse()?);
        if !is_at_end() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(list)
}

pub(crate) fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub(crate) fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

/// A group with the delimiter and span of `group`, and other contents.
pub(crate) fn with_contents(group: &Group, contents: TokenStream) -> Group {
    let mut changed = Group::new(group.delimiter(), contents);
    changed.set_span(group.span());
    changed
}

/// A name without its `r#`.
pub(crate) fn unraw(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

/// The name of the last segment.
pub(crate) fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The attributes that have one of these names.
pub(crate) fn attributes_named<'a>(attributes: &'a [Attribute], names: &[&str]) -> Vec<&'a Attribute> {
    let mut found = Vec::new();
    for attribute in attributes {
        if attribute.path().get_ident().is_some_and(|ident| names.contains(&ident.to_string().as_str())) {
            found.push(attribute);
        }
    }
    found
}

/// The attributes that have one of these names, as tokens to put on generated code.
pub(crate) fn copy_attributes(attributes: &[Attribute], names: &[&str]) -> Option<TokenStream> {
    let found = attributes_named(attributes, names);
    (!found.is_empty()).then(|| quote!(#(#found)*))
}

/// What an item's attributes allow, for all code that is generated for it.
pub(crate) fn lints(attributes: &[Attribute]) -> Option<TokenStream> {
    let mut allowed = None::<TokenStream>;
    for attribute in attributes_named(attributes, &["allow", "expect", "deprecated"]) {
        let lints = match attribute.meta.require_list() {
            Ok(list) if !list.path.is_ident("deprecated") => list.tokens.clone(),
            _ => quote!(deprecated),
        };
        // Macros such as `async_trait` allow lints of other compiler versions.
        allowed
            .get_or_insert_with(|| quote!(#[allow(unknown_lints, renamed_and_removed_lints)]))
            .extend(quote!(#[allow(#lints)]));
    }
    allowed
}

/// Whether these tokens have a reference or a lifetime, even `'static`.
pub(crate) fn may_borrow(tokens: &dyn quote::ToTokens) -> bool {
    tokens.to_token_stream().to_string().contains(['&', '\''])
}

/// The trait object in an `Arc`, `Box` or `Rc`.
pub(crate) fn pointee_object(ty: &Type) -> Option<&syn::TypeTraitObject> {
    let (_, arguments) = name_and_arguments(ty).filter(|(name, _)| ["Arc", "Box", "Rc"].contains(&&**name))?;
    if let Type::TraitObject(object) = unwrapped(arguments.first()?) { Some(object) } else { None }
}

/// A type without the parentheses, or the invisible group of a macro's `$ty`, around it.
pub(crate) fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(paren) => unwrapped(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn is_dyn(ty: &Type) -> bool {
    matches!(unwrapped(ty), Type::TraitObject(_))
}

/// The last segment of a type's path, and its type arguments.
pub(crate) fn name_and_arguments(ty: &Type) -> Option<(String, Vec<&Type>)> {
    match unwrapped(ty) {
        Type::Path(path) if path.qself.is_none() => Some((last_name(&path.path), type_arguments(&path.path))),
        _ => None,
    }
}

pub(crate) fn generic_arguments(path: &Path) -> Vec<&GenericArgument> {
    match path.segments.last().map(|segment| &segment.arguments) {
        Some(PathArguments::AngleBracketed(arguments)) => arguments.args.iter().collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn type_arguments(path: &Path) -> Vec<&Type> {
    let mut types = Vec::new();
    for argument in generic_arguments(path) {
        if let GenericArgument::Type(ty) = argument {
            types.push(ty);
        }
    }
    types
}

/// `path` without its generic arguments.
pub(crate) fn without_arguments(path: &Path) -> TokenStream {
    let (root, names) = (&path.leading_colon, path.segments.iter().map(|segment| &segment.ident));
    quote!(#root #(#names)::*)
}

/// The bounds that are traits, not lifetimes.
pub(crate) fn trait_bounds(bounds: &Bounds) -> Vec<&TraitBound> {
    let mut traits = Vec::new();
    for bound in bounds {
        if let TypeParamBound::Trait(bound) = bound {
            traits.push(bound);
        }
    }
    traits
}

/// The traits that the `where` clause requires of the type `name`.
pub(crate) fn where_bounds<'a>(generics: &'a Generics, name: &str) -> Vec<&'a TraitBound> {
    let mut traits = Vec::new();
    let Some(clause) = &generics.where_clause else { return traits };
    for predicate in &clause.predicates {
        traits.append(&mut bounds_on(predicate, name).map_or(Vec::new(), trait_bounds));
    }
    traits
}

/// The traits that a parameter is bound by, beside its name and in the `where` clause.
#[cfg(feature = "discover")]
pub(crate) fn parameter_bounds<'a>(generics: &'a Generics, parameter: &'a syn::TypeParam) -> Vec<&'a TraitBound> {
    [trait_bounds(&parameter.bounds), where_bounds(generics, &parameter.ident.to_string())].concat()
}

/// The bounds of `predicate`, if it is about the type `name`.
pub(crate) fn bounds_on<'a>(predicate: &'a syn::WherePredicate, name: &str) -> Option<&'a Bounds> {
    let syn::WherePredicate::Type(predicate) = predicate else { return None };
    (predicate.bounded_ty.to_token_stream().to_string() == name).then_some(&predicate.bounds)
}

/// A `match` that evaluates the value at `index`. The last arm is `_`, so that no arm needs to panic.
pub(crate) fn match_index(index: &TokenStream, mut values: Vec<TokenStream>) -> TokenStream {
    let (last, indices) = (values.pop(), 0..values.len());
    quote!(match #index { #(#indices => #values,)* _ => #last })
}

/// A span for generated code whose errors are reported at the first of `tokens`.
pub(crate) fn first_span(tokens: &dyn ToTokens) -> Span {
    let generated = Span::call_site();
    tokens.to_token_stream().into_iter().next().map_or(generated, |token| generated.located_at(token.span()))
}

/// Whether `name` occurs as an identifier, other than after a `.`, or as a format string's argument.
pub(crate) fn mentions(tokens: TokenStream, name: &str) -> bool {
    // The compiler prints tokens much faster than an unoptimised macro walks them.
    tokens.to_string().contains(name) && has_mention(tokens, name)
}

fn has_mention(tokens: TokenStream, name: &str) -> bool {
    let mut dots = 0;
    for token in tokens {
        let found = match &token {
            TokenTree::Ident(ident) => dots != 1 && unraw(ident) == name,
            TokenTree::Group(group) => has_mention(group.stream(), name),
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                text.contains(&format!("{{{name}}}")) || text.contains(&format!("{{{name}:"))
            }
            TokenTree::Punct(_) => false,
        };
        if found {
            return true;
        }
        dots = if is_punct(&token, '.') { dots + 1 } else { 0 };
    }
    false
}
