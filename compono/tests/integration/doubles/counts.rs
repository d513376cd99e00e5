//! Conditions and counts on rules, and what fails a test when it ends.

use compono::runner::{Run, Test};
use compono::{Builder, Composer, checkpoint, compose, double, in_order};

use super::{Order, Orders, OrdersDouble};
use crate::support::{assert_says, failure_of, report_of};

#[double]
trait Files {
    fn write(&self, path: &std::path::Path, bytes: &[u8], note: Option<&str>, owner: String) -> bool;
    fn close(&self);
}

#[compose]
fn with_takes_owners_and_references(files: FilesDouble, orders: OrdersDouble, order: Order) {
    files.on().write().with("a", b"xy", Some("n"), "ada").once().returns(true);
    files.on().write().with(std::path::PathBuf::from("b"), vec![1], None, "bob".to_owned()).once();
    orders.on().save().with(&order).returns(Ok(7));

    assert!(files.write("a".as_ref(), b"xy", Some("n"), "ada".into()));
    assert!(!files.write("b".as_ref(), &[1], None, "bob".into()));
    assert_eq!(orders.save(&order), Ok(7));
    files.verify().write().with("b", [1], None, "bob").once();
    files.verify().write().with("b", [1], Some("n"), "bob").never();
    assert_eq!(files.verify().write().args()[0], ("a".into(), b"xy".to_vec(), Some("n".to_owned()), "ada".to_owned()));
    assert_eq!(orders.verify().save().args(), [order]);
}

#[test]
fn every_count_passes_exactly_when_the_calls_fit_it() {
    type SetRule = fn(&FilesDouble);
    let counts: [(SetRule, std::ops::RangeInclusive<usize>); 6] = [
        (|files| _ = files.on().close().once(), 1..=1),
        (|files| _ = files.on().close().times(2), 2..=2),
        (|files| _ = files.on().close().at_least(2), 2..=9),
        (|files| _ = files.on().close().at_most(2), 0..=2),
        (|files| _ = files.on().close().never(), 0..=0),
        (|files| _ = files.on().close().optional(), 0..=9),
    ];
    for (set_rule, allowed) in counts {
        for calls in 0..4 {
            let result = Test::new(module_path!(), "counts").strict().run(move |run| {
                let files: FilesDouble = run.parameter("files");
                run.ready();
                set_rule(&files);
                (0..calls).for_each(|_| files.close());
            });
            assert_eq!(result.is_ok(), allowed.contains(&calls), "{calls} calls, {allowed:?} allowed: {result:?}");
        }
    }
}

#[test]
fn a_call_too_many_fails_at_once_though_an_older_rule_matches() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new();
        orders.on().find().returns(None);
        orders.on().find().with(3).once();
        orders.find(3);
        orders.find(3);
        unreachable!();
    });
    assert_says(report, &["Orders::find(3) on the OrdersDouble", "with(3) at", file!(), "exactly 1 call, but got 2"]);
}

#[test]
fn too_few_calls_fail_even_if_the_double_is_never_dropped() {
    let report = failure_of(|| _ = Box::leak(Box::new(OrdersDouble::new())).on().find().times(2));
    assert_says(report, &["The rule Orders::find at", file!(), "expected exactly 2 calls, but got 0"]);
}

#[test]
fn a_used_up_rule_leaves_calls_to_an_older_one_that_expects_them() {
    let orders = OrdersDouble::new();
    orders.on().find().once().returns(None);
    orders.on().find().once().returns(Some(Order { id: 1 }));
    assert_eq!([orders.find(1).is_some(), orders.find(1).is_some()], [true, false]);
}

#[test]
fn a_limit_is_not_hidden_by_a_later_rule_for_all_calls() {
    let rules: [fn(&OrdersDouble); 4] = [
        |orders| (orders.on().find().with(7).never().returns(None), orders.on().find().returns(None)).1,
        |orders| _ = (orders.on().find().with(7).never(), orders.on().find().at_least(1)),
        |orders| {
            orders.on().find().with(7).never();
            orders.on().find().when(|id| *id > 0).at_most(9);
            orders.on().find().returns(None);
        },
        |orders| {
            orders.on().find().at_most(1);
            orders.on().find().returns(None);
        },
    ];
    for set_rules in rules {
        let result = Test::new(module_path!(), "limits").run(move |run| {
            let orders: OrdersDouble = run.parameter("orders");
            run.ready();
            set_rules(&orders);
            orders.find(1);
            orders.find(7);
        });
        assert_says(result.unwrap_err(), &["Orders::find(7) on `orders` failed: the rule"]);
    }
}

#[test]
fn a_rule_in_a_variable_cannot_miss_calls_in_silence() {
    let never = || {
        let orders = OrdersDouble::new();
        let _rule = orders.on().find().never();
        orders.find(1);
    };
    assert_says(failure_of(never), &["exactly 0 calls, but got 1"]);
    let at_most = || {
        let orders = OrdersDouble::new();
        let _rule = orders.on().find().at_most(1);
        orders.find(1);
    };
    assert_says(failure_of(at_most), &["missed calls", "Do not keep it in a variable"]);
}

