//! One argument of a method: how closures see it, and what is kept of it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{PatType, Type};

use super::rewrite::{Substitution, with_lifetimes};
use crate::runtime::local;
use crate::syntax::{bare, copy_attributes, mentions, spelling};

pub(super) struct Argument<'a> {
    pub(super) written: &'a PatType,
    /// Its `cfg` attributes.
    pub(super) conditions: TokenStream,
    pub(super) name: Ident,
    pub(super) ty: TokenStream,
    /// What `when` gets a reference to, and an expression for that reference.
    pub(super) seen: TokenStream,
    pub(super) reference: TokenStream,
    /// The `T` of an `Option<&T>`, of which a copy can be kept though the option borrows.
    optional: Option<TokenStream>,
}

fn optional_target(ty: &Type) -> Option<&Type> {
    match bare(spelling(ty).filter(|(name, _)| name == "Option")?.1.first()?) {
        Type::Reference(reference) if reference.mutability.is_none() => Some(&reference.elem),
        _ => None,
    }
}

impl<'a> Argument<'a> {
    pub(super) fn new(position: usize, written: &'a PatType, substitution: &Substitution) -> Argument<'a> {
        let (name, ty) = (local(&format!("__a{position}")), substitution.apply(&written.ty, false));
        let (seen, reference) = match bare(&written.ty) {
            Type::Reference(borrowed) => (substitution.apply(&borrowed.elem, false), quote!(&*#name)),
            _ => (ty.clone(), quote!(&#name)),
        };
        let optional = optional_target(&written.ty).map(|target| substitution.apply(target, false));
        Argument { written, conditions: copy_attributes(&written.attrs, &["cfg"]), name, ty, seen, reference, optional }
    }

    /// The signature by which the runtime finds out whether it can keep a copy.
    fn probe(&self) -> TokenStream {
        let mut kept = self.optional.as_ref().unwrap_or(&self.seen).clone();
        if kept.to_string().contains('\'') {
            kept = with_lifetimes(kept, &quote!('_), false, &|name| name != "static");
        }
        quote!(fn(&#kept))
    }

    /// An expression for what is kept of it. Without `may_copy`, that is its text.
    pub(super) fn kept(&self, may_copy: bool) -> TokenStream {
        let (conditions, name, inner) = (&self.conditions, &self.name, local("__inner"));
        // A copy of a sender would keep its channel open.
        let is_sender = self.ty.to_string().contains('<')
            && ["Sender", "SyncSender", "UnboundedSender"].iter().any(|name| mentions(self.ty.clone(), name));
        let probe = if may_copy && !is_sender { self.probe() } else { quote!(()) };
        let keep = |reference: &dyn ToTokens| quote!((&&&&__Seen(#reference, __Phantom::<#probe>)).__keep());
        let kept = if self.optional.is_some() {
            let keep = keep(&inner);
            quote!(__Kept::optional(if let __Some(#inner) = #name { __Some(#keep) } else { __None }))
        } else {
            keep(&self.reference)
        };
        quote!(#conditions #kept)
    }

    /// An expression for what `when` sees of a past call, given what was kept. Its `?` gives up if that is no copy.
    pub(super) fn recalled(&self, kept: &TokenStream) -> TokenStream {
        let (probe, inner) = (self.probe(), local("__inner"));
        match self.optional {
            Some(_) => {
                quote!(&if let __Some(#inner) = #kept.inner() { __Some(__Probe::<#probe>::recall(#inner)?) } else { __None })
            }
            None => quote!(__Probe::<#probe>::recall(&#kept)?),
        }
    }
}
