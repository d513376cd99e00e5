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
    let (node, shape) = (local("__node"), local("__shape"));
    let mut writer = FieldWriter { node: node.clone(), shape: shape.clone(), table: Vec::new() };
    let mut variant_table = Vec::new();
    let (kind, body) = match &derived.kind {
        DerivedKind::Constructed(factory, span) => {
            let kind = if holds_only_primitives(&derived.input.data) { quote!(Leaf) } else { quote!(Constructed) };
            (kind, quote_spanned!(*span=> __constructed::<Self, _>(#node, #factory)))
        }
        DerivedKind::Struct(list) => {
            let is_newtype = matches!(list.style, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
            let value = writer.literal(list, &quote!(Self), None);
            (if is_newtype { quote!(Wrapper) } else { quote!(Record) }, quote!(let #shape = Self::__SHAPE; #value))
        }
        DerivedKind::Enum(variants) => {
            let mut arms = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let (ident, name, start) =
                    (variant.name, unraw(variant.name), Literal::usize_unsuffixed(writer.table.len()));
                let value = writer.literal(variant, &quote!(Self::#ident), Some(index));
                let end = Literal::usize_unsuffixed(writer.table.len());
                variant_table.push(quote!(__variant(#name, #start, #end)));
                arms.push(value);
            }
            if arms.is_empty() {
                arms.push(quote!(::core::unreachable!()));
            }
            let value = match_index(&quote!(#node.variant(#shape)), arms);
            (quote!(Enum), quote!(let #shape = Self::__SHAPE; #value))
        }
    };
    let (name, field_table) = (unraw(&derived.input.ident), &writer.table);
    let items = quote! {
        const __SHAPE: &'static __Shape = &__Shape::new(__Kind::#kind, #name, &[#(#field_table),*], &[#(#variant_table),*]);
        #[inline]
        fn generate(#node: &__Composer) -> Self { #node.__generate() }
        #[inline]
        fn __make(#node: &__Node<'_>) -> Self { #body }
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
    let (mut prelude, ident) = (derived.crate_path.prelude("__derives"), &derived.input.ident);
    if let DerivedKind::Constructed(..) = derived.kind {
        prelude.extend(derived.crate_path.prelude("__constructors"));
    }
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
struct FieldWriter {
    node: Ident,
    shape: Ident,
    table: Vec<TokenStream>,
}

impl FieldWriter {
    fn literal(&mut self, list: &FieldList<'_>, path: &TokenStream, variant: Option<usize>) -> TokenStream {
        // An option's expression may read the fields before it, which then need names.
        let needs_bindings = list.fields.iter().skip(1).any(|field| field.option.is_some());
        let (mut bindings, mut values, mut shared, scope) = (Vec::new(), Vec::new(), Vec::new(), local("__scope"));
        for field in &list.fields {
            let (index, mut value) = (Literal::usize_unsuffixed(self.table.len()), self.field(field, variant));
            if let Some(naming) = &field.shared {
                let (ty, position, has_option) = (field.ty, shared.len(), field.option.is_some());
                let name = naming.required_name(&member_name(&field.member));
                shared.push(quote_spanned!(first_span(ty)=> __shared_field::<#ty>(#index, #name, #has_option, __Probe::<#ty>::EXPORT)));
                value = if has_option { quote!(#scope.give(#position, #value)) } else { quote!(#scope.get(#position)) };
            }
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
        let value = match list.style {
            Fields::Unit => path.clone(),
            Fields::Unnamed(_) => quote!(#path(#(#values),*)),
            Fields::Named(_) if needs_bindings => quote!({ #(#bindings)* #path { #(#values),* } }),
            Fields::Named(_) => quote!(#path { #(#values),* }),
        };
        let FieldWriter { node, shape, .. } = &*self;
        if shared.is_empty() {
            value
        } else {
            quote!({ let #scope = #node.share_fields(#shape, &[#(#shared),*]); #value })
        }
    }

    fn field(&mut self, field: &DerivedField<'_>, variant: Option<usize>) -> TokenStream {
        let (name, ty, index) = (member_name(&field.member), field.ty, Literal::usize_unsuffixed(self.table.len()));
        let description = if field.is_composed() { describe_in_const(ty) } else { quote!(__Probe::<#ty>::LOOKUP) };
        self.table.push(match variant.map(Literal::usize_unsuffixed) {
            Some(variant) => quote!(__variant_field(#variant, #name, #description)),
            None => quote!(__field(#name, #description)),
        });
        let FieldWriter { node, shape, .. } = &*self;
        let Some(option) = &field.option else { return quote!(#node.field(#shape, #index)) };
        let value = match option {
            FieldOption::Value(value) => convert_literal(value),
            FieldOption::Default => quote_spanned!(first_span(ty)=> <#ty as ::core::default::Default>::default()),
            FieldOption::Range(range) => quote_spanned!(first_span(range)=> #node.range::<#ty>(#range)),
            FieldOption::Len(length) => quote_spanned!(first_span(length)=> #node.with_len::<#ty>(#length)),
            FieldOption::With(with) => quote_spanned!(first_span(with)=> __factory::<#ty, _>(#with)(&#node.composer())),
            FieldOption::OneOf(list) => self.one_of(list),
        };
        quote!(#node.field_or::<#ty>(#shape, #index, &mut |#node| #value))
    }

    fn one_of(&self, list: &Expr) -> TokenStream {
        let node = &self.node;
        let Expr::Array(array) = ungrouped(list) else {
            let items = local("__items");
            return quote!({ let #items = &#list[..]; ::core::clone::Clone::clone(&#items[#node.one_of(#items.len())]) });
        };
        let count = array.elems.len();
        match_index(&quote!(#node.one_of(#count)), array.elems.iter().map(convert_literal).collect())
    }
}
