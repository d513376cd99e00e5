//! Finds the blanket impls that already give a double a trait, and would clash with an impl of its own.

use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{ItemImpl, Path, Type};

use super::std_traits;
use crate::discover::Reason;
use crate::discover::reach::Discovery;
use crate::discover::resolve::qualify::{Qualifier, kept, segments};
use crate::discover::resolve::std_names::lists;
use crate::discover::resolve::{Definition, ItemRef, Namespace};
use crate::discover::source::ModuleId;
use crate::double::discovered::DoubledTrait;
use crate::syntax::{bounds_on, is_punct, is_word, last_name, mentions, parameter_bounds};

/// How many blanket impls in a row are followed.
const MAX_DEPTH: usize = 4;
/// The traits that std's own blanket impls may give a double.
const FROM_STD: &str = "Borrow BorrowMut From Into IntoFuture IntoIterator ToOwned TryFrom TryInto";

/// An `impl<T: ..> Trait for T`.
#[derive(Clone)]
pub(super) struct Blanket {
    /// The bounds of `T`, qualified.
    needs: Vec<Path>,
    /// Whether it has no other condition.
    is_simple: bool,
    /// Whether it has other type parameters. Another crate could then make it apply to a generic double.
    is_generic: bool,
}

/// The traits that one double is asked to have.
pub(super) struct Hierarchy {
    items: Vec<ItemRef>,
    /// Those of std, by name.
    names: Vec<String>,
    /// Each bound as it is written, with its arguments.
    bounds: Vec<String>,
}

impl Discovery {
    /// `items` are the root, if it has source, and its supertraits.
    pub(super) fn hierarchy(&mut self, root: &DoubledTrait, items: Vec<ItemRef>) -> Hierarchy {
        let (all, mut names): (Vec<_>, _) = (items.iter().flat_map(|item| self.restated(item)).collect(), Vec::new());
        let mut bounds = Vec::new();
        for bound in all.iter().map(|restated| &restated.doubled).chain([root]).flat_map(DoubledTrait::bounds_on_self) {
            let name = last_name(&bound.path);
            bounds.push(bound.path.to_token_stream().to_string());
            let implied = match &*name {
                _ if self.item(&bound.path).is_some() => continue,
                "Error" | "Display" => "Display ToString",
                "Eq" | "PartialOrd" => "PartialEq",
                "Ord" => "PartialEq Eq PartialOrd",
                _ => "",
            };
            names.extend(implied.split(' ').map(str::to_owned).chain([name]));
        }
        Hierarchy { items, names, bounds }
    }

    /// Whether a blanket impl gives the double this trait. Fails if only the compiler could tell.
    pub(super) fn comes_by_blanket(
        &mut self,
        item: &ItemRef,
        double: &Hierarchy,
        depth: usize,
    ) -> Result<bool, Reason> {
        let unclear = || Err(format!("a blanket impl of `{}` may clash with a double's", item.item.name).into());
        for Blanket { needs, is_simple, is_generic } in self.blankets(item) {
            let (mut has_all, mut is_certain) = (true, is_simple && depth < MAX_DEPTH);
            for need in &needs {
                is_certain &= !has_arguments(need) || double.bounds.contains(&need.to_token_stream().to_string());
                has_all &= match self.item(need) {
                    Some(need) if need == *item => false,
                    Some(need) => {
                        double.items.contains(&need)
                            || depth == MAX_DEPTH
                            || self.comes_by_blanket(&need, double, depth + 1)?
                    }
                    None if std_traits::is_universal(need) || double.names.contains(&last_name(need)) => true,
                    None => {
                        let may_have = lists(FROM_STD, &last_name(need));
                        is_certain &= !may_have;
                        may_have
                    }
                };
            }
            match (has_all, is_certain) {
                (true, true) => return Ok(true),
                (true, false) => return unclear(),
                (false, _) if is_generic && depth == 0 && needs.iter().any(has_arguments) && !is_plain(item) => {
                    return unclear();
                }
                (false, _) => {}
            }
        }
        Ok(false)
    }

    /// Those in the trait's module, the one around it, or one inside it.
    fn blankets(&mut self, item: &ItemRef) -> Vec<Blanket> {
        if let Some(known) = self.traits.blankets.get(&item.id()) {
            return known.clone();
        }
        let (name, mut modules, mut found) = (&item.item.name, vec![item.module], Vec::new());
        modules.extend(self.resolver.sources.modules[item.module].parent);
        modules.extend(self.resolver.sources.children_mentioning(item.module, name));
        for module in modules {
            let Ok(scope) = self.resolver.sources.scope(module) else { continue };
            let imports = scope.entries.iter().filter_map(|(_, entry)| entry.import.as_ref());
            let names = Vec::from_iter(
                imports.filter(|import| import.path.last() == Some(name)).map(|import| &import.name).chain([name]),
            );
            for call in
                scope.macro_calls.iter().filter(|call| call.body().is_some_and(|body| mentions(body.stream(), name)))
            {
                if self.resolver.sources.writes_blanket_impl(module, call) {
                    found.push(Blanket { needs: Vec::new(), is_simple: false, is_generic: false });
                }
            }
            for block in &scope.impls {
                if block.tokens.iter().take(3).any(|token| is_punct(token, '<'))
                    && block.tokens.iter().any(|token| names.iter().any(|name| is_word(token, name)))
                    && !matches!(self.resolver.sources.attributes(module, &block.attributes), Ok(None))
                {
                    found.extend(block.parse_head().and_then(|head| self.blanket(item, module, &head)));
                }
            }
        }
        self.traits.blankets.insert(item.id(), found.clone());
        found
    }

    fn blanket(&mut self, item: &ItemRef, module: ModuleId, head: &ItemImpl) -> Option<Blanket> {
        let (Type::Path(ty), (path, _), generics) = (&*head.self_ty, head.trait_.as_ref()?, &head.generics) else {
            return None;
        };
        let parameter = generics.type_params().find(|parameter| ty.path.is_ident(&parameter.ident))?;
        self.resolver
            .resolve(module, &segments(path), Namespace::Types)
            .ok()?
            .filter(|found| *found == Definition::Item(item.clone()))?;
        let name = parameter.ident.to_string();
        let bounds = parameter_bounds(generics, parameter);
        let mut qualifier = Qualifier::new(&mut self.resolver, module, kept(generics));
        qualifier.is_lenient = true;
        let needed = bounds.into_iter().filter(|bound| bound.maybe.is_none());
        let needs: Vec<Path> = needed
            .filter_map(|bound| Some(qualifier.apply(bound, VisitMut::visit_trait_bound_mut).ok()?.path))
            .collect();
        let is_generic = generics.params.len() - generics.lifetimes().count() > 1;
        let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let is_simple =
            !is_generic && !has_arguments(path) && predicates.all(|predicate| bounds_on(predicate, &name).is_some());
        Some(Blanket { needs, is_simple, is_generic })
    }
}

fn has_arguments(path: &Path) -> bool {
    path.segments.iter().any(|segment| !segment.arguments.is_none())
}

fn is_plain(item: &ItemRef) -> bool {
    crate::discover::resolve::qualify::parameters_of(&item.item).type_params().next().is_none()
}
