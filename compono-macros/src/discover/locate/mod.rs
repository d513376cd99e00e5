//! Finds the source, the dependencies and the features of a crate.

mod build_files;
mod command_line;
mod metadata;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use build_files::BuiltCrate;
use command_line::CommandLine;
use metadata::Workspace;

use super::reason::{MissingCrate, Reason};

#[derive(Clone)]
pub(super) enum Package {
    /// The crate that is being compiled.
    Own(PathBuf),
    Built(Rc<BuiltCrate>),
    /// Known from `cargo metadata`, as in an editor. The number is its index in the workspace.
    Listed(PathBuf, usize),
}

impl Package {
    pub(super) fn root_file(&self) -> &PathBuf {
        match self {
            Package::Own(root) | Package::Listed(root, _) => root,
            Package::Built(built) => &built.root_file,
        }
    }

    pub(super) fn is(&self, other: &Package) -> bool {
        self.root_file() == other.root_file() && matches!(self, Package::Own(_)) == matches!(other, Package::Own(_))
    }

    /// Whether the compiler read this file for the crate, if that is known.
    pub(super) fn was_compiled(&self, file: &std::path::Path) -> Option<bool> {
        if let Package::Built(built) = self { Some(built.was_compiled(file)) } else { None }
    }
}

/// What a name stands for among a crate's dependencies.
pub(super) enum Dependency {
    /// One that the calling crate also has, under this name.
    Shared(String, Package),
    /// One that the calling crate lacks.
    Indirect,
    /// One that the calling crate has under this name, but whose source is not found.
    Unreadable(String, Reason),
}

/// The crates that compono has a feature for. With that on, generated code can write `__chrono` and so on.
const RE_EXPORTED: [&str; 12] = [
    "bytes",
    "chrono",
    "indexmap",
    "jiff",
    "rust_decimal",
    "secrecy",
    "semver",
    "serde_json",
    "time",
    "tokio",
    "url",
    "uuid",
];

pub(super) fn missing_dependency(name: &str, package: Option<&Package>) -> Reason {
    // A registry's crates are in folders such as `md-5-0.10.6`. That has the package's name, which may not be the crate's.
    let name_and_version = |folder: &Path| {
        let text = folder.file_name()?.to_str()?;
        let (name, _) = text.split_once('.')?.0.rsplit_once('-')?;
        let version = text[name.len() + 1..].split('+').next()?;
        version.starts_with(|first: char| first.is_ascii_digit()).then(|| (name.to_owned(), Some(version.to_owned())))
    };
    let found =
        package.and_then(|package| package.root_file().ancestors().find(|folder| folder.join("Cargo.toml").exists()));
    let (name, version) = found.and_then(name_and_version).unwrap_or((name.to_owned(), None));
    Reason::missing(MissingCrate { name, version })
}

pub(super) struct Locator {
    /// `None` in an editor, which expands macros in a process of its own.
    command_line: Option<CommandLine>,
    workspace: OnceCell<Result<Workspace, Reason>>,
    runtime: OnceCell<Option<BuiltCrate>>,
}

impl Locator {
    pub(super) fn new() -> Locator {
        Locator { command_line: CommandLine::of_this_process(), workspace: OnceCell::new(), runtime: OnceCell::new() }
    }

    fn workspace(&self) -> Result<&Workspace, Reason> {
        self.workspace.get_or_init(Workspace::load).as_ref().map_err(Clone::clone)
    }

    pub(super) fn own(&self) -> Package {
        Package::Own(match &self.command_line {
            Some(command_line) => command_line.root_file.clone(),
            None => self.workspace().ok().and_then(Workspace::own_root_file).unwrap_or_default(),
        })
    }

    pub(super) fn is_compiling_tests(&self) -> bool {
        self.command_line.as_ref().is_some_and(|command_line| command_line.sets("test", None))
    }

