//! The environment variables, read once per process.

use std::env::{self, VarError};
use std::sync::OnceLock;

/// The most runs of one row that `runs` and `COMPONO_RUNS` may ask for.
pub(crate) const MAX_RUNS: u64 = 10_000_000;

pub(crate) struct Env {
    pub(crate) seed: Option<u64>,
    pub(crate) run_seed: Option<u64>,
    pub(crate) row: Option<String>,
    pub(crate) runs: Option<u64>,
    pub(crate) fail_on_skip: bool,
    pub(crate) leave_signals: bool,
    pub(crate) teardown_seconds: Option<u64>,
    /// Set when nextest is the runner.
    pub(crate) nextest_run_id: Option<String>,
    /// The binary and the name of the one test that nextest started this process for.
    pub(crate) nextest_test: Option<String>,
    /// Which iteration of `--stress-count` this is.
    pub(crate) nextest_stress: Option<String>,
}

/// The settings, or what is wrong with one of them.
pub(crate) fn get() -> Result<&'static Env, &'static str> {
    static ENV: OnceLock<Result<Env, String>> = OnceLock::new();
    ENV.get_or_init(read).as_ref().map_err(String::as_str)
}

fn read() -> Result<Env, String> {
    Ok(Env {
        seed: number("COMPONO_SEED", 0, u64::MAX)?,
        run_seed: number("COMPONO_RUN_SEED", 0, u64::MAX)?,
        row: variable("COMPONO_ROW")?,
        runs: number("COMPONO_RUNS", 1, MAX_RUNS)?,
        fail_on_skip: number("COMPONO_FAIL_ON_SKIP", 0, 1)? == Some(1),
        leave_signals: number("COMPONO_LEAVE_SIGNALS", 0, 1)? == Some(1),
        teardown_seconds: number("COMPONO_TEARDOWN_SECONDS", 1, 86_400)?,
        nextest_run_id: variable("NEXTEST_RUN_ID")?,
        nextest_test: variable("NEXTEST_BINARY_ID")?
            .zip(variable("NEXTEST_TEST_NAME")?)
            .map(|(binary, name)| format!("{binary} {name}")),
        nextest_stress: variable("NEXTEST_STRESS_CURRENT")?,
    })
}

fn variable(name: &str) -> Result<Option<String>, String> {
    match env::var(name) {
        Ok(value) => Ok(Some(value)),
        Err(VarError::NotPresent) => Ok(None),
        Err(error) => Err(format!("{name} is malformed: {error}")),
    }
}

fn number(name: &str, min: u64, max: u64) -> Result<Option<u64>, String> {
    let Some(text) = variable(name)? else { return Ok(None) };
    match text.parse() {
        Ok(number) if (min..=max).contains(&number) => Ok(Some(number)),
        _ => Err(format!("{name} is {text:?}. Set it to a whole number from {min} to {max}, or unset it.")),
    }
}
