//! One method, as its double sees it.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime};

use super::argument::Argument;
use super::parse;
use super::rewrite::{Substitution, with_lifetimes};
use super::shape::{Output, is_invariant};
use crate::describe::is_primitive;
use crate::syntax::{mentions, return_type, typed_inputs, unraw};

pub(super) struct Method<'a> {
    pub(super) written: &'a parse::Method,
    /// `Trait::method`.
    pub(super) label: String,
    /// Its place among its double's methods.
    pub(super) number: Literal,
    pub(super) arguments: Vec<Argument<'a>>,
    pub(super) output: Output,
    /// The type that a rule stores: `output.value` with every lifetime made static.
    pub(super) value: TokenStream,
    /// `value` for use in a signature, where a hidden lifetime would be elided.
    pub(super) declared_value: TokenStream,
    /// Why it can have no rule.
    pub(super) obstacle: Option<&'static str>,
    /// `None` if an argument's type is generic, or it has a `cfg`, since no stored closure could take it.
    pub(super) closures: Option<Closures>,
}

/// The bounds of the closures that `when` and `answers` take. They are in `Fn(..)` sugar, the one notation
/// that handles every kind of borrowed argument.
pub(super) struct Closures {
    pub(super) condition: TokenStream,
    pub(super) answer: TokenStream,
}

impl<'a> Method<'a> {
    pub(super) fn new(
        written: &'a parse::Method,
        of: &parse::Trait,
        substitution: &Substitution,
        is_skipped: bool,
        number: usize,
    ) -> Method<'a> {
        let signature = &written.signature;
        let mut arguments = Vec::new();
        for input in typed_inputs(signature) {
            arguments.push(Argument::new(arguments.len(), input, substitution));
        }
        let mut output = Output::of(signature);
        output.value = substitution.apply(&output.value, false);
        let text = output.value.to_string();
        let borrows = text.contains(['&', '\'']);
        let value = match borrows {
            true => with_lifetimes(output.value.clone(), &quote!('static), true, &|_| true),
            false => output.value.clone(),
        };
        let declared_value = match return_type(signature).filter(|ty| !borrows && !is_primitive(ty, &[])) {
            Some(_) => quote!(<fn(&'static ()) -> #value as __Returns>::Value),
            None => quote!((#value)),
        };
        let generics = &signature.generics;
        let (mut generic_names, mut lifetimes) = (vec!["impl".to_owned()], Vec::new());
        for parameter in &generics.params {
            match parameter {
                GenericParam::Type(parameter) => generic_names.push(parameter.ident.to_string()),
                GenericParam::Const(parameter) => generic_names.push(parameter.ident.to_string()),
                GenericParam::Lifetime(parameter) => lifetimes.push(&parameter.lifetime),
            }
        }
        for parameter in of.generics.lifetimes() {
            lifetimes.push(&parameter.lifetime);
        }
        let is_generic = |ty: &TokenStream| generic_names.iter().any(|name| mentions(ty.clone(), name));
        let obstacle = if is_skipped {
            Some("it is listed in `skip`")
        } else if is_generic(&value) {
            Some("its return type is generic")
        } else if text == "!" {
            Some("it never returns")
        } else if borrows && syn::parse2(output.value.clone()).is_ok_and(|ty| is_invariant(&ty)) {
            Some("its return type borrows in a way that a stored value cannot")
        } else {
            None
        };
        let label = format!("{}::{}", unraw(&of.ident), unraw(&signature.ident));
        let number = Literal::usize_unsuffixed(number);
        let mut method =
            Method { written, label, number, arguments, output, value, declared_value, obstacle, closures: None };
        if !method.arguments.iter().any(|argument| is_generic(&argument.ty) || !argument.conditions.is_empty()) {
            method.closures = Some(method.closures(&lifetimes, borrows));
        }
        method
    }

    fn closures(&self, lifetimes: &[&Lifetime], borrows: bool) -> Closures {
        let (seen, types) =
            (self.arguments.iter().map(|argument| &argument.seen), self.arguments.iter().map(|argument| &argument.ty));
        if lifetimes.is_empty() {
            let value = &self.declared_value;
            return Closures {
                condition: quote!(__Fn(#(&#seen),*) -> __bool),
                answer: quote!(__Fn(#(#types),*) -> #value),
            };
        }
        // The binders take other names, since inside the method its own are in scope.
        let mut binders = Vec::new();
        for own in lifetimes {
            binders.push(Lifetime::new(&format!("'__{}", own.ident), own.span()));
        }
        let rebound = |tokens: &TokenStream| {
            let mut tokens = tokens.clone();
            for at in 0..lifetimes.len() {
                tokens =
                    with_lifetimes(tokens, &binders[at].to_token_stream(), false, &|name| lifetimes[at].ident == name);
            }
            tokens
        };
        // An answer may borrow from an argument. What it borrows from the double must be static.
        let from_argument =
            |name: &str| name != "_" && self.arguments.iter().any(|argument| mentions(argument.ty.clone(), name));
        let value = match borrows {
            true => rebound(&with_lifetimes(self.output.value.clone(), &quote!('static), true, &|name| {
                !from_argument(name)
            })),
            false => self.declared_value.clone(),
        };
        let (seen, types) = (seen.map(rebound), types.map(rebound));
        Closures {
            condition: quote!(for<#(#binders),*> __Fn(#(&#seen),*) -> __bool),
            answer: quote!(for<#(#binders),*> __Fn(#(#types),*) -> (#value)),
        }
    }
}
