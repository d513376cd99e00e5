//! Follows types to all that they hold, and serves each once.

use std::collections::{HashMap, HashSet, VecDeque};

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type};

use super::resolve::qualify::segments;
use super::resolve::{Definition, ItemRef, Resolver};
use super::source::items::ItemKind;
use super::traits::Traits;
use super::type_key::{INEXACT, key};
use crate::hygiene::CratePath;
use crate::syntax::{pointee_object, trait_bounds, type_arguments};

/// How often a generic type may occur among the types that led to it, and how long it may be as text.
pub(super) const MAX_NESTING: usize = 3;
pub(super) const MAX_TYPE_LENGTH: usize = 2000;

#[derive(Default)]
pub(super) struct Discovery {
    pub(super) resolver: Resolver,
    pub(super) crate_path: CratePath,
    pub(super) skipped: Vec<Definition>,
    /// The types that the call names, by [`key`].
    pub(super) named_types: HashMap<String, Span>,
    pub(super) named_traits: Vec<ItemRef>,
    /// Those that were met without all their arguments. Each is served for any.
    pub(super) generic_items: Vec<ItemRef>,
    pub(super) traits: Traits,
    /// The code for each type, by [`key`].
    pub(super) impls: Vec<(String, Target, TokenStream)>,
    /// The keys of the types that grow without end.
    pub(super) growing: Vec<String>,
    /// For each type, the keys of those that hold it.
    holders: HashMap<String, Vec<String>>,
    /// Statements that fail to compile if another call serves the same type.
    pub(super) clash_checks: TokenStream,
    /// Items that go beside the call, where its own paths resolve.
    pub(super) checks_at_call: TokenStream,
    queue: VecDeque<Target>,
    seen: HashSet<String>,
    /// The items that are served for any arguments.
    served_generically: HashSet<usize>,
    /// For each generic item, the keys of the types that it is served as.
    instances: HashMap<usize, Vec<String>>,
}

/// A type to serve.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) definition: Definition,
    /// Qualified, with `'static` for every lifetime.
    pub(super) ty: Type,
    /// The generic items that led here, and this one.
    pub(super) trail: Vec<usize>,
}

pub(super) fn made_static(ty: &Type) -> Type {
    struct Static;
    impl VisitMut for Static {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime.get_or_insert_with(|| Lifetime::new("'static", Span::call_site()));
            visit_mut::visit_type_reference_mut(self, reference);
        }
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
        // These bind their own lifetimes.
        fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
        fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
        fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
            if bound.lifetimes.is_none() {
                visit_mut::visit_trait_bound_mut(self, bound);
            }
        }
    }
    let mut ty = ty.clone();
    Static.visit_type_mut(&mut ty);
    ty
}

/// Collects the paths in a type, outermost first.
#[derive(Default)]
struct Mentions {
    /// Each type, and whether it is written in full.
    types: Vec<(Type, bool)>,
    objects: Vec<syn::Path>,
    /// How many parameters, projections and opaque types were seen.
    open_parts: usize,
}

struct MentionFinder<'a>(Mentions, &'a [String]);

impl VisitMut for MentionFinder<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let (at, open_before) = (self.0.types.len(), self.0.open_parts);
        match &*ty {
            Type::Path(path)
                if path.qself.is_some() || self.1.iter().any(|name| path.path.segments[0].ident == name) =>
            {
                self.0.open_parts += 1
            }
            Type::Path(_) => self.0.types.push((ty.clone(), false)),
            Type::ImplTrait(_) => self.0.open_parts += 1,
            Type::TraitObject(object) => {
                self.0.objects.extend(trait_bounds(&object.bounds).iter().map(|bound| bound.path.clone()))
            }
            _ => {}
        }
        let is_listed = self.0.types.len() > at;
        visit_mut::visit_type_mut(self, ty);
        if is_listed {
            self.0.types[at].1 = self.0.open_parts == open_before;
        }
    }

    fn visit_expr_path_mut(&mut self, constant: &mut syn::ExprPath) {
        self.0.open_parts += usize::from(self.1.iter().any(|name| constant.path.segments[0].ident == name));
    }
}

impl Discovery {
    pub(super) fn new(crate_path: CratePath) -> Discovery {
        Discovery { crate_path, ..Discovery::default() }
    }

    /// The definition of a qualified path.
    pub(super) fn definition(&self, path: &syn::Path) -> Option<Definition> {
        self.resolver.at_public_path(&segments(path)).cloned()
    }

    pub(super) fn item(&self, path: &syn::Path) -> Option<ItemRef> {
        if let Some(Definition::Item(item)) = self.definition(path) { Some(item) } else { None }
    }

    pub(super) fn is_visible(&self, item: &ItemRef) -> bool {
        self.resolver.sources.is_visible(&item.item.visibility, item.module, self.resolver.caller)
    }

    pub(super) fn reach(&mut self, ty: &Type, parameters: &[String]) {
        self.reach_from(ty, parameters, None);
    }

