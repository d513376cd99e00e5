//! Decides how each struct and enum is made.

mod arguments;
mod associated;
mod constructors;
mod emit;
mod fields;
mod properties;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, GenericParam, Type, parse_quote};

use super::Reason;
use super::reach::{Discovery, MAX_NESTING, MAX_TYPE_LENGTH, Target};
use super::resolve::qualify::{Bindings, Qualifier, absolute, given, ident, parameter_name};
use super::resolve::{Definition, ItemRef};
use super::source::attributes::Attributes;
use super::source::items::ItemKind;
use crate::discover::type_key::key;
use constructors::{Constructor, Route};
use fields::Literal;

const NO_OTHER_ROUTE: &str = match cfg!(feature = "serde") {
    true => "it has no `Deserialize`, conversion or `Default`",
    false => "it has no conversion or `Default` (if it has `Deserialize`, turn on compono's feature `serde`)",
};

/// A type that is being served.
struct Subject<'a> {
    item: &'a ItemRef,
    target: &'a Target,
    input: DeriveInput,
    attributes: Attributes,
    /// Its arguments, and `Self`.
    bindings: Bindings,
    /// The parameters of an impl for any arguments.
    parameters: Vec<String>,
}

enum Recipe {
    Struct(Literal),
    Enum(Vec<Literal>),
    /// Best first. The reason says why there is nothing better than the last few, which the type may lack.
    Routes(Vec<Route>, Reason),
}

impl Recipe {
    /// What its constructors' `impl` requires, each with a comma after it.
    fn predicates(&self) -> TokenStream {
        let Recipe::Routes(routes, _) = self else { return TokenStream::new() };
        let constructor =
            routes.iter().find_map(|route| if let Route::Constructor(found) = route { Some(found) } else { None });
        constructor.map(|constructor| constructor.predicates.clone()).unwrap_or_default()
    }
}

impl Discovery {
    pub(super) fn serve(&mut self, target: &Target) {
        let recipe = match &target.definition {
            Definition::Item(item) if item.item.kind == ItemKind::Trait => Recipe::Routes(
                Vec::new(),
                format!("its trait has no double, as {}", self.reach_trait(item).err().unwrap_or_default()).into(),
            ),
            Definition::Item(item) => match self.recipe(item, target, Vec::new()) {
                Ok(Some(recipe)) => recipe,
                Ok(None) => return,
                Err(reason) => Recipe::Routes(Vec::new(), reason),
            },
            Definition::MacroMade(made) if made.by == "bitflags" => {
                Recipe::Routes(vec![Route::Constructor(Constructor::without_arguments("all"))], Reason::default())
            }
            Definition::MacroMade(made) => {
                let reason = format!("the macro `{}!` made it, and {NO_OTHER_ROUTE}", made.by);
                Recipe::Routes(vec![Route::Serde, Route::Text, Route::Default], reason.into())
            }
            _ => return,
        };
        self.emit(target, &syn::Generics::default(), false, &recipe);
    }

    pub(super) fn leave_out(&mut self, target: &Target, reason: Reason) {
        self.emit(target, &syn::Generics::default(), false, &Recipe::Routes(Vec::new(), reason));
    }

