//! `#[compose]`.

mod arrange;
mod attributes;
mod emit;
mod options;
mod parameter;
mod validate;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Signature, Visibility};

use crate::errors::Errors;
use attributes::Attributes;
use options::Options;
use parameter::{Parameter, Source};

struct Test {
    options: Options,
    attributes: Attributes,
    visibility: Visibility,
    /// With only the parameters that are left to another macro.
    signature: Signature,
    parameters: Vec<Parameter>,
    body: TokenTree,
}

impl Test {
    fn case_parameters(&self) -> Vec<&Parameter> {
        self.parameters.iter().filter(|parameter| parameter.source == Source::Case).collect()
    }
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    // The body is most of the item, and is never looked into.
    let mut head: Vec<TokenTree> = item.clone().into_iter().collect();
    let parse =
        |input: ParseStream<'_>| Ok((Attribute::parse_outer(input)?, input.parse()?, input.parse::<Signature>()?));
    let (Some(mut body @ TokenTree::Group(_)), Ok((attributes, visibility, mut signature))) =
        (head.pop(), parse.parse2(head.into_iter().collect()))
    else {
        // If this is a function with a syntax error, the compiler's own message says more.
        return quote!(::core::compile_error!("#[compose] goes on a test function"); #item);
    };
    let mut errors = Errors::default();
    let options = Options::parse(options, &mut errors);
    let attributes = Attributes::parse(attributes, &mut errors);
    let parameters = parameter::take(&mut signature, attributes.is_rstest, &mut errors);
    // The body becomes a block in generated code, where its braces must not be linted as unnecessary.
    body.set_span(Span::call_site().located_at(body.span()));
    let test = Test { options, attributes, visibility, signature, parameters, body };
    validate::test(&test, &mut errors);
    let Some(report) = errors.report() else { return emit::test(&test) };
    let function = emit::as_written(&test);
    quote!(#report #function)
}
