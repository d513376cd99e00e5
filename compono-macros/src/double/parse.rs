//! Reads and checks a trait and the options of its double.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Generics, Path, Token, TypeParamBound, Visibility, braced, parenthesized, token};

use crate::errors::Errors;
use crate::options;
use crate::runtime::Runtime;
use crate::syntax::{Expr, Signature, comma_list, is_punct, nested_block};

#[derive(Default)]
pub(super) struct Options {
    pub(super) runtime: Runtime,
    pub(super) no_dyn: bool,
    pub(super) remote: Option<Path>,
    pub(super) by_hand: Vec<Ident>,
    pub(super) skip: Vec<Ident>,
    pub(super) constants: Vec<(Ident, Expr)>,
}

impl Options {
    pub(super) fn parse(tokens: TokenStream, errors: &mut Errors) -> Options {
        let mut found = Options::default();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            match name {
                "no_dyn" => found.no_dyn = options::flag(option, input).map(|()| true)?,
                "remote" => found.remote = Some(options::value(option, input)?),
                "crate" => found.runtime = options::runtime(option, input)?,
                "const" => {
                    let constant = input.parse()?;
                    let value = options::value(&constant, input)?;
                    found.constants.push((constant, value));
                }
                _ => {
                    let content;
                    parenthesized!(content in input);
                    let list = if name == "skip" { &mut found.skip } else { &mut found.by_hand };
                    *list = comma_list(&content)?;
                }
            }
            Ok(())
        };
        let known = ["no_dyn", "remote", "by_hand", "skip", "const", "crate"];
        let result = (|input: ParseStream<'_>| options::parse(input, &known, errors, &mut read)).parse2(tokens);
        errors.keep(result);
        found
    }
}

pub(super) struct Trait {
    pub(super) attributes: Vec<Attribute>,
    pub(super) visibility: Visibility,
    pub(super) unsafety: Option<Token![unsafe]>,
    pub(super) ident: Ident,
    pub(super) generics: Generics,
    pub(super) supertraits: Vec<TypeParamBound>,
    pub(super) methods: Vec<Method>,
    pub(super) types: Vec<Associated>,
    pub(super) constants: Vec<Associated>,
}

pub(super) struct Method {
    /// Its `cfg` and `allow` attributes.
    pub(super) conditions: TokenStream,
    pub(super) signature: Signature,
    pub(super) body: Option<TokenTree>,
}

/// An associated type or constant.
pub(super) struct Associated {
    pub(super) conditions: TokenStream,
    pub(super) ident: Ident,
    pub(super) is_generic: bool,
    /// What follows the colon: its bounds, or its type.
    pub(super) declared: TokenStream,
    pub(super) has_default: bool,
}

impl Parse for Trait {
    fn parse(input: ParseStream<'_>) -> syn::Result<Trait> {
        let (attributes, visibility, unsafety) = (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
        if input.parse::<Option<Token![trait]>>()?.is_none() {
            return Err(input.error("#[double] goes on a trait; to double a struct, have it implement one"));
        }
        let (ident, mut generics) = (input.parse()?, input.parse::<Generics>()?);
        let mut supertraits = Vec::new();
        input.parse::<Option<Token![:]>>()?;
        while !input.peek(token::Brace) && !input.peek(Token![where]) {
            supertraits.push(input.parse()?);
            input.parse::<Option<Token![+]>>()?;
        }
        generics.where_clause = input.parse()?;
        let (methods, types, constants) = Default::default();
        let mut parsed =
            Trait { attributes, visibility, unsafety, ident, generics, supertraits, methods, types, constants };
        let content;
        braced!(content in input);
        Attribute::parse_inner(&content)?;
        while !content.is_empty() {
            parsed.parse_item(&content)?;
        }
        Ok(parsed)
    }
}

impl Trait {
    fn parse_item(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let mut conditions = TokenStream::new();
        for attribute in Attribute::parse_outer(input)? {
            if attribute.path().is_ident("cfg") || attribute.path().is_ident("allow") {
                attribute.to_tokens(&mut conditions);
            }
        }
        if input.parse::<Option<Token![type]>>()?.is_some() {
            self.types.push(Associated::parse(input, conditions)?);
        } else if input.parse::<Option<Token![const]>>()?.is_some() {
            self.constants.push(Associated::parse(input, conditions)?);
        } else if input.peek(syn::Ident) {
            return Err(input.error("#[double] cannot see what a macro declares; write the methods out"));
        } else {
            let signature = input.parse()?;
            let body = Some(input.parse()?).filter(|end| !is_punct(end, ';')).map(nested_block);
            self.methods.push(Method { conditions, signature, body });
        }
        Ok(())
    }

    pub(super) fn validate(&self, options: &Options, errors: &mut Errors) {
        for associated in self.types.iter().filter(|associated| associated.is_generic) {
            errors.add(&associated.ident, "a double cannot choose a generic associated type; write a fake by hand");
        }
        for constant in &self.constants {
            if !constant.has_default && !options.constants.iter().any(|(name, _)| *name == constant.ident) {
                errors.add(
                    &constant.ident,
                    format!("the double needs a value: `#[double(const {} = ..)]`", constant.ident),
                );
            }
        }
        for (name, _) in &options.constants {
            if !self.constants.iter().any(|constant| constant.ident == *name) {
                errors.add(name, format!("`{}` has no constant `{name}`", self.ident));
            }
        }
        for name in &options.skip {
            if !self.methods.iter().any(|method| method.signature.ident == *name) {
                errors.add(name, format!("`{}` has no method `{name}`", self.ident));
            }
        }
    }
}

impl Associated {
    fn parse(input: ParseStream<'_>, conditions: TokenStream) -> syn::Result<Associated> {
        let (ident, is_generic) = (input.parse()?, input.peek(Token![<]));
        input.parse::<Option<Token![:]>>()?;
        let (mut declared, mut has_default, mut is_over, mut depth) = (TokenStream::new(), false, false, 0);
        while input.parse::<Option<Token![;]>>()?.is_none() {
            is_over |= input.peek(Token![where]);
            depth += i32::from(input.peek(Token![->]));
            let token = input.parse()?;
            depth += i32::from(is_punct(&token, '<')) - i32::from(is_punct(&token, '>'));
            has_default |= depth == 0 && is_punct(&token, '=');
            declared.extend((!has_default && !is_over).then_some(token));
        }
        Ok(Associated { conditions, ident, is_generic, declared, has_default })
    }
}
