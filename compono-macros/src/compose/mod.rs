//! `#[compose]`.

mod arrange;
mod attributes;
mod emit;
mod options;
mod parameter;
mod validate;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Visibility};

use crate::errors::Errors;
use crate::syntax::{Signature, nested_block};
use attributes::Attributes;
use options::Options;
use parameter::Parameter;

struct Test {
    options: Options,
    attributes: Attributes,
    visibility: Visibility,
    /// With only the parameters that are left to another macro.
    signature: Signature,
    parameters: Vec<Parameter>,
    body: TokenTree,
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    // The body is most of the item, and is never looked into.
    let mut head: Vec<TokenTree> = item.clone().into_iter().collect();
    let parse =
        |input: ParseStream<'_>| Ok((Attribute::parse_outer(input)?, input.parse()?, input.parse::<Signature>()?));
    let (Some(body @ TokenTree::Group(_)), Ok((attributes, visibility, mut signature))) =
        (head.pop(), parse.parse2(head.into_iter().collect()))
    else {
        // If this is a function with a syntax error, the compiler's own message says more.
        return quote!(::core::compile_error!("#[compose] goes on a test function"); #item);
    };
    let mut errors = Errors::default();
    let options = Options::parse(options, &mut errors);
    let attributes = Attributes::parse(attributes, &mut errors);
    let parameters = parameter::take(&mut signature, attributes.is_rstest, &mut errors);
    let test = Test { options, attributes, visibility, signature, parameters, body: nested_block(body) };
    validate::test(&test, &mut errors);
    match errors.report() {
        None => emit::test(&test),
        Some(mut report) => {
            report.extend(emit::as_written(&test));
            report
        }
    }
}
