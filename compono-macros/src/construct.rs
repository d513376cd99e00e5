//! `construct!`, which the derive's `with` shares.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};

use crate::describe::{Supply, describe};
use crate::errors::error;
use crate::runtime::{Runtime, local, local_at};
use crate::syntax::{Expr, first_span, unraw};

/// How many arguments the runtime pads a path's to.
const PADDED_ARGUMENTS: usize = 12;

pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        let parsed = (Runtime::parse_leading(input)?, input.parse::<Expr>()?);
        input.parse::<Option<syn::Token![,]>>()?;
        Ok(parsed)
    };
    let (runtime, constructor) = parse.parse2(input)?;
    let (prelude, factory) = (runtime.prelude(), factory(&constructor)?);
    Ok(quote!({ #prelude #factory }))
}

/// An expression for the factory that calls `constructor`.
pub(crate) fn factory(constructor: &Expr) -> syn::Result<TokenStream> {
    let (function, composer, draw) = (local("__function"), local("__composer"), local("__draw"));
    let call = if constructor.is_closure() {
        let arguments = named_arguments(constructor, &draw)?;
        quote!(#function(#(#arguments),*))
    } else if constructor.is_path() {
        let (probes, positions) = (local("__probes"), (0..PADDED_ARGUMENTS).map(Literal::usize_unsuffixed));
        let function = local_at("__function", constructor);
        quote_spanned!(first_span(constructor)=> {
            let #probes = __infer(&#function);
            __Constructor::construct(&#function, (#(#probes.#positions.argument(#draw),)*))
        })
    } else {
        return error(
            constructor,
            "give a constructor's path, such as `Service::new`, or a closure whose arguments have types",
        );
    };
    Ok(quote!({
        let #function = #constructor;
        __factory(move |#composer| (&&&&&__Call::new(#composer, &|#draw| #call).call()).settle())
    }))
}

fn named_arguments(closure: &Expr, draw: &proc_macro2::Ident) -> syn::Result<Vec<TokenStream>> {
    let mut arguments = Vec::new();
    for (position, input) in closure.closure_inputs()?.iter().enumerate() {
        let Some(written_type) = &input.ty else {
            return error(input, "this argument needs a type, to say what to compose: `name: String`");
        };
        let supply = Supply::of(written_type);
        let ty = supply.composed(written_type);
        let (name, description) = (input.ident().map_or_else(|| format!("argument{position}"), unraw), describe(ty));
        arguments.push(match supply {
            Supply::Composer => quote!(#draw.composer()),
            _ => supply.lend(written_type, &quote!(#draw.named::<#ty>(&const { __name(#name) }, #description))),
        });
    }
    Ok(arguments)
}
