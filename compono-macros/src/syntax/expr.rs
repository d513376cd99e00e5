//! Helpers for the expressions that users write in attributes.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprLit, Lit, ReturnType};

use super::{first_span, is_punct, is_word, with_contents};

/// Removes the invisible group that `macro_rules!` puts around an `$expr`.
pub(crate) fn ungrouped(expr: &Expr) -> &Expr {
    if let Expr::Group(group) = expr { ungrouped(&group.expr) } else { expr }
}

pub(crate) fn is_string_literal(expr: &Expr) -> bool {
    matches!(ungrouped(expr), Expr::Lit(ExprLit { lit: Lit::Str(_), .. }))
}

pub(crate) fn is_closure(expr: &Expr) -> bool {
    matches!(ungrouped(expr), Expr::Closure(_))
}

/// Converts a string literal to the expected type, such as `String`. Other expressions are unchanged.
pub(crate) fn convert_literal(expr: &Expr) -> TokenStream {
    match is_string_literal(expr) {
        true => quote_spanned!(first_span(expr)=> __FromLiteral::from_literal(#expr)),
        false => expr.to_token_stream(),
    }
}

/// If a closure or async block ends in `Ok(..)`, names its error type, which `?` alone does not let the compiler infer.
pub(crate) fn with_boxed_error(expr: &Expr) -> TokenStream {
    match ungrouped(expr) {
        Expr::Closure(closure) if matches!(closure.output, ReturnType::Default) => {
            annotate_ok(closure.to_token_stream())
        }
        Expr::Async(block) => annotate_ok(block.to_token_stream()),
        _ => expr.to_token_stream(),
    }
}

/// Works on tokens, so that one case covers every expression that ends in a block.
fn annotate_ok(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    match &mut *tokens {
        [.., TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => {
            *block = with_contents(block, annotate_ok(block.stream()));
        }
        [before @ .., ok, arguments @ TokenTree::Group(_)]
            if is_word(ok, "Ok") && !before.last().is_some_and(|last| is_punct(last, ':')) =>
        {
            return quote!(#(#before)* #ok::<_, __BoxError> #arguments);
        }
        _ => {}
    }
    tokens.into_iter().collect()
}
