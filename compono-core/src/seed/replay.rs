//! The command that runs one test again.

use std::env;
use std::fmt::Write;

use super::build_flags::{self, BuildFlags};

/// A shell command that runs `test` alone, built the same way, with this seed and row.
pub(crate) fn command(test: &str, seed: Option<u64>, row: Option<u64>) -> String {
    let mut line = String::new();
    if let Some(run_seed) = super::NEEDED_RUN_SEED.get() {
        let _ = write!(line, "COMPONO_RUN_SEED={run_seed} ");
    }
    if let Some(seed) = seed {
        let _ = write!(line, "COMPONO_SEED={seed} ");
    }
    if let Some(row) = row {
        let _ = write!(line, "COMPONO_ROW={row} ");
    }
    let nextest = crate::support::env::get().is_ok_and(|env| env.nextest_run_id.is_some());
    line += if nextest { "cargo nextest run" } else { "cargo test" };
    let flags = build_flags::of_parent(nextest).unwrap_or_else(|| {
        let package = env::var("CARGO_PKG_NAME").ok().zip(env::var("CARGO_PKG_VERSION").ok());
        BuildFlags {
            arguments: package.map(|(name, version)| format!("--package={name}@{version}")).into_iter().collect(),
            selects_targets: false,
        }
    });
    // Without this, cargo would also run the doctests.
    if !nextest && !flags.selects_targets {
        line += " --tests";
    }
    for argument in &flags.arguments {
        let _ = write!(line, " {}", quoted(argument));
    }
    line += " --";
    if env::args_os().any(|argument| argument == "--ignored" || argument == "--include-ignored") {
        line += " --include-ignored";
    }
    let _ = write!(line, " --exact {}", quoted(test));
    line
}

fn quoted(word: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-:=@,./".contains(&byte);
    if !word.is_empty() && word.bytes().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
