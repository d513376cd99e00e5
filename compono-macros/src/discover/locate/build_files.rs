//! Reads the files that cargo keeps in its build directory. It promises nothing about them, so everything here may find
//! nothing, and no other module knows of them.
//!
//! | File | Holds | Classic layout | New layout |
//! |---|---|---|---|
//! | Dep-info | The source files | `deps/<lib>-<id>.d` | `build/<package>/<id>/out/<lib>-<id>.d` |
//! | Fingerprint | Features, dependencies | `.fingerprint/<package>-<id>/` | `build/<package>/<id>/fingerprint/` |
//! | A build script's output | `cfg` options | `build/<package>-<id>/output` | `build/<package>/<id>/run/stdout` |

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tinyjson::JsonValue;

use super::command_line::cfg_text;
use super::metadata::{items, member, text};

/// Cargo starts a library's dependents before it has finished, and writes its fingerprint only then.
const FINGERPRINT_WAIT: Duration = Duration::from_secs(120);

pub(crate) struct BuiltCrate {
    pub(super) root_file: PathBuf,
    files: Vec<PathBuf>,
    pub(super) name: String,
    id: String,
    layout: Layout,
    folder: OnceCell<Option<PathBuf>>,
    hash: OnceCell<Option<f64>>,
    fingerprint: OnceCell<Option<Fingerprint>>,
    script_output: OnceCell<Option<String>>,
}

#[derive(Clone)]
struct Layout {
    /// Such as `target/debug`.
    profile: PathBuf,
    is_new: bool,
}

pub(super) struct Fingerprint {
    features: String,
    flags: Vec<String>,
    /// Each with its own fingerprint's hash. JSON's numbers have lost its low bits, here and in `hash_in`.
    dependencies: Vec<(String, f64)>,
}

impl Fingerprint {
    fn parse(json: &str) -> Option<Fingerprint> {
        let json: JsonValue = json.parse().ok()?;
        let mut dependencies = Vec::new();
        for dependency in member(&json, "deps")?.get::<Vec<_>>()? {
            let [_, name, _, hash] = items(Some(dependency)) else { return None };
            dependencies.push((text(Some(name))?.to_owned(), *hash.get()?));
        }
        let flags = items(member(&json, "rustflags")).iter().flat_map(|flag| text(Some(flag)));
        let flags = flags.map(|flag| flag.trim_start_matches("--cfg=").to_owned()).collect();
        Some(Fingerprint { features: text(member(&json, "features"))?.to_owned(), flags, dependencies })
    }

    pub(super) fn has_feature(&self, name: &str) -> bool {
        self.features.contains(&format!("\"{name}\""))
    }

    pub(super) fn dependency(&self, name: &str) -> Option<f64> {
        Some(self.dependencies.iter().find(|(known, _)| known == name)?.1)
    }
}

