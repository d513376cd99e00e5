pub(crate) mod checkout;
mod values;

use std::collections::*;

pub use values::*;

type Lines = Vec<Line>;
const CODE_LENGTH: usize = 2 * 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub id: u64,
    pub email: Email,
    pub lines: Lines,
    pub notes: BTreeMap<String, Note>,
    pub code: [u8; CODE_LENGTH],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub sku: Sku,
    pub discount: Share,
}

pub struct Page<T, Cursor = u32> {
    pub items: Vec<T>,
    pub next: Cursor,
}

pub struct Listing {
    pub orders: Page<Order>,
    pub skus: Page<Sku, u32>,
}
