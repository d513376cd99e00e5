//! A parameter and its attributes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, FnArg, Meta, Pat, PatType, Signature, Token, Type};

use crate::describe::Supply;
use crate::errors::{Errors, error};
use crate::options;
use crate::syntax::{attributes_named, bare, comma_list, pattern_name, spelling, unraw};

pub(super) struct Parameter {
    /// Only its `cfg` and lint attributes.
    pub(super) attributes: Vec<Attribute>,
    pub(super) pattern: Pat,
    pub(super) ty: Type,
    /// What its value is keyed by, and what rules know it as.
    pub(super) name: String,
    pub(super) source: Source,
    pub(super) supply: Supply,
    pub(super) sharing: Option<Sharing>,
    pub(super) sets: Vec<Set>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Composed,
    Default,
    Case,
    Fixture,
}

#[derive(Default)]
pub(super) struct Sharing {
    pub(super) by_name: bool,
    pub(super) also_as: Vec<Type>,
}

pub(super) struct Set {
    pub(super) place: TokenStream,
    pub(super) value: Expr,
}

impl Parameter {
    pub(super) fn ident(&self) -> Option<&Ident> {
        pattern_name(&self.pattern)
    }

    /// The `F` of a fixture that is written `&F` or `Arc<F>`.
    pub(super) fn fixture_type(&self) -> Option<&Type> {
        match (bare(&self.ty), spelling(&self.ty)) {
            (Type::Reference(reference), _) if reference.mutability.is_none() => Some(&reference.elem),
            (_, Some((name, arguments))) if name == "Arc" => arguments.first().copied(),
            _ => None,
        }
    }
}

/// Takes our parameters out of the signature.
pub(super) fn take(signature: &mut Signature, is_rstest: bool, errors: &mut Errors) -> Vec<Parameter> {
    let mut ours = Vec::new();
    for mut input in std::mem::take(&mut signature.inputs) {
        match input {
            FnArg::Typed(typed) if is_ours(&typed.attrs, is_rstest) => {
                ours.push(parse(typed, is_rstest, errors));
                continue;
            }
            FnArg::Typed(PatType { ref mut attrs, .. }) => {
                attrs.retain(|attribute| !attribute.path().is_ident("keep"));
                let markers = attributes_named(attrs, &["composed", "shared", "set", "fixture", "default", "case"]);
                if !is_rstest && let Some(marker) = markers.first() {
                    errors.add(
                        marker,
                        "#[keep] leaves this parameter to another macro, so this has no effect; remove one",
                    );
                }
            }
            FnArg::Receiver(ref mut receiver) => {
                errors.add(receiver, "a test takes no `self`; make it a free function, with the value as a parameter");
                receiver.attrs.clear();
            }
        }
        signature.inputs.push(input);
    }
    settle_names(&mut ours);
    ours
}

/// Whether `#[compose]` supplies the parameter with these attributes. Beside rstest, it must be marked.
fn is_ours(attributes: &[Attribute], is_rstest: bool) -> bool {
    if !is_rstest {
        return attributes_named(attributes, &["keep"]).is_empty();
    }
    // `#[default(value)]` is rstest's own attribute.
    attributes_named(attributes, &["default"]).iter().any(|default| matches!(default.meta, Meta::Path(_)))
        || !attributes_named(attributes, &["composed", "shared", "set", "fixture"]).is_empty()
}

fn parse(input: PatType, is_rstest: bool, errors: &mut Errors) -> Parameter {
    let (pattern, ty) = (*input.pat, *input.ty);
    let (mut attributes, mut source, mut sharing, mut sets) = (Vec::new(), None, None, Vec::new());
    for attribute in input.attrs {
        let name = attribute.path().get_ident().map(ToString::to_string).unwrap_or_default();
        let given = match name.as_str() {
            "case" if is_rstest => {
                let message = "beside #[rstest], a case is rstest's own; share it in the body, with `c.share(..)`";
                errors.add(&attribute, message);
                continue;
            }
            "composed" => Source::Composed,
            "default" => Source::Default,
            "case" => Source::Case,
            "fixture" => Source::Fixture,
            "shared" => {
                let parsed = parse_sharing(&attribute, errors);
                if sharing.replace(errors.keep(parsed).unwrap_or_default()).is_some() {
                    errors.add(&attribute, "#[shared] is given twice; write `#[shared(as A, as B)]`");
                }
                continue;
            }
            "set" => {
                sets.append(&mut errors.keep(parse_sets(&attribute)).unwrap_or_default());
                continue;
            }
            "cfg" | "cfg_attr" | "allow" | "expect" | "warn" | "deny" | "forbid" => {
                attributes.push(attribute);
                continue;
            }
            _ => {
                let known = "#[shared], #[set(..)], #[default], #[case], #[fixture] or #[keep]";
                errors.add(&attribute, format!("unknown attribute; a composed test's parameter takes {known}"));
                continue;
            }
        };
        if !matches!(attribute.meta, Meta::Path(_)) {
            errors.add(&attribute, format!("#[{name}] on a parameter takes no arguments; write it alone"));
        }
        if source.replace(given).is_some() {
            errors.add(&attribute, "an earlier attribute already says where this parameter comes from; keep one");
        }
    }
    let source = source.unwrap_or(Source::Composed);
    let supply = if matches!(source, Source::Composed | Source::Default) { Supply::of(&ty) } else { Supply::Value };
    let name = match pattern_name(&pattern) {
        Some(ident) => unraw(ident),
        None => {
            spelling(supply.composed(&ty)).map_or("value".to_owned(), |(name, _)| format!("_{}", name.to_lowercase()))
        }
    };
    Parameter { attributes, pattern, ty, name, source, supply, sharing, sets }
}

/// Drops the underscore that marks a parameter as unused, and keeps names apart, since equal names give equal values.
fn settle_names(parameters: &mut [Parameter]) {
    for at in 0..parameters.len() {
        if parameters[at].ident().is_some() && !parameters[at].name.starts_with('_') {
            continue;
        }
        let mut name = parameters[at].name.trim_start_matches('_').to_owned();
        while name.is_empty()
            || parameters.iter().enumerate().any(|(other, parameter)| other != at && parameter.name == name)
        {
            name.push('_');
        }
        parameters[at].name = name;
    }
}

fn parse_sharing(attribute: &Attribute, errors: &mut Errors) -> syn::Result<Sharing> {
    let mut sharing = Sharing::default();
    if !matches!(attribute.meta, Meta::Path(_)) {
        attribute.parse_args_with(|input: ParseStream<'_>| {
            options::parse(input, &["as", "by_name"], errors, &mut |option, name, input| {
                match name {
                    "as" => sharing.also_as.push(input.parse()?),
                    _ => sharing.by_name = options::flag(option, input)?,
                }
                Ok(())
            })
        })?;
    }
    Ok(sharing)
}

const SET_USAGE: &str = "write assignments to fields: `#[set(customer.id = 7, paid = true)]`";

impl Parse for Set {
    fn parse(input: ParseStream<'_>) -> syn::Result<Set> {
        let mut place = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![=]) && !input.peek(Token![,]) {
            input.parse::<TokenTree>()?.to_tokens(&mut place);
        }
        if place.is_empty() || input.parse::<Option<Token![=]>>()?.is_none() {
            return Err(input.error(SET_USAGE));
        }
        Ok(Set { place, value: input.parse()? })
    }
}

fn parse_sets(attribute: &Attribute) -> syn::Result<Vec<Set>> {
    match &attribute.meta {
        Meta::List(list) if !list.tokens.is_empty() => list.parse_args_with(comma_list),
        _ => error(attribute, SET_USAGE),
    }
}
