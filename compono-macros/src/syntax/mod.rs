//! Reads what syn's `derive` feature does not, and answers small questions about the rest.

mod expr;
mod signature;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, GenericArgument, Path, PathArguments, Type};

pub(crate) use expr::{Expr, is_punct, is_word};
pub(crate) use signature::{Input, Signature};

/// Items with commas between them, up to the end.
pub(crate) fn comma_list<T: Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    let mut list = Vec::new();
    while !input.is_empty() {
        list.push(input.parse()?);
        if !input.is_empty() {
            input.parse::<syn::Token![,]>()?;
        }
    }
    Ok(list)
}

/// A name without its `r#`.
pub(crate) fn unraw(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

pub(crate) fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

pub(crate) fn attribute_name(attribute: &Attribute) -> String {
    last_name(attribute.path())
}

/// A type without the parentheses, or the invisible group of a macro's `$ty`, around it.
pub(crate) fn bare(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            _ => return ty,
        }
    }
}

/// The last name of a type's path, and its type arguments.
pub(crate) fn spelling(ty: &Type) -> Option<(String, Vec<&Type>)> {
    match bare(ty) {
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

/// Where some tokens start, with the hygiene of generated code.
pub(crate) fn first_span(tokens: &dyn ToTokens) -> proc_macro2::Span {
    let generated = proc_macro2::Span::call_site();
    tokens.to_token_stream().into_iter().next().map_or(generated, |token| generated.located_at(token.span()))
}

/// A function's body, for use as a block in generated code, where its braces must not be linted as the user's.
pub(crate) fn nested_block(mut body: TokenTree) -> TokenTree {
    body.set_span(proc_macro2::Span::call_site().located_at(body.span()));
    body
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
        dots = if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.') { dots + 1 } else { 0 };
    }
    false
}
