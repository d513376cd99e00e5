//! Works out `A::Event`, where the argument for `A` has its `impl` of the bounding trait beside its definition.

use syn::{GenericArgument, Generics, ImplItemType, ItemImpl, Path, Type};

use crate::discover::reach::Discovery;
use crate::discover::resolve::qualify::{Bindings, Qualifier, parameters_of, segments};
use crate::discover::resolve::{Definition, Namespace};
use crate::discover::source::ModuleId;
use crate::discover::source::items::ItemKind;
use crate::discover::type_key::key;
use crate::syntax::{is_word, parameter_bounds, unraw};

impl Discovery {
    /// Adds a binding for each associated type that is found. `generics` is written in `module`.
    pub(super) fn bind_associated_types(&mut self, module: ModuleId, generics: &Generics, bindings: &mut Bindings) {
        for parameter in generics.type_params() {
            let name = unraw(&parameter.ident);
            let Some((_, Some(GenericArgument::Type(argument)))) = bindings.iter().find(|(it, _)| *it == name).cloned()
            else {
                continue;
            };
            for bound in parameter_bounds(generics, parameter) {
                for (member, ty) in self.associated_types(&argument, module, &bound.path).unwrap_or_default() {
                    bindings.push((format!("{name}::{member}"), Some(GenericArgument::Type(ty))));
                }
            }
        }
    }

    fn associated_types(&mut self, ty: &Type, module: ModuleId, bound: &Path) -> Option<Vec<(String, Type)>> {
        let Type::Path(written) = ty else { return None };
        let item = self.item(&written.path)?;
        let (wanted, scope) = (self.plain_trait(module, bound)?, self.resolver.sources.scope(item.module).ok()?);
        let own_binding = vec![("Self".to_owned(), Some(GenericArgument::Type(ty.clone())))];
        let qualified = |discovery: &mut Discovery, ty: &Type| {
            Qualifier::new(&mut discovery.resolver, item.module, own_binding.clone()).ty(ty).ok()
        };
        let mut blocks = scope.impls.iter().filter(|it| it.tokens.iter().any(|token| is_word(token, &item.item.name)));
        let block = blocks.find(|block| {
            let Some(ItemImpl { trait_: Some((path, _)), self_ty, generics, .. }) = block.parse_head() else {
                return false;
            };
            generics.params.is_empty()
                && self.plain_trait(item.module, &path).as_ref() == Some(&wanted)
                && qualified(self, &self_ty).is_some_and(|own| key(&own) == key(ty))
                && self.resolver.is_as_written(item.module, block)
        })?;
        let members = block.members().into_iter().filter(|member| member.kind == ItemKind::Alias);
        let found = members.filter_map(|member| {
            let alias: ImplItemType = member.parse().filter(|_| self.resolver.is_as_written(item.module, &member))?;
            Some((member.name, qualified(self, &alias.ty).filter(|_| alias.generics.params.is_empty())?))
        });
        Some(found.collect())
    }

    /// A trait that takes no arguments, so that a type has only one `impl` of it.
    fn plain_trait(&mut self, module: ModuleId, path: &Path) -> Option<Definition> {
        let found = self.resolver.resolve(module, &segments(path), Namespace::Types).ok()??;
        let Definition::Item(item) = &found else { return None };
        parameters_of(&item.item).params.is_empty().then_some(found)
    }
}
