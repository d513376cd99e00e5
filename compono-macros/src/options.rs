//! The comma-separated options of an attribute.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Path, Token};

use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;

/// Reads the value of an option, given the option's name as a token and as text.
pub(crate) type ValueReader<'a> = dyn FnMut(&Ident, &str, ParseStream<'_>) -> syn::Result<()> + 'a;

/// As [`parse`], for a whole token stream. A syntax error is added to `errors` too.
pub(crate) fn parse_all(tokens: TokenStream, known: &[&str], errors: &mut CompileErrors, read: &mut ValueReader<'_>) {
    if !tokens.is_empty() {
        let result = (|input: ParseStream<'_>| parse(input, known, errors, read)).parse2(tokens);
        errors.check(result);
    }
}

/// Parses options, and calls `read` for the value of each. Unknown and repeated names are errors.
pub(crate) fn parse(
    input: ParseStream<'_>,
    known: &[&str],
    errors: &mut CompileErrors,
    read: &mut ValueReader<'_>,
) -> syn::Result<()> {
    /// Options that may be given more than once.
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

/// Reads `(a, b)`.
pub(crate) fn list<T: syn::parse::Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    crate::syntax::comma_list(&parenthesized(input)?)
}

pub(crate) fn parenthesized<'a>(input: ParseStream<'a>) -> syn::Result<syn::parse::ParseBuffer<'a>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content)
}

/// Reads an option that has no value, and so is `true`.
pub(crate) fn flag(option: &Ident, input: ParseStream<'_>) -> syn::Result<bool> {
    let is_alone = input.is_empty() || input.peek(Token![,]);
    if is_alone { Ok(true) } else { error(option, format!("`{option}` takes no value; write it alone")) }
}

/// Reads the value of `crate = path`.
pub(crate) fn crate_path(option: &Ident, input: ParseStream<'_>) -> syn::Result<CratePath> {
    Ok(CratePath(quote::ToTokens::into_token_stream(value::<Path>(option, input)?)))
}

/// The `by_name` or `name = ..` of a shared parameter or field.
#[derive(Default)]
pub(crate) struct ShareNaming {
    is_by_name: bool,
    name: Option<String>,
}

impl ShareNaming {
    pub(crate) fn read(&mut self, option: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        self.is_by_name = true;
        if option == "by_name" {
            return flag(option, input).map(drop);
        }
        self.name = Some(match &value(option, input)? {
            syn::Expr::Path(path) if path.path.get_ident().is_some() => path.path.segments[0].ident.unraw().to_string(),
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. }) => name.value(),
            other => return error(other, "write the name of the fields to serve: `name = primary`"),
        });
        Ok(())
    }

    pub(crate) fn is_by_name(&self) -> bool {
        self.is_by_name
    }

    /// An expression for the name that requests must have, if any.
    pub(crate) fn required_name(&self, own_name: &str) -> TokenStream {
        let name = self.name.as_deref().unwrap_or(own_name);
        if self.is_by_name {
            quote::quote!(::core::option::Option::Some(#name))
        } else {
            quote::quote!(::core::option::Option::None)
        }
    }
}
