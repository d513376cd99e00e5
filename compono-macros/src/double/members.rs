//! All that one trait adds to a double: its `impl`, and the methods of `on()` and `verify()`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::method::{Closures, Method};
use super::parse::{COPIED_ATTRIBUTES, Options, Trait};
use super::rewrite::Substitution;
use crate::runtime::local;
use crate::syntax::{copy_attributes, last_name, unraw};

/// The double that a trait is implemented for.
pub(super) struct Host {
    pub(super) ty: TokenStream,
    /// Its generic parameters, each with a comma after it, and its `where` clause.
    pub(super) parameters: TokenStream,
    pub(super) clause: TokenStream,
    /// The names of its methods so far. Each one's place is its number, which tells its rule's type from the others'.
    pub(super) methods: Vec<String>,
}

/// Implements the trait at `path`, whose own lifetime parameters are `lifetimes`.
pub(super) fn members(
    host: &mut Host,
    of: &Trait,
    options: &Options,
    (path, lifetimes): (&TokenStream, &TokenStream),
    substitution: &Substitution,
) -> TokenStream {
    let (mut implementations, mut on, mut verify, mut closures) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (double, inherited_from) = (host.ty.clone(), host.methods.len());
    for written in &of.methods {
        let (ident, conditions) = (&written.signature.ident, &written.conditions);
        let method = Method::new(written, of, substitution, options.skip.contains(ident), host.methods.len());
        implementations.extend(method.implementation(substitution));
        if method.is_configurable() {
            let (mut name, mut ident) = (unraw(ident), ident.clone());
            // A supertrait's method whose name is taken gets its trait's name as a prefix.
            if host.methods[..inherited_from].contains(&name) {
                name = format!("{}_{name}", unraw(&of.ident).to_lowercase());
                ident = Ident::new(&name, ident.span());
            }
            host.methods.push(name);
            let (label, value, number) = (&method.label, &method.declared_value, &method.number);
            on.push(quote!(#conditions pub fn #ident(&self) -> __Rule<'__d, #double, #value, #number> { __Rule(self.0.0.rule(#number), self.0) }));
            verify.push(quote!(#conditions pub fn #ident(&self) -> __Check<'__d, #double, #number> { __Check(self.0.0.check(#number, #label), self.0) }));
            closures.extend(method.closures.as_ref().map(|bounds| closure_methods(host, &method, bounds)));
        }
    }
    let mut associated = TokenStream::new();
    for syn::TraitItemType { attrs, ident, .. } in &of.types {
        let (conditions, ty) =
            (copy_attributes(attrs, COPIED_ATTRIBUTES), substitution.apply(&quote!(Self::#ident), false));
        associated.extend(quote!(#conditions type #ident = #ty;));
    }
    for syn::TraitItemConst { attrs, ident, ty, .. } in &of.constants {
        let Some((name, value)) = options.constants.iter().find(|(name, _)| name == ident) else { continue };
        let (conditions, ty) = (copy_attributes(attrs, COPIED_ATTRIBUTES), substitution.apply(ty, true));
        associated.extend(quote!(#conditions const #name: #ty = #value;));
    }
    let async_trait = of.attributes.iter().filter(|attribute| last_name(attribute.path()) == "async_trait");
    let (unsafety, Host { parameters, clause, .. }) = (&of.unsafety, host);
    quote! {
        #(#async_trait)*
        #unsafety impl<#lifetimes #parameters> #path for #double #clause { #associated #(#implementations)* }
        impl<'__d, #parameters> __On<'__d, #double> #clause { #(#on)* }
        impl<'__d, #parameters> __Verify<'__d, #double> #clause { #(#verify)* }
        #(#closures)*
    }
}

/// `when` and `answers`, whose bounds give the user's closures their argument types.
fn closure_methods(host: &Host, method: &Method<'_>, Closures { condition, answer }: &Closures) -> TokenStream {
    let (Host { ty: double, parameters, clause, .. }, number) = (host, &method.number);
    let (f, copies, conditions) = (local("__f"), local("__copies"), &method.written.conditions);
    let mut rule = quote! {
        pub fn answers(self, #f: impl #answer + __Send + __Sync + 'static) {
            self.0.0.answers::<dyn #answer + __Send + __Sync>(__Box::new(#f))
        }
    };
    let mut check = TokenStream::new();
    if !method.arguments.is_empty() {
        rule.extend(quote! {
            pub fn when(self, #f: impl #condition + __Send + __Sync + 'static) -> Self {
                self.0.0.when::<dyn #condition + __Send + __Sync>(__Box::new(#f));
                self
            }
        });
        let recalled =
            method.arguments.iter().enumerate().map(|(at, argument)| argument.recalled(&quote!(#copies[#at])));
        check = quote! {
            #conditions
            impl<#parameters> __Check<'_, #double, #number> #clause {
                #[track_caller]
                pub fn when(mut self, #f: impl #condition) -> Self {
                    self.0.__when(&mut |#copies| __Some(#f(#(#recalled),*)));
                    self
                }
            }
        };
    }
    quote!(#conditions impl<#parameters __R> __Rule<'_, #double, __R, #number> #clause { #rule } #check)
}
