//! A method's implementation on the double.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Lifetime, PatType, Token, Type};

use super::argument::MethodArgument;
use super::method::{ClosureBounds, DoubledMethod};
use super::output::{ReturnWrapper, has_neutral_value, ok_type};
use super::rewrite::TypeSubstitution;
use crate::describe::{describe_container, element_types};
use crate::hygiene::local;
use crate::syntax::signature_with;

impl DoubledMethod<'_> {
    fn receiver(&self) -> Option<&Token![self]> {
        Some(&self.written.signature.receiver()?.self_token)
    }

    pub(super) fn is_configurable(&self) -> bool {
        // A method has one concrete type for an `impl Trait`, so it cannot return both its default's and a rule's.
        let keeps_default = self.written.body.is_some() && self.output.is_opaque;
        self.receiver().is_some() && self.unsupported.is_none() && !keeps_default
    }

    /// The method for the double's `impl`, or `None` if the trait's default is not overridden.
    pub(super) fn implementation(&self, substitution: &TypeSubstitution) -> Option<TokenStream> {
        let (written, label) = (self.written, &self.label);
        let body = match (self.receiver(), &written.body) {
            (Some(receiver), None) if self.is_configurable() => {
                let (dispatch, stored_value) = (self.dispatch(receiver), self.stored_value());
                self.wrapped(&quote!(#dispatch { #stored_value }))
            }
            (Some(receiver), Some(default)) if self.is_configurable() => {
                self.with_default(receiver, &substitution.apply(default, true))
            }
            (_, Some(_)) => return None,
            (receiver, None) => {
                // `!` is not allowed as a generic argument on stable Rust.
                let value = if self.output.value.to_string() == "!" { quote!(_) } else { self.output.value.clone() };
                let why = self.unsupported;
                self.wrapped(&match receiver {
                    Some(receiver) => quote!(#receiver.0.unsupported::<#value>(#label, #why)),
                    None => quote!(__without_receiver::<#value>(#label)),
                })
            }
        };
        let signature = &written.signature;
        let mut inputs = signature.receiver().map(|receiver| quote!(#receiver,)).unwrap_or_default();
        for MethodArgument { written: PatType { ty, .. }, cfg_attrs, name, .. } in &self.arguments {
            inputs.extend(quote!(#cfg_attrs #name: #ty,));
        }
        let head = substitution.apply(&signature_with(signature, &signature.ident, &inputs, &signature.output), true);
        let attributes = &written.attributes;
        Some(quote!(#attributes #head { #body }))
    }

    fn wrapped(&self, value: &TokenStream) -> TokenStream {
        match self.output.wrapper {
            ReturnWrapper::None => value.clone(),
            ReturnWrapper::Ready => quote!(::core::future::ready({ #value })),
            ReturnWrapper::Boxed => quote!(__Box::pin(::core::future::ready({ #value }))),
            ReturnWrapper::Lazy => quote!(__Box::pin(async move { #value })),
            ReturnWrapper::Iterated => quote!(::core::iter::IntoIterator::into_iter({ #value })),
        }
    }

    /// Code that records the call, finds its rule and runs the rule's closure. If the method can have closures, the
    /// code ends in `else`, and the caller adds the block for other calls.
    fn dispatch(&self, receiver: &Token![self]) -> TokenStream {
        let (call, f, number, label) = (local("__call"), local("__f"), &self.number, &self.label);
        let recorded = self.arguments.iter().map(|argument| argument.recorded(self.closures.is_some()));
        let mut code =
            quote!(let mut #call = #receiver.0.call(#number, #label); if #call.keeps { #call.keep([#(#recorded),*]) });
        let Some(ClosureBounds { condition, answer }) = &self.closures else { return code };
        if !self.arguments.is_empty() {
            let references = self.arguments.iter().map(|argument| &argument.reference);
            code.extend(quote! {
                while let __Some(#f) = #call.condition() { #call.decide((**#f.get::<__Box<dyn #condition + __Send + __Sync>>())(#(#references),*)) }
            });
        }
        let names = self.arguments.iter().map(|argument| &argument.name);
        code.extend(
            quote!(if let __Some(#f) = #call.closure() { (**#f.get::<__Box<dyn #answer + __Send + __Sync>>())(#(#names),*) } else),
        );
        code
    }

    /// An expression for the rule's value, or for the default value if no rule matched.
    fn stored_value(&self) -> TokenStream {
        let (call, value) = (local("__call"), &self.value);
        let Some(ty) = syn::parse2::<Type>(value.clone()).ok().filter(|ty| !has_neutral_value(ty)) else {
            return quote!(#call.value(__Probe::<#value>::NEUTRAL));
        };
        let description = describe_container(&ty, &ok_type(&ty).map_or_else(|| element_types(&ty), |ok| vec![ok]));
        quote!(#call.value_or_composed(__Probe::<#value>::NEUTRAL, const { (#description).or(__Probe::<#value>::CONTAINER) }))
    }

    fn with_default(&self, receiver: &Token![self], default: &TokenStream) -> TokenStream {
        let (call, dispatch, stored_value) = (local("__call"), self.dispatch(receiver), self.stored_value());
        let label = |name| Lifetime::new(name, Span::mixed_site());
        let (answered, no_rule) = (label("'__answered"), label("'__unruled"));
        // The call's state is dropped before the default body runs, because that body may await.
        let from_rule = quote!({ #dispatch if #call.is_left_to_default() { break #no_rule } else { #stored_value } });
        let mut bindings = TokenStream::new();
        for MethodArgument { written: PatType { pat, .. }, cfg_attrs, name, .. } in &self.arguments {
            bindings.extend(quote!(#cfg_attrs let #pat = #name;));
        }
        let (value, future) = (local("__value"), local("__future"));
        match self.output.wrapper {
            ReturnWrapper::Lazy => self.wrapped(&quote!(#no_rule: { return #from_rule } #bindings (#default).await)),
            ReturnWrapper::Ready => quote! {
                let #value = #answered: {
                    #no_rule: { break #answered ::core::result::Result::Ok(#from_rule) }
                    #bindings
                    ::core::result::Result::Err(#default)
                };
                async move {
                    match #value {
                        ::core::result::Result::Ok(#value) => #value,
                        ::core::result::Result::Err(#future) => #future.await,
                    }
                }
            },
            _ => {
                let from_rule = self.wrapped(&from_rule);
                quote!(#no_rule: { return #from_rule } #bindings #default)
            }
        }
    }
}
