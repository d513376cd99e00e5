//! How a method's declared return type relates to the value that rules give.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, Lifetime, Signature, Type, TypeImplTrait, TypeParamBound, TypeReference, TypeTraitObject};

use super::opaque::{ITERATORS, binding, concrete_type};
use super::rewrite::with_lifetimes;
use crate::syntax::{generic_arguments, is_dyn, mentions, name_and_arguments, return_type, trait_bounds, unwrapped};

pub(super) struct MethodOutput {
    /// The type of the value that rules give, with the lifetimes that were written.
    pub(super) value: TokenStream,
    pub(super) wrapper: ReturnWrapper,
    /// Whether the value's type was chosen for an `impl Trait`.
    pub(super) is_opaque: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReturnWrapper {
    None,
    /// `impl Future`.
    Opaque,
    /// A boxed future.
    Boxed,
    /// A boxed future from `#[async_trait]`. It may borrow the arguments, so the call is made when it is first polled.
    AsyncTrait,
    /// `impl Iterator`, configured as a `Vec`.
    Iterated,
    /// `!`, configured as `Infallible`.
    Never,
}

impl MethodOutput {
    pub(super) fn new(signature: &Signature) -> MethodOutput {
        let output = |value: &Type, wrapper| match concrete_type(value) {
            Some(value) => MethodOutput { value, wrapper, is_opaque: true },
            None => MethodOutput { value: value.to_token_stream(), wrapper, is_opaque: false },
        };
        let Some(ty) = return_type(signature) else {
            return MethodOutput { value: quote!(()), wrapper: ReturnWrapper::None, is_opaque: false };
        };
        if let Type::Never(_) = unwrapped(ty) {
            return MethodOutput {
                value: quote!(::core::convert::Infallible),
                wrapper: ReturnWrapper::Never,
                is_opaque: false,
            };
        }
        if let Some(value) = boxed_future(ty) {
            let is_lazy = signature.generics.lifetimes().any(|parameter| parameter.lifetime.ident == "async_trait");
            return output(value, if is_lazy { ReturnWrapper::AsyncTrait } else { ReturnWrapper::Boxed });
        }
        if let Type::ImplTrait(opaque) = unwrapped(ty) {
            if let Some(value) = binding(&opaque.bounds, &["Future"], "Output") {
                return output(value, ReturnWrapper::Opaque);
            }
            if let Some(item) = binding(&opaque.bounds, &ITERATORS, "Item") {
                let item = output(item, ReturnWrapper::None).value;
                let value = quote!(__std::vec::Vec<#item>);
                return MethodOutput { value, wrapper: ReturnWrapper::Iterated, is_opaque: true };
            }
        }
        output(ty, ReturnWrapper::None)
    }
}

pub(crate) fn boxed_future(ty: &Type) -> Option<&Type> {
    let (name, arguments) = name_and_arguments(ty)?;
    match (name.as_str(), &*arguments) {
        ("BoxFuture" | "LocalBoxFuture", [value]) => Some(value),
        ("Pin", [boxed]) => match unwrapped(name_and_arguments(boxed).filter(|(name, _)| name == "Box")?.1.first()?) {
            Type::TraitObject(object) => binding(&object.bounds, &["Future"], "Output"),
            _ => None,
        },
        _ => None,
    }
}

/// The lifetime that bounds a returned future, if one is written.
pub(super) fn future_lifetime(future: &Type) -> Option<&Lifetime> {
    let bounds = match unwrapped(future) {
        Type::ImplTrait(TypeImplTrait { bounds, .. }) | Type::TraitObject(TypeTraitObject { bounds, .. }) => bounds,
        Type::Path(path) => {
            return match generic_arguments(&path.path).first()? {
                GenericArgument::Lifetime(lifetime) => Some(lifetime),
                GenericArgument::Type(inner) => future_lifetime(inner),
                _ => None,
            };
        }
        _ => return None,
    };
    bounds.iter().find_map(|bound| if let TypeParamBound::Lifetime(lifetime) = bound { Some(lifetime) } else { None })
}

/// Whether the type is known to be invariant in a lifetime, so that a stored `'static` value cannot be returned as it.
pub(crate) fn is_invariant(ty: &Type) -> bool {
    let borrows = |tokens: &dyn ToTokens| {
        let (tokens, marker) = (tokens.to_token_stream(), quote!(__borrowed));
        mentions(with_lifetimes(tokens, &marker, true, &|name| name != "static"), "__borrowed")
    };
    match unwrapped(ty) {
        Type::Reference(TypeReference { mutability: Some(_), elem, .. }) if !is_dyn(elem) => borrows(elem),
        Type::Reference(reference) => is_invariant(&reference.elem),
        Type::Path(path) if path.qself.is_some() => borrows(path),
        Type::Array(array) => is_invariant(&array.elem),
        Type::Slice(slice) => is_invariant(&slice.elem),
        Type::Tuple(tuple) => tuple.elems.iter().any(is_invariant),
        Type::TraitObject(object) => {
            trait_bounds(&object.bounds).iter().any(|bound| bound.lifetimes.is_none() && borrows(bound))
        }
        _ => name_and_arguments(ty).is_some_and(|(name, arguments)| match name.as_str() {
            "BoxStream" | "LocalBoxStream" | "BoxFuture" | "LocalBoxFuture" | "Cell" | "RefCell" | "UnsafeCell"
            | "OnceCell" | "OnceLock" | "Mutex" | "RwLock" | "MutexGuard" | "RwLockWriteGuard" | "RefMut"
            | "IterMut" | "Sender" | "SyncSender" | "UnboundedSender" | "Receiver" | "UnboundedReceiver"
            | "JoinHandle" => arguments.into_iter().any(|inner| borrows(inner)),
            _ => arguments.into_iter().any(is_invariant),
        }),
    }
}

/// The `T` of a type that is named like `Result<T, ..>` or `StoreResult<T>`.
pub(crate) fn ok_type(ty: &Type) -> Option<&Type> {
    name_and_arguments(ty).filter(|(name, _)| name.ends_with("Result"))?.1.first().copied()
}

/// Whether the type's name shows that it has a neutral value, such as `None`, so that no code need compose it.
pub(super) fn has_neutral_value(ty: &Type) -> bool {
    let Some((name, arguments)) = name_and_arguments(ty) else {
        return matches!(unwrapped(ty), Type::Tuple(tuple) if tuple.elems.is_empty());
    };
    match name.as_str() {
        "Option" | "Vec" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => true,
        "Result" => arguments.first().is_some_and(|ok| has_neutral_value(ok)),
        _ => name != "char" && crate::describe::is_primitive(ty, &[]),
    }
}
