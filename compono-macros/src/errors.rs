//! Collects every mistake, so that one build reports them all.

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub(crate) struct CompileErrors(TokenStream);

impl CompileErrors {
    pub(crate) fn add(&mut self, at: &dyn ToTokens, message: impl AsRef<str>) {
        self.0.extend(syn::Error::new_spanned(at, message.as_ref()).into_compile_error());
    }

    /// Returns the value, or records the error.
    pub(crate) fn check<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into_compile_error())).ok()
    }

    /// The errors as `compile_error!` calls, if there are any.
    pub(crate) fn into_tokens(self) -> Option<TokenStream> {
        (!self.0.is_empty()).then_some(self.0)
    }
}

pub(crate) fn error<T>(at: &dyn ToTokens, message: impl AsRef<str>) -> syn::Result<T> {
    Err(syn::Error::new_spanned(at, message.as_ref()))
}
