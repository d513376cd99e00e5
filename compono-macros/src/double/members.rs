//! Writes what one trait adds to a double: its `impl`, and the methods of `on()` and `verify()`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::method::{ClosureBounds, DoubledMethod};
use super::parse::{COPIED_ATTRIBUTES, DoubledTrait};
use super::rewrite::TypeSubstitution;
use crate::hygiene::local;
use crate::syntax::{copy_attributes, unraw};

/// The double that a trait is implemented for.
pub(super) struct DoubleType {
    pub(super) ty: TokenStream,
    /// Its generic parameters, each with a comma after it, and its `where` clause.
    pub(super) parameters: TokenStream,
    pub(super) clause: TokenStream,
    /// The names of its methods so far. A method's index here is a const parameter of its rule's type.
    pub(super) methods: Vec<String>,
}

/// Implements the trait, which `path` names, for the double.
pub(super) fn implement(
    target: &mut DoubleType,
    doubled: &DoubledTrait,
    path: &TokenStream,
    substitution: &TypeSubstitution,
) -> TokenStream {
    let (mut implementations, mut on, mut verify, mut closures) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (double, inherited_from) = (target.ty.clone(), target.methods.len());
    for written in &doubled.methods {
        let (ident, attributes) = (&written.signature.ident, &written.attributes);
        let method = DoubledMethod::new(written, doubled, substitution, target.methods.len());
        implementations.extend(method.implementation(substitution));
        if method.is_configurable() {
            let (mut name, mut ident) = (unraw(ident), ident.clone());
            // A supertrait's method whose name is taken gets its trait's name as a prefix.
            if target.methods[..inherited_from].contains(&name) {
                name = format!("{}_{name}", unraw(&doubled.head.ident).to_lowercase());
                ident = Ident::new(&name, ident.span());
            }
            target.methods.push(name);
            let (label, value, number) = (&method.label, &method.declared_value, &method.number);
            on.push(quote!(#attributes pub fn #ident(&self) -> __Rule<'__d, #double, #value, #number> { __Rule(self.0.0.rule(#number), self.0) }));
            verify.push(quote!(#attributes pub fn #ident(&self) -> __Check<'__d, #double, #number> { __Check(self.0.0.check(#number, #label), self.0) }));
            closures.extend(closure_methods(target, &method));
        }
    }
    let mut associated = TokenStream::new();
    for syn::TraitItemType { attrs, ident, .. } in &doubled.types {
        let attributes = copy_attributes(attrs, COPIED_ATTRIBUTES);
        let ty = substitution.apply(&quote!(Self::#ident), false);
        associated.extend(quote!(#attributes type #ident = #ty;));
    }
    for syn::TraitItemConst { attrs, ident, ty, .. } in &doubled.constants {
        let Some((name, value)) = doubled.options.constants.iter().find(|(name, _)| name == ident) else { continue };
        let (attributes, ty) = (copy_attributes(attrs, COPIED_ATTRIBUTES), substitution.apply(ty, true));
        associated.extend(quote!(#attributes const #name: #ty = #value;));
    }
    let (async_trait, unsafety) = (doubled.async_trait(), &doubled.head.unsafety);
    let (lifetimes, DoubleType { parameters, clause, .. }) = (doubled.head.generics.lifetimes(), target);
    quote! {
        #async_trait
        #unsafety impl<#(#lifetimes,)* #parameters> #path for #double #clause { #associated #(#implementations)* }
        impl<'__d, #parameters> __On<'__d, #double> #clause { #(#on)* }
        impl<'__d, #parameters> __Verify<'__d, #double> #clause { #(#verify)* }
        #(#closures)*
    }
}

/// `when` and `answers`, whose bounds give the user's closures their argument types.
fn closure_methods(target: &DoubleType, method: &DoubledMethod<'_>) -> Option<TokenStream> {
    let ClosureBounds { condition, answer } = method.closures.as_ref()?;
    let (DoubleType { ty: double, parameters, clause, .. }, number) = (target, &method.number);
    let (f, copies, attributes) = (local("__f"), local("__copies"), &method.written.attributes);
    let mut rule = quote! {
        pub fn answers(self, #f: impl #answer + __Send + __Sync + 'static) {
            self.0.__answers::<dyn #answer + __Send + __Sync>(__Box::new(#f))
        }
    };
    let mut check = TokenStream::new();
    if !method.arguments.is_empty() {
        rule.extend(quote! {
            pub fn when(self, #f: impl #condition + __Send + __Sync + 'static) -> Self {
                self.0.__when::<dyn #condition + __Send + __Sync>(__Box::new(#f));
                self
            }
        });
        let restored =
            method.arguments.iter().enumerate().map(|(at, argument)| argument.restored(&quote!(#copies[#at])));
        check = quote! {
            #attributes
            impl<#parameters> __Check<'_, #double, #number> #clause {
                #[track_caller]
                pub fn when(mut self, #f: impl #condition) -> Self {
                    self.0.__when(&mut |#copies| __Some(#f(#(#restored),*)));
                    self
                }
            }
        };
    }
    Some(quote!(#attributes impl<#parameters __R> __Rule<'_, #double, __R, #number> #clause { #rule } #check))
}
