//! Writes the implementation: a table of the fields, and one call for each.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Data;

use super::bounds;
use super::parse::{DerivedKind, DerivedType};
use super::writer::FieldWriter;
use crate::describe::{element_types, is_primitive};
use crate::hygiene::local;
use crate::syntax::{lints, unraw};

pub(super) fn implementation(derived: &DerivedType<'_>) -> TokenStream {
    let (node, shape, mut writer) = (local("__node"), local("__shape"), FieldWriter::new());
    let (kind, body) = match &derived.kind {
        DerivedKind::Constructed(factory, span) => {
            let kind = if holds_only_primitives(&derived.input.data) { quote!(Leaf) } else { quote!(Constructed) };
            (kind, quote_spanned!(*span=> __constructed::<Self, _>(#node, #factory)))
        }
        DerivedKind::Struct(list) => writer.struct_value(list),
        DerivedKind::Enum(variants) => (quote!(Enum), writer.enum_value(variants)),
    };
    let description = writer.shape(&kind, &unraw(&derived.input.ident));
    let items = quote! {
        const __SHAPE: &'static __Shape = &#description;
        #[inline]
        fn generate(#node: &__Composer) -> Self { #node.__generate() }
        #[inline]
        fn __make(#node: &__Node<'_>) -> Self { let #shape = Self::__SHAPE; #body }
    };
    impl_block(derived, &bounds::predicates(derived), &items)
}

fn holds_only_primitives(data: &Data) -> bool {
    matches!(data, Data::Struct(data) if data.fields.iter().all(|field| is_primitive(&field.ty, &element_types(&field.ty))))
}

/// What the type, its variants and its fields allow, since the impl repeats their names and options.
fn all_lints(input: &syn::DeriveInput) -> TokenStream {
    let (mut all, mut fields) = (TokenStream::from_iter(lints(&input.attrs)), Vec::new());
    match &input.data {
        Data::Struct(data) => fields.extend(&data.fields),
        Data::Union(_) => {}
        Data::Enum(data) => {
            for variant in &data.variants {
                all.extend(lints(&variant.attrs));
                fields.extend(&variant.fields);
            }
        }
    }
    for field in fields {
        all.extend(lints(&field.attrs));
    }
    all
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
    let lints = all_lints(derived.input);
    quote! {
        #lints
        const _: () = {
            #prelude
            #[automatically_derived]
            impl #parameters __Generate for #ident #arguments where #(#declared,)* #(#added,)* { #items }
        };
    }
}
