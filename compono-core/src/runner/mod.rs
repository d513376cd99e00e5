//! What `#[compose]` expands to, for use from other test runners.

pub(crate) mod doubles;
pub(crate) mod entry;
mod executor;
pub(crate) mod fixtures;
mod lock_files;
mod outcome;
pub(crate) mod parameters;
mod permits;
mod record;
mod report;
pub(crate) mod rows;
mod run;
mod session;
mod test;
mod verdict;
mod watchdog;

pub use outcome::Outcome;
pub use parameters::Shared;
pub use report::Failure;
pub use rows::source::IntoRow;
pub use rows::table::Table;
pub use run::Run;
pub use test::Test;
