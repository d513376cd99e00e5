//! What a double does about each generic parameter of a method.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime, PatType, Signature, Type, TypeParamBound, WherePredicate};

use super::hierarchy::is_marker;
use super::parse::TraitMethod;
use crate::syntax::{bounds_on, last_name, mentions, type_arguments, type_or_const_name, typed_inputs, unwrapped};

pub(super) struct MethodGenerics<'a> {
    method: &'a TraitMethod,
    /// Those for which the method is configured per type: they are `'static`.
    pub(super) per_type: Vec<&'a GenericParam>,
    /// The names of the others, which no rule can know, and `impl`.
    unknown: Vec<String>,
}

/// What closures get in place of an argument of a generic type.
pub(super) enum Conversion<'a> {
    AsRef(&'a Type),
    Into(&'a Type),
    /// A closure, with its bound and whichever of `Send`, `Sync` and `'static` it has.
    Boxed(TokenStream, TokenStream),
}

/// The bounds of a type parameter, wherever they are written.
fn bounds_of<'a>(signature: &'a Signature, name: &Ident) -> Option<Vec<&'a TypeParamBound>> {
    let mut bounds: Vec<_> = signature.generics.type_params().find(|ty| ty.ident == *name)?.bounds.iter().collect();
    for predicate in signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        bounds.extend(bounds_on(predicate, &name.to_string()).into_iter().flatten());
    }
    Some(bounds)
}

/// The `for<..>` of a predicate such as `for<'a> F: Fn(&'a str)`.
fn binder_of<'a>(signature: &'a Signature, name: &Ident) -> Option<&'a syn::BoundLifetimes> {
    signature.generics.where_clause.as_ref()?.predicates.iter().find_map(|predicate| match predicate {
        WherePredicate::Type(typed) if bounds_on(predicate, &name.to_string()).is_some() => typed.lifetimes.as_ref(),
        _ => None,
    })
}

fn is_static(bound: &TypeParamBound) -> bool {
    match bound {
        TypeParamBound::Lifetime(lifetime) => lifetime.ident == "static",
        TypeParamBound::Trait(bound) => last_name(&bound.path) == "Any",
        _ => false,
    }
}

/// `ty` without the reference around it, and whether there was one.
fn referent(ty: &Type) -> (&Type, bool) {
    match unwrapped(ty) {
        Type::Reference(reference) => (unwrapped(&reference.elem), true),
        ty => (ty, false),
    }
}

fn plain_name(ty: &Type) -> Option<&Ident> {
    if let Type::Path(path) = ty { path.path.get_ident() } else { None }
}

