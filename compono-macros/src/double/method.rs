//! Works out the types and closures with which one method is doubled.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime};

use super::argument::MethodArgument;
use super::output::{MethodOutput, is_invariant};
use super::parse;
use super::rewrite::{TypeSubstitution, with_lifetimes};
use crate::describe::is_primitive;
use crate::syntax::{mentions, return_type, typed_inputs, unraw};

pub(super) struct DoubledMethod<'a> {
    pub(super) written: &'a parse::TraitMethod,
    /// `Trait::method`.
    pub(super) label: String,
    /// Its index among the double's methods.
    pub(super) number: Literal,
    pub(super) arguments: Vec<MethodArgument<'a>>,
    pub(super) output: MethodOutput,
    /// The type that a rule stores: `output.value` with every lifetime made static.
    pub(super) value: TokenStream,
    /// `value` for use in a signature, where a hidden lifetime would be elided.
    pub(super) declared_value: TokenStream,
    /// Why the method cannot be given rules, if it cannot.
    pub(super) unsupported: Option<&'static str>,
    /// `None` if an argument's type is generic, or it has a `cfg`, since no stored closure could take it.
    pub(super) closures: Option<ClosureBounds>,
}

/// The bounds of the closures that `when` and `answers` take. They are in `Fn(..)` sugar, the one notation
/// that handles every kind of borrowed argument.
pub(super) struct ClosureBounds {
    pub(super) condition: TokenStream,
    pub(super) answer: TokenStream,
}

impl<'a> DoubledMethod<'a> {
    pub(super) fn new(
        written: &'a parse::TraitMethod,
        doubled: &parse::DoubledTrait,
        substitution: &TypeSubstitution,
        number: usize,
    ) -> DoubledMethod<'a> {
        let signature = &written.signature;
        let mut arguments = Vec::new();
        for input in typed_inputs(signature) {
            arguments.push(MethodArgument::new(arguments.len(), input, substitution));
        }
        let mut output = MethodOutput::new(signature);
        output.value = substitution.apply(&output.value, false);
        let (written_value, text) = (&output.value, output.value.to_string());
        let borrows = text.contains(['&', '\'']);
        let value = match borrows {
            true => with_lifetimes(written_value.clone(), &quote!('static), true, &|_| true),
            false => written_value.clone(),
        };
        let declared_value = match return_type(signature).filter(|ty| !borrows && !is_primitive(ty, &[])) {
            Some(_) => quote!(<fn(&'static ()) -> #value as __Returns>::Value),
            None => quote!((#value)),
        };
        let (mut generic_names, mut lifetimes) = (vec!["impl".to_owned()], Vec::new());
        for parameter in &signature.generics.params {
            match parameter {
                GenericParam::Type(parameter) => generic_names.push(parameter.ident.to_string()),
                GenericParam::Const(parameter) => generic_names.push(parameter.ident.to_string()),
                GenericParam::Lifetime(parameter) => lifetimes.push(&parameter.lifetime),
            }
        }
        for parameter in doubled.head.generics.lifetimes() {
            lifetimes.push(&parameter.lifetime);
        }
        let is_generic = |ty: &TokenStream| generic_names.iter().any(|name| mentions(ty.clone(), name));
        let unsupported = if doubled.options.skip.contains(&signature.ident) {
            Some("it is listed in `skip`")
        } else if is_generic(&value) {
            Some("its return type is generic")
        } else if text == "!" {
            Some("it never returns")
        } else if borrows && syn::parse2(written_value.clone()).is_ok_and(|ty| is_invariant(&ty)) {
            Some("its return type borrows in a way that a stored value cannot")
        } else {
            None
        };
        let label = format!("{}::{}", unraw(&doubled.head.ident), unraw(&signature.ident));
        let number = Literal::usize_unsuffixed(number);
        let takes_closures = arguments.iter().all(|argument| !is_generic(&argument.ty) && argument.cfg_attrs.is_none());
        let closures = takes_closures.then(|| {
            // An answer may borrow from an argument. What it borrows from the double must be static.
            let is_static =
                |name: &str| name == "_" || !arguments.iter().any(|argument| mentions(argument.ty.clone(), name));
            let answer = match borrows && !lifetimes.is_empty() {
                true => with_lifetimes(quote!((#written_value)), &quote!('static), true, &is_static),
                false => declared_value.clone(),
            };
            ClosureBounds::new(&arguments, &answer, &lifetimes)
        });
        DoubledMethod { written, label, number, arguments, output, value, declared_value, unsupported, closures }
    }
}

impl ClosureBounds {
    fn new(arguments: &[MethodArgument<'_>], value: &TokenStream, lifetimes: &[&Lifetime]) -> ClosureBounds {
        let referents = arguments.iter().map(|argument| &argument.referent);
        let types = arguments.iter().map(|argument| &argument.ty);
        let (mut referents, mut types, mut value) = (quote!(#(&#referents),*), quote!(#(#types),*), value.clone());
        // The `for<..>` lifetimes get new names, because the method's own are already in scope.
        let mut binders = Vec::new();
        for own in lifetimes {
            let binder = Lifetime::new(&format!("'__{}", own.ident), own.span()).into_token_stream();
            for tokens in [&mut referents, &mut types, &mut value] {
                *tokens = with_lifetimes(tokens.clone(), &binder, false, &|name| own.ident == name);
            }
            binders.push(binder);
        }
        let bound = if binders.is_empty() { quote!(__Fn) } else { quote!(for<#(#binders),*> __Fn) };
        ClosureBounds { condition: quote!(#bound(#referents) -> __bool), answer: quote!(#bound(#types) -> #value) }
    }
}
