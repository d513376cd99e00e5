//! Each kind of rule and check, as work of a given size.

use std::hint::black_box;
use std::sync::Arc;
use std::task::{Context, Waker};

use compono::runner::Test;
use compono::{Compose, checkpoint, in_order, in_sequence};

use crate::doubles::{Stock, StockDouble};

/// That many rules of one method, and a call for each.
pub fn with_counts(rules: usize) {
    let stock = StockDouble::new();
    (0..rules as u32).for_each(|count| stock.on().reserve().with("tea", count).once().returns(Ok(7)));
    (0..rules as u32).for_each(|count| assert_eq!(stock.reserve("tea", count), Ok(7)));
}

pub fn in_a_sequence(rules: usize) {
    let stock = StockDouble::new();
    in_sequence(|| (0..rules as u64).for_each(|id| _ = stock.on().release().with(id)));
    (0..rules as u64).for_each(|id| stock.release(id));
}

fn called(calls: usize) -> StockDouble {
    let stock = StockDouble::new();
    (0..calls as u64).for_each(|id| stock.release(id));
    stock
}

pub fn in_order(calls: usize) {
    let stock = called(calls);
    in_order!(stock.verify().release().with(0), stock.verify().release(), stock.verify().release().with(9));
}

/// That many calls, and a check for each.
pub fn checks(calls: usize) {
    let stock = called(calls);
    (0..calls as u64).for_each(|id| stock.verify().release().with(id).once());
}

pub fn args(calls: usize) {
    assert_eq!(called(calls).verify().release().args().len(), calls);
}

pub fn checkpoints(count: usize) {
    let stock = StockDouble::new();
    for id in 0..count as u64 {
        stock.on().release().once();
        stock.release(id);
        checkpoint(&stock);
    }
}

#[compono::double]
trait Cache {
    async fn load(&self, id: u64) -> u64;
    fn get<T: 'static>(&self, key: impl AsRef<str>) -> Option<T>;
}

pub fn async_answers(calls: usize) {
    let (cache, mut context) = (CacheDouble::new(), Context::from_waker(Waker::noop()));
    cache.on().load().answers_async(|id| async move { id });
    (0..calls).for_each(|_| assert!(std::pin::pin!(cache.load(1)).poll(&mut context).is_ready()));
}

pub fn generic_calls(calls: usize) {
    let cache = CacheDouble::new();
    cache.on().get::<u8>().returns(Some(1));
    (0..calls).for_each(|_| assert_eq!(cache.get::<u8>("port"), Some(1)));
}

#[derive(Compose)]
struct World {
    #[compono(shared)]
    stock: StockDouble,
    held: Arc<dyn Stock>,
}

pub fn strict_tests(count: usize) {
    for _ in 0..count {
        let result = Test::new(module_path!(), "strict").strict().run(|run| {
            let world: World = run.parameter("world");
            run.ready();
            world.stock.on().level().returns(Some(1));
            black_box(world.held.level("tea"));
        });
        result.unwrap();
    }
}
