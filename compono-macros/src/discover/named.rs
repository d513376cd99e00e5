//! Resolves the paths that the call names, and explains those that lead nowhere.

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, PathArguments, Type};

use super::input::WrittenPath;
use super::reach::Discovery;
use super::resolve::qualify::{Qualifier, absolute, parameters_of};
use super::resolve::{Definition, ItemRef, Namespace};
use super::source::ModuleId;
use super::source::items::ItemKind;
use super::{BY_HAND_FOR_TRAITS, BY_HAND_FOR_TYPES};
use crate::errors::error;
use crate::syntax::{last_name, unraw};

impl Discovery {
    /// Whether the path starts in the calling crate.
    pub(super) fn is_own(&mut self, path: &WrittenPath) -> bool {
        let own = self.resolver.sources.crates[0].package.clone();
        !path.is_absolute && self.resolver.sources.locator.dependency(&own, &unraw(&path.segments[0])).is_none()
    }

    pub(super) fn resolve_written(&mut self, path: &WrittenPath) -> syn::Result<Definition> {
        let mut written = if self.is_own(path) { Vec::new() } else { vec![String::new()] };
        let mut found = None;
        for segment in &path.segments {
            written.push(unraw(segment));
            found = Some(match self.resolver.resolve(self.resolver.caller, &written, Namespace::Types) {
                Ok(Some(Definition::Std(_) | Definition::Primitive(_))) => {
                    return error(
                        segment,
                        format!(
                            "std's source is not read. For a type, {BY_HAND_FOR_TYPES}. For a trait, {BY_HAND_FOR_TRAITS}"
                        ),
                    );
                }
                Ok(Some(next)) => next,
                Ok(None) if path.is_glob && self.may_be_macro_made(found.as_ref(), &unraw(segment)) => {
                    return Ok(Definition::Unread(written));
                }
                Ok(None) => return error(segment, self.explain_absence(found, &unraw(segment))),
                Err(reason) => return error(segment, cannot_be_served(&unraw(segment), &reason)),
            });
        }
        found.ok_or_else(|| syn::Error::new(path.last().span(), "name an item"))
    }

    /// Whether the source has no trace of the name, nor of one like it.
    fn may_be_macro_made(&mut self, owner: Option<&Definition>, name: &str) -> bool {
        let Some(&Definition::Module(module)) = owner else { return false };
        self.resolver.sources.scope(module).is_ok_and(|scope| scope.named(name).is_empty())
            && self.closest_export(module, name).is_none()
    }

    fn explain_absence(&mut self, owner: Option<Definition>, name: &str) -> String {
        let module = match owner {
            Some(Definition::Module(module)) => module,
            Some(_) => return format!("`{name}` is inside something that is no module; name the type or trait itself"),
            None => return format!("`{name}` is neither a dependency of this crate nor in scope here"),
        };
        let module_name = self.resolver.sources.modules[module].name.clone();
        if let Ok(Some(_)) = self.resolver.member(module, name, Namespace::Types, module) {
            return format!(
                "`{name}` is private in `{module_name}`; name it by a public path, or call `discover!` inside that module"
            );
        }
        let scope = self.resolver.sources.scope(module).unwrap_or_default();
        if scope.named(name).iter().any(|entry| !self.resolver.sources.is_compiled(module, &entry.item)) {
            return format!("`{name}` is behind a `cfg` that is off; turn its feature on in Cargo.toml");
        }
        let is_mentioned = |body: &proc_macro2::Group| crate::syntax::mentions(body.stream(), name);
        if let Some(call) = scope.macro_calls.iter().find(|call| call.body().is_some_and(is_mentioned)) {
            return made_by_macro(name, &call.name);
        }
        let hint = self.closest_export(module, name).map(|close| format!("; did you mean `{close}`?"));
        let other = ". Check the spelling; a function, or an item that a macro made, cannot be discovered".to_owned();
        format!("`{module_name}` has no type, trait or module `{name}`{}", hint.unwrap_or(other))
    }

    fn closest_export(&mut self, module: ModuleId, name: &str) -> Option<String> {
        let exports = self.resolver.exports_of(module).into_iter().map(|(export, _)| export);
        let scored = exports.map(|export| (strsim::osa_distance(&export.to_lowercase(), &name.to_lowercase()), export));
        scored.min().filter(|(distance, _)| *distance <= name.len().div_ceil(3)).map(|(_, export)| export)
    }

