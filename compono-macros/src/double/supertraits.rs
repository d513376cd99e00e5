//! Implements a trait's supertraits for its double.
//!
//! A macro sees one trait, so each `#[double]` also leaves a `macro_rules!` of the trait's name, which hands
//! the trait back on request. The supertraits are then worked through one expansion at a time, passing along
//! those still to do and those done. One that has no such macro is left for the user to implement.

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{GenericArgument, GenericParam, Path};

use super::defaults;
use super::members::{Host, members};
use super::parse::{Options, Trait};
use super::rewrite::Substitution;
use crate::errors::{Errors, error};
use crate::syntax::{Bounds, generic_arguments, last_name, trait_bounds, unraw, without_arguments};

/// Supertraits that every double implements already.
const IMPLEMENTED: &[&str] =
    &["Send", "Sync", "Sized", "Unpin", "UnwindSafe", "RefUnwindSafe", "Any", "Clone", "Debug"];

/// Supertraits that are never looked up. Most share their name with a derive, which cannot be called as a macro.
const NOT_LOOKED_UP: &[&str] =
    &["Default", "Copy", "PartialOrd", "Ord", "Serialize", "Deserialize", "DeserializeOwned", "Fn"];

struct Work {
    runtime: TokenStream,
    host: Host,
    done: Vec<String>,
    /// The next one is last.
    pending: Vec<Path>,
}

/// The macro that hands this trait to the doubles of its subtraits.
pub(super) fn export(of: &Trait, options: &Options, option_tokens: &TokenStream, item: &TokenStream) -> TokenStream {
    let (name, runtime) = (&of.ident, &options.runtime.0);
    let hidden = format_ident!("__double_of_{}", unraw(name), span = proc_macro2::Span::call_site());
    let name = proc_macro2::Ident::new_raw(&unraw(name), proc_macro2::Span::call_site().located_at(name.span()));
    quote! {
        macro_rules! #hidden {
            ($($work:tt)*) => { #runtime::__private::__supertrait! { [#option_tokens] [#item] $($work)* } };
        }
        pub(crate) use #hidden as #name;
    }
}

pub(super) fn start(host: Host, of: &Trait, options: &Options, substitution: &Substitution) -> TokenStream {
    let mut work = Work { runtime: options.runtime.0.clone(), host, done: Vec::new(), pending: Vec::new() };
    work.enqueue(of, options, substitution);
    work.advance()
}

