//! The procedural macros of `compono`, which documents them. Depend on that crate, not on this one.

// Every user's cold build waits for this crate, which is compiled unoptimised. Chains of iterator adapters take much
// longer to compile than loops, so loops are preferred here. Splicing one token stream into another
// calls into the compiler, so code that runs for every field or parameter builds few intermediate streams.

#![allow(missing_docs, reason = "the macros are documented where compono re-exports them")]

mod compose;
mod construct;
mod derive;
mod describe;
#[cfg(feature = "discover")]
mod discover;
mod double;
mod errors;
mod field;
mod hygiene;
mod manual;
mod options;
mod syntax;

use proc_macro::TokenStream;
use syn::parse::{ParseStream, Parser};

#[proc_macro_derive(Compose, attributes(compono))]
pub fn derive_compose(item: TokenStream) -> TokenStream {
    derive::expand(item.into()).into()
}

#[proc_macro_attribute]
pub fn compose(options: TokenStream, item: TokenStream) -> TokenStream {
    compose::expand(options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn double(options: TokenStream, item: TokenStream) -> TokenStream {
    double::expand(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __supertrait(input: TokenStream) -> TokenStream {
    expand_with(double::lookup::expand, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn __construct(input: TokenStream) -> TokenStream {
    expand_with(construct::expand, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn __describe(input: TokenStream) -> TokenStream {
    expand_with(describe::expand, input)
}

#[cfg(feature = "discover")]
#[doc(hidden)]
#[proc_macro]
pub fn __discover(input: TokenStream) -> TokenStream {
    expand_with(discover::expand, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn __field(input: TokenStream) -> TokenStream {
    expand_with(field::expand, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn __manual_page(input: TokenStream) -> TokenStream {
    expand_with(manual::expand, input)
}

fn expand_with(
    expand: fn(ParseStream<'_>) -> syn::Result<proc_macro2::TokenStream>,
    input: TokenStream,
) -> TokenStream {
    expand.parse(input).unwrap_or_else(syn::Error::into_compile_error).into()
}
