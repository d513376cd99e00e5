//! The runtime behind every `#[double]`. Generated code holds only what depends on a method's signature.

pub(crate) mod arguments;
pub(crate) mod call;
pub(crate) mod check;
pub(crate) mod handle;
mod macros;
pub(crate) mod neutral;
pub(crate) mod remote;
mod return_value;
pub(crate) mod rule;
mod state;
pub(crate) mod thread_bound;