/// `__supertrait! { [options] [trait] work }`, where the trait is the next pending one, or empty if that has
/// no double.
pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (options, item, mut work) = (input.parse::<Group>()?, input.parse::<Group>()?, input.parse::<Work>()?);
    let Some(path) = work.pending.pop().filter(|_| !item.stream().is_empty()) else { return Ok(work.advance()) };
    let (options, mut of) = (Options::parse(options.stream(), &mut Errors::default()), Trait::parse(item.stream())?);

    if options.remote.is_none() {
        defaults::call_hidden_methods(&mut of);
    }
    let arguments = generic_arguments(&path);
    let mut given =
        arguments.iter().filter(|argument| matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_)));
    let mut substitution =
        Substitution { own_type: work.host.ty.clone(), associated: bindings(&of.supertraits), ..Default::default() };
    add_bindings(&path, &mut substitution.associated);
    for parameter in &of.generics.params {
        let (name, default) = match parameter {
            GenericParam::Type(parameter) => {
                (&parameter.ident, parameter.default.as_ref().map(|(_, ty)| ty.to_token_stream()))
            }
            GenericParam::Const(parameter) => (&parameter.ident, None),
            GenericParam::Lifetime(_) => return error(&path, by_hand_advice(&of.ident, "has a lifetime parameter")),
        };
        let value = given.next().map(ToTokens::to_token_stream).or(default).unwrap_or_default();
        substitution.parameters.push((name.to_string(), value));
    }
    if let Some(open) = of.types.iter().find(|ty| !substitution.associated.iter().any(|(name, _)| ty.ident == name)) {
        return error(&path, by_hand_advice(&of.ident, &format!("needs `{} = ..` here", open.ident)));
    }
    let name = without_arguments(options.remote.as_ref().unwrap_or(&path));
    let values = substitution.parameters.iter().map(|(_, value)| value);
    let code =
        members(&mut work.host, &of, &options, (&quote!(#name<#(#values),*>), &TokenStream::new()), &substitution);
    work.enqueue(&of, &options, &substitution);
    let rest = work.advance();
    Ok(quote!(#code #rest))
}

fn by_hand_advice(name: &proc_macro2::Ident, problem: &str) -> String {
    format!("the supertrait `{name}` {problem}; or write `#[double(by_hand({name}))]`, and implement it for the double")
}

/// The associated types that some bounds fix.
pub(super) fn bindings(bounds: &Bounds) -> Vec<(String, TokenStream)> {
    let mut found = Vec::new();
    trait_bounds(bounds).iter().for_each(|bound| add_bindings(&bound.path, &mut found));
    found
}

fn add_bindings(path: &Path, found: &mut Vec<(String, TokenStream)>) {
    for argument in generic_arguments(path) {
        if let GenericArgument::AssocType(binding) = argument {
            found.push((binding.ident.to_string(), binding.ty.to_token_stream()));
        }
    }
}

impl Work {
    fn enqueue(&mut self, of: &Trait, options: &Options, substitution: &Substitution) {
        for name in &options.by_hand {
            self.done.push(name.to_string());
        }
        for syn::TraitBound { path, .. } in of.bounds_on_self() {
            let name = last_name(path);
            if !IMPLEMENTED.contains(&name.as_str())
                && !NOT_LOOKED_UP.contains(&name.as_str())
                && let Ok(path) = syn::parse2(substitution.apply(path, false))
            {
                self.pending.push(path);
            }
        }
    }

    /// Implements the pending std traits, and asks for the first other one.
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
                    let (runtime, name, next) =
                        (self.runtime.clone(), without_arguments(&path), format_ident!("__next{}", self.done.len()));
                    self.pending.push(path);
                    // The inner import shadows the outer only if the trait's name is a macro's too. The call has a
                    // block of its own, or the import would wait to see what it defines.
                    return quote! {
                        #code
                        #[allow(unused_imports)]
                        const _: () = {
                            use #runtime::__not_doubled as #next;
                            const _: () = { use #name as #next; const _: () = { #next! { #self } }; };
                        };
                    };
                }
            };
            self.pending.extend(implied.and_then(|implied| syn::parse2(implied).ok()));
            let (Work { runtime, host: Host { ty, parameters, clause, .. }, .. }, name) =
                (&self, format_ident!("{name}"));
            code.extend(quote!(#runtime::__double_support!(#name [#parameters] [#ty] [#clause]);));
        }
        code
    }
}

impl ToTokens for Work {
    fn to_tokens(&self, stream: &mut TokenStream) {
        let Work { runtime, host: Host { ty, parameters, clause, methods }, done, pending } = self;
        stream.extend(quote!([#runtime] [#ty] [#parameters] [#clause] [#(#methods)*] [#(#done)*] #([#pending])*));
    }
}

impl Parse for Work {
    fn parse(input: ParseStream<'_>) -> syn::Result<Work> {
        let group = || input.parse::<Group>().map(|group| group.stream());
        let (runtime, ty, parameters, clause) = (group()?, group()?, group()?, group()?);
        let (mut methods, mut done, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for names in [&mut methods, &mut done] {
            for name in group()? {
                names.push(name.to_string().trim_matches('"').to_owned());
            }
        }
        while !input.is_empty() {
            pending.push(syn::parse2(group()?)?);
        }
        let host = Host { ty, parameters, clause, methods };
        Ok(Work { runtime, host, done, pending })
    }
}
