//! Sorts the other attributes of a composed test.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Meta, MetaNameValue, Token};

use super::options::CaseOptions;
use crate::errors::{CompileErrors, error};
use crate::syntax::{comma_list, first_span, last_name};

#[derive(Default)]
pub(super) struct TestAttributes {
    pub(super) is_rstest: bool,
    /// Documentation, `cfg` and lint levels, which go on the outer function.
    pub(super) docs_and_lints: Vec<Attribute>,
    /// Those below the last case. Beside rstest, its `other_macros` hold every attribute that is passed on to rstest.
    pub(super) of_all: RunAttributes,
    /// Beside rstest, the `should_panic` of single cases, each with its case's number, counted from 1.
    pub(super) rstest_panics: Vec<(usize, TokenStream)>,
    pub(super) cases: Vec<CaseAttribute>,
}

/// The attributes that say how a test runs. They belong to the case that follows them, if one does.
#[derive(Default)]
pub(super) struct RunAttributes {
    pub(super) ignore: Option<Attribute>,
    /// These go on the inner function.
    pub(super) other_macros: Vec<Attribute>,
    /// serial_test's attributes. They go around the whole test, so that its lock always comes before ours, and waiting
    /// for it is not timed.
    pub(super) turns: Vec<Attribute>,
    /// The text that the panic must contain.
    pub(super) should_panic: Option<TokenStream>,
    timeout: Option<Attribute>,
}

pub(super) struct CaseAttribute {
    pub(super) attribute: Attribute,
    pub(super) name: Ident,
    pub(super) is_named: bool,
    pub(super) values: Vec<Expr>,
    pub(super) options: CaseOptions,
    pub(super) own: RunAttributes,
}

fn is_case(attribute: &Attribute) -> bool {
    attribute.path().segments.first().is_some_and(|segment| segment.ident == "case")
}

pub(super) fn is_test_attribute(attribute: &Attribute) -> bool {
    last_name(attribute.path()) == "test"
}

impl TestAttributes {
    /// A `#[timeout(..)]` for all cases is added to `options`.
    pub(super) fn parse(
        attributes: Vec<Attribute>,
        options: &mut CaseOptions,
        errors: &mut CompileErrors,
    ) -> TestAttributes {
        let is_rstest = attributes.iter().any(|attribute| last_name(attribute.path()) == "rstest");
        let case_count = attributes.iter().filter(|attribute| is_case(attribute)).count();
        let test_attributes = attributes.iter().filter(|attribute| is_test_attribute(attribute)).count();
        let (mut sorted, mut pending, mut cases_seen) =
            (TestAttributes { is_rstest, ..TestAttributes::default() }, RunAttributes::default(), 0);
        for attribute in attributes {
            let name = if is_case(&attribute) { "case".to_owned() } else { last_name(attribute.path()) };
            cases_seen += usize::from(name == "case");
            let own = if cases_seen < case_count && !is_rstest { &mut pending } else { &mut sorted.of_all };
            match name.as_str() {
                "compose" => errors.add(&attribute, "#[compose] is given twice; put all options in the first"),
                "should_panic" => {
                    let expected = errors.check(expected_message(&attribute)).unwrap_or_default();
                    match is_rstest && cases_seen < case_count {
                        true => sorted.rstest_panics.push((cases_seen + 1, expected)),
                        false => own.should_panic = Some(expected),
                    }
                }
                _ if is_rstest => own.other_macros.push(attribute),
                "case" => {
                    let case = CaseAttribute::parse(attribute, cases_seen - 1, std::mem::take(&mut pending), errors);
                    sorted.cases.extend(errors.check(case));
                }
                "serial" | "parallel" | "file_serial" | "file_parallel" => own.turns.push(attribute),
                "ignore" => own.ignore = Some(attribute),
                "timeout" if attribute.path().is_ident("timeout") => own.timeout = Some(attribute),
                "doc" | "cfg" | "allow" | "expect" | "warn" | "deny" | "forbid" => {
                    sorted.docs_and_lints.push(attribute)
                }
                // The other cases could not run without it.
                "test" if test_attributes == 1 && cases_seen == 0 => sorted.of_all.other_macros.push(attribute),
                _ => own.other_macros.push(attribute),
            }
        }
        errors.check(options.add_timeout(sorted.of_all.timeout.take()));
        sorted
    }
}

fn expected_message(attribute: &Attribute) -> syn::Result<TokenStream> {
    match &attribute.meta {
        Meta::Path(_) => Ok("".to_token_stream()),
        Meta::NameValue(pair) => Ok(pair.value.to_token_stream()),
        Meta::List(list) => match list.parse_args::<MetaNameValue>() {
            Ok(pair) if pair.path.is_ident("expected") => Ok(pair.value.to_token_stream()),
            _ => error(list, "write `#[should_panic(expected = \"text\")]`"),
        },
    }
}

impl CaseAttribute {
    fn parse(
        attribute: Attribute,
        index: usize,
        mut own: RunAttributes,
        errors: &mut CompileErrors,
    ) -> syn::Result<CaseAttribute> {
        let segments = &attribute.path().segments;
        if segments.len() > 2 || !matches!(attribute.meta, Meta::List(_)) {
            return error(&attribute, "write `#[case(values)]` or `#[case::name(values)]`");
        }
        let given_name = segments.iter().nth(1).map(|segment| segment.ident.clone());
        let (values, mut options) = attribute.parse_args_with(|input: ParseStream<'_>| {
            let values = comma_list(input)?;
            input.parse::<Option<Token![;]>>()?;
            Ok((values, CaseOptions::parse(input, errors)?))
        })?;
        options.add_timeout(own.timeout.take())?;
        let is_named = given_name.is_some();
        let name = given_name.unwrap_or_else(|| format_ident!("case_{index}", span = first_span(attribute.path())));
        Ok(CaseAttribute { attribute, name, is_named, values, options, own })
    }
}
