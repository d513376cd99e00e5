//! Tests of the public API that run in this process. Those that must see a test fail are in `end_to_end`.

#![allow(missing_docs, dead_code, reason = "many types here exist only to be composed")]

mod callbacks;
mod configuration;
mod construct;
mod defaults;
mod derive;
#[cfg(feature = "discover")]
mod discovery;
mod doubles;
mod ecosystem;
mod fixtures;
mod golden;
mod hints;
mod limits;
#[cfg(feature = "tracing")]
mod logs;
mod macro_input;
mod matrices;
mod parameter_options;
mod parameters;
#[cfg(feature = "fake")]
mod realistic;
mod recursion;
mod resolution;
mod rows;
mod stability;
mod support;
mod wide_values;
