//! The comma-separated options of an attribute.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Path, Token};

use crate::errors::{Errors, error};
use crate::runtime::Runtime;

/// Reads options, leaving the value of each to `read`. Unknown and repeated names are errors.
pub(crate) fn parse(
    input: ParseStream<'_>,
    known: &[&str],
    errors: &mut Errors,
    read: &mut dyn FnMut(&Ident, &str, ParseStream<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    /// Options that add up.
    const REPEATABLE: [&str; 3] = ["tag", "as", "const"];
    let mut seen = Vec::new();
    while !input.is_empty() {
        let ident = Ident::parse_any(input)?;
        let name = ident.to_string();
        if !known.contains(&name.as_str()) {
            errors.add(&ident, format!("unknown option `{name}`; here you may write `{}`", known.join("`, `")));
            while !input.is_empty() && !input.peek(Token![,]) {
                input.parse::<proc_macro2::TokenTree>()?;
            }
        } else {
            read(&ident, &name, input)?;
            if seen.contains(&name) && !REPEATABLE.contains(&name.as_str()) {
                errors.add(&ident, format!("`{name}` is given twice; keep one"));
            }
            seen.push(name);
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

/// Reads `= value`.
pub(crate) fn value<T: syn::parse::Parse>(option: &Ident, input: ParseStream<'_>) -> syn::Result<T> {
    if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() || input.peek(Token![,]) {
        return error(option, format!("`{option}` needs a value: `{option} = ..`"));
    }
    input.parse()
}

/// Checks that an option has no value.
pub(crate) fn flag(option: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
    match input.is_empty() || input.peek(Token![,]) {
        true => Ok(()),
        false => error(option, format!("`{option}` takes no value; write it alone")),
    }
}

/// Reads the value of `crate = path`.
pub(crate) fn runtime(option: &Ident, input: ParseStream<'_>) -> syn::Result<Runtime> {
    Ok(Runtime(quote::ToTokens::into_token_stream(value::<Path>(option, input)?)))
}
