//! A method's implementation on the double.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Lifetime, PatType, ReceiverKind, Signature, Token, Type};

use super::argument::MethodArgument;
use super::closures::ClosureTypes;
use super::defaults;
use super::hierarchy::is_marker;
use super::method::{DoubledMethod, TraitContext};
use super::output::{ReturnWrapper, has_neutral_value, ok_type};
use super::parse::DoubleOptions;
use super::rewrite::capturing;
use crate::describe::{describe_container, element_types, is_primitive};
use crate::hygiene::local;
use crate::syntax::{bounds_on, may_borrow, mentions, name_and_arguments, return_type, trait_bounds, unwrapped};

impl DoubledMethod<'_> {
    /// The method for the double's `impl`, or `None` if the trait's default is not overridden.
    pub(super) fn implementation(&self, closures: &ClosureTypes) -> Option<TokenStream> {
        let (signature, label, id) = (&self.written.signature, &self.label, &self.id);
        let receiver = signature.receiver().map(|receiver| &receiver.self_token);
        let body = match (self.refusal, receiver) {
            (None, Some(receiver)) => self.body(receiver, closures),
            _ if self.written.body.is_some() => return None,
            (refusal, receiver) => {
                let (value, why) = (&self.output.value, refusal.map(|refusal| refusal.reason));
                let failure = match receiver {
                    Some(receiver) => quote!(#receiver.0.unsupported::<#value>(#id, #why)),
                    None => quote!(__without_receiver::<#value>(#label)),
                };
                match self.output.wrapper {
                    ReturnWrapper::Opaque | ReturnWrapper::Boxed => self.future(&failure),
                    _ => self.wrapped(&failure),
                }
            }
        };
        let (lints, head) = (&self.written.lints, self.head());
        // Older compilers warn of the `match` that turns an `Infallible` into a `!`.
        let never = (self.output.wrapper == ReturnWrapper::Never).then(|| quote!(#[allow(unreachable_code)]));
        Some(quote!(#lints #never #head { #body }))
    }

    /// The method's signature, as an `impl` must write it.
    pub(super) fn head(&self) -> TokenStream {
        let (signature, TraitContext { implemented, double, .. }) = (&self.written.signature, self.context);
        let Signature { constness, asyncness, safety, abi, fn_token, ident, generics, output, .. } = signature;
        let (mut inputs, mut predicates) = (TokenStream::new(), TokenStream::new());
        if let Some(receiver) = signature.receiver() {
            // Only a copied default body needs `mut self`.
            let is_needless = receiver.mutability.is_some() && implemented.doubled.options.remote.is_none();
            inputs.extend(quote!(#receiver,).into_iter().skip(usize::from(is_needless)));
        }
        for MethodArgument { written: PatType { ty, .. }, name, .. } in &self.arguments {
            inputs.extend(quote!(#name: #ty,));
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            // The compiler rejects a bound that the double plainly lacks, unless it is higher-ranked.
            let may_be_unmet = bounds_on(predicate, "Self")
                .is_some_and(|bounds| trait_bounds(bounds).iter().any(|bound| !is_marker(&bound.path)));
            let binder = (may_be_unmet && !mentions(quote!(#predicate), "for")).then(|| quote!(for<'__any>));
            predicates.extend(quote!(#binder #predicate,));
        }
        let head =
            quote!(#constness #asyncness #safety #abi #fn_token #ident #generics(#inputs) #output where #predicates);
        capturing(implemented.substitution.apply(&head, true), &double.parameter_names)
    }

    /// Turns code that gives the stored type into the method's body.
    fn wrapped(&self, code: &TokenStream) -> TokenStream {
        match self.output.wrapper {
            ReturnWrapper::AsyncTrait => self.future(code),
            ReturnWrapper::Iterated => quote!(::core::iter::IntoIterator::into_iter({ #code })),
            ReturnWrapper::Never => quote!(match { #code } {}),
            _ => code.clone(),
        }
    }

    fn future(&self, code: &TokenStream) -> TokenStream {
        let is_unpin = mentions(self.written.signature.output.to_token_stream(), "Unpin");
        match self.output.wrapper {
            ReturnWrapper::Opaque if !is_unpin => quote!(async move { #code }),
            _ => quote!(__Box::pin(async move { #code })),
        }
    }

    fn body(&self, receiver: &Token![self], closures: &ClosureTypes) -> TokenStream {
        let (call, f, value, answered) =
            (local("__call"), local("__f"), local("__value"), Lifetime::new("'__answered", Span::mixed_site()));
        let (mut code, stored) = (self.find_rule(receiver, closures), closures.stored_answer());
        let passed = self.arguments.iter().map(|argument| &argument.passed);
        let (closure, run) =
            (quote!(#call.closure().downcast_ref::<__Box<#stored>>()), quote!((**#f)(&#call, #(#passed),*)));
        let wait = self.is_async().then(|| quote!((&mut #call).await;));
        let (default, stored_value) = (self.default_body(receiver), self.stored_value(receiver));
        if !matches!(self.output.wrapper, ReturnWrapper::Opaque | ReturnWrapper::Boxed) {
            let awaited = self.is_async().then(|| quote!(.await));
            code.extend(quote!(#call.begin();));
            code.extend(default.map(|default| match &self.context.implemented.doubled.options {
                DoubleOptions { remote: Some(_), is_discovered: false, .. }
                    if self.written.signature.asyncness.is_some() =>
                {
                    quote!(if #call.runs_default_body() { return #default; })
                }
                _ => quote!(if #call.runs_default_body() { return #default #awaited; }),
            }));
            code.extend(quote! {
                #answered: {
                    if let __Some(#f) = #closure { if let __Some(#value) = #run { break #answered #value; } }
                    #wait #stored_value
                }
            });
            return self.wrapped(&code);
        }
        // The rule is chosen while the arguments are at hand. The call counts when the future is first polled.
        let (answer, names) = (local("__answer"), self.arguments.iter().map(|argument| &argument.name));
        let (names, when) =
            (quote!((#(#names,)*)), if self.future_may_hold_arguments() { quote!(later) } else { quote!(now) });
        let start = quote!(__Arguments(#names).#when(&#call, |#call, #names| if let __Some(#f) = #closure { #run } else { __None }).sendable());
        let finish = quote!(#answered: { if let __Some(#value) = #answer.take(&#call) { break #answered #value; } #wait #stored_value });
        let (start, finish) = match default {
            None => (start, finish),
            Some(default) => (
                quote!(if #call.runs_default_body() { __Err(#default) } else { __Ok(#start) }),
                quote!(match #answer { __Ok(#answer) => #finish, __Err(#answer) => { #call.suspend(); #answer.await } }),
            ),
        };
        let future = self.future(&quote!(#call.begin(); #finish));
        quote!(#code let #answer = #start; #call.suspend(); #future)
    }

    /// Statements that start the call, keep its arguments and evaluate the rules' conditions.
    fn find_rule(&self, receiver: &Token![self], closures: &ClosureTypes) -> TokenStream {
        let (call, f, id, mut code) = (local("__call"), local("__f"), &self.id, TokenStream::new());
        for MethodArgument { name, converted_to, .. } in &self.arguments {
            code.extend(converted_to.as_ref().map(|ty| quote!(let #name = ::core::convert::Into::<#ty>::into(#name);)));
        }
        code.extend(quote!(let mut #call = #receiver.0.call(#id);));
        if self.arguments.is_empty() {
            return code;
        }
        let mut generic_names = self.context.double.parameter_names.clone();
        generic_names
            .extend(self.written.signature.generics.type_params().map(|parameter| parameter.ident.to_string()));
        for argument in &self.arguments {
            code.extend(argument.keep(&call, &generic_names, &self.lifetimes));
        }
        let (condition, references) =
            (closures.stored_condition(), self.arguments.iter().map(|argument| &argument.reference));
        code.extend(quote! {
            while let __Some(#f) = #call.condition().downcast_ref::<__Box<#condition>>() { #call.decide((**#f)(&#call, #(#references),*)) }
        });
        code
    }

    /// Whether the returned future's lifetime and bounds surely let it hold every argument.
    fn future_may_hold_arguments(&self) -> bool {
        let Some(future) = return_type(&self.written.signature) else { return false };
        let lifetime = super::output::future_lifetime(future);
        let outlives_future = |ty: &Type| match unwrapped(ty) {
            Type::Reference(reference) => {
                reference.lifetime.as_ref().is_some_and(|own| own.ident != "_" && Some(own) == lifetime)
            }
            _ => is_primitive(ty, &element_types(ty)) && !may_borrow(ty),
        };
        let is_unbounded =
            self.output.wrapper == ReturnWrapper::Opaque && lifetime.is_none() && !mentions(quote!(#future), "use");
        self.arguments.is_empty()
            || !mentions(quote!(#future), "Sync")
                && (is_unbounded || self.arguments.iter().all(|argument| outlives_future(&argument.written.ty)))
    }

    /// An expression for the rule's value, or for the default value if the rule gives none.
    fn stored_value(&self, receiver: &Token![self]) -> TokenStream {
        let (call, value, lent) = (local("__call"), &self.value, local("__lent"));
        let ty = syn::parse2::<Type>(value.clone()).ok();
        let stored = match ty.filter(|ty| !has_neutral_value(ty)) {
            None => quote!(#call.value(__Probe::<#value>::NEUTRAL)),
            Some(ty) => {
                let description =
                    describe_container(&ty, &ok_type(&ty).map_or_else(|| element_types(&ty), |ok| vec![ok]));
                quote!(#call.value_or_composed(__Probe::<#value>::NEUTRAL, const { (#description).or(__Probe::<#value>::CONTAINER) }))
            }
        };
        let reborrowed = match self.lends_mutably() {
            None => return stored,
            Some(false) => quote!(&mut **#lent),
            Some(true) => quote!(match #lent { __Some(#lent) => __Some(&mut **#lent), __None => __None }),
        };
        quote! {
            if !#receiver.0.find_loan(&#call) { #receiver.0.lend(&#call, __Box::new(#stored), __Probe::<#value>::AS_SENDABLE); }
            let #lent = #receiver.0.lent::<#value>();
            #reborrowed
        }
    }

    /// If the method returns a `&mut T` that borrows from `&mut self`, whether that is in an `Option`.
    fn lends_mutably(&self) -> Option<bool> {
        let ReceiverKind::Reference(_, own, Some(_)) = &self.written.signature.receiver()?.kind else { return None };
        let ty = syn::parse2::<Type>(self.output.value.clone()).ok()?;
        let optional =
            name_and_arguments(&ty).filter(|(name, _)| name == "Option").and_then(|(_, inner)| inner.first().copied());
        let Type::Reference(reference) = unwrapped(optional.unwrap_or(&ty)) else { return None };
        let borrows_self =
            reference.lifetime.as_ref().is_none_or(|lifetime| lifetime.ident == "_" || Some(lifetime) == own.as_ref());
        let holds_self = matches!(self.output.wrapper, ReturnWrapper::None | ReturnWrapper::AsyncTrait);
        (reference.mutability.is_some() && borrows_self && holds_self).then_some(optional.is_some())
    }

    /// An expression that runs the trait's default body, if the method has one.
    fn default_body(&self, receiver: &Token![self]) -> Option<TokenStream> {
        let (body, implemented) = (self.written.body.as_ref()?, self.context.implemented);
        let mut values = Vec::new();
        for MethodArgument { name, converted_to, .. } in &self.arguments {
            values.push(if converted_to.is_some() { quote!(__convertible(#name)) } else { quote!(#name) });
        }
        #[cfg(feature = "discover")]
        if let Some(group) = self.written.twin {
            return self.call_on_twin(group, &values);
        }
        if implemented.doubled.options.remote.is_none() {
            let (owner, path) = (&implemented.doubled.head.ident, self.context.path);
            return Some(defaults::call_hidden_method(owner, self.written, path, &quote!(#receiver, #(#values),*)));
        }
        let (patterns, body) =
            (self.arguments.iter().map(|argument| &argument.written.pat), implemented.substitution.apply(body, true));
        Some(quote!(({ #(let #patterns = #values;)* #body })))
    }
}
