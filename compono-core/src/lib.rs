//! The runtime of `compono`, which re-exports and documents it. Depend on that crate, not on this one.
//!
//! It is a crate of its own so that it builds in parallel with the macros. docs/architecture.md maps its modules.

mod compose;
mod config;
mod context;
mod describe;
mod doubles;
mod integrations;
#[cfg(feature = "tracing")]
pub mod logs;
pub mod runner;
mod seed;
#[cfg(feature = "serde")]
mod serde;
mod support;
mod values;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use compose::Composer;
pub use config::{Builder, FieldRef, Profile, Provider, Request};
pub use describe::traits::{Compose, Generate};
pub use doubles::check::Check;
pub use doubles::expectations::checkpoint;
pub use doubles::handle::Double;
pub use doubles::rule::Rule;
pub use doubles::sequence::in_sequence;
pub use doubles::thread_bound::ThreadBound;
#[cfg(feature = "fake")]
pub use integrations::fake::faked;
#[cfg(feature = "tracing")]
pub use logs::Logs;
pub use runner::fixtures::{Fixture, Fixtures, scope, skip, test_failed};
pub use runner::rows::case::Case;
pub use support::BoxError;
pub use support::error::{Error, ErrorKind};
