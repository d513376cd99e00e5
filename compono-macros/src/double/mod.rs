use proc_macro2::TokenStream;
pub(crate) fn expand(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) mod supertraits {
    pub(crate) fn expand(i: proc_macro2::TokenStream) -> syn::Result<proc_macro2::TokenStream> {
        Ok(i)
    }
}
