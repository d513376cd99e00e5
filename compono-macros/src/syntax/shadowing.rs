//! Keeps a field or parameter from hiding the function of the same name that an option calls.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, Type};

use super::{is_punct, mentions, unraw, with_contents};
use crate::hygiene::local;

/// Gives such functions other names, before any field is bound.
#[derive(Default)]
pub(crate) struct HiddenFunctions {
    /// The names of the fields or parameters that are not functions themselves.
    names: Vec<String>,
    count: usize,
    /// Statements that must come before those bindings.
    pub(crate) statements: TokenStream,
}

impl HiddenFunctions {
    pub(crate) fn add_binding(&mut self, name: String, ty: &Type) {
        let may_be_called = ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|word| mentions(ty.to_token_stream(), word));
        self.names.extend((!may_be_called).then_some(name));
    }

    /// `is_function` says that the whole expression is one, as after `with =`.
    pub(crate) fn reveal(&mut self, expr: &mut Expr, is_function: bool) {
        let (before, tokens) = (self.count, expr.to_token_stream());
        let text = tokens.to_string();
        if self.names.iter().any(|name| text.contains(name)) {
            let is_path = matches!(super::ungrouped(expr), Expr::Path(_));
            let tokens = self.replace(tokens, is_function && is_path);
            if self.count > before {
                *expr = syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens));
            }
        }
    }

    fn replace(&mut self, tokens: TokenStream, is_function: bool) -> TokenStream {
        let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for at in 0..tokens.len() {
            let is_called = matches!(tokens.get(at + 1), Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
            let is_member = match &tokens[..at] {
                [.., first, second] if is_punct(first, '.') && is_punct(second, '.') => false,
                [.., first, second] if is_punct(first, ':') && is_punct(second, ':') => true,
                before => before.last().is_some_and(|last| is_punct(last, '.')),
            };
            tokens[at] = match &tokens[at] {
                TokenTree::Group(group) => with_contents(group, self.replace(group.stream(), is_function)).into(),
                TokenTree::Ident(name)
                    if (is_called || is_function && tokens.len() == 1)
                        && !is_member
                        && self.names.contains(&unraw(name)) =>
                {
                    self.count += 1;
                    let renamed = local(&format!("__function{}", self.count));
                    self.statements.extend(quote!(let #renamed = #name;));
                    renamed.into()
                }
                _ => continue,
            };
        }
        tokens.into_iter().collect()
    }
}
