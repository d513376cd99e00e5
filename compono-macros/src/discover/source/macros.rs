//! What can be told about a macro call among a module's items, without expanding it.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::items::{Item, ItemKind, Visibility, split};
use super::{ModuleId, Sources};
use crate::syntax::{is_punct, is_word};

/// A type or trait that a macro call seems to declare.
pub(crate) struct Declared {
    pub(crate) name: String,
    /// Whether it is a struct or enum with no parameters.
    pub(crate) is_plain_type: bool,
}

impl Sources {
    /// The items inside a call that only puts conditions on them, such as `cfg_if!`, each with its conditions.
    pub(super) fn conditional_items(&mut self, module: ModuleId, call: &Item) -> Option<Vec<Item>> {
        let (body, mut items) = (call.body()?.stream(), Vec::new());
        let mut add = |tokens: TokenStream, conditions: &[Group]| {
            for mut item in split(tokens).1 {
                item.attributes.extend(conditions.iter().chain(&call.attributes).cloned());
                items.push(item);
            }
        };
        if call.name != "cfg_if" {
            add(body, &item_conditions(&*self.macro_rules(module, &call.name)?)?);
            return Some(items);
        }
        let (mut earlier, mut own) = (Vec::new(), None);
        for token in body {
            match token {
                TokenTree::Group(condition) if condition.delimiter() == Delimiter::Bracket => {
                    own = condition.stream().into_iter().nth(1);
                }
                TokenTree::Group(branch) => {
                    let holds = own.take().map_or(quote!(all()), |own| quote!(all #own));
                    add(
                        branch.stream(),
                        &[Group::new(Delimiter::Bracket, quote!(cfg(all(#holds, not(any(#(#earlier),*))))))],
                    );
                    earlier.push(holds);
                }
                _ => {}
            }
        }
        Some(items)
    }

    /// The definition of a `macro_rules!`, in this module, one around it, or one of theirs that has `#[macro_use]`.
    fn macro_rules(&mut self, module: ModuleId, name: &str) -> Option<Rc<Item>> {
        let mut pending = self.ancestry(module);
        pending.reverse();
        while let Some(module) = pending.pop() {
            for item in self.written_items(module).ok()?.iter() {
                let is_used = || item.attributes.iter().any(|attribute| attribute.stream().to_string() == "macro_use");
                match item.kind {
                    ItemKind::MacroRules if item.name == name && self.is_compiled(module, item) => {
                        return Some(item.clone());
                    }
                    ItemKind::Module if is_used() || item.name == "macros" => {
                        pending.extend(self.child(module, item).ok().flatten());
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// Whether the macro's definition has an `impl<T> .. for T`.
    pub(crate) fn writes_blanket_impl(&mut self, module: ModuleId, call: &Item) -> bool {
        let text =
            self.macro_rules(module, &call.name).and_then(|rules| Some(rules.body()?.to_string())).unwrap_or_default();
        let words = Vec::from_iter(
            text.split(|c: char| !c.is_alphanumeric() && !"_$<&".contains(c)).filter(|word| !word.is_empty()),
        );
        let text = words.join(" ").replace("impl <", "impl<").replace("< ", "<") + " ";
        text.split("impl<").skip(1).any(|block| {
            let parameter = block.split(' ').next().unwrap_or_default();
            block.split_once(" for ").is_some_and(|(_, ty)| ty.starts_with(&format!("{parameter} ")))
        })
    }

    /// The public types and traits that `call` declares: those written out in it, or else its first argument, if the
    /// macro's definition declares one by a name that it is given.
    pub(crate) fn declared_by(&mut self, module: ModuleId, call: &Item) -> Vec<Declared> {
        let (mut declared, Some(body)) = (Vec::new(), call.body()) else { return Vec::new() };
        let items = split(body.stream()).1;
        for item in &items {
            let is_type = matches!(item.kind, ItemKind::Struct | ItemKind::Enum);
            if (is_type || matches!(item.kind, ItemKind::Trait | ItemKind::Alias))
                && item.visibility == Visibility::Public
                && self.is_compiled(module, item)
            {
                let is_generic = item.tokens.get(2).is_some_and(|next| is_punct(next, '<'));
                declared.push(Declared { name: item.name.clone(), is_plain_type: is_type && !is_generic });
            }
        }
        if let (Some(TokenTree::Ident(name)), true) =
            (items.first().and_then(|item| item.tokens.first()), declared.is_empty())
            && name.to_string().starts_with(char::is_uppercase)
        {
            let text = self.macro_rules(module, &call.name).and_then(|rules| Some(rules.body()?.to_string()));
            let text = text.map(|text| text.split_whitespace().collect::<String>());
            let declares = |keyword: &str| {
                let after = text.as_ref()?.split_once(keyword)?.1;
                Some(!after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with(['<', '$']))
            };
            let is_plain_type = declares("pubstruct$").or_else(|| declares("pubenum$"));
            // Of another crate's macro, only the name says anything.
            let may_declare = text.is_none() && !call.name.contains("impl");
            if is_plain_type.is_some() || may_declare || declares("pubtrait$").or(declares("pubtype$")).is_some() {
                declared.push(Declared { name: name.to_string(), is_plain_type: is_plain_type == Some(true) });
            }
        }
        declared
    }
}

/// The attributes in a macro of the form `($($item:item)*) => { $(#[cfg(..)] $item)* }`.
fn item_conditions(rules: &Item) -> Option<Vec<Group>> {
    let trees = |group: &Group| group.stream().into_iter().collect::<Vec<_>>();
    let rule = trees(rules.body()?);
    let ([TokenTree::Group(pattern), _, _, TokenTree::Group(output)]
    | [TokenTree::Group(pattern), _, _, TokenTree::Group(output), _]) = &*rule
    else {
        return None;
    };
    let ([_, TokenTree::Group(matched), _], [_, TokenTree::Group(repeated), _]) = (&*trees(pattern), &*trees(output))
    else {
        return None;
    };
    let (repeated, is_item) = (trees(repeated), matches!(&*trees(matched), [_, _, _, kind] if is_word(kind, "item")));
    let [attributes @ .., _, TokenTree::Ident(_)] = &*repeated else { return None };
    let read = |pair: &[TokenTree]| match pair {
        [hash, TokenTree::Group(attribute)] if is_punct(hash, '#') => Some(attribute.clone()),
        _ => None,
    };
    attributes.chunks(2).map(read).collect::<Option<_>>().filter(|_| is_item)
}
