//! Implements a trait's supertraits for its double.
//!
//! A macro sees one trait, so each `#[double]` also leaves a `macro_rules!` of the trait's name, which hands
//! the trait back on request. The supertraits are then worked through one expansion at a time, passing along
//! those still to do and those done. One that has no such macro is left for the user to implement.

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{GenericArgument, GenericParam, LitStr, Path, Token, TypeParamBound};

use super::defaults;
use super::emit::bounds_on_self;
use super::members::{Host, members};
use super::parse::{Options, Trait};
use super::rewrite::Substitution;
use crate::errors::{Errors, error};
use crate::syntax::{generic_arguments, last_name, unraw};

/// Every double has these already, or they are names of derives, which cannot be called as macros.
const NOT_DOUBLED: [&str; 17] = [
    "Send",
    "Sync",
    "Sized",
    "Unpin",
    "UnwindSafe",
    "RefUnwindSafe",
    "Any",
    "Clone",
    "Debug",
    "Default",
    "Copy",
    "PartialOrd",
    "Ord",
    "Serialize",
    "Deserialize",
    "DeserializeOwned",
    "Fn",
];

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
pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream<'_>| Ok((input.parse::<Group>()?, input.parse::<Group>()?, input.parse::<Work>()?));
    let (options, item, mut work) = parse.parse2(input)?;
    let Some(path) = work.pending.pop().filter(|_| !item.stream().is_empty()) else { return Ok(work.advance()) };
    let (options, mut of) =
        (Options::parse(options.stream(), &mut Errors::default()), syn::parse2::<Trait>(item.stream())?);

    if options.remote.is_none() {
        defaults::call_hidden_methods(&mut of);
    }
    let arguments = generic_arguments(&path);
    let mut given =
        arguments.iter().filter(|argument| matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_)));
    let mut substitution =
        Substitution { own_type: work.host.ty.clone(), associated: path_bindings(&path), ..Default::default() };
    substitution.associated.extend(bindings(&of.supertraits));
    for parameter in &of.generics.params {
        let (name, default) = match parameter {
            GenericParam::Type(parameter) => {
                (&parameter.ident, parameter.default.as_ref().map(|(_, ty)| ty.to_token_stream()))
            }
            GenericParam::Const(parameter) => (&parameter.ident, None),
            GenericParam::Lifetime(_) => return error(&path, by_hand_advice(&of, "has a lifetime parameter")),
        };
        let value = given.next().map(ToTokens::to_token_stream).or(default).unwrap_or_default();
        substitution.parameters.push((name.to_string(), value));
    }
    if let Some(open) = of.types.iter().find(|ty| !substitution.associated.iter().any(|(name, _)| ty.ident == name)) {
        return error(&path, by_hand_advice(&of, &format!("needs `{} = ..` here", open.ident)));
    }
    let (name, values) = (
        without_arguments(options.remote.as_ref().unwrap_or(&path)),
        substitution.parameters.iter().map(|(_, value)| value),
    );
    let code =
        members(&mut work.host, &of, &options, (&quote!(#name<#(#values),*>), &TokenStream::new()), &substitution);
    work.enqueue(&of, &options, &substitution);
    let rest = work.advance();
    Ok(quote!(#code #rest))
}

fn by_hand_advice(of: &Trait, problem: &str) -> String {
    format!(
        "the supertrait `{0}` {problem}; or write `#[double(by_hand({0}))]`, and implement it for the double",
        of.ident
    )
}

/// The associated types that some bounds fix.
pub(super) fn bindings(bounds: &[TypeParamBound]) -> Vec<(String, TokenStream)> {
    bounds.iter().filter_map(trait_path).flat_map(path_bindings).collect()
}

fn trait_path(bound: &TypeParamBound) -> Option<&Path> {
    if let TypeParamBound::Trait(bound) = bound { Some(&bound.path) } else { None }
}

fn path_bindings(path: &Path) -> Vec<(String, TokenStream)> {
    let binding = |argument: &GenericArgument| match argument {
        GenericArgument::AssocType(binding) => Some((binding.ident.to_string(), binding.ty.to_token_stream())),
        _ => None,
    };
    generic_arguments(path).into_iter().filter_map(binding).collect()
}

fn without_arguments(path: &Path) -> TokenStream {
    let (root, names) = (&path.leading_colon, path.segments.iter().map(|segment| &segment.ident));
    quote!(#root #(#names)::*)
}

impl Work {
    fn enqueue(&mut self, of: &Trait, options: &Options, substitution: &Substitution) {
        self.done.extend(options.by_hand.iter().map(ToString::to_string));
        let in_clause =
            of.generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(bounds_on_self).flatten();
        for path in of.supertraits.iter().chain(in_clause).filter_map(trait_path) {
            if !NOT_DOUBLED.contains(&last_name(path).as_str()) {
                self.pending.extend(syn::parse2(substitution.apply(path, false)));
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
        stream.extend(quote!([#runtime] [#ty] [#parameters] [#clause] [#(#methods),*] [#(#done),*] [#(#pending),*]));
    }
}

impl Parse for Work {
    fn parse(input: ParseStream<'_>) -> syn::Result<Work> {
        let group = || input.parse::<Group>().map(|group| group.stream());
        let (runtime, ty, parameters, clause) = (group()?, group()?, group()?, group()?);
        let names = || -> syn::Result<Vec<String>> {
            Ok(Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(group()?)?.iter().map(LitStr::value).collect())
        };
        let (host, done) = (Host { ty, parameters, clause, methods: names()? }, names()?);
        let pending = Punctuated::<Path, Token![,]>::parse_terminated.parse2(group()?)?.into_iter().collect();
        Ok(Work { runtime, host, done, pending })
    }
}
