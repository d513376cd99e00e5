//! A trait and all its supertraits, each once.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, GenericParam, Path};

use super::parse::DoubledTrait;
use super::rewrite::TypeSubstitution;
use crate::syntax::{
    generic_arguments, last_name, trait_bounds, type_or_const_name, unraw, where_bounds, without_arguments,
};

/// Supertraits that say nothing about a type's methods.
const MARKERS: &[&str] = &["Send", "Sync", "Sized", "Unpin", "UnwindSafe", "RefUnwindSafe", "Any"];

pub(super) fn is_marker(path: &Path) -> bool {
    MARKERS.contains(&last_name(path).as_str())
}

#[derive(Default)]
pub(super) struct Hierarchy {
    /// The trait itself is first.
    pub(super) traits: Vec<Implemented>,
    #[cfg(feature = "discover")]
    pub(super) twins: Vec<super::twins::Calls>,
}

/// One trait that the double implements.
pub(super) struct Implemented {
    pub(super) doubled: DoubledTrait,
    /// Its path, without arguments.
    pub(super) name: TokenStream,
    /// Its `parameters` are the trait's type and const arguments.
    pub(super) substitution: TypeSubstitution,
    /// Its direct supertraits as written, each with its index if it has a double.
    pub(super) supertraits: Vec<(Path, Option<usize>)>,
}

/// Whether the trait has supertraits that may have doubles.
pub(super) fn may_inherit(doubled: &DoubledTrait) -> bool {
    doubled.bounds_on_self().iter().any(|bound| may_have_double(&bound.path))
}

fn may_have_double(path: &Path) -> bool {
    let is_std = path.segments.len() > 1 && ["std", "core", "alloc"].iter().any(|name| path.segments[0].ident == name);
    !is_std && !is_marker(path)
}

/// The name of one of the trait's own parameters in generated code, where a supertrait's method may have one like it.
pub(super) fn parameter_name(doubled: &DoubledTrait, written: &Ident) -> Ident {
    if may_inherit(doubled) { format_ident!("__Own{}", unraw(written)) } else { written.clone() }
}

impl Hierarchy {
    /// `found` is the answers to the lookups so far. The error is the supertrait to look up next.
    pub(super) fn new(root: DoubledTrait, mut found: Vec<Option<DoubledTrait>>) -> Result<Hierarchy, Box<Path>> {
        found.reverse();
        Hierarchy::with_lookup(root, &mut |_| found.pop())
    }

