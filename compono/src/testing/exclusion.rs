//! Keeps serial rows, and the tests of one group, from overlapping.
//!
//! nextest gives each test a process, so there the locks are files beside the test binary too.

use std::fs::File;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::engine::lock;
use crate::engine::seed::env::Env;
use crate::engine::seed::hash;

struct Running {
    ordinary: usize,
    serial: bool,
    serial_waiting: usize,
    groups: Vec<String>,
}

static RUNNING: Mutex<Running> =
    Mutex::new(Running { ordinary: 0, serial: false, serial_waiting: 0, groups: Vec::new() });
static CHANGED: Condvar = Condvar::new();

/// The right to run. Another thread may drop it, since the one that took it may be stuck.
pub(super) struct Turn {
    pub(super) serial: bool,
    _file: Option<File>,
}

impl Turn {
    pub(super) fn take(env: &Env, serial: bool) -> io::Result<Turn> {
        let mut running = lock(&RUNNING);
        running.serial_waiting += usize::from(serial);
        while running.serial || if serial { running.ordinary > 0 } else { running.serial_waiting > 0 } {
            running = CHANGED.wait(running).unwrap_or_else(PoisonError::into_inner);
        }
        running.serial_waiting -= usize::from(serial);
        running.ordinary += usize::from(!serial);
        running.serial = serial;
        drop(running);

        let mut turn = Turn { serial, _file: None };
        if let Some(run) = env.nextest_run {
            // A serial row waits at the gate and so keeps newcomers out, who could else starve it.
            let gate = open(run, "gate")?;
            gate.lock()?;
            let file = open(run, "serial")?;
            if serial { file.lock() } else { file.lock_shared() }?;
            turn._file = Some(file);
        }
        Ok(turn)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut running = lock(&RUNNING);
        running.ordinary -= usize::from(!self.serial);
        running.serial = false;
        if self.serial || running.serial_waiting > 0 {
            CHANGED.notify_all();
        }
    }
}

pub(super) struct GroupTurn {
    group: String,
    _file: Option<File>,
}

impl GroupTurn {
    pub(super) fn take(env: &Env, group: &str) -> io::Result<GroupTurn> {
        let mut running = lock(&RUNNING);
        while running.groups.iter().any(|running| running == group) {
            running = CHANGED.wait(running).unwrap_or_else(PoisonError::into_inner);
        }
        running.groups.push(group.to_owned());
        drop(running);

        let mut turn = GroupTurn { group: group.to_owned(), _file: None };
        if let Some(run) = env.nextest_run {
            let file = open(run, &format!("group-{:016x}", hash::text(group)))?;
            file.lock()?;
            turn._file = Some(file);
        }
        Ok(turn)
    }
}

impl Drop for GroupTurn {
    fn drop(&mut self) {
        lock(&RUNNING).groups.retain(|running| *running != self.group);
        CHANGED.notify_all();
    }
}

fn open(run: u64, name: &str) -> io::Result<File> {
    // Binaries sit one folder below the profile's: `deps` or `examples`.
    let folder = std::env::current_exe()?.with_file_name("../compono-locks");
    std::fs::create_dir_all(&folder)?;
    // Few enough names that files do not pile up, and enough that two runs seldom wait for each other.
    File::options().create(true).write(true).truncate(false).open(folder.join(format!("{:02x}-{name}", run as u8)))
}
