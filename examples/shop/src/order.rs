use payments::Card;
use serde::Deserialize;

use crate::Email;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(compono::Compose))]
pub struct Order {
    pub id: i64,
    pub email: Email,
    pub card: Card,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(compono::Compose))]
pub struct Line {
    pub sku: String,
    #[cfg_attr(test, compono(range = 1..=5))]
    pub quantity: u32,
    pub unit_cents: u32,
}

impl Line {
    pub fn cents(&self) -> u64 {
        u64::from(self.quantity) * u64::from(self.unit_cents)
    }
}

#[cfg(test)]
mod tests {
    use compono::compose;

    use super::*;

    #[compose]
    fn a_line_costs_its_quantity_times_its_price(#[set(quantity = 3)] line: Line) {
        assert_eq!(line.cents(), 3 * u64::from(line.unit_cents));
    }
}
