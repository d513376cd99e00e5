//! Writes the `#[test]` functions.
//!
//! Exactly one outer function per test carries `#[test]`. Other macros go on a function nested in it, which
//! the harness never sees, and which is called once per run, so each run gets a runtime of its own.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;

use super::attributes::{CaseAttribute, TestAttributes, is_test_attribute};
use super::instances::{self, Instance};
use super::parameter::{ParameterSource, TestParameter};
use super::{TestFn, bindings, rows};
use crate::hygiene::local;
use crate::syntax::{self, copy_attributes, first_span, may_borrow, signature_with, unraw};

pub(super) fn test(test: &TestFn) -> TokenStream {
    let description = description(test);
    let is_composed = |parameter: &TestParameter| {
        parameter.source == ParameterSource::Composed && parameter.sets.is_empty() && !may_borrow(&parameter.ty)
    };
    let is_plain = description.is_none() && test.options.profile.is_none() && test.parameters.iter().all(is_composed);
    let prelude = test.options.crate_path.prelude(if is_plain { "__plain_tests" } else { "__tests" });
    if test.attributes.is_rstest {
        return in_place(test, &prelude);
    }
    let TestFn { visibility, attributes, .. } = test;
    let (name, docs_and_lints, cases) = (&test.signature.ident, &attributes.docs_and_lints, &attributes.cases);
    let has_macros =
        !attributes.of_all.other_macros.is_empty() || cases.iter().any(|case| !case.own.other_macros.is_empty());
    let nesting = has_macros.then(|| quote!(#[allow(unnameable_test_items)]));
    let instances = instances::all(test);
    let ((functions, entry, body), none) = (body_functions(test, &instances), quote!(::core::option::Option::None));
    let source = test.options.rows.as_ref().map(|rows| row_feeder(test, rows));
    let source = source.map(|feeder| quote!(::core::option::Option::Some(#feeder)));
    if instances.is_empty() {
        let (label, source) = (unraw(name), source.unwrap_or(none));
        let call = match description {
            None if !has_macros => quote!(__run_plain(::core::module_path!(), #label, #body)),
            None => quote!(#entry(__Test::new(::core::module_path!(), #label), #source, #body)),
            Some(description) => quote!(#entry(#description, #source, #body)),
        };
        let (ignore, call) = (ignore(test, None), in_turn(test, None, call));
        return quote!(#(#docs_and_lints)* #nesting #[::core::prelude::v1::test] #ignore #visibility fn #name() { #prelude #functions #call });
    }
    let (index, count, combinations) = (local("__index"), cases.len(), test.combinations());
    let source =
        source.map_or(none.clone(), |source| quote!(if #index / #combinations == #count { #source } else { #none }));
    let has_turns = !attributes.of_all.turns.is_empty() || cases.iter().any(|case| !case.own.turns.is_empty());
    let outer = has_turns.then(|| {
        quote!(
            #[allow(unused_imports)]
            use super::*;
        )
    });
    let tests = test_functions(test, &instances);
    let lints = copy_attributes(docs_and_lints, &["allow"]);
    // The case values are evaluated outside the generated module, so that relative paths in them still resolve.
    quote! {
        #[cfg(test)]
        #(#docs_and_lints)*
        #nesting
        fn #name(#index: ::core::primitive::usize) { #prelude #functions #entry(#description.__select(#index, #combinations), #source, #body) }
        #[cfg(test)]
        #lints
        mod #name { use ::core::prelude::v1::test as __test; use super::#name as __run; #outer #tests }
    }
}

/// A `#[test]` for each instance, which passes its index to the function of the test's own name. The imported names
/// resolve faster than paths would.
fn test_functions(test: &TestFn, instances: &[Instance]) -> TokenStream {
    // Each `quote!` calls into the compiler several times, so the tokens are put together by hand.
    let word = |text| TokenTree::from(Ident::new(text, Span::call_site()));
    let (marker, no_inputs) =
        (Vec::from_iter(quote!(#[__test])), Group::new(Delimiter::Parenthesis, TokenStream::new()));
    let mut tokens = Vec::<TokenTree>::new();
    for (index, Instance { name, case, .. }) in instances.iter().enumerate() {
        let case = test.attributes.cases.get(*case);
        let arguments = Group::new(Delimiter::Parenthesis, TokenTree::from(Literal::usize_unsuffixed(index)).into());
        let call = in_turn(test, case, TokenStream::from_iter([word("__run"), arguments.into()]));
        tokens.extend_from_slice(&marker);
        tokens.extend(ignore(test, case).into_iter().flatten());
        tokens.extend([
            word("fn"),
            name.clone().into(),
            no_inputs.clone().into(),
            Group::new(Delimiter::Brace, call).into(),
        ]);
    }
    tokens.into_iter().collect()
}

/// `call`, under serial_test's attributes if the test has any.
fn in_turn(test: &TestFn, case: Option<&CaseAttribute>, call: TokenStream) -> TokenStream {
    let (own, of_all) = (case.map_or(&[][..], |case| &case.own.turns), &test.attributes.of_all.turns);
    if own.is_empty() && of_all.is_empty() {
        return call;
    }
    let crate_path = &test.options.crate_path.0;
    quote!(#(#own)* #(#of_all)* fn __in_turn() { #call } #crate_path::runner::Run::__before_turn(); __in_turn())
}

fn body_with_bindings(test: &TestFn, run: &Ident, only: Option<&Instance>) -> TokenStream {
    let (statements, body) = (bindings::statements(test, run), &test.body);
    let mut code = TokenStream::new();
    // The cases are evaluated before the parameters are declared, and may log.
    for TestParameter { ty, attributes, .. } in test.parameters.iter().filter(|_| test.has_instances()) {
        if syntax::name_and_arguments(ty).is_some_and(|(name, _)| name == "Logs") {
            let cfg = copy_attributes(attributes, &["cfg"]);
            code.extend(quote!(#cfg #run.__prepare(__Probe::<#ty>::COMPOSE);));
        }
    }
    code.extend(rows::bind_then(test, run, only, &quote!(#(#statements)* #run.ready(); #body)));
    code
}

fn output_type(test: &TestFn) -> TokenStream {
    syntax::return_type(&test.signature).map_or_else(|| quote!(()), ToTokens::to_token_stream)
}

/// The nested functions, the runtime's function that runs them, and the body that it takes.
fn body_functions(test: &TestFn, instances: &[Instance]) -> (TokenStream, TokenStream, TokenStream) {
    let (run, signature, TestAttributes { of_all, cases, .. }) = (local("__run"), &test.signature, &test.attributes);
    // The same name as the test, for tools that name things after the enclosing function.
    let (name, output) = (&signature.ident, &signature.output);
    let has_own_macros = cases.iter().any(|case| !case.own.other_macros.is_empty());
    if of_all.other_macros.is_empty() && !has_own_macros {
        let body = body_with_bindings(test, &run, None);
        return (quote!(fn #name(#run: &__Run) #output { #body }), quote!(__run_test), name.to_token_stream());
    }
    let function = |name: &Ident, only: Option<&Instance>| {
        let (mut body, asyncness, inputs) =
            (body_with_bindings(test, &run, only), &signature.asyncness, &signature.inputs);
        if asyncness.is_some() {
            let output = output_type(test);
            body = quote!(#run.__drive::<#output>(__Box::new(async { #body })).await);
        }
        let own = only.and_then(|only| cases.get(only.case)).map_or(&[][..], |case| &case.own.other_macros);
        let (of_all, abi) = (&of_all.other_macros, &signature.abi);
        quote!(#(#own)* #(#of_all)* #asyncness #abi fn #name(#inputs) #output { let #run = __Run::__current(); #body })
    };
    // A macro may keep something under its function's name, as sqlx does a database, and tracing-test the logs.
    let only_runs_it = signature.inputs.is_empty() && of_all.other_macros.iter().all(is_test_attribute);
    if instances.is_empty() || only_runs_it && !has_own_macros {
        // An `extern` function is no `fn() -> _`.
        let body = if signature.abi.is_some() { quote!(|| #name()) } else { name.to_token_stream() };
        return (function(name, None), quote!(__run_nested), body);
    }
    let (mut functions, mut names) = (TokenStream::new(), Vec::new());
    for instance in instances {
        let name = quote::format_ident!("{}_{}", unraw(name), unraw(&instance.name));
        functions.extend(function(&name, Some(instance)));
        names.push(name);
    }
    let output = output_type(test);
    (functions, quote!(__run_test), quote!(|#run| (&[#(#names),*] as &[fn() -> #output])[#run.__instance()]()))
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
    calls.extend(attributes.of_all.should_panic.as_ref().map(|expected| quote!(.should_panic(#expected))));
    for (number, expected) in &attributes.rstest_panics {
        calls.extend(quote!(.__should_panic_in(#number, #expected)));
    }
    calls.extend((!attributes.cases.is_empty()).then(|| case_settings(test)));
    if test.parameters.iter().any(|parameter| parameter.source == ParameterSource::Fixture) {
        calls.extend(quote!(.__watched()));
    }
    if calls.is_empty() && !attributes.is_rstest && !test.has_instances() {
        return None;
    }
    let name = unraw(&test.signature.ident);
    Some(quote!(__Test::new(::core::module_path!(), #name) #calls))
}

/// Declares the cases' labels, and the settings of those that have any.
fn case_settings(test: &TestFn) -> TokenStream {
    let (mut labels, mut settings) = (Vec::new(), Vec::new());
    for (index, case) in test.attributes.cases.iter().enumerate() {
        labels.push(if case.is_named { unraw(&case.name) } else { String::new() });
        // An ignored case that is run all the same must not inherit the test's skip.
        let unskip = literal_skip_reason(test, Some(case)).map(|_| quote!(.skip_when("", false)));
        let should_panic = case.own.should_panic.as_ref().map(|expected| quote!(.__should_panic(#expected)));
        if unskip.is_some() || should_panic.is_some() || !case.options.0.is_empty() {
            let own = case.options.to_case(&quote!(#unskip #should_panic));
            settings.push(quote!((#index, || #own)));
        }
    }
    quote!(.__cases(&[#(#labels),*], &[#(#settings),*]))
}

/// The reason for a skip that can become `#[ignore]`.
fn literal_skip_reason<'a>(test: &'a TestFn, case: Option<&'a CaseAttribute>) -> Option<&'a Expr> {
    let inherited = test.options.case_options.skip();
    case.and_then(|case| case.options.skip()).or(inherited)?.literal_skip_reason()
}

fn ignore(test: &TestFn, case: Option<&CaseAttribute>) -> Option<TokenStream> {
    let explicit = case.and_then(|case| case.options.get("explicit")).or(test.options.case_options.get("explicit"));
    let written = case.and_then(|case| case.own.ignore.as_ref()).or(test.attributes.of_all.ignore.as_ref());
    match (written, literal_skip_reason(test, case)) {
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
    let (run, visibility, attributes) = (local("__run"), &test.visibility, &test.attributes.of_all.other_macros);
    let (description, ignore, output, body) =
        (description(test), ignore(test, None), output_type(test), body_with_bindings(test, &run, None));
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
