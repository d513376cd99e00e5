//! Where seeds come from, the random choices that follow from them, and the command that replays one.

mod build_flags;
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
        None => hash::child(hash::nth(hash::child(run_seed(env), test_hash ^ binary_hash()), row), repeat),
    }
}

/// Tells tests of one name in two binaries apart. It leaves out the hash in the file's name, which depends on the build.
fn binary_hash() -> u64 {
    static HASH: OnceLock<u64> = OnceLock::new();
    *HASH.get_or_init(|| {
        let path = std::env::current_exe().unwrap_or_default();
        let file = path.file_stem().unwrap_or_default().to_string_lossy();
        let target = file.rsplit_once('-').map_or(&*file, |(target, _)| target);
        hash::text(&format!("{} {target}", std::env::var("CARGO_PKG_NAME").unwrap_or_default()))
    })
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
        let of_nextest = env.nextest_run_id.as_ref().map(|id| {
            hash::child(hash::mix(hash::text(id)), hash::text(env.nextest_stress.as_deref().unwrap_or_default()))
        });
        let seed = env.run_seed.or(of_nextest).unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
        text::write_uncaptured(&format!("compono: COMPONO_RUN_SEED={seed} replays this run"));
        seed
    })
}
