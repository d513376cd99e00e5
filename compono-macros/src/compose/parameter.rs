//! A parameter and its attributes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, FnArg, Meta, Pat, PatType, Signature, Token, Type};

use crate::derive::{FieldOption, field_option};
use crate::describe::PassingMode;
use crate::double::made_static;
use crate::errors::{CompileErrors, error};
use crate::options::{self, ShareNaming};
use crate::syntax::{
    HiddenFunctions, attributes_named, comma_list, name_and_arguments, pattern_name, unraw, unwrapped,
};

pub(super) struct TestParameter {
    /// Only its `cfg` and lint attributes.
    pub(super) attributes: Vec<Attribute>,
    pub(super) pattern: Pat,
    pub(super) ty: Type,
    /// The name that seeds its value, and that rules match.
    pub(super) name: String,
    pub(super) source: ParameterSource,
    pub(super) passing: PassingMode,
    pub(super) shared: Option<SharedAttribute>,
    pub(super) sets: Vec<FieldAssignment>,
    /// Its `#[values(..)]`.
    pub(super) values: Vec<Expr>,
    /// Its `#[compono(..)]` option, if its source is `Given` or `Constrained`.
    pub(super) option: Option<FieldOption>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParameterSource {
    Composed,
    /// By `#[default]` or `value = ..`.
    Given,
    /// By another option.
    Constrained,
    Case,
    Fixture,
}

impl ParameterSource {
    /// Whether the value is made for this parameter alone, and so may be changed or borrowed.
    pub(super) fn is_generated(self) -> bool {
        !matches!(self, ParameterSource::Case | ParameterSource::Fixture)
    }
}

#[derive(Default)]
pub(super) struct SharedAttribute {
    pub(super) naming: ShareNaming,
    pub(super) also_as: Vec<Type>,
}

/// One `place = value` of `#[set(..)]`.
pub(super) struct FieldAssignment {
    pub(super) place: TokenStream,
    pub(super) value: Expr,
}

impl TestParameter {
    pub(super) fn ident(&self) -> Option<&Ident> {
        pattern_name(&self.pattern)
    }

    pub(super) fn is_lent_fixture(&self) -> bool {
        self.source == ParameterSource::Fixture
            && matches!(unwrapped(&self.ty), Type::Reference(to) if to.mutability.is_some())
    }

