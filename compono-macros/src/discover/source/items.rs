//! Splits a module, trait or `impl` into its items, without parsing them.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::syntax::{is_punct, is_word, unraw};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ItemKind {
    Module,
    Struct,
    Enum,
    Union,
    Trait,
    Alias,
    Const,
    Function,
    Impl,
    Use,
    ExternCrate,
    MacroCall,
    MacroRules,
    Other,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Visibility {
    Public,
    /// Within the module at this path: `self` for a private item.
    Within(Vec<String>),
}

#[derive(Clone)]
pub(crate) struct Item {
    /// What is inside each `#[..]`.
    pub(crate) attributes: Vec<Group>,
    pub(crate) visibility: Visibility,
    pub(crate) kind: ItemKind,
    /// For a macro call, the macro's.
    pub(crate) name: String,
    /// All that follows the visibility.
    pub(crate) tokens: Vec<TokenTree>,
}

impl Item {
    /// The group that it ends in, before any `;`.
    pub(crate) fn body(&self) -> Option<&Group> {
        match &*self.tokens {
            [.., TokenTree::Group(body)] => Some(body),
            [.., TokenTree::Group(body), _] if self.kind == ItemKind::MacroCall => Some(body),
            _ => None,
        }
    }

    pub(crate) fn parse<T: syn::parse::Parse>(&self) -> Option<T> {
        syn::parse2(self.tokens.iter().cloned().collect()).ok()
    }

    /// Parses it with nothing between its braces.
    pub(crate) fn parse_head<T: syn::parse::Parse>(&self) -> Option<T> {
        let head = &self.tokens[..self.tokens.len() - 1];
        syn::parse2(quote!(#(#head)* {})).ok()
    }

    pub(crate) fn members(&self) -> Vec<Item> {
        self.body().map_or(Vec::new(), |body| split(body.stream()).1)
    }
}

pub(crate) fn words(tokens: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    for token in tokens {
        if let TokenTree::Ident(word) = token {
            words.push(unraw(&word));
        }
    }
    words
}

impl Visibility {
    /// Reads one from the start of `tokens`, and returns it with its length.
    pub(crate) fn read(tokens: &[TokenTree]) -> (Visibility, usize) {
        match tokens {
            [first, TokenTree::Group(path), ..]
                if is_word(first, "pub") && path.delimiter() == Delimiter::Parenthesis =>
            {
                (Visibility::Within(words(path.stream()).into_iter().filter(|word| word != "in").collect()), 2)
            }
            [first, ..] if is_word(first, "pub") => (Visibility::Public, 1),
            _ => (Visibility::Within(vec!["self".to_owned()]), 0),
        }
    }
}

/// The inner attributes and the items.
pub(crate) fn split(tokens: TokenStream) -> (Vec<Group>, Vec<Item>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut inner, mut items, mut attributes, mut rest) = (Vec::new(), Vec::new(), Vec::new(), &*tokens);
    loop {
        rest = match rest {
            [] => return (inner, items),
            [TokenTree::Punct(_), TokenTree::Group(attribute), after @ ..] => {
                attributes.push(attribute.clone());
                after
            }
            [TokenTree::Punct(_), TokenTree::Punct(_), TokenTree::Group(attribute), after @ ..] => {
                inner.push(attribute.clone());
                after
            }
            [semicolon, after @ ..] if is_punct(semicolon, ';') => after,
            _ => {
                let (visibility, start) = Visibility::read(rest);
                let (kind, name) = classify(&rest[start..]);
                let end = start + length(&rest[start..], kind);
                let (attributes, tokens) = (std::mem::take(&mut attributes), rest[start..end].to_vec());
                items.push(Item { attributes, visibility, kind, name, tokens });
                &rest[end.max(1)..]
            }
        };
    }
}

fn classify(tokens: &[TokenTree]) -> (ItemKind, String) {
    let word = |at: usize| if let Some(TokenTree::Ident(word)) = tokens.get(at) { unraw(word) } else { String::new() };
    let is_at = |at: usize, wanted| tokens.get(at).is_some_and(|token| is_punct(token, wanted));
    for (at, token) in tokens.iter().enumerate() {
        let kind = match &*word(at) {
            "macro_rules" if is_at(at + 1, '!') => return (ItemKind::MacroRules, word(at + 2)),
            name if is_at(at + 1, '!') && name != "impl" => return (ItemKind::MacroCall, name.to_owned()),
            "mod" => ItemKind::Module,
            "struct" => ItemKind::Struct,
            "enum" => ItemKind::Enum,
            "union" => ItemKind::Union,
            "trait" => ItemKind::Trait,
            "type" => ItemKind::Alias,
            "fn" => ItemKind::Function,
            "impl" => ItemKind::Impl,
            "use" => ItemKind::Use,
            "static" => ItemKind::Other,
            "const" if is_at(at + 2, ':') => ItemKind::Const,
            "extern" if word(at + 1) == "crate" => ItemKind::ExternCrate,
            _ if matches!(token, TokenTree::Group(_)) => break,
            _ => continue,
        };
        return (kind, word(at + 1));
    }
    (ItemKind::Other, String::new())
}

fn length(tokens: &[TokenTree], kind: ItemKind) -> usize {
    let needs_semicolon = matches!(kind, ItemKind::Use | ItemKind::Const | ItemKind::Alias)
        || kind == ItemKind::Other && tokens.first().is_some_and(|first| is_word(first, "static"));
    let mut angle_depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => return at + 1,
                '<' => angle_depth += 1,
                '>' if at > 0 && !is_punct(&tokens[at - 1], '-') => angle_depth -= 1,
                _ => {}
            },
            TokenTree::Group(group)
                if !needs_semicolon && angle_depth <= 0 && group.delimiter() == Delimiter::Brace =>
            {
                return at + 1;
            }
            _ => {}
        }
    }
    tokens.len()
}

/// One name that a `use` or `extern crate` brings in.
pub(crate) struct Import {
    /// An absolute path starts with an empty segment.
    pub(crate) path: Vec<String>,
    /// `*` for a glob.
    pub(crate) name: String,
}

pub(crate) fn imports(item: &Item) -> Vec<Import> {
    let mut found = Vec::new();
    match item.kind {
        ItemKind::Use => read_tree(&item.tokens[1..], Vec::new(), &mut found),
        _ if item.tokens.get(2).is_some_and(|name| is_word(name, "self")) => {
            read_tree(&item.tokens[3..], vec!["crate".to_owned()], &mut found);
        }
        _ => read_tree(&item.tokens[2..], vec![String::new()], &mut found),
    }
    found
}

fn read_tree(tokens: &[TokenTree], mut path: Vec<String>, found: &mut Vec<Import>) {
    let mut alias = None;
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(_) if at > 0 && is_word(&tokens[at - 1], "as") => {
                alias = words(token.clone().into()).pop()
            }
            TokenTree::Ident(word) if word == "as" || word == "self" && !path.is_empty() => {}
            TokenTree::Ident(word) => path.push(unraw(word)),
            TokenTree::Group(group) => {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                let branches = inside.split(|token| is_punct(token, ',')).filter(|branch| !branch.is_empty());
                return branches.for_each(|branch| read_tree(branch, path.clone(), found));
            }
            _ if is_punct(token, '*') => alias = Some("*".to_owned()),
            _ if is_punct(token, ':') && path.is_empty() => path.push(String::new()),
            _ => {}
        }
    }
    if let Some(name) = alias.or(path.last().cloned()) {
        found.push(Import { path, name });
    }
}
