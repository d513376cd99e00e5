//! The files that nextest's processes lock to take turns. They are temporary, and the last user of one removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use crate::seed::hash;
use crate::support::env::Env;
use crate::support::{exit, lock};

pub(super) struct LockFile {
    /// `None` only while it is dropped.
    file: Option<File>,
    path: PathBuf,
    pub(super) access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Shared,
    Exclusive,
    /// Fails with `WouldBlock` rather than wait.
    ExclusiveIfFree,
}

/// The locks that last until the process has torn down its fixtures, with their names.
static KEPT: Mutex<Vec<(String, LockFile)>> = Mutex::new(Vec::new());

impl LockFile {
    pub(super) fn acquire(run_id: &str, name: &str, access: Access) -> io::Result<LockFile> {
        let path = std::env::temp_dir().join(format!("compono-{:016x}.lock", hash::text(&format!("{run_id} {name}"))));
        loop {
            let file = open(&path)?;
            match access {
                Access::Shared => file.lock_shared()?,
                Access::Exclusive => file.lock()?,
                Access::ExclusiveIfFree => file.try_lock()?,
            }
            // Its last user may have removed it while this process waited.
            if !is_removed(&file)? {
                return Ok(LockFile { file: Some(file), path, access });
            }
        }
    }

    /// Holds the lock until exit, or until it is [taken back](take_kept).
    pub(super) fn keep(self, name: &str) {
        lock(&KEPT).push((name.to_owned(), self));
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // Windows cannot lock a file that is open only for appending.
    options.create(true).read(true).append(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    #[cfg(windows)]
    {
        // Not `FILE_SHARE_DELETE`, so it cannot be removed while it is open. While it is being removed, it cannot be opened.
        const FILE_SHARE_READ_AND_WRITE: u32 = 3;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ_AND_WRITE);
        for _ in 0..200 {
            match options.open(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    std::thread::sleep(std::time::Duration::from_millis(5))
                }
                opened => return opened,
            }
        }
    }
    options.open(path)
}

#[cfg(unix)]
fn is_removed(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Unix must hold the lock for this. Windows must close the file, and refuses if another process has it open.
        let held = self.file.take().filter(|_| cfg!(unix));
        if held
            .as_ref()
            .is_none_or(|file| file.try_lock().is_ok() && is_removed(file).is_ok_and(|is_removed| !is_removed))
        {
            let _ = fs::remove_file(&self.path);
        }
    }
}

pub(super) fn take_kept(name: &str) -> Option<LockFile> {
    let mut kept = lock(&KEPT);
    let position = kept.iter().position(|(known, _)| known == name)?;
    Some(kept.swap_remove(position).1)
}

/// The id of nextest's run, if this process must take turns with its others. A process that a test has started need
/// not: that test's turn covers it, and waiting for another would deadlock.
pub(super) fn run_to_take_turns_in(env: &Env) -> Option<&str> {
    static IS_STARTED_BY_A_TEST: OnceLock<bool> = OnceLock::new();
    let run_id = env.nextest_run_id.as_deref()?;
    let is_started_by_a_test = IS_STARTED_BY_A_TEST.get_or_init(|| {
        // Registered before any fixture's hook, and so run after it.
        let _ = exit::on_exit(|| (std::mem::take(&mut *lock(&KEPT)), true).1);
        let Some(test) = &env.nextest_test else { return false };
        let claim = LockFile::acquire(run_id, &format!("test {test}"), Access::ExclusiveIfFree);
        claim.map(|claim| claim.keep("test")).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    });
    (!is_started_by_a_test).then_some(run_id)
}
