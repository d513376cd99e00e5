//! The mistakes that involve more than one part of a test.

use quote::ToTokens;

use super::Test;
use super::parameter::{Parameter, Source};
use crate::describe::Supply;
use crate::errors::Errors;
use crate::syntax::{attributes_named, bare, last_name};

/// The widest tuple that a row source may give.
const MAX_ROW_VALUES: usize = 12;

pub(super) fn test(test: &Test, errors: &mut Errors) {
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
        if let Some(timeout) = test.options.settings.get("timeout") {
            errors.add(&timeout.method, message);
        }
    }
}

fn signature(test: &Test, errors: &mut Errors) {
    let Test { signature, attributes, .. } = test;
    if test.parameters.is_empty() && signature.receiver().is_none() {
        let fix =
            if attributes.is_rstest { "mark one #[composed], or remove #[compose]" } else { "add one, or use #[test]" };
        errors.add(&signature.ident, format!("#[compose] has no parameter to supply; {fix}"));
    }
    if !signature.generics.params.is_empty() {
        errors.add(
            &signature.generics,
            "a composed test cannot be generic; name the types, or call a generic helper from it",
        );
    }
    let may_be_runtime = |attribute: &syn::Attribute| {
        !matches!(last_name(attribute.path()).as_str(), "serial" | "parallel" | "file_serial" | "inline")
    };
    if let Some(token) = &signature.asyncness
        && !attributes.foreign.iter().any(may_be_runtime)
    {
        errors
            .add(token, "an async test needs a runtime; put one's attribute, such as #[tokio::test], below #[compose]");
    }
    if let Some(kept) =
        signature.inputs.first().filter(|_| attributes.foreign.is_empty() && signature.receiver().is_none())
    {
        errors.add(kept, "#[keep] leaves this parameter to another macro, but there is none below #[compose]");
    }
}

fn rows(test: &Test, errors: &mut Errors) {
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
        errors.add(
            &extra.pattern,
            format!("`rows` fills at most {MAX_ROW_VALUES} parameters; gather some into a struct"),
        );
    }
    for (at, case) in cases.iter().enumerate() {
        let (given, wanted) = (case.values.len(), parameters.len());
        if given != wanted {
            let offender = case.values.get(wanted).map_or(&case.attribute.meta as &dyn ToTokens, |extra| extra);
            errors.add(
                offender,
                format!("this case has {given} value(s), but the test has {wanted} #[case] parameter(s)"),
            );
        }
        if cases[..at].iter().any(|earlier| earlier.name == case.name)
            || case.name == "rows" && test.options.rows.is_some()
        {
            errors.add(&case.name, format!("two tests would be named `{}`; rename this case", case.name));
        }
    }
}

fn parameter(parameter: &Parameter, errors: &mut Errors) {
    let Parameter { attributes, ty, source, .. } = parameter;
    if matches!(bare(parameter.supply.composed(ty)), syn::Type::ImplTrait(_)) {
        errors.add(ty, "a composed test cannot be generic; name a type in place of `impl Trait`");
    }
    if *source == Source::Fixture && parameter.fixture_type().is_none() {
        errors.add(ty, "a fixture is lent, not given; write `&Type` or `Arc<Type>`");
    }
    let is_composer = matches!(parameter.supply, Supply::Composer);
    if is_composer && (parameter.sharing.is_some() || *source == Source::Default || !parameter.sets.is_empty()) {
        errors.add(ty, "`&Composer` is the test's own composer, and takes no attribute");
    }
    if let Some(set) = parameter.sets.first().filter(|_| matches!(source, Source::Case | Source::Fixture)) {
        errors.add(&set.place, "#[set] changes a composed or default value; a case or a fixture stays as it is given");
    }
    if *source == Source::Case
        && let Some(cfg) = attributes_named(attributes, &["cfg"]).first()
    {
        errors.add(cfg, "every row has a value for each #[case] parameter, so put `cfg` on the whole test");
    }
}
