use std::thread;

use compono::runner::Run;

use super::{Order, Orders, OrdersDouble};
use crate::support::{assert_says, report_of};

#[test]
fn no_call_from_many_threads_is_lost() {
    let orders = OrdersDouble::new();
    thread::scope(|scope| {
        for id in 0..8 {
            let orders = &orders;
            scope.spawn(move || {
                orders.on().find().when(move |asked| *asked == id).returns(Some(Order { id }));
                (0..2_000).for_each(|_| assert_eq!(orders.find(id), Some(Order { id })));
            });
        }
    });
    orders.verify().find().times(16_000);
    orders.verify().find().when(|id| *id == 3).times(2_000);
}

#[test]
fn a_double_may_be_called_and_configured_from_its_own_closures() {
    let orders = OrdersDouble::new();
    let (inner, checking) = (orders.clone(), orders.clone());
    orders.on().find().when(move |id| checking.latest().is_ok() && *id > 0).answers(move |id| {
        inner.on().save().returns(Ok(id));
        inner.find(id - 1)
    });
    assert_eq!(orders.find(10), None);
    assert_eq!(orders.save(&Order { id: 0 }), Ok(1));
    orders.verify().find().times(11);
}

fn arranged(run: &Run) -> OrdersDouble {
    let orders = run.parameter("orders");
    run.ready();
    orders
}

#[test]
fn a_failure_on_a_thread_whose_result_is_ignored_fails_the_test() {
    let report = report_of(|run| {
        let orders = arranged(run);
        let _ = thread::spawn(move || orders.strict().find(3)).join();
    });
    assert_says(report, &["panic was caught", "Orders::find(3)", "strict"]);
}

#[test]
fn a_panic_in_a_rule_on_a_task_that_nobody_joined_fails_the_test() {
    let report = report_of(|run| {
        let orders = arranged(run);
        orders.on().find().answers(|id| panic!("no order {id}"));
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            tokio::spawn(async move { orders.find(3) });
            tokio::task::yield_now().await;
        });
    });
    assert_says(report, &["panic was caught", "Orders::find(3)", "no order 3"]);
}

#[test]
fn the_tests_own_failure_comes_first() {
    let report = report_of(|run| {
        let orders = arranged(run);
        let _ = thread::spawn(move || orders.strict().find(3)).join();
        Err::<(), _>("its own")
    });
    assert!(report.find("its own").unwrap() < report.find("Orders::find(3)").unwrap());
}
