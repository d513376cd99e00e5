//! Evaluates a test's `#[case]` and `#[values]` parameters.
//!
//! Usually a `match` gives the values. If their types differ between tests, or are too many for one stack frame, each arm
//! calls a function that holds the rest of the test.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Type};

use super::TestFn;
use super::bindings::temporary;
use super::instances::Instance;
use super::parameter::ParameterSource;
use crate::hygiene::local;
use crate::syntax::{self, first_span, match_index, mentions, unraw, unwrapped};

/// How many arms one function holds. Unoptimised, each arm has its own room on the stack.
const MAX_ARMS: usize = 64;

/// The parameters that vary together: all `#[case]` ones, or one `#[values]`.
struct Dimension {
    parameters: Vec<usize>,
    /// An expression for the index of the alternative.
    index: TokenStream,
    /// For each alternative, a value for each parameter.
    alternatives: Vec<Vec<TokenStream>>,
}

impl TestFn {
    /// Whether the type names a generic parameter, or is an `impl Trait`.
    pub(super) fn is_generic(&self, ty: &Type) -> bool {
        let tokens = ty.to_token_stream();
        mentions(tokens.clone(), "impl")
            || self.signature.generics.params.iter().any(|parameter| match parameter {
                syn::GenericParam::Lifetime(own) => tokens.to_string().contains(&own.lifetime.to_string()),
                other => syntax::type_or_const_name(other).is_some_and(|name| mentions(tokens.clone(), &unraw(name))),
            })
    }

