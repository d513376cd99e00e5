//! The tests that one function becomes: one for each case, and each combination of `#[values]`.

use std::collections::HashSet;

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::Expr;

use super::TestFn;
use crate::syntax::unraw;

/// How many tests one function may become.
pub(super) const MAX_TESTS: usize = 100_000;
/// How many characters of a value go into a name.
const MAX_VALUE_CHARS: usize = 32;

/// One `#[test]`.
pub(super) struct Instance {
    pub(super) name: Ident,
    /// The index of its `#[case]`. One past the last stands for `rows`, or for a test with no cases.
    pub(super) case: usize,
    /// The number of its combination, in which the last `#[values]` parameter changes fastest.
    pub(super) combination: usize,
}

impl TestFn {
    pub(super) fn combinations(&self) -> usize {
        self.parameters.iter().fold(1, |count, parameter| count.saturating_mul(parameter.values.len().max(1)))
    }

    /// The cases, and one more for `rows` or if there are none.
    pub(super) fn case_count(&self) -> usize {
        let cases = self.attributes.cases.len();
        cases + usize::from(cases == 0 || self.options.rows.is_some())
    }

    /// Whether it becomes a module of tests, rather than one.
    pub(super) fn has_instances(&self) -> bool {
        !self.attributes.cases.is_empty() || self.parameters.iter().any(|parameter| !parameter.values.is_empty())
    }
}

/// The parts of the tests' names: the cases', if there are any, and then each `#[values]` parameter's.
fn name_parts(test: &TestFn) -> Vec<Vec<Ident>> {
    let (cases, mut taken, mut of_cases) = (&test.attributes.cases, UniqueNames::default(), Vec::new());
    // A name that was written keeps its first use, even if a numbered one comes before it.
    taken.reserved = cases.iter().filter(|case| case.is_named).map(|case| unraw(&case.name)).collect();
    taken.taken.extend(test.options.rows.as_ref().map(|_| "rows".to_owned()));
    for case in cases {
        let name = taken.take(unraw(&case.name));
        of_cases.push(if name == unraw(&case.name) { case.name.clone() } else { Ident::new(&name, case.name.span()) });
    }
    let mut levels = Vec::new();
    if !cases.is_empty() {
        of_cases.extend(test.options.rows.as_ref().map(|_| Ident::new("rows", test.signature.ident.span())));
        levels.push(of_cases);
    }
    for parameter in test.parameters.iter().filter(|parameter| !parameter.values.is_empty()) {
        let mut taken = UniqueNames::default();
        let name = |value| Ident::new(&taken.take(format!("{}_{}", parameter.name, slug(value))), Span::call_site());
        levels.push(parameter.values.iter().map(name).collect());
    }
    levels
}

/// Empty if the function is just one test. They share one module, since each further one would slow the build.
pub(super) fn all(test: &TestFn) -> Vec<Instance> {
    let mut parts = name_parts(test).into_iter();
    let mut names = parts.next().unwrap_or_default();
    for own in parts {
        let (mut longer, mut taken, own) = (Vec::new(), UniqueNames::default(), Vec::from_iter(own.iter().map(unraw)));
        for earlier in names.iter().map(unraw) {
            longer
                .extend(own.iter().map(|own| Ident::new(&taken.take(format!("{earlier}__{own}")), Span::call_site())));
        }
        names = longer;
    }
    let count = test.combinations();
    names
        .into_iter()
        .enumerate()
        .map(|(at, name)| Instance { name, case: at / count, combination: at % count })
        .collect()
}

#[derive(Default)]
struct UniqueNames {
    taken: HashSet<String>,
    /// Names that a number must not be made into.
    reserved: HashSet<String>,
    last_number: usize,
    last_name: String,
}

impl UniqueNames {
    /// `name`, or if that is taken, `name_2`, `name_3` and so on.
    fn take(&mut self, name: String) -> String {
        if self.taken.insert(name.clone()) {
            return name;
        }
        let mut number = if self.last_name == name { self.last_number } else { 1 };
        loop {
            number += 1;
            let numbered = format!("{name}_{number}");
            if !self.reserved.contains(&numbered) && self.taken.insert(numbered.clone()) {
                (self.last_name, self.last_number) = (name, number);
                return numbered;
            }
        }
    }
}

/// The value's words and digits, in snake case.
fn slug(value: &Expr) -> String {
    let (text, mut slug, mut previous) = (value.to_token_stream().to_string(), String::new(), ' ');
    for character in text.chars() {
        let starts_word =
            !previous.is_ascii_alphanumeric() || character.is_ascii_uppercase() && previous.is_ascii_lowercase();
        if character.is_ascii_alphanumeric() && slug.len() < MAX_VALUE_CHARS {
            slug.extend((starts_word && !slug.is_empty()).then_some('_'));
            slug.push(character.to_ascii_lowercase());
        } else if character == '-' && slug.is_empty() {
            slug += "minus";
        }
        previous = character;
    }
    match &*slug {
        "" if text == "\"\"" || text.ends_with(['[', ']']) => "empty".to_owned(),
        "" => "value".to_owned(),
        _ => slug,
    }
}
