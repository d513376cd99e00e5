//! Evaluates `cfg` and `cfg_attr` as the crate that is read was compiled.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;

use super::items::words;
use super::{ModuleId, Sources};
use crate::discover::Reason;
use crate::syntax::{is_punct, unraw};

pub(crate) struct Attribute {
    pub(crate) path: Vec<String>,
    /// What is in its parentheses, or after its `=`.
    pub(crate) arguments: TokenStream,
}

/// An item's attributes, other than documentation and conditions.
#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) list: Vec<Attribute>,
    pub(crate) is_hidden: bool,
}

impl Attributes {
    pub(crate) fn get(&self, name: &str) -> Option<&Attribute> {
        self.list.iter().find(|attribute| attribute.name() == name)
    }

    /// The second trait of `#[trait_variant::make(Name: Send)]`.
    pub(crate) fn variant_name(&self) -> Option<String> {
        crate::double::variant_name(self.get("make")?.arguments.clone()).map(|name| unraw(&name))
    }

    pub(crate) fn derives(&self, name: &str) -> bool {
        let mut derives = self.list.iter().filter(|attribute| attribute.name() == "derive");
        derives.any(|derive| derive.mentions(name))
    }
}

impl Attribute {
    fn read(tokens: &[TokenTree]) -> Attribute {
        let end = tokens.iter().position(|token| matches!(token, TokenTree::Group(_)) || is_punct(token, '='));
        let (path, rest) = tokens.split_at(end.unwrap_or(tokens.len()));
        let arguments = match rest {
            [TokenTree::Group(group)] => group.stream(),
            [_, value @ ..] => value.iter().cloned().collect(),
            [] => TokenStream::new(),
        };
        let path =
            path.iter().filter_map(|token| if let TokenTree::Ident(word) = token { Some(unraw(word)) } else { None });
        Attribute { path: path.collect(), arguments }
    }

    pub(crate) fn name(&self) -> &str {
        self.path.last().map_or("", |name| name)
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        words(self.arguments.clone()).iter().any(|found| found == word)
    }

    pub(crate) fn text(&self) -> Option<String> {
        Some(syn::parse2::<syn::LitStr>(self.arguments.clone()).ok()?.value())
    }

    fn parts(&self) -> Vec<Attribute> {
        let tokens: Vec<TokenTree> = self.arguments.clone().into_iter().collect();
        tokens.split(|token| is_punct(token, ',')).filter(|part| !part.is_empty()).map(Attribute::read).collect()
    }
}

impl Sources {
    /// The attributes of an item, or `None` if it is not compiled. The error says why that is not known.
    pub(crate) fn attributes(&self, module: ModuleId, written: &[Group]) -> Result<Option<Attributes>, Reason> {
        self.evaluate_all(module, written.iter().map(Group::stream).collect())
    }

    /// The same for a field, variant or parameter. It also takes the attributes off.
    pub(crate) fn take_attributes(
        &self,
        module: ModuleId,
        written: &mut Vec<syn::Attribute>,
    ) -> Result<Option<Attributes>, Reason> {
        let is_text = |attribute: &syn::Attribute| matches!(attribute.meta, syn::Meta::NameValue(_));
        let others = std::mem::take(written).into_iter().filter(|attribute| !is_text(attribute));
        self.evaluate_all(module, others.map(|attribute| attribute.meta.into_token_stream()).collect())
    }

    fn evaluate_all(&self, module: ModuleId, written: Vec<TokenStream>) -> Result<Option<Attributes>, Reason> {
        let (mut found, mut pending, mut unknown) = (Attributes::default(), Vec::new(), None);
        for tokens in written.into_iter().rev() {
            let tokens: Vec<TokenTree> = tokens.into_iter().collect();
            let is_documentation =
                matches!(&*tokens, [TokenTree::Ident(name), TokenTree::Punct(_), ..] if name == "doc");
            pending.extend((!is_documentation).then(|| Attribute::read(&tokens)));
        }
        while let Some(attribute) = pending.pop() {
            match attribute.name() {
                "cfg" => match self.all_hold(module, &attribute.parts(), true) {
                    Ok(true) => {}
                    Ok(false) => return Ok(None),
                    Err(reason) => unknown = Some(reason),
                },
                "cfg_attr" => {
                    let mut parts = attribute.parts();
                    // Finding a platform's options starts a process, which these are not worth.
                    let matters = |part: &Attribute| !["doc", "allow", "inline", "repr"].contains(&part.name());
                    if parts.iter().skip(1).any(matters) && self.holds(module, &parts.remove(0)).unwrap_or(false) {
                        pending.extend(parts.into_iter().rev());
                    }
                }
                "doc" => found.is_hidden |= attribute.mentions("hidden"),
                _ => found.list.push(attribute),
            }
        }
        unknown.map_or(Ok(Some(found)), Err)
    }

    /// Whether every predicate is `wanted`. One that is not decides, even if others are unknown.
    fn all_hold(&self, module: ModuleId, predicates: &[Attribute], wanted: bool) -> Result<bool, Reason> {
        let mut result = Ok(true);
        for predicate in predicates {
            match self.holds(module, predicate) {
                Ok(value) if value != wanted => return Ok(false),
                Ok(_) => {}
                unknown => result = unknown,
            }
        }
        result
    }

    fn holds(&self, module: ModuleId, predicate: &Attribute) -> Result<bool, Reason> {
        let (name, krate) = match predicate.name() {
            "all" => return self.all_hold(module, &predicate.parts(), true),
            "any" => return Ok(!self.all_hold(module, &predicate.parts(), false)?),
            "not" => return self.all_hold(module, &predicate.parts(), false),
            name @ ("true" | "false") => return Ok(name == "true"),
            name => (name, self.crate_of(module)),
        };
        let value = predicate.text();
        if let (Some(stated), "feature", Some(feature)) = (&krate.stated_features, name, &value) {
            return Ok(stated.contains(feature));
        }
        let is_set = self.locator.has_cfg(&krate.package, name, value.as_deref());
        Ok(is_set.ok_or_else(|| match (name, value) {
            ("feature", Some(feature)) => format!(
                "it depends on feature `{feature}` of `{}`, whose features cannot be found out; list those that are on \
                 in `features(..)`",
                krate.name
            ),
            _ => format!("it depends on `cfg({name})`, which is not known for `{}`", krate.name),
        })?)
    }
}
