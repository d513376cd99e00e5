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

/// Calls that fail, in a composed test that catches their panics.
pub fn failing(calls: usize) {
    std::panic::set_hook(Box::new(|_| {}));
    let result = compono::runner::Test::new(module_path!(), "failing").strict().run(move |run| {
        let stock: StockDouble = run.parameter("stock");
        run.ready();
        (0..calls).for_each(|_| _ = std::panic::catch_unwind(|| stock.release(1)));
    });
    assert!(result.is_err());
}

#[derive(compono::Compose, Clone, Debug, PartialEq)]
struct Customer {
    id: u64,
    name: String,
    tags: Vec<String>,
}

#[compono::double]
trait Orders {
    fn save(&self, customer: &Customer);
}

/// Calls whose argument owns memory, and so is examined and measured.
pub fn with_a_struct(calls: usize) {
    let (orders, customer) = (OrdersDouble::new(), compono::Composer::builder().seed(1).build().create());
    orders.on().save().times(calls);
    (0..calls).for_each(|_| orders.save(&customer));
}

pub fn compare() {
    measure::compare("Create a double, set a rule, call and verify", || mocked(1), || doubled(1));
    measure::compare("The same with ten calls", || mocked(10), || doubled(10));
}
