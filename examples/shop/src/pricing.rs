use std::sync::Arc;

use chrono::{Datelike, NaiveDate};

use crate::Line;

#[cfg_attr(test, compono::double)]
pub trait Clock: Send + Sync {
    fn today(&self) -> NaiveDate;
}

#[cfg_attr(test, derive(compono::Compose))]
pub struct Pricer {
    clock: Arc<dyn Clock>,
}

impl Pricer {
    pub fn new(clock: Arc<dyn Clock>) -> Pricer {
        Pricer { clock }
    }

    /// The total in cents, less the day's discount.
    pub fn price(&self, lines: &[Line]) -> u64 {
        let today = self.clock.today();
        let percent_off = match (today.month(), today.day()) {
            (1, 1) => 50,
            (1 | 7, _) => 10,
            _ => 0,
        };
        lines.iter().map(Line::cents).sum::<u64>() * (100 - percent_off) / 100
    }
}
