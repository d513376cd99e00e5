//! Finds what a path means where it is written.

mod call_site;
mod naming;
pub(crate) mod qualify;
pub(crate) mod std_names;

use std::collections::HashMap;
use std::rc::Rc;

use super::Reason;
use super::locate::{Dependency, Package, missing_dependency};
use super::source::items::{Import, Item, ItemKind, Visibility};
use super::source::{Entry, ModuleId, Sources};

/// How long a chain of imports may be.
const MAX_IMPORT_DEPTH: usize = 200;

#[derive(Clone)]
pub(crate) struct ItemRef {
    pub(crate) module: ModuleId,
    pub(crate) item: Rc<Item>,
}

impl ItemRef {
    pub(crate) fn id(&self) -> usize {
        Rc::as_ptr(&self.item).addr()
    }
}

impl PartialEq for ItemRef {
    fn eq(&self, other: &ItemRef) -> bool {
        self.id() == other.id()
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct MacroMade {
    pub(crate) module: ModuleId,
    pub(crate) name: String,
    pub(crate) by: String,
    pub(crate) is_plain_type: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Definition {
    Module(ModuleId),
    Item(ItemRef),
    MacroMade(MacroMade),
    /// By its path below `std`.
    Std(Vec<String>),
    Primitive(String),
    /// Something that could not be read, by a path that the calling crate can write.
    Unread(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Types,
    Constants,
}

/// `Ok(None)` if there is no such name, and an error if that cannot be known.
pub(crate) type Lookup = Result<Option<Definition>, Reason>;

#[derive(Default)]
pub(crate) struct Resolver {
    pub(crate) sources: Sources,
    /// The module of the call, or else the root of its crate.
    pub(crate) caller: ModuleId,
    /// `None` while that import is being resolved.
    imports: HashMap<(*const Import, Namespace), Option<Lookup>>,
    import_depth: usize,
    dependencies: HashMap<(usize, String), Lookup>,
    /// Where each dependency that the caller lacks is, by the crate that has it and its name there.
    indirect: HashMap<(usize, String), Option<Package>>,
    compiled: HashMap<*const Item, Result<bool, Reason>>,
    macro_made: HashMap<ModuleId, Vec<MacroMade>>,
    /// Whether the call's own paths are resolved. All other paths have compiled, or will be checked by the compiler.
    pub(crate) has_read_the_call: bool,
    names: naming::Names,
}

/// One search for a name through globs.
struct Search<'a> {
    name: &'a str,
    namespace: Namespace,
    /// Whether to look in macro calls rather than in items.
    is_guess: bool,
    /// Whether two globs that disagree give nothing. That reads every glob's module.
    is_exact: bool,
    visited: Vec<ModuleId>,
    /// Why some glob could not be followed.
    doubt: Option<Reason>,
}

impl Resolver {
    /// What `path` means in `module`. An absolute one starts with an empty segment.
    pub(crate) fn resolve(&mut self, module: ModuleId, path: &[String], namespace: Namespace) -> Lookup {
        let is_absolute = path.first().is_some_and(String::is_empty);
        let Some((first, rest)) = path[usize::from(is_absolute)..].split_first() else { return Ok(None) };
        let start = match &**first {
            "crate" => Some(Definition::Module(self.sources.crate_of(module).root)),
            "self" => Some(Definition::Module(module)),
            "super" => self.sources.modules[module].parent.map(Definition::Module),
            _ if is_absolute => self.external(module, first)?,
            _ => self.in_scope(
                module,
                first,
                if rest.is_empty() { namespace } else { Namespace::Types },
                rest.is_empty(),
            )?,
        };
        let Some(mut found) = start else { return Ok(None) };
        for (at, name) in rest.iter().enumerate() {
            let namespace = if at + 1 == rest.len() { namespace } else { Namespace::Types };
            let Some(next) = self.step(module, found, name, namespace)? else { return Ok(None) };
            found = next;
        }
        Ok(Some(found))
    }

    /// What `name` is inside `owner`, for a path that is written in `user`.
    fn step(&mut self, user: ModuleId, owner: Definition, name: &str, namespace: Namespace) -> Lookup {
        let extended = |path: Vec<String>| [path, vec![name.to_owned()]].concat();
        let owner = match owner {
            Definition::Module(owner) if name == "super" => {
                return Ok(self.sources.modules[owner].parent.map(Definition::Module));
            }
            Definition::Module(owner) => owner,
            Definition::Std(path) => return Ok(Some(Definition::Std(extended(path)))),
            Definition::Unread(path) => return Ok(Some(Definition::Unread(extended(path)))),
            _ => return Ok(None),
        };
        let found = self.member(owner, name, namespace, user);
        let krate = self.sources.modules[owner].krate;
        if krate == self.sources.modules[user].krate || krate == 0 {
            return found;
        }
        // One crate names another's item only by a public path, so that path serves the caller too.
        let Ok(path) = self.public_path(&Definition::Module(owner)).map(extended) else { return found };
        match found {
            Ok(Some(found)) => {
                self.names.remember(&found, path);
                Ok(Some(found))
            }
            _ if self.sources.modules[user].krate != 0 || self.import_depth > 0 || self.has_read_the_call => {
                Ok(Some(Definition::Unread(path)))
            }
            _ => found,
        }
    }

    /// The first segment of a relative path.
    fn in_scope(&mut self, module: ModuleId, name: &str, namespace: Namespace, is_last: bool) -> Lookup {
        let mut search = Search::new(name, namespace);
        if std_names::is_primitive(name) && is_last {
            return Ok(Some(Definition::Primitive(name.to_owned())));
        }
        if let Some((found, _)) = self.explicit(module, name, namespace)? {
            return Ok(Some(found));
        }
        if !name.starts_with(char::is_uppercase)
            && let Some(found) = self.external(module, name)?
        {
            return Ok(Some(found));
        }
        let found = self.search(module, &[module], &mut search)?;
        let found = found.or_else(|| std_names::in_prelude(name).map(Definition::Std));
        if found.is_some() {
            return Ok(found);
        }
        match self.member(module, name, namespace, module) {
            // Before edition 2018, a `use` starts at the crate's root.
            Ok(None) if !is_last => self.external(module, name).and_then(|found| match found {
                None => Ok(self.explicit(self.sources.crate_of(module).root, name, namespace)?.map(|(found, _)| found)),
                found => Ok(found),
            }),
            found => found,
        }
    }

    /// The crate of this name, as `module` sees it.
    fn external(&mut self, module: ModuleId, name: &str) -> Lookup {
        if ["std", "core", "alloc"].contains(&name) {
            return Ok(Some(Definition::Std(Vec::new())));
        }
        let (key, krate) = ((self.sources.modules[module].krate, name.to_owned()), self.sources.crate_of(module));
        if let Some(known) = self.dependencies.get(&key) {
            return known.clone();
        }
        let (package, root) = (krate.package.clone(), krate.root);
        let found = match self.sources.locator.dependency(&package, name) {
            Some(Dependency::Shared(own_name, package)) => {
                Some(Definition::Module(self.sources.open(package, &own_name, None)))
            }
            Some(Dependency::Unreadable(own_name, _))
                if key.0 != 0 || self.import_depth > 0 || self.has_read_the_call =>
            {
                Some(Definition::Unread(vec![own_name]))
            }
            Some(Dependency::Unreadable(_, reason)) => return Err(reason),
            Some(Dependency::Indirect) => {
                let found =
                    self.indirect.entry(key.clone()).or_insert_with(|| self.sources.locator.indirect(&package, name));
                let found = found.clone();
                // Nothing of it can be named unless it is re-exported, so only then is it worth reading.
                match found {
                    Some(found) if self.re_exports(module, name) || self.re_exports(root, name) => {
                        Some(Definition::Module(self.sources.open(found, name, Some(module))))
                    }
                    found => return Err(missing_dependency(name, found.as_ref())),
                }
            }
            // `extern crate a as b` at the root names it everywhere.
            None => {
                let scope = self.sources.scope(root)?;
                let renamed = scope.named(name).iter().find(|entry| entry.item.kind == ItemKind::ExternCrate);
                return renamed.map_or(Ok(None), |entry| self.definition(root, entry, Namespace::Types));
            }
        };
        self.dependencies.insert(key, Ok(found.clone()));
        Ok(found)
    }

    fn re_exports(&mut self, module: ModuleId, dependency: &str) -> bool {
        let starts_there = |import: &Import| {
            import.path.iter().find(|segment| !segment.is_empty()).is_some_and(|first| first == dependency)
        };
        let is_export = |entry: &Entry| {
            entry.item.visibility == Visibility::Public && entry.import.as_deref().is_some_and(starts_there)
        };
        self.sources.scope(module).is_ok_and(|scope| scope.entries.iter().any(|(_, entry)| is_export(entry)))
    }

    /// What `module::name` is, if the module `user` may use it.
    pub(crate) fn member(&mut self, module: ModuleId, name: &str, namespace: Namespace, user: ModuleId) -> Lookup {
        self.member_by(module, user, Search::new(name, namespace))
    }

    fn member_by(&mut self, module: ModuleId, user: ModuleId, mut search: Search<'_>) -> Lookup {
        if let Some(found) = self.search(module, &[user], &mut search)? {
            return Ok(Some(found));
        }
        (search.is_guess, search.visited) = (true, Vec::new());
        match self.search(module, &[user], &mut search)? {
            None => search.doubt.map_or(Ok(None), Err),
            found => Ok(found),
        }
    }

    /// `users` are the module that asks, and each one whose glob led here. The item must be visible to them all.
    fn search(&mut self, module: ModuleId, users: &[ModuleId], search: &mut Search<'_>) -> Lookup {
        if search.visited.contains(&module) || users.len() > MAX_IMPORT_DEPTH {
            return Ok(None);
        }
        search.visited.push(module);
        let is_visible =
            |sources: &Sources, visibility| users.iter().all(|user| sources.is_visible(visibility, module, *user));
        let (explicit, scope) = (self.explicit(module, search.name, search.namespace)?, self.sources.scope(module)?);
        if let Some((found, item)) = &explicit {
            return Ok(is_visible(&self.sources, &item.visibility).then(|| found.clone()));
        }
        if search.is_guess
            && search.namespace == Namespace::Types
            && let Some(made) = self.macro_made(module).into_iter().find(|made| made.name == search.name)
        {
            return Ok(Some(Definition::MacroMade(made)));
        }
        let (mut result, users) = (None, [users, &[module]].concat());
        for glob in scope.named("*") {
            if !is_visible(&self.sources, &glob.item.visibility) {
                continue;
            }
            let found = match self.definition(module, glob, Namespace::Types) {
                Ok(Some(Definition::Module(source))) => self.search(source, &users, search)?,
                Ok(Some(Definition::Std(path))) if std_names::is_in_glob(&path, search.name) => {
                    Some(Definition::Std([path, vec![search.name.to_owned()]].concat()))
                }
                Ok(_) => None,
                Err(reason) => {
                    search.doubt.get_or_insert(reason);
                    None
                }
            };
            match (found, &result) {
                (None, _) => {}
                (found, _) if !search.is_exact => return Ok(found),
                (Some(found), Some(earlier)) if found != *earlier => return Ok(None),
                (found, _) => result = found,
            }
        }
        Ok(result)
    }

    pub(crate) fn macro_made(&mut self, module: ModuleId) -> Vec<MacroMade> {
        if let Some(known) = self.macro_made.get(&module) {
            return known.clone();
        }
        let mut all = Vec::new();
        for call in self.sources.scope(module).iter().flat_map(|scope| &scope.macro_calls) {
            if self.sources.is_compiled(module, call) {
                for declared in self.sources.declared_by(module, call) {
                    let (name, by, is_plain_type) = (declared.name, call.name.clone(), declared.is_plain_type);
                    all.push(MacroMade { module, name, by, is_plain_type });
                }
            }
        }
        self.macro_made.insert(module, all.clone());
        all
    }

    /// What an item or import of `module` with this name defines, and that item.
    pub(crate) fn explicit(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> Result<Option<(Definition, Rc<Item>)>, Reason> {
        let (scope, mut unknown, mut unread) = (self.sources.scope(module)?, None, None);
        // An import may be of a function or macro that has the name of a type.
        for is_import in [false, true] {
            for entry in scope.named(name).iter().filter(|entry| entry.import.is_some() == is_import) {
                match self.definition(module, entry, namespace) {
                    Ok(Some(found @ Definition::Unread(_))) => unread = Some((found, entry.item.clone())),
                    Ok(Some(found)) => return Ok(Some((found, entry.item.clone()))),
                    Ok(None) => {}
                    Err(reason) => unknown = Some(reason),
                }
            }
        }
        unknown.map_or(Ok(unread), Err)
    }

    pub(crate) fn definition(&mut self, module: ModuleId, entry: &Entry, namespace: Namespace) -> Lookup {
        let item = &entry.item;
        let Some(import) = &entry.import else {
            return match item.kind {
                kind if (kind == ItemKind::Const) != (namespace == Namespace::Constants) => Ok(None),
                ItemKind::Module => Ok(self.sources.child(module, item)?.map(Definition::Module)),
                _ => Ok(self
                    .is_compiled(module, item)?
                    .then(|| Definition::Item(ItemRef { module, item: item.clone() }))),
            };
        };
        let key = (Rc::as_ptr(import), namespace);
        if let Some(known) = self.imports.get(&key) {
            return known.clone().unwrap_or(Ok(None));
        }
        if self.import_depth > MAX_IMPORT_DEPTH {
            return Err(format!("it is imported through over {MAX_IMPORT_DEPTH} other imports").into());
        }
        self.imports.insert(key, None);
        self.import_depth += 1;
        let found = match self.is_compiled(module, item) {
            Ok(true) => self.resolve(module, &import.path, namespace),
            other => other.map(|_| None),
        };
        self.import_depth -= 1;
        self.imports.insert(key, Some(found.clone()));
        found
    }

    fn is_compiled(&mut self, module: ModuleId, item: &Rc<Item>) -> Result<bool, Reason> {
        let evaluate = || Ok(self.sources.attributes(module, &item.attributes)?.is_some());
        self.compiled.entry(Rc::as_ptr(item)).or_insert_with(evaluate).clone()
    }
}

impl<'a> Search<'a> {
    fn new(name: &'a str, namespace: Namespace) -> Search<'a> {
        Search { name, namespace, is_guess: false, is_exact: false, visited: Vec::new(), doubt: None }
    }
}
