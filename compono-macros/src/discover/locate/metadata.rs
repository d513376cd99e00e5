//! The workspace's members, from `cargo metadata`.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tinyjson::JsonValue;

use super::Package;
use crate::discover::Reason;

pub(super) fn member<'a>(json: &'a JsonValue, name: &str) -> Option<&'a JsonValue> {
    json.get::<HashMap<_, _>>()?.get(name)
}

pub(super) fn items(json: Option<&JsonValue>) -> &[JsonValue] {
    json.and_then(JsonValue::get::<Vec<_>>).map_or(&[], |items| items)
}

pub(super) fn text(json: Option<&JsonValue>) -> Option<&str> {
    Some(json?.get::<String>()?)
}

pub(super) struct Workspace {
    packages: Vec<JsonValue>,
    /// The index of the calling crate's package.
    pub(super) own: usize,
}

fn folder(package: &JsonValue) -> Option<&Path> {
    Path::new(text(member(package, "manifest_path"))?).parent()
}

fn target_name(target: &JsonValue) -> Option<String> {
    Some(text(member(target, "name"))?.replace('-', "_"))
}

fn library(package: &JsonValue) -> Option<&JsonValue> {
    let is_library = |kind: &JsonValue| text(Some(kind)).is_some_and(|kind| kind.ends_with("lib"));
    items(member(package, "targets")).iter().find(|target| items(member(target, "kind")).iter().any(is_library))
}

impl Workspace {
    pub(super) fn load() -> Result<Workspace, Reason> {
        let load = || {
            let own_folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
            // With dependencies it would need the network, and the lock that the running build holds.
            let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
                .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
                .current_dir(&own_folder)
                .output();
            let json: JsonValue = String::from_utf8_lossy(&output.ok()?.stdout).parse().ok()?;
            let packages = items(member(&json, "packages")).to_vec();
            Some(Workspace { own: packages.iter().position(|package| folder(package) == Some(&own_folder))?, packages })
        };
        load().ok_or_else(|| "neither cargo's build files nor `cargo metadata` say where the source is".into())
    }

    pub(super) fn own_root_file(&self) -> Option<PathBuf> {
        let (package, name) = (&self.packages[self.own], env::var("CARGO_CRATE_NAME").ok());
        let target = items(member(package, "targets")).iter().find(|target| target_name(target) == name);
        Some(text(member(target.or(library(package))?, "src_path"))?.into())
    }

    /// If the package at `of` has this dependency, its index among the members, if it is one.
    fn find(&self, of: usize, name: &str) -> Option<Option<usize>> {
        let library_name = |at: usize| target_name(library(&self.packages[at])?);
        for dependency in items(member(&self.packages[of], "dependencies")) {
            let path = text(member(dependency, "path")).map(Path::new);
            let at = self.packages.iter().position(|package| path.is_some() && folder(package) == path);
            let written = |key| Some(text(member(dependency, key))?.replace('-', "_"));
            if written("rename").or_else(|| library_name(at?)).or_else(|| written("name")).as_deref() == Some(name) {
                return Some(at);
            }
        }
        // A package's tests depend on its library.
        (library_name(of).as_deref() == Some(name)).then_some(Some(of))
    }

    pub(super) fn has_dependency(&self, of: usize, name: &str) -> bool {
        self.find(of, name).is_some()
    }

    pub(super) fn dependency(&self, of: usize, name: &str) -> Option<Package> {
        let at = self.find(of, name)??;
        Some(Package::Listed(text(member(library(&self.packages[at])?, "src_path"))?.into(), at))
    }
}
