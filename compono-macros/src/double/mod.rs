//! `#[double]`.

mod argument;
mod body;
mod cfg;
mod closures;
mod defaults;
#[cfg(feature = "discover")]
pub(crate) mod discovered;
mod emit;
mod generics;
mod hierarchy;
pub(crate) mod lookup;
mod members;
mod method;
mod objects;
mod opaque;
mod output;
mod parameters;
mod parse;
mod rewrite;
#[cfg(feature = "discover")]
mod twins;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::errors::CompileErrors;
use crate::syntax::is_word;
use parse::{DoubleOptions, DoubledTrait};
pub(crate) use {
    output::{boxed_future, is_invariant, ok_type},
    rewrite::made_static,
};
#[cfg(feature = "discover")]
pub(crate) use {parse::variant_name, rewrite::generic_arguments_len};

pub(crate) fn expand(option_tokens: TokenStream, mut item: TokenStream) -> TokenStream {
    let mut errors = CompileErrors::default();
    let mut options = DoubleOptions::parse(option_tokens.clone(), &mut errors);
    let mut parsed = match parse::item_trait(item.clone()) {
        Ok(parsed) => parsed,
        Err(error) => {
            let advice = "#[automock] copies this attribute to its mock; put #[double] above #[automock]";
            let error = if is_part_of_a_mock(&item) { syn::Error::new(Span::call_site(), advice) } else { error };
            errors.check::<()>(Err(error));
            let report = errors.into_tokens();
            return quote!(#report #item);
        }
    };
    let text = item.to_string();
    if text.contains("cfg") {
        match cfg::evaluate(&mut parsed, &mut options) {
            cfg::Evaluation::Needless => {}
            cfg::Evaluation::Done => item = parsed.to_token_stream(),
            cfg::Evaluation::Asked(questions) => {
                let crate_path = &options.crate_path.0;
                return quote!(#[#crate_path::double(#option_tokens)] #questions #item);
            }
        }
    }
    let id = parse::identity(&parsed.ident, &text);
    let doubled = errors.check(DoubledTrait::new(parsed, options, id));
    doubled.iter().for_each(|doubled| doubled.validate(&mut errors));
    let report = errors.into_tokens();
    let (None, Some(doubled)) = (&report, doubled) else { return quote!(#report #item) };
    let source = quote!([#id] [#option_tokens] [#item]);
    let (definition, export) = (emit::definition(&doubled), lookup::export(&doubled, &source));
    let item = doubled.options.remote.is_none().then(|| defaults::with_hidden_methods(item, &doubled));
    let (lints, crate_path) = (doubled.lints.clone(), doubled.options.crate_path.0.clone());
    let implementation = lookup::start(doubled, &source);
    quote! {
        #item #definition #export
        #lints
        const _: () = { use #crate_path::__private::__doubles::*; #implementation };
    }
}

/// mockall's `#[automock]` copies the attributes below it to the items that it generates.
fn is_part_of_a_mock(item: &TokenStream) -> bool {
    let tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    let is_mock = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if name.to_string().trim_start_matches("__mock_").starts_with("Mock"));
    tokens.iter().any(is_mock) && !tokens.iter().any(|token| is_word(token, "trait"))
}
