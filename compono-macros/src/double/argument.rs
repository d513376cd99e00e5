//! One argument of a method: how `when` closures receive it, and how the call history records it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{PatType, Type};

use super::rewrite::{TypeSubstitution, with_lifetimes};
use crate::hygiene::local;
use crate::syntax::{copy_attributes, mentions, name_and_arguments, unwrapped};

pub(super) struct MethodArgument<'a> {
    pub(super) written: &'a PatType,
    pub(super) cfg_attrs: Option<TokenStream>,
    pub(super) name: Ident,
    pub(super) ty: TokenStream,
    /// The type that a `when` closure gets a reference to, and an expression for that reference.
    pub(super) referent: TokenStream,
    pub(super) reference: TokenStream,
    /// The `T` of an `Option<&T>`. The option borrows, but a copy of the `T` can be recorded.
    optional: Option<TokenStream>,
}

fn optional_target(ty: &Type) -> Option<&Type> {
    match unwrapped(name_and_arguments(ty).filter(|(name, _)| name == "Option")?.1.first()?) {
        Type::Reference(reference) if reference.mutability.is_none() => Some(&reference.elem),
        _ => None,
    }
}

impl<'a> MethodArgument<'a> {
    pub(super) fn new(position: usize, written: &'a PatType, substitution: &TypeSubstitution) -> MethodArgument<'a> {
        let (name, ty) = (local(&format!("__a{position}")), substitution.apply(&written.ty, false));
        let (referent, reference) = match unwrapped(&written.ty) {
            Type::Reference(borrowed) => (substitution.apply(&borrowed.elem, false), quote!(&*#name)),
            _ => (ty.clone(), quote!(&#name)),
        };
        let optional = optional_target(&written.ty).map(|target| substitution.apply(target, false));
        let cfg_attrs = copy_attributes(&written.attrs, &["cfg"]);
        MethodArgument { written, cfg_attrs, name, ty, referent, reference, optional }
    }

    /// The type that `__Probe` examines to find out whether the argument can be copied.
    fn probe(&self) -> TokenStream {
        let mut recorded = self.optional.as_ref().unwrap_or(&self.referent).clone();
        if recorded.to_string().contains('\'') {
            recorded = with_lifetimes(recorded, &quote!('_), false, &|name| name != "static");
        }
        quote!(fn(&#recorded))
    }

    /// An expression that records the argument. Without `may_copy`, only its text is recorded.
    pub(super) fn recorded(&self, may_copy: bool) -> TokenStream {
        let (cfg_attrs, name, inner) = (&self.cfg_attrs, &self.name, local("__inner"));
        // A copy of a sender would keep its channel open.
        let is_sender = self.ty.to_string().contains('<')
            && ["Sender", "SyncSender", "UnboundedSender"].iter().any(|name| mentions(self.ty.clone(), name));
        let probe = if may_copy && !is_sender { self.probe() } else { quote!(()) };
        let keep = |reference: &dyn ToTokens| quote!((&&&&__Seen(#reference, __Phantom::<#probe>)).__keep());
        let recorded = if self.optional.is_some() {
            let keep = keep(&inner);
            quote!(__Kept::optional(if let __Some(#inner) = #name { __Some(#keep) } else { __None }))
        } else {
            keep(&self.reference)
        };
        quote!(#cfg_attrs #recorded)
    }

    /// An expression for the argument of a past call, for `when`. It returns `None` with `?` if no copy was recorded.
    pub(super) fn restored(&self, recorded: &TokenStream) -> TokenStream {
        let (probe, inner) = (self.probe(), local("__inner"));
        if self.optional.is_none() {
            return quote!(__Probe::<#probe>::recall(&#recorded)?);
        }
        quote!(&if let __Some(#inner) = #recorded.inner() { __Some(__Probe::<#probe>::recall(#inner)?) } else { __None })
    }
}
