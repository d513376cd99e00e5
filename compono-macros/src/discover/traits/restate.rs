//! Reads a trait, and restates it as `#[double(remote = ..)]` would need it.

use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Expr, FnArg, ItemTrait, Signature, Type, TypeParamBound, parse_quote};

use super::{Restated, async_trait};
use crate::discover::Reason;
use crate::discover::reach::Discovery;
use crate::discover::resolve::qualify::{Bindings, Qualifier, absolute, ident, kept};
use crate::discover::resolve::std_names::is_std;
use crate::discover::resolve::{Definition, ItemRef, Namespace};
use crate::discover::source::ModuleId;
use crate::discover::source::attributes::Attributes;
use crate::discover::source::items::{Item, ItemKind};
use crate::double::discovered::{self, DoubledTrait, TraitMethod};
use crate::errors::CompileErrors;
use crate::syntax::{last_name, mentions, name_and_arguments, unraw, unwrapped};

impl Discovery {
    pub(super) fn restated(&mut self, item: &ItemRef) -> Result<Rc<Restated>, Reason> {
        if let Some(known) = self.traits.restated.get(&item.id()) {
            return known.clone();
        }
        let restated = self.restate(item).map(Rc::new);
        self.traits.restated.insert(item.id(), restated.clone());
        restated
    }

    fn restate(&mut self, item: &ItemRef) -> Result<Restated, Reason> {
        let attributes = self.resolver.sources.attributes(item.module, &item.item.attributes)?.unwrap_or_default();
        if attributes.get("sealed").is_some() {
            return Err("it is sealed".into());
        }
        self.resolver.check_unchanged(item.module, &attributes)?;
        let written: ItemTrait = item.item.parse_head().ok_or("its definition cannot be parsed")?;
        let bindings = [kept(&written.generics), vec![("Self".to_owned(), None)]].concat();
        let path = self.implemented_path(item, &attributes)?;
        let mut options = self.double_options();
        options.remote = Some(absolute(&path));
        let head = self.head(item.module, written, &bindings)?;
        let mut doubled = DoubledTrait::new(head, options, discovered::text_hash(&path.join("::")))
            .map_err(|error| error.to_string())?;
        let mut problem = None;
        for member in item.item.members() {
            let Some(own) = self.resolver.sources.attributes(item.module, &member.attributes)? else { continue };
            let name = &member.name;
            match member.kind {
                ItemKind::Function => self.add_method(item.module, &member, &attributes, &bindings, &mut doubled),
                ItemKind::Alias | ItemKind::Const => self.add_associated(item.module, &member, &bindings, &mut doubled),
                _ => return Err(format!("the macro `{name}!` declares some of its items").into()),
            }
            .and_then(|()| {
                if own.get("concretize").is_some() { Ok(()) } else { self.resolver.check_unchanged(item.module, &own) }
            })
            .unwrap_or_else(|reason| reason.reworded(|why| format!("for `{name}`, {why}")).add_to(&mut problem));
        }
        problem.map_or(Ok(()), Err)?;
        let mut errors = CompileErrors::default();
        doubled.validate(&mut errors);
        if errors.into_tokens().is_some() {
            return Err("the bounds of a generic associated type name its parameters".into());
        }
        Ok(Restated { doubled, is_annotated: attributes.get("double").is_some() })
    }

    /// With `#[trait_variant::make(Name: Send)]`, the double implements that variant and so gets both.
    fn implemented_path(&mut self, item: &ItemRef, attributes: &Attributes) -> Result<Vec<String>, Reason> {
        let variant = attributes
            .variant_name()
            .and_then(|name| self.resolver.member(item.module, &name, Namespace::Types, item.module).ok()?);
        self.resolver.public_path(&variant.unwrap_or(Definition::Item(item.clone())))
    }

