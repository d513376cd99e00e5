//! Turns a seed, a configuration and a type into a value.

mod composer;
pub(crate) mod construct;
mod crate_features;
pub(crate) mod failure;
pub(crate) mod hints;
pub(crate) mod infer_arguments;
mod node;
pub(crate) mod recursion;
pub(crate) mod resolve;
#[cfg(feature = "discover")]
pub(crate) mod routes;
pub(crate) mod sharing;
pub(crate) mod size_limit;
mod slot;
mod state;

pub use composer::Composer;
pub use node::Node;
pub(crate) use node::Step;
pub(crate) use slot::{Maker, Slot};
pub(crate) use state::{CrossThreadState, LocalState};
