//! Answers that run the user's code, await, or panic.

use std::panic::catch_unwind;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use async_trait::async_trait;
use compono::runner::Test;
use compono::{compose, double};
use tokio::time::{Instant, sleep, timeout};

use super::{Order, Orders, OrdersDouble, StoreError};
use crate::support::{assert_says, failure_of, poll_once};

#[compose]
fn each_kind_of_closure_answers(orders: OrdersDouble, order: Order) {
    let (mut next, moved) = (0, order.clone());
    orders.on().save().returns_with(|| Err(StoreError));
    orders.on().latest().answers_once(move || Ok(moved));
    orders.on().find().answers_mut(move |id| {
        next += id;
        Some(Order { id: next })
    });
    assert!(orders.save(&order).is_err() && orders.save(&order).is_err());
    assert_eq!([orders.find(2), orders.find(3), orders.latest().ok()].map(|found| found.unwrap().id), [2, 5, order.id]);
}

#[test]
fn a_closure_that_cannot_answer_again_says_so() {
    let twice = || {
        let orders = OrdersDouble::new();
        orders.on().find().answers_once(|_| None);
        orders.find(1);
        orders.find(2);
    };
    assert_says(failure_of(twice), &["Orders::find(2)", "used up its `answers_once`"]);
    let from_inside = || {
        let orders = OrdersDouble::new();
        let inner = orders.clone();
        orders.on().find().answers_mut(move |id| inner.find(id + 1));
        orders.find(1);
    };
    assert_says(failure_of(from_inside), &["Orders::find(2)", "Write `answers`"]);
}

#[double]
#[async_trait]
trait Below: Sync {
    async fn below(&self, key: &str) -> usize;
}

#[async_trait]
#[double]
trait Above: Sync {
    async fn above(&self, key: &str) -> usize;
}

#[double]
trait Remote: Below + Above {
    async fn native(&self, key: &str) -> usize;
    fn opaque(&self, key: &str) -> impl Future<Output = usize> + Send;
    fn boxed<'a>(&'a self, key: &'a str) -> Pin<Box<dyn Future<Output = usize> + Send + 'a>>;
    fn detached(&self, key: &str) -> Pin<Box<dyn Future<Output = usize> + Send + Sync>>;
    fn unsendable(&self, key: std::rc::Rc<u8>) -> impl Future<Output = u8> + Send + Unpin;
    fn defaulted(&self, key: &str) -> impl Future<Output = usize> + Send {
        async { key.len() }
    }
}

macro_rules! every_async_shape {
    ($($method:ident)*) => {$(
        #[compose]
        #[tokio::test(start_paused = true)]
        async fn $method(remote: RemoteDouble) {
            remote.on().$method().once().answers_async(|key| {
                let length = key.len();
                async move { (sleep(Duration::from_secs(5)).await, length).1 }
            });
            drop(remote.$method("never awaited"));
            let start = Instant::now();
            assert_eq!((remote.$method("abc").await, start.elapsed().as_secs()), (3, 5));

            remote.on().$method().pending();
            assert!(timeout(Duration::from_secs(1), remote.$method("")).await.is_err());
            assert_eq!(remote.verify().$method().args(), ["abc", ""]);
        }
    )*};
}

every_async_shape!(below above native opaque boxed detached defaulted);

#[compose(strict)]
fn a_future_that_is_never_polled_runs_no_closure_and_takes_no_value(remote: RemoteDouble) {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    remote.on().opaque().optional().answers(|_| RUNS.fetch_add(1, Relaxed) as usize);
    remote.on().boxed().optional().answers(|_| RUNS.fetch_add(1, Relaxed) as usize);
    remote.on().detached().returns_in_order([1, 2]);
    remote.on().unsendable().answers(|key| *key);
    drop((remote.opaque(""), remote.boxed(""), remote.detached(""), remote.defaulted("")));
    assert_eq!((RUNS.load(Relaxed), poll_once(remote.detached(""))), (0, Poll::Ready(1)));
    assert_eq!(poll_once(remote.unsendable(4.into())), Poll::Ready(4));
}

