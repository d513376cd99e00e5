//! `discover!`.
//!
//! `locate` finds a crate's files, `source` splits them into items, and `resolve` follows paths through them. `reach`
//! walks from what the call names to all that this holds. `types` and `traits` write the code for each.

mod input;
mod locate;
mod macro_attributes;
mod named;
mod reach;
mod reason;
mod resolve;
mod source;
mod traits;
mod type_key;
mod types;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};

use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;
use crate::syntax::unraw;
use input::{Input, JoinedTrait, WrittenPath};
use reach::Discovery;
use reason::Reason;
use resolve::Definition;
use source::items::ItemKind;

const BY_HAND_FOR_TYPES: &str = "register it in a profile, with `construct!` or a closure";
const BY_HAND_FOR_TRAITS: &str =
    "use a type that implements it or, if yours may, restate it with `#[double(remote = ..)]`";

/// `__discover!($crate, arguments)`.
pub(crate) fn expand(stream: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (crate_path, arguments) = (CratePath::parse_leading(stream)?, stream.parse::<TokenStream>()?);
    let input = Input::parse.parse2(arguments.clone())?;
    let place = arguments.clone().into_iter().next().map_or_else(Span::call_site, |first| first.span());
    let (mut discovery, mut errors) = (Discovery::new(crate_path), CompileErrors::default());
    discovery.read_call(&input, &arguments, place, &mut errors);
    discovery.serve_types();
    discovery.leave_out_growing_types();
    let doubles = discovery.emit_doubles();
    let Discovery { crate_path, impls, clash_checks, checks_at_call, .. } = &discovery;
    let (report, prelude, crate_path) = (errors.into_tokens(), crate_path.prelude("__discovery"), &crate_path.0);
    let impls = impls.iter().map(|(.., code)| code);
    let identity = crate::double::discovered::text_hash(&format!("{arguments} {}", place.unwrap().line()));
    let module = format_ident!("__discovered_{:08x}", identity as u32);
    // In a module, so that nothing of the caller's can shadow a name, and a double of the caller's own wins.
    Ok(quote! {
        #report
        #checks_at_call
        #[doc(hidden)]
        #[allow(warnings, unused, deprecated, private_bounds, private_interfaces, unreachable_code, clippy::all)]
        mod #module {
            use ::std::prelude::rust_2024::*;
            #prelude
            pub struct __Here;
            pub struct __HereForDoubles;
            const _: () = { #clash_checks };
            #crate_path::__twin!();
            #doubles
            #(#impls)*
        }
        #[allow(unused_imports, unreachable_pub)]
        pub use #module::*;
    })
}

impl Discovery {
    fn read_call(&mut self, input: &Input, arguments: &TokenStream, place: Span, errors: &mut CompileErrors) {
        let all =
            || input.named.iter().chain(&input.skipped).chain(input.joined.iter().flat_map(|joined| &joined.parts));
        let is_located = all().any(|path| path.arguments.is_some() || self.is_own(path))
            && self.resolver.find_caller(arguments, place.unwrap().local_file());
        if !is_located
            && let Some(path) = all().find(|path| ["self", "super"].iter().any(|word| path.segments[0] == word))
        {
            let message = "the module of this call cannot be told, as the call is in a function or macro, or repeats \
                           another in this file; start the path with `crate::`";
            return errors.add(&path.segments[0], message);
        }
        if let Some(features) = &input.features {
            self.state_features(features, all());
        }
        for path in &input.skipped {
            match errors.check(self.resolve_written(path)) {
                Some(Definition::Module(module)) => {
                    self.skipped.extend(self.resolver.exports_of(module).into_iter().map(|(_, export)| export))
                }
                found => self.skipped.extend(found),
            }
        }
        let named: Vec<_> = input.named.iter().map(|path| errors.check(self.resolve_written(path))).collect();
        let joined: Vec<_> = input.joined.iter().map(|joined| errors.check(self.resolve_parts(joined))).collect();
        self.resolver.has_read_the_call = true;
        // A name that only this call uses is not an unused import.
        for path in all().filter(|path| !path.is_absolute && is_located) {
            let (first, caller) = (&path.segments[0], self.resolver.caller);
            if self.resolver.sources.scope(caller).is_ok_and(|scope| !scope.named(&unraw(first)).is_empty()) {
                self.checks_at_call.extend(quote!(const _: () = { #[allow(unused_imports)] use #first as _; };));
            }
        }
        for (path, definition) in input.named.iter().zip(named) {
            errors.check(definition.map_or(Ok(()), |definition| self.add_named(path, &definition)));
        }
        for (JoinedTrait { name, .. }, parts) in input.joined.iter().zip(joined) {
            if let Some(Err(reason)) = parts.map(|parts| self.join(name, &parts)) {
                errors.add(name, format!("`{name}` cannot get a double: {reason}"));
            }
        }
    }

    /// `features(..)` is about the crates that the call's paths start in.
    fn state_features<'a>(&mut self, features: &[String], paths: impl Iterator<Item = &'a WrittenPath>) {
        for path in paths {
            let first = WrittenPath { segments: path.segments[..1].to_vec(), ..path.clone() };
            if let (false, Ok(Definition::Module(root))) = (self.is_own(path), self.resolve_written(&first)) {
                let krate = self.resolver.sources.modules[root].krate;
                self.resolver.sources.crates[krate].stated_features = Some(features.to_vec());
            }
        }
    }

    fn resolve_parts(&mut self, joined: &JoinedTrait) -> syn::Result<Vec<resolve::ItemRef>> {
        let mut parts = Vec::new();
        for path in &joined.parts {
            match self.resolve_written(path)? {
                Definition::Item(item)
                    if item.item.kind == ItemKind::Trait
                        && resolve::qualify::parameters_of(&item.item).params.is_empty() =>
                {
                    parts.push(item)
                }
                _ => return error(path.last(), "only traits without parameters can be joined"),
            }
        }
        Ok(parts)
    }
}
