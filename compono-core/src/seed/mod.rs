//! Where seeds come from, the random choices that follow from them, and the command that replays one.

pub(crate) mod hash;
mod key;
pub(crate) mod replay;
mod unique;

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

pub(crate) use key::Key;
pub(crate) use unique::{NumberPool, UsedIds, UsedNumbers};

use crate::support::{env, text};

/// The seed of one unpinned run of one row.
pub(crate) fn unpinned(env: &env::Env, test_hash: u64, row: u64, repeat: u64) -> u64 {
    match env.seed {
        Some(seed) => seed,
        None => hash::child(hash::nth(hash::child(run_seed(env), test_hash), row), repeat),
    }
}

/// A seed that ignores `COMPONO_SEED`. That variable replays one row, so it must not change tables or fixtures.
pub(crate) fn of_run(env: &env::Env, name_hash: u64) -> u64 {
    hash::child(*NEEDED_RUN_SEED.get_or_init(|| run_seed(env)), !name_hash)
}

/// Set once something has used the run seed directly, so that replay commands must include it.
static NEEDED_RUN_SEED: OnceLock<u64> = OnceLock::new();

fn run_seed(env: &env::Env) -> u64 {
    static SEED: OnceLock<u64> = OnceLock::new();
    *SEED.get_or_init(|| {
        let of_nextest = env.nextest_run_id.as_ref().map(|id| hash::mix(hash::text(id)));
        let seed = env.run_seed.or(of_nextest).unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
        text::write_uncaptured(&format!("compono: COMPONO_RUN_SEED={seed} replays this run"));
        seed
    })
}
