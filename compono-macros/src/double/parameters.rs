//! The double's generic parameters: the trait's own, then the associated types that no supertrait bound fixes.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, GenericParam, TraitItemType};

use super::hierarchy::{self, Hierarchy, Implemented, is_marker};
use super::parse::{DoubledTrait, TraitMethod};
use super::rewrite::{lifetimes_of, made_static, with_lifetimes};
use crate::errors::error;
use crate::syntax::{bounds_on, generic_arguments, last_name, may_borrow, mentions, typed_inputs, unraw, unwrapped};

/// The struct is written before the supertraits are known, with this many spare parameters for their associated types.
pub(super) const MAX_INHERITED_TYPES: usize = 8;

/// The double that traits are implemented for.
pub(super) struct DoubleType {
    pub(super) ty: TokenStream,
    /// Its generic parameters and its `where` predicates, each with a comma after it.
    pub(super) parameters: TokenStream,
    pub(super) predicates: TokenStream,
    pub(super) parameter_names: Vec<String>,
    pub(super) associated: Vec<AssociatedType>,
}

pub(super) struct AssociatedType {
    /// The index of the trait that declares it.
    pub(super) owner: usize,
    pub(super) name: String,
    pub(super) value: TokenStream,
    /// The traits whose bounds fix it, as in `Iterator<Item = u8>`.
    pub(super) fixed_by: Vec<usize>,
}

pub(super) fn double_name(doubled: &DoubledTrait) -> Ident {
    Ident::new(
        &format!("{}Double", unraw(&doubled.head.ident)),
        Span::call_site().located_at(doubled.head.ident.span()),
    )
}

