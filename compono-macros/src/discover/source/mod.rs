//! The crates and modules that discovery reads. A module's file is read when something first needs it.

pub(crate) mod attributes;
pub(crate) mod items;
mod lexing;
mod macros;

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use items::{Import, Item, ItemKind, Visibility};
use lexing::lex;
use proc_macro2::{TokenStream, TokenTree};

use super::Reason;
use super::locate::{Locator, Package};
use crate::syntax::is_word;

pub(crate) type ModuleId = usize;

/// How deep modules, and `include!`s, may nest. Only a cycle of `#[path]`s comes near it.
const MAX_DEPTH: usize = 64;

pub(crate) struct Crate {
    pub(crate) package: Package,
    pub(crate) root: ModuleId,
    pub(crate) name: String,
    /// Whether the calling crate can write `name`.
    pub(crate) is_direct: bool,
    /// Its own index if it is direct, and else those of the direct crates which re-export some of it.
    pub(crate) reached_through: Vec<usize>,
    pub(crate) stated_features: Option<Vec<String>>,
}

pub(crate) struct Module {
    pub(crate) krate: usize,
    pub(crate) parent: Option<ModuleId>,
    pub(crate) name: String,
    pub(crate) file: PathBuf,
    /// Its tokens, if it has no file of its own.
    inline: Option<TokenStream>,
    /// Where its children's files are.
    pub(crate) folder: PathBuf,
    items: Option<Result<Rc<[Rc<Item>]>, Reason>>,
    scope: Option<Rc<Scope>>,
    children: HashMap<*const Item, ModuleId>,
}

/// An item, or one name of a `use`.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) item: Rc<Item>,
    pub(crate) import: Option<Rc<Import>>,
}

/// A module's items by what they are for, whether or not they are compiled.
#[derive(Default)]
pub(crate) struct Scope {
    /// The named ones, in the order written.
    pub(crate) entries: Vec<(String, Entry)>,
    by_name: HashMap<String, Vec<Entry>>,
    pub(crate) impls: Vec<Rc<Item>>,
    pub(crate) macro_calls: Vec<Rc<Item>>,
}

impl Scope {
    /// `*` gives the globs.
    pub(crate) fn named(&self, name: &str) -> &[Entry] {
        self.by_name.get(name).map_or(&[], |entries| entries)
    }
}

pub(crate) struct Sources {
    pub(crate) locator: Locator,
    /// The calling crate is first.
    pub(crate) crates: Vec<Crate>,
    pub(crate) modules: Vec<Module>,
}

impl Default for Sources {
    fn default() -> Sources {
        let mut sources = Sources { locator: Locator::new(), crates: Vec::new(), modules: Vec::new() };
        sources.open(sources.locator.own(), "crate", None);
        sources
    }
}

impl Sources {
    /// The root of a crate, which is added if it is new. `exporter` is given if the caller has it only as a re-export.
    pub(crate) fn open(&mut self, package: Package, name: &str, exporter: Option<ModuleId>) -> ModuleId {
        let is_direct = exporter.is_none();
        let mut reached_through =
            exporter.map_or(vec![self.crates.len()], |module| self.crate_of(module).reached_through.clone());
        if let Some(known) = self.crates.iter_mut().find(|known| known.package.is(&package)) {
            reached_through.retain(|other| !is_direct && !known.is_direct && !known.reached_through.contains(other));
            known.reached_through.append(&mut reached_through);
            return known.root;
        }
        let file = package.root_file().clone();
        let root = self.add_module(self.crates.len(), None, name, file.with_file_name(""), file, None);
        self.crates.push(Crate {
            package,
            root,
            name: name.to_owned(),
            is_direct,
            reached_through,
            stated_features: None,
        });
        root
    }

