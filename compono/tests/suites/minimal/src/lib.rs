#![cfg(test)]

mod fixtures;
#[path = "../../../integration/golden.rs"]
#[allow(dead_code)]
mod golden;
#[path = "../../failing/src/hygiene/mod.rs"]
mod hygiene;
