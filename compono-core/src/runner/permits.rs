//! Keeps serial rows, and the tests of one group, from overlapping.
//!
//! nextest runs each test in its own process, so there a permit also locks a file. That lock outlasts the permit,
//! since the test's shared fixtures are torn down only when its process exits.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::lock_files::{self, Access, LockFile};
use crate::support::env::Env;
use crate::support::lock;

/// The name of the lock that a serial row holds alone, and other rows share.
const EXECUTION: &str = "execution";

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
    file: Option<LockFile>,
}

impl ExecutionPermit {
    pub(super) fn acquire(env: &Env, serial: bool) -> io::Result<ExecutionPermit> {
        lock(&RUNNING).serial_waiting += usize::from(serial);
        let mut running = wait_while(&|now| now.serial || if serial { now.parallel } else { now.serial_waiting } > 0);
        running.serial_waiting -= usize::from(serial);
        running.parallel += usize::from(!serial);
        running.serial = serial;
        drop(running);

        let mut permit = ExecutionPermit { serial, file: None };
        if let Some(run) = lock_files::run_to_take_turns_in(env) {
            let access = if serial { Access::Exclusive } else { Access::Shared };
            let kept = lock_files::take_kept(EXECUTION).filter(|kept| kept.access == access);
            // A serial row holds the gate while it waits, so that tests which start later cannot starve it.
            let acquire = || {
                LockFile::acquire(run, "gate", Access::Exclusive)
                    .and_then(|_gate| LockFile::acquire(run, EXECUTION, access))
            };
            let file = kept.map_or_else(acquire, Ok);
            // Where no file can be locked, no serial row can run, so the others need none.
            permit.file = if serial { Some(file?) } else { file.ok() };
        }
        Ok(permit)
    }
}

impl Drop for ExecutionPermit {
    fn drop(&mut self) {
        if let Some(file) = self.file.take() {
            drop(lock_files::take_kept(EXECUTION));
            file.keep(EXECUTION);
        }
        let mut running = lock(&RUNNING);
        running.parallel -= usize::from(!self.serial);
        running.serial = false;
        CHANGED.notify_all();
    }
}

/// Permission to be the one running test of a group.
pub(super) struct GroupPermit {
    group: String,
    file: Option<LockFile>,
}

impl GroupPermit {
    fn lock_name(&self) -> String {
        format!("group {}", self.group)
    }

    pub(super) fn acquire(env: &Env, group: &str) -> io::Result<GroupPermit> {
        wait_while(&|running| running.groups.iter().any(|name| name == group)).groups.push(group.to_owned());
        let mut permit = GroupPermit { group: group.to_owned(), file: None };
        if let Some(run) = lock_files::run_to_take_turns_in(env) {
            drop(lock_files::take_kept(EXECUTION));
            let name = permit.lock_name();
            permit.file = Some(
                lock_files::take_kept(&name).map_or_else(|| LockFile::acquire(run, &name, Access::Exclusive), Ok)?,
            );
        }
        Ok(permit)
    }
}

impl Drop for GroupPermit {
    fn drop(&mut self) {
        if let Some(file) = self.file.take() {
            file.keep(&self.lock_name());
        }
        lock(&RUNNING).groups.retain(|running| *running != self.group);
        CHANGED.notify_all();
    }
}
