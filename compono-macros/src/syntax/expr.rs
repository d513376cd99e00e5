//! Expressions, kept as the tokens that were written. The compiler checks them where they are used.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{LitStr, Token, Type};

use super::first_span;
use super::signature::Input;

pub(crate) struct Expr(Vec<TokenTree>);

impl Parse for Expr {
    /// Reads up to the next `,` or `;` that is not among generic arguments or a closure's parameters.
    fn parse(input: ParseStream<'_>) -> syn::Result<Expr> {
        let mut tokens = Vec::new();
        let mut wants_operand = true;
        while !input.is_empty() && !input.peek(Token![,]) && !input.peek(Token![;]) {
            let token: TokenTree = input.parse()?;
            let after_dash = tokens.last().is_some_and(|last| is_joint(last, '-'));
            tokens.push(token.clone());
            wants_operand = match &token {
                TokenTree::Punct(punct) => match punct.as_char() {
                    '<' if wants_operand => take_angled(input, &mut tokens).map(|()| false)?,
                    '|' if wants_operand => take_through(input, '|', &mut tokens).map(|()| true)?,
                    '>' if after_dash => take_type(input, &mut tokens).map(|()| true)?,
                    doubled @ ('<' | '|') if punct.spacing() == Spacing::Joint && peeks(input, doubled) => {
                        tokens.push(input.parse()?);
                        true
                    }
                    other => other != '?',
                },
                TokenTree::Ident(ident) => match ident.to_string().as_str() {
                    "as" => take_type(input, &mut tokens).map(|()| false)?,
                    word => matches!(word, "async" | "move" | "mut" | "if" | "match" | "return"),
                },
                _ => false,
            };
        }
        if tokens.is_empty() { Err(input.error("expected an expression")) } else { Ok(Expr(tokens)) }
    }
}

pub(crate) fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub(super) fn is_joint(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted && punct.spacing() == Spacing::Joint)
}

pub(crate) fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

fn peeks(input: ParseStream<'_>, wanted: char) -> bool {
    input.cursor().punct().is_some_and(|(punct, _)| punct.as_char() == wanted)
}

fn take_type(input: ParseStream<'_>, tokens: &mut Vec<TokenTree>) -> syn::Result<()> {
    tokens.extend(Type::without_plus(input)?.into_token_stream());
    Ok(())
}

fn take_through(input: ParseStream<'_>, last: char, tokens: &mut Vec<TokenTree>) -> syn::Result<()> {
    loop {
        tokens.push(input.parse()?);
        if tokens.last().is_some_and(|token| is_punct(token, last)) {
            return Ok(());
        }
    }
}

fn take_angled(input: ParseStream<'_>, tokens: &mut Vec<TokenTree>) -> syn::Result<()> {
    let mut depth = 1;
    while depth > 0 {
        let token: TokenTree = input.parse()?;
        let is_arrow = tokens.last().is_some_and(|last| is_joint(last, '-'));
        depth += i32::from(is_punct(&token, '<')) - i32::from(is_punct(&token, '>') && !is_arrow);
        tokens.push(token);
    }
    Ok(())
}

impl ToTokens for Expr {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(self.0.iter().cloned());
    }
}

impl Expr {
    /// Expressions with commas between them, up to the end or a `;`.
    pub(crate) fn parse_list(input: ParseStream<'_>) -> syn::Result<Vec<Expr>> {
        let mut list = Vec::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            list.push(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(list)
    }

    /// Without the invisible group that a macro's `$expr` comes in.
    fn bare(&self) -> Vec<TokenTree> {
        let mut tokens = self.0.clone();
        while let [TokenTree::Group(group)] = &*tokens
            && group.delimiter() == Delimiter::None
        {
            tokens = group.stream().into_iter().collect();
        }
        tokens
    }

    pub(crate) fn is_string_literal(&self) -> bool {
        matches!(&*self.bare(), [TokenTree::Literal(_)]) && syn::parse2::<LitStr>(self.to_token_stream()).is_ok()
    }

    /// This expression, in which a string literal may stand for a `String` and the like.
    pub(crate) fn lenient(&self) -> TokenStream {
        match self.is_string_literal() {
            true => quote_spanned!(first_span(self)=> __FromLiteral::from_literal(#self)),
            false => self.to_token_stream(),
        }
    }

    pub(crate) fn is_macro_call(&self) -> bool {
        syn::parse2::<syn::Macro>(self.to_token_stream()).is_ok()
    }

    pub(crate) fn is_path(&self) -> bool {
        syn::parse2::<syn::TypePath>(self.to_token_stream()).is_ok()
    }

    /// The items, if this is an array or a tuple.
    pub(crate) fn items(&self, delimiter: Delimiter) -> Option<Vec<Expr>> {
        match &*self.bare() {
            [TokenTree::Group(group)] if group.delimiter() == delimiter => Expr::parse_list.parse2(group.stream()).ok(),
            _ => None,
        }
    }

    pub(crate) fn is_closure(&self) -> bool {
        self.bare()
            .iter()
            .find(|token| !is_word(token, "async") && !is_word(token, "move"))
            .is_some_and(|token| is_punct(token, '|'))
    }

    pub(crate) fn closure_inputs(&self) -> syn::Result<Vec<Input>> {
        let (mut between, mut bars) = (TokenStream::new(), 0);
        for token in self.bare() {
            if is_punct(&token, '|') {
                bars += 1;
            } else if bars == 1 {
                token.to_tokens(&mut between);
            }
        }
        Input::parse_list.parse2(between)
    }

    /// Gives a closure or async block that ends in a bare `Ok(..)` the error type that its `?` could not infer.
    pub(crate) fn with_boxed_error(&self) -> TokenStream {
        let tokens = self.bare();
        let states_its_type = tokens.windows(2).any(|pair| is_joint(&pair[0], '-') && is_punct(&pair[1], '>'));
        match (self.is_closure() || tokens.first().is_some_and(|first| is_word(first, "async"))) && !states_its_type {
            true => with_typed_tail(tokens),
            false => self.to_token_stream(),
        }
    }
}

fn with_typed_tail(mut tokens: Vec<TokenTree>) -> TokenStream {
    match &mut *tokens {
        [.., TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => {
            let mut typed = Group::new(Delimiter::Brace, with_typed_tail(block.stream().into_iter().collect()));
            typed.set_span(block.span());
            *block = typed;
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
