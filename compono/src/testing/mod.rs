//! Runs composed tests: rows, fixtures and reports.

pub(crate) mod entry;
mod executor;
pub(crate) mod fixtures;
pub(crate) mod outcome;
pub(crate) mod parameters;
mod permits;
mod record;
pub(crate) mod report;
pub(crate) mod rows;
pub(crate) mod run;
mod session;
pub(crate) mod test;
mod verdict;
mod watchdog;
