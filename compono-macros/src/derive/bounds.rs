//! Infers the bounds of a generic type's impl. They go on the type parameters and associated types that are composed,
//! because bounds on whole field types would overflow the trait solver on a recursive type such as `Tree<T>`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Type};

use super::FieldOption;
use super::parse::{DerivedKind, DerivedType};
use crate::describe::element_types;
use crate::syntax::{mentions, name_and_arguments, trait_bounds, unwrapped, where_bounds};

pub(super) fn predicates(derived: &DerivedType<'_>) -> Vec<TokenStream> {
    let generics = &derived.input.generics;
    let mut collector = BoundCollector { derived, generics, predicates: Vec::new() };
    for predicate in derived.bound.as_deref().unwrap_or_default() {
        collector.predicates.push(predicate.to_token_stream());
    }
    if generics.params.is_empty() {
        return collector.predicates;
    }
    collector.predicates.push(quote!(Self: 'static));
    let lists = match (&derived.bound, &derived.kind) {
        (Some(_), _) => &[][..],
        (None, DerivedKind::Constructed(..)) => {
            generics.type_params().for_each(|parameter| collector.require_composed(&parameter.ident));
            &[][..]
        }
        (None, DerivedKind::Struct(list)) => std::slice::from_ref(list),
        (None, DerivedKind::Enum(variants)) => variants,
    };
    for list in lists {
        for field in &list.fields {
            if field.shared.is_some() {
                collector.require(field.ty, quote!(::core::clone::Clone));
            }
            match field.option {
                _ if field.is_composed() => collector.visit(field.ty),
                Some(FieldOption::Default) => collector.require(field.ty, quote!(::core::default::Default)),
                _ => {}
            }
        }
    }
    collector.predicates
}

struct BoundCollector<'a> {
    derived: &'a DerivedType<'a>,
    generics: &'a Generics,
    predicates: Vec<TokenStream>,
}

impl BoundCollector<'_> {
    fn is_generic(&self, tokens: &dyn ToTokens) -> bool {
        self.generics.type_params().any(|parameter| mentions(tokens.to_token_stream(), &parameter.ident.to_string()))
    }

    fn require(&mut self, ty: &dyn ToTokens, bound: TokenStream) {
        let predicate = quote!(#ty: #bound);
        if self.is_generic(ty) && !self.predicates.iter().any(|known| known.to_string() == predicate.to_string()) {
            self.predicates.push(predicate);
        }
    }

    fn require_composed(&mut self, ty: &dyn ToTokens) {
        let (crate_path, name) = (&self.derived.crate_path.0, ty.to_token_stream().to_string());
        let mut bounds = where_bounds(self.generics, &name);
        if let Some(parameter) = self.generics.type_params().find(|parameter| parameter.ident == name) {
            bounds.append(&mut trait_bounds(&parameter.bounds));
        }
        let may_be_unsized = bounds.iter().any(|bound| bound.maybe.is_some());
        self.require(ty, if may_be_unsized { quote!(__Described) } else { quote!(#crate_path::Compose) });
    }

    fn visit(&mut self, ty: &Type) {
        match unwrapped(ty) {
            _ if !self.is_generic(ty) => {}
            Type::Slice(slice) => self.visit(&slice.elem),
            Type::Path(path) => {
                let first = path.path.segments.first().map(|segment| &segment.ident);
                if path.qself.is_some() || self.generics.type_params().any(|parameter| Some(&parameter.ident) == first)
                {
                    return self.require_composed(path);
                }
                let Some((name, arguments)) = name_and_arguments(ty) else { return };
                let is_itself = path.path.segments.len() == 1 && self.derived.input.ident == name;
                if is_itself || matches!(name.as_str(), "PhantomData" | "Weak") {
                    return;
                }
                self.require_of_container(&name, &arguments);
                let elements = element_types(ty);
                for inner in if elements.is_empty() { arguments } else { elements } {
                    self.visit(inner);
                }
            }
            _ => element_types(ty).into_iter().for_each(|part| self.visit(part)),
        }
    }

    /// Adds the bounds that a collection needs on its keys and hasher, which a struct seldom declares itself.
    fn require_of_container(&mut self, name: &str, arguments: &[&Type]) {
        let Some(key) = arguments.first() else { return };
        let hasher = match name {
            "BTreeMap" | "BTreeSet" | "BinaryHeap" => return self.require(key, quote!(::core::cmp::Ord)),
            "Range" | "RangeInclusive" => return self.require(key, quote!(::core::cmp::PartialOrd)),
            "HashSet" | "IndexSet" => arguments.get(1),
            "HashMap" | "IndexMap" => arguments.get(2),
            _ => return,
        };
        self.require(key, quote!(::core::cmp::Eq + ::core::hash::Hash));
        if let Some(hasher) = hasher {
            self.require(hasher, quote!(::core::hash::BuildHasher + ::core::default::Default));
        }
    }
}
