//! Writes the implementation: a table of the fields, and one call for each.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Data, Expr, Fields, Member};

use super::bounds;
use super::parse::{DerivedField, DerivedKind, DerivedType, FieldList, FieldOption};
use crate::describe::{describe_in_const, element_types, is_primitive};
use crate::field::member_name;
use crate::hygiene::local;
use crate::syntax::{convert_literal, first_span, match_index, ungrouped, unraw};

pub(super) fn implementation(derived: &DerivedType<'_>) -> TokenStream {
    let mut writer =
        FieldWriter { composer: local("__c"), shape: local("__shape"), key: local("__key"), table: Vec::new() };
    let FieldWriter { composer, shape, key, .. } = writer.clone();
    let mut variant_table = Vec::new();
    let (kind, body) = match &derived.kind {
        DerivedKind::Constructed(factory, span) => {
            let kind = if holds_only_primitives(&derived.input.data) { quote!(Leaf) } else { quote!(Constructed) };
            (kind, quote_spanned!(*span=> __constructed::<Self, _>(#composer, #factory)))
        }
        DerivedKind::Struct(list) => {
            let is_newtype = matches!(list.style, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
            let value = writer.literal(list, &quote!(Self), false);
            (if is_newtype { quote!(Wrapper) } else { quote!(Record) }, quote!(let #shape = Self::__SHAPE; #value))
        }
        DerivedKind::Enum(variants) => {
            let mut arms = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let (ident, name, start) =
                    (variant.name, unraw(variant.name), Literal::usize_unsuffixed(writer.table.len()));
                let value = writer.literal(variant, &quote!(Self::#ident), true);
                let (index, end) = (Literal::usize_unsuffixed(index), Literal::usize_unsuffixed(writer.table.len()));
                variant_table.push(quote!(__variant(#name, #start, #end)));
                let pattern = if arms.len() + 1 < variants.len() { quote!(#index) } else { quote!(_) };
                arms.push(quote!((#pattern, #key) => #value));
            }
            if arms.is_empty() {
                arms.push(quote!(_ => ::core::unreachable!()));
            }
            (quote!(Enum), quote!(let #shape = Self::__SHAPE; match #composer.__variant(#shape) { #(#arms,)* }))
        }
    };
    let (name, field_table) = (unraw(&derived.input.ident), &writer.table);
    let items = quote! {
        const __SHAPE: &'static __Shape = &__Shape::new(__Kind::#kind, #name, &[#(#field_table),*], &[#(#variant_table),*]);
        #[inline]
        fn generate(#composer: &__Composer) -> Self { #body }
    };
    impl_block(derived, &bounds::predicates(derived), &items)
}

fn holds_only_primitives(data: &Data) -> bool {
    matches!(data, Data::Struct(data) if data.fields.iter().all(|field| is_primitive(&field.ty, &element_types(&field.ty))))
}

/// A stub impl to emit with an error, so that uses of the type cause no further errors.
pub(super) fn placeholder(derived: &DerivedType<'_>) -> TokenStream {
    let generate = quote! { fn generate(_: &__Composer) -> Self { ::core::unreachable!() } };
    impl_block(derived, &[quote!(Self: 'static + ::core::marker::Sized)], &generate)
}

fn impl_block(derived: &DerivedType<'_>, added: &[TokenStream], items: &TokenStream) -> TokenStream {
    let (prelude, ident) = (derived.crate_path.prelude(), &derived.input.ident);
    let (parameters, arguments, clause) = derived.input.generics.split_for_impl();
    let declared = clause.iter().flat_map(|clause| &clause.predicates);
    quote! {
        const _: () = {
            #prelude
            #[automatically_derived]
            impl #parameters __Generate for #ident #arguments where #(#declared,)* #(#added,)* { #items }
        };
    }
}

/// Writes the expression for each field, and collects the fields' descriptions in `table`.
#[derive(Clone)]
struct FieldWriter {
    composer: Ident,
    shape: Ident,
    key: Ident,
    table: Vec<TokenStream>,
}

impl FieldWriter {
    fn literal(&mut self, list: &FieldList<'_>, path: &TokenStream, in_variant: bool) -> TokenStream {
        // An option's expression may read the fields before it, which then need names.
        let needs_bindings = list.fields.iter().skip(1).any(|field| field.option.is_some());
        let (mut bindings, mut values) = (Vec::new(), Vec::new());
        for field in &list.fields {
            let value = self.field(field, in_variant);
            values.push(match &field.member {
                Member::Named(name) if needs_bindings => {
                    let ty = field.ty;
                    bindings.push(quote!(let #name: #ty = #value;));
                    quote!(#name)
                }
                Member::Named(name) => quote!(#name: #value),
                Member::Unnamed(_) => value,
            });
        }
        match list.style {
            Fields::Unit => path.clone(),
            Fields::Unnamed(_) => quote!(#path(#(#values),*)),
            Fields::Named(_) if needs_bindings => quote!({ #(#bindings)* #path { #(#values),* } }),
            Fields::Named(_) => quote!(#path { #(#values),* }),
        }
    }

    fn field(&mut self, field: &DerivedField<'_>, in_variant: bool) -> TokenStream {
        let (name, ty, index) = (member_name(&field.member), field.ty, Literal::usize_unsuffixed(self.table.len()));
        let description = if field.is_composed() { describe_in_const(ty) } else { quote!(__Probe::<#ty>::LOOKUP) };
        self.table.push(quote!(__field(#name, #description)));
        let FieldWriter { composer, shape, key, .. } = &*self;
        let option = match &field.option {
            Some(option) => option,
            None if in_variant => return quote!(#composer.__variant_field(#shape, #index, #key)),
            None => return quote!(#composer.__field(#shape, #index)),
        };
        let key = if in_variant { quote!(#key) } else { quote!(#composer.__key()) };
        let value = match option {
            FieldOption::Value(value) => convert_literal(value),
            FieldOption::Default => quote_spanned!(first_span(ty)=> <#ty as ::core::default::Default>::default()),
            FieldOption::Range(range) => quote_spanned!(first_span(range)=> #composer.__range::<#ty>(#range)),
            FieldOption::Len(length) => quote_spanned!(first_span(length)=> #composer.__len::<#ty>(#length)),
            FieldOption::With(with) => quote_spanned!(first_span(with)=> __factory::<#ty, _>(#with)(#composer)),
            FieldOption::OneOf(list) => self.one_of(list),
        };
        quote!(#composer.__field_or::<#ty>(#shape, #index, #key, &mut |#composer| #value))
    }

    fn one_of(&self, list: &Expr) -> TokenStream {
        let composer = &self.composer;
        let Expr::Array(array) = ungrouped(list) else {
            let items = local("__items");
            return quote!({ let #items = &#list[..]; ::core::clone::Clone::clone(&#items[#composer.__one_of(#items.len())]) });
        };
        let count = array.elems.len();
        match_index(&quote!(#composer.__one_of(#count)), array.elems.iter().map(convert_literal).collect())
    }
}
