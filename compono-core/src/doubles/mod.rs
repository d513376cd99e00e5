//! The runtime behind every `#[double]`. Generated code holds only what depends on a method's signature.

mod answer;
pub(crate) mod arguments;
pub(crate) mod call;
pub(crate) mod callbacks;
pub(crate) mod check;
mod checked_calls;
pub(crate) mod closures;
mod conversions;
pub(crate) mod count;
mod exclusive;
pub(crate) mod expectations;
pub(crate) mod futures;
pub(crate) mod handle;
mod history;
pub(crate) mod keepers;
pub(crate) mod loans;
mod macros;
pub(crate) mod methods;
pub(crate) mod neutral;
pub(crate) mod order;
mod plain_data;
pub(crate) mod remote;
mod return_value;
pub(crate) mod returns;
pub(crate) mod rule;
mod rule_draft;
pub(crate) mod sequence;
mod state;
pub(crate) mod thread_bound;
#[cfg(feature = "discover")]
mod twin;

/// A line of the user's code.
type SourceLine = &'static std::panic::Location<'static>;