    fn add_module(
        &mut self,
        krate: usize,
        parent: Option<ModuleId>,
        name: &str,
        folder: PathBuf,
        file: PathBuf,
        inline: Option<TokenStream>,
    ) -> ModuleId {
        let (name, children) = (name.to_owned(), HashMap::new());
        self.modules.push(Module { krate, parent, name, file, inline, folder, items: None, scope: None, children });
        self.modules.len() - 1
    }

    pub(crate) fn crate_of(&self, module: ModuleId) -> &Crate {
        &self.crates[self.modules[module].krate]
    }

    /// The module, then each one around it.
    pub(crate) fn ancestry(&self, module: ModuleId) -> Vec<ModuleId> {
        std::iter::successors(Some(module), |module| self.modules[*module].parent).collect()
    }

    /// Whether an item of `owner` with this visibility can be used in the module `user`.
    pub(crate) fn is_visible(&self, visibility: &Visibility, owner: ModuleId, user: ModuleId) -> bool {
        let Visibility::Within(path) = visibility else { return true };
        let (around, supers) = (self.ancestry(owner), path.iter().filter(|segment| *segment == "super").count());
        // The path leads to one of the modules around the item, so its length is enough.
        let steps_up = match path.first().map(String::as_str) {
            Some("crate") => around.len().saturating_sub(path.len()),
            _ => supers,
        };
        around.get(steps_up).is_some_and(|limit| self.ancestry(user).contains(limit))
    }

    /// False also if that is not known.
    pub(crate) fn is_compiled(&self, module: ModuleId, item: &Item) -> bool {
        matches!(self.attributes(module, &item.attributes), Ok(Some(_)))
    }

    /// The module that a `mod` item declares, or `None` if it is not compiled.
    pub(crate) fn child(&mut self, parent: ModuleId, item: &Rc<Item>) -> Result<Option<ModuleId>, Reason> {
        let Module { krate, file, inline, folder, children, .. } = &self.modules[parent];
        if let Some(known) = children.get(&Rc::as_ptr(item)) {
            return Ok(Some(*known));
        }
        let attributes = match self.attributes(parent, &item.attributes) {
            Ok(None) => return Ok(None),
            attributes => attributes,
        };
        let path = attributes.iter().flatten().find_map(|attributes| attributes.get("path")?.text());
        let own_folder = match &path {
            Some(path) if inline.is_none() => file.with_file_name(path),
            Some(path) => folder.join(path),
            None => folder.join(&item.name),
        };
        let (folder, file) = match (item.body(), path) {
            (Some(_), _) => (own_folder, file.clone()),
            (None, Some(_)) => (own_folder.with_file_name(""), own_folder),
            (None, None) if own_folder.with_extension("rs").is_file() => {
                (own_folder.clone(), own_folder.with_extension("rs"))
            }
            (None, None) => (own_folder.clone(), own_folder.join("mod.rs")),
        };
        if let Err(unknown) = attributes {
            let was_compiled = self.crates[*krate].package.was_compiled(&file).filter(|_| item.body().is_none());
            if !was_compiled.ok_or(unknown)? {
                return Ok(None);
            }
        }
        if self.ancestry(parent).len() > MAX_DEPTH {
            return Err(format!("modules are nested over {MAX_DEPTH} deep").into());
        }
        let child =
            self.add_module(*krate, Some(parent), &item.name, folder, file, item.body().map(|body| body.stream()));
        self.modules[parent].children.insert(Rc::as_ptr(item), child);
        Ok(Some(child))
    }

    /// The module's children that are compiled.
    pub(crate) fn children(&mut self, module: ModuleId) -> Vec<ModuleId> {
        let Ok(scope) = self.scope(module) else { return Vec::new() };
        let declared = scope.entries.iter().filter(|(_, entry)| entry.item.kind == ItemKind::Module);
        declared.filter_map(|(_, entry)| self.child(module, &entry.item).ok().flatten()).collect()
    }

