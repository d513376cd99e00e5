//! `construct!`, which the derive's `with` shares.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprClosure, Pat};

use crate::describe::{Supply, describe};
use crate::errors::error;
use crate::runtime::{Runtime, local};
use crate::tokens::{bare_expr, first_span, unraw};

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
    let call = match bare_expr(constructor) {
        Expr::Closure(closure) => {
            let arguments = named_arguments(closure, &draw)?;
            quote!(#function(#(#arguments),*))
        }
        Expr::Path(_) => {
            let (probes, positions) = (local("__probes"), (0..PADDED_ARGUMENTS).map(Literal::usize_unsuffixed));
            let function = proc_macro2::Ident::new("__function", function.span().located_at(first_span(constructor)));
            quote_spanned!(first_span(constructor)=> {
                let #probes = __infer(&#function);
                __Constructor::construct(&#function, (#(#probes.#positions.argument(#draw),)*))
            })
        }
        other => {
            return error(
                other,
                "give a constructor's path, such as `Service::new`, or a closure whose arguments have types",
            );
        }
    };
    Ok(quote!({
        let #function = #constructor;
        __factory(move |#composer| (&&&&&__Call::new(#composer, &|#draw| #call).call()).settle())
    }))
}

fn named_arguments(closure: &ExprClosure, draw: &proc_macro2::Ident) -> syn::Result<Vec<TokenStream>> {
    let mut arguments = Vec::new();
    for (position, input) in closure.inputs.iter().enumerate() {
        let Pat::Type(typed) = input else {
            return error(input, "this argument needs a type, to say what to compose: `name: String`");
        };
        let supply = Supply::of(&typed.ty);
        let ty = supply.composed(&typed.ty);
        let name = match &*typed.pat {
            Pat::Ident(pattern) => unraw(&pattern.ident),
            _ => format!("argument{position}"),
        };
        let description = describe(ty);
        arguments.push(match supply {
            Supply::Composer => quote!(#draw.composer()),
            _ => supply.lend(&typed.ty, &quote!(#draw.named::<#ty>(&const { __name(#name) }, #description))),
        });
    }
    Ok(arguments)
}
