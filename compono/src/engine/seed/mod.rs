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

/// The seed of a row source's own composer. `COMPONO_SEED` replays one row, and must leave the table as it was.
pub(crate) fn of_source(env: &env::Env, test_hash: u64) -> u64 {
    hash::child(*SOURCES_RUN_SEED.get_or_init(|| run_seed(env)), !test_hash)
}

/// The run seed, once a row source has depended on it.
static SOURCES_RUN_SEED: OnceLock<u64> = OnceLock::new();

fn run_seed(env: &env::Env) -> u64 {
    static SEED: OnceLock<u64> = OnceLock::new();
    *SEED.get_or_init(|| {
        let seed = env.run_seed.or(env.nextest_run).unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
        text::write_uncaptured(&format!("compono: COMPONO_RUN_SEED={seed} replays this run"));
        seed
    })
}
