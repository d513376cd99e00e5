//! `construct!`, which the derive's `with` shares.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, ExprClosure, Pat, PatType};

use crate::describe::{Supply, describe};
use crate::errors::error;
use crate::runtime::{Runtime, local, local_at};
use crate::syntax::{first_span, pattern_name, ungrouped, unraw};

/// How many arguments the runtime pads a path's to.
const PADDED_ARGUMENTS: usize = 12;

pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (prelude, factory) = (Runtime::parse_leading(input)?.prelude(), factory(&input.parse()?)?);
    input.parse::<Option<syn::Token![,]>>()?;
    Ok(quote!({ #prelude #factory }))
}

/// An expression for the factory that calls `constructor`.
pub(crate) fn factory(constructor: &Expr) -> syn::Result<TokenStream> {
    let (function, composer, draw) = (local("__function"), local("__composer"), local("__draw"));
    let call = if let Expr::Closure(closure) = ungrouped(constructor) {
        let arguments = named_arguments(closure, &draw)?;
        quote!(#function(#(#arguments),*))
    } else if let Expr::Path(_) = ungrouped(constructor) {
        let (probes, positions) = (local("__probes"), (0..PADDED_ARGUMENTS).map(Literal::usize_unsuffixed));
        let function = local_at("__function", constructor);
        quote_spanned!(first_span(constructor)=> {
            let #probes = __infer(&#function);
            __Constructor::construct(&#function, (#(#probes.#positions.argument(#draw),)*))
        })
    } else {
        let message = "give a constructor's path, such as `Service::new`, or a closure whose arguments have types";
        return error(constructor, message);
    };
    Ok(quote!({
        let #function = #constructor;
        __factory(move |#composer| (&&&&&__Call::new(#composer, &|#draw| #call).call()).settle())
    }))
}

fn named_arguments(closure: &ExprClosure, draw: &proc_macro2::Ident) -> syn::Result<Vec<TokenStream>> {
    let mut arguments = Vec::new();
    for (position, input) in closure.inputs.iter().enumerate() {
        let Pat::Type(PatType { pat, ty: written_type, .. }) = input else {
            return error(input, "this argument needs a type, to say what to compose: `name: String`");
        };
        let supply = Supply::of(written_type);
        let ty = supply.composed(written_type);
        let (name, description) =
            (pattern_name(pat).map_or_else(|| format!("argument{position}"), unraw), describe(ty));
        arguments.push(match supply {
            Supply::Composer => quote!(#draw.composer()),
            _ => supply.lend(written_type, &quote!(#draw.named::<#ty>(&const { __name(#name) }, #description))),
        });
    }
    Ok(arguments)
}
