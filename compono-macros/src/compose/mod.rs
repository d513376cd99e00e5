//! `#[compose]`.

mod attributes;
mod bindings;
mod doubles;
mod emit;
mod instances;
mod options;
mod parameter;
mod rows;
mod validate;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Signature, Visibility};

use crate::errors::CompileErrors;
use attributes::TestAttributes;
use options::ComposeOptions;
use parameter::{ParameterSource, TestParameter};

/// A function under `#[compose]`.
struct TestFn {
    options: ComposeOptions,
    attributes: TestAttributes,
    visibility: Visibility,
    /// Holds only the parameters that another macro supplies. Ours are in `parameters`.
    signature: Signature,
    parameters: Vec<TestParameter>,
    /// Statements that keep the parameters from hiding the functions that their options call.
    hidden_functions: TokenStream,
    body: TokenTree,
}

impl TestFn {
    /// Those that take a row's values. A `#[values]` parameter has that source too, but no place in a row.
    fn case_parameters(&self) -> Vec<&TestParameter> {
        self.parameters.iter().filter(|own| own.source == ParameterSource::Case && own.values.is_empty()).collect()
    }
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    // The body is not parsed: that is slow in an unoptimised macro, and would slow every rebuild.
    let mut head: Vec<TokenTree> = item.clone().into_iter().collect();
    let parse =
        |input: ParseStream<'_>| Ok((Attribute::parse_outer(input)?, input.parse()?, input.parse::<Signature>()?));
    let (Some(mut body @ TokenTree::Group(_)), Ok((attributes, visibility, mut signature))) =
        (head.pop(), parse.parse2(head.into_iter().collect()))
    else {
        // If this is a function with a syntax error, the compiler's own message says more.
        return quote!(::core::compile_error!("#[compose] goes on a test function"); #item);
    };
    let mut errors = CompileErrors::default();
    let mut options = ComposeOptions::parse(options, &mut errors);
    let attributes = TestAttributes::parse(attributes, &mut options.case_options, &mut errors);
    let mut parameters = parameter::take(&mut signature, attributes.is_rstest, &mut errors);
    let hidden_functions = parameter::reveal_functions(&mut parameters);
    // The body becomes a block in generated code, where its braces must not be linted as unnecessary.
    body.set_span(Span::call_site().located_at(body.span()));
    let test = TestFn { options, attributes, visibility, signature, parameters, hidden_functions, body };
    validate::test(&test, &mut errors);
    let Some(report) = errors.into_tokens() else { return emit::test(&test) };
    let function = emit::without_our_attributes(&test);
    quote!(#report #function)
}
