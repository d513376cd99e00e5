//! The arguments of the compiler that is running this macro.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;

use super::build_files::BuiltCrate;

/// A dependency's name, its library, and its build files once they are read.
type Extern = (String, PathBuf, OnceCell<Option<Rc<BuiltCrate>>>);

#[derive(Default)]
pub(super) struct CommandLine {
    pub(super) root_file: PathBuf,
    dependencies: Vec<Extern>,
    cfgs: Vec<String>,
    /// The arguments that the built-in `cfg` options depend on.
    platform_arguments: Vec<String>,
    platform_cfgs: OnceCell<Option<String>>,
}

pub(super) fn is_builtin_cfg(name: &str) -> bool {
    name.starts_with("target_") || ["unix", "windows", "debug_assertions", "panic"].contains(&name)
}

/// An option as the compiler writes it.
pub(super) fn cfg_text(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| name.to_owned(), |value| format!("{name}=\"{value}\""))
}

impl CommandLine {
    /// `None` if this process is no compiler.
    pub(super) fn of_this_process() -> Option<CommandLine> {
        let mut arguments = Vec::new();
        for argument in std::env::args_os() {
            let argument = argument.to_string_lossy().into_owned();
            match argument.strip_prefix('@').and_then(|file| std::fs::read_to_string(file).ok()) {
                Some(listed) => arguments.extend(listed.lines().map(str::to_owned)),
                None => arguments.push(argument),
            }
        }
        let (mut found, mut arguments) = (CommandLine::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            let (option, value) = match argument.split_once('=') {
                _ if ["--extern", "--cfg", "--target", "-C"].contains(&&*argument) => (&*argument, arguments.next()?),
                _ if argument.starts_with("-C") => ("-C", argument[2..].to_owned()),
                Some((option, value)) if option.starts_with("--") => (option, value.to_owned()),
                _ => (&*argument, String::new()),
            };
            match option {
                "--extern" => {
                    let (name, file) = value.split_once('=').unwrap_or((&value, ""));
                    let name = name.rsplit(':').next().unwrap_or(name);
                    found.dependencies.push((name.to_owned(), file.into(), OnceCell::new()));
                }
                "--cfg" => found.cfgs.push(value.replace(' ', "")),
                "--test" => found.cfgs.push("test".to_owned()),
                "--target" => found.platform_arguments.push(format!("--target={value}")),
                "-C" if ["opt-level", "debug-assertions", "panic", "target-"]
                    .iter()
                    .any(|key| value.starts_with(key)) =>
                {
                    found.platform_arguments.push(format!("-C{value}"));
                }
                _ if option.ends_with(".rs") && !option.starts_with('-') => found.root_file = option.into(),
                _ => {}
            }
        }
        (!found.dependencies.is_empty()).then_some(found)
    }

    pub(super) fn dependency_names(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().map(|(name, ..)| &**name)
    }

    /// The dependency of this name, if there is one, and within that its build files, if they are found.
    pub(super) fn built(&self, name: &str) -> Option<Option<Rc<BuiltCrate>>> {
        let (_, file, built) = self.dependencies.iter().find(|(known, ..)| known == name)?;
        Some(built.get_or_init(|| BuiltCrate::of_library(file).map(Rc::new)).clone())
    }

    pub(super) fn sets(&self, name: &str, value: Option<&str>) -> bool {
        self.cfgs.contains(&cfg_text(name, value))
    }

    pub(super) fn platform_sets(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let printed = self.platform_cfgs.get_or_init(|| {
            // The compiler is beside whichever of its drivers is running, and starts faster than rustup's proxy.
            let rustc = std::env::current_exe().ok()?.with_file_name("rustc");
            let output = Command::new(rustc).arg("--print=cfg").args(&self.platform_arguments).output().ok()?;
            output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
        });
        let wanted = cfg_text(name, value);
        Some(printed.as_ref()?.lines().any(|line| line == wanted))
    }
}
