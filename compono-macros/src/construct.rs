//! `construct!`. The derive's `with` option uses the same code.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, ExprClosure, Pat, PatType};

use crate::describe::{PassingMode, describe};
use crate::errors::error;
use crate::hygiene::{CratePath, local, local_at};
use crate::syntax::{first_span, pattern_name, ungrouped, unraw};

/// A macro cannot see how many arguments a function takes, so it always passes this many. The runtime ignores the rest.
const PADDED_ARGUMENTS: usize = 12;

pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (prelude, factory) = (CratePath::parse_leading(input)?.prelude("__constructors"), factory(&input.parse()?)?);
    input.parse::<Option<syn::Token![,]>>()?;
    Ok(quote!({ #prelude #factory }))
}

/// An expression for the factory that calls `constructor`.
pub(crate) fn factory(constructor: &Expr) -> syn::Result<TokenStream> {
    let (function, composer, source) = (local("__function"), local("__composer"), local("__draw"));
    let call = if let Expr::Closure(closure) = ungrouped(constructor) {
        let arguments = named_arguments(closure, &source)?;
        quote!(#function(#(#arguments),*))
    } else if let Expr::Path(_) = ungrouped(constructor) {
        let (probes, positions) = (local("__probes"), (0..PADDED_ARGUMENTS).map(Literal::usize_unsuffixed));
        let function = local_at("__function", constructor);
        quote_spanned!(first_span(constructor)=> {
            let #probes = __infer(&#function);
            __Constructor::construct(&#function, (#(#probes.#positions.argument(#source),)*))
        })
    } else {
        let message = "give a constructor's path, such as `Service::new`, or a closure whose arguments have types";
        return error(constructor, message);
    };
    Ok(quote!({
        let #function = #constructor;
        __factory(move |#composer| (&&&&&__Call::new(#composer, &|#source| #call).call()).to_factory_result())
    }))
}

fn named_arguments(closure: &ExprClosure, source: &proc_macro2::Ident) -> syn::Result<Vec<TokenStream>> {
    let mut arguments = Vec::new();
    for (position, input) in closure.inputs.iter().enumerate() {
        let Pat::Type(PatType { pat, ty: written_type, .. }) = input else {
            return error(input, "this argument needs a type, to say what to compose: `name: String`");
        };
        let passing = PassingMode::of(written_type);
        let ty = passing.composed_type(written_type);
        let (name, description) =
            (pattern_name(pat).map_or_else(|| format!("argument{position}"), unraw), describe(ty));
        arguments.push(match passing {
            PassingMode::Composer => quote!(&__Probe::<#ty>::argument(#source, &const { __name(#name) }, #description)),
            _ => passing.pass(written_type, &quote!(#source.named::<#ty>(&const { __name(#name) }, #description))),
        });
    }
    Ok(arguments)
}
