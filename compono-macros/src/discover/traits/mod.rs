//! Gives each trait that is reached a double, through the code of `#[double]`.

mod async_trait;
mod blanket;
mod demand;
mod restate;
mod std_traits;

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Path, Type};

use super::Reason;
use super::reach::Discovery;
use super::resolve::qualify::{absolute, segments};
use super::resolve::{Definition, ItemRef};
use super::source::items::{ItemKind, Visibility};
use crate::double::discovered::{self, DoubleOptions, DoubledTrait};
use crate::syntax::unraw;

/// How many supertraits a trait may have, at all depths.
const MAX_SUPERTRAITS: usize = 256;

#[derive(Default)]
pub(super) struct Traits {
    restated: HashMap<usize, Result<Rc<Restated>, Reason>>,
    /// Each trait that was reached, and why it has no double if it has none.
    reached: Vec<(ItemRef, Result<(), Reason>)>,
    blankets: HashMap<usize, Vec<blanket::Blanket>>,
    /// Those whose double other generated code needs.
    required: Vec<ItemRef>,
    /// Those that get code.
    emitted: Vec<ItemRef>,
    /// The traits that the call itself declares.
    joined: Vec<DoubledTrait>,
}

/// A trait in terms that the caller can write.
struct Restated {
    doubled: DoubledTrait,
    /// Whether it has a `#[double]` of its own.
    is_annotated: bool,
}

impl Discovery {
    pub(super) fn reach_trait(&mut self, item: &ItemRef) -> Result<(), Reason> {
        if let Some((_, known)) = self.traits.reached.iter().find(|(known, _)| known == item) {
            return known.clone();
        }
        if self.skipped.contains(&Definition::Item(item.clone())) {
            return Ok(());
        }
        let hierarchy = self
            .restated(item)
            .and_then(|root| Ok((root.clone(), self.checked_supertraits(&root.doubled, Some(item))?.0)));
        self.traits.reached.push((item.clone(), hierarchy.as_ref().map(drop).map_err(Clone::clone)));
        let (root, supertraits) = hierarchy?;
        self.reach_signatures(&root.doubled);
        supertraits.iter().for_each(|supertrait| _ = self.reach_trait(supertrait));
        Ok(())
    }

