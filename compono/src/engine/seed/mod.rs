//! Where seeds come from, and how a failure tells the user to get the same one again.

pub(crate) mod env;
pub(crate) mod hash;
pub(crate) mod replay;

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use super::text;

/// The seed of one unpinned run of one row.
pub(crate) fn unpinned(env: &env::Env, test_hash: u64, row: u64, repeat: u64) -> u64 {
    match env.seed {
        Some(seed) => seed,
        None => hash::child(hash::nth(hash::child(run_seed(env), test_hash), row), repeat),
    }
}

/// A seed that ignores `COMPONO_SEED`, which replays one row and must leave tables and fixtures as they were.
pub(crate) fn of_run(env: &env::Env, name_hash: u64) -> u64 {
    hash::child(*NEEDED_RUN_SEED.get_or_init(|| run_seed(env)), !name_hash)
}

/// The run seed, once a replay needs it beside a test's own.
static NEEDED_RUN_SEED: OnceLock<u64> = OnceLock::new();

fn run_seed(env: &env::Env) -> u64 {
    static SEED: OnceLock<u64> = OnceLock::new();
    *SEED.get_or_init(|| {
        let seed = env.run_seed.or(env.nextest_run).unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
        text::write_uncaptured(&format!("compono: COMPONO_RUN_SEED={seed} replays this run"));
        seed
    })
}
