//! Saved with a byte-order mark and CRLF.

/// A line
/// and another.
pub struct Saved {
    pub count: u32,
}
