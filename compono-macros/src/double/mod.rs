//! `#[double]`.

mod answer;
mod argument;
mod defaults;
mod emit;
mod members;
mod method;
mod opaque;
mod parse;
mod rewrite;
mod shape;
pub(crate) mod supertraits;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;
use parse::{Options, Trait};

pub(crate) fn expand(option_tokens: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let options = Options::parse(option_tokens.clone(), &mut errors);
    let parsed = errors.keep(Trait::parse(item.clone()));
    parsed.iter().for_each(|parsed| parsed.validate(&options, &mut errors));
    match (errors.report(), parsed) {
        (None, Some(parsed)) => {
            let (double, export) =
                (emit::double(&parsed, &options), supertraits::export(&parsed, &options, &option_tokens, &item));
            let item = options.remote.is_none().then(|| defaults::with_hidden_methods(item, &parsed));
            quote!(#item #double #export)
        }
        (report, _) => quote!(#report #item),
    }
}
