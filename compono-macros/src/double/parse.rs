//! Reads and checks a trait and the options of its double.

use std::hash::{DefaultHasher, Hasher};

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{AttrStyle, Attribute, Expr, ItemTrait, Path, Signature, TraitItem};

use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;
use crate::options;
use crate::syntax::{is_word, last_name, lints, mentions, trait_bounds, where_bounds};

#[derive(Default)]
#[cfg_attr(feature = "discover", derive(Clone))]
pub(crate) struct DoubleOptions {
    pub(crate) crate_path: CratePath,
    pub(crate) no_dyn: bool,
    /// Whether a blanket impl gives the double this trait.
    pub(crate) is_blanket: bool,
    pub(crate) remote: Option<Path>,
    pub(crate) by_hand: Vec<Ident>,
    pub(crate) skip: Vec<Ident>,
    pub(crate) constants: Vec<(Ident, Expr)>,
    /// The items that a `cfg` removed, which options may still name.
    pub(crate) compiled_out: Vec<String>,
    /// Whether `discover!` restated it. It then has a `remote` path too.
    pub(crate) is_discovered: bool,
    /// For a discovered trait, the marker under which its trait object is described, if it is.
    pub(crate) object_marker: Option<TokenStream>,
}

impl DoubleOptions {
    pub(crate) fn parse(tokens: TokenStream, errors: &mut CompileErrors) -> DoubleOptions {
        let mut found = DoubleOptions::default();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            match name {
                "no_dyn" => found.no_dyn = options::flag(option, input)?,
                "blanket" => found.is_blanket = options::flag(option, input)?,
                "remote" => found.remote = Some(options::value(option, input)?),
                "crate" => found.crate_path = options::crate_path(option, input)?,
                "skip" => found.skip = options::list(input)?,
                "by_hand" => found.by_hand = options::list(input)?,
                _ => {
                    let constant = input.parse()?;
                    let value = options::value(&constant, input)?;
                    found.constants.push((constant, value));
                }
            }
            Ok(())
        };
        let known = ["no_dyn", "remote", "by_hand", "blanket", "skip", "const", "crate"];
        options::parse_all(tokens, &known, errors, &mut read);
        found
    }
}

/// A trait, with its items sorted by kind, and the options of its double.
#[cfg_attr(feature = "discover", derive(Clone))]
pub(crate) struct DoubledTrait {
    pub(crate) options: DoubleOptions,
    /// Tells it from every other trait, however it is named.
    pub(crate) id: u64,
    pub(crate) lints: Option<TokenStream>,
    /// The trait without its items.
    pub(crate) head: ItemTrait,
    pub(crate) methods: Vec<TraitMethod>,
    pub(crate) types: Vec<syn::TraitItemType>,
    pub(crate) constants: Vec<syn::TraitItemConst>,
}

#[cfg_attr(feature = "discover", derive(Clone))]
pub(crate) struct TraitMethod {
    pub(crate) lints: Option<TokenStream>,
    pub(crate) signature: Signature,
    pub(crate) body: Option<Group>,
    /// The twin that runs its default body, if it was discovered.
    #[cfg(feature = "discover")]
    pub(crate) twin: Option<usize>,
}

pub(crate) fn item_trait(item: TokenStream) -> syn::Result<ItemTrait> {
    let not_a_trait = "#[double] goes on a trait; to double a struct, have it implement one";
    match syn::parse2(item.clone()) {
        Err(error) if !item.into_iter().any(|token| is_word(&token, "trait")) => {
            Err(syn::Error::new(error.span(), not_a_trait))
        }
        result => result,
    }
}

/// The `Name` among the arguments of `#[trait_variant::make(Name: Send)]`.
pub(crate) fn variant_name(arguments: TokenStream) -> Option<Ident> {
    let mut tokens = arguments.into_iter();
    match (tokens.next()?, tokens.next()?) {
        (TokenTree::Ident(name), TokenTree::Punct(colon))
            if colon.as_char() == ':' && colon.spacing() == Spacing::Alone =>
        {
            Some(name)
        }
        _ => None,
    }
}

