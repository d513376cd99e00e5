//! Reads and checks a trait and the options of its double.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::{AttrStyle, Attribute, Expr, Generics, ItemTrait, Path, Signature, Token, TraitItem, Visibility};

use crate::errors::{Errors, error};
use crate::options;
use crate::runtime::Runtime;
use crate::syntax::{Bounds, comma_list, copy_attributes, is_word, trait_bounds, where_bounds};

#[derive(Default)]
pub(super) struct Options {
    pub(super) runtime: Runtime,
    pub(super) no_dyn: bool,
    pub(super) remote: Option<Path>,
    pub(super) by_hand: Vec<Ident>,
    pub(super) skip: Vec<Ident>,
    pub(super) constants: Vec<(Ident, Expr)>,
}

impl Options {
    pub(super) fn parse(tokens: TokenStream, errors: &mut Errors) -> Options {
        let mut found = Options::default();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            match name {
                "no_dyn" => found.no_dyn = options::flag(option, input)?,
                "remote" => found.remote = Some(options::value(option, input)?),
                "crate" => found.runtime = options::runtime(option, input)?,
                "const" => {
                    let constant = input.parse()?;
                    let value = options::value(&constant, input)?;
                    found.constants.push((constant, value));
                }
                _ => {
                    let content;
                    syn::parenthesized!(content in input);
                    let list = if name == "skip" { &mut found.skip } else { &mut found.by_hand };
                    *list = comma_list(&content)?;
                }
            }
            Ok(())
        };
        let known = ["no_dyn", "remote", "by_hand", "skip", "const", "crate"];
        options::parse_all(tokens, &known, errors, &mut read);
        found
    }
}

/// A trait, with its items sorted by kind.
pub(super) struct Trait {
    pub(super) attributes: Vec<Attribute>,
    pub(super) visibility: Visibility,
    pub(super) unsafety: Option<Token![unsafe]>,
    pub(super) ident: Ident,
    pub(super) generics: Generics,
    pub(super) supertraits: Bounds,
    pub(super) methods: Vec<Method>,
    pub(super) types: Vec<syn::TraitItemType>,
    pub(super) constants: Vec<syn::TraitItemConst>,
}

pub(super) struct Method {
    /// Its `cfg` and `allow` attributes.
    pub(super) conditions: TokenStream,
    pub(super) signature: Signature,
    pub(super) body: Option<Group>,
}

/// The attributes of a trait's item that all code generated for it repeats.
pub(super) const COPIED_ATTRIBUTES: &[&str] = &["cfg", "allow"];

impl Method {
    fn new(item: syn::TraitItemFn) -> Method {
        // syn moves a body's inner attributes to the method. They belong back in the body.
        let (inner, outer): (Vec<_>, Vec<_>) =
            item.attrs.into_iter().partition(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
        let body = item.default.map(|syn::Block { brace_token, stmts }| {
            let mut body = Group::new(Delimiter::Brace, quote!(#(#inner)* #(#stmts)*));
            // The body becomes a block in generated code, where its braces must not be linted as unnecessary.
            body.set_span(Span::call_site().located_at(brace_token.span.join()));
            body
        });
        Method { conditions: copy_attributes(&outer, COPIED_ATTRIBUTES), signature: item.sig, body }
    }
}

impl Trait {
    pub(super) fn parse(item: TokenStream) -> syn::Result<Trait> {
        match syn::parse2(item.clone()) {
            Ok(item) => Trait::new(item),
            Err(error) if item.into_iter().any(|token| is_word(&token, "trait")) => Err(error),
            Err(error) => Err(syn::Error::new(
                error.span(),
                "#[double] goes on a trait; to double a struct, have it implement one",
            )),
        }
    }

    pub(super) fn new(item: ItemTrait) -> syn::Result<Trait> {
        let ItemTrait { attrs: attributes, vis: visibility, unsafety, ident, generics, supertraits, items, .. } = item;
        let (mut methods, mut types, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            match item {
                TraitItem::Fn(item) => methods.push(Method::new(item)),
                TraitItem::Type(item) => types.push(item),
                TraitItem::Const(item) => constants.push(item),
                TraitItem::Macro(item) => {
                    return error(&item.mac, "#[double] cannot see what a macro declares; write the methods out");
                }
                _ => return error(&item, "#[double] supports only methods, associated types and constants"),
            }
        }
        Ok(Trait { attributes, visibility, unsafety, ident, generics, supertraits, methods, types, constants })
    }

    /// The supertraits, and the traits in `where Self: ..`.
    pub(super) fn bounds_on_self(&self) -> Vec<&syn::TraitBound> {
        [trait_bounds(&self.supertraits), where_bounds(&self.generics, "Self")].concat()
    }

    pub(super) fn validate(&self, options: &Options, errors: &mut Errors) {
        for associated in self.types.iter().filter(|associated| associated.generics.lt_token.is_some()) {
            errors.add(&associated.ident, "a double cannot choose a generic associated type; write a fake by hand");
        }
        for syn::TraitItemConst { ident, default, .. } in &self.constants {
            if default.is_none() && !options.constants.iter().any(|(name, _)| name == ident) {
                errors.add(ident, format!("the double needs a value: `#[double(const {ident} = ..)]`"));
            }
        }
        for (name, _) in &options.constants {
            if !self.constants.iter().any(|constant| constant.ident == *name) {
                errors.add(name, format!("`{}` has no constant `{name}`", self.ident));
            }
        }
        for name in &options.skip {
            if !self.methods.iter().any(|method| method.signature.ident == *name) {
                errors.add(name, format!("`{}` has no method `{name}`", self.ident));
            }
        }
    }
}
