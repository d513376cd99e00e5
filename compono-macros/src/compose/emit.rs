//! Writes the `#[test]` functions.
//!
//! Exactly one outer function per test carries `#[test]`. Other macros go on a function nested in it, which
//! the harness never sees, and which is called once per run, so each run gets a runtime of its own.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;

use super::attributes::CaseAttribute;
use super::parameter::ParameterSource;
use super::{TestFn, bindings};
use crate::hygiene::local;
use crate::syntax::{self, copy_attributes, first_span, signature_with, unraw};

pub(super) fn test(test: &TestFn) -> TokenStream {
    let description = description(test);
    let is_plain = description.is_none()
        && test.options.profile.is_none()
        && test
            .parameters
            .iter()
            .all(|parameter| parameter.source == ParameterSource::Composed && parameter.sets.is_empty());
    let prelude = test.options.crate_path.prelude(if is_plain { "__plain_tests" } else { "__tests" });
    if test.attributes.is_rstest {
        return in_place(test, &prelude);
    }
    let TestFn { visibility, attributes, .. } = test;
    let (name, docs_and_lints, cases) = (&test.signature.ident, &attributes.docs_and_lints, &attributes.cases);
    let nesting = (!attributes.other_macros.is_empty()).then(|| quote!(#[allow(unnameable_test_items)]));
    let (functions, body) = body_functions(test);
    let source = test.options.rows.as_ref().map(|rows| row_feeder(test, rows));
    let source = source.map(|feeder| quote!(::core::option::Option::Some(#feeder)));
    if cases.is_empty() {
        let label = unraw(name);
        let call = match (description, source) {
            (None, _) => quote!(__run_plain(::core::module_path!(), #label, #body)),
            (Some(description), None) => quote!(__run_test(#description, ::core::option::Option::None, #body)),
            (Some(description), Some(source)) => quote!(__run_test(#description, #source, #body)),
        };
        let (ignore, call) = (ignore(test, None), in_turn(test, &call));
        return quote!(#(#docs_and_lints)* #nesting #[::core::prelude::v1::test] #ignore #visibility fn #name() { #prelude #functions #call });
    }
    let index = local("__index");
    let (count, none) = (cases.len(), quote!(::core::option::Option::None));
    let source = source.map_or(none.clone(), |source| quote!(if #index == #count { #source } else { #none }));
    let rows_name = Ident::new("rows", name.span());
    let mut tests = TokenStream::new();
    for at in 0..count + usize::from(test.options.rows.is_some()) {
        let (case_name, ignore) = (cases.get(at).map_or(&rows_name, |case| &case.name), ignore(test, cases.get(at)));
        let call = in_turn(test, &quote!(super::#name(#at)));
        tests.extend(quote!(#[::core::prelude::v1::test] #ignore fn #case_name() { #call }));
    }
    tests.extend((!attributes.turns.is_empty()).then(|| {
        quote!(
            #[allow(unused_imports)]
            use super::*;
        )
    }));
    let lints = copy_attributes(docs_and_lints, &["allow"]);
    // The case values are evaluated outside the generated module, so that relative paths in them still resolve.
    quote! {
        #[cfg(test)]
        #(#docs_and_lints)*
        #nesting
        fn #name(#index: ::core::primitive::usize) { #prelude #functions __run_test(#description.__select(#index), #source, #body) }
        #[cfg(test)]
        #lints
        mod #name { #tests }
    }
}

/// `call`, under serial_test's attributes if the test has any.
fn in_turn(test: &TestFn, call: &TokenStream) -> TokenStream {
    let (turns, crate_path) = (&test.attributes.turns, &test.options.crate_path.0);
    if turns.is_empty() {
        return call.clone();
    }
    quote!(#(#turns)* fn __in_turn() { #call } #crate_path::runner::Run::__before_turn(); __in_turn())
}

fn body_with_bindings(test: &TestFn, run: &Ident) -> TokenStream {
    let (statements, body) = (bindings::statements(test, run), &test.body);
    quote!(#(#statements)* #run.ready(); #body)
}

fn output_type(test: &TestFn) -> TokenStream {
    syntax::return_type(&test.signature).map_or_else(|| quote!(()), ToTokens::to_token_stream)
}

/// The nested functions, and an expression for the `fn(&Run) -> _` that calls them.
fn body_functions(test: &TestFn) -> (TokenStream, TokenStream) {
    let (run, signature, other_macros) = (local("__run"), &test.signature, &test.attributes.other_macros);
    // The same name as the test, for tools that name things after the enclosing function.
    let (name, output, mut body) = (&signature.ident, &signature.output, body_with_bindings(test, &run));
    if other_macros.is_empty() {
        return (quote!(fn #name(#run: &__Run) #output { #body }), name.to_token_stream());
    }
    if signature.asyncness.is_some() {
        let output = output_type(test);
        body = quote!(#run.drive::<#output>(async { #body }).await);
    }
    let function = |name: &Ident| {
        let signature = signature_with(signature, name, &signature.inputs, output);
        quote!(#(#other_macros)* #signature { let #run = __Run::__current(); #body })
    };
    let cases = &test.attributes.cases;
    if signature.inputs.is_empty() || cases.is_empty() {
        return (function(name), quote!(|_| #name()));
    }
    // A macro that supplies parameters may name what it makes after the function, as sqlx names its databases.
    let (mut functions, mut calls) = (TokenStream::new(), Vec::new());
    for at in 0..cases.len() + usize::from(test.options.rows.is_some()) {
        let case_name = cases.get(at).map_or("rows".to_owned(), |case| unraw(&case.name));
        let name = format_ident!("{}_{case_name}", unraw(name));
        functions.extend(function(&name));
        calls.push(quote!(#name()));
    }
    let call = syntax::match_index(&quote!(#run.__case()), calls);
    (functions, quote!(|#run| #call))
}

/// An expression for the runtime's description of the test, or `None` if it would hold only the name.
fn description(test: &TestFn) -> Option<TokenStream> {
    let TestFn { options, attributes, .. } = test;
    let mut calls = TokenStream::new();
    if !options.case_options.0.is_empty() {
        let settings = options.case_options.to_case(&TokenStream::new());
        calls.extend(quote!(.settings(#settings)));
    }
    calls.extend(options.group.as_ref().map(|group| quote!(.group(#group))));
    calls.extend(options.runs.as_ref().map(|runs| quote!(.runs(#runs))));
    calls.extend(options.strict.as_ref().map(|strict| quote_spanned!(strict.span()=> .#strict())));
    calls.extend(options.rows.as_ref().map(|rows| quote!(.__source(::core::stringify!(#rows)))));
    for should_panic in &attributes.should_panic {
        let expected = &should_panic.expected;
        calls.extend(match should_panic.rstest_case {
            Some(number) => quote!(.__should_panic_in(#number, #expected)),
            None => quote!(.should_panic(#expected)),
        });
    }
    for case in &attributes.cases {
        let label = case.is_named.then(|| unraw(&case.name)).map(|label| quote!(.label(#label)));
        // An ignored case that is run all the same must not inherit the test's skip.
        let unskip = literal_skip_reason(test, Some(case)).map(|_| quote!(.skip_when("", false)));
        let settings = case.options.to_case(&quote!(#label #unskip));
        calls.extend(quote!(.__inline(#settings)));
    }
    if test.parameters.iter().any(|parameter| parameter.source == ParameterSource::Fixture) {
        calls.extend(quote!(.__watched()));
    }
    if calls.is_empty() && !attributes.is_rstest {
        return None;
    }
    let name = unraw(&test.signature.ident);
    Some(quote!(__Test::new(::core::module_path!(), #name) #calls))
}

/// The reason for a skip that can become `#[ignore]`.
fn literal_skip_reason<'a>(test: &'a TestFn, case: Option<&'a CaseAttribute>) -> Option<&'a Expr> {
    let inherited = test.options.case_options.skip();
    case.and_then(|case| case.options.skip()).or(inherited)?.literal_skip_reason()
}

fn ignore(test: &TestFn, case: Option<&CaseAttribute>) -> Option<TokenStream> {
    let explicit = case.and_then(|case| case.options.get("explicit")).or(test.options.case_options.get("explicit"));
    match (&test.attributes.ignore, literal_skip_reason(test, case)) {
        (Some(written), _) => Some(written.to_token_stream()),
        (None, Some(reason)) => Some(quote!(#[ignore = #reason])),
        (None, None) => explicit.map(|_| quote!(#[ignore = "explicit"])),
    }
}

/// A closure that feeds `rows` to its table.
fn row_feeder(test: &TestFn, rows: &Expr) -> TokenStream {
    let (table, types) = (local("__table"), bindings::case_types(test));
    let typed = syntax::with_boxed_error(rows);
    let value = if syntax::is_closure(rows) { quote!(#table.with_fixtures(#typed)) } else { typed };
    // One expression, so that the rows may borrow from its temporaries.
    quote_spanned! {first_span(rows)=>
        (|#table| #table.feed::<#types, _>(__Stage(__Stage(#value).awaited(#table).tried(#table).iterated(#table)).explained())) as fn(&__Table<'_>)
    }
}

/// rstest does not work on a nested function, so beside it the function stays in place and only its body is wrapped.
fn in_place(test: &TestFn, prelude: &TokenStream) -> TokenStream {
    let (run, visibility, attributes) = (local("__run"), &test.visibility, &test.attributes.other_macros);
    let (description, ignore, output, body) =
        (description(test), ignore(test, None), output_type(test), body_with_bindings(test, &run));
    let call = match test.signature.asyncness {
        Some(_) => quote!(__run_async_in_place::<#output>(#description, async move |#run| { #body }).await),
        None => quote!(__run_in_place::<#output>(#description, move |#run| { #body })),
    };
    let signature = signature_with(&test.signature, &test.signature.ident, &test.signature.inputs, &TokenStream::new());
    quote!(#(#attributes)* #ignore #visibility #signature { #prelude #call })
}

/// The function with none of our attributes, so that an editor still understands it after an error.
pub(super) fn without_our_attributes(test: &TestFn) -> TokenStream {
    let mut inputs = test.signature.receiver().map(|receiver| quote!(#receiver,)).unwrap_or_default();
    let mut add = |attributes: &[syn::Attribute], pattern: &syn::Pat, ty: &syn::Type| {
        let cfg_attrs = copy_attributes(attributes, &["cfg"]);
        inputs.extend(quote!(#cfg_attrs #pattern: #ty,));
    };
    syntax::typed_inputs(&test.signature).iter().for_each(|kept| add(&kept.attrs, &kept.pat, &kept.ty));
    test.parameters.iter().for_each(|ours| add(&ours.attributes, &ours.pattern, &ours.ty));
    let signature = signature_with(&test.signature, &test.signature.ident, &inputs, &test.signature.output);
    let (docs_and_lints, visibility, body) = (&test.attributes.docs_and_lints, &test.visibility, &test.body);
    quote!(#(#docs_and_lints)* #[allow(unused)] #visibility #signature #body)
}
