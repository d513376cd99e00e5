//! Turns a spelled type into the constant that describes it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::parse::ParseStream;

use crate::runtime::Runtime;
use crate::syntax::{bare, first_span, spelling};

/// `__describe!($crate, Type)`.
pub(crate) fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (prelude, description) = (Runtime::parse_leading(input)?.prelude(), describe(&input.parse()?));
    Ok(quote!({ #prelude #description }))
}

/// An expression for the description of `ty`, by the first route that it has: `Compose`, a std container
/// of what is spelled inside it, `Deserialize`, look-up alone.
///
/// Spelling only says what to try. Each route is probed on the real type, so shadowed names do no harm.
pub(crate) fn describe(ty: &Type) -> TokenStream {
    describe_holding(ty, &parts(ty))
}

/// As [`describe`], for a type that may be a container of `parts`.
pub(crate) fn describe_holding(ty: &Type, parts: &[&Type]) -> TokenStream {
    let routes = routes(ty, parts, false);
    // In a `const` block, the routes that are not taken are never compiled.
    let needs_no_block = is_primitive(ty, parts) || parts.is_empty() && !cfg!(feature = "serde");
    if needs_no_block { routes } else { quote!(const { #routes }) }
}

/// As [`describe`], for use inside a `const` item. That needs no `const` blocks, each of which slows the build.
pub(crate) fn describe_in_const(ty: &Type) -> TokenStream {
    routes(ty, &parts(ty), true)
}

fn routes(ty: &Type, parts: &[&Type], in_const: bool) -> TokenStream {
    let probe = quote!(__Probe::<#ty>);
    if is_primitive(ty, parts) {
        return quote!(#probe::COMPOSE);
    }
    let mut routes = TokenStream::new();
    if !parts.is_empty() {
        let parts = parts.iter().map(|part| if in_const { describe_in_const(part) } else { describe(part) });
        routes.extend(match in_const {
            true => quote!(.or(&#probe::CONTAINER.holding(&[#(#parts),*]))),
            false => quote!(.or(const { &#probe::CONTAINER.holding(const { &[#(#parts),*] }) })),
        });
    }
    if cfg!(feature = "serde") {
        routes.extend(quote!(.or(#probe::SERDE_DEBUG).or(#probe::SERDE)));
    }
    quote!(#probe::COMPOSE #routes)
}

/// As [`describe`], but a compile error unless `ty` can be made with no configuration.
pub(crate) fn describe_provided(ty: &Type) -> TokenStream {
    if !cfg!(feature = "serde") {
        return quote!(<#ty as __Described>::TYPE);
    }
    let (mut checks, description) = (TokenStream::new(), describe(ty));
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        let parts = parts(ty);
        if parts.is_empty() && !is_primitive(ty, &parts) {
            checks.extend(quote_spanned!(first_span(ty)=> let _ = __Probe::<#ty>::provided;));
        }
        pending.extend(parts);
    }
    quote!({ #checks #description })
}

/// Whether `ty` is spelled from primitives, `String` and std containers alone.
pub(crate) fn is_primitive(ty: &Type, its_parts: &[&Type]) -> bool {
    if !its_parts.is_empty() {
        return its_parts.iter().all(|part| is_primitive(part, &parts(part)));
    }
    let name = match bare(ty) {
        Type::Path(path) if let Some(ident) = path.path.get_ident() => ident.to_string(),
        other => return matches!(other, Type::Tuple(_)),
    };
    let is_integer = matches!(name.strip_prefix(['u', 'i']), Some("8" | "16" | "32" | "64" | "128" | "size"));
    is_integer || matches!(name.as_str(), "String" | "str" | "bool" | "char" | "f32" | "f64")
}

/// What `ty` composes, if it is spelled like a std container of sized types.
pub(crate) fn parts(ty: &Type) -> Vec<&Type> {
    match bare(ty) {
        Type::Tuple(tuple) => return tuple.elems.iter().collect(),
        Type::Array(array) => return vec![&array.elem],
        Type::Reference(reference) => return pointee(&reference.elem),
        _ => {}
    }
    let Some((name, mut arguments)) = spelling(ty).filter(|(_, arguments)| !arguments.is_empty()) else {
        return Vec::new();
    };
    let count = match name.as_str() {
        "Box" | "Rc" | "Arc" | "RefCell" | "Mutex" | "RwLock" => return pointee(arguments[0]),
        "Pin" => return parts(arguments[0]),
        "Cow" => usize::from(!matches!(bare(arguments[0]), Type::Slice(_))),
        "HashMap" | "BTreeMap" | "IndexMap" => 2,
        "Option" | "Result" | "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap" | "HashSet" | "BTreeSet"
        | "IndexSet" | "Cell" | "OnceCell" | "OnceLock" | "UnsafeCell" | "Reverse" | "Wrapping" | "Saturating"
        | "Bound" | "Range" | "RangeInclusive" | "RangeFrom" | "RangeTo" | "RangeToInclusive" => 1,
        _ => 0,
    };
    arguments.truncate(count);
    arguments
}

fn pointee(ty: &Type) -> Vec<&Type> {
    match bare(ty) {
        Type::Slice(slice) => vec![&slice.elem],
        _ if is_unsized(ty) => Vec::new(),
        _ => vec![ty],
    }
}

fn is_unsized(ty: &Type) -> bool {
    match spelling(ty) {
        Some((name, arguments)) => match (name.as_str(), &*arguments) {
            ("RefCell" | "Mutex" | "RwLock", [inner]) => is_unsized(inner),
            ("Path" | "OsStr" | "CStr", []) => true,
            _ => false,
        },
        None => matches!(bare(ty), Type::TraitObject(_)),
    }
}

/// How a parameter or a constructor's argument is supplied.
pub(crate) enum Supply {
    Value,
    /// A reference to an owner that is kept alive: of this type, or else of the type referred to.
    Borrowed {
        owner: Option<Box<Type>>,
        mutable: bool,
    },
    Composer,
}

impl Supply {
    pub(crate) fn of(ty: &Type) -> Supply {
        let Type::Reference(reference) = bare(ty) else { return Supply::Value };
        if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") {
            return Supply::Value;
        }
        let target = bare(&reference.elem);
        let name = spelling(target).filter(|(_, arguments)| arguments.is_empty()).map(|(name, _)| name);
        let (span, mutable) = (first_span(target), reference.mutability.is_some());
        let owner = match (target, name.as_deref()) {
            (_, Some("Composer")) => return Supply::Composer,
            (Type::Slice(syn::TypeSlice { elem, .. }), _) => quote_spanned!(span=> ::std::vec::Vec<#elem>),
            (Type::TraitObject(_), _) => quote_spanned!(span=> ::std::boxed::Box<#target>),
            (_, Some("str")) => quote_spanned!(span=> ::std::string::String),
            // By trait, since a user's own `Path` is its own owner.
            (_, Some("Path" | "OsStr" | "CStr")) => quote_spanned!(span=> <#target as __Owned>::Owner),
            _ => return Supply::Borrowed { owner: None, mutable },
        };
        Supply::Borrowed { owner: syn::parse2(owner).ok(), mutable }
    }

    /// The type to compose for a parameter of type `ty`.
    pub(crate) fn composed<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match (self, bare(ty)) {
            (Supply::Borrowed { owner: Some(owner), .. }, _) => owner,
            (Supply::Borrowed { .. }, Type::Reference(reference)) => &reference.elem,
            _ => ty,
        }
    }

    /// The argument, given the composed value.
    pub(crate) fn lend(&self, ty: &Type, value: &dyn ToTokens) -> TokenStream {
        let Supply::Borrowed { mutable, .. } = self else { return value.to_token_stream() };
        let mutability = mutable.then(|| quote!(mut));
        let is_boxed = matches!(bare(ty), Type::Reference(to) if matches!(bare(&to.elem), Type::TraitObject(_)));
        if is_boxed { quote!(&#mutability *#value) } else { quote!(&#mutability #value) }
    }
}