    fn argument(&self, at: usize, value: &Expr) -> TokenStream {
        let ty = &self.parameters[at].ty;
        match unwrapped(ty) {
            _ if !syntax::is_string_literal(value) => value.to_token_stream(),
            Type::Reference(_) => value.to_token_stream(),
            _ if self.is_generic(ty) => value.to_token_stream(),
            _ => quote_spanned!(first_span(value)=> __Literal::<#ty>::convert(#value)),
        }
    }

    /// With `only`, each has just that test's alternative.
    fn dimensions(&self, run: &Ident, only: Option<&Instance>) -> Vec<Dimension> {
        let is_case = |at: &usize| self.parameters[*at].source == ParameterSource::Case;
        let (mut dimensions, mut parameters) = (Vec::new(), Vec::from_iter((0..self.parameters.len()).filter(is_case)));
        parameters.retain(|at| self.parameters[*at].values.is_empty());
        if !parameters.is_empty() {
            let (mut alternatives, row) = (Vec::new(), local("__row"));
            for case in only.map_or(0..self.case_count(), |only| only.case..only.case + 1) {
                alternatives.push(match self.attributes.cases.get(case) {
                    Some(case) => {
                        parameters.iter().zip(&case.values).map(|(at, value)| self.argument(*at, value)).collect()
                    }
                    None => {
                        (0..parameters.len()).map(syn::Index::from).map(|position| quote!(#row.#position)).collect()
                    }
                });
            }
            dimensions.push(Dimension { parameters, index: quote!(#run.__case()), alternatives });
        }
        let mut stride = self.combinations();
        for (at, parameter) in self.parameters.iter().enumerate().filter(|(_, parameter)| !parameter.values.is_empty())
        {
            let count = parameter.values.len();
            stride /= count;
            let chosen = only.map(|only| only.combination / stride % count).map_or(0..count, |own| own..own + 1);
            let alternatives = parameter.values[chosen].iter().map(|value| vec![self.argument(at, value)]).collect();
            dimensions.push(Dimension {
                parameters: vec![at],
                index: quote!(#run.__value(#stride, #count)),
                alternatives,
            });
        }
        dimensions
    }
}

/// Code that gives each such parameter's value a temporary name, and then runs `rest`.
pub(super) fn bind_then(test: &TestFn, run: &Ident, only: Option<&Instance>, rest: &TokenStream) -> TokenStream {
    let has_generics = !test.signature.generics.params.is_empty() && !test.attributes.is_rstest;
    let (mut code, mut calling) = (TokenStream::new(), Vec::new());
    let mut arguments = Vec::from_iter(
        test.parameters.iter().enumerate().map(|(at, own)| temporary("value", at, own).into_token_stream()),
    );
    for dimension in test.dimensions(run, only) {
        let types = Vec::from_iter(dimension.parameters.iter().map(|at| &test.parameters[*at].ty));
        if dimension.alternatives.len() > MAX_ARMS || types.iter().any(|ty| test.is_generic(ty)) {
            calling.push(dimension);
            continue;
        }
        let names = dimension.parameters.iter().map(|at| &arguments[*at]);
        let rows = dimension.alternatives.iter().map(|values| with_row(test, run, values, quote!((#(#values,)*))));
        let row = match_index(&dimension.index, rows.collect());
        code.extend(quote!(let (#(#names,)*): (#(#types,)*) = #row;));
    }
    if calling.is_empty() && !has_generics {
        return quote!(#code #rest);
    }
    let mut inputs = TokenStream::new();
    for (parameter, name) in test.parameters.iter().zip(&arguments) {
        let ty = &parameter.ty;
        inputs.extend((parameter.source == ParameterSource::Case).then(|| quote!(#name: #ty,)));
    }
    let mut kept = TokenStream::new();
    for syn::PatType { pat, ty, .. } in syntax::typed_inputs(&test.signature) {
        let Some(name) = syntax::pattern_name(pat) else { continue };
        inputs.extend(quote!(#pat: #ty,));
        kept.extend(quote!(#name,));
    }
    let signature = &test.signature;
    let function =
        syntax::signature_with(signature, &function_name(test), &quote!(#run: &__Run, #inputs), &signature.output);
    let call = calls(test, run, &calling, &mut arguments, &kept);
    quote!(#code #[allow(clippy::too_many_arguments)] #function { #rest } #call)
}

/// Like the test's own, for tools that name things after the enclosing function.
fn function_name(test: &TestFn) -> Ident {
    quote::format_ident!("{}_", unraw(&test.signature.ident), span = proc_macro2::Span::call_site())
}

/// `code`, after the row from `rows` if `values` are its parts.
fn with_row(test: &TestFn, run: &Ident, values: &[TokenStream], code: TokenStream) -> TokenStream {
    if test.options.rows.is_none() || !values.first().is_some_and(|first| first.to_string().starts_with("__row")) {
        return code;
    }
    let (row, types) = (local("__row"), super::bindings::case_types(test));
    quote!({ let #row: #types = #run.row(); #code })
}

/// A `match` on each dimension, around a call of the test's function.
fn calls(
    test: &TestFn,
    run: &Ident,
    dimensions: &[Dimension],
    arguments: &mut [TokenStream],
    kept: &TokenStream,
) -> TokenStream {
    let is_async = test.signature.asyncness.is_some();
    let Some((Dimension { parameters, index, alternatives }, others)) = dimensions.split_first() else {
        let given =
            arguments.iter().zip(&test.parameters).filter(|(_, parameter)| parameter.source == ParameterSource::Case);
        let (name, given, awaited) =
            (function_name(test), given.map(|(argument, _)| argument), is_async.then(|| quote!(.await)));
        return quote!(#name(&#run, #(#given,)* #kept) #awaited);
    };
    let mut arms = Vec::new();
    for values in alternatives {
        for (at, value) in parameters.iter().zip(values) {
            arguments[*at] = value.clone();
        }
        arms.push(with_row(test, run, values, calls(test, run, others, arguments, kept)));
    }
    if arms.len() <= MAX_ARMS && others.is_empty() {
        return match_index(index, arms);
    }
    let (size, mut frames) = (if others.is_empty() { MAX_ARMS } else { 1 }, Vec::new());
    for chunk in arms.chunks(size) {
        let chosen = if size == 1 { chunk[0].clone() } else { match_index(&quote!(#index % #size), chunk.to_vec()) };
        frames.push(if is_async {
            quote!(__own_frame(|| __Box::pin(async { #chosen })).await)
        } else {
            quote!(__own_frame(|| #chosen))
        });
    }
    match_index(&if size == 1 { index.clone() } else { quote!(#index / #size) }, frames)
}
