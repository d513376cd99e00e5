//! What is known about a type at compile time. Macros emit these descriptions, and `compose` reads them.

#[cfg(feature = "discover")]
pub(crate) mod discovered;
mod name;
pub(crate) mod probe;
pub(crate) mod traits;
pub(crate) mod types;
pub(crate) mod unsize;
#[cfg(feature = "serde")]
pub(crate) mod wrapping;

pub use name::Name;
pub use probe::Probe;
pub use traits::Container;
pub use types::{Field, Shape, ShapeKind, Type};
pub use unsize::Described;
