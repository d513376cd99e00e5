//! Runs the default methods of a discovered trait, whose bodies cannot be copied.
//!
//! A twin wraps the double, inherits some of the bodies and forwards the other methods back. Default methods share a twin
//! unless one may call another, which must then go through the double's rules.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{ReceiverKind, Signature};

use super::defaults;
use super::hierarchy::{Hierarchy, is_marker};
use super::method::DoubledMethod;
use super::objects::mentions_bare_self;
use super::parse::TraitMethod;
use crate::syntax::{is_punct, is_word, last_name, mentions, name_and_arguments, typed_inputs, unraw, where_bounds};

/// How many methods one double's twins may forward in all. Further default methods run, but cannot be configured.
const MAX_FORWARDED: usize = 1500;

/// The methods that a twin's inherited bodies may call. `None` is any.
#[derive(Clone)]
pub(super) struct Calls(Option<Vec<String>>);

impl Calls {
    fn includes(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|names| names.iter().any(|known| known == name))
    }

    /// `known` are the methods that can be forwarded. Through any other, a body may call anything.
    fn add_from(&mut self, body: TokenStream, known: &[String]) {
        let tokens: Vec<TokenTree> = body.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let name = match (token, &tokens[at + 1..]) {
                (TokenTree::Group(group), _) => {
                    self.add_from(group.stream(), known);
                    continue;
                }
                _ if !is_word(token, "self") && !is_word(token, "Self") => continue,
                (_, [dot, TokenTree::Ident(name), ..]) if is_punct(dot, '.') => unraw(name),
                (_, [colon, _, TokenTree::Ident(name), ..]) if is_punct(colon, ':') => unraw(name),
                _ => String::new(),
            };
            match &mut self.0 {
                Some(_) if name.starts_with(char::is_uppercase) => {}
                Some(names) if known.contains(&name) => names.push(name),
                _ => self.0 = None,
            }
        }
    }
}

