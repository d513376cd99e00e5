//! Infers the bounds of a generic type: on the parameters and projections that get composed.
//! Bounds on whole field types would overflow on `Tree<T>`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Type};

use super::parse::{Body, FieldOption, Model};
use crate::describe::parts;
use crate::syntax::{bare, mentions, spelling, trait_bounds, where_bounds};

pub(super) fn predicates(model: &Model<'_>) -> Vec<TokenStream> {
    let generics = &model.input.generics;
    let mut inference = Inference { model, generics, predicates: Vec::new() };
    if let Some(bound) = &model.bound {
        for predicate in bound {
            inference.predicates.push(predicate.to_token_stream());
        }
    }
    if generics.params.is_empty() {
        return inference.predicates;
    }
    inference.predicates.push(quote!(Self: 'static));
    let records = match (&model.bound, &model.body) {
        (Some(_), _) => &[][..],
        (None, Body::Constructed(..)) => {
            generics.type_params().for_each(|parameter| inference.require_composed(&parameter.ident));
            &[][..]
        }
        (None, Body::Struct(record)) => std::slice::from_ref(record),
        (None, Body::Enum(variants)) => variants,
    };
    for record in records {
        for field in &record.fields {
            match field.option {
                _ if field.is_composed() => inference.visit(field.ty),
                Some(FieldOption::Default) => inference.require(field.ty, quote!(::core::default::Default)),
                _ => {}
            }
        }
    }
    inference.predicates
}

struct Inference<'a> {
    model: &'a Model<'a>,
    generics: &'a Generics,
    predicates: Vec<TokenStream>,
}

impl Inference<'_> {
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
        let (runtime, name) = (&self.model.runtime.0, ty.to_token_stream().to_string());
        let mut bounds = where_bounds(self.generics, &name);
        if let Some(parameter) = self.generics.type_params().find(|parameter| parameter.ident == name) {
            bounds.append(&mut trait_bounds(&parameter.bounds));
        }
        let may_be_unsized = bounds.iter().any(|bound| bound.maybe.is_some());
        self.require(ty, if may_be_unsized { quote!(__Described) } else { quote!(#runtime::Compose) });
    }

    fn visit(&mut self, ty: &Type) {
        match bare(ty) {
            _ if !self.is_generic(ty) => {}
            Type::Slice(slice) => self.visit(&slice.elem),
            Type::Path(path) => {
                let first = path.path.segments.first().map(|segment| &segment.ident);
                if path.qself.is_some() || self.generics.type_params().any(|parameter| Some(&parameter.ident) == first)
                {
                    return self.require_composed(path);
                }
                let Some((name, arguments)) = spelling(ty) else { return };
                let is_itself = path.path.segments.len() == 1 && self.model.input.ident == name;
                if is_itself || matches!(name.as_str(), "PhantomData" | "Weak") {
                    return;
                }
                self.require_of_container(&name, &arguments);
                let parts = parts(ty);
                for inner in if parts.is_empty() { arguments } else { parts } {
                    self.visit(inner);
                }
            }
            _ => parts(ty).into_iter().for_each(|part| self.visit(part)),
        }
    }

    /// What a collection needs of its keys and hasher, which a struct seldom declares.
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
