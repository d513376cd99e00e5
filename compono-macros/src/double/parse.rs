//! Reads and checks a trait and the options of its double.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::{AttrStyle, Attribute, Expr, ItemTrait, Path, Signature, TraitItem};

use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;
use crate::options;
use crate::syntax::{copy_attributes, is_word, last_name, trait_bounds, where_bounds};

#[derive(Default)]
pub(super) struct DoubleOptions {
    pub(super) crate_path: CratePath,
    pub(super) no_dyn: bool,
    pub(super) remote: Option<Path>,
    pub(super) by_hand: Vec<Ident>,
    pub(super) skip: Vec<Ident>,
    pub(super) constants: Vec<(Ident, Expr)>,
}

impl DoubleOptions {
    pub(super) fn parse(tokens: TokenStream, errors: &mut CompileErrors) -> DoubleOptions {
        let mut found = DoubleOptions::default();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            match name {
                "no_dyn" => found.no_dyn = options::flag(option, input)?,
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
        let known = ["no_dyn", "remote", "by_hand", "skip", "const", "crate"];
        options::parse_all(tokens, &known, errors, &mut read);
        found
    }
}

/// A trait, with its items sorted by kind, and the options of its double.
pub(super) struct DoubledTrait {
    pub(super) options: DoubleOptions,
    /// The trait without its items.
    pub(super) head: ItemTrait,
    pub(super) methods: Vec<TraitMethod>,
    pub(super) types: Vec<syn::TraitItemType>,
    pub(super) constants: Vec<syn::TraitItemConst>,
}

pub(super) struct TraitMethod {
    /// Those of its attributes that are in [`COPIED_ATTRIBUTES`].
    pub(super) attributes: Option<TokenStream>,
    pub(super) signature: Signature,
    pub(super) body: Option<Group>,
}

/// The attributes of a trait's item that all code generated for it repeats.
pub(super) const COPIED_ATTRIBUTES: &[&str] = &["cfg", "allow"];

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
        TraitMethod { attributes: copy_attributes(&outer, COPIED_ATTRIBUTES), signature: item.sig, body }
    }
}

impl DoubledTrait {
    pub(super) fn parse(item: TokenStream, options: DoubleOptions) -> syn::Result<DoubledTrait> {
        let not_a_trait = "#[double] goes on a trait; to double a struct, have it implement one";
        match syn::parse2(item.clone()) {
            Ok(item) => DoubledTrait::new(item, options),
            Err(error) if item.into_iter().any(|token| is_word(&token, "trait")) => Err(error),
            Err(error) => Err(syn::Error::new(error.span(), not_a_trait)),
        }
    }

    pub(super) fn new(mut head: ItemTrait, options: DoubleOptions) -> syn::Result<DoubledTrait> {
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
        Ok(DoubledTrait { options, head, methods, types, constants })
    }

    pub(super) fn async_trait(&self) -> Option<&Attribute> {
        self.head.attrs.iter().find(|attribute| last_name(attribute.path()) == "async_trait")
    }

    /// The supertraits, and the traits in `where Self: ..`.
    pub(super) fn bounds_on_self(&self) -> Vec<&syn::TraitBound> {
        [trait_bounds(&self.head.supertraits), where_bounds(&self.head.generics, "Self")].concat()
    }

    pub(super) fn validate(&self, errors: &mut CompileErrors) {
        for associated in self.types.iter().filter(|associated| associated.generics.lt_token.is_some()) {
            errors.add(&associated.ident, "a double cannot choose a generic associated type; write a fake by hand");
        }
        for syn::TraitItemConst { ident, default, .. } in &self.constants {
            if default.is_none() && !self.options.constants.iter().any(|(name, _)| name == ident) {
                errors.add(ident, format!("the double needs a value: `#[double(const {ident} = ..)]`"));
            }
        }
        for (name, _) in &self.options.constants {
            if !self.constants.iter().any(|constant| constant.ident == *name) {
                errors.add(name, format!("`{}` has no constant `{name}`", self.head.ident));
            }
        }
        for name in &self.options.skip {
            if !self.methods.iter().any(|method| method.signature.ident == *name) {
                errors.add(name, format!("`{}` has no method `{name}`", self.head.ident));
            }
        }
    }
}
