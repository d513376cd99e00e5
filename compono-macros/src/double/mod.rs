//! `#[double]`.

mod argument;
mod body;
mod defaults;
mod emit;
mod members;
mod method;
mod opaque;
mod output;
mod parse;
mod rewrite;
pub(crate) mod supertraits;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::CompileErrors;
use parse::{DoubleOptions, DoubledTrait};

pub(crate) fn expand(option_tokens: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = CompileErrors::default();
    let options = DoubleOptions::parse(option_tokens.clone(), &mut errors);
    let doubled = errors.check(DoubledTrait::parse(item.clone(), options));
    doubled.iter().for_each(|doubled| doubled.validate(&mut errors));
    let report = errors.into_tokens();
    let (None, Some(doubled)) = (&report, doubled) else { return quote!(#report #item) };
    let (double, export) = (emit::double(&doubled), supertraits::export(&doubled, &option_tokens, &item));
    let item = doubled.options.remote.is_none().then(|| defaults::with_hidden_methods(item, &doubled));
    quote!(#item #double #export)
}
