//! One argument of a method: how closures receive it, and how the call history keeps it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Lifetime, PatType, Type};

use super::generics::{Conversion, MethodGenerics};
use super::rewrite::{TypeSubstitution, made_static, with_lifetimes};
use crate::hygiene::local;
use crate::syntax::{mentions, name_and_arguments, unwrapped};

pub(super) struct MethodArgument<'a> {
    pub(super) written: &'a PatType,
    pub(super) name: Ident,
    /// The type that it is converted to with `Into`, before anything else.
    pub(super) converted_to: Option<TokenStream>,
    /// The type that an answer's closure gets, and an expression for that.
    pub(super) ty: TokenStream,
    pub(super) passed: TokenStream,
    /// The type that a condition gets a reference to, and an expression for that reference.
    pub(super) referent: TokenStream,
    pub(super) reference: TokenStream,
    kept: KeptAs,
}

enum KeptAs {
    Referent,
    /// The `T` of an `Option<&T>`. The option borrows, but a copy of the `T` can be kept.
    Optional(TokenStream),
    /// Its type has no name that a check could use.
    Text,
}

fn optional_target(ty: &Type) -> Option<&Type> {
    match unwrapped(name_and_arguments(ty).filter(|(name, _)| name == "Option")?.1.first()?) {
        Type::Reference(reference) if reference.mutability.is_none() => Some(&reference.elem),
        _ => None,
    }
}

impl<'a> MethodArgument<'a> {
    pub(super) fn new(
        position: usize,
        written: &'a PatType,
        generics: &MethodGenerics<'a>,
        substitution: &TypeSubstitution,
    ) -> MethodArgument<'a> {
        let name = local(&format!("__a{position}"));
        let view = |ty, passed, referent, reference, kept| MethodArgument {
            written,
            name: name.clone(),
            converted_to: None,
            ty,
            passed,
            referent,
            reference,
            kept,
        };
        let known = |ty: &Type| {
            let (referent, reference) = match unwrapped(ty) {
                Type::Reference(borrowed) => (substitution.apply(&borrowed.elem, false), quote!(&*#name)),
                _ => (substitution.apply(ty, false), quote!(&#name)),
            };
            let optional = optional_target(ty).map(|target| KeptAs::Optional(substitution.apply(target, false)));
            view(
                substitution.apply(ty, false),
                quote!(#name),
                referent,
                reference,
                optional.unwrap_or(KeptAs::Referent),
            )
        };
        if !generics.is_unknown(&written.ty) {
            return known(&written.ty);
        }
        match generics.conversion(&written.ty) {
            Some(Conversion::Into(target)) => {
                MethodArgument { converted_to: Some(substitution.apply(target, false)), ..known(target) }
            }
            Some(Conversion::AsRef(target)) => {
                let target = substitution.apply(target, false);
                let reference = quote!(::core::convert::AsRef::<#target>::as_ref(&#name));
                view(quote!(&#target), reference.clone(), target, reference, KeptAs::Referent)
            }
            Some(Conversion::Boxed(bound, markers)) => {
                let bound = substitution.apply(&bound, false);
                let boxed = quote!(__Box<dyn #bound #markers>);
                view(boxed, quote!(__Box::new(#name)), quote!(__Generic), quote!(&__Generic), KeptAs::Text)
            }
            None => view(quote!(__Generic), quote!(__Generic), quote!(__Generic), quote!(&__Generic), KeptAs::Text),
        }
    }

    /// A statement that adds the argument to the call. More may be known at run time of the types in `generic_names`.
    pub(super) fn keep(&self, call: &Ident, generic_names: &[String], lifetimes: &[&Lifetime]) -> TokenStream {
        let (name, inner) = (&self.name, local("__inner"));
        let keep = |ty: &TokenStream, reference: &dyn ToTokens| {
            let is_generic = generic_names.iter().any(|name| mentions(ty.clone(), name));
            let ty = match ty.to_string().contains('\'') {
                true => with_lifetimes(ty.clone(), &quote!('_), false, &|name| {
                    lifetimes.iter().any(|own| own.ident == name)
                }),
                false => ty.clone(),
            };
            let keep = quote!(__Keeper::<fn(&#ty), #ty>::NEW.keep(&mut #call, #reference););
            if is_generic {
                quote!(if !__Probe::<fn(&#ty)>::keep_known(&mut #call, #reference) { #keep })
            } else {
                keep
            }
        };
        match &self.kept {
            KeptAs::Referent => keep(&self.referent, &self.reference),
            KeptAs::Optional(target) => {
                let keep = keep(target, &inner);
                quote!(if let __Some(#inner) = #name { #keep #call.keep_option(true) } else { #call.keep_option(false) })
            }
            KeptAs::Text => quote!(__keeper_of(&#name).keep(&mut #call, &#name);),
        }
    }

    /// The runtime's kind of argument, for `with` and for checks.
    pub(super) fn kind(&self, lifetimes: &[&Lifetime]) -> TokenStream {
        let (ty, is_optional) = match &self.kept {
            KeptAs::Text => return quote!(__Generic),
            KeptAs::Referent => (&self.referent, false),
            KeptAs::Optional(target) => (target, true),
        };
        let fixed = made_static(ty.clone(), lifetimes, true);
        let text = ty.to_string();
        let borrows = text.starts_with("dyn ") || text.contains(['&', '\'']) && fixed.to_string() != text;
        match (is_optional, borrows) {
            (true, _) => quote!(__Optional<#fixed>),
            (false, true) => quote!(__Direct<#fixed, true>),
            (false, false) => quote!(__Direct<#fixed>),
        }
    }
}