    fn head(&mut self, module: ModuleId, mut head: ItemTrait, bindings: &Bindings) -> Result<ItemTrait, Reason> {
        self.strip_generics(module, &mut head.generics)?;
        let mut qualifier = Qualifier::new(&mut self.resolver, module, bindings.clone());
        let sealed = |reason: Reason| match reason.text().strip_suffix(" is private") {
            Some(name) => format!("it is sealed by the private {name}, so only its own crate can implement it").into(),
            None => reason,
        };
        head = qualifier.apply(&head, VisitMut::visit_item_trait_mut).map_err(sealed)?;
        head.vis = parse_quote!(pub);
        for bound in &mut head.supertraits {
            if let TypeParamBound::Trait(bound) = bound
                && ["PartialEq<Self>", "PartialOrd<Self>"].contains(&&*quote!(#bound).to_string().replace(' ', ""))
            {
                bound.path.segments[0].arguments = syn::PathArguments::None;
            }
        }
        for predicate in head.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let syn::WherePredicate::Type(syn::PredicateType { bounded_ty: ty, .. }) = predicate
                && quote!(#ty).to_string() != "Self"
                && discovered::mentions_bare_self(&quote!(#ty).to_string())
            {
                return Err(format!("a double cannot meet its bound on `{}`", quote!(#ty)).into());
            }
        }
        Ok(head)
    }

    fn strip_generics(&mut self, module: ModuleId, generics: &mut syn::Generics) -> Result<(), Reason> {
        for mut parameter in std::mem::take(&mut generics.params) {
            let attributes = crate::syntax::parameter_attributes(&mut parameter);
            generics.params.extend(self.resolver.sources.take_attributes(module, attributes)?.map(|_| parameter));
        }
        Ok(())
    }

    fn add_method(
        &mut self,
        module: ModuleId,
        member: &Item,
        of_trait: &Attributes,
        bindings: &Bindings,
        doubled: &mut DoubledTrait,
    ) -> Result<(), Reason> {
        let mut written = member.parse_head::<syn::ItemFn>().ok_or("its signature cannot be parsed")?.sig;
        written.ident = ident(&member.name);
        self.strip_generics(module, &mut written.generics)?;
        for mut input in std::mem::take(&mut written.inputs) {
            let attributes = match &mut input {
                FnArg::Typed(input) => &mut input.attrs,
                FnArg::Receiver(receiver) => {
                    receiver.mutability = None;
                    &mut receiver.attrs
                }
            };
            written.inputs.extend(self.resolver.sources.take_attributes(module, attributes)?.map(|_| input));
        }
        let bindings = [bindings.clone(), kept(&written.generics)].concat();
        let qualified =
            Qualifier::new(&mut self.resolver, module, bindings).apply(&written, VisitMut::visit_signature_mut);
        let qualified = qualified.and_then(|signature| check_opaque_return(&signature).map(|()| signature));
        let mut signature = qualified.clone().unwrap_or(written);
        if let Some(attribute) = of_trait.get("async_trait").filter(|_| signature.asyncness.is_some()) {
            async_trait::desugar(&mut signature, &doubled.head.generics, attribute.arguments.is_empty());
        }
        let method = TraitMethod { lints: None, signature, body: member.body().cloned(), twin: None };
        if let Err(reason) = qualified {
            // A default method need not be restated. It then just runs.
            doubled.options.no_dyn |= !discovered::allows_dyn(&method.signature, false);
            return if method.body.is_some() { Ok(()) } else { Err(reason) };
        }
        if discovered::stored_type(&method.signature).is_some_and(|ty| !self.is_covariant(&ty, 0)) {
            doubled.options.skip.push(method.signature.ident.clone());
        }
        doubled.methods.push(method);
        Ok(())
    }

    fn add_associated(
        &mut self,
        module: ModuleId,
        member: &Item,
        bindings: &Bindings,
        doubled: &mut DoubledTrait,
    ) -> Result<(), Reason> {
        match member.parse().ok_or("it cannot be parsed")? {
            syn::TraitItem::Type(ty) => {
                let mut qualifier =
                    Qualifier::new(&mut self.resolver, module, [bindings.clone(), kept(&ty.generics)].concat());
                doubled.types.push(qualifier.apply(&ty, VisitMut::visit_trait_item_type_mut)?);
            }
            syn::TraitItem::Const(constant) if constant.default.is_some() => doubled.options.no_dyn = true,
            syn::TraitItem::Const(mut constant) => {
                constant.ty = Qualifier::new(&mut self.resolver, module, bindings.clone()).ty(&constant.ty)?;
                let value = constant_value(&constant.ty, &unraw(&constant.ident)).ok_or("no value can be chosen")?;
                doubled.options.constants.push((constant.ident.clone(), value));
                doubled.constants.push(constant);
            }
            _ => return Err("it cannot be parsed".into()),
        }
        Ok(())
    }
}

/// A value for an associated constant.
fn constant_value(ty: &Type, name: &str) -> Option<Expr> {
    let value = match (unwrapped(ty), name_and_arguments(ty).as_ref().map(|(name, _)| &**name)) {
        (Type::Reference(to), _) if matches!(*to.elem, Type::Slice(_)) => quote!(&[]),
        (Type::Reference(to), _) if to.elem.to_token_stream().to_string() == "str" => quote!(#name),
        (_, Some("bool")) => quote!(false),
        (_, Some("char")) => quote!('a'),
        (_, Some("Option")) => quote!(None),
        (_, Some("String")) => quote!(String::new()),
        _ if crate::describe::is_primitive(ty, &[]) && !matches!(ty, Type::Tuple(_)) => quote!(1 as #ty),
        _ => return None,
    };
    syn::parse2(value).ok()
}

/// Fails unless the double surely has a type for each `impl Trait` that the method returns.
fn check_opaque_return(signature: &Signature) -> Result<(), Reason> {
    struct Check(Option<TokenStream>);
    impl VisitMut for Check {
        fn visit_type_impl_trait_mut(&mut self, opaque: &mut syn::TypeImplTrait) {
            let bounds = crate::syntax::trait_bounds(&opaque.bounds);
            let mut names = Vec::from_iter(bounds.iter().map(|bound| last_name(&bound.path)));
            names.retain(|name| !["Send", "Sync", "Unpin", "Sized"].contains(&&**name));
            let has_binding = mentions(quote!(#opaque), "Item")
                || mentions(quote!(#opaque), "Output")
                || mentions(quote!(#opaque), "Target");
            let is_known = match &*Vec::from_iter(names.iter().map(String::as_str)) {
                ["Stream"] => has_binding,
                _ if !bounds.iter().all(|bound| is_std(&bound.path)) => false,
                [
                    "Future"
                    | "Iterator"
                    | "IntoIterator"
                    | "ExactSizeIterator"
                    | "DoubleEndedIterator"
                    | "Deref"
                    | "DerefMut",
                ] => has_binding,
                ["Fn" | "FnMut" | "FnOnce" | "Read" | "Write" | "BufRead" | "AsRef" | "Borrow" | "Into" | "Error"] => {
                    true
                }
                all => all.iter().all(|name| ["Clone", "Debug", "Display", "ToString"].contains(name)),
            };
            if !is_known {
                self.0 = Some(quote!(#opaque));
            }
            syn::visit_mut::visit_type_impl_trait_mut(self, opaque);
        }
    }
    let mut check = Check(None);
    check.visit_return_type_mut(&mut signature.output.clone());
    check.0.map_or(Ok(()), |opaque| {
        Err(format!("a double has no type for `{}`", opaque.to_string().replace("r#", "").replace(" :: ", "::")).into())
    })
}
