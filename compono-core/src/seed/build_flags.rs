//! The arguments of the cargo command that built this test, as far as they decide how it is built.

use std::fs;

const FLAGS: &[&str] = &["--release", "-r", "--all-features", "--no-default-features", "--workspace", "--all"];
const OPTIONS: &[&str] = &[
    "--profile",
    "--cargo-profile",
    "--features",
    "-F",
    "--package",
    "-p",
    "--exclude",
    "--target",
    "--target-dir",
    "--manifest-path",
    "--config",
    "--archive-file",
    "--workspace-remap",
];
const TARGET_FLAGS: &[&str] = &["--lib", "--bins", "--tests", "--examples", "--benches", "--all-targets"];
const TARGET_OPTIONS: &[&str] = &["--bin", "--test", "--example", "--bench"];
/// How many wrappers there may be between cargo and the test.
const MAX_WRAPPERS: usize = 8;

pub(super) struct BuildFlags {
    pub(super) arguments: Vec<String>,
    pub(super) selects_targets: bool,
}

/// Only Linux shows another process's arguments in a file. Elsewhere this is `None`.
pub(super) fn of_parent(is_nextest: bool) -> Option<BuildFlags> {
    let mut process = "self".to_owned();
    for _ in 0..=MAX_WRAPPERS {
        let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        process = status.split_once("\nPPid:")?.1.lines().next()?.trim().to_owned();
        let command = fs::read_to_string(format!("/proc/{process}/cmdline")).ok()?;
        let mut words = command.split('\0');
        let program = words.next()?.rsplit('/').next()?;
        if program == if is_nextest { "cargo-nextest" } else { "cargo" } {
            return Some(select(&mut words));
        }
    }
    None
}

fn select(words: &mut dyn Iterator<Item = &str>) -> BuildFlags {
    let mut flags = BuildFlags { arguments: Vec::new(), selects_targets: false };
    while let Some(word) = words.next().filter(|word| *word != "--") {
        // A value may follow `=`, or a short option directly.
        let name = if word.starts_with("--") { word.split('=').next() } else { word.get(..2) }.unwrap_or(word);
        let takes_value = OPTIONS.contains(&name) || TARGET_OPTIONS.contains(&name);
        if takes_value || FLAGS.contains(&name) || TARGET_FLAGS.contains(&name) {
            flags.selects_targets |= TARGET_FLAGS.contains(&name) || TARGET_OPTIONS.contains(&name);
            flags.arguments.push(word.to_owned());
            if takes_value && word == name {
                flags.arguments.extend(words.next().map(str::to_owned));
            }
        }
    }
    flags
}