    /// The calling crate's dependency of this name.
    fn direct(&self, name: &str) -> Option<Result<Package, Reason>> {
        let listed = || {
            let workspace = self.workspace()?;
            workspace
                .dependency(workspace.own, name)
                .ok_or_else(|| format!("the source of `{name}` cannot be found").into())
        };
        let Some(command_line) = &self.command_line else {
            return self
                .workspace()
                .map_or(true, |workspace| workspace.has_dependency(workspace.own, name))
                .then(listed);
        };
        // `cargo metadata` takes tens of milliseconds of each build, and knows only the workspace's members.
        Some(command_line.built(name)?.map_or_else(listed, |built| Ok(Package::Built(built))))
    }

    pub(super) fn dependency(&self, of: &Package, name: &str) -> Option<Dependency> {
        let by_same_name = || match self.direct(name)? {
            Ok(package) => Some(Dependency::Shared(name.to_owned(), package)),
            Err(reason) => Some(Dependency::Unreadable(name.to_owned(), reason)),
        };
        let (Package::Built(built), Some(command_line)) = (of, &self.command_line) else {
            let is_indirect = || matches!(of, Package::Listed(_, at) if self.workspace().is_ok_and(|all| all.has_dependency(*at, name)));
            // An editor cannot tell which of compono's features are on, and needs names to complete.
            let indirect = match self.command_line.is_none() && RE_EXPORTED.contains(&name) {
                true => Dependency::Unreadable(format!("__{name}"), Reason::default()),
                false => Dependency::Indirect,
            };
            return by_same_name().or_else(|| is_indirect().then_some(indirect));
        };
        let Some(fingerprint) = built.fingerprint() else { return by_same_name() };
        let hash = fingerprint.dependency(name)?;
        // The calling crate may have it under another name, or another version under this one.
        for own_name in [name].into_iter().chain(command_line.dependency_names()) {
            if let Some(Some(candidate)) = command_line.built(own_name)
                && candidate.has_hash(hash)
            {
                return Some(Dependency::Shared(own_name.to_owned(), Package::Built(candidate)));
            }
        }
        Some(match RE_EXPORTED.contains(&name).then(|| self.of_compono(name, hash)).flatten() {
            Some(package) => Dependency::Shared(format!("__{name}"), package),
            None => Dependency::Indirect,
        })
    }

    /// The runtime's dependency of this name, if it is the very build that has this hash.
    fn of_compono(&self, name: &str, hash: f64) -> Option<Package> {
        let (command_line, find) =
            (self.command_line.as_ref()?, |built: Rc<BuiltCrate>| built.dependency("compono_core"));
        let runtime = self.runtime.get_or_init(|| {
            let all = command_line.dependency_names().filter_map(|name| command_line.built(name)?);
            all.filter(|built| built.name == "compono").find_map(find)
        });
        let runtime = runtime
            .as_ref()
            .filter(|runtime| runtime.fingerprint().and_then(|it| it.dependency(name)) == Some(hash))?;
        Some(Package::Built(Rc::new(runtime.dependency(name)?)))
    }

    /// Searches the build directory for a dependency that the calling crate lacks.
    pub(super) fn indirect(&self, of: &Package, name: &str) -> Option<Package> {
        match of {
            Package::Built(built) => Some(Package::Built(Rc::new(built.dependency(name)?))),
            Package::Listed(_, at) => self.workspace().ok()?.dependency(*at, name),
            Package::Own(_) => None,
        }
    }

    /// Whether the option `name` or `name = "value"` was set for a crate, if that is known.
    pub(super) fn has_cfg(&self, package: &Package, name: &str, value: Option<&str>) -> Option<bool> {
        let is_own = matches!(package, Package::Own(_));
        // An editor needs names to complete more than it needs them to be right.
        let Some(command_line) = &self.command_line else {
            return Some(name == "feature" || name == "test" && is_own || name == std::env::consts::FAMILY);
        };
        match (package, name) {
            (Package::Built(built), "feature") => Some(built.fingerprint()?.has_feature(value?)),
            (Package::Listed(..), "feature") => None,
            (_, "test" | "doc" | "doctest" | "docsrs" | "clippy" | "miri" | "kani" | "loom" | "fuzzing") if !is_own => {
                Some(name != "test" && command_line.sets(name, value))
            }
            _ if command_line::is_builtin_cfg(name) => command_line.platform_sets(name, value),
            (Package::Built(built), _) => built.sets_cfg(name, value),
            _ => Some(command_line.sets(name, value)),
        }
    }
}
