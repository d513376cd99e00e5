//! Fetches the definitions of a trait's supertraits.
//!
//! A macro sees only the trait that it is on. So each `#[double]` also defines a `macro_rules!` with the trait's name,
//! which passes the trait's tokens to `__supertrait!`. Each expansion asks for one more supertrait, and passes on all
//! that it has. The last one writes the double.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;

use super::emit;
use super::hierarchy::Hierarchy;
use super::parse::{self, DoubleOptions, DoubledTrait};
use crate::errors::{CompileErrors, error};
use crate::syntax::{unraw, with_contents, without_arguments};

/// How many supertraits a double may look up. Each takes two of the compiler's 128 levels of macro expansion.
const MAX_LOOKUPS: usize = 56;

/// The macro that passes this trait's `source` to the doubles of its subtraits.
pub(super) fn export(doubled: &DoubledTrait, source: &TokenStream) -> TokenStream {
    let crate_path = &doubled.options.crate_path.0;
    let hidden = format_ident!("__double_of_{}", unraw(&doubled.head.ident), span = Span::call_site());
    let mut code = quote! {
        macro_rules! #hidden {
            ($($earlier:tt)*) => { #crate_path::__private::__supertrait! { $($earlier)* { #source } } };
        }
    };
    for name in [Some(doubled.head.ident.clone()), doubled.variant_name()].into_iter().flatten() {
        let name = Ident::new_raw(&unraw(&name), Span::call_site().located_at(name.span()));
        code.extend(quote!(pub(crate) use #hidden as #name;));
    }
    code
}

pub(super) fn start(doubled: DoubledTrait, source: &TokenStream) -> TokenStream {
    let crate_path = doubled.options.crate_path.0.clone();
    match Hierarchy::new(doubled, Vec::new()) {
        Ok(hierarchy) => emit::implementation(hierarchy),
        Err(missing) => ask(&crate_path, &missing, &quote!({ #source }), 1),
    }
}

/// `__supertrait! { {trait} {supertrait}.. }`. A supertrait is empty if it has no double.
pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut sources = Vec::new();
    while !input.is_empty() {
        sources.push(input.parse::<Group>()?);
    }
    let build = |with_items: bool| -> syn::Result<_> {
        let mut traits = Vec::new();
        for source in &sources {
            traits.push(read(source, with_items)?);
        }
        let root = traits.remove(0).ok_or_else(|| input.error("expected a trait"))?;
        Ok((root.options.crate_path.0.clone(), Hierarchy::new(root, traits)))
    };
    // The items are parsed only once, when all supertraits are known.
    let (crate_path, Err(missing)) = build(false)? else {
        return Ok(build(true)?.1.map(emit::implementation).unwrap_or_default());
    };
    if sources.len() > MAX_LOOKUPS {
        return error(&missing, format!("a double has at most {MAX_LOOKUPS} supertraits; list some in `by_hand(..)`"));
    }
    Ok(ask(&crate_path, &missing, &quote!(#(#sources)*), sources.len()))
}

/// Parses `[id] [options] [trait]`.
fn read(source: &Group, with_items: bool) -> syn::Result<Option<DoubledTrait>> {
    let parts: Vec<TokenTree> = source.stream().into_iter().collect();
    let [TokenTree::Group(id), TokenTree::Group(options), TokenTree::Group(item)] = &*parts else { return Ok(None) };
    let mut item: Vec<TokenTree> = item.stream().into_iter().collect();
    if let (Some(TokenTree::Group(items)), false) = (item.last_mut(), with_items)
        && items.delimiter() == Delimiter::Brace
    {
        *items = with_contents(items, TokenStream::new());
    }
    let id = syn::parse2::<syn::LitInt>(id.stream())?.base10_parse()?;
    let options = DoubleOptions::parse(options.stream(), &mut CompileErrors::default());
    DoubledTrait::new(parse::item_trait(item.into_iter().collect())?, options, id).map(Some)
}

/// Calls the macro of the supertrait at `path`, or a stand-in if it has none.
fn ask(crate_path: &TokenStream, path: &syn::Path, sources: &TokenStream, number: usize) -> TokenStream {
    let (name, next) = (without_arguments(path), format_ident!("__next{number}"));
    // The inner import shadows the outer one only if a macro has the trait's name. The call needs its own block, or
    // the compiler could not resolve the import until it had expanded the call.
    quote! {
        #[allow(unused_imports)]
        const _: () = {
            use #crate_path::__not_doubled as #next;
            const _: () = { use #name as #next; const _: () = { #next! { #sources } }; };
        };
    }
}