    /// `lookup` gives a supertrait if it has a double, or `None` if that is not known yet.
    pub(super) fn with_lookup(
        root: DoubledTrait,
        lookup: &mut dyn FnMut(&Path) -> Option<Option<DoubledTrait>>,
    ) -> Result<Hierarchy, Box<Path>> {
        let name = root.options.remote.as_ref().map_or_else(|| root.head.ident.to_token_stream(), without_arguments);
        let mut arguments = Vec::new();
        for parameter in &root.head.generics.params {
            if let Some(ident) = type_or_const_name(parameter) {
                arguments.push(parameter_name(&root, ident).into_token_stream());
            }
        }
        let (mut hierarchy, mut pending) = (Hierarchy::default(), Vec::new());
        hierarchy.add(Implemented::new(root, name, arguments), &mut pending);
        let mut answered: Vec<(String, Option<usize>)> = Vec::new();
        while let Some((owner, position)) = pending.pop() {
            let path = &hierarchy.traits[owner].supertraits[position].0;
            let is_discovered = hierarchy.traits[owner].doubled.options.is_discovered;
            if !(is_discovered || may_have_double(path)) || hierarchy.is_by_hand(&last_name(path)) {
                continue;
            }
            let text = path.to_token_stream().to_string();
            if let Some((_, index)) = answered.iter().find(|(known, _)| *known == text) {
                hierarchy.traits[owner].supertraits[position].1 = *index;
                continue;
            }
            let Some(answer) = lookup(path) else { return Err(Box::new(syn::parse_quote!(#path))) };
            let supertrait = answer.map(|doubled| Implemented::at(doubled, path));
            let index = supertrait.map(|supertrait| hierarchy.add(supertrait, &mut pending));
            hierarchy.traits[owner].supertraits[position].1 = index;
            answered.push((text, index));
        }
        Ok(hierarchy)
    }

    /// Returns its index. If it is new, its supertraits are added to `pending`.
    fn add(&mut self, implemented: Implemented, pending: &mut Vec<(usize, usize)>) -> usize {
        let identity = |implemented: &Implemented| (implemented.doubled.id, implemented.arguments().to_string());
        self.traits.iter().position(|known| identity(known) == identity(&implemented)).unwrap_or_else(|| {
            for position in 0..implemented.supertraits.len() {
                pending.push((self.traits.len(), position));
            }
            self.traits.push(implemented);
            self.traits.len() - 1
        })
    }

    pub(super) fn is_by_hand(&self, name: &str) -> bool {
        self.traits.iter().any(|known| known.doubled.options.by_hand.iter().any(|listed| *listed == name))
    }

    /// The trait at `index`, then its supertraits at any depth, in the order written.
    pub(super) fn with_supertraits(&self, index: usize) -> Vec<usize> {
        let (mut all, mut pending) = (Vec::new(), vec![index]);
        while let Some(index) = pending.pop() {
            if !all.contains(&index) {
                all.push(index);
                for (_, supertrait) in self.traits[index].supertraits.iter().rev() {
                    pending.extend(*supertrait);
                }
            }
        }
        all
    }

    /// The supertraits of the trait at `index` that have no double, at any depth.
    pub(super) fn undoubled(&self, index: usize) -> Vec<&Path> {
        let mut paths = Vec::new();
        for index in self.with_supertraits(index) {
            for (path, doubled) in &self.traits[index].supertraits {
                paths.extend(doubled.is_none().then_some(path));
            }
        }
        paths
    }
}

impl Implemented {
    /// The supertrait that `path` names.
    fn at(doubled: DoubledTrait, path: &Path) -> Implemented {
        let mut arguments = Vec::new();
        for argument in generic_arguments(path) {
            if matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_)) {
                arguments.push(argument.to_token_stream());
            }
        }
        let name = without_arguments(doubled.options.remote.as_ref().unwrap_or(path));
        Implemented::new(doubled, name, arguments)
    }

    fn new(doubled: DoubledTrait, name: TokenStream, arguments: Vec<TokenStream>) -> Implemented {
        let (mut substitution, mut given, generics) =
            (TypeSubstitution::default(), arguments.into_iter(), &doubled.head.generics);
        for parameter in &generics.params {
            let (ident, default, mut bounds) = match parameter {
                GenericParam::Type(ty) => {
                    (&ty.ident, ty.default.as_ref().map(|(_, ty)| quote!(#ty)), trait_bounds(&ty.bounds))
                }
                GenericParam::Const(constant) => {
                    (&constant.ident, constant.default.as_ref().map(|(_, value)| quote!(#value)), Vec::new())
                }
                GenericParam::Lifetime(_) => continue,
            };
            let value = given.next().unwrap_or_else(|| substitution.apply(&default, true));
            bounds.append(&mut where_bounds(generics, &ident.to_string()));
            bounds.retain(|bound| bound.maybe.is_none() && !is_marker(&bound.path));
            substitution.add_parameter(
                ident,
                value,
                bounds.first().filter(|_| bounds.len() == 1).map(|bound| &bound.path),
            );
        }
        let mut supertraits = Vec::new();
        for bound in doubled.bounds_on_self() {
            supertraits.extend(syn::parse2(substitution.apply(&bound.path, true)).ok().map(|path| (path, None)));
        }
        Implemented { doubled, name, substitution, supertraits }
    }

    /// Its type and const arguments, each with a comma after it.
    pub(super) fn arguments(&self) -> TokenStream {
        let values = self.substitution.parameters.iter().map(|parameter| &parameter.value);
        quote!(#(#values,)*)
    }
}
