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
    pub(super) ignore: Option<Attribute>,
    /// These go on the inner function. Beside rstest, this holds every attribute that is passed on to rstest.
    pub(super) other_macros: Vec<Attribute>,
    /// serial_test's attributes. They go around the whole test, so that its lock always comes before ours, and waiting
    /// for it is not timed.
    pub(super) turns: Vec<Attribute>,
    pub(super) should_panic: Vec<ShouldPanicAttribute>,
    pub(super) cases: Vec<CaseAttribute>,
}

pub(super) struct ShouldPanicAttribute {
    pub(super) expected: TokenStream,
    /// If it applies to a single rstest case, that case's number, counted from 1.
    pub(super) rstest_case: Option<usize>,
}

pub(super) struct CaseAttribute {
    pub(super) attribute: Attribute,
    pub(super) name: Ident,
    pub(super) is_named: bool,
    pub(super) values: Vec<Expr>,
    pub(super) options: CaseOptions,
}

fn is_case(attribute: &Attribute) -> bool {
    attribute.path().segments.first().is_some_and(|segment| segment.ident == "case")
}

impl TestAttributes {
    pub(super) fn parse(attributes: Vec<Attribute>, errors: &mut CompileErrors) -> TestAttributes {
        let is_rstest = attributes.iter().any(|attribute| last_name(attribute.path()) == "rstest");
        let case_count = attributes.iter().filter(|attribute| is_case(attribute)).count();
        let mut sorted = TestAttributes { is_rstest, ..TestAttributes::default() };
        let mut cases_seen = 0;
        for attribute in attributes {
            let name = if is_case(&attribute) { "case".to_owned() } else { last_name(attribute.path()) };
            cases_seen += usize::from(name == "case");
            if !is_rstest && (1..case_count).contains(&cases_seen) && matches!(name.as_str(), "should_panic" | "ignore")
            {
                let message = format!(
                    "#[{name}] applies to every case, so put it above the first or below the last. \
                     To skip one case, write `#[case(..; skip = \"reason\")]`"
                );
                errors.add(&attribute, message);
            }
            match name.as_str() {
                "compose" => errors.add(&attribute, "#[compose] is given twice; put all options in the first"),
                "should_panic" => {
                    // rstest gives an attribute to the case that follows it.
                    let rstest_case = (is_rstest && cases_seen < case_count).then_some(cases_seen + 1);
                    let expected = errors.check(expected_message(&attribute)).unwrap_or_default();
                    sorted.should_panic.push(ShouldPanicAttribute { expected, rstest_case });
                }
                _ if is_rstest => sorted.other_macros.push(attribute),
                "case" => {
                    let case = CaseAttribute::parse(attribute, cases_seen - 1, errors);
                    sorted.cases.extend(errors.check(case));
                }
                "serial" | "parallel" | "file_serial" | "file_parallel" => sorted.turns.push(attribute),
                "ignore" => sorted.ignore = Some(attribute),
                "doc" | "cfg" | "allow" | "expect" | "warn" | "deny" | "forbid" => {
                    sorted.docs_and_lints.push(attribute)
                }
                _ => sorted.other_macros.push(attribute),
            }
        }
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
    fn parse(attribute: Attribute, index: usize, errors: &mut CompileErrors) -> syn::Result<CaseAttribute> {
        let segments = &attribute.path().segments;
        if segments.len() > 2 || !matches!(attribute.meta, Meta::List(_)) {
            return error(&attribute, "write `#[case(values)]` or `#[case::name(values)]`");
        }
        let given_name = segments.iter().nth(1).map(|segment| segment.ident.clone());
        let (values, options) = attribute.parse_args_with(|input: ParseStream<'_>| {
            let values = comma_list(input)?;
            input.parse::<Option<Token![;]>>()?;
            Ok((values, CaseOptions::parse(input, errors)?))
        })?;
        let is_named = given_name.is_some();
        let name = given_name.unwrap_or_else(|| format_ident!("case_{index}", span = first_span(attribute.path())));
        Ok(CaseAttribute { attribute, name, is_named, values, options })
    }
}
