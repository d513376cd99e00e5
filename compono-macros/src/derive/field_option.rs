//! The `#[compono(..)]` options of a field, which a test's parameter takes too.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, Expr, Type};

use crate::errors::{CompileErrors, error};
use crate::hygiene::local;
use crate::options::{self, ShareNaming, ValueReader};
use crate::syntax::{HiddenFunctions, attributes_named, convert_literal, first_span, match_index, ungrouped};

pub(crate) enum FieldOption {
    Value(Expr),
    Default,
    Range(Expr),
    Len(Expr),
    OneOf(Expr),
    With(Expr),
}

impl FieldOption {
    pub(crate) fn expression(&self) -> Option<&Expr> {
        let (Self::Value(expr) | Self::Range(expr) | Self::Len(expr) | Self::OneOf(expr) | Self::With(expr)) = self
        else {
            return None;
        };
        Some(expr)
    }

    pub(crate) fn reveal_functions(&mut self, hidden: &mut HiddenFunctions) {
        match self {
            Self::With(function) => hidden.reveal(function, true),
            Self::Value(expr) | Self::Range(expr) | Self::Len(expr) | Self::OneOf(expr) => hidden.reveal(expr, false),
            Self::Default => {}
        }
    }

    /// An expression for the value, given the request `node`.
    pub(crate) fn value(&self, ty: &Type, node: &Ident) -> TokenStream {
        match self {
            FieldOption::Value(value) => convert_literal(value),
            FieldOption::Default => quote_spanned!(first_span(ty)=> <#ty as ::core::default::Default>::default()),
            FieldOption::Range(range) => quote_spanned!(first_span(range)=> #node.range::<#ty>(#range)),
            FieldOption::Len(length) => quote_spanned!(first_span(length)=> #node.with_len::<#ty>(#length)),
            FieldOption::With(with) => quote_spanned!(first_span(with)=> __factory::<#ty, _>(#with)(&#node.composer())),
            FieldOption::OneOf(list) => one_of(list, node),
        }
    }
}

fn one_of(list: &Expr, node: &Ident) -> TokenStream {
    let Expr::Array(array) = ungrouped(list) else {
        let items = local("__items");
        return quote!({ let #items = &#list[..]; ::core::clone::Clone::clone(&#items[#node.one_of(#items.len())]) });
    };
    let count = array.elems.len();
    match_index(&quote!(#node.one_of(#count)), array.elems.iter().map(convert_literal).collect())
}

pub(crate) fn field_option(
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

pub(super) fn read_options(
    attributes: &[Attribute],
    known: &[&str],
    errors: &mut CompileErrors,
    read: &mut ValueReader<'_>,
) {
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
