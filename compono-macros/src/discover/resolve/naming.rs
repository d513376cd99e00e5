//! Finds a path by which the caller can name a definition.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::{Definition, ItemRef, Namespace, Resolver, Search};
use crate::discover::Reason;
use crate::discover::locate::missing_dependency;
use crate::discover::source::ModuleId;
use crate::discover::source::items::ItemKind;

#[derive(Clone, PartialEq, Eq, Hash)]
enum DefinitionId {
    Module(ModuleId),
    Item(usize),
    MacroMade(ModuleId, String),
}

/// Each definition keeps its first path, so that equal types are written alike.
#[derive(Default)]
pub(super) struct Names {
    paths: HashMap<DefinitionId, Result<Vec<String>, Reason>>,
    definitions: HashMap<Vec<String>, Definition>,
    /// For each crate that was searched whole, the shortest path to all that it exports.
    exports: HashMap<usize, HashMap<DefinitionId, Vec<String>>>,
}

fn id(definition: &Definition) -> Option<DefinitionId> {
    Some(match definition {
        Definition::Module(module) => DefinitionId::Module(*module),
        Definition::Item(item) => DefinitionId::Item(item.id()),
        Definition::MacroMade(made) => DefinitionId::MacroMade(made.module, made.name.clone()),
        _ => return None,
    })
}

impl Names {
    pub(super) fn remember(&mut self, definition: &Definition, path: Vec<String>) {
        if let Some(id) = id(definition).filter(|id| !matches!(self.paths.get(id), Some(Ok(_)))) {
            self.definitions.insert(path.clone(), definition.clone());
            self.paths.insert(id, Ok(path));
        }
    }
}

impl Resolver {
    /// The definition that [`public_path`](Self::public_path) gave this path for.
    pub(crate) fn at_public_path(&self, path: &[String]) -> Option<&Definition> {
        self.names.definitions.get(path)
    }

    /// A stand-in for the path of an item that the caller cannot name.
    pub(super) fn private_path(&mut self, item: &ItemRef) -> Vec<String> {
        let path = vec![format!("__private{}", item.module), item.item.name.clone()];
        self.names.definitions.insert(path.clone(), Definition::Item(item.clone()));
        path
    }

    /// An absolute path, whose first segment is a crate's name or `crate`.
    pub(crate) fn public_path(&mut self, definition: &Definition) -> Result<Vec<String>, Reason> {
        let id = match definition {
            Definition::Std(path) => return Ok([&["std".to_owned()], &path[..]].concat()),
            Definition::Primitive(name) => return Ok(["std", "primitive", name].map(str::to_owned).to_vec()),
            Definition::Unread(path) => return Ok(path.clone()),
            _ => id(definition).ok_or("")?,
        };
        if let Some(known) = self.names.paths.get(&id) {
            return known.clone();
        }
        let (owner, name) = match definition {
            Definition::Item(item) => (Some(item.module), item.item.name.clone()),
            Definition::MacroMade(made) => (Some(made.module), made.name.clone()),
            Definition::Module(module) => {
                (self.sources.modules[*module].parent, self.sources.modules[*module].name.clone())
            }
            _ => return Err(Reason::default()),
        };
        let home = if let Definition::Module(module) = definition { *module } else { owner.unwrap_or_default() };
        let krate = self.sources.crate_of(home);
        let reason = match krate.is_direct {
            true => format!("`{name}` is private").into(),
            false => missing_dependency(&krate.name, Some(&krate.package)),
        };
        let own_root = (krate.is_direct && owner.is_none()).then(|| vec![name.clone()]);
        if let Definition::Item(ItemRef { module, item }) = definition
            && !self.sources.is_visible(&item.visibility, *module, self.caller)
        {
            return Err(format!("`{name}` is private").into());
        }
        // Also ends a cycle of modules that re-export each other.
        self.names.paths.insert(id.clone(), Err(reason.clone()));
        let nearby = own_root.or_else(|| self.path_nearby(definition, owner, &name));
        // A module is named only on the way to an item, which has other ways.
        let is_module = matches!(definition, Definition::Module(_));
        let path = nearby.or_else(|| (!is_module).then(|| self.exported_path(&id, home)).flatten()).ok_or(reason)?;
        self.names.remember(definition, path);
        self.names.paths[&id].clone()
    }

