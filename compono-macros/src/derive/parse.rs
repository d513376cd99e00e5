//! Reads and checks a type and its `#[compono]` options.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Data, DeriveInput, Expr, LitStr, Member, Type, WherePredicate};

use super::field_option::{FieldOption, field_option, read_options};
use crate::construct;
use crate::errors::CompileErrors;
use crate::hygiene::CratePath;
use crate::options::{self, ShareNaming};
use crate::syntax::{HiddenFunctions, attributes_named, comma_list, first_span, ungrouped, unraw};

pub(super) struct DerivedType<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) crate_path: CratePath,
    pub(super) bound: Option<Vec<WherePredicate>>,
    pub(super) kind: DerivedKind<'a>,
}

pub(super) enum DerivedKind<'a> {
    Struct(FieldList<'a>),
    /// Without the skipped variants.
    Enum(Vec<FieldList<'a>>),
    /// An expression for a factory, and where its constructor is written.
    Constructed(TokenStream, Span),
}

/// The fields of a struct or of one variant.
pub(crate) struct FieldList<'a> {
    pub(super) name: &'a Ident,
    pub(super) style: &'a syn::Fields,
    pub(super) fields: Vec<DerivedField<'a>>,
    pub(super) hidden_functions: TokenStream,
}

pub(super) struct DerivedField<'a> {
    pub(super) member: Member,
    pub(super) ty: &'a Type,
    pub(super) option: Option<FieldOption>,
    pub(super) shared: Option<ShareNaming>,
}

#[cfg(feature = "discover")]
impl<'a> FieldList<'a> {
    /// Fields that have no options.
    pub(crate) fn plain(name: &'a Ident, style: &'a syn::Fields) -> FieldList<'a> {
        field_list(name, style, &mut CompileErrors::default())
    }
}

impl DerivedField<'_> {
    /// Whether the field's type, or its element types, must be composable.
    pub(super) fn is_composed(&self) -> bool {
        matches!(self.option, None | Some(FieldOption::Len(_)))
    }
}

pub(super) fn derived_type<'a>(input: &'a DeriveInput, errors: &mut CompileErrors) -> DerivedType<'a> {
    let (mut crate_path, mut bound, mut factory) = (None, None, None);
    read_options(&input.attrs, &["with", "bound", "crate"], errors, &mut |option, name, input| {
        match name {
            "crate" => crate_path = Some(options::crate_path(option, input)?),
            "bound" => bound = Some(options::value::<LitStr>(option, input)?.parse_with(comma_list)?),
            _ => {
                let constructor: Expr = options::value(option, input)?;
                let made = match ungrouped(&constructor) {
                    Expr::Macro(_) => quote::ToTokens::to_token_stream(&constructor),
                    _ => construct::factory(&constructor)?,
                };
                factory = Some((made, first_span(&constructor)));
            }
        }
        Ok(())
    });
    let kind = match (&input.data, factory) {
        (data, Some((factory, span))) => {
            reject_inner_options(data, errors);
            DerivedKind::Constructed(factory, span)
        }
        (Data::Struct(data), None) => DerivedKind::Struct(field_list(&input.ident, &data.fields, errors)),
        (Data::Enum(data), None) => {
            let mut variants = Vec::new();
            for variant in &data.variants {
                let mut skipped = false;
                read_options(&variant.attrs, &["skip"], errors, &mut |option, _, input| {
                    skipped = true;
                    options::flag(option, input).map(drop)
                });
                let variant = field_list(&variant.ident, &variant.fields, errors);
                if !skipped {
                    variants.push(variant);
                }
            }
            if variants.is_empty() && !data.variants.is_empty() {
                errors.add(&input.ident, "every variant is skipped, so none can be chosen; remove one `skip`");
            }
            DerivedKind::Enum(variants)
        }
        (Data::Union(data), None) => {
            errors.add(&data.union_token, "a union needs a constructor: `#[compono(with = Self::new)]`");
            DerivedKind::Enum(Vec::new())
        }
    };
    DerivedType { input, crate_path: crate_path.unwrap_or_default(), bound, kind }
}

fn field_list<'a>(name: &'a Ident, style: &'a syn::Fields, errors: &mut CompileErrors) -> FieldList<'a> {
    let (mut fields, mut hidden) = (Vec::new(), HiddenFunctions::default());
    for (field, member) in style.iter().zip(style.members()) {
        let mut shared = None;
        let mut option = field_option(&field.attrs, &mut shared, errors);
        option.iter_mut().for_each(|option| option.reveal_functions(&mut hidden));
        field.ident.iter().for_each(|name| hidden.add_binding(unraw(name), &field.ty));
        fields.push(DerivedField { member, ty: &field.ty, option, shared });
    }
    FieldList { name, style, fields, hidden_functions: hidden.statements }
}

fn reject_inner_options(data: &Data, errors: &mut CompileErrors) {
    let mut reject = |attributes: &[Attribute]| {
        for attribute in attributes_named(attributes, &["compono"]) {
            let message = "this has no effect, as the type's `with` builds the whole value; remove one of them";
            errors.add(attribute, message);
        }
    };
    match data {
        Data::Struct(data) => data.fields.iter().for_each(|field| reject(&field.attrs)),
        Data::Union(data) => data.fields.named.iter().for_each(|field| reject(&field.attrs)),
        Data::Enum(data) => {
            for variant in &data.variants {
                reject(&variant.attrs);
                variant.fields.iter().for_each(|field| reject(&field.attrs));
            }
        }
    }
}
