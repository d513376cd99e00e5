//! The command that runs one test again.

use std::env;
use std::fmt::Write;

/// A shell command that runs `test` alone, with this seed and row.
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
    line += if nextest { "cargo nextest run" } else { "cargo test --tests" };
    if let Ok(package) = env::var("CARGO_PKG_NAME") {
        let _ = write!(line, " -p {}", quoted(&package));
    }
    line += " --";
    if env::args_os().any(|argument| argument == "--ignored" || argument == "--include-ignored") {
        line += " --include-ignored";
    }
    let _ = write!(line, " --exact {}", quoted(test));
    line
}

fn quoted(word: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-:".contains(&byte);
    if !word.is_empty() && word.bytes().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