    /// Looks in the definition's own module, in those around it, and at the roots of the crates that re-export it.
    fn path_nearby(&mut self, definition: &Definition, owner: Option<ModuleId>, name: &str) -> Option<Vec<String>> {
        let mut candidates = owner.map_or(Vec::new(), |owner| self.sources.ancestry(owner));
        let home = if let Definition::Module(module) = definition { *module } else { owner? };
        candidates.extend(self.sources.crate_of(home).reached_through.iter().map(|at| self.sources.crates[*at].root));
        let is_constant = matches!(definition, Definition::Item(item) if item.item.kind == ItemKind::Const);
        let namespace = if is_constant { Namespace::Constants } else { Namespace::Types };
        candidates.into_iter().find_map(|module| {
            let mut path = self.public_path(&Definition::Module(module)).ok()?;
            path.push(name.to_owned());
            (self.exported(module, name, namespace).as_ref() == Some(definition)).then_some(path)
        })
    }

    /// What the caller gets by writing `module::name`.
    fn exported(&mut self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Definition> {
        self.member_by(module, self.caller, Search { is_exact: true, ..Search::new(name, namespace) }).ok()?
    }

    /// Searches the whole of the definition's crate, or of those that re-export that crate.
    fn exported_path(&mut self, id: &DefinitionId, home: ModuleId) -> Option<Vec<String>> {
        self.sources.crate_of(home).reached_through.clone().into_iter().find_map(|krate| {
            if let Entry::Vacant(place) = self.names.exports.entry(krate) {
                place.insert(HashMap::new());
                let exports = self.all_exports(krate);
                self.names.exports.insert(krate, exports);
            }
            self.names.exports[&krate].get(id).cloned()
        })
    }

    fn all_exports(&mut self, krate: usize) -> HashMap<DefinitionId, Vec<String>> {
        let (mut exports, krate) = (HashMap::new(), &self.sources.crates[krate]);
        let (mut modules, mut next) = (vec![(krate.root, vec![krate.name.clone()])], 0);
        while let Some((module, path)) = modules.get(next).cloned() {
            for (name, definition) in self.exports_of(module) {
                let (path, Some(id)) = ([&path[..], &[name]].concat(), id(&definition)) else { continue };
                if let (Definition::Module(child), false) = (definition, exports.contains_key(&id)) {
                    modules.push((child, path.clone()));
                }
                exports.entry(id).or_insert(path);
            }
            next += 1;
        }
        exports
    }

    /// The types, traits and modules that the caller gets from `module::*`.
    pub(crate) fn exports_of(&mut self, module: ModuleId) -> Vec<(String, Definition)> {
        let (mut names, mut sources, mut next) = (Vec::new(), vec![module], 0);
        while let Some(&source) = sources.get(next) {
            for (name, entry) in self.sources.scope(source).iter().flat_map(|scope| &scope.entries) {
                if !self.sources.is_visible(&entry.item.visibility, source, self.caller) {
                    continue;
                } else if name != "*" {
                    names.push(name.clone());
                } else if let Ok(Some(Definition::Module(other))) = self.definition(source, entry, Namespace::Types)
                    && !sources.contains(&other)
                {
                    sources.push(other);
                }
            }
            names.extend(self.macro_made(source).into_iter().map(|made| made.name));
            next += 1;
        }
        let mut seen = HashSet::new();
        names.retain(|name| name != "_" && seen.insert(name.clone()));
        names
            .into_iter()
            .filter_map(|name| Some((name.clone(), self.exported(module, &name, Namespace::Types)?)))
            .collect()
    }
}
