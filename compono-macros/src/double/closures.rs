//! Writes the impls through which a method's rules take closures. They are in `Fn(..)` notation, the one that handles
//! every kind of borrowed argument.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Lifetime;

use super::method::DoubledMethod;
use super::parameters::DoubleType;
use super::rewrite::{made_static, with_lifetimes};
use crate::describe::is_primitive;
use crate::hygiene::local;
use crate::syntax::{mentions, return_type};

/// The types in the signatures of a method's closures.
pub(super) struct ClosureTypes {
    /// The lifetimes of their `for<..>`, each with a comma after it.
    binder: TokenStream,
    referents: TokenStream,
    arguments: TokenStream,
    answer: TokenStream,
}

impl ClosureTypes {
    fn bound(&self, signature: &TokenStream) -> TokenStream {
        let binder = &self.binder;
        if binder.is_empty() { signature.clone() } else { quote!(for<#binder> #signature) }
    }

    fn condition(&self) -> TokenStream {
        let referents = &self.referents;
        self.bound(&quote!(__Fn(#referents) -> __bool + __Send + __Sync))
    }

    pub(super) fn stored_condition(&self) -> TokenStream {
        let referents = &self.referents;
        let bound = self.bound(&quote!(__Fn(&__DoubleCall, #referents) -> __bool + __Send + __Sync));
        quote!(dyn #bound)
    }

    /// Every answer is stored as this type. It gives `None` if it has no value now.
    pub(super) fn stored_answer(&self) -> TokenStream {
        let ClosureTypes { arguments, answer, .. } = self;
        let bound = self.bound(&quote!(__Fn(&__DoubleCall, #arguments) -> __Option<#answer> + __Send + __Sync));
        quote!(dyn #bound)
    }
}

impl DoubledMethod<'_> {
    /// The stored type, for use in a signature, where a hidden lifetime would be elided.
    fn declared_value(&self) -> TokenStream {
        let value = &self.value;
        match return_type(&self.written.signature).filter(|ty| !is_primitive(ty, &[])) {
            Some(_) => quote!(<fn(&'static ()) -> #value as __Returns>::Value),
            None => quote!((#value)),
        }
    }

    pub(super) fn closure_types(&self) -> ClosureTypes {
        let referents = self.arguments.iter().map(|argument| &argument.referent);
        let types = self.arguments.iter().map(|argument| &argument.ty);
        let (mut referents, mut arguments) = (quote!(#(&#referents),*), quote!(#(#types),*));
        // An answer may borrow from an argument. What it borrows from the double must be static.
        let (mut binder, mut answer, mut is_borrowed) = (TokenStream::new(), self.output.value.clone(), false);
        for own in &self.lifetimes {
            let name = own.ident.to_string();
            if !arguments.to_string().contains(&own.to_string()) {
                continue;
            }
            is_borrowed |= mentions(answer.clone(), &name);
            // They get new names, because the method's own are in scope in its body.
            let renamed = Lifetime::new(&format!("'__{name}"), own.span()).into_token_stream();
            for tokens in [&mut referents, &mut arguments, &mut answer] {
                *tokens = with_lifetimes(tokens.clone(), &renamed, false, &|found| found == name);
            }
            binder.extend(quote!(#renamed,));
        }
        let answer = match is_borrowed {
            true => made_static(quote!((#answer)), &self.lifetimes, true),
            false => self.declared_value(),
        };
        ClosureTypes { binder, referents, arguments, answer }
    }

    pub(super) fn closure_impls(&self, types: &ClosureTypes) -> Option<TokenStream> {
        if self.refusal.is_some() {
            return None;
        }
        let DoubledMethod { number, type_arguments, .. } = self;
        let (ClosureTypes { binder, arguments, answer, .. }, stored) = (types, types.stored_answer());
        let DoubleType { ty, parameters, predicates, .. } = self.context.double;
        let (lints, own_parameters, own_predicates) = (&self.written.lints, &self.parameters, &self.predicates);
        let head = quote!(#lints impl<#parameters #own_parameters __F);
        let method = quote!(__F, (#type_arguments), #number);
        let tail = quote!(for #ty where #predicates #own_predicates);
        let (f, call) = (local("__f"), local("__call"));
        let names = self.arguments.iter().map(|argument| &argument.name);
        let names = quote!(#(#names),*);
        let for_all = types.bound(&TokenStream::new());
        // The numbers are the runtime's kinds of closure.
        let mut code = quote! {
            #head> __Takes<#method, 1> #tail #for_all __F: __Fn(#arguments) -> #answer {}
            #head> __Takes<#method, 2> #tail #for_all __F: __FnMut(#arguments) -> #answer {}
            #head> __Takes<#method, 3> #tail #for_all __F: __FnOnce(#arguments) -> #answer {}
            #head: __Source> __Erases<#method, 1> #tail for<'__lent, #binder> __F::Closure<'__lent>: __FnOnce(#arguments) -> #answer {
                fn erase(#f: __F) -> __Closure {
                    __Closure::new::<#stored>(__Box::new(move |#call, #names| #f.answer(#call, |#f| #f(#names))))
                }
            }
        };
        if !self.arguments.is_empty() {
            let (condition, stored) = (types.condition(), types.stored_condition());
            code.extend(quote! {
                #head: #condition + 'static> __Erases<#method, 0> #tail {
                    fn erase(#f: __F) -> __Closure {
                        __Closure::new::<#stored>(__Box::new(move |#call, #names| #call.holds(&|| #f(#names))))
                    }
                }
            });
        }
        if self.is_async() {
            let (bound, value) = (types.bound(&quote!(__Fn(#arguments) -> __Awaited)), self.declared_value());
            code.extend(quote! {
                #head: #bound + __Send + __Sync + 'static, __Awaited: __Future<Output = #value> + __Send + 'static>
                    __Erases<#method, 4> #tail
                {
                    fn erase(#f: __F) -> __Closure {
                        __Closure::new::<#stored>(__Box::new(move |#call, #names| #call.start(#f(#names))))
                    }
                }
            });
        }
        Some(code)
    }
}
