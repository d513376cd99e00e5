#![allow(bare_trait_objects, dead_code, unused_macros)]

use std::sync::Arc;

// These tokens are reserved in later editions.
macro_rules! old_tokens {
    () => { a#b c"d" e'f' ##"g" };
}

pub trait Source {
    fn gen(&self) -> u32;
}

pub struct Old {
    pub gen: u32,
    pub source: Arc<Source>,
}