/// A hash of a trait's text and of where it is.
pub(crate) fn identity(name: &Ident, text: &str) -> u64 {
    let place = name.span().unwrap();
    text_hash(&format!("{}:{}:{} {text}", place.file(), place.line(), place.column()))
}

pub(crate) fn text_hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl TraitMethod {
    fn new(item: syn::TraitItemFn) -> TraitMethod {
        // syn moves a body's inner attributes to the method. They belong back in the body.
        let (inner, outer): (Vec<_>, Vec<_>) =
            item.attrs.into_iter().partition(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
        let body = item.default.map(|syn::Block { brace_token, stmts }| {
            let mut body = Group::new(Delimiter::Brace, quote!(#(#inner)* #(#stmts)*));
            // The body becomes a block in generated code, where its braces must not be linted as unnecessary.
            body.set_span(Span::call_site().located_at(brace_token.span.join()));
            body
        });
        TraitMethod {
            lints: lints(&outer),
            signature: item.sig,
            body,
            #[cfg(feature = "discover")]
            twin: None,
        }
    }
}

impl DoubledTrait {
    pub(crate) fn new(mut head: ItemTrait, options: DoubleOptions, id: u64) -> syn::Result<DoubledTrait> {
        let (mut methods, mut types, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for item in std::mem::take(&mut head.items) {
            match item {
                TraitItem::Fn(item) => methods.push(TraitMethod::new(item)),
                TraitItem::Type(item) => types.push(item),
                TraitItem::Const(item) => constants.push(item),
                TraitItem::Macro(item) => {
                    return error(&item.mac, "#[double] cannot see what a macro declares; write the methods out");
                }
                _ => return error(&item, "#[double] supports only methods, associated types and constants"),
            }
        }
        Ok(DoubledTrait { options, id, lints: lints(&head.attrs), head, methods, types, constants })
    }

    pub(crate) fn async_trait(&self) -> Option<&Attribute> {
        self.head.attrs.iter().find(|attribute| last_name(attribute.path()) == "async_trait")
    }

    /// The second trait of `#[trait_variant::make(Name: Send)]`. The double implements that, and so gets this one.
    pub(crate) fn variant_name(&self) -> Option<Ident> {
        let make = self.head.attrs.iter().find(|attribute| last_name(attribute.path()) == "make")?;
        variant_name(make.meta.require_list().ok()?.tokens.clone())
    }

    /// The supertraits, and the traits in `where Self: ..`.
    pub(crate) fn bounds_on_self(&self) -> Vec<&syn::TraitBound> {
        [trait_bounds(&self.head.supertraits), where_bounds(&self.head.generics, "Self")].concat()
    }

    pub(crate) fn validate(&self, errors: &mut CompileErrors) {
        for syn::TraitItemType { ident, generics, bounds, .. } in &self.types {
            let is_named = |name: &Ident| mentions(quote!(#bounds), &name.to_string());
            let fixes_a_type = quote!(#bounds).to_string().contains('=');
            if generics.type_params().any(|parameter| is_named(&parameter.ident))
                || fixes_a_type
                    && generics
                        .lifetimes()
                        .chain(self.head.generics.lifetimes())
                        .any(|parameter| is_named(&parameter.lifetime.ident))
            {
                let problem =
                    "a double has one type for a generic associated type, so its bounds cannot name its parameters";
                errors.add(ident, format!("{problem}; write a fake by hand"));
            }
        }
        let is_compiled = |name: &Ident| !self.options.compiled_out.contains(&name.to_string());
        for syn::TraitItemConst { ident, default, .. } in &self.constants {
            if default.is_none() && !self.options.constants.iter().any(|(name, _)| name == ident) {
                errors.add(ident, format!("the double needs a value: `#[double(const {ident} = ..)]`"));
            }
        }
        for (name, _) in &self.options.constants {
            if is_compiled(name) && !self.constants.iter().any(|constant| constant.ident == *name) {
                errors.add(name, format!("`{}` has no constant `{name}`", self.head.ident));
            }
        }
        for name in &self.options.skip {
            if is_compiled(name) && !self.methods.iter().any(|method| method.signature.ident == *name) {
                errors.add(name, format!("`{}` has no method `{name}`", self.head.ident));
            }
        }
    }
}
