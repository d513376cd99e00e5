//! Works out the types with which one method is doubled.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{GenericParam, Lifetime, Type};

use super::argument::MethodArgument;
use super::generics::MethodGenerics;
use super::hierarchy::{Implemented, is_marker};
use super::output::{MethodOutput, ReturnWrapper, is_invariant};
use super::parameters::DoubleType;
use super::parse::TraitMethod;
use super::rewrite::{lifetimes_of, made_static};
use crate::syntax::{last_name, may_borrow, typed_inputs, unraw, where_bounds};

/// What all methods of one trait have in common.
pub(super) struct TraitContext<'a> {
    pub(super) implemented: &'a Implemented,
    pub(super) double: &'a DoubleType,
    /// The trait, with its arguments.
    pub(super) path: &'a TokenStream,
    id_name: &'a Ident,
    /// Calls that add the trait's arguments to a method's identity.
    id_suffix: TokenStream,
}

impl<'a> TraitContext<'a> {
    pub(super) fn new(
        implemented: &'a Implemented,
        double: &'a DoubleType,
        path: &'a TokenStream,
        id_name: &'a Ident,
    ) -> Self {
        let (mut id_suffix, mut arguments) = (TokenStream::new(), implemented.substitution.parameters.iter());
        for parameter in
            implemented.doubled.head.generics.params.iter().filter(|kind| !matches!(kind, GenericParam::Lifetime(_)))
        {
            let value = arguments.next().map(|argument| &argument.value);
            id_suffix.extend(match parameter {
                GenericParam::Const(_) => quote!(.and(#value as __u64)),
                _ => quote!(.of::<__Phantom<#value>>()),
            });
        }
        TraitContext { implemented, double, path, id_name, id_suffix }
    }
}

/// Why a method cannot be configured.
#[derive(Clone, Copy)]
pub(super) struct Refusal {
    /// The runtime's trait whose error explains it.
    name: &'static str,
    pub(super) reason: &'static str,
}

pub(super) struct DoubledMethod<'a> {
    pub(super) written: &'a TraitMethod,
    pub(super) context: &'a TraitContext<'a>,
    /// `Trait::method`.
    pub(super) label: String,
    /// An expression for its identity at run time.
    pub(super) id: TokenStream,
    /// Its index among the double's methods.
    pub(super) number: Literal,
    pub(super) arguments: Vec<MethodArgument<'a>>,
    pub(super) output: MethodOutput,
    /// The type that a rule stores: `output.value` with every lifetime made static.
    pub(super) value: TokenStream,
    /// Its lifetimes and its trait's.
    pub(super) lifetimes: Vec<&'a Lifetime>,
    /// Its `'static` generic parameters, the same as a tuple's items, and its bounds. Each has a comma after it.
    pub(super) parameters: TokenStream,
    pub(super) type_arguments: TokenStream,
    pub(super) predicates: TokenStream,
    pub(super) refusal: Option<Refusal>,
}

impl<'a> DoubledMethod<'a> {
    /// `position` is its index in its trait.
    pub(super) fn new(written: &'a TraitMethod, context: &'a TraitContext<'a>, position: usize, number: usize) -> Self {
        let (signature, generics) = (&written.signature, MethodGenerics::new(written));
        let Implemented { doubled, substitution, .. } = context.implemented;
        let mut arguments = Vec::new();
        for input in typed_inputs(signature) {
            arguments.push(MethodArgument::new(arguments.len(), input, &generics, substitution));
        }
        let mut output = MethodOutput::new(signature);
        output.value = substitution.apply(&output.value, false);
        let lifetimes = [lifetimes_of(&signature.generics), lifetimes_of(&doubled.head.generics)].concat();
        let value = made_static(output.value.clone(), &lifetimes, true);
        let borrows = may_borrow(&output.value);
        let refuse = |name, reason| Some(Refusal { name, reason });
        let refusal = if signature.receiver().is_none() {
            refuse("NoReceiver", "it takes no `self`")
        } else if doubled.options.skip.contains(&signature.ident) {
            refuse("Skipped", "it is listed in `skip`")
        } else if generics.is_unknown(&value) {
            refuse("GenericReturn", "its return type is generic, and not `'static`")
        } else if borrows && syn::parse2(output.value.clone()).is_ok_and(|ty| is_invariant(&ty)) {
            refuse("InvariantReturn", "its return type borrows in a way that a stored value cannot")
        } else if written.body.is_some() && may_name_a_type_of_its_self_bound(signature) {
            refuse("BoundOnSelf", "")
        } else if written.body.is_some() && output.is_opaque {
            refuse("OpaqueDefault", "")
        } else {
            None
        };
        let (label, (parameters, type_arguments)) = (
            format!("{}::{}", unraw(&doubled.head.ident), unraw(&signature.ident)),
            generics.parameters_and_arguments(),
        );
        let (TraitContext { id_name, id_suffix, .. }, position) = (context, Literal::usize_unsuffixed(position));
        let mut id = quote!(__Id(#id_name ^ #position, #label) #id_suffix);
        if !type_arguments.is_empty() {
            id.extend(quote!(.per_type::<(#type_arguments)>()));
        }
        let (number, predicates) =
            (Literal::usize_unsuffixed(number), substitution.apply(&generics.predicates(&lifetimes), false));
        DoubledMethod {
            written,
            context,
            label,
            id,
            number,
            arguments,
            output,
            value,
            lifetimes,
            parameters,
            type_arguments,
            predicates,
            refusal,
        }
    }

    pub(super) fn is_async(&self) -> bool {
        self.written.signature.asyncness.is_some()
            || matches!(self.output.wrapper, ReturnWrapper::Opaque | ReturnWrapper::Boxed | ReturnWrapper::AsyncTrait)
    }

    /// The method that follows `on()` and `verify()`.
    pub(super) fn selector(&self, name: &Ident) -> TokenStream {
        let DoubledMethod { written, id, number, value, parameters, type_arguments, predicates, .. } = self;
        let (lints, double) = (&written.lints, &self.context.double.ty);
        if let Some(refusal) = self.refusal {
            let id = quote!(__Id(0, ""));
            let (refusal, generics) = (format_ident!("{}", refusal.name), &written.signature.generics);
            let names = generics.type_params().map(|parameter| &parameter.ident);
            return quote! {
                #lints
                pub fn #name<#(#names),*>(self) -> __M::Next<fn(&'static ()) -> (__Method<Self, (), 0, false, false>, (), __Phantom<()>)>
                    where __M: __refusals::#refusal
                { self.0.method(#id) }
            };
        }
        let kinds = self.arguments.iter().map(|argument| argument.kind(&self.lifetimes));
        let lends = value.to_string().starts_with('&')
            && matches!(syn::parse2(value.clone()), Ok(Type::Reference(_) | Type::Group(_)));
        let is_async = self.is_async();
        quote! {
            #lints
            pub fn #name<#parameters>(self)
                -> __M::Next<fn(&'static ()) -> (__Method<#double, (#type_arguments), #number, #is_async, #lends>, (#(#kinds,)*), __Phantom<#value>)>
                where #predicates
            { self.0.method(#id) }
        }
    }
}

/// Whether a `Self::Name` in the signature may come from its `where Self: Trait`, which the double need not meet.
fn may_name_a_type_of_its_self_bound(signature: &syn::Signature) -> bool {
    let is_always_met = |path| is_marker(path) || ["Clone", "Debug", "Default"].contains(&&*last_name(path));
    !where_bounds(&signature.generics, "Self").iter().all(|bound| is_always_met(&bound.path))
        && quote!(#signature).to_string().replace(' ', "").contains("Self::")
}
