//! Gives a method the signature that `#[async_trait]` gives it. The calling crate need not have that macro.

use proc_macro2::Span;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Lifetime, ReceiverKind, Signature, parse_quote};

use crate::syntax::{mentions, return_type, typed_inputs};

/// Names the elided lifetimes of arguments, and bounds their opaque types.
struct Arguments {
    future: Lifetime,
    named: Vec<Lifetime>,
}

impl Arguments {
    fn fresh(&mut self) -> Lifetime {
        self.named.push(Lifetime::new(&format!("'life{}", self.named.len()), Span::call_site()));
        self.named[self.named.len() - 1].clone()
    }
}

impl VisitMut for Arguments {
    fn visit_receiver_kind_mut(&mut self, kind: &mut ReceiverKind) {
        match kind {
            ReceiverKind::Reference(_, lifetime @ None, _) => *lifetime = Some(self.fresh()),
            _ => visit_mut::visit_receiver_kind_mut(self, kind),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| parse_quote!('_));
        visit_mut::visit_type_reference_mut(self, reference);
        if let syn::Type::ImplTrait(opaque) = &*reference.elem {
            *reference.elem = parse_quote!((#opaque));
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.fresh();
        }
    }

    fn visit_type_impl_trait_mut(&mut self, opaque: &mut syn::TypeImplTrait) {
        visit_mut::visit_type_impl_trait_mut(self, opaque);
        opaque.bounds.insert(0, syn::TypeParamBound::Lifetime(self.future.clone()));
    }

    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
}

/// A double moves the arguments into its future only if that has `async_trait`'s own lifetime. For any other, it works
/// whether or not they are `Send`.
fn are_surely_send(signature: &Signature, of_trait: &Generics) -> bool {
    let types = typed_inputs(signature).into_iter().map(|input| &input.ty);
    let (types, parameters) = (quote!(#(#types)*), signature.generics.type_params().chain(of_trait.type_params()));
    let mut suspects = parameters
        .map(|parameter| parameter.ident.to_string())
        .chain(["Self", "dyn", "impl", "Rc", "Cell", "RefCell", "const", "Receiver"].map(str::to_owned));
    !suspects.any(|name| mentions(types.clone(), &name))
}

pub(super) fn desugar(signature: &mut Signature, of_trait: &Generics, is_send: bool) {
    let future = Lifetime::new(
        if is_send && !are_surely_send(signature, of_trait) { "'__future" } else { "'async_trait" },
        Span::call_site(),
    );
    let mut arguments = Arguments { future: future.clone(), named: Vec::new() };
    signature.inputs.iter_mut().for_each(|input| arguments.visit_fn_arg_mut(input));
    let (generics, inputs) = (&mut signature.generics, &signature.inputs);
    let inputs = quote!(#inputs).to_string();
    let mut outliving = Vec::from_iter(generics.type_params().map(|syn::TypeParam { ident, .. }| quote!(#ident)));
    let used = of_trait.lifetimes().filter(|parameter| inputs.contains(&parameter.lifetime.to_string()));
    outliving.extend(generics.lifetimes().chain(used).map(|syn::LifetimeParam { lifetime, .. }| quote!(#lifetime)));
    for lifetime in &arguments.named {
        outliving.push(quote!(#lifetime));
        generics.params.push(parse_quote!(#lifetime));
    }
    generics.params.push(parse_quote!(#future));
    generics
        .make_where_clause()
        .predicates
        .extend(outliving.iter().map::<syn::WherePredicate, _>(|name| parse_quote!(#name: #future)));
    let (value, send) = (return_type(signature).map_or(quote!(()), |ty| quote!(#ty)), is_send.then(|| quote!(+ Send)));
    signature.asyncness = None;
    signature.output =
        parse_quote!(-> ::core::pin::Pin<Box<dyn ::core::future::Future<Output = #value> #send + #future>>);
}