#[compose]
fn a_panic_on_purpose_may_be_caught(orders: OrdersDouble) {
    let (outer, inner) = (OrdersDouble::new(), orders.clone());
    orders.on().find().panics("on fire");
    outer.on().find().answers(move |id| inner.find(id));
    assert_eq!(*catch_unwind(|| outer.find(1)).unwrap_err().downcast::<String>().unwrap(), "on fire");
}

#[test]
fn any_other_panic_in_a_rule_fails_the_test_whoever_catches_it() {
    let bodies: [fn(); 4] = [
        || _ = catch_unwind(|| with_rule(|orders| orders.on().find().answers(|_| panic!("boom"))).find(3)),
        || _ = catch_unwind(|| with_rule(|orders| orders.on().find().returns_with(|| panic!("boom"))).find(3)),
        || _ = catch_unwind(|| with_rule(|orders| _ = orders.on().find().when(|_| panic!("boom"))).find(3)),
        || {
            let remote = RemoteDouble::new();
            remote.on().native().answers_async(|_| async { panic!("boom") });
            _ = catch_unwind(|| poll_once(remote.native("")));
        },
    ];
    for body in bodies {
        assert_says(failure_of(body), &["panic was caught", "panicked in its rule at", file!(), "boom"]);
    }
}

fn with_rule(set: fn(&OrdersDouble)) -> OrdersDouble {
    let orders = OrdersDouble::new();
    set(&orders);
    orders
}

#[test]
fn only_the_very_panic_satisfies_should_panic() {
    let run = |body: fn(OrdersDouble)| {
        let test = Test::new(module_path!(), "panics").should_panic("find");
        test.run(move |run| (run.ready(), body(OrdersDouble::new().strict())).1)
    };
    assert!(run(|orders| _ = orders.find(1)).is_ok());
    assert!(run(|orders| _ = catch_unwind(|| orders.find(1))).is_err());
    assert!(run(|orders| _ = (catch_unwind(|| orders.find(1)), orders.find(1))).is_err());
    assert!(run(|orders| assert!(catch_unwind(|| orders.find(1)).is_ok(), "find")).is_err());
}

struct FindsOnDrop(OrdersDouble);

impl Drop for FindsOnDrop {
    fn drop(&mut self) {
        assert_eq!(self.0.find(3), None);
    }
}

#[test]
fn a_double_does_not_panic_while_its_thread_unwinds() {
    let rules: [fn(&OrdersDouble); 5] = [
        |orders| _ = orders.strict(),
        |orders| _ = orders.on().find().when(|_| panic!("again")),
        |orders| _ = orders.on().find().never(),
        |orders| orders.on().find().answers(|_| panic!("again")),
        |orders| orders.on().find().returns_in_order([]),
    ];
    for rule in rules {
        let result = Test::new(module_path!(), "unwinds").run(move |run| {
            run.ready();
            let _finds = FindsOnDrop(with_rule(rule));
            assert_eq!(1, 2, "its own");
        });
        assert_says(result.unwrap_err(), &["its own", "Orders::find(3)"]);
    }
}

#[test]
fn no_lock_is_held_while_a_value_is_cloned() {
    #[double]
    trait Source {
        fn get(&self) -> Value;
    }
    struct Value(Arc<Mutex<Option<SourceDouble>>>);
    impl Clone for Value {
        fn clone(&self) -> Value {
            let source = self.0.lock().unwrap().take();
            source.map(|source| std::thread::spawn(move || source.get()).join().unwrap());
            Value(self.0.clone())
        }
    }

    let source = SourceDouble::new();
    source.on().get().returns(Value(Arc::new(Mutex::new(Some(source.clone())))));
    source.get();
    source.verify().get().times(2);
}
