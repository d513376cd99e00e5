//! Keeps serial rows, and the tests of one group, from overlapping.
//!
//! nextest runs each test in its own process, so there a permit also locks a file beside the test binary.

use std::fs::File;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::seed::hash;
use crate::support::env::Env;
use crate::support::lock;

struct RunningTests {
    parallel: usize,
    serial: bool,
    /// While a serial row waits, no parallel one may start.
    serial_waiting: usize,
    groups: Vec<String>,
}

static RUNNING: Mutex<RunningTests> =
    Mutex::new(RunningTests { parallel: 0, serial: false, serial_waiting: 0, groups: Vec::new() });
static CHANGED: Condvar = Condvar::new();

fn wait_while(blocked: &dyn Fn(&RunningTests) -> bool) -> MutexGuard<'static, RunningTests> {
    CHANGED.wait_while(lock(&RUNNING), |running| blocked(running)).unwrap_or_else(PoisonError::into_inner)
}

/// Permission to run rows: alone if `serial`, else beside other tests. It is not a lock guard, because another
/// thread must be able to release it if the test's own is stuck.
pub(super) struct ExecutionPermit {
    pub(super) serial: bool,
    _file: Option<File>,
}

impl ExecutionPermit {
    pub(super) fn acquire(env: &Env, serial: bool) -> io::Result<ExecutionPermit> {
        lock(&RUNNING).serial_waiting += usize::from(serial);
        let mut running = wait_while(&|now| now.serial || if serial { now.parallel } else { now.serial_waiting } > 0);
        running.serial_waiting -= usize::from(serial);
        running.parallel += usize::from(!serial);
        running.serial = serial;
        drop(running);

        let mut permit = ExecutionPermit { serial, _file: None };
        if let Some(run) = &env.nextest_run_id {
            // A serial row holds the gate while it waits, so that tests which start later cannot starve it.
            let gate = open_lock_file(run, "gate")?;
            gate.lock()?;
            let file = open_lock_file(run, "serial")?;
            if serial { file.lock() } else { file.lock_shared() }?;
            permit._file = Some(file);
        }
        Ok(permit)
    }
}

impl Drop for ExecutionPermit {
    fn drop(&mut self) {
        let mut running = lock(&RUNNING);
        running.parallel -= usize::from(!self.serial);
        running.serial = false;
        CHANGED.notify_all();
    }
}

/// Permission to be the one running test of a group.
pub(super) struct GroupPermit {
    group: String,
    _file: Option<File>,
}

impl GroupPermit {
    pub(super) fn acquire(env: &Env, group: &str) -> io::Result<GroupPermit> {
        wait_while(&|running| running.groups.iter().any(|name| name == group)).groups.push(group.to_owned());
        let mut permit = GroupPermit { group: group.to_owned(), _file: None };
        if let Some(run) = &env.nextest_run_id {
            let file = open_lock_file(run, &format!("group-{:016x}", hash::text(group)))?;
            file.lock()?;
            permit._file = Some(file);
        }
        Ok(permit)
    }
}

impl Drop for GroupPermit {
    fn drop(&mut self) {
        lock(&RUNNING).groups.retain(|running| *running != self.group);
        CHANGED.notify_all();
    }
}

fn open_lock_file(run_id: &str, name: &str) -> io::Result<File> {
    // Binaries sit one folder below the profile's: `deps` or `examples`.
    let folder = std::env::current_exe()?.with_file_name("../compono-locks");
    std::fs::create_dir_all(&folder)?;
    // Few enough names that files do not pile up, and enough that two runs seldom wait for each other.
    File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(folder.join(format!("{:02x}-{name}", hash::mix(hash::text(run_id)) as u8)))
}
