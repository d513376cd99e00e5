//! `in_sequence`.

use compono::{Builder, Composer, compose, double, in_sequence};

use super::{Order, Orders, OrdersDouble};
use crate::support::{assert_says, failure_of, poll_once, report_of};

struct Context<'a>(&'a str);

#[double]
trait Hook {
    fn before(&self, context: &Context<'_>);
    async fn after(&self);
    fn flush(&self) -> impl Future<Output = u32>;
    fn write(&self, number: u32) -> impl Future<Output = ()>;
}

#[compose(strict)]
fn rules_may_come_from_a_loop_and_need_no_copies(hooks: [HookDouble; 3]) {
    in_sequence(|| {
        hooks.iter().for_each(|hook| _ = hook.on().before().when(|context| context.0 == "flag"));
        in_sequence(|| hooks.iter().rev().for_each(|hook| _ = hook.on().after()));
    });
    hooks.iter().for_each(|hook| hook.before(&Context("flag")));
    // An async call takes its turn when it is first polled.
    let futures = Vec::from_iter(hooks.iter().map(Hook::after));
    assert!(futures.into_iter().rev().all(|future| poll_once(future).is_ready()));
}

/// Every order of these calls but the expected one must fail.
#[test]
fn only_the_order_of_the_rules_passes() {
    let mut passed = Vec::new();
    for code in 0..3_u32.pow(5) {
        let calls = Vec::from_iter((0..5).map(|place| code / 3_u32.pow(place) % 3));
        let made = calls.clone();
        let result = compono::runner::Test::new(module_path!(), "order").run(move |run| {
            let (first, second): (OrdersDouble, OrdersDouble) = (run.parameter("first"), run.parameter("second"));
            run.ready();
            in_sequence(|| {
                first.on().find().returns(Some(Order { id: 1 }));
                second.on().latest().times(2);
                first.on().save().never();
                first.on().find().returns(Some(Order { id: 2 }));
                second.on().find();
            });
            let mut found = Vec::new();
            for call in &made {
                match call {
                    0 => found.push(first.find(0).unwrap().id),
                    1 => drop(second.latest()),
                    _ => drop(second.find(0)),
                }
            }
            assert_eq!(found, [1, 2]);
        });
        passed.extend(result.is_ok().then_some(calls));
    }
    assert_eq!(passed, [[0, 1, 1, 0, 2]]);
}

#[test]
fn a_failure_names_the_rule_whose_turn_it_is() {
    let too_early = || {
        let orders = OrdersDouble::new();
        in_sequence(|| {
            orders.on().find().with(1);
            orders.on().find().with(2);
        });
        orders.find(2);
    };
    assert_says(
        failure_of(too_early),
        &["Orders::find(2)", "too early", "Next in the sequence is Orders::find with(1)"],
    );
    assert_says(failure_of(|| in_sequence(|| _ = OrdersDouble::new().on().find())), &["exactly 1 call, but got 0"]);
    assert_says(failure_of(|| in_sequence(|| _ = OrdersDouble::new().on().find().at_least(1))), &["an exact count"]);
}

#[test]
fn rules_from_before_after_or_a_profile_are_not_in_it() {
    let profile = |b: &mut Builder| _ = b.adjust(|orders: &mut OrdersDouble, _| orders.on().save().returns(Ok(7)));
    let (c, mut made) = (Composer::builder().profile(profile).build(), None);
    in_sequence(|| _ = made.insert(c.create::<OrdersDouble>()).on().find());
    let orders = made.unwrap();
    orders.on().latest().returns(Ok(Order { id: 1 }));
    assert_eq!([orders.latest().unwrap().id, orders.latest().unwrap().id], [1, 1]);
    assert_eq!(orders.find(1), None);
}

#[test]
fn a_profile_may_have_a_sequence_of_its_own() {
    fn profile(b: &mut Builder) {
        b.adjust(|orders: &mut OrdersDouble, _| in_sequence(|| _ = (orders.on().find(), orders.on().latest())));
    }
    fn with_orders(calls: fn(OrdersDouble)) {
        let (c, other) = (Composer::builder().profile(profile).build(), OrdersDouble::new());
        let mut made = None;
        in_sequence(|| {
            other.on().find();
            made = Some(c.create());
        });
        calls(made.unwrap());
        other.find(0);
    }
    with_orders(|orders| _ = (orders.find(0), orders.latest()));
    assert_says(failure_of(|| with_orders(|orders| _ = (orders.latest(), orders.find(0)))), &["too early"]);
    assert_says(failure_of(|| with_orders(drop)), &["exactly 1 call, but got 0"]);
}

#[compose]
fn concurrent_calls_of_one_method_may_overtake_each_other(hook: HookDouble) {
    in_sequence(|| (1..=2).for_each(|number| hook.on().flush().returns(number)));
    let (first, second) = (hook.flush(), hook.flush());
    assert_eq!([poll_once(second), poll_once(first)], [2.into(), 1.into()]);
}

#[compose]
fn a_never_at_the_end_leaves_the_steps_their_calls(orders: OrdersDouble) {
    in_sequence(|| {
        orders.on().find().returns(Some(Order { id: 1 }));
        orders.on().find().never();
    });
    assert_eq!(orders.find(0), Some(Order { id: 1 }));
}

#[test]
fn a_step_that_is_not_met_is_not_said_to_be_hidden() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new();
        in_sequence(|| (0..2).for_each(|_| _ = orders.on().find()));
        orders.find(0);
    });
    assert!(report.contains("but got 0") && !report.contains("later rule"), "{report}");
}

#[test]
fn the_rules_that_a_failure_cut_off_are_not_listed() {
    let result = compono::runner::Test::new(module_path!(), "cut_off").strict().run(|run| {
        let orders: OrdersDouble = run.parameter("orders");
        run.ready();
        orders.on().save();
        in_sequence(|| (0..3).for_each(|id| _ = orders.on().find().with(id)));
        orders.find(1);
    });
    let report = result.unwrap_err().to_string();
    assert!(report.contains("too early") && !report.contains("with(2)") && !report.contains("optional()"), "{report}");
}

#[test]
fn futures_that_are_made_and_polled_out_of_order_fail() {
    let reversed = || {
        let hook = HookDouble::new();
        in_sequence(|| (1..=2).for_each(|number| _ = hook.on().write().with(number)));
        for future in [hook.write(2), hook.write(1)] {
            assert!(poll_once(future).is_ready());
        }
    };
    assert_says(failure_of(reversed), &["Hook::write(2)", "too early"]);
}

#[test]
fn a_never_with_a_condition_wins_wherever_it_stands() {
    fn forbidden<const POSITION: usize>() {
        let orders = OrdersDouble::new();
        in_sequence(|| {
            for position in 0..3 {
                match position == POSITION {
                    true => _ = orders.on().find().with(5).never(),
                    false => _ = orders.on().find().when(|id| *id > 0),
                }
            }
        });
        orders.find(5);
    }
    for body in [forbidden::<0>, forbidden::<1>, forbidden::<2>] {
        assert_says(failure_of(body), &["Orders::find(5)", "the rule Orders::find with(5)"]);
    }
}

#[test]
fn a_rule_that_missed_its_call_is_listed_beside_a_later_failure() {
    let report = report_of(|run| {
        let orders: OrdersDouble = run.parameter("orders");
        run.ready();
        orders.on().find().with(1).returns(None);
        orders.find(2);
        orders.verify().latest().once();
    });
    assert_says(report, &["Orders::latest", "with(1)", "matched no call"]);
}
