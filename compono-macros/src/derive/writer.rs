//! Writes the expression that builds a value, and the table of its fields.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Fields, Member};

use super::parse::{DerivedField, FieldList};
use crate::describe::describe_in_const;
use crate::field::member_name;
use crate::hygiene::local;
use crate::syntax::{first_span, match_index, unraw};

/// Its expressions use the locals `__node` and `__shape`.
pub(crate) struct FieldWriter {
    node: Ident,
    shape: Ident,
    table: Vec<TokenStream>,
    variants: Vec<TokenStream>,
    /// Where in `table` the current variant starts.
    variant_start: usize,
}

impl FieldWriter {
    pub(crate) fn new() -> FieldWriter {
        FieldWriter {
            node: local("__node"),
            shape: local("__shape"),
            table: Vec::new(),
            variants: Vec::new(),
            variant_start: 0,
        }
    }

    /// An expression for the shape of all that was written.
    pub(crate) fn shape(&self, kind: &TokenStream, name: &str) -> TokenStream {
        let FieldWriter { table, variants, .. } = self;
        quote!(__Shape::new(__Kind::#kind, #name, &[#(#table),*], &[#(#variants),*]))
    }

    /// The kind of its shape, and the value.
    pub(crate) fn struct_value(&mut self, list: &FieldList<'_>) -> (TokenStream, TokenStream) {
        let is_newtype = matches!(list.style, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
        (if is_newtype { quote!(Wrapper) } else { quote!(Record) }, self.literal(list, &quote!(Self), None))
    }

    pub(crate) fn enum_value(&mut self, variants: &[FieldList<'_>]) -> TokenStream {
        let FieldWriter { node, shape, .. } = self;
        let index = quote!(#node.variant(#shape));
        self.variant_at(&index, variants)
    }

    pub(crate) fn variant_at(&mut self, index: &TokenStream, variants: &[FieldList<'_>]) -> TokenStream {
        let mut arms = Vec::new();
        for variant @ FieldList { name, .. } in variants {
            arms.push(self.variant_value(variant, &quote!(Self::#name)));
        }
        if arms.is_empty() {
            arms.push(quote!(::core::unreachable!()));
        }
        match_index(index, arms)
    }

    pub(crate) fn variant_value(&mut self, list: &FieldList<'_>, path: &TokenStream) -> TokenStream {
        let value = self.literal(list, path, Some(self.variants.len()));
        self.end_variant(&unraw(list.name), &|variant| variant);
        value
    }

    /// Makes the fields since the last variant a new one. `adapt` may change its description.
    pub(crate) fn end_variant(&mut self, name: &str, adapt: &dyn Fn(TokenStream) -> TokenStream) {
        let (start, end) = (Literal::usize_unsuffixed(self.variant_start), Literal::usize_unsuffixed(self.table.len()));
        self.variants.push(adapt(quote!(__variant(#name, #start, #end))));
        self.variant_start = self.table.len();
    }

    /// A constructor's argument, as a field of the current variant.
    #[cfg(feature = "discover")]
    pub(crate) fn argument(&mut self, name: &str, ty: &syn::Type) -> TokenStream {
        let index = self.add_to_table(name, &describe_in_const(ty), Some(self.variants.len()));
        let FieldWriter { node, shape, .. } = self;
        quote!(#node.field::<#ty>(#shape, #index))
    }

    fn add_to_table(&mut self, name: &str, description: &TokenStream, variant: Option<usize>) -> Literal {
        self.table.push(match variant.map(Literal::usize_unsuffixed) {
            Some(variant) => quote!(__variant_field(#variant, #name, #description)),
            None => quote!(__field(#name, #description)),
        });
        Literal::usize_unsuffixed(self.table.len() - 1)
    }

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
        let hidden_functions = &list.hidden_functions;
        let value = match list.style {
            Fields::Unit => path.clone(),
            Fields::Unnamed(_) => quote!(#path(#(#values),*)),
            Fields::Named(_) if needs_bindings => quote!({ #hidden_functions #(#bindings)* #path { #(#values),* } }),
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
        let ty = field.ty;
        let description = if field.is_composed() { describe_in_const(ty) } else { quote!(__Probe::<#ty>::LOOKUP) };
        let index = self.add_to_table(&member_name(&field.member), &description, variant);
        let FieldWriter { node, shape, .. } = &*self;
        let Some(option) = &field.option else { return quote!(#node.field(#shape, #index)) };
        let value = option.value(ty, node);
        quote!(#node.field_or::<#ty>(#shape, #index, &mut |#node| #value))
    }
}
