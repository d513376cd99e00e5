//! A method's implementation on the double.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Lifetime, PatType, Token, Type};

use super::argument::Argument;
use super::method::{Closures, Method};
use super::rewrite::Substitution;
use super::shape::{Wrapper, looks_neutral, ok_type};
use crate::describe::{describe_holding, parts};
use crate::runtime::local;
use crate::syntax::signature_with;

impl Method<'_> {
    fn own(&self) -> Option<&Token![self]> {
        Some(&self.written.signature.receiver()?.self_token)
    }

    pub(super) fn is_configurable(&self) -> bool {
        // A default body of an opaque type cannot share a `return` with a rule's value.
        let keeps_default = self.written.body.is_some() && self.output.is_opaque;
        self.own().is_some() && self.obstacle.is_none() && !keeps_default
    }

    /// `None` where the trait's default body stays in charge.
    pub(super) fn implementation(&self, substitution: &Substitution) -> Option<TokenStream> {
        let (written, label) = (self.written, &self.label);
        let body = match (self.own(), &written.body) {
            (Some(own), None) if self.is_configurable() => {
                let (dispatch, stored) = (self.dispatch(own), self.stored());
                self.wrapped(&quote!(#dispatch { #stored }))
            }
            (Some(own), Some(default)) if self.is_configurable() => {
                self.with_default(own, &substitution.apply(default, true))
            }
            (_, Some(_)) => return None,
            (own, None) => {
                // `!` cannot be an argument.
                let value = if self.output.value.to_string() == "!" { quote!(_) } else { self.output.value.clone() };
                let why = self.obstacle;
                self.wrapped(&match own {
                    Some(own) => quote!(#own.0.unsupported::<#value>(#label, #why)),
                    None => quote!(__without_receiver::<#value>(#label)),
                })
            }
        };
        let signature = &written.signature;
        let mut inputs = signature.receiver().map(|receiver| quote!(#receiver,)).unwrap_or_default();
        for Argument { written: PatType { ty, .. }, conditions, name, .. } in &self.arguments {
            inputs.extend(quote!(#conditions #name: #ty,));
        }
        let head = substitution.apply(&signature_with(signature, &signature.ident, &inputs, &signature.output), true);
        let conditions = &written.conditions;
        Some(quote!(#conditions #head { #body }))
    }

    fn wrapped(&self, value: &TokenStream) -> TokenStream {
        match self.output.wrapper {
            Wrapper::None => value.clone(),
            Wrapper::Ready => quote!(::core::future::ready({ #value })),
            Wrapper::Boxed => quote!(__Box::pin(::core::future::ready({ #value }))),
            Wrapper::Lazy => quote!(__Box::pin(async move { #value })),
            Wrapper::Iterated => quote!(::core::iter::IntoIterator::into_iter({ #value })),
        }
    }

    /// Counts the call, finds its rule and tries its closure. Ends in `else`, where there can be a closure.
    fn dispatch(&self, own: &Token![self]) -> TokenStream {
        let (call, f, number, label) = (local("__call"), local("__f"), &self.number, &self.label);
        let kept = self.arguments.iter().map(|argument| argument.kept(self.closures.is_some()));
        let mut code =
            quote!(let mut #call = #own.0.call(#number, #label); if #call.keeps { #call.keep([#(#kept),*]) });
        let Some(Closures { condition, answer }) = &self.closures else { return code };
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

    /// The rule's value, or the one for a call with no rule.
    fn stored(&self) -> TokenStream {
        let (call, value) = (local("__call"), &self.value);
        let Some(ty) = syn::parse2::<Type>(value.clone()).ok().filter(|ty| !looks_neutral(ty)) else {
            return quote!(#call.value(__Probe::<#value>::NEUTRAL));
        };
        let description = describe_holding(&ty, &ok_type(&ty).map_or_else(|| parts(&ty), |ok| vec![ok]));
        quote!(#call.value_or_composed(__Probe::<#value>::NEUTRAL, const { (#description).or(__Probe::<#value>::CONTAINER) }))
    }

    fn with_default(&self, own: &Token![self], default: &TokenStream) -> TokenStream {
        let (call, dispatch, stored) = (local("__call"), self.dispatch(own), self.stored());
        let label = |name| Lifetime::new(name, Span::mixed_site());
        let (answered, unruled) = (label("'__answered"), label("'__unruled"));
        // The call is over before the default body starts, which may await.
        let ruled = quote!({ #dispatch if #call.is_left_to_default() { break #unruled } else { #stored } });
        let mut bindings = TokenStream::new();
        for Argument { written: PatType { pat, .. }, conditions, name, .. } in &self.arguments {
            bindings.extend(quote!(#conditions let #pat = #name;));
        }
        let (value, future) = (local("__value"), local("__future"));
        match self.output.wrapper {
            Wrapper::Lazy => self.wrapped(&quote!(#unruled: { return #ruled } #bindings (#default).await)),
            Wrapper::Boxed => {
                let ruled = self.wrapped(&ruled);
                quote!(#unruled: { return #ruled } #bindings #default)
            }
            Wrapper::Ready => quote! {
                let #value = #answered: {
                    #unruled: { break #answered ::core::result::Result::Ok(#ruled) }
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
            _ => quote!(#unruled: { return #ruled } #bindings #default),
        }
    }
}
