//! Checks that involve more than one part of a test.

use quote::ToTokens;

use super::TestFn;
use super::parameter::{ParameterSource, TestParameter};
use crate::describe::PassingMode;
use crate::errors::CompileErrors;
use crate::syntax::{attributes_named, last_name, unwrapped};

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
    if !signature.generics.params.is_empty() {
        let message = "a composed test cannot be generic; name the types, or call a generic helper from it";
        errors.add(&signature.generics, message);
    }
    let may_be_runtime = |attribute: &syn::Attribute| {
        !matches!(last_name(attribute.path()).as_str(), "serial" | "parallel" | "file_serial" | "inline")
    };
    if let Some(token) = &signature.asyncness
        && !attributes.other_macros.iter().any(may_be_runtime)
    {
        let message = "an async test needs a runtime; put an attribute such as #[tokio::test] below #[compose]";
        errors.add(token, message);
    }
    if let Some(kept) =
        signature.inputs.first().filter(|_| attributes.other_macros.is_empty() && signature.receiver().is_none())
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
    for (at, case) in cases.iter().enumerate() {
        let (given, wanted) = (case.values.len(), parameters.len());
        if given != wanted {
            let offender = case.values.get(wanted).map_or(&case.attribute.meta as &dyn ToTokens, |extra| extra);
            let message = format!("this case has {given} value(s), but the test has {wanted} #[case] parameter(s)");
            errors.add(offender, message);
        }
        if cases[..at].iter().any(|earlier| earlier.name == case.name)
            || case.name == "rows" && test.options.rows.is_some()
        {
            errors.add(&case.name, format!("two tests would be named `{}`; rename this case", case.name));
        }
    }
}

fn parameter(parameter: &TestParameter, errors: &mut CompileErrors) {
    let TestParameter { attributes, ty, source, shared, sets, .. } = parameter;
    if matches!(unwrapped(parameter.passing.composed_type(ty)), syn::Type::ImplTrait(_)) {
        errors.add(ty, "a composed test cannot be generic; name a type in place of `impl Trait`");
    }
    if *source == ParameterSource::Fixture && parameter.fixture_type().is_none() {
        errors.add(ty, "a #[fixture] parameter must be `&T`, `&mut T` or `Arc<T>`");
    }
    if parameter.is_lent_fixture() && shared.is_some() {
        errors.add(ty, "a fixture that is lent as `&mut T` cannot also be shared");
    }
    let is_composer = matches!(parameter.passing, PassingMode::Composer);
    if is_composer && (shared.is_some() || *source == ParameterSource::Default || !sets.is_empty()) {
        errors.add(ty, "`&Composer` is the test's own composer, and takes no attribute");
    }
    if !source.is_generated()
        && let Some(set) = sets.first()
    {
        let message = "#[set] applies only to a composed or #[default] parameter, not to a #[case] or #[fixture]";
        errors.add(&set.place, message);
    }
    if *source == ParameterSource::Case
        && let Some(cfg) = attributes_named(attributes, &["cfg"]).first()
    {
        errors.add(cfg, "every row has a value for each #[case] parameter, so put `cfg` on the whole test");
    }
}