    pub(super) fn join(&mut self, name: &Ident, parts: &[ItemRef]) -> Result<(), Reason> {
        let mut paths = Vec::new();
        for part in parts {
            self.reach_trait(part)?;
            paths.push(absolute(&self.resolver.public_path(&Definition::Item(part.clone()))?));
        }
        let head = syn::parse_quote!(pub trait #name: #(#paths)+* {});
        let options = DoubleOptions {
            remote: Some(syn::parse_quote!(#name)),
            object_marker: Some(quote!(__Here)),
            ..self.double_options()
        };
        let doubled =
            DoubledTrait::new(head, options, discovered::text_hash(&unraw(name))).map_err(|error| error.to_string())?;
        self.checked_supertraits(&doubled, None)?;
        self.traits.joined.push(doubled);
        Ok(())
    }

    fn double_options(&self) -> DoubleOptions {
        DoubleOptions { crate_path: self.crate_path.clone(), is_discovered: true, ..DoubleOptions::default() }
    }

    /// A name for the double of a trait that has no parameters and no associated types.
    pub(super) fn plain_double(&mut self, item: &ItemRef) -> Option<Type> {
        self.reach_trait(item).ok()?;
        let root = self
            .restated(item)
            .ok()
            .filter(|root| !root.is_annotated && root.doubled.head.generics.params.is_empty())?;
        let mut all = self.supertraits(&root.doubled).ok()?;
        all.push(item.clone());
        let has_types =
            |restated: Rc<Restated>| !restated.doubled.types.is_empty() || !std_traits::has_no_types(&restated.doubled);
        if all.iter().any(|item| self.restated(item).is_ok_and(has_types)) {
            return None;
        }
        self.require_double(item);
        let alias = format_ident!("__Double{}", self.traits.reached.iter().position(|(known, _)| known == item)?);
        Some(syn::parse_quote!(#alias))
    }

    /// The supertraits that have source, and which of those and of the trait itself come by a blanket impl.
    fn checked_supertraits(
        &mut self,
        root: &DoubledTrait,
        item: Option<&ItemRef>,
    ) -> Result<(Vec<ItemRef>, Vec<ItemRef>), Reason> {
        let (supertraits, mut by_blanket) = (self.supertraits(root)?, Vec::new());
        let all = Vec::from_iter(supertraits.iter().chain(item).cloned());
        let hierarchy = self.hierarchy(root, all.clone());
        for item in all {
            by_blanket.extend(self.comes_by_blanket(&item, &hierarchy, 0)?.then_some(item));
        }
        Ok((supertraits, by_blanket))
    }

    /// The supertraits that have source, at any depth. Fails unless a double can implement them all, and std's.
    fn supertraits(&mut self, root: &DoubledTrait) -> Result<Vec<ItemRef>, Reason> {
        let paths =
            |doubled: &DoubledTrait| Vec::from_iter(doubled.bounds_on_self().iter().map(|bound| bound.path.clone()));
        let (mut found, mut pending) = (Vec::new(), paths(root));
        while let Some(path) = pending.pop() {
            let name = crate::syntax::last_name(&path);
            match self.item(&path).filter(|item| item.item.kind == ItemKind::Trait) {
                Some(item) if found.contains(&item) => {}
                Some(_) if found.len() == MAX_SUPERTRAITS => {
                    return Err(format!("it has over {MAX_SUPERTRAITS} supertraits").into());
                }
                Some(item) => {
                    let restated = self
                        .restated(&item)
                        .map_err(|reason| reason.reworded(|why| format!("in its supertrait `{name}`, {why}")))?;
                    pending.extend(paths(&restated.doubled));
                    found.push(item);
                }
                None if std_traits::is_provided(&path) || std_traits::restated(&path).is_some() => {}
                None => return Err(format!("a double cannot implement its supertrait `{name}`").into()),
            }
        }
        Ok(found)
    }

    fn reach_signatures(&mut self, doubled: &DoubledTrait) {
        let names = |generics: &syn::Generics| {
            Vec::from_iter(generics.params.iter().map(super::resolve::qualify::parameter_name))
        };
        let outer = [names(&doubled.head.generics), vec!["Self".to_owned()]].concat();
        for method in &doubled.methods {
            let (signature, mut parameters) = (&method.signature, outer.clone());
            parameters.extend(names(&signature.generics));
            let inputs = crate::syntax::typed_inputs(signature).into_iter().map(|input| &*input.ty);
            inputs.chain(crate::syntax::return_type(signature)).for_each(|ty| self.reach(ty, &parameters));
        }
    }

    /// The name before `Double`. Where traits share one, only a trait that the call names keeps it.
    fn double_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (item, _) in &self.traits.reached {
            let is_rival = |other: &ItemRef| other != item && other.item.name == item.item.name;
            let has_rival = match self.named_traits.contains(item) {
                true => self.named_traits.iter().any(is_rival),
                false => self.traits.reached.iter().any(|(other, _)| is_rival(other)),
            };
            let (mut name, mut modules) =
                (item.item.name.clone(), self.resolver.sources.ancestry(item.module).into_iter());
            let is_joined = |name: &str| self.traits.joined.iter().any(|joined| joined.head.ident == name);
            while has_rival && name == item.item.name || names.contains(&name) || is_joined(&name) {
                let module = modules.next().map_or("other", |module| &self.resolver.sources.modules[module].name);
                let capitalised = |word: &str| {
                    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
                };
                name.insert_str(0, &module.split('_').map(capitalised).collect::<String>());
            }
            names.push(name);
        }
        names
    }

    pub(super) fn emit_doubles(&mut self) -> TokenStream {
        let mut code = TokenStream::new();
        let (reached, names) = (self.traits.reached.clone(), self.double_names());
        let needed = self.needed_doubles(&names);
        let emitted = reached.iter().zip(&needed).filter(|((_, outcome), needed)| **needed && outcome.is_ok());
        self.traits.emitted = emitted.map(|((item, _), _)| item.clone()).collect();
        for (at, ((item, outcome), name)) in reached.into_iter().zip(names).enumerate().filter(|(at, _)| needed[*at]) {
            let (alias, double) = (format_ident!("__Double{at}"), format_ident!("{name}Double"));
            match outcome.and_then(|()| self.restated(&item)) {
                Ok(restated) if restated.is_annotated => {}
                Ok(restated) => {
                    let mut root = restated.doubled.clone();
                    root.head.ident = format_ident!("{name}");
                    root.options.object_marker = Some(quote!(__Here));
                    if item.item.visibility != Visibility::Public {
                        root.head.vis = syn::parse_quote!(pub(crate));
                    }
                    let is_plain = root.head.generics.params.is_empty() && root.types.is_empty();
                    code.extend(self.emit_double(root, Some(&item)));
                    code.extend(is_plain.then(|| quote!(type #alias = #double;)));
                }
                Err(reason) => {
                    code.extend(placeholder(&double, &format!("`{}` has no double, as {reason}", item.item.name)))
                }
            }
        }
        for joined in std::mem::take(&mut self.traits.joined) {
            let head = &joined.head;
            code.extend(quote!(#[doc = "Joins traits for one double."] #head));
            code.extend(self.emit_double(joined, None));
        }
        code
    }

    fn emit_double(&mut self, mut root: DoubledTrait, item: Option<&ItemRef>) -> TokenStream {
        let (_, by_blanket) = self.checked_supertraits(&root, item).unwrap_or_default();
        root.options.is_blanket = item.is_some_and(|item| by_blanket.contains(item));
        let mut lookup = |path: &Path| {
            let Some(item) = self.item(path) else {
                return std_traits::restated(path).and_then(|head| {
                    let options = DoubleOptions { remote: Some(path.clone()), ..self.double_options() };
                    DoubledTrait::new(head, options, discovered::text_hash(&segments(path).join("::"))).ok()
                });
            };
            let restated = self.restated(&item).ok()?;
            let mut doubled = restated.doubled.clone();
            doubled.options.is_blanket = by_blanket.contains(&item);
            let has_double = self.traits.emitted.contains(&item);
            doubled.options.object_marker =
                if restated.is_annotated { Some(quote!(())) } else { has_double.then(|| quote!(__Here)) };
            Some(doubled)
        };
        let (code, object) = discovered::emit(root, &mut lookup);
        object.iter().for_each(|object| self.check_for_clash(&quote!(Box<#object>)));
        code
    }
}

/// Stands where the double would, so that a use of it says why there is none.
fn placeholder(double: &Ident, reason: &str) -> TokenStream {
    quote! {
        #[doc = #reason]
        #[deprecated = #reason]
        pub struct #double(());
        impl __Discovered<__Here> for #double {
            const __SHAPE: &'static __Shape = &__Shape::new(__Kind::Enum, "", &[], &[]).discovered(#reason);
        }
    }
}