/// How a twin's `self` becomes the double's, and the reverse.
fn receivers(signature: &Signature, twin: &TokenStream) -> Option<(TokenStream, TokenStream)> {
    let Some(receiver) = signature.receiver() else { return Some(Default::default()) };
    let this = &receiver.self_token;
    let ty = match &receiver.kind {
        ReceiverKind::Reference(_, _, None) => return Some((quote!(&#this.0,), quote!(<#twin>::of(#this)))),
        ReceiverKind::Reference(..) => return Some((quote!(&mut #this.0,), quote!(<#twin>::of_mut(#this)))),
        ReceiverKind::Typed(_, ty) => ty,
        _ => return Some((quote!(#this.0,), quote!({ let __twin: #twin = __Twin(#this); __twin }))),
    };
    let (name, arguments) = name_and_arguments(ty)?;
    let (inner, pointer) = (arguments.first().map(|inner| quote!(#inner).to_string())?, quote::format_ident!("{name}"));
    let new = match &*name {
        "Pin" if inner.starts_with('&') && inner.ends_with("mut Self") => {
            let pin = quote!(__std::pin::Pin::new);
            return Some((quote!(#pin(&mut #this.get_mut().0),), quote!(#pin(<#twin>::of_mut(#this.get_mut())))));
        }
        "Box" if inner == "Self" => quote!(__Box::new),
        "Arc" if inner == "Self" => quote!(__std::sync::#pointer::new),
        "Rc" if inner == "Self" => quote!(__std::rc::#pointer::new),
        _ => return None,
    };
    let clone = quote!(::core::clone::Clone::clone);
    Some((quote!(#new(#clone(&#this.0)),), quote!(#new({ let __twin: #twin = __Twin(#clone(&*#this)); __twin }))))
}

/// Whether its signature is the same for the double and its twin, apart from the receiver.
fn can_forward(signature: &Signature) -> bool {
    let (types, Signature { output, generics, .. }) =
        (typed_inputs(signature).into_iter().map(|input| &input.ty), signature);
    let others = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let others = others.filter(|predicate| crate::syntax::bounds_on(predicate, "Self").is_none());
    let is_always_met = |path| is_marker(path) || ["Clone", "Debug", "Default"].contains(&&*last_name(path));
    !mentions_bare_self(&quote!(#(#types,)* #output #generics #(#others,)*).to_string().replace("use < Self", ""))
        && where_bounds(generics, "Self").iter().all(|bound| is_always_met(&bound.path))
        && receivers(signature, &quote!(_)).is_some()
}

/// Gives each default method a twin, or else lists it as one that cannot be configured.
pub(super) fn assign(hierarchy: &mut Hierarchy) {
    let implemented =
        || hierarchy.traits.iter().map(|known| &known.doubled).filter(|doubled| !doubled.options.is_blanket);
    let (mut forwardable, mut unreachable, mut is_possible) = (Vec::new(), Vec::new(), true);
    for TraitMethod { signature, body, .. } in implemented().flat_map(|doubled| &doubled.methods) {
        if can_forward(signature) {
            forwardable.push(unraw(&signature.ident));
        } else if body.is_none() {
            unreachable.push(unraw(&signature.ident));
            is_possible &= !mentions(quote!(#signature), "impl");
        }
    }
    for doubled in implemented() {
        let (head, types, constants) = (&doubled.head, &doubled.types, &doubled.constants);
        let (generics, supertraits) = (&head.generics, &head.supertraits);
        is_possible &= !mentions_bare_self(
            &quote!(#generics #supertraits #(#types)* #(#constants)*).to_string().replace("Self :", "Self ::"),
        );
    }
    let (mut groups, mut forwarded): (Vec<(Vec<String>, Calls)>, usize) = (Vec::new(), 0);
    for doubled in
        hierarchy.traits.iter_mut().map(|known| &mut known.doubled).filter(|doubled| !doubled.options.is_blanket)
    {
        for method in doubled.methods.iter_mut().filter(|method| method.signature.receiver().is_some()) {
            let (Some(body), name, mut calls) = (&method.body, unraw(&method.signature.ident), Calls(Some(Vec::new())))
            else {
                continue;
            };
            calls.add_from(body.stream(), &forwardable);
            let may_share = |(members, theirs): &(Vec<String>, Calls)| {
                !theirs.includes(&name) && !members.iter().any(|member| calls.includes(member))
            };
            let shared = groups.iter().position(may_share);
            let cost = if shared.is_some() && calls.0.is_some() { 0 } else { forwardable.len() };
            if !is_possible
                || !can_forward(&method.signature)
                || unreachable.iter().any(|name| calls.includes(name))
                || forwarded + cost > MAX_FORWARDED
                || doubled.options.skip.contains(&method.signature.ident)
            {
                doubled.options.skip.push(method.signature.ident.clone());
                continue;
            }
            let group = shared.unwrap_or_else(|| {
                groups.push((Vec::new(), Calls(Some(Vec::new()))));
                groups.len() - 1
            });
            let (members, Calls(theirs)) = &mut groups[group];
            members.push(name);
            *theirs = theirs.take().zip(calls.0).map(|(theirs, own)| [theirs, own].concat());
            (method.twin, forwarded) = (Some(group), forwarded + cost);
        }
    }
    hierarchy.twins = groups.into_iter().map(|(_, calls)| calls).collect();
}

impl DoubledMethod<'_> {
    /// The method for the impl of the twin `group`, unless that inherits it.
    pub(super) fn forwarder(&self, group: usize, calls: &Calls) -> Option<TokenStream> {
        let TraitMethod { signature, body, twin, .. } = self.written;
        let is_forwarded = can_forward(signature);
        if *twin == Some(group) || body.is_some() && !(is_forwarded && calls.includes(&unraw(&signature.ident))) {
            return None;
        }
        let (head, double, path) = (self.head(), &self.context.double.ty, self.context.path);
        let Some((receiver, _)) = receivers(signature, &quote!(_)).filter(|_| is_forwarded) else {
            return Some(quote!(#head { ::core::unreachable!() }));
        };
        let (names, awaited) =
            (self.arguments.iter().map(|argument| &argument.name), signature.asyncness.map(|_| quote!(.await)));
        let call =
            defaults::call(&quote!(<#double as #path>), &signature.ident, self.written, &quote!(#receiver #(#names),*));
        Some(quote!(#head { #call #awaited }))
    }

    /// A call of the real default body, on the twin `group`.
    pub(super) fn call_on_twin(&self, group: usize, values: &[TokenStream]) -> Option<TokenStream> {
        let (signature, path, twin) = (&self.written.signature, self.context.path, quote!(__Twin<Self, #group>));
        let (_, receiver) = receivers(signature, &twin)?;
        Some(defaults::call(
            &quote!(<#twin as #path>),
            &signature.ident,
            self.written,
            &quote!(#receiver, #(#values),*),
        ))
    }
}
