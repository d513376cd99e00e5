//! The runtime behind every `#[double]`. Generated code holds only what depends on a method's signature.

mod arena;
pub(crate) mod arguments;
mod book;
pub(crate) mod call;
pub(crate) mod check;
pub(crate) mod handle;
pub(crate) mod held;
pub(crate) mod neutral;
pub(crate) mod remote;
pub(crate) mod rule;
mod small;
mod spin;
mod support;