impl<'a> MethodGenerics<'a> {
    pub(super) fn new(method: &'a TraitMethod) -> MethodGenerics<'a> {
        let (signature, mut generics) =
            (&method.signature, MethodGenerics { method, per_type: Vec::new(), unknown: vec!["impl".to_owned()] });
        for parameter in &signature.generics.params {
            let Some(name) = type_or_const_name(parameter) else { continue };
            let is_returned = mentions(signature.output.to_token_stream(), &name.to_string());
            let is_per_type = match (parameter, bounds_of(signature, name)) {
                (GenericParam::Const(constant), _) => {
                    is_returned && constant.ty.to_token_stream().to_string() == "usize"
                }
                (_, bounds) => {
                    bounds.unwrap_or_default().into_iter().any(is_static)
                        && (is_returned || !generics.is_converted(name))
                }
            };
            if is_per_type { generics.per_type.push(parameter) } else { generics.unknown.push(name.to_string()) }
        }
        generics
    }

    /// Whether the parameter is only ever the type of an argument that closures get as another type.
    fn is_converted(&self, name: &Ident) -> bool {
        let uses = inputs_mentioning(&self.method.signature, &name.to_string());
        !uses.is_empty() && uses.iter().all(|input| self.any_conversion(&input.ty).is_some())
    }

    pub(super) fn is_unknown(&self, tokens: &dyn ToTokens) -> bool {
        let tokens = tokens.to_token_stream();
        self.unknown.iter().any(|name| mentions(tokens.clone(), name))
    }

    /// The conversion of an argument whose type is unknown, if there is one to a type that is known.
    pub(super) fn conversion(&self, ty: &'a Type) -> Option<Conversion<'a>> {
        self.any_conversion(ty).filter(|conversion| match conversion {
            Conversion::AsRef(target) | Conversion::Into(target) => !self.is_unknown(target),
            Conversion::Boxed(bound, _) => !self.is_unknown(bound),
        })
    }

    fn any_conversion(&self, ty: &'a Type) -> Option<Conversion<'a>> {
        let (ty, is_borrowed) = referent(ty);
        let bounds = match ty {
            Type::ImplTrait(opaque) => opaque.bounds.iter().collect(),
            _ => bounds_of(&self.method.signature, plain_name(ty)?)?,
        };
        let (mut traits, mut markers) = (Vec::new(), TokenStream::new());
        for bound in &bounds {
            match bound {
                TypeParamBound::Trait(bound) if ["Send", "Sync"].contains(&&*last_name(&bound.path)) => {
                    markers.extend(quote!(+ #bound))
                }
                TypeParamBound::Trait(bound) if !is_marker(&bound.path) => traits.push(bound),
                _ => {}
            }
        }
        markers.extend(if bounds.into_iter().any(is_static) { quote!(+ 'static) } else { quote!(+ '_) });
        // A default body gets the converted value, which is of another type and meets no other bound.
        let is_named_in = |body: &dyn ToTokens| {
            plain_name(ty).is_some_and(|name| mentions(body.to_token_stream(), &name.to_string()))
        };
        let may_replace = self.method.body.as_ref().is_none_or(|body| {
            let name = plain_name(ty).map(ToString::to_string);
            traits.len() == 1
                && !is_named_in(body)
                && !is_named_in(&self.method.signature.output)
                && name.as_ref().is_none_or(|name| is_used_once(&self.method.signature, name))
        });
        let binder = plain_name(ty).and_then(|name| binder_of(&self.method.signature, name));
        traits.iter().find_map(|bound| match (last_name(&bound.path).as_str(), type_arguments(&bound.path).first()) {
            ("AsRef", Some(target)) if binder.is_none() => Some(Conversion::AsRef(target)),
            ("Into", Some(target)) if !is_borrowed && may_replace && binder.is_none() => Some(Conversion::Into(target)),
            ("Fn" | "FnMut" | "FnOnce", _) if !is_borrowed => {
                Some(Conversion::Boxed(quote!(#binder #bound), markers.clone()))
            }
            _ => None,
        })
    }

    /// The per-type parameters as declared, and as a tuple's items. Each has a comma after it.
    pub(super) fn parameters_and_arguments(&self) -> (TokenStream, TokenStream) {
        let (mut parameters, mut arguments) = (TokenStream::new(), TokenStream::new());
        for parameter in &self.per_type {
            let (declared, argument) = match parameter {
                GenericParam::Type(syn::TypeParam { ident, .. }) if self.is_unsized(ident) => {
                    (quote!(#ident), quote!(&'static #ident))
                }
                GenericParam::Type(syn::TypeParam { ident, .. }) => (quote!(#ident), quote!(#ident)),
                GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
                    (quote!(const #ident: #ty), quote!([(); #ident]))
                }
                GenericParam::Lifetime(_) => continue,
            };
            parameters.extend(quote!(#declared,));
            arguments.extend(quote!(#argument,));
        }
        (parameters, arguments)
    }

    fn is_unsized(&self, name: &Ident) -> bool {
        let bounds = bounds_of(&self.method.signature, name).unwrap_or_default();
        bounds.iter().any(|bound| matches!(bound, TypeParamBound::Trait(bound) if bound.maybe.is_some()))
    }

    /// The method's bounds that its types may depend on: all that name only what a rule knows.
    pub(super) fn predicates(&self, lifetimes: &[&Lifetime]) -> TokenStream {
        let (generics, mut predicates) = (&self.method.signature.generics, TokenStream::new());
        for parameter in &self.per_type {
            if let GenericParam::Type(syn::TypeParam { ident, .. }) = parameter {
                let maybe_sized = self.is_unsized(ident).then(|| quote!(+ ?::core::marker::Sized));
                predicates.extend(quote!(#ident: 'static #maybe_sized,));
            }
        }
        let mut add = |bounded: &dyn ToTokens, bounds: &crate::syntax::Bounds| {
            for bound in crate::syntax::trait_bounds(bounds).into_iter().filter(|bound| bound.maybe.is_none()) {
                let predicate = quote!(#bounded: #bound,);
                let borrows = lifetimes.iter().any(|lifetime| predicate.to_string().contains(&lifetime.to_string()));
                predicates.extend((!borrows && !self.is_unknown(&predicate)).then_some(predicate));
            }
        };
        generics.type_params().for_each(|parameter| add(&parameter.ident, &parameter.bounds));
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let (WherePredicate::Type(typed), None) = (predicate, bounds_on(predicate, "Self")) {
                let (binder, bounded) = (&typed.lifetimes, &typed.bounded_ty);
                add(&quote!(#binder #bounded), &typed.bounds);
            }
        }
        predicates
    }
}

fn is_used_once(signature: &Signature, name: &str) -> bool {
    inputs_mentioning(signature, name).len() == 1
}

fn inputs_mentioning<'a>(signature: &'a Signature, name: &str) -> Vec<&'a PatType> {
    let mut inputs = typed_inputs(signature);
    inputs.retain(|input| mentions(input.ty.to_token_stream(), name));
    inputs
}
