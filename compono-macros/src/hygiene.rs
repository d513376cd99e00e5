//! Names in generated code: the path of the `compono` crate, and local variables.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;

/// The path of the `compono` crate in the user's code.
#[cfg_attr(feature = "discover", derive(Clone))]
pub(crate) struct CratePath(pub(crate) TokenStream);

impl Default for CratePath {
    fn default() -> CratePath {
        CratePath(quote!(::compono))
    }
}

impl CratePath {
    /// Reads the `$crate,` that a `macro_rules!` wrapper puts first.
    pub(crate) fn parse_leading(input: ParseStream<'_>) -> syn::Result<CratePath> {
        let path: TokenTree = input.parse()?;
        input.parse::<syn::Token![,]>()?;
        Ok(CratePath(path.into()))
    }

    /// A `use` of one module of the runtime's support items, whose names all start with `__`. Short names expand faster than paths.
    pub(crate) fn prelude(&self, module: &str) -> TokenStream {
        let (path, module) = (&self.0, Ident::new(module, Span::call_site()));
        quote!(use #path::__private::#module::*;)
    }
}

/// A local variable that the user's code cannot see.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// As [`local`], but the compiler reports errors about it at `place`.
pub(crate) fn local_at(name: &str, place: &dyn quote::ToTokens) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(crate::syntax::first_span(place)))
}
