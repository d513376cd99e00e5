//! Tests of the public API that run in this process. Those that must see a test fail are in `end_to_end`.

#![allow(missing_docs, dead_code, reason = "many types here exist only to be composed")]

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
mod macro_input;
mod parameters;
#[cfg(feature = "fake")]
mod realistic;
mod recursion;
mod resolution;
mod rows;
mod stability;
mod support;
