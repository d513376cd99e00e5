//! Writes the `#[test]` functions.
//!
//! Exactly one outer function per test carries `#[test]`. Other macros go on a function nested in it, which
//! the harness never sees, and which is called once per run, so each run gets a runtime of its own.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;

use super::attributes::Case;
use super::parameter::Source;
use super::{Test, arrange};
use crate::runtime::local;
use crate::syntax::{self, copy_attributes, first_span, signature_with, unraw};

pub(super) fn test(test: &Test) -> TokenStream {
    let prelude = test.options.runtime.prelude();
    if test.attributes.is_rstest {
        return in_place(test, &prelude);
    }
    let Test { visibility, attributes, .. } = test;
    let (name, inert, cases) = (&test.signature.ident, &attributes.inert, &attributes.cases);
    let nesting = (!attributes.foreign.is_empty()).then(|| quote!(#[allow(unnameable_test_items)]));
    let (functions, body) = body_functions(test);
    let (description, source) = (description(test), test.options.rows.as_ref().map(|rows| source(test, rows)));
    let (some, none) = (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
    if cases.is_empty() {
        let call = match (&description, &source) {
            (None, _) => {
                let name = unraw(name);
                quote!(__run_plain(::core::module_path!(), #name, #body))
            }
            (Some(description), None) => quote!(__run_test(#description, #none, #body)),
            (Some(description), Some(source)) => quote!(__run_test(#description, #some(#source), #body)),
        };
        let ignore = ignore(test, None);
        return quote!(#(#inert)* #nesting #[::core::prelude::v1::test] #ignore #visibility fn #name() { #prelude #functions #call });
    }
    let index = local("__index");
    let count = cases.len();
    let source = source.map_or(none.clone(), |source| quote!(if #index == #count { #some(#source) } else { #none }));
    let rows_name = Ident::new("rows", name.span());
    let mut tests = TokenStream::new();
    for at in 0..count + usize::from(test.options.rows.is_some()) {
        let (case_name, ignore) = (cases.get(at).map_or(&rows_name, |case| &case.name), ignore(test, cases.get(at)));
        tests.extend(quote!(#[::core::prelude::v1::test] #ignore fn #case_name() { super::#name(#at) }));
    }
    let lints = copy_attributes(inert, &["allow"]);
    // The values stay in the user's own module, so that their paths mean what they say.
    quote! {
        #[cfg(test)]
        #(#inert)*
        #nesting
        fn #name(#index: ::core::primitive::usize) { #prelude #functions __run_test(#description.__select(#index), #source, #body) }
        #[cfg(test)]
        #lints
        mod #name { #tests }
    }
}

fn arranged_body(test: &Test, run: &Ident) -> TokenStream {
    let (statements, body) = (arrange::statements(test, run), &test.body);
    quote!(#statements #run.ready(); #body)
}

fn output_type(test: &Test) -> TokenStream {
    syntax::return_type(&test.signature).map_or_else(|| quote!(()), ToTokens::to_token_stream)
}

/// The nested functions, and an expression for the `fn(&Run) -> _` that calls them.
fn body_functions(test: &Test) -> (TokenStream, TokenStream) {
    let (run, signature, foreign) = (local("__run"), &test.signature, &test.attributes.foreign);
    // The same name as the test, for tools that name things after the enclosing function.
    let (name, output, mut body) = (&signature.ident, &signature.output, arranged_body(test, &run));
    if foreign.is_empty() {
        return (quote!(fn #name(#run: &__Run) #output { #body }), name.to_token_stream());
    }
    if signature.asyncness.is_some() {
        let output = output_type(test);
        body = quote!(#run.drive::<#output>(async { #body }).await);
    }
    let function = |name: &Ident| {
        let signature = signature_with(signature, name, &signature.inputs, output);
        quote!(#(#foreign)* #signature { let #run = __Run::__current(); #body })
    };
    let cases = &test.attributes.cases;
    if signature.inputs.is_empty() || cases.is_empty() {
        return (function(name), quote!(|_| #name()));
    }
    // A macro that supplies parameters may name what it makes after the function, as sqlx names its databases.
    let (mut functions, mut arms) = (TokenStream::new(), TokenStream::new());
    let count = cases.len() + usize::from(test.options.rows.is_some());
    for at in 0..count {
        let own =
            format_ident!("{}_{}", unraw(name), cases.get(at).map_or("rows".to_owned(), |case| unraw(&case.name)));
        functions.extend(function(&own));
        arms.extend(if at + 1 < count { quote!(#at => #own(),) } else { quote!(_ => #own()) });
    }
    (functions, quote!(|#run| match #run.__case() { #arms }))
}

/// An expression for the `Test`, unless that would say nothing but its name.
fn description(test: &Test) -> Option<TokenStream> {
    let Test { options, attributes, .. } = test;
    let mut calls = TokenStream::new();
    let has_rows = options.rows.is_some();
    if !options.settings.0.is_empty() {
        let settings = options.settings.to_case(&TokenStream::new(), has_rows);
        calls.extend(quote!(.settings(#settings)));
    }
    calls.extend(options.group.as_ref().map(|group| quote!(.group(#group))));
    calls.extend(options.runs.as_ref().map(|runs| quote!(.runs(#runs))));
    if let Some(rows) = &options.rows {
        calls.extend(quote!(.__source(::core::stringify!(#rows))));
    }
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
        let unskip = fixed_skip(test, Some(case)).map(|_| quote!(.skip_when("", false)));
        let settings = case.settings.to_case(&quote!(#label #unskip), false);
        calls.extend(quote!(.__inline(#settings)));
    }
    if test.parameters.iter().any(|parameter| parameter.source == Source::Fixture) {
        calls.extend(quote!(.__watched()));
    }
    if calls.is_empty() && !attributes.is_rstest {
        return None;
    }
    let name = unraw(&test.signature.ident);
    Some(quote!(__Test::new(::core::module_path!(), #name) #calls))
}

/// The reason of a skip that is known at compile time. Rows from a source may each overrule the test's.
fn fixed_skip<'a>(test: &'a Test, case: Option<&'a Case>) -> Option<&'a Expr> {
    let inherited = test.options.settings.skip().filter(|_| case.is_some() || test.options.rows.is_none());
    case.and_then(|case| case.settings.skip()).or(inherited)?.fixed_skip()
}

fn ignore(test: &Test, case: Option<&Case>) -> Option<TokenStream> {
    let explicit = case.and_then(|case| case.settings.get("explicit")).or(test.options.settings.get("explicit"));
    match (&test.attributes.ignore, fixed_skip(test, case)) {
        (Some(written), _) => Some(written.to_token_stream()),
        (None, Some(reason)) => Some(quote!(#[ignore = #reason])),
        (None, None) => explicit.map(|_| quote!(#[ignore = "explicit"])),
    }
}

/// A closure that feeds `rows` to its table.
fn source(test: &Test, rows: &Expr) -> TokenStream {
    let (table, types) = (local("__table"), arrange::case_types(test));
    let typed = syntax::with_boxed_error(rows);
    let value = if syntax::is_closure(rows) { quote!(#table.with_fixtures(#typed)) } else { typed };
    // One expression, so that the rows may borrow from its temporaries.
    quote_spanned! {first_span(rows)=>
        (|#table| #table.feed::<#types, _>(__Stage(#value).awaited(#table).tried(#table).iterated(#table))) as fn(&__Table<'_>)
    }
}

/// rstest cannot be nested, so the function stays where it is, and its body is wrapped.
fn in_place(test: &Test, prelude: &TokenStream) -> TokenStream {
    let (run, visibility, attributes) = (local("__run"), &test.visibility, &test.attributes.foreign);
    let (description, ignore, output, body) =
        (description(test), ignore(test, None), output_type(test), arranged_body(test, &run));
    let call = match test.signature.asyncness {
        Some(_) => quote!(__run_async_in_place::<#output>(#description, async move |#run| { #body }).await),
        None => quote!(__run_in_place::<#output>(#description, move |#run| { #body })),
    };
    let signature = signature_with(&test.signature, &test.signature.ident, &test.signature.inputs, &TokenStream::new());
    quote!(#(#attributes)* #ignore #visibility #signature { #prelude #call })
}

/// The function with none of our attributes, so that an editor still understands it after an error.
pub(super) fn as_written(test: &Test) -> TokenStream {
    let mut inputs = test.signature.receiver().map(|receiver| quote!(#receiver,)).unwrap_or_default();
    let mut add = |attributes: &[syn::Attribute], pattern: &syn::Pat, ty: &syn::Type| {
        let conditions = copy_attributes(attributes, &["cfg"]);
        inputs.extend(quote!(#conditions #pattern: #ty,));
    };
    syntax::typed_inputs(&test.signature).iter().for_each(|kept| add(&kept.attrs, &kept.pat, &kept.ty));
    test.parameters.iter().for_each(|ours| add(&ours.attributes, &ours.pattern, &ours.ty));
    let signature = signature_with(&test.signature, &test.signature.ident, &inputs, &test.signature.output);
    let (inert, visibility, body) = (&test.attributes.inert, &test.visibility, &test.body);
    quote!(#(#inert)* #[allow(unused)] #visibility #signature #body)
}
