//! Finds the blanket impls that already give a double a trait, and would clash with an impl of its own.

use syn::visit_mut::VisitMut;
use syn::{ItemImpl, Path, Type};

use super::std_traits;
use crate::discover::reach::Discovery;
use crate::discover::resolve::qualify::{Qualifier, absolute, kept, segments};
use crate::discover::resolve::{Definition, ItemRef, Namespace};
use crate::discover::source::ModuleId;
use crate::double::discovered::DoubledTrait;
use crate::syntax::{is_punct, is_word, trait_bounds, where_bounds};

/// The traits that one double has, by their qualified paths.
pub(super) struct ImplementedTraits(Vec<Vec<String>>);

impl ImplementedTraits {
    /// Whether the double meets the bounds of a blanket impl of `blanket`.
    pub(super) fn has_all(&self, needs: &[Path], blanket: &DoubledTrait) -> bool {
        let own = blanket.options.remote.as_ref().map(segments);
        needs.iter().all(|need| {
            std_traits::is_universal(need) || self.0.contains(&segments(need)) && Some(segments(need)) != own
        })
    }
}

impl Discovery {
    pub(super) fn implemented_traits(&mut self, root: &DoubledTrait, supertraits: &[ItemRef]) -> ImplementedTraits {
        let others: Vec<_> = supertraits.iter().flat_map(|item| self.restated(item)).collect();
        let mut paths = Vec::from_iter(root.options.remote.as_ref().map(segments));
        for doubled in others.iter().map(|restated| &restated.doubled).chain([root]) {
            for bound in doubled.bounds_on_self() {
                let implied: &[&str] = match &*crate::syntax::last_name(&bound.path) {
                    "Error" => &["std::fmt::Display", "std::string::ToString"],
                    "Display" => &["std::string::ToString"],
                    "Eq" | "PartialOrd" => &["std::cmp::PartialEq"],
                    "Ord" => &["std::cmp::PartialEq", "std::cmp::Eq", "std::cmp::PartialOrd"],
                    _ => &[],
                };
                paths.extend(
                    implied
                        .iter()
                        .map(|path| segments(&absolute(&Vec::from_iter(path.split("::").map(str::to_owned))))),
                );
                paths.push(segments(&bound.path));
            }
        }
        ImplementedTraits(paths)
    }

    /// The bounds of each `impl<T: ..> Trait for T` in the trait's module, the one around it, or one inside it.
    pub(super) fn blankets(&mut self, item: &ItemRef) -> Vec<Vec<Path>> {
        let mut modules = vec![item.module];
        modules.extend(self.resolver.sources.modules[item.module].parent);
        modules.extend(self.resolver.sources.children_mentioning(item.module, &item.item.name));
        let mut found = Vec::new();
        for module in modules {
            for block in self.resolver.sources.scope(module).iter().flat_map(|scope| &scope.impls) {
                let is_generic = block.tokens.iter().take(3).any(|token| is_punct(token, '<'));
                if is_generic
                    && block.tokens.iter().any(|token| is_word(token, &item.item.name))
                    && !matches!(self.resolver.sources.attributes(module, &block.attributes), Ok(None))
                {
                    found.extend(block.parse_head().and_then(|head| self.blanket(item, module, &head)));
                }
            }
        }
        found
    }

    fn blanket(&mut self, item: &ItemRef, module: ModuleId, head: &ItemImpl) -> Option<Vec<Path>> {
        let (Type::Path(ty), (path, _)) = (&*head.self_ty, head.trait_.as_ref()?) else { return None };
        let parameter = head.generics.type_params().find(|parameter| ty.path.is_ident(&parameter.ident))?;
        self.resolver
            .resolve(module, &segments(path), Namespace::Types)
            .ok()?
            .filter(|found| *found == Definition::Item(item.clone()))?;
        let bounds =
            [trait_bounds(&parameter.bounds), where_bounds(&head.generics, &parameter.ident.to_string())].concat();
        let mut qualifier = Qualifier::new(&mut self.resolver, module, kept(&head.generics));
        // A bound that the caller cannot name is one that the double lacks.
        let needed = bounds.into_iter().filter(|bound| bound.maybe.is_none());
        needed.map(|bound| Some(qualifier.apply(bound, VisitMut::visit_trait_bound_mut).ok()?.path)).collect()
    }
}
