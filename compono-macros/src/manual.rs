//! Turns a page of the manual into rustdoc, whose links name modules and not files.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;
use syn::parse::ParseStream;

use crate::errors::error;

/// `__manual_page!("docs/doubles.md")`.
pub(crate) fn expand(stream: ParseStream<'_>) -> syn::Result<TokenStream> {
    let file: syn::LitStr = stream.parse()?;
    let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
    // `docs` is a link to `../docs`, which a package holds as a copy, and a checkout on Windows may lack.
    let read = |from| std::fs::read_to_string(format!("{folder}/{from}/{}", file.value()));
    let page = match read(".").or_else(|_| read("..")) {
        Ok(page) => page,
        Err(cause) => return error(&file, format!("cannot read this page of the manual: {cause}")),
    };
    let (mut text, mut rest) = (String::new(), &*page);
    while let Some((before, after)) = rest.split_once("](") {
        let (target, after) = after.split_once(')').unwrap_or((after, ""));
        text += &match target.split_once(".md") {
            Some((page, anchor)) => format!("{before}](crate::manual::{}{anchor})", page.replace('-', "_")),
            None => format!("{before}]({target})"),
        };
        rest = after;
    }
    Ok(Literal::string(&(text + rest)).into_token_stream())
}
