//! `field!(Type.name)`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Member, Token, Type};

use crate::hygiene::CratePath;
use crate::syntax::{name_and_arguments, unraw};

pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (CratePath(crate_path), owner) = (CratePath::parse_leading(input)?, input.parse::<Type>()?);
    let member = match input.parse::<Token![.]>().and_then(|_| input.parse::<Member>()) {
        Ok(member) if input.is_empty() => member,
        _ => return Err(input.error("name one field of one type: `field!(Customer.email)`")),
    };
    let name = member_name(&member);
    let label = format!("{}.{name}", name_and_arguments(&owner).map(|(name, _)| name).unwrap_or_default());
    // A pattern, unlike `owner.name`, cannot find the field of another type through `Deref`.
    Ok(quote!({
        type __Owner<T> = T;
        #crate_path::FieldRef::__new::<#owner>(#name, #label, |__Owner::<#owner> { #member: __value, .. }| __value)
    }))
}

pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => unraw(ident),
        Member::Unnamed(index) => index.index.to_string(),
    }
}
