//! The rows of a table, and where they come from.

pub(crate) mod arguments;
pub(crate) mod case;
pub(crate) mod source;
pub(crate) mod table;
