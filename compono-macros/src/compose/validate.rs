//! Checks that involve more than one part of a test.

use quote::ToTokens;

use super::TestFn;
use super::attributes::RunAttributes;
use super::instances::MAX_TESTS;
use super::parameter::{ParameterSource, TestParameter};
use crate::errors::CompileErrors;
use crate::syntax::{attributes_named, last_name, mentions};

/// The widest tuple that a row source may give.
const MAX_ROW_VALUES: usize = 12;

pub(super) fn test(test: &TestFn, errors: &mut CompileErrors) {
    signature(test, errors);
    rows(test, errors);
    for parameter in &test.parameters {
        self::parameter(parameter, errors);
    }
    if test.attributes.is_rstest {
        let message = "rstest calls the body itself, so `rows`, `runs` and `timeout` cannot apply; remove #[rstest]";
        for option in [&test.options.rows, &test.options.runs] {
            option.iter().for_each(|value| errors.add(value, message));
        }
        if let Some(timeout) = test.options.case_options.get("timeout") {
            errors.add(&timeout.method, message);
        }
    }
}

fn signature(test: &TestFn, errors: &mut CompileErrors) {
    let TestFn { signature, attributes, .. } = test;
    if test.parameters.is_empty() && signature.receiver().is_none() {
        let fix =
            if attributes.is_rstest { "mark one #[composed], or remove #[compose]" } else { "add one, or use #[test]" };
        errors.add(&signature.ident, format!("#[compose] has no parameter to supply; {fix}"));
    }
    let mut given = test.parameters.iter().filter(|parameter| parameter.source == ParameterSource::Case);
    let is_inferred = attributes.is_rstest || given.any(|parameter| test.is_generic(&parameter.ty));
    if signature.generics.params.len() > signature.generics.lifetimes().count() && !is_inferred {
        let message = "a test can be generic only over its #[case] and #[values] parameters; name the types";
        errors.add(&signature.generics, message);
    }
    let has_runtime = |own: &RunAttributes| {
        let is_other = |attribute| matches!(&*last_name(attribute), "serial" | "parallel" | "file_serial" | "inline");
        own.other_macros.iter().any(|attribute| !is_other(attribute.path()))
    };
    let each_case_has_one =
        attributes.cases.len() == test.case_count() && attributes.cases.iter().all(|case| has_runtime(&case.own));
    if let Some(token) = &signature.asyncness
        && !has_runtime(&attributes.of_all)
        && !each_case_has_one
    {
        let message =
            "an async test needs a runtime; put an attribute such as #[tokio::test] below #[compose] and any cases";
        errors.add(token, message);
    }
    if let Some(kept) = signature
        .inputs
        .first()
        .filter(|_| attributes.of_all.other_macros.is_empty() && !each_case_has_one && signature.receiver().is_none())
    {
        errors.add(kept, "#[keep] leaves this parameter to another macro, but there is none below #[compose]");
    }
}

fn rows(test: &TestFn, errors: &mut CompileErrors) {
    let cases = &test.attributes.cases;
    let parameters = test.case_parameters();
    let source =
        cases.first().map(|case| &case.attribute as &dyn ToTokens).or(test.options.rows.as_ref().map(|rows| rows as _));
    match (parameters.first(), source) {
        (Some(first), None) => {
            let message = "nothing gives this #[case] parameter a value; add #[case(..)] attributes, or `rows = ..`";
            errors.add(&first.pattern, message);
        }
        (None, Some(source)) if !test.attributes.is_rstest => {
            return errors.add(source, "no parameter takes these values; mark those that do with #[case]");
        }
        _ => {}
    }
    if let (Some(extra), Some(_)) = (parameters.get(MAX_ROW_VALUES), &test.options.rows) {
        let message = format!("`rows` fills at most {MAX_ROW_VALUES} parameters; gather some into a struct");
        errors.add(&extra.pattern, message);
    }
    if let Some(generic) =
        parameters.iter().find(|parameter| test.options.rows.is_some() && test.is_generic(&parameter.ty))
    {
        errors.add(
            &generic.ty,
            "every row of `rows` has the same types, so name this one, with `'static` for a lifetime",
        );
    }
    if test.combinations().saturating_mul(test.case_count()) > MAX_TESTS {
        let message = format!("this would make over {MAX_TESTS} tests; split it, or give the values as `rows`");
        errors.add(&test.signature.ident, message);
    }
    for case in cases {
        let (given, wanted) = (case.values.len(), parameters.len());
        if given != wanted {
            let offender = case.values.get(wanted).map_or(&case.attribute.meta as &dyn ToTokens, |extra| extra);
            let message = format!("this case has {given} value(s), but the test has {wanted} #[case] parameter(s)");
            errors.add(offender, message);
        }
    }
}

fn parameter(parameter: &TestParameter, errors: &mut CompileErrors) {
    let TestParameter { attributes, ty, source, shared, sets, .. } = parameter;
    if *source != ParameterSource::Case && mentions(ty.to_token_stream(), "impl") {
        errors.add(ty, "only a #[case] or #[values] parameter can be an `impl Trait`; name a type");
    } else if shared.is_some() && mentions(ty.to_token_stream(), "impl") {
        errors.add(ty, "a value is shared by its type; name a type in place of `impl Trait`");
    }
    if *source == ParameterSource::Fixture && parameter.fixture_type().is_none() {
        errors.add(ty, "a #[fixture] parameter must be `&T`, `&mut T` or `Arc<T>`");
    }
    if parameter.is_lent_fixture() && shared.is_some() {
        errors.add(ty, "a fixture that is lent as `&mut T` cannot also be shared");
    }
    if !source.is_generated()
        && let Some(set) = sets.first()
    {
        let message = "#[set] applies only to a value that is made for its parameter, not to a #[case] or #[fixture]";
        errors.add(&set.place, message);
    }
    if *source == ParameterSource::Case
        && let Some(cfg) = attributes_named(attributes, &["cfg"]).first()
    {
        errors.add(cfg, "every row has a value for each #[case] parameter, so put `cfg` on the whole test");
    }
}
