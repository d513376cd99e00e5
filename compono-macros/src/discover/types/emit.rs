//! Writes a type's impl, through the derive's writer.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Type, parse_quote};

use super::Recipe;
use super::constructors::{Constructor, Output, Route};
use super::fields::Literal;
use crate::derive::{FieldList, FieldWriter};
use crate::describe::{PassingMode, element_types, is_primitive};
use crate::discover::named::cannot_be_served;
use crate::discover::reach::{Discovery, Target};
use crate::discover::resolve::Definition;
use crate::discover::type_key::key;
use crate::hygiene::local;
use crate::syntax::{match_index, name_and_arguments, unraw};

impl Discovery {
    pub(super) fn emit(&mut self, target: &Target, generics: &Generics, is_for_doubles: bool, recipe: &Recipe) {
        let (mut writer, mut ty, predicates) = (FieldWriter::new(), target.ty.to_token_stream(), recipe.predicates());
        let name = name_and_arguments(&target.ty).map(|(name, _)| name.replace("r#", "")).unwrap_or_default();
        let (kind, body, reason) = match recipe {
            Recipe::Struct(literal) => {
                let (kind, body) = writer.struct_value(&field_list(literal));
                (kind, body, String::new())
            }
            Recipe::Enum(variants) => (quote!(Enum), by_variants(&mut writer, variants), String::new()),
            Recipe::Routes(routes, reason) => (quote!(Enum), by_routes(&mut writer, routes), reason.to_string()),
        };
        let (node, local_shape, shape) = (local("__node"), local("__shape"), writer.shape(&kind, &name));
        let marker = if is_for_doubles { quote!(__HereForDoubles) } else { quote!(__Here) };
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let macro_made_in = match (&target.definition, &target.ty) {
            (Definition::MacroMade(_), Type::Path(path)) => {
                let mut module = path.path.clone();
                ty = module.segments.pop().map(|last| last.ident).to_token_stream();
                Some(module)
            }
            _ => None,
        };
        let make = (!body.is_empty()).then(|| {
            quote! {
                #[inline]
                fn __make(#node: &__Node<'_>) -> Self { let #local_shape = <Self as __Discovered<#marker>>::__SHAPE; #body }
            }
        });
        let mut code = quote! {
            impl #generics __Discovered<#marker> for #ty where #(#own,)* #predicates {
                const __SHAPE: &'static __Shape = &#shape.discovered(#reason);
                #make
            }
        };
        if let (Some(span), Recipe::Routes(..)) = (self.named_types.get(&key(&target.ty)), recipe) {
            let (message, has_route) =
                (cannot_be_served(&name, &reason), quote!(<#ty as __Discovered<__Here>>::__SHAPE.has_route()));
            code.extend(quote_spanned!(*span=> const _: () = ::core::assert!(#has_route, "{}", #message);));
        }
        match macro_made_in {
            // That it exists is a guess. The glob shadows the stand-in only if the guess is right.
            Some(module) => {
                let (root, segments) = (module.leading_colon, module.segments.iter());
                code = quote!(const _: () = { struct #ty; const _: () = { use #root #(#segments::)* *; #code }; };);
            }
            None if generics.params.is_empty() => self.check_for_clash(&ty),
            None => {}
        }
        self.impls.push((key(&target.ty), target.clone(), code));
    }

    pub(in crate::discover) fn check_for_clash(&mut self, ty: &TokenStream) {
        self.clash_checks.extend(quote!(__served_once::<#ty>(&__Found::<#ty, _>::IS_AMBIGUOUS);));
    }
}

fn field_list(literal: &Literal) -> FieldList<'_> {
    FieldList::plain(&literal.name, &literal.fields)
}

fn by_variants(writer: &mut FieldWriter, variants: &[Literal]) -> TokenStream {
    let lists = Vec::from_iter(variants.iter().map(field_list));
    if variants.iter().flat_map(Literal::types).all(|ty| is_primitive(ty, &element_types(ty))) {
        return writer.enum_value(&lists);
    }
    let (node, shape, index) = (local("__node"), local("__shape"), local("__variant"));
    let value = writer.variant_at(&quote!(#index), &lists);
    quote!(#node.by_variants(#shape, |#node, #shape, #index| #value))
}

/// Each route is a variant of the shape, and an arm that gives a `Result`.
fn by_routes(writer: &mut FieldWriter, routes: &[Route]) -> TokenStream {
    let (node, shape, index, mut arms) = (local("__node"), local("__shape"), local("__route"), Vec::new());
    for route in routes.iter().filter(|route| cfg!(feature = "serde") || !matches!(route, Route::Serde)) {
        let mut convert = |name: &str, source: &Type, conversion: TokenStream| {
            let value = if name == "Default" { quote!(()) } else { writer.argument("0", source) };
            writer.end_variant(name, &|variant| quote!(#conversion.route(#variant)));
            quote!(const { #conversion }.run(#value))
        };
        let text: Type = parse_quote!(::std::string::String);
        let from_text = quote!(__Converts::<#text, Self>::FROM.or(__Converts::<#text, Self>::FROM_REFERENCE).or(__Converts::<#text, Self>::PARSE));
        arms.push(match route {
            Route::Text
                if routes
                    .iter()
                    .any(|other| matches!(other, Route::Conversion(source, _) if key(source) == "String")) =>
            {
                continue;
            }
            Route::Text => convert("from text", &text, from_text),
            Route::Conversion(source, _) if key(source) == "String" => convert("from text", &text, from_text),
            Route::Conversion(source, _) => convert("from", source, quote!(__Converts::<#source, Self>::FROM)),
            Route::Collect(items) => convert("from_iter", items, quote!(__Converts::<#items, Self>::COLLECT)),
            Route::Default => convert("Default", &text, quote!(__Converts::<(), Self>::DEFAULT)),
            Route::Serde => {
                let description = quote!(__Probe::<Self>::SERDE_DEBUG.or(__Probe::<Self>::SERDE));
                writer.end_variant("Deserialize", &|variant| quote!(#variant.through(#description)));
                quote!(#node.through(const { #description }))
            }
            Route::Constructor(constructor) => call(writer, constructor),
            Route::Literal(literal) => {
                let value = writer.variant_value(&field_list(literal), &quote!(Self));
                quote!(__Ok(#value))
            }
            Route::Constants(names) => {
                writer.end_variant("constants", &|variant| variant);
                let count = names.len();
                let value =
                    match_index(&quote!(#node.one_of(#count)), names.iter().map(|name| quote!(Self::#name)).collect());
                quote!(__Ok(#value))
            }
        });
    }
    if arms.is_empty() {
        return TokenStream::new();
    }
    let value = match_index(&quote!(#index), arms);
    quote!(#node.by_routes(#shape, |#node, #shape, #index| #value))
}

fn call(writer: &mut FieldWriter, Constructor { name, arguments, output, .. }: &Constructor) -> TokenStream {
    let mut values = Vec::new();
    for (argument, ty) in arguments {
        let passing = PassingMode::of_data(ty);
        values.push(passing.pass(ty, &writer.argument(argument, passing.composed_type(ty))));
    }
    writer.end_variant(&unraw(name), &|variant| variant);
    let call = quote!(Self::#name(#(#values),*));
    match output {
        Output::Value => quote!(__Ok(#call)),
        Output::Option => quote!(#call.ok_or_else(__Refusal::of_none)),
        Output::Result => quote!((&&&&&__Returned::new(#call)).to_factory_result().map_err(__Refusal::of_error)),
    }
}
