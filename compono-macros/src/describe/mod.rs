//! Generates the constant that describes a type to the runtime.

mod callback;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::parse::ParseStream;

use crate::hygiene::CratePath;
use crate::syntax::{first_span, is_dyn, name_and_arguments, unwrapped};
use callback::describe_callback;

/// Whether a type that is not `Compose` may still need no configuration.
const HAS_OTHER_ROUTES: bool = cfg!(any(feature = "discover", feature = "serde"));

/// `__describe!($crate, Type)`.
pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (prelude, description) = (CratePath::parse_leading(input)?.prelude("__types"), describe(&input.parse()?));
    Ok(quote!({ #prelude #description }))
}

/// An expression for the description of `ty`. It is the first of these that applies: the type's `Compose` impl, a std
/// container of its element types, a `discover!`, its `Deserialize` impl, or a value that the test configures.
///
/// The type's name only decides what to try. `__Probe` checks each candidate on the real type, so a user's own `Vec` is
/// not mistaken for std's.
pub(crate) fn describe(ty: &Type) -> TokenStream {
    describe_container(ty, &element_types(ty))
}

/// As [`describe`], with the element types given.
pub(crate) fn describe_container(ty: &Type, elements: &[&Type]) -> TokenStream {
    if let Some(callback) = describe_callback(ty) {
        return quote!(const { #callback });
    }
    let candidates = candidates(ty, elements, false);
    // In a `const` block, unused candidates are never compiled.
    let needs_no_block = is_primitive(ty, elements) || elements.is_empty() && !HAS_OTHER_ROUTES;
    if needs_no_block { candidates } else { quote!(const { #candidates }) }
}

/// As [`describe`], for use inside a `const` item. That needs no `const` blocks, each of which slows the build.
pub(crate) fn describe_in_const(ty: &Type) -> TokenStream {
    describe_callback(ty).unwrap_or_else(|| candidates(ty, &element_types(ty), true))
}

fn candidates(ty: &Type, elements: &[&Type], in_const: bool) -> TokenStream {
    let mut candidates = quote!(__Probe::<#ty>::COMPOSE);
    if is_primitive(ty, elements) {
        return candidates;
    }
    if !elements.is_empty() {
        let elements =
            elements.iter().map(|element| if in_const { describe_in_const(element) } else { describe(element) });
        candidates.extend(match in_const {
            true => quote!(.or(&__Probe::<#ty>::CONTAINER.with_parts(&[#(#elements),*]))),
            false => quote!(.or(const { &__Probe::<#ty>::CONTAINER.with_parts(const { &[#(#elements),*] }) })),
        });
    }
    if cfg!(feature = "discover") {
        candidates.extend(quote!(.or(__Found::<#ty, _>::TYPE)));
    }
    if cfg!(feature = "serde") {
        candidates.extend(quote!(.or(__Probe::<#ty>::SERDE_DEBUG).or(__Probe::<#ty>::SERDE)));
    }
    candidates
}

/// As [`describe`], but a compile error unless `ty` can be made with no configuration.
pub(crate) fn describe_provided(ty: &Type) -> TokenStream {
    if !HAS_OTHER_ROUTES && !ty.to_token_stream().to_string().contains("Fn") {
        return quote!(<#ty as __Described>::TYPE);
    }
    let (mut checks, description) = (TokenStream::new(), describe(ty));
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        let elements = element_types(ty);
        if elements.is_empty() && !is_primitive(ty, &elements) && describe_callback(ty).is_none() {
            checks.extend(match cfg!(feature = "discover") {
                true => quote_spanned!(first_span(ty)=> const { __provided::<#ty, _>(&(__Probe::<#ty>::IS_COMPOSE, __Found::<#ty, _>::IS_FOUND)) };),
                false => quote_spanned!(first_span(ty)=> let _ = __Probe::<#ty>::provided;),
            });
        }
        pending.extend(elements);
    }
    quote!({ #checks #description })
}

/// Whether `ty` is written with only primitives, `String` and std containers.
pub(crate) fn is_primitive(ty: &Type, elements: &[&Type]) -> bool {
    if !elements.is_empty() {
        // These are `Compose` only with their feature.
        let is_std = !name_and_arguments(ty).is_some_and(|(name, _)| name.starts_with("Index"));
        return is_std && elements.iter().all(|element| is_primitive(element, &element_types(element)));
    }
    let name = match unwrapped(ty) {
        Type::Path(path) if path.path.get_ident().is_some() => path.path.segments[0].ident.to_string(),
        other => return matches!(other, Type::Tuple(_)),
    };
    let is_integer = matches!(name.strip_prefix(['u', 'i']), Some("8" | "16" | "32" | "64" | "128" | "size"));
    is_integer || matches!(name.as_str(), "String" | "str" | "bool" | "char" | "f32" | "f64")
}

/// The types that a std container is composed from. Empty if `ty` is not named like one, or its contents are unsized.
pub(crate) fn element_types(ty: &Type) -> Vec<&Type> {
    match unwrapped(ty) {
        Type::Tuple(tuple) => return tuple.elems.iter().collect(),
        Type::Array(array) => return vec![&array.elem],
        Type::Reference(reference) => return pointee_types(&reference.elem),
        _ => {}
    }
    let Some((name, mut arguments)) = name_and_arguments(ty).filter(|(_, arguments)| !arguments.is_empty()) else {
        return Vec::new();
    };
    let count = match name.as_str() {
        "Box" | "Rc" | "Arc" | "RefCell" | "Mutex" | "RwLock" => return pointee_types(arguments[0]),
        "Pin" => return element_types(arguments[0]),
        "Cow" => usize::from(!matches!(unwrapped(arguments[0]), Type::Slice(_))),
        "HashMap" | "BTreeMap" | "IndexMap" => 2,
        "Option" | "Result" | "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap" | "HashSet" | "BTreeSet"
        | "IndexSet" | "Cell" | "OnceCell" | "OnceLock" | "UnsafeCell" | "Reverse" | "Wrapping" | "Saturating"
        | "Bound" | "Range" | "RangeInclusive" | "RangeFrom" | "RangeTo" | "RangeToInclusive" => 1,
        _ => 0,
    };
    arguments.truncate(count);
    arguments
}

fn pointee_types(ty: &Type) -> Vec<&Type> {
    match unwrapped(ty) {
        Type::Slice(slice) => vec![&slice.elem],
        _ if is_unsized(ty) => Vec::new(),
        _ => vec![ty],
    }
}

pub(crate) fn is_unsized(ty: &Type) -> bool {
    let Some((name, arguments)) = name_and_arguments(ty) else { return is_dyn(ty) };
    match &*arguments {
        [inner] => matches!(name.as_str(), "RefCell" | "Mutex" | "RwLock") && is_unsized(inner),
        _ => arguments.is_empty() && matches!(name.as_str(), "Path" | "OsStr" | "CStr"),
    }
}

/// How a composed value is passed to a test's parameter or a constructor's argument.
pub(crate) enum PassingMode {
    Value,
    /// By reference. `owner` is the type to compose, if that is not the type referred to: `String` for `&str`.
    Borrowed {
        owner: Option<Box<Type>>,
        mutable: bool,
    },
    /// `&Composer`, by its spelling. A probe tells ours from a type of the user's that has that name.
    Composer,
}

impl PassingMode {
    pub(crate) fn of(ty: &Type) -> PassingMode {
        let Type::Reference(reference) = unwrapped(ty) else { return PassingMode::Value };
        if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") {
            return PassingMode::Value;
        }
        let target = unwrapped(&reference.elem);
        let name = name_and_arguments(target).filter(|(_, arguments)| arguments.is_empty()).map(|(name, _)| name);
        let (span, mutable) = (first_span(target), reference.mutability.is_some());
        let owner = match (target, name.as_deref()) {
            (_, Some("Composer")) if !mutable => return PassingMode::Composer,
            (Type::Slice(syn::TypeSlice { elem, .. }), _) => quote_spanned!(span=> ::std::vec::Vec<#elem>),
            (Type::TraitObject(_), _) => quote_spanned!(span=> ::std::boxed::Box<#target>),
            (_, Some("str")) => quote_spanned!(span=> ::std::string::String),
            // Found through a trait, because the user may have a sized type of the same name.
            (_, Some("Path" | "OsStr" | "CStr")) => quote_spanned!(span=> <#target as __Owned>::Owner),
            _ => return PassingMode::Borrowed { owner: None, mutable },
        };
        PassingMode::Borrowed { owner: syn::parse2(owner).ok(), mutable }
    }

    /// As [`of`](Self::of), where the type cannot be our `Composer`.
    pub(crate) fn of_data(ty: &Type) -> PassingMode {
        match PassingMode::of(ty) {
            PassingMode::Composer => PassingMode::Borrowed { owner: None, mutable: false },
            mode => mode,
        }
    }

    /// The type to compose for a parameter of type `ty`.
    pub(crate) fn composed_type<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match (self, unwrapped(ty)) {
            (PassingMode::Borrowed { owner: Some(owner), .. }, _) => owner,
            (PassingMode::Borrowed { .. } | PassingMode::Composer, Type::Reference(reference)) => &reference.elem,
            _ => ty,
        }
    }

    /// An expression that passes the composed `value` as a `ty`.
    pub(crate) fn pass(&self, ty: &Type, value: &dyn ToTokens) -> TokenStream {
        let PassingMode::Borrowed { mutable, .. } = self else { return value.to_token_stream() };
        let mutability = mutable.then(|| quote!(mut));
        let is_boxed = matches!(unwrapped(ty), Type::Reference(to) if is_dyn(&to.elem));
        if is_boxed { quote!(&#mutability *#value) } else { quote!(&#mutability #value) }
    }
}
