//! How expansions reach the `compono` crate.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;

/// The path of the crate, as the user's code knows it.
pub(crate) struct Runtime(pub(crate) TokenStream);

impl Default for Runtime {
    fn default() -> Runtime {
        Runtime(quote!(::compono))
    }
}

impl Runtime {
    /// Reads the `$crate,` that a `macro_rules!` wrapper puts first.
    pub(crate) fn parse_leading(input: ParseStream<'_>) -> syn::Result<Runtime> {
        let path: TokenTree = input.parse()?;
        input.parse::<syn::Token![,]>()?;
        Ok(Runtime(path.into()))
    }

    /// Imports the support items, whose names all start with `__`. Short names make expansions faster.
    pub(crate) fn prelude(&self) -> TokenStream {
        let path = &self.0;
        quote!(use #path::__private::*;)
    }
}

/// A local variable that the user's code cannot see.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// As [`local`], with errors about it shown at some of the user's tokens.
pub(crate) fn local_at(name: &str, place: &dyn quote::ToTokens) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(crate::syntax::first_span(place)))
}