    /// Offers doubles for the trait objects in a qualified type.
    pub(super) fn reach_objects(&mut self, ty: &Type) {
        let mut finder = MentionFinder(Mentions::default(), &[]);
        finder.visit_type_mut(&mut ty.clone());
        for object in &finder.0.objects {
            self.item(object).inspect(|item| _ = self.reach_trait(item));
        }
    }

    /// Queues the types and traits in a qualified type. `parameters` are the generic ones in scope.
    pub(super) fn reach_from(&mut self, ty: &Type, parameters: &[String], holder: Option<&Target>) {
        let trail = holder.map_or(&[][..], |holder| &holder.trail);
        let holder_key = holder.map(|holder| key(&holder.ty));
        let mut finder = MentionFinder(Mentions::default(), parameters);
        finder.visit_type_mut(&mut ty.clone());
        for object in &finder.0.objects {
            if let Some(item) = self.item(object) {
                self.require_double(&item);
            }
        }
        for (ty, is_complete) in finder.0.types {
            let Type::Path(path) = &ty else { continue };
            let Some(definition) = self.definition(&path.path).or_else(|| self.left_out_pointee(&ty)) else { continue };
            let trail = match &definition {
                _ if self.skipped.contains(&definition) => continue,
                Definition::Item(item) if !is_complete => {
                    let is_parameter = |argument: &&Type| parameters.contains(&argument.to_token_stream().to_string());
                    if trail.contains(&item.id()) && !type_arguments(&path.path).iter().all(is_parameter) {
                        self.growing.extend(holder_key.clone());
                    }
                    self.generic_items.extend((item.item.kind != ItemKind::Trait).then(|| item.clone()));
                    continue;
                }
                Definition::Item(item) if self.served_generically.contains(&item.id()) => continue,
                Definition::Item(item) if !path.path.segments.iter().all(|segment| segment.arguments.is_none()) => {
                    // One that may be another's twin under a second spelling is left out.
                    let (own, others) = (key(&ty), self.instances.entry(item.id()).or_default());
                    let may_clash = |other: &String| own.contains(INEXACT) || other.contains(INEXACT);
                    if item.item.kind != ItemKind::Trait && !others.contains(&own) {
                        if others.iter().any(may_clash) {
                            continue;
                        }
                        others.push(own);
                    } else if own.contains(INEXACT) && item.item.kind == ItemKind::Trait {
                        continue;
                    }
                    [trail, &[item.id()]].concat()
                }
                Definition::Item(_) => Vec::new(),
                Definition::MacroMade(made) if made.is_plain_type => Vec::new(),
                _ => continue,
            };
            let key = key(&ty);
            self.holders.entry(key.clone()).or_default().extend(holder_key.clone());
            if self.seen.insert(key) {
                self.queue.push_back(Target { definition, ty: made_static(&ty), trail });
            }
        }
    }

    /// The trait behind a pointer, if it has no double. A request for that pointer then says why.
    fn left_out_pointee(&mut self, ty: &Type) -> Option<Definition> {
        let object = pointee_object(ty)?;
        let item = trait_bounds(&object.bounds).iter().find_map(|bound| self.item(&bound.path))?;
        self.reach_trait(&item).is_err().then_some(Definition::Item(item))
    }

    /// The compiler cannot even drop a value that grows without end, so no code may build one, or anything that holds it.
    pub(super) fn leave_out_growing_types(&mut self) {
        let mut done = HashSet::new();
        while let Some(growing) = self.growing.pop() {
            self.growing.extend(self.holders.remove(&growing).unwrap_or_default());
            if !done.insert(growing.clone()) {
                continue;
            }
            if let Some(at) = self.impls.iter().position(|(key, ..)| *key == growing) {
                let (_, target, _) = self.impls.remove(at);
                // One that was served for any arguments has no type to write an impl for.
                if self.seen.contains(&growing) {
                    self.leave_out(&target, "it holds a generic type whose arguments grow without end".into());
                }
            }
        }
    }

    /// Serves all that was reached, and all that this reaches in turn.
    pub(super) fn serve_types(&mut self) {
        let (mut next_generic, mut tried) = (0, HashSet::new());
        loop {
            while let Some(target) = self.queue.pop_front() {
                self.serve(&target);
            }
            let Some(item) = self.generic_items.get(next_generic).cloned() else { return };
            next_generic += 1;
            let instances = self.instances.get(&item.id()).map_or(&[][..], |keys| keys);
            // Beside impls for some arguments, it can be served only for doubles, which those do not have.
            let (is_for_doubles, has_double) =
                (!instances.is_empty(), instances.iter().any(|key| key.contains("Double")));
            if tried.insert(item.id()) && !has_double && !self.skipped.contains(&Definition::Item(item.clone())) {
                self.served_generically.extend((!is_for_doubles).then_some(item.id()));
                self.serve_generically(&item, is_for_doubles);
            }
        }
    }
}