#[test]
fn an_expected_panic_excuses_unmet_counts_only_if_it_is_a_doubles_failure() {
    let run = |end: fn(&OrdersDouble)| {
        Test::new(module_path!(), "panics").strict().should_panic("").run(move |run| {
            let orders: OrdersDouble = run.parameter("orders");
            run.ready();
            orders.on().find().with(3).once();
            end(&orders);
        })
    };
    assert!(run(|orders| _ = orders.find(4)).is_ok());
    assert_says(run(|_| panic!("its own")).unwrap_err(), &["but got 0"]);
}

#[test]
fn a_step_cannot_be_given_twice() {
    assert_says(failure_of(|| _ = OrdersDouble::new().on().find().once().times(2)), &["takes one count"]);
    assert_says(failure_of(|| _ = OrdersDouble::new().on().find().with(1).when(|_| true)), &["one `when` or `with`"]);
}

#[test]
fn a_condition_that_missed_every_call_fails_the_test() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new();
        orders.on().find().once();
        orders.on().find().with(3).returns(None);
        orders.find(4);
    });
    assert_says(report, &["with(3)", "matched no call", "optional()", "Orders::find(4)"]);
}

fn with_a_lookup(b: &mut Builder) {
    b.adjust(|orders: &mut OrdersDouble, _| orders.on().find().with(0).returns(None));
}

#[compose(profile = with_a_lookup)]
fn other_unused_conditions_do_not(orders: OrdersDouble, order: Order, c: &Composer) {
    orders.find(1);
    orders.on().find().with(2).returns(None);
    orders.on().save().with(Order { id: 0 }).optional().returns(Ok(1));
    assert_eq!((orders.save(&order), c.create::<OrdersDouble>().verify().find().count()), (Ok(0), 1));
}

#[compose(strict, profile = with_a_lookup)]
fn a_strict_test_need_not_use_the_rules_of_its_profile(orders: OrdersDouble) {
    orders.on().latest();
    assert!(orders.latest().is_ok());
}

#[test]
fn strict_doubles_covers_unnamed_doubles_and_unused_rules() {
    fn strict(run: &Run) -> super::Checkout {
        run.profile(|b: &mut Builder| _ = b.strict_doubles());
        let checkout = run.parameter("checkout");
        run.ready();
        checkout
    }
    let report = report_of(|run| _ = strict(run).orders.find(3));
    assert_says(report, &["Orders::find(3) on `checkout.orders`", "made strict at", file!()]);
    let report = report_of(|run| (strict(run), OrdersDouble::new().on().find().returns(None)).1);
    assert_says(report, &["The rule Orders::find at", "was never used"]);
}

#[compose]
fn a_checkpoint_ends_the_counts_and_forgets_the_calls(orders: OrdersDouble, order: Order) {
    orders.on().save().returns(Ok(7));
    orders.on().find().once();
    orders.find(1);
    checkpoint(&orders);

    orders.find(2);
    assert_eq!((orders.verify().find().args(), orders.save(&order)), (vec![2], Ok(7)));
}

#[test]
fn a_checkpoint_fails_on_a_count_that_is_not_met_yet() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new();
        orders.on().find().once();
        checkpoint(&orders);
        orders.find(1);
    });
    assert_says(report, &["expected exactly 1 call, but got 0"]);
}

#[compose]
fn order_is_checked_across_methods_and_doubles(orders: OrdersDouble, files: FilesDouble) {
    orders.find(1);
    files.close();
    orders.find(2);
    orders.find(3);
    let last = 3;
    in_order!(orders.verify().find(), files.verify().close(), orders.verify().find().when(|id| *id == last));
}

#[test]
fn a_wrong_order_shows_the_calls_as_they_were_made() {
    let report = report_of(|run| {
        let (orders, files): (OrdersDouble, FilesDouble) = (run.parameter("orders"), run.parameter("files"));
        run.ready();
        files.close();
        orders.find(1);
        in_order!(orders.verify().find().with(1), files.verify().close());
    });
    assert_says(
        report,
        &["`files`: Files::close   <- not made after", "`files`: Files::close()\n    `orders`: Orders::find(1)"],
    );
    let one_call_twice = || {
        let files = FilesDouble::new();
        files.close();
        in_order!(files.verify().close(), files.verify().close());
    };
    assert_says(failure_of(one_call_twice), &["not made after"]);
}

#[test]
fn a_check_that_checks_nothing_fails_and_one_begun_early_sees_later_calls() {
    assert_says(failure_of(|| drop(OrdersDouble::new().verify())), &["checked nothing"]);
    assert_says(failure_of(|| drop(OrdersDouble::new().verify().find().with(1))), &["checked nothing"]);
    let orders = OrdersDouble::new();
    let check = orders.verify().find().when(|id| *id == 1);
    orders.find(1);
    check.once();
}
