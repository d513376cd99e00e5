//! A function's signature. Patterns stay as tokens.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, ReturnType, Token, Type, parenthesized};

use super::expr::{is_joint, is_word};

pub(crate) struct Signature {
    /// `async`, `unsafe` and the like, with `fn`.
    pub(crate) qualifiers: Vec<TokenTree>,
    pub(crate) ident: Ident,
    pub(crate) generics: Generics,
    pub(crate) inputs: Vec<Input>,
    pub(crate) output: ReturnType,
}

pub(crate) struct Input {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) pattern: Vec<TokenTree>,
    /// `None` for `&self`, or for a closure's parameter whose type is left out.
    pub(crate) ty: Option<Type>,
}

impl Parse for Signature {
    fn parse(input: ParseStream<'_>) -> syn::Result<Signature> {
        let mut qualifiers = Vec::new();
        while !qualifiers.last().is_some_and(|last| is_word(last, "fn")) {
            match input.parse()? {
                TokenTree::Literal(abi) => qualifiers.push(abi.into()),
                TokenTree::Ident(word)
                    if ["fn", "async", "unsafe", "const", "extern"].iter().any(|known| word == known) =>
                {
                    qualifiers.push(word.into());
                }
                other => return Err(syn::Error::new(other.span(), "expected a function")),
            }
        }
        let (ident, mut generics) = (input.parse()?, input.parse::<Generics>()?);
        let content;
        parenthesized!(content in input);
        let (inputs, output) = (Input::parse_list(&content)?, input.parse()?);
        generics.where_clause = input.parse()?;
        Ok(Signature { qualifiers, ident, generics, inputs, output })
    }
}

impl Signature {
    pub(crate) fn asyncness(&self) -> Option<&TokenTree> {
        self.qualifiers.iter().find(|qualifier| is_word(qualifier, "async"))
    }

    pub(crate) fn receiver(&self) -> Option<&Input> {
        self.inputs.first().filter(|first| first.is_receiver())
    }

    pub(crate) fn output_type(&self) -> Option<&Type> {
        match &self.output {
            ReturnType::Default => None,
            ReturnType::Type(_, ty) => Some(ty),
        }
    }

    /// This signature with another name, inputs and output.
    pub(crate) fn with(&self, ident: &Ident, inputs: &dyn ToTokens, output: &dyn ToTokens) -> TokenStream {
        let Signature { qualifiers, generics, .. } = self;
        let clause = &generics.where_clause;
        quote!(#(#qualifiers)* #ident #generics(#inputs) #output #clause)
    }

    pub(crate) fn written_inputs(&self) -> TokenStream {
        let inputs = &self.inputs;
        quote!(#(#inputs,)*)
    }
}

impl Input {
    pub(crate) fn parse_list(input: ParseStream<'_>) -> syn::Result<Vec<Input>> {
        let mut list = Vec::new();
        while !input.is_empty() {
            let (attributes, mut pattern) = (Attribute::parse_outer(input)?, Vec::new());
            while !input.is_empty() && !input.peek(Token![,]) {
                let in_path = pattern.last().is_some_and(|last| is_joint(last, ':'));
                if !in_path && input.peek(Token![:]) && !input.peek(Token![::]) {
                    break;
                }
                match input.parse()? {
                    TokenTree::Group(group) if group.delimiter() == Delimiter::None => pattern.extend(group.stream()),
                    token => pattern.push(token),
                }
            }
            let ty = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
            list.push(Input { attributes, pattern, ty });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(list)
    }

    pub(crate) fn is_receiver(&self) -> bool {
        self.pattern.last().is_some_and(|last| is_word(last, "self"))
    }

    /// The one name that the pattern binds, if it is as simple as that.
    pub(crate) fn ident(&self) -> Option<&Ident> {
        match &*self.pattern {
            [TokenTree::Ident(ident)] if ident != "_" => Some(ident),
            [mode, TokenTree::Ident(ident)] if is_word(mode, "mut") || is_word(mode, "ref") => Some(ident),
            _ => None,
        }
    }

    pub(crate) fn written_pattern(&self) -> TokenStream {
        self.pattern.iter().cloned().collect()
    }

    /// Its `cfg` attributes.
    pub(crate) fn conditions(&self) -> TokenStream {
        let mut conditions = TokenStream::new();
        for attribute in self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")) {
            attribute.to_tokens(&mut conditions);
        }
        conditions
    }

    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|written| written.path().is_ident(attribute))
    }
}

impl ToTokens for Input {
    fn to_tokens(&self, stream: &mut TokenStream) {
        let (attributes, pattern, ty) = (&self.attributes, &self.pattern, self.ty.iter());
        stream.extend(quote!(#(#attributes)* #(#pattern)* #(: #ty)*));
    }
}
