//! Describes a pointer to a `dyn Fn`. The runtime's impls cannot cover every way in which arguments borrow.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{PathArguments, ReturnType, Type};

use super::{describe_container, element_types};
use crate::double::{boxed_future, is_invariant, made_static, ok_type};
use crate::hygiene::local;
use crate::syntax::{last_name, pointee_object, trait_bounds};

/// An expression for the description, if `ty` is such a pointer.
pub(super) fn describe_callback(ty: &Type) -> Option<TokenStream> {
    let object = pointee_object(ty)?;
    let function = trait_bounds(&object.bounds)
        .into_iter()
        .find(|bound| ["Fn", "FnMut", "FnOnce"].contains(&&*last_name(&bound.path)))?;
    let PathArguments::Parenthesized(signature) = &function.path.segments.last()?.arguments else { return None };
    let (node, callback, ignored) = (local("__node"), local("__callback"), signature.inputs.iter().map(|_| quote!(_)));
    let ReturnType::Type(_, output) = &signature.output else {
        let boxed = quote!(let #callback: ::std::boxed::Box<#object> = ::std::boxed::Box::new(|#(#ignored),*| ()););
        return Some(quote!(&__callback_type::<#ty>(|_| { #boxed <#ty>::from(#callback) })));
    };
    let (awaited, value) = (boxed_future(output), boxed_future(output).unwrap_or(output));
    let text = quote!(#value).to_string();
    // A `'static` value must be as good as one that borrows.
    if matches!(value, Type::Never(_)) || text.replace("'static", "").contains('\'') || is_invariant(value) {
        return None;
    }
    let value: Type = syn::parse2(made_static(quote!(#value), &[], true)).ok()?;
    let description = describe_container(&value, &ok_type(&value).map_or_else(|| element_types(&value), |ok| vec![ok]));
    let mut answer = quote!(#callback.answer::<#value>(__Probe::<#value>::NEUTRAL, const { (#description).or(__Probe::<#value>::CONTAINER) }));
    if awaited.is_some() {
        answer = quote!({ let #callback = #callback.clone(); ::std::boxed::Box::pin(async move { #answer }) });
    }
    Some(quote! {
        &__callback_type::<#ty>(|#node| {
            let #callback = __Callback::new(#node);
            let #callback: ::std::boxed::Box<#object> = ::std::boxed::Box::new(move |#(#ignored),*| #answer);
            <#ty>::from(#callback)
        })
    })
}