impl DoubleType {
    /// Also completes each trait's substitution.
    pub(super) fn new(hierarchy: &mut Hierarchy) -> syn::Result<DoubleType> {
        let (associated, constraints) = associated_types(hierarchy);
        let root = &hierarchy.traits[0];
        let free: Vec<&AssociatedType> = associated.iter().filter(|ty| ty.fixed_by.is_empty()).collect();
        if free.iter().filter(|ty| ty.owner != 0).count() > MAX_INHERITED_TYPES {
            let problem = format!("a double inherits at most {MAX_INHERITED_TYPES} associated types");
            return error(&root.doubled.head.ident, format!("{problem}; fix some, as in `Supertrait<Name = Type>`"));
        }
        let mut names: Vec<&TokenStream> =
            root.substitution.parameters.iter().map(|parameter| &parameter.value).collect();
        names.extend(free.iter().map(|ty| &ty.value));
        let (name, parameter_names) = (double_name(&root.doubled), names.iter().map(ToString::to_string).collect());
        let ty = if names.is_empty() { quote!(#name) } else { quote!(#name<#(#names),*>) };
        let (parameters, predicates) = (TokenStream::new(), TokenStream::new());
        let mut double = DoubleType { ty, parameters, predicates, parameter_names, associated };
        double.complete_substitutions(hierarchy);
        double.add_bounds(hierarchy);
        for (owner, predicate) in constraints {
            double.predicates.extend(hierarchy.traits[owner].substitution.apply(&predicate, false));
        }
        Ok(double)
    }

    fn complete_substitutions(&mut self, hierarchy: &mut Hierarchy) {
        // A fixed type may name another, so the second round sees what the first resolved.
        for _ in 0..if self.associated.is_empty() { 1 } else { 2 } {
            for index in 0..hierarchy.traits.len() {
                let (mut associated, mut undoubled) = (Vec::new(), hierarchy.undoubled(index));
                for owner in [hierarchy.with_supertraits(index), hierarchy.with_supertraits(0)].concat() {
                    for ty in self.associated.iter().filter(|ty| ty.owner == owner) {
                        associated.push((ty.name.clone(), ty.value.clone()));
                    }
                }
                for argument in undoubled.iter().flat_map(|path| generic_arguments(path)) {
                    if let GenericArgument::AssocType(binding) = argument {
                        associated.push((binding.ident.to_string(), binding.ty.to_token_stream()));
                    }
                }
                undoubled
                    .retain(|path| !is_marker(path) && !["Clone", "Debug", "Default"].contains(&&*last_name(path)));
                let sole_supertrait = undoubled.first().filter(|_| undoubled.len() == 1).map(|path| quote!(#path));
                let substitution = &mut hierarchy.traits[index].substitution;
                substitution.set_self(self.ty.clone(), associated, sole_supertrait);
                for ty in self.associated.iter_mut().filter(|ty| ty.fixed_by.first() == Some(&index)) {
                    ty.value = substitution.apply_to_self(&ty.value);
                }
            }
        }
    }

    fn add_bounds(&mut self, hierarchy: &Hierarchy) {
        for index in hierarchy.with_supertraits(0) {
            let (doubled, substitution) = (&hierarchy.traits[index].doubled, &hierarchy.traits[index].substitution);
            let (generics, mut parameters, mut predicates) =
                (&doubled.head.generics, TokenStream::new(), TokenStream::new());
            for parameter in generics.params.iter().filter(|_| index == 0) {
                parameters.extend(match parameter {
                    GenericParam::Type(syn::TypeParam { ident, bounds, .. }) => quote!(#ident: 'static + #bounds,),
                    GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(const #ident: #ty,),
                    GenericParam::Lifetime(_) => continue,
                });
            }
            for ty in self.associated.iter().filter(|ty| ty.owner == index && ty.fixed_by.is_empty()) {
                let Some(declared) = doubled.types.iter().find(|declared| declared.ident == ty.name) else { continue };
                let (name, bounds) = (&ty.value, bounds_for_any_lifetime(declared, generics));
                parameters.extend(quote!(#name: 'static #(+ #bounds)*,));
            }
            for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
                predicates.extend(bounds_on(predicate, "Self").is_none().then(|| quote!(#predicate,)));
            }
            self.predicates.extend(sendable_arguments(&hierarchy.traits[index], &self.parameter_names));
            let lifetimes = lifetimes_of(generics);
            let rewrite = |tokens| made_static(substitution.apply(tokens, false), &lifetimes, false);
            self.parameters.extend(rewrite(&parameters));
            self.predicates.extend(rewrite(&predicates));
        }
    }
}

/// `#[async_trait]` moves a method's arguments into a future that is `Send`, so the double's parameters must allow that.
fn sendable_arguments(Implemented { doubled, substitution, .. }: &Implemented, parameters: &[String]) -> TokenStream {
    let (mut predicates, is_send) =
        (TokenStream::new(), doubled.async_trait().is_some_and(|attribute| attribute.meta.require_path_only().is_ok()));
    for TraitMethod { signature, .. } in doubled.methods.iter().filter(|_| is_send && !parameters.is_empty()) {
        for input in typed_inputs(signature).into_iter().filter(|_| signature.asyncness.is_some()) {
            let (ty, marker) = match unwrapped(&input.ty) {
                syn::Type::Reference(to) => {
                    (&*to.elem, if to.mutability.is_some() { quote!(__Send) } else { quote!(__Sync) })
                }
                ty => (ty, quote!(__Send)),
            };
            let ty = substitution.apply(ty, false);
            let is_own = signature.generics.type_params().any(|own| mentions(ty.clone(), &own.ident.to_string()))
                || mentions(ty.clone(), "impl");
            for name in parameters.iter().filter(|name| !is_own && mentions(ty.clone(), name)) {
                let name = format_ident!("{name}");
                predicates.extend(if may_borrow(&ty) { quote!(#name: __Sync,) } else { quote!(#ty: #marker,) });
            }
        }
    }
    predicates
}

/// The bounds of the one type that stands for an associated type, whatever its lifetimes and its trait's.
fn bounds_for_any_lifetime(declared: &TraitItemType, of_trait: &syn::Generics) -> Vec<TokenStream> {
    let (lifetimes, mut bounds) = ([lifetimes_of(&declared.generics), lifetimes_of(of_trait)].concat(), Vec::new());
    for bound in declared.bounds.iter().filter(|bound| !matches!(bound, syn::TypeParamBound::Lifetime(_))) {
        let (mut bound, mut binder) = (quote!(#bound), Vec::new());
        for lifetime in &lifetimes {
            // A new name, as the trait's own lifetimes become `'static`.
            let renamed = syn::Lifetime::new(&format!("'__any_{}", lifetime.ident), lifetime.span());
            bound = with_lifetimes(bound, &quote!(#renamed), false, &|name| lifetime.ident == name);
            binder.extend(mentions(bound.clone(), &renamed.ident.to_string()).then_some(renamed));
        }
        bounds.push(if binder.is_empty() { bound } else { quote!(for<#(#binder),*> #bound) });
    }
    bounds
}

/// Every associated type, and the predicates of bounds such as `Fallible<Error: Debug>`, by the trait that has them.
fn associated_types(hierarchy: &Hierarchy) -> (Vec<AssociatedType>, Vec<(usize, TokenStream)>) {
    let (mut types, mut constraints) = (Vec::new(), Vec::new());
    for owner in hierarchy.with_supertraits(0) {
        for TraitItemType { ident, .. } in &hierarchy.traits[owner].doubled.types {
            let value = associated_parameter(ident, types.len()).into_token_stream();
            types.push(AssociatedType { owner, name: ident.to_string(), value, fixed_by: Vec::new() });
        }
    }
    for (index, implemented) in hierarchy.traits.iter().enumerate() {
        for (path, supertrait) in &implemented.supertraits {
            let owners = supertrait.map(|supertrait| hierarchy.with_supertraits(supertrait)).unwrap_or_default();
            for argument in generic_arguments(path) {
                let (GenericArgument::AssocType(syn::AssocType { ident, .. })
                | GenericArgument::Constraint(syn::Constraint { ident, .. })) = argument
                else {
                    continue;
                };
                let Some(ty) = types.iter_mut().find(|ty| *ident == ty.name && owners.contains(&ty.owner)) else {
                    continue;
                };
                match argument {
                    GenericArgument::AssocType(binding) => {
                        ty.value = if ty.fixed_by.is_empty() { binding.ty.to_token_stream() } else { ty.value.clone() };
                        ty.fixed_by.push(index);
                    }
                    GenericArgument::Constraint(syn::Constraint { bounds, .. }) => {
                        constraints.push((index, quote!(Self::#ident: #bounds,)))
                    }
                    _ => {}
                }
            }
        }
    }
    (types, constraints)
}

fn associated_parameter(name: &Ident, number: usize) -> Ident {
    format_ident!("__{}{number}", unraw(name))
}

/// The parameters of the struct, and the type parameters among them.
pub(super) fn of_struct(doubled: &DoubledTrait) -> (Vec<TokenStream>, Vec<Ident>) {
    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    let mut add_type = |parameters: &mut Vec<TokenStream>, name: Ident, default: Option<TokenStream>| {
        parameters.push(quote!(#name: ?::core::marker::Sized #default));
        types.push(name);
    };
    for parameter in &doubled.head.generics.params {
        match parameter {
            GenericParam::Type(ty) => add_type(&mut parameters, ty.ident.clone(), None),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => parameters.push(quote!(const #ident: #ty)),
            GenericParam::Lifetime(_) => {}
        }
    }
    for (number, ty) in doubled.types.iter().enumerate() {
        add_type(&mut parameters, associated_parameter(&ty.ident, number), None);
    }
    for number in (0..MAX_INHERITED_TYPES).filter(|_| hierarchy::may_inherit(doubled)) {
        add_type(&mut parameters, format_ident!("__Inherited{number}"), Some(quote!(= ::core::convert::Infallible)));
    }
    (parameters, types)
}