fn hash_in(file: &Path) -> Option<f64> {
    Some(u64::from_str_radix(&fs::read_to_string(file).ok()?, 16).ok()?.swap_bytes() as f64)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

impl Layout {
    /// The package, id and fingerprint folder of each unit whose package `is_wanted`.
    fn units(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(String, String, PathBuf)> {
        let (mut units, top) = (Vec::new(), self.profile.join(if self.is_new { "build" } else { ".fingerprint" }));
        for entry in names_in(&top) {
            if !self.is_new {
                let Some((package, id)) = entry.rsplit_once('-').filter(|(name, _)| is_wanted(name)) else { continue };
                units.push((package.to_owned(), id.to_owned(), top.join(&entry)));
            } else if is_wanted(&entry) {
                for id in names_in(&top.join(&entry)) {
                    units.push((entry.clone(), id.clone(), top.join(&entry).join(id).join("fingerprint")));
                }
            }
        }
        units
    }

    /// The package, id and target name of the unit with this hash, among those whose files start with `prefix`.
    fn find(&self, likely_package: &str, prefix: &str, hash: f64) -> Option<(String, String, String)> {
        for is_likely in [true, false] {
            for (package, id, folder) in self.units(&|name| (name.replace('-', "_") == likely_package) == is_likely) {
                for file in names_in(&folder) {
                    if let Some(target) = file.strip_prefix(prefix).filter(|target| !target.ends_with(".json"))
                        && hash_in(&folder.join(&file)) == Some(hash)
                    {
                        return Some((package, id, target.to_owned()));
                    }
                }
            }
        }
        None
    }
}

impl BuiltCrate {
    /// The crate whose library is `file`, as `--extern` names it.
    pub(super) fn of_library(file: &Path) -> Option<BuiltCrate> {
        let (stem, folder) = (file.file_stem()?.to_str()?, file.parent()?);
        let stem = if file.extension()? == "dll" { stem } else { stem.strip_prefix("lib")? };
        let is_new = folder.ends_with("out");
        let layout = Layout { profile: folder.ancestors().nth(if is_new { 4 } else { 1 })?.into(), is_new };
        let dep_info = fs::read_to_string(folder.join(format!("{stem}.d"))).ok()?;
        // The first line is a make rule, with the crate's root first among its inputs.
        let inputs = dep_info.lines().next()?.split_once(".d: ")?.1.replace("\\ ", "\0");
        let mut files: Vec<PathBuf> = inputs.split(' ').map(|file| file.replace('\0', " ").into()).collect();
        // Paths are relative to the workspace, which is usually the compiler's directory too.
        let own_folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let base =
            [Path::new("")].into_iter().chain(own_folder.ancestors()).find(|base| base.join(&files[0]).is_file())?;
        files.iter_mut().for_each(|file| *file = base.join(&file));
        let (name, id) = stem.split_once('-').unwrap_or((stem, ""));
        let unit_folder =
            if is_new { OnceCell::from(Some(folder.with_file_name("fingerprint"))) } else { OnceCell::new() };
        Some(BuiltCrate {
            root_file: files[0].clone(),
            files,
            name: name.to_owned(),
            id: id.to_owned(),
            layout,
            folder: unit_folder,
            hash: OnceCell::new(),
            fingerprint: OnceCell::new(),
            script_output: OnceCell::new(),
        })
    }

    pub(super) fn was_compiled(&self, file: &Path) -> bool {
        self.files.iter().any(|known| known == file)
    }

    fn hash_file(&self) -> Option<PathBuf> {
        let file = format!("lib-{}", self.name);
        let folder = self.folder.get_or_init(|| {
            let top = self.layout.profile.join(".fingerprint");
            let guesses =
                [self.name.clone(), self.name.replace('_', "-")].map(|name| top.join(format!("{name}-{}", self.id)));
            guesses.into_iter().find(|folder| folder.is_dir()).or_else(|| {
                // A library that is also a `cdylib` has no id in its name, and each build of it replaces the last.
                let mut units = self.layout.units(&|_| true);
                units.retain(|(_, id, folder)| *id == self.id || self.id.is_empty() && folder.join(&file).exists());
                let started = |folder: &PathBuf| fs::metadata(folder.join("invoked.timestamp")).ok()?.modified().ok();
                units.into_iter().map(|(.., folder)| folder).max_by_key(started)
            })
        });
        Some(folder.as_ref()?.join(file))
    }

    pub(super) fn fingerprint(&self) -> Option<&Fingerprint> {
        let read = || {
            let (file, start) = (self.hash_file()?, Instant::now());
            let is_being_built = || {
                let started = fs::metadata(file.with_file_name("invoked.timestamp")).and_then(|stamp| stamp.modified());
                started.is_ok_and(|at| at.elapsed().is_ok_and(|since| since < 30 * FINGERPRINT_WAIT))
                    && hash_in(&file).is_none()
            };
            while is_being_built() && start.elapsed() < FINGERPRINT_WAIT {
                std::thread::sleep(Duration::from_millis(20));
            }
            // The hash is written just before it.
            (0..10).find_map(|retry| {
                std::thread::sleep(Duration::from_millis(2 * retry));
                Fingerprint::parse(&fs::read_to_string(file.with_extension("json")).ok()?)
            })
        };
        self.fingerprint.get_or_init(read).as_ref()
    }

    pub(super) fn has_hash(&self, hash: f64) -> bool {
        *self.hash.get_or_init(|| hash_in(&self.hash_file()?)) == Some(hash)
    }

    pub(super) fn dependency(&self, name: &str) -> Option<BuiltCrate> {
        let (package, id, target) = self.layout.find(name, "lib-", self.fingerprint()?.dependency(name)?)?;
        let Layout { profile, is_new } = &self.layout;
        let folder =
            if *is_new { profile.join("build").join(package).join(&id).join("out") } else { profile.join("deps") };
        BuiltCrate::of_library(&folder.join(format!("lib{target}-{id}.rmeta")))
    }

    /// Whether `RUSTFLAGS` or the crate's build script set an option.
    pub(super) fn sets_cfg(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let (fingerprint, wanted) = (self.fingerprint()?, cfg_text(name, value));
        let is_flag = fingerprint.flags.contains(&wanted);
        let Some(hash) = fingerprint.dependency("build_script_build").filter(|_| !is_flag) else {
            return Some(is_flag);
        };
        let output = self.script_output.get_or_init(|| {
            let (package, id, _) = self.layout.find(&self.name, "run-build-script-", hash)?;
            let file = if self.layout.is_new {
                format!("{package}/{id}/run/stdout")
            } else {
                format!("{package}-{id}/output")
            };
            fs::read_to_string(self.layout.profile.join("build").join(file)).ok()
        });
        let mut set = output.as_ref()?.lines().filter_map(|line| line.split_once(":rustc-cfg="));
        Some(set.any(|(_, option)| option.replace(' ', "") == wanted))
    }
}
