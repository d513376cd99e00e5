//! Rules, answers without one, and verification, on doubles that stand alone.

use std::rc::Rc;
use std::sync::Arc;

use compono::{Composer, double};

use super::{Order, Orders, OrdersDouble, StoreError};
use crate::support::{assert_says, failure_of, seeded};

const ORDER: Order = Order { id: 1 };

#[test]
fn the_latest_matching_rule_wins_and_clones_share_it() {
    let orders = OrdersDouble::new();
    let clone = orders.clone();
    orders.on().find().returns(None);
    orders.on().find().answers(|id| Some(Order { id }));
    orders.on().find().when(|id| *id == 3).returns(None);

    assert_eq!([clone.find(1), clone.find(3)], [Some(ORDER), None]);
    orders.verify().find().times(2);
}

#[test]
fn ok_repeats_and_an_error_that_cannot_be_cloned_is_given_once() {
    let orders = OrdersDouble::new();
    orders.on().save().returns(Ok(7));
    assert_eq!([orders.save(&ORDER), orders.save(&ORDER)], [Ok(7), Ok(7)]);

    let report = failure_of(|| {
        let orders = OrdersDouble::new();
        orders.on().save().returns(Err(StoreError));
        assert_eq!(orders.save(&ORDER), Err(StoreError));
        let _ = orders.save(&ORDER);
    });
    assert_says(report, &["Orders::save(Order { id: 1 })", "an earlier call took it", ".returns_with("]);
}

#[test]
fn a_sequence_ends_in_its_last_value() {
    let orders = OrdersDouble::new();
    orders.on().save().returns_in_order([Err(StoreError), Ok(1), Ok(2)]);
    assert_eq!([(); 4].map(|()| orders.save(&ORDER)), [Err(StoreError), Ok(1), Ok(2), Ok(2)]);
}

#[test]
fn past_arguments_can_be_checked() {
    let orders = OrdersDouble::new();
    for id in [1, 2, 2] {
        orders.save(&Order { id }).unwrap();
    }
    orders.verify().save().when(|order| order.id == 2).times(2);
    orders.verify().save().at_least(3);
    orders.verify().save().at_most(3);
    orders.verify().find().never();
    assert_eq!(orders.verify().save().calls()[0], "Orders::save(Order { id: 1 })");
}

#[test]
fn each_wrong_count_fails_and_lists_the_calls() {
    fn called() -> OrdersDouble {
        let orders = OrdersDouble::new();
        orders.find(3);
        orders.save(&ORDER).unwrap();
        orders
    }

    let calls = "Orders::find(3)\n    Orders::save(Order { id: 1 })";
    assert_says(failure_of(|| called().verify().find().never()), &["Orders::find: expected exactly 0", "got 1", calls]);
    assert_says(failure_of(|| called().verify().latest().once()), &["exactly 1 call, but got 0", calls]);
    assert_says(failure_of(|| called().verify().find().at_least(2)), &["at least 2"]);
    assert_says(failure_of(|| called().verify().find().at_most(0)), &["exactly 0"]);
    assert_says(failure_of(|| called().verify().find().when(|id| *id == 4).once()), &["matching arguments", calls]);
    assert_says(failure_of(|| called().verify().find().with(4).once()), &["with(4), but got 0", file!(), calls]);
}

#[test]
fn a_strict_double_fails_calls_with_no_rule() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new().strict();
        orders.on().find().when(|id| *id == 1).returns(None);
        assert_eq!(orders.find(1), None);
        orders.find(2);
    });
    assert_says(report, &["Orders::find(2)", "strict", "on().find()", "Orders::find(1)"]);
}

struct Socket;

type Outcome<T> = Result<T, std::io::Error>;

#[double]
trait Unruled {
    fn nothing(&self);
    fn flags(&self) -> Outcome<bool>;
    fn list(&self) -> anyhow::Result<Vec<Socket>>;
    fn text(&self) -> String;
    fn order(&self) -> Outcome<Order>;
    fn local(&self) -> Rc<u8>;
    fn socket(&self) -> Socket;
}

#[test]
fn without_a_rule_the_answer_is_neutral_or_composed() {
    let double = UnruledDouble::new();
    double.nothing();
    assert!(!double.flags().unwrap() && double.list().unwrap().is_empty() && double.text().is_empty());
    assert_ne!(double.order().unwrap(), double.order().unwrap());
    assert_says(failure_of(|| _ = UnruledDouble::new().socket()), &["Unruled::socket()", "on().socket().returns(..)"]);
}

#[test]
fn composed_answers_follow_the_seed_and_the_profile() {
    let answer = |seed| seeded(seed).create::<OrdersDouble>().latest().unwrap();
    assert_eq!(answer(1), answer(1));
    assert_ne!(answer(1), answer(2));

    let c = Composer::builder().register(|_| Socket).named("id", |_| 5_u64).build();
    let double: UnruledDouble = c.create();
    double.socket();
    assert_eq!(double.order().unwrap().id, 5);
}

#[test]
fn an_answer_need_not_be_send() {
    let (double, answer) = (UnruledDouble::new(), Rc::new(1));
    double.on().local().returns(answer.clone());
    assert!(Rc::ptr_eq(&double.local(), &answer));
}

#[test]
fn calls_past_those_kept_are_counted_but_never_guessed_at() {
    let report = failure_of(|| {
        let orders = OrdersDouble::new().keep_calls(10);
        (0..50).for_each(|id| _ = orders.find(id));
        orders.keep_calls(100).verify().find().times(50);
        orders.verify().find().when(|id| *id == 20).never();
    });
    assert_says(report, &["had no room", "keep_calls"]);
}

#[test]
fn values_of_any_size_and_alignment_are_kept_and_dropped_once() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(64))]
    struct Large(Arc<u8>, [u64; 300]);
    #[derive(Clone)]
    #[repr(align(32))]
    struct Empty;
    macro_rules! wide {
        ($($name:ident)*) => {
            #[double]
            #[allow(clippy::too_many_arguments)]
            trait Wide {
                $(fn $name(&self, empty: Empty) -> Arc<u8>;)*
                fn last(&self, large: &Large, $($name: u64),*) -> Large;
            }
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t);

    let (double, counted) = (WideDouble::new(), Arc::new(1));
    let large = Large(counted.clone(), [7; 300]);
    double.on().t().returns(counted.clone());
    double.on().last().returns(large.clone());
    for _ in 0..50 {
        assert_eq!(double.t(Empty), counted);
        assert_eq!(double.last(&large, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9), large);
    }
    double.verify().t().when(|empty| std::ptr::from_ref(empty).is_aligned()).times(50);

    drop((double, large));
    assert_eq!(Arc::strong_count(&counted), 1);
}
