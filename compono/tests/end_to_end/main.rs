//! Runs the suites in `../suites` under the real runners and the real compiler, and checks what a user would see.

#![allow(missing_docs)]

mod builds;
mod discovery;
mod doubles;
mod fixtures;
mod logs;
mod matrices;
mod mistakes;
mod replay;
mod rows;
mod runner;
mod stacking;
mod turns;
#[cfg(unix)]
mod whole_run;
