//! Writes the implementation: a table of the fields, and one call for each.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Data, Expr, Fields, Member};

use super::bounds;
use super::parse::{Body, Field, FieldOption, Model, Record};
use crate::describe::{describe_in_const, is_primitive, parts};
use crate::field::member_name;
use crate::runtime::local;
use crate::syntax::{convert_literal, first_span, ungrouped, unraw};

pub(super) fn implementation(model: &Model<'_>) -> TokenStream {
    let mut writer = Writer { c: local("__c"), shape: local("__shape"), key: local("__key"), table: Vec::new() };
    let Writer { c, shape, key, .. } = writer.clone();
    let mut variant_table = Vec::new();
    let (kind, body) = match &model.body {
        Body::Constructed(factory, span) => {
            let kind = if holds_only_primitives(&model.input.data) { quote!(Leaf) } else { quote!(Constructed) };
            (kind, quote_spanned!(*span=> __constructed::<Self, _>(#c, #factory)))
        }
        Body::Struct(record) => {
            let is_newtype = matches!(record.style, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
            let value = writer.record(record, &quote!(Self), false);
            (if is_newtype { quote!(Wrapper) } else { quote!(Record) }, quote!(let #shape = Self::__SHAPE; #value))
        }
        Body::Enum(variants) => {
            let mut arms = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let (ident, name, start) =
                    (variant.name, unraw(variant.name), Literal::usize_unsuffixed(writer.table.len()));
                let value = writer.record(variant, &quote!(Self::#ident), true);
                let (index, end) = (Literal::usize_unsuffixed(index), Literal::usize_unsuffixed(writer.table.len()));
                variant_table.push(quote!(__variant(#name, #start, #end)));
                let pattern = if arms.len() + 1 < variants.len() { quote!(#index) } else { quote!(_) };
                arms.push(quote!((#pattern, #key) => #value));
            }
            if arms.is_empty() {
                arms.push(quote!(_ => ::core::unreachable!()));
            }
            (quote!(Enum), quote!(let #shape = Self::__SHAPE; match #c.__variant(#shape) { #(#arms,)* }))
        }
    };
    let (name, field_table) = (unraw(&model.input.ident), &writer.table);
    let items = quote! {
        const __SHAPE: &'static __Shape = &__Shape::new(__Kind::#kind, #name, &[#(#field_table),*], &[#(#variant_table),*]);
        #[inline]
        fn generate(#c: &__Composer) -> Self { #body }
    };
    wrap(model, &bounds::predicates(model), &items)
}

fn holds_only_primitives(data: &Data) -> bool {
    matches!(data, Data::Struct(data) if data.fields.iter().all(|field| is_primitive(&field.ty, &parts(&field.ty))))
}

/// Stands in after an error, so that the type's uses add none of their own.
pub(super) fn placeholder(model: &Model<'_>) -> TokenStream {
    let generate = quote! { fn generate(_: &__Composer) -> Self { ::core::unreachable!() } };
    wrap(model, &[quote!(Self: 'static + ::core::marker::Sized)], &generate)
}

fn wrap(model: &Model<'_>, added: &[TokenStream], items: &TokenStream) -> TokenStream {
    let (prelude, ident) = (model.runtime.prelude(), &model.input.ident);
    let (parameters, arguments, clause) = model.input.generics.split_for_impl();
    let declared = clause.iter().flat_map(|clause| &clause.predicates);
    quote! {
        const _: () = {
            #prelude
            #[automatically_derived]
            impl #parameters __Generate for #ident #arguments where #(#declared,)* #(#added,)* { #items }
        };
    }
}

#[derive(Clone)]
struct Writer {
    c: Ident,
    shape: Ident,
    key: Ident,
    table: Vec<TokenStream>,
}

impl Writer {
    fn record(&mut self, record: &Record<'_>, path: &TokenStream, in_variant: bool) -> TokenStream {
        // An option's expression may read the fields before it, which then need names.
        let binds = record.fields.iter().skip(1).any(|field| field.option.is_some());
        let (mut bindings, mut values) = (Vec::new(), Vec::new());
        for field in &record.fields {
            let value = self.field(field, in_variant);
            values.push(match &field.member {
                Member::Named(name) if binds => {
                    let ty = field.ty;
                    bindings.push(quote!(let #name: #ty = #value;));
                    quote!(#name)
                }
                Member::Named(name) => quote!(#name: #value),
                Member::Unnamed(_) => value,
            });
        }
        match record.style {
            Fields::Unit => path.clone(),
            Fields::Unnamed(_) => quote!(#path(#(#values),*)),
            Fields::Named(_) if binds => quote!({ #(#bindings)* #path { #(#values),* } }),
            Fields::Named(_) => quote!(#path { #(#values),* }),
        }
    }

    fn field(&mut self, field: &Field<'_>, in_variant: bool) -> TokenStream {
        let (name, ty, index) = (member_name(&field.member), field.ty, Literal::usize_unsuffixed(self.table.len()));
        let description = if field.is_composed() { describe_in_const(ty) } else { quote!(__Probe::<#ty>::LOOKUP) };
        self.table.push(quote!(__field(#name, #description)));
        let Writer { c, shape, key, .. } = &*self;
        let option = match &field.option {
            Some(option) => option,
            None if in_variant => return quote!(#c.__variant_field(#shape, #index, #key)),
            None => return quote!(#c.__field(#shape, #index)),
        };
        let key = if in_variant { quote!(#key) } else { quote!(#c.__key()) };
        let value = match option {
            FieldOption::Value(value) => convert_literal(value),
            FieldOption::Default => quote_spanned!(first_span(ty)=> <#ty as ::core::default::Default>::default()),
            FieldOption::Range(range) => quote_spanned!(first_span(range)=> #c.__range::<#ty>(#range)),
            FieldOption::Len(length) => quote_spanned!(first_span(length)=> #c.__len::<#ty>(#length)),
            FieldOption::With(factory) => quote_spanned!(first_span(factory)=> __factory::<#ty, _>(#factory)(#c)),
            FieldOption::OneOf(list) => self.one_of(list),
        };
        quote!(#c.__field_or::<#ty>(#shape, #index, #key, &mut |#c| #value))
    }

    fn one_of(&self, list: &Expr) -> TokenStream {
        let c = &self.c;
        let Expr::Array(array) = ungrouped(list) else {
            let items = local("__items");
            return quote!({ let #items = &#list[..]; ::core::clone::Clone::clone(&#items[#c.__one_of(#items.len())]) });
        };
        let (count, mut arms) = (array.elems.len(), Vec::new());
        for item in &array.elems {
            let (index, value) = (arms.len(), convert_literal(item));
            arms.push(if index + 1 < count { quote!(#index => #value) } else { quote!(_ => #value) });
        }
        quote!(match #c.__one_of(#count) { #(#arms,)* })
    }
}
