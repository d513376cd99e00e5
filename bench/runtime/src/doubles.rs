//! Doubles, against mockall.

use crate::measure;

#[compono::double]
#[mockall::automock]
pub trait Stock {
    fn reserve(&self, sku: &str, count: u32) -> Result<u64, String>;
    fn release(&self, reservation: u64);
    fn level(&self, sku: &str) -> Option<u32>;
}

fn mocked(calls: usize) {
    let mut stock = MockStock::new();
    stock.expect_reserve().times(calls).return_const(Ok(7));
    (0..calls).for_each(|_| assert_eq!(stock.reserve("tea", 1), Ok(7)));
    stock.checkpoint();
}

pub fn doubled(calls: usize) {
    let stock = StockDouble::new();
    stock.on().reserve().returns(Ok(7));
    (0..calls).for_each(|_| assert_eq!(stock.reserve("tea", 1), Ok(7)));
    stock.verify().reserve().times(calls);
}

pub fn compare() {
    measure::compare("Create a double, set a rule, call and verify", || mocked(1), || doubled(1));
    measure::compare("The same with ten calls", || mocked(10), || doubled(10));
}