    /// Those of its children whose text has this word. Finding it is much faster than splitting them into items.
    pub(crate) fn children_mentioning(&mut self, module: ModuleId, word: &str) -> Vec<ModuleId> {
        let mut children = self.children(module);
        children.retain(|child| {
            let Module { inline, items, file, .. } = &self.modules[*child];
            inline.is_some() || items.is_some() || std::fs::read_to_string(file).is_ok_and(|text| text.contains(word))
        });
        children
    }

    fn written_items(&mut self, module: ModuleId) -> Result<Rc<[Rc<Item>]>, Reason> {
        if let Some(items) = &self.modules[module].items {
            return items.clone();
        }
        let Module { file, inline, .. } = &self.modules[module];
        let items = inline.clone().map_or_else(|| lex(file), Ok).and_then(|tokens| {
            let (inner, items) = items::split(tokens);
            let is_compiled = self.attributes(module, &inner)?.is_some();
            Ok(items.into_iter().filter(|_| is_compiled).map(Rc::new).collect())
        });
        self.modules[module].items.insert(items).clone()
    }

    pub(crate) fn scope(&mut self, module: ModuleId) -> Result<Rc<Scope>, Reason> {
        if let Some(scope) = &self.modules[module].scope {
            return Ok(scope.clone());
        }
        let mut scope = Scope::default();
        for item in self.written_items(module)?.iter() {
            self.add_item(module, item.clone(), &mut scope, 0);
        }
        for (name, entry) in &scope.entries {
            scope.by_name.entry(name.clone()).or_default().push(entry.clone());
        }
        Ok(self.modules[module].scope.insert(Rc::new(scope)).clone())
    }

    fn add_item(&mut self, module: ModuleId, item: Rc<Item>, scope: &mut Scope, depth: usize) {
        match item.kind {
            ItemKind::Impl => scope.impls.push(item),
            ItemKind::Const if item.name == "_" => {
                let [.., TokenTree::Group(block), _] = &*item.tokens else { return };
                let impls = items::split(block.stream()).1.into_iter().filter(|inner| inner.kind == ItemKind::Impl);
                scope.impls.extend(impls.map(|inner| {
                    Rc::new(Item { attributes: [&inner.attributes[..], &item.attributes].concat(), ..inner })
                }));
            }
            ItemKind::Use | ItemKind::ExternCrate => {
                for import in items::imports(&item) {
                    scope
                        .entries
                        .push((import.name.clone(), Entry { item: item.clone(), import: Some(Rc::new(import)) }));
                }
            }
            ItemKind::MacroCall if depth < MAX_DEPTH => {
                match self.included_items(module, &item).or_else(|| self.conditional_items(module, &item)) {
                    Some(inside) => {
                        inside.into_iter().for_each(|item| self.add_item(module, Rc::new(item), scope, depth + 1))
                    }
                    None => scope.macro_calls.push(item),
                }
            }
            ItemKind::Trait => {
                let has_variant = item
                    .attributes
                    .iter()
                    .any(|attribute| attribute.stream().into_iter().take(4).any(|token| is_word(&token, "make")));
                let attributes = has_variant.then(|| self.attributes(module, &item.attributes).ok()?).flatten();
                if let Some(name) = attributes.and_then(|attributes| attributes.variant_name()) {
                    scope.entries.push((
                        name.clone(),
                        Entry { item: Rc::new(Item { name, ..Item::clone(&item) }), import: None },
                    ));
                }
                scope.entries.push((item.name.clone(), Entry { item, import: None }));
            }
            ItemKind::Function | ItemKind::MacroCall | ItemKind::MacroRules | ItemKind::Other => {}
            _ => scope.entries.push((item.name.clone(), Entry { item, import: None })),
        }
    }

    fn included_items(&self, module: ModuleId, call: &Item) -> Option<Vec<Item>> {
        let body = call.body().filter(|_| call.name == "include" && self.is_compiled(module, call))?;
        let path = syn::parse2::<syn::LitStr>(body.stream()).ok()?.value();
        Some(items::split(lex(&self.modules[module].file.with_file_name(path)).ok()?).1)
    }
}
