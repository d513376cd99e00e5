//! The arguments of `discover!`.

use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{AngleBracketedGenericArguments, LitStr, Token, token};

use crate::errors::error;
use crate::options::parenthesized;

#[derive(Default)]
pub(super) struct Input {
    pub(super) named: Vec<WrittenPath>,
    pub(super) skipped: Vec<WrittenPath>,
    pub(super) features: Option<Vec<String>>,
    pub(super) joined: Vec<JoinedTrait>,
}

#[derive(Clone, Default)]
pub(super) struct WrittenPath {
    pub(super) is_absolute: bool,
    /// Never empty.
    pub(super) segments: Vec<Ident>,
    pub(super) is_glob: bool,
    pub(super) arguments: Option<AngleBracketedGenericArguments>,
}

/// `trait Name: A + B`, for one double of several traits.
pub(super) struct JoinedTrait {
    pub(super) name: Ident,
    pub(super) parts: Vec<WrittenPath>,
}

impl WrittenPath {
    pub(super) fn last(&self) -> &Ident {
        &self.segments[self.segments.len() - 1]
    }
}

const USAGE: &str = "name types, traits or modules by their paths: `discover!(domain::Checkout, domain::model::*)`";

impl Input {
    pub(super) fn parse(input: ParseStream<'_>) -> syn::Result<Input> {
        let mut found = Input::default();
        separated(input, &mut |input| {
            if input.parse::<Option<Token![trait]>>()?.is_some() {
                let (name, _, mut parts) = (input.parse()?, input.parse::<Token![:]>()?, Vec::new());
                while parts.is_empty() || input.parse::<Option<Token![+]>>()?.is_some() {
                    tree(input, WrittenPath::default(), &mut parts)?;
                }
                found.joined.push(JoinedTrait { name, parts });
                return Ok(());
            }
            if !input.peek2(token::Paren) {
                return tree(input, WrittenPath::default(), &mut found.named);
            }
            let (option, content) = (Ident::parse_any(input)?, parenthesized(input)?);
            match &*option.to_string() {
                "skip" => separated(&content, &mut |input| tree(input, WrittenPath::default(), &mut found.skipped)),
                "features" => {
                    let features = found.features.get_or_insert_default();
                    separated(&content, &mut |input| feature(input).map(|name| features.push(name)))
                }
                _ => error(
                    &option,
                    format!("unknown option `{option}`; here you may write `skip(..)` or `features(..)`"),
                ),
            }
        })?;
        if found.named.is_empty() && found.joined.is_empty() {
            return Err(syn::Error::new(Span::call_site(), USAGE));
        }
        Ok(found)
    }
}

fn separated(input: ParseStream<'_>, read: &mut dyn FnMut(ParseStream<'_>) -> syn::Result<()>) -> syn::Result<()> {
    while !input.is_empty() {
        read(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

/// `"a-name"`, or the same without quotes.
fn feature(input: ParseStream<'_>) -> syn::Result<String> {
    if input.peek(LitStr) {
        return Ok(input.parse::<LitStr>()?.value());
    }
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<proc_macro2::TokenTree>()?]);
    }
    Ok(tokens.to_string().replace(' ', ""))
}

/// Reads paths as a `use` writes them.
fn tree(input: ParseStream<'_>, mut path: WrittenPath, found: &mut Vec<WrittenPath>) -> syn::Result<()> {
    path.is_absolute |= path.segments.is_empty() && input.parse::<Option<Token![::]>>()?.is_some();
    loop {
        if input.peek(token::Brace) && path.segments.len() < 64 {
            let content;
            syn::braced!(content in input);
            return separated(&content, &mut |input| tree(input, path.clone(), found));
        }
        if !path.segments.is_empty() && input.parse::<Option<Token![*]>>()?.is_some() {
            path.is_glob = true;
            break;
        }
        path.segments.push(Ident::parse_any(input).map_err(|_| input.error(USAGE))?);
        let continues = input.parse::<Option<Token![::]>>()?.is_some();
        if input.peek(Token![<]) {
            path.arguments = Some(input.parse()?);
        }
        if !continues || path.arguments.is_some() {
            break;
        }
    }
    found.push(path);
    Ok(())
}