    /// Serves a generic type for all arguments that are `Compose`, such as doubles.
    pub(super) fn serve_generically(&mut self, item: &ItemRef, is_for_doubles: bool) -> Option<()> {
        let input: DeriveInput = item.item.parse()?;
        let (definition, mut generics) = (Definition::Item(item.clone()), input.generics);
        let path = absolute(&self.resolver.public_path(&definition).ok()?);
        let (mut bindings, mut arguments, mut parameters) = (Bindings::new(), Vec::new(), Vec::new());
        for mut parameter in std::mem::take(&mut generics.params) {
            let name = parameter_name(&parameter);
            match &mut parameter {
                GenericParam::Lifetime(_) => {
                    bindings.push((name, Some(parse_quote!('static))));
                    arguments.push(quote!('static));
                    continue;
                }
                GenericParam::Type(ty) if ty.attrs.is_empty() => ty.default = None,
                GenericParam::Const(constant) if constant.attrs.is_empty() => constant.default = None,
                _ => return None,
            }
            arguments.push(ident(&name).into_token_stream());
            generics.params.push(parameter);
            bindings.push((name.clone(), None));
            parameters.push(name);
        }
        let target = Target { definition, ty: parse_quote!(#path<#(#arguments),*>), trail: vec![item.id()] };
        bindings.push(("Self".to_owned(), Some(syn::GenericArgument::Type(target.ty.clone()))));
        let mut qualifier = Qualifier::new(&mut self.resolver, item.module, bindings);
        let mut generics = qualifier.apply(&generics, syn::visit_mut::VisitMut::visit_generics_mut).ok()?;
        let bounds: Vec<_> = generics.type_params().flat_map(|parameter| parameter.bounds.clone()).collect();
        self.reach_bounds(
            bounds.iter().chain(
                generics
                    .where_clause
                    .iter()
                    .flat_map(|clause| &clause.predicates)
                    .flat_map(|predicate| {
                        if let syn::WherePredicate::Type(predicate) = predicate {
                            Some(&predicate.bounds)
                        } else {
                            None
                        }
                    })
                    .flatten(),
            ),
        );
        generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(__Compose)));
        // An associated type may be `?Sized`, and with it a struct that ends in one.
        if let syn::Data::Struct(data) = &input.data
            && let Some(Type::Path(last)) = data.fields.iter().next_back().map(|field| &field.ty)
            && last.path.segments.len() == 2
            && last.path.segments[1].arguments.is_none()
            && parameters.iter().any(|name| last.path.segments[0].ident == name)
        {
            generics.make_where_clause().predicates.push(parse_quote!(#last: Sized));
        }
        let recipe = self.recipe(item, &target, parameters).ok()??;
        if is_for_doubles {
            let of_constructor = recipe.predicates().to_string();
            let clause = generics.where_clause.to_token_stream().to_string() + " " + &of_constructor;
            let is_bounded =
                |own: &&mut syn::TypeParam| own.bounds.len() > 1 || clause.contains(&format!(" {} :", own.ident));
            generics.type_params_mut().find(is_bounded)?.bounds.push(parse_quote!(__Double));
        }
        self.emit(&target, &generics, is_for_doubles, &recipe);
        Some(())
    }

    /// A type's arguments must implement the traits that bound them, so those get doubles.
    fn reach_bounds<'a>(&mut self, bounds: impl Iterator<Item = &'a syn::TypeParamBound>) {
        for bound in bounds {
            if let syn::TypeParamBound::Trait(bound) = bound
                && let Some(item) = self.item(&bound.path)
            {
                _ = self.reach_trait(&item);
            }
        }
    }

    /// `None` if it needs no impl, or can have none.
    fn recipe(&mut self, item: &ItemRef, target: &Target, parameters: Vec<String>) -> Result<Option<Recipe>, Reason> {
        let input: DeriveInput = item.item.parse().ok_or("its definition cannot be parsed")?;
        let attributes = self.resolver.sources.attributes(item.module, &item.item.attributes)?.unwrap_or_default();
        let Type::Path(path) = &target.ty else { return Ok(None) };
        let mut bindings = given(&input.generics, &path.path);
        self.bind_associated_types(item.module, &input.generics, &mut bindings);
        bindings.push(("Self".to_owned(), Some(syn::GenericArgument::Type(target.ty.clone()))));
        let subject = Subject { item, target, input, attributes, bindings, parameters };
        if !self.is_sized(&target.ty, 0) {
            return Ok(None);
        }
        let nesting = target.trail.iter().filter(|id| **id == item.id()).count();
        if nesting > MAX_NESTING
            || !target.trail.is_empty() && target.ty.to_token_stream().to_string().len() > MAX_TYPE_LENGTH
        {
            self.growing.push(key(&target.ty));
            return Err(Reason::default());
        }
        let recipe = self.choose(&subject);
        let types = match &recipe {
            Recipe::Struct(literal) => literal.types(),
            Recipe::Enum(variants) => variants.iter().flat_map(Literal::types).collect(),
            Recipe::Routes(routes, _) => routes.iter().flat_map(Route::types).collect(),
        };
        types.into_iter().for_each(|ty| self.reach_from(ty, &subject.parameters, Some(target)));
        if matches!(recipe, Recipe::Routes(..)) && self.named_types.contains_key(&key(&target.ty)) {
            self.reach_held_traits(&subject);
        }
        Ok((!subject.attributes.derives("Compose")).then_some(recipe))
    }

    /// Should a named type have no way to be made, a test that names its doubles must get that error, not "cannot find type".
    fn reach_held_traits(&mut self, subject: &Subject<'_>) {
        let syn::Data::Struct(data) = &subject.input.data else { return };
        for field in &data.fields {
            if let Ok(ty) =
                Qualifier::new(&mut self.resolver, subject.item.module, subject.bindings.clone()).ty(&field.ty)
            {
                self.reach_objects(&ty);
            }
        }
    }

    fn choose(&mut self, subject: &Subject<'_>) -> Recipe {
        let unchanged = self.resolver.check_unchanged(subject.item.module, &subject.attributes);
        let literal = unchanged.and_then(|()| self.literal(subject));
        // In the type's own crate even private fields can be written, which would go around its checks.
        let is_own_struct = self.resolver.sources.modules[subject.item.module].krate == 0
            && subject.item.item.kind == ItemKind::Struct
            && !subject.attributes.derives("Compose");
        let reason = match literal {
            Ok(recipe) if !is_own_struct => return recipe,
            Err(ref reason) => reason.clone(),
            Ok(_) => "its private fields are not written, as that would go around its constructor".into(),
        };
        let (mut routes, reason, has_unusable_constructor) = self.routes(subject, reason);
        if let Ok(Recipe::Struct(literal)) = literal {
            let is_public = literal.fields.iter().all(|field| !matches!(field.vis, syn::Visibility::Inherited));
            let last_guard = match routes.iter().rposition(Route::guards_fields) {
                Some(last_guard) => last_guard,
                None if has_unusable_constructor && !is_public => return Recipe::Routes(routes, reason),
                None => return Recipe::Struct(literal),
            };
            routes.truncate(last_guard + 1);
            routes.retain(|route| !matches!(route, Route::Serde));
            if is_public && !routes.iter().any(Route::may_refuse) {
                routes.push(Route::Literal(literal));
            }
        }
        Recipe::Routes(routes, reason)
    }
}
