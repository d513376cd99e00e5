//! Reads and checks a type and its `#[compono]` options.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Data, DeriveInput, Expr, LitStr, Member, Type, WherePredicate};

use crate::construct;
use crate::errors::Errors;
use crate::options::{self, ValueReader};
use crate::runtime::Runtime;
use crate::syntax::{attributes_named, comma_list, first_span, ungrouped};

pub(super) struct Model<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) runtime: Runtime,
    pub(super) bound: Option<Vec<WherePredicate>>,
    pub(super) body: Body<'a>,
}

pub(super) enum Body<'a> {
    Struct(Record<'a>),
    /// Without the skipped variants.
    Enum(Vec<Record<'a>>),
    /// An expression for a factory, and where its constructor is written.
    Constructed(TokenStream, Span),
}

/// A struct, or one variant.
pub(super) struct Record<'a> {
    pub(super) name: &'a Ident,
    pub(super) style: &'a syn::Fields,
    pub(super) fields: Vec<Field<'a>>,
}

pub(super) struct Field<'a> {
    pub(super) member: Member,
    pub(super) ty: &'a Type,
    pub(super) option: Option<FieldOption>,
}

pub(super) enum FieldOption {
    Value(Expr),
    Default,
    Range(Expr),
    Len(Expr),
    OneOf(Expr),
    With(Expr),
}

impl Field<'_> {
    /// Whether the field's type, or its parts, are composed.
    pub(super) fn is_composed(&self) -> bool {
        matches!(self.option, None | Some(FieldOption::Len(_)))
    }
}

pub(super) fn model<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Model<'a> {
    let (mut runtime, mut bound, mut factory) = (None, None, None);
    read_options(&input.attrs, &["with", "bound", "crate"], errors, &mut |option, name, input| {
        match name {
            "crate" => runtime = Some(options::runtime(option, input)?),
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
    let body = match (&input.data, factory) {
        (data, Some((factory, span))) => {
            reject_inner_options(data, errors);
            Body::Constructed(factory, span)
        }
        (Data::Struct(data), None) => Body::Struct(record(&input.ident, &data.fields, errors)),
        (Data::Enum(data), None) => {
            let mut variants = Vec::new();
            for variant in &data.variants {
                let mut skipped = false;
                read_options(&variant.attrs, &["skip"], errors, &mut |option, _, input| {
                    skipped = true;
                    options::flag(option, input).map(drop)
                });
                let variant = record(&variant.ident, &variant.fields, errors);
                if !skipped {
                    variants.push(variant);
                }
            }
            if variants.is_empty() && !data.variants.is_empty() {
                errors.add(&input.ident, "every variant is skipped, so none can be chosen; remove one `skip`");
            }
            Body::Enum(variants)
        }
        (Data::Union(data), None) => {
            errors.add(&data.union_token, "a union needs a constructor: `#[compono(with = Self::new)]`");
            Body::Enum(Vec::new())
        }
    };
    Model { input, runtime: runtime.unwrap_or_default(), bound, body }
}

fn record<'a>(name: &'a Ident, style: &'a syn::Fields, errors: &mut Errors) -> Record<'a> {
    let mut fields = Vec::new();
    for (field, member) in style.iter().zip(style.members()) {
        fields.push(Field { member, ty: &field.ty, option: field_option(&field.attrs, errors) });
    }
    Record { name, style, fields }
}

fn field_option(attributes: &[Attribute], errors: &mut Errors) -> Option<FieldOption> {
    let mut found: Vec<(Ident, FieldOption)> = Vec::new();
    let known = ["value", "default", "range", "len", "one_of", "with"];
    read_options(attributes, &known, errors, &mut |option, name, input| {
        let parsed = match name {
            "default" => options::flag(option, input).map(|_| FieldOption::Default)?,
            "value" => FieldOption::Value(options::value(option, input)?),
            "range" => FieldOption::Range(options::value(option, input)?),
            "len" => FieldOption::Len(options::value(option, input)?),
            "one_of" => FieldOption::OneOf(options::value(option, input)?),
            _ => FieldOption::With(options::value(option, input)?),
        };
        found.push((option.clone(), parsed));
        Ok(())
    });
    if let [(first, _), (second, _), ..] = &*found
        && first != second
    {
        errors.add(second, format!("`{second}` and `{first}` both say what this field holds; keep one"));
    }
    let (_, option) = found.pop()?;
    if let FieldOption::OneOf(list) = &option
        && matches!(ungrouped(list), Expr::Array(array) if array.elems.is_empty())
    {
        errors.add(list, "`one_of` is empty; give it at least one value");
    }
    Some(option)
}

fn reject_inner_options(data: &Data, errors: &mut Errors) {
    let mut reject = |attributes: &[Attribute]| {
        for attribute in attributes_named(attributes, &["compono"]) {
            errors
                .add(attribute, "this has no effect, as the type's `with` builds the whole value; remove one of them");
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

fn read_options(attributes: &[Attribute], known: &[&str], errors: &mut Errors, read: &mut ValueReader<'_>) {
    // Joined, so that an option repeated in a second attribute is noticed.
    let mut joined = TokenStream::new();
    for attribute in attributes_named(attributes, &["compono"]) {
        let Some(list) = errors.keep(attribute.meta.require_list()) else { continue };
        let ends_in_comma = list.tokens.clone().into_iter().last().is_none_or(|last| last.to_string() == ",");
        joined.extend(list.tokens.clone());
        joined.extend((!ends_in_comma).then(|| quote::quote_spanned!(list.delimiter.span().close()=> ,)));
    }
    options::parse_all(joined, known, errors, read);
}