    /// Serves what one of the call's paths names.
    pub(super) fn add_named(&mut self, path: &WrittenPath, definition: &Definition) -> syn::Result<()> {
        let (at, name) = (path.last(), unraw(path.last()));
        let item = match definition {
            Definition::Module(module) if path.is_glob => {
                self.resolver.sources.scope(*module).or_else(|reason| error(at, cannot_be_served(&name, &reason)))?;
                for (_, export) in self.resolver.exports_of(*module) {
                    self.add_exported(&export);
                }
                return Ok(());
            }
            // A macro may have made this module. It gives nothing, and the compiler checks that it exists.
            Definition::Unread(_) if path.is_glob => {
                let (root, segments) = (path.is_absolute.then(|| quote!(::)), &path.segments);
                self.checks_at_call.extend(quote!(#[allow(unused_imports)] use #root #(#segments::)* {};));
                return Ok(());
            }
            _ if path.is_glob => return error(at, format!("`{name}` is no module; name it without `::*`")),
            Definition::Module(_) => {
                return error(at, format!("`{name}` is a module; write `{name}::*` for all of its items"));
            }
            Definition::Item(item) => item,
            Definition::MacroMade(made) => return error(at, made_by_macro(&name, &made.by)),
            _ => return error(at, cannot_be_served(&name, "its source cannot be read, so a macro may have made it")),
        };
        if self.skipped.contains(definition) {
            return error(at, format!("`{name}` is both named and in `skip(..)`; keep one"));
        }
        let arguments = self.qualified_arguments(path)?;
        let result = match item.item.kind {
            ItemKind::Trait => {
                arguments.iter().flat_map(|list| &list.args).for_each(|argument| {
                    if let GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) = argument
                    {
                        self.reach(ty, &[]);
                    }
                });
                self.named_traits.push(item.clone());
                self.reach_trait(item).map_err(|reason| {
                    format!("`{name}` cannot get a double: {reason}. Without discovery, {BY_HAND_FOR_TRAITS}")
                })
            }
            _ => self.add_type(item, arguments, Some(at)).map_err(|reason| cannot_be_served(&name, &reason)),
        };
        result.or_else(|message| error(at, message))
    }

    fn qualified_arguments(&mut self, path: &WrittenPath) -> syn::Result<Option<syn::AngleBracketedGenericArguments>> {
        let Some(written) = &path.arguments else { return Ok(None) };
        let caller = self.resolver.caller;
        let mut qualifier = Qualifier::new(&mut self.resolver, caller, Vec::new());
        // An argument may be a double that this very call makes.
        qualifier.is_lenient = true;
        let qualified = qualifier.apply(written, VisitMut::visit_angle_bracketed_generic_arguments_mut);
        let mut qualified = qualified.or_else(|reason| error(written, reason.to_string()))?;
        qualifier.is_lenient = false;
        DoublesArguments { qualifier, is_inside: false }.visit_angle_bracketed_generic_arguments_mut(&mut qualified);
        Ok(Some(qualified))
    }

    /// An item of a glob counts as reached, so it never breaks the build.
    fn add_exported(&mut self, definition: &Definition) {
        match definition {
            Definition::Item(item) if item.item.kind == ItemKind::Trait => drop(self.reach_trait(item)),
            Definition::Item(item) => drop(self.add_type(item, None, None)),
            Definition::MacroMade(_) => {
                if let Ok(path) = self.resolver.public_path(definition) {
                    let path = absolute(&path);
                    self.reach(&syn::parse_quote!(#path), &[]);
                }
            }
            _ => {}
        }
    }

    fn add_type(
        &mut self,
        item: &ItemRef,
        arguments: Option<syn::AngleBracketedGenericArguments>,
        named_at: Option<&proc_macro2::Ident>,
    ) -> Result<(), super::Reason> {
        let parameters = parameters_of(&item.item);
        let is_generic = arguments.is_none() && parameters.params.len() > parameters.lifetimes().count();
        if is_generic && item.item.kind != ItemKind::Alias {
            self.generic_items.push(item.clone());
        }
        let arguments = arguments.map_or(PathArguments::None, PathArguments::AngleBracketed);
        let ty: Type = match Qualifier::new(&mut self.resolver, item.module, Vec::new()).item_type(item, arguments) {
            Err(_) if is_generic && item.item.kind != ItemKind::Alias => return Ok(()),
            ty => ty?,
        };
        self.named_types.extend(named_at.map(|at| (super::type_key::key(&ty), at.span())));
        self.reach(&ty, &[]);
        Ok(())
    }
}

/// A double is not in the source, so it was left as written. This qualifies those of its arguments that can be.
struct DoublesArguments<'a> {
    qualifier: Qualifier<'a>,
    is_inside: bool,
}

impl VisitMut for DoublesArguments<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let was_inside = self.is_inside;
        if was_inside && let Ok(qualified) = self.qualifier.ty(ty) {
            return *ty = qualified;
        }
        self.is_inside |= matches!(ty, Type::Path(it) if last_name(&it.path).ends_with("Double"));
        visit_mut::visit_type_mut(self, ty);
        self.is_inside = was_inside;
    }
}

pub(super) fn cannot_be_served(name: &str, reason: impl std::fmt::Display) -> String {
    format!("`{name}` cannot be discovered: {reason}. Without discovery, {BY_HAND_FOR_TYPES}")
}

fn made_by_macro(name: &str, by: &str) -> String {
    format!(
        "`{name}` is made by the macro `{by}!`, which discovery does not expand. Name something that holds it, or its \
         module with `::*`, and it composes through serde, a conversion or `Default`. Otherwise {BY_HAND_FOR_TYPES}. \
         For a trait, {BY_HAND_FOR_TRAITS}"
    )
}
