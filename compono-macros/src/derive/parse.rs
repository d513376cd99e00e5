//! Reads and checks a type and its `#[compono]` options.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Data, DeriveInput, Expr, LitStr, Member, Type, WherePredicate};

use crate::construct;
use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;
use crate::options::{self, ShareNaming, ValueReader};
use crate::syntax::{attributes_named, comma_list, first_span, ungrouped};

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
}

pub(super) struct DerivedField<'a> {
    pub(super) member: Member,
    pub(super) ty: &'a Type,
    pub(super) option: Option<FieldOption>,
    pub(super) shared: Option<ShareNaming>,
}

pub(super) enum FieldOption {
    Value(Expr),
    Default,
    Range(Expr),
    Len(Expr),
    OneOf(Expr),
    With(Expr),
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
    let mut fields = Vec::new();
    for (field, member) in style.iter().zip(style.members()) {
        let mut shared = None;
        let option = field_option(&field.attrs, &mut shared, errors);
        fields.push(DerivedField { member, ty: &field.ty, option, shared });
    }
    FieldList { name, style, fields }
}

fn field_option(
    attributes: &[Attribute],
    shared: &mut Option<ShareNaming>,
    errors: &mut CompileErrors,
) -> Option<FieldOption> {
    let mut found: Vec<(Ident, FieldOption)> = Vec::new();
    let (mut is_shared, mut naming, mut named_by) = (false, ShareNaming::default(), None);
    let known = ["value", "default", "range", "len", "one_of", "with", "shared", "by_name", "name"];
    read_options(attributes, &known, errors, &mut |option, name, input| {
        let parsed = match name {
            "shared" if input.peek(syn::token::Paren) => {
                let (content, mut errors) = (options::parenthesized(input)?, CompileErrors::default());
                is_shared = true;
                options::parse(&content, &["by_name", "name"], &mut errors, &mut |option, _, input| {
                    naming.read(option, input)
                })?;
                return errors
                    .into_tokens()
                    .map_or(Ok(()), |_| error(option, "write `shared`, `shared, by_name` or `shared, name = ..`"));
            }
            "shared" => return options::flag(option, input).map(|_| is_shared = true),
            "by_name" | "name" => return naming.read(named_by.insert(option.clone()), input),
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
    if let Some(option) = named_by.filter(|_| !is_shared) {
        errors.add(&option, format!("`{option}` says how a field is shared; write `shared` before it"));
    }
    *shared = is_shared.then_some(naming);
    if let [(first, _), (second, _), ..] = &*found
        && first != second
    {
        errors.add(second, format!("`{second}` and `{first}` both set this field's value; keep one"));
    }
    let (_, option) = found.pop()?;
    if let FieldOption::OneOf(list) = &option
        && matches!(ungrouped(list), Expr::Array(array) if array.elems.is_empty())
    {
        errors.add(list, "`one_of` is empty; give it at least one value");
    }
    Some(option)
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

fn read_options(attributes: &[Attribute], known: &[&str], errors: &mut CompileErrors, read: &mut ValueReader<'_>) {
    // Joined, so that an option repeated in a second attribute is noticed.
    let mut joined = TokenStream::new();
    for attribute in attributes_named(attributes, &["compono"]) {
        let Some(list) = errors.check(attribute.meta.require_list()) else { continue };
        let ends_in_comma = list.tokens.clone().into_iter().last().is_none_or(|last| last.to_string() == ",");
        joined.extend(list.tokens.clone());
        joined.extend((!ends_in_comma).then(|| quote::quote_spanned!(list.delimiter.span().close()=> ,)));
    }
    options::parse_all(joined, known, errors, read);
}
