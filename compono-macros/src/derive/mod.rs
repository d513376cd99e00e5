//! `#[derive(Compose)]`.

mod bounds;
mod emit;
mod field_option;
mod parse;
mod writer;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::CompileErrors;
pub(crate) use field_option::{FieldOption, field_option};
#[cfg(feature = "discover")]
pub(crate) use {parse::FieldList, writer::FieldWriter};

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut errors = CompileErrors::default();
    let derived = parse::derived_type(&input, &mut errors);
    let Some(report) = errors.into_tokens() else { return emit::implementation(&derived) };
    let placeholder = emit::placeholder(&derived);
    quote::quote!(#report #placeholder)
}
