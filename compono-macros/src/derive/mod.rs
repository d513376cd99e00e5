//! `#[derive(Compose)]`.

mod bounds;
mod emit;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::Errors;

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut errors = Errors::default();
    let model = parse::model(&input, &mut errors);
    let Some(report) = errors.report() else { return emit::implementation(&model) };
    let placeholder = emit::placeholder(&model);
    quote::quote!(#report #placeholder)
}
