//! Implements a trait's supertraits for its double.
//!
//! A macro sees only the trait that it is on. So each `#[double]` also defines a `macro_rules!` with the trait's name,
//! which passes the trait's tokens to `__supertrait!`. Each expansion implements one supertrait, and passes the queue
//! of the others to the next. A supertrait with no such macro is left for the user to implement.

use proc_macro2::{Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{GenericArgument, GenericParam, Path, TypeParam};

use super::defaults;
use super::members::{DoubleType, implement};
use super::parse::{DoubleOptions, DoubledTrait};
use super::rewrite::TypeSubstitution;
use crate::errors::{CompileErrors, error};
use crate::syntax::{generic_arguments, last_name, unraw, without_arguments};

/// Supertraits that every double implements already.
const IMPLEMENTED: &[&str] =
    &["Send", "Sync", "Sized", "Unpin", "UnwindSafe", "RefUnwindSafe", "Any", "Clone", "Debug"];

/// Supertraits that are never looked up. Most share their name with a derive, which cannot be called as a macro.
const NOT_LOOKED_UP: &[&str] =
    &["Default", "Copy", "PartialOrd", "Ord", "Serialize", "Deserialize", "DeserializeOwned", "Fn"];

/// The state that is passed, as tokens, from one expansion to the next.
struct SupertraitQueue {
    crate_path: TokenStream,
    target: DoubleType,
    done: Vec<String>,
    /// The next one is last.
    pending: Vec<Path>,
}

/// The macro that passes this trait's tokens to the doubles of its subtraits.
pub(super) fn export(doubled: &DoubledTrait, option_tokens: &TokenStream, item: &TokenStream) -> TokenStream {
    let (name, crate_path) = (&doubled.head.ident, &doubled.options.crate_path.0);
    let hidden = format_ident!("__double_of_{}", unraw(name), span = Span::call_site());
    let name = Ident::new_raw(&unraw(name), Span::call_site().located_at(name.span()));
    quote! {
        macro_rules! #hidden {
            ($($queue:tt)*) => { #crate_path::__private::__supertrait! { [#option_tokens] [#item] $($queue)* } };
        }
        pub(crate) use #hidden as #name;
    }
}

pub(super) fn start(target: DoubleType, doubled: &DoubledTrait, substitution: &TypeSubstitution) -> TokenStream {
    let crate_path = doubled.options.crate_path.0.clone();
    let mut queue = SupertraitQueue { crate_path, target, done: Vec::new(), pending: Vec::new() };
    queue.enqueue(doubled, substitution);
    queue.advance()
}

/// `__supertrait! { [options] [trait] queue }`. The trait is the next pending one, or empty if that has no double.
pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (options, item, mut queue) =
        (input.parse::<Group>()?, input.parse::<Group>()?, input.parse::<SupertraitQueue>()?);
    let Some(path) = queue.pending.pop().filter(|_| !item.stream().is_empty()) else { return Ok(queue.advance()) };
    let options = DoubleOptions::parse(options.stream(), &mut CompileErrors::default());
    let mut doubled = DoubledTrait::parse(item.stream(), options)?;
    if doubled.options.remote.is_none() {
        defaults::call_hidden_methods(&mut doubled);
    }
    let arguments = generic_arguments(&path);
    let mut given =
        arguments.iter().filter(|argument| matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_)));
    let mut substitution = TypeSubstitution::new(queue.target.ty.clone(), &doubled.head.supertraits);
    substitution.add_bindings(&path);
    let unsupported = |problem: &str| {
        let name = &doubled.head.ident;
        let advice = format!("or write `#[double(by_hand({name}))]`, and implement it for the double");
        error(&path, format!("the supertrait `{name}` {problem}; {advice}"))
    };
    for parameter in &doubled.head.generics.params {
        let (name, default) = match parameter {
            GenericParam::Type(TypeParam { ident, default, .. }) => {
                (ident, default.as_ref().map(|(_, ty)| quote!(#ty)))
            }
            GenericParam::Const(parameter) => (&parameter.ident, None),
            GenericParam::Lifetime(_) => return unsupported("has a lifetime parameter"),
        };
        let value = given.next().map(ToTokens::to_token_stream).or(default).unwrap_or_default();
        substitution.parameters.push((name.to_string(), value));
    }
    for syn::TraitItemType { ident, .. } in &doubled.types {
        if !substitution.associated.iter().any(|(name, _)| ident == name) {
            return unsupported(&format!("needs `{ident} = ..` here"));
        }
    }
    let name = without_arguments(doubled.options.remote.as_ref().unwrap_or(&path));
    let values = substitution.parameters.iter().map(|(_, value)| value);
    let code = implement(&mut queue.target, &doubled, &quote!(#name<#(#values),*>), &substitution);
    queue.enqueue(&doubled, &substitution);
    let rest = queue.advance();
    Ok(quote!(#code #rest))
}

impl SupertraitQueue {
    fn enqueue(&mut self, doubled: &DoubledTrait, substitution: &TypeSubstitution) {
        for name in &doubled.options.by_hand {
            self.done.push(name.to_string());
        }
        for syn::TraitBound { path, .. } in doubled.bounds_on_self() {
            let name = last_name(path);
            if !IMPLEMENTED.contains(&name.as_str())
                && !NOT_LOOKED_UP.contains(&name.as_str())
                && let Ok(path) = syn::parse2(substitution.apply(path, false))
            {
                self.pending.push(path);
            }
        }
    }

    /// Implements the pending std traits, up to the first other trait, whose macro it then calls.
    fn advance(mut self) -> TokenStream {
        let mut code = TokenStream::new();
        while let Some(path) = self.pending.pop() {
            let name = last_name(&path);
            if self.done.contains(&name) {
                continue;
            }
            self.done.push(name.clone());
            let implied = match name.as_str() {
                "Error" => Some(quote!(Display)),
                "Eq" => Some(quote!(PartialEq)),
                "Display" | "PartialEq" | "Hash" => None,
                _ => {
                    let (crate_path, name, next) =
                        (self.crate_path.clone(), without_arguments(&path), format_ident!("__next{}", self.done.len()));
                    self.pending.push(path);
                    // The inner import shadows the outer one only if a macro has the trait's name. The call needs its
                    // own block, or the compiler could not resolve the import until it had expanded the call.
                    return quote! {
                        #code
                        #[allow(unused_imports)]
                        const _: () = {
                            use #crate_path::__not_doubled as #next;
                            const _: () = { use #name as #next; const _: () = { #next! { #self } }; };
                        };
                    };
                }
            };
            self.pending.extend(implied.and_then(|implied| syn::parse2(implied).ok()));
            let (crate_path, name) = (&self.crate_path, format_ident!("{name}"));
            let DoubleType { ty, parameters, clause, .. } = &self.target;
            code.extend(quote!(#crate_path::__double_support!(#name [#parameters] [#ty] [#clause]);));
        }
        code
    }
}

impl ToTokens for SupertraitQueue {
    fn to_tokens(&self, stream: &mut TokenStream) {
        let SupertraitQueue { crate_path, target, done, pending } = self;
        let DoubleType { ty, parameters, clause, methods } = target;
        stream.extend(quote!([#crate_path] [#ty] [#parameters] [#clause] [#(#methods)*] [#(#done)*] #([#pending])*));
    }
}

impl Parse for SupertraitQueue {
    fn parse(input: ParseStream<'_>) -> syn::Result<SupertraitQueue> {
        let group = || input.parse::<Group>().map(|group| group.stream());
        let (crate_path, ty, parameters, clause) = (group()?, group()?, group()?, group()?);
        let (mut methods, mut done, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for names in [&mut methods, &mut done] {
            for name in group()? {
                names.push(name.to_string().trim_matches('"').to_owned());
            }
        }
        while !input.is_empty() {
            pending.push(syn::parse2(group()?)?);
        }
        let target = DoubleType { ty, parameters, clause, methods };
        Ok(SupertraitQueue { crate_path, target, done, pending })
    }
}
