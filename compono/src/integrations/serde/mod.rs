//! Composes types through `Deserialize`.
