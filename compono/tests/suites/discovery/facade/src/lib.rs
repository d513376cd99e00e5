pub use engine::*;
