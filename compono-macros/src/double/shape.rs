//! How a method's declared return type relates to the value that rules give.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Signature, Type};

use super::opaque::{ITERATORS, binding, made_concrete};
use super::rewrite::with_lifetimes;
use crate::syntax::{bare, generic_arguments, mentions, return_type, spelling, trait_bounds};

pub(super) struct Output {
    /// The type of the value that rules give, with the lifetimes that were written.
    pub(super) value: TokenStream,
    pub(super) wrapper: Wrapper,
    /// Whether the value's type was chosen for an `impl Trait`.
    pub(super) is_opaque: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    None,
    /// `impl Future`.
    Ready,
    /// A boxed future.
    Boxed,
    /// A boxed future from `#[async_trait]`, which may hold the arguments, and so can wait to be polled.
    Lazy,
    /// `impl Iterator`, configured as a `Vec`.
    Iterated,
}

impl Output {
    pub(super) fn of(signature: &Signature) -> Output {
        let output = |value: &Type, wrapper| match made_concrete(value) {
            Some(value) => Output { value, wrapper, is_opaque: true },
            None => Output { value: value.to_token_stream(), wrapper, is_opaque: false },
        };
        let Some(ty) = return_type(signature) else {
            return Output { value: quote!(()), wrapper: Wrapper::None, is_opaque: false };
        };
        if let Some(value) = boxed_future(ty) {
            let is_lazy = signature.generics.lifetimes().any(|parameter| parameter.lifetime.ident == "async_trait");
            return output(value, if is_lazy { Wrapper::Lazy } else { Wrapper::Boxed });
        }
        if let Type::ImplTrait(opaque) = bare(ty) {
            if let Some(value) = binding(&opaque.bounds, &["Future"], "Output") {
                return output(value, Wrapper::Ready);
            }
            if let Some(item) = binding(&opaque.bounds, &ITERATORS, "Item") {
                let item = output(item, Wrapper::None).value;
                return Output { value: quote!(::std::vec::Vec<#item>), wrapper: Wrapper::Iterated, is_opaque: true };
            }
        }
        output(ty, Wrapper::None)
    }
}

fn boxed_future(ty: &Type) -> Option<&Type> {
    let (name, arguments) = spelling(ty)?;
    match (name.as_str(), &*arguments) {
        ("BoxFuture" | "LocalBoxFuture", [value]) => Some(value),
        ("Pin", [boxed]) => match bare(spelling(boxed).filter(|(name, _)| name == "Box")?.1.first()?) {
            Type::TraitObject(object) => binding(&object.bounds, &["Future"], "Output"),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a `'static` value of this type is known not to pass for one that borrows.
pub(super) fn is_invariant(ty: &Type) -> bool {
    let borrows = |tokens: &dyn ToTokens| {
        let (tokens, marker) = (tokens.to_token_stream(), quote!(__borrowed));
        mentions(with_lifetimes(tokens, &marker, true, &|name| name != "static"), "__borrowed")
    };
    match bare(ty) {
        Type::Reference(reference)
            if reference.mutability.is_some() && !matches!(bare(&reference.elem), Type::TraitObject(_)) =>
        {
            borrows(&reference.elem)
        }
        Type::Reference(reference) => is_invariant(&reference.elem),
        Type::Slice(slice) => is_invariant(&slice.elem),
        Type::Tuple(tuple) => tuple.elems.iter().any(is_invariant),
        Type::TraitObject(object) => trait_bounds(&object.bounds)
            .iter()
            .any(|bound| generic_arguments(&bound.path).iter().any(|argument| borrows(argument))),
        _ => spelling(ty).is_some_and(|(name, arguments)| match name.as_str() {
            "BoxStream" | "LocalBoxStream" | "Cell" | "RefCell" | "Mutex" | "RwLock" => {
                arguments.into_iter().any(|inner| borrows(inner))
            }
            _ => arguments.into_iter().any(is_invariant),
        }),
    }
}

/// The `T` of what is spelled like `Result<T, ..>` or `StoreResult<T>`.
pub(super) fn ok_type(ty: &Type) -> Option<&Type> {
    spelling(ty).filter(|(name, _)| name.ends_with("Result"))?.1.first().copied()
}

/// Whether the type is spelled like one that has a neutral value, so that no code to compose it is needed.
pub(super) fn looks_neutral(ty: &Type) -> bool {
    let Some((name, arguments)) = spelling(ty) else {
        return matches!(bare(ty), Type::Tuple(tuple) if tuple.elems.is_empty());
    };
    match name.as_str() {
        "Option" | "Vec" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => true,
        "Result" => arguments.first().is_some_and(|ok| looks_neutral(ok)),
        _ => name != "char" && crate::describe::is_primitive(ty, &[]),
    }
}