    /// The `F` of a fixture that is written `&F`, `&mut F` or `Arc<F>`.
    pub(super) fn fixture_type(&self) -> Option<&Type> {
        match (unwrapped(&self.ty), name_and_arguments(&self.ty)) {
            (Type::Reference(reference), _) => Some(&reference.elem),
            (_, Some((name, arguments))) if name == "Arc" => arguments.first().copied(),
            _ => None,
        }
    }
}

/// Removes the parameters that `#[compose]` supplies from the signature, and parses them.
pub(super) fn take(signature: &mut Signature, is_rstest: bool, errors: &mut CompileErrors) -> Vec<TestParameter> {
    let mut ours = Vec::new();
    for mut input in std::mem::take(&mut signature.inputs) {
        match input {
            FnArg::Typed(typed) if is_ours(&typed.attrs, is_rstest) => {
                ours.push(parse(typed, &signature.generics, is_rstest, errors));
                continue;
            }
            FnArg::Typed(PatType { ref mut attrs, .. }) => {
                attrs.retain(|attribute| !attribute.path().is_ident("keep"));
                let markers = attributes_named(
                    attrs,
                    &["composed", "compono", "shared", "set", "fixture", "default", "case", "values"],
                );
                if !is_rstest && let Some(marker) = markers.first() {
                    let message = "#[keep] leaves this parameter to another macro, so this has no effect; remove one";
                    errors.add(marker, message);
                }
            }
            FnArg::Receiver(ref mut receiver) => {
                errors.add(receiver, "a test takes no `self`; make it a free function, with the value as a parameter");
                receiver.attrs.clear();
            }
        }
        signature.inputs.push(input);
    }
    make_names_unique(&mut ours);
    ours
}

/// Whether `#[compose]` supplies the parameter with these attributes. Beside rstest, it must be marked.
fn is_ours(attributes: &[Attribute], is_rstest: bool) -> bool {
    if !is_rstest {
        return attributes_named(attributes, &["keep"]).is_empty();
    }
    // `#[default(value)]` is rstest's own attribute.
    attributes_named(attributes, &["default"]).iter().any(|default| matches!(default.meta, Meta::Path(_)))
        || !attributes_named(attributes, &["composed", "compono", "shared", "set", "fixture"]).is_empty()
}

fn parse(input: PatType, generics: &syn::Generics, is_rstest: bool, errors: &mut CompileErrors) -> TestParameter {
    let (pattern, mut ty) = (*input.pat, *input.ty);
    let (mut attributes, mut source, mut sets) = (Vec::new(), None, Vec::new());
    let (mut values, mut naming) = (Vec::new(), None);
    let mut option = field_option(&input.attrs, &mut naming, errors);
    if let Some(own) = &option {
        source = Some(if matches!(own, FieldOption::Value(_) | FieldOption::Default) {
            ParameterSource::Given
        } else {
            ParameterSource::Constrained
        });
    }
    let mut shared = naming.map(|naming| SharedAttribute { naming, also_as: Vec::new() });
    for attribute in input.attrs {
        let name = attribute.path().get_ident().map(ToString::to_string).unwrap_or_default();
        let given = match name.as_str() {
            "case" | "values" if is_rstest => {
                let message = "beside #[rstest], a case is rstest's own; share it in the body, with `c.share(..)`";
                errors.add(&attribute, message);
                continue;
            }
            "composed" => ParameterSource::Composed,
            "compono" => continue,
            "default" => {
                option = Some(FieldOption::Default);
                ParameterSource::Given
            }
            "values" => {
                values = errors.check(parse_values(&attribute)).unwrap_or_else(|| vec![syn::parse_quote!(())]);
                ParameterSource::Case
            }
            "case" => ParameterSource::Case,
            "fixture" => ParameterSource::Fixture,
            "shared" => {
                let parsed = parse_shared(&attribute, errors);
                if shared.replace(errors.check(parsed).unwrap_or_default()).is_some() {
                    errors.add(&attribute, "#[shared] is given twice; write `#[shared(as A, as B)]`");
                }
                continue;
            }
            "set" => {
                sets.append(&mut errors.check(parse_sets(&attribute)).unwrap_or_default());
                continue;
            }
            "cfg" | "cfg_attr" | "allow" | "expect" | "warn" | "deny" | "forbid" => {
                attributes.push(attribute);
                continue;
            }
            "future" | "with" | "from" | "context" | "files" => {
                let advice =
                    "write `#[compono(value = function(..).await)]` for a fixture, and await a case in its attribute";
                errors.add(&attribute, format!("#[{name}] is rstest's; {advice}"));
                continue;
            }
            _ => {
                let known =
                    "#[shared], #[set(..)], #[default], #[compono(..)], #[case], #[values(..)], #[fixture] or #[keep]";
                errors.add(&attribute, format!("unknown attribute; a composed test's parameter takes {known}"));
                continue;
            }
        };
        if name != "values" && !matches!(attribute.meta, Meta::Path(_)) {
            errors.add(&attribute, format!("#[{name}] on a parameter takes no arguments; write it alone"));
        }
        if source.replace(given).is_some() {
            errors.add(&attribute, "an earlier attribute already says where this parameter comes from; keep one");
        }
    }
    let source = source.unwrap_or(ParameterSource::Composed);
    // What is composed or shared is `'static`, which serves for any lifetime of the test.
    if generics.lifetimes().next().is_some()
        && (shared.is_some() || matches!(source, ParameterSource::Composed | ParameterSource::Constrained))
    {
        let target = if let Type::Reference(reference) = &mut ty { &mut *reference.elem } else { &mut ty };
        let lifetimes = Vec::from_iter(generics.lifetimes().map(|parameter| &parameter.lifetime));
        *target = syn::parse2(made_static(target.to_token_stream(), &lifetimes, false))
            .unwrap_or(Type::Verbatim(target.to_token_stream()));
    }
    let passing = match (source, &option) {
        (ParameterSource::Case | ParameterSource::Fixture, _) | (_, Some(FieldOption::Value(_))) => PassingMode::Value,
        (ParameterSource::Composed, _) if shared.is_none() && sets.is_empty() => PassingMode::of(&ty),
        _ => PassingMode::of_data(&ty),
    };
    let name = match pattern_name(&pattern) {
        Some(ident) => unraw(ident),
        None => name_and_arguments(passing.composed_type(&ty))
            .map_or("value".to_owned(), |(name, _)| format!("_{}", name.to_lowercase())),
    };
    TestParameter { attributes, pattern, ty, name, source, passing, shared, sets, values, option }
}

fn parse_values(attribute: &Attribute) -> syn::Result<Vec<Expr>> {
    match &attribute.meta {
        Meta::List(list) if !list.tokens.is_empty() => list.parse_args_with(comma_list),
        _ => error(attribute, "give at least one value, or no test would run: `#[values(1, 2)]`"),
    }
}

/// Lets options call functions that have a parameter's name. Returns the statements that this needs.
pub(super) fn reveal_functions(parameters: &mut [TestParameter]) -> TokenStream {
    let mut hidden = HiddenFunctions::default();
    if parameters.iter().any(|parameter| parameter.option.is_some()) {
        for parameter in &*parameters {
            parameter.ident().iter().for_each(|name| hidden.add_binding(unraw(name), &parameter.ty));
        }
        parameters
            .iter_mut()
            .flat_map(|parameter| &mut parameter.option)
            .for_each(|option| option.reveal_functions(&mut hidden));
    }
    hidden.statements
}

/// Removes leading underscores, and makes the names unique, because equal names would get equal values.
fn make_names_unique(parameters: &mut [TestParameter]) {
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

fn parse_shared(attribute: &Attribute, errors: &mut CompileErrors) -> syn::Result<SharedAttribute> {
    let mut shared = SharedAttribute::default();
    let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| match name {
        "as" => input.parse().map(|ty| shared.also_as.push(ty)),
        _ => shared.naming.read(option, input),
    };
    if !matches!(attribute.meta, Meta::Path(_)) {
        attribute.parse_args_with(|input: ParseStream<'_>| {
            options::parse(input, &["as", "by_name", "name"], errors, &mut read)
        })?;
    }
    Ok(shared)
}

const SET_USAGE: &str = "write assignments to fields: `#[set(customer.id = 7, paid = true)]`";

impl Parse for FieldAssignment {
    fn parse(input: ParseStream<'_>) -> syn::Result<FieldAssignment> {
        let mut place = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![=]) && !input.peek(Token![,]) {
            input.parse::<TokenTree>()?.to_tokens(&mut place);
        }
        if place.is_empty() || input.parse::<Option<Token![=]>>()?.is_none() {
            return Err(input.error(SET_USAGE));
        }
        Ok(FieldAssignment { place, value: input.parse()? })
    }
}

fn parse_sets(attribute: &Attribute) -> syn::Result<Vec<FieldAssignment>> {
    match &attribute.meta {
        Meta::List(list) if !list.tokens.is_empty() => list.parse_args_with(comma_list),
        _ => error(attribute, SET_USAGE),
    }
}
