use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use compono::{Builder, Compose, Composer, ErrorKind, Profile, create, field, try_create};

use crate::support::{assert_says, panic_of, seeded};

#[derive(Clone, Debug, PartialEq)]
struct Timeout(u32);

#[derive(Compose, Debug)]
struct Customer {
    email: String,
    tags: Vec<String>,
    orders: Option<Vec<u8>>,
}

fn base(b: &mut Builder) {
    b.register(|_| Timeout(1));
}

#[test]
fn replace_overrides_a_registration_in_either_order() {
    let before = Composer::builder().replace(|_| Timeout(5)).profile(base).build();
    let after = Composer::builder().profile(base).replace(|_| Timeout(4)).replace(|_| Timeout(5)).build();
    assert_eq!((create!(before, Timeout), create!(after, Timeout)), (Timeout(5), Timeout(5)));
}

#[test]
fn all_conflicts_are_reported_together_with_their_places() {
    fn app(b: &mut Builder) {
        b.profile(base).seed(1).named("email", |_| String::new()).field(field!(Customer.email), |_| String::new());
    }

    let mut b = Composer::builder();
    b.profile(app).register(|_| Timeout(2)).seed(2);
    let line = line!() - 1;
    b.named("email", |_| String::new()).field(field!(Customer.email), |_| String::new());

    let error = b.try_build().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
    assert_eq!(error.to_string().matches("Conflict:").count(), 4);
    assert_says(&error, &["`Timeout`", "the seed", "`email: String`", "`Customer.email`", "in profile app -> base"]);
    assert_says(&error, &[&format!("{}:{line}", file!())]);
}

#[test]
fn a_profile_without_data_applies_once_and_one_with_data_each_time() {
    struct Limit(u32);
    impl Profile for Limit {
        fn configure(&self, b: &mut Builder) {
            let limit = self.0;
            b.register(move |_| Timeout(limit));
        }
    }

    let diamond = Composer::builder().profile(|b: &mut Builder| _ = b.profile(base)).profile(base).build();
    assert_eq!(create!(diamond, Timeout), Timeout(1));
    assert_eq!(create!(Composer::builder().profile(Limit(3)).build(), Timeout), Timeout(3));
    assert!(Composer::builder().profile(Limit(3)).profile(Limit(4)).try_build().is_err());
}

#[test]
fn a_singleton_is_made_once_per_composer_and_only_if_asked_for() {
    let made = Arc::new(AtomicU32::new(0));
    let counter = made.clone();
    let mut b = Composer::builder();
    b.singleton::<Timeout>().register(move |_| Timeout(counter.fetch_add(1, Relaxed)));

    let c = b.build();
    assert_eq!(made.load(Relaxed), 0);
    assert_eq!(create!(c, [Timeout; 2]), [Timeout(0), Timeout(0)]);
    assert_eq!(create!(b.build(), Timeout), Timeout(1));
}

#[test]
fn a_singleton_does_not_depend_on_who_asks_first() {
    let composer = || Composer::builder().seed(1).singleton::<Arc<Customer>>().build();
    let (direct, (_, nested)) = (composer().create::<Arc<Customer>>(), composer().create::<(u8, Arc<Customer>)>());
    assert_eq!(direct.email, nested.email);
}

#[test]
fn the_size_of_one_field_wins_over_the_general_one() {
    let c = Composer::builder().collection_size(5).collection_size_of(field!(Customer.orders), 1).build();
    let customer: Customer = c.create();
    assert_eq!((customer.tags.len(), customer.orders.unwrap().len()), (5, 1));
}

#[test]
fn a_hook_adjusts_each_value_at_any_depth() {
    let c = Composer::builder().adjust(|customer: &mut Customer, _| customer.email += "@example.com").build();
    assert!(c.create::<Vec<Customer>>().iter().all(|customer| customer.email.ends_with("@example.com")));
}

#[test]
fn a_factorys_error_keeps_its_message_and_cause() {
    let c = Composer::builder().try_register(|_| "x".parse().map(Timeout)).build();
    let error = try_create!(c, Vec<Timeout>).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Factory);
    assert!(error.source().unwrap().is::<std::num::ParseIntError>());
    assert_says(error, &["[0]: Timeout", "invalid digit", file!()]);
}

#[test]
fn a_panic_in_a_factory_or_profile_keeps_its_message() {
    let c = Composer::builder().register(|_| -> Timeout { panic!("no clock") }).build();
    assert_says(try_create!(c, Timeout).unwrap_err(), &["no clock", "the registration of `Timeout`"]);

    let error = Composer::builder().profile(|_: &mut Builder| panic!("no settings")).try_build().unwrap_err();
    assert_eq!(error.source().unwrap().to_string(), "no settings");
}

#[test]
fn a_missing_type_is_shown_in_its_tree_with_the_fix() {
    trait Rates {}
    #[derive(Compose)]
    struct FeeTable {
        rates: Arc<dyn Rates>,
    }
    #[derive(Compose)]
    struct Checkout {
        fees: FeeTable,
    }

    let error = seeded(7).try_create::<Checkout>().err().unwrap();
    assert_eq!(error.path(), ["Checkout", "fees: FeeTable", "rates: Arc<dyn Rates>"]);
    assert_eq!((error.kind(), error.seed()), (ErrorKind::Missing, Some(7)));
    assert_eq!(error.stages()[..2], ["shared by name", "field rule"]);
    assert_eq!(format!("{error:?}"), error.to_string());
    assert_says(
        panic_of(|| seeded(7).create::<Checkout>()),
        &[
            "Checkout\n└── fees: FeeTable\n    └── rates: Arc<dyn Rates>",
            "Nothing provides `Arc<dyn Rates>`. Put #[double] on the trait",
            "b.register(|_| -> Arc<dyn Rates> { .. })",
            "Seed: 7",
        ],
    );
}

#[test]
fn near_misses_are_pointed_out() {
    trait Clock {}
    struct FixedClock;
    #[derive(Compose)]
    struct Service {
        currency: String,
        clock: Arc<dyn Clock>,
    }

    let c = Composer::builder().named("currency", |_| "EUR").register(|_| Arc::new(FixedClock)).build();
    assert_says(
        c.try_create::<Service>().err().unwrap(),
        &["`currency` was met as a `String`", "`Arc<FixedClock>`", "but `Arc<dyn Clock>` was asked for"],
    );
}

#[test]
fn hooks_add_up_in_order() {
    let mut b = Composer::builder();
    b.adjust(|text: &mut String, _| *text = "a".to_owned()).adjust(|text: &mut String, _| text.push('b'));
    assert_eq!(b.build().create::<String>(), "ab");
}
