#![allow(dead_code)]

pub mod awkward;
pub mod conditional;
pub mod edited;
pub mod hazards;
#[path = "elsewhere/moved.rs"]
mod hidden;
pub mod model;
pub mod ports;
mod windows_text;

pub use hidden::{Inner as Renamed, nested::*};
pub use model::checkout::Checkout;
pub use windows_text::Saved;
