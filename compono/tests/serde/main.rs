//! Composing through `Deserialize`.
