//! Chooses a type for each argument of a constructor.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{FnArg, GenericArgument, GenericParam, Signature, Type, TypeParamBound, WherePredicate, parse_quote};

use super::Subject;
use super::constructors::ImplBlock;
use crate::describe::is_unsized;
use crate::discover::Reason;
use crate::discover::reach::{Discovery, made_static};
use crate::discover::resolve::qualify::{Bindings, Qualifier, parameter_name};
use crate::discover::resolve::std_names::is_std;
use crate::discover::type_key::key;
use crate::syntax::{
    Bounds, bounds_on, generic_arguments, last_name, mentions, pattern_name, trait_bounds, type_arguments, unraw,
    unwrapped,
};

const TOO_GENERIC: &str = "it is generic over more than `Into`, `AsRef`, an iterator or one trait";

impl Discovery {
    /// The arguments with their names, and the predicates that the constructor adds to its `impl`'s.
    pub(super) fn arguments(
        &mut self,
        subject: &Subject<'_>,
        block: &ImplBlock,
        signature: &Signature,
    ) -> Result<(Vec<(String, Type)>, TokenStream), Reason> {
        let mut clause: Vec<WherePredicate> =
            signature.generics.where_clause.iter().flat_map(|clause| clause.predicates.clone()).collect();
        let mut bindings = block.bindings.clone();
        for parameter in &signature.generics.params {
            let name = parameter_name(parameter);
            let value = match parameter {
                GenericParam::Lifetime(_) => parse_quote!('static),
                GenericParam::Type(ty) if signature.inputs.iter().any(|input| mentions(quote!(#input), &name)) => {
                    let mut bounds = ty.bounds.clone();
                    clause.retain(|predicate| {
                        bounds_on(predicate, &name).map(|more| bounds.extend(more.clone())).is_none()
                    });
                    GenericArgument::Type(self.type_for_bounds(block, &bindings, &bounds)?)
                }
                _ => return Err(TOO_GENERIC.into()),
            };
            bindings.push((name, Some(value)));
        }
        if signature.generics.type_params().any(|parameter| mentions(quote!(#(#clause)*), &unraw(&parameter.ident))) {
            return Err(TOO_GENERIC.into());
        }
        clause.retain(|predicate| matches!(predicate, WherePredicate::Type(_)));
        let mut arguments = Vec::new();
        for input in &signature.inputs {
            let FnArg::Typed(mut input) = input.clone() else { continue };
            if self.resolver.sources.take_attributes(block.module, &mut input.attrs)?.is_none() {
                continue;
            }
            let (reference, target) = match unwrapped(&input.ty) {
                Type::Reference(syn::TypeReference { mutability, elem, .. }) => {
                    (Some(quote!(&#mutability)), unwrapped(elem))
                }
                ty => (None, ty),
            };
            let ty = match target {
                Type::ImplTrait(opaque) => {
                    let inner = self.type_for_bounds(block, &bindings, &opaque.bounds)?;
                    parse_quote!(#reference #inner)
                }
                ty if mentions(quote!(#ty), "impl") => return Err(TOO_GENERIC.into()),
                _ => Qualifier::new(&mut self.resolver, block.module, bindings.clone()).ty(unwrapped(&input.ty))?,
            };
            let name = pattern_name(&input.pat).map_or(arguments.len().to_string(), unraw);
            arguments.push((name, self.with_lifetimes(subject, &ty)));
        }
        let own_lifetimes = signature
            .generics
            .lifetimes()
            .map(|parameter| (parameter.lifetime.to_string(), Some(parse_quote!('static))));
        let block =
            ImplBlock { bindings: block.bindings.iter().cloned().chain(own_lifetimes).collect(), ..block.clone() };
        Ok((arguments, self.predicates(&block, &clause)?))
    }

    /// A reference is lent for the call, unless the value may keep it or its target cannot be owned. Others are leaked.
    fn with_lifetimes(&mut self, subject: &Subject<'_>, ty: &Type) -> Type {
        let mut fixed = made_static(ty);
        if let (Type::Reference(written), Type::Reference(reference)) = (ty, &mut fixed)
            && written.lifetime.is_none()
            && !subject.target.ty.to_token_stream().to_string().contains('\'')
        {
            let can_be_owned = match unwrapped(&reference.elem) {
                Type::Path(path) if self.item(&path.path).is_some() => self.is_sized(&reference.elem, 0),
                Type::Path(path) => {
                    is_std(&path.path) && (!is_unsized(&reference.elem) || type_arguments(&path.path).is_empty())
                }
                _ => true,
            };
            reference.lifetime.take_if(|_| can_be_owned);
        }
        fixed
    }

    /// A type that meets the bounds of a generic argument.
    fn type_for_bounds(&mut self, block: &ImplBlock, bindings: &Bindings, written: &Bounds) -> Result<Type, Reason> {
        let mut qualifier = Qualifier::new(&mut self.resolver, block.module, bindings.clone());
        let bounds = written.iter().map(|bound| qualifier.apply(bound, VisitMut::visit_type_param_bound_mut));
        let bounds: Bounds = bounds.collect::<Result<Vec<TypeParamBound>, _>>()?.into_iter().collect();
        let (mut principal, mut needs_plain_data) = (Vec::new(), false);
        for bound in trait_bounds(&bounds) {
            match &*last_name(&bound.path) {
                _ if self.definition(&bound.path).is_some() => principal.push(&bound.path),
                "Sized" => {}
                "Send" | "Sync" | "Clone" | "Debug" | "Unpin" => needs_plain_data = true,
                _ => principal.push(&bound.path),
            }
        }
        let path = match &*principal {
            [] => return Ok(parse_quote!(String)),
            [path] => *path,
            _ => return Err(TOO_GENERIC.into()),
        };
        if let Some(item) = self.item(path) {
            return self
                .plain_double(&item)
                .ok_or_else(|| format!("`{}` has no double without arguments", item.item.name).into());
        }
        let ty = match (&*last_name(path), generic_arguments(path).first()) {
            ("ToString" | "Display", None) => parse_quote!(String),
            ("Into", Some(GenericArgument::Type(target)))
                if key(target).starts_with("Box<dyn ") && key(target).contains("std::error::Error") =>
            {
                parse_quote!(String)
            }
            ("Into", Some(GenericArgument::Type(target))) => made_static(target),
            ("AsRef" | "Borrow", Some(GenericArgument::Type(target))) => match (unwrapped(target), &*key(target)) {
                (Type::Slice(syn::TypeSlice { elem, .. }), _) => parse_quote!(Vec<#elem>),
                (_, "str") => parse_quote!(String),
                _ if !self.is_sized(target, 0) && !is_unsized(target) => return Err(TOO_GENERIC.into()),
                _ => parse_quote!(Box<#target>),
            },
            ("IntoIterator", Some(GenericArgument::AssocType(item)))
                if item.ident == "Item" && generic_arguments(path).len() == 1 =>
            {
                let item = &item.ty;
                parse_quote!(Vec<#item>)
            }
            _ => return Err(TOO_GENERIC.into()),
        };
        let is_plain_data = crate::describe::is_primitive(&ty, &crate::describe::element_types(&ty));
        if needs_plain_data && !is_plain_data || mentions(quote!(#ty), "impl") {
            Err(TOO_GENERIC.into())
        } else {
            Ok(made_static(&ty))
        }
    }

    /// Predicates for the generated impl. A higher-ranked one that does not hold makes that impl not apply, where a plain
    /// one would break the build.
    pub(super) fn predicates(&mut self, block: &ImplBlock, written: &[WherePredicate]) -> Result<TokenStream, Reason> {
        let mut predicates = TokenStream::new();
        for predicate in written {
            let mut qualifier = Qualifier::new(&mut self.resolver, block.module, block.bindings.clone());
            let WherePredicate::Type(predicate) = qualifier.apply(predicate, VisitMut::visit_where_predicate_mut)?
            else {
                continue;
            };
            self.reach_bounds(predicate.bounds.iter());
            for bound in trait_bounds(&predicate.bounds).into_iter().filter(|bound| bound.maybe.is_none()) {
                let (ty, own_binder) = (&predicate.bounded_ty, &predicate.lifetimes);
                let binder = (own_binder.is_none() && bound.lifetimes.is_none()).then(|| quote!(for<'__any>));
                predicates.extend(quote!(#own_binder #binder #ty: #bound,));
            }
        }
        Ok(predicates)
    }
}
