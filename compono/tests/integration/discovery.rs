//! `discover!` on this crate's own items. `end_to_end` has other crates'.

use std::rc::Rc;
use std::sync::Arc;

use compono::{Compose, Composer, compose, create, double, try_create};

use crate::support::{assert_says, failure_of, seeded};

struct Stay {
    first: u32,
    last: u32,
}

impl Stay {
    fn try_new(first: u32, last: u32) -> Option<Stay> {
        (first < last).then_some(Stay { first, last })
    }
}

#[derive(Debug, PartialEq)]
struct Guest {
    name: String,
    age: u8,
}

struct Code(String);

impl TryFrom<&str> for Code {
    type Error = ();

    fn try_from(text: &str) -> Result<Code, ()> {
        if text.len() == 2 { Ok(Code(text.to_owned())) } else { Err(()) }
    }
}

struct Impossible(u32);

impl Impossible {
    fn new(number: u32) -> Result<Impossible, String> {
        Err(format!("{} will not do", number.min(1)))
    }
}

#[derive(Compose)]
struct Derived(#[compono(value = 7)] u32, Guest);

#[double]
trait Annotated {
    fn get(&self) -> u32;
}

struct Skipped(u32);

enum Choice {
    Skipped(Skipped),
    Nothing,
}

struct Booking {
    stay: Stay,
    code: Code,
    derived: Derived,
    annotated: Arc<dyn Annotated>,
    desk: Rc<dyn Desk>,
}

trait Desk {
    fn rooms(&self) -> &[u32];

    fn first(&self) -> Option<&u32> {
        self.rooms().first()
    }

    fn close(self: Box<Self>) -> usize {
        self.rooms().len()
    }
}

trait Text<'a> {
    type Value: From<&'a str>;
}

trait Labels {
    fn labels(&self) -> LabelSet;
}

struct LabelSet(usize);

impl LabelSet {
    fn new(source: impl Labels) -> LabelSet {
        source.labels()
    }
}

struct Bag<T>(Vec<T>);

impl<T> Bag<T> {
    fn new() -> Self {
        Bag(Vec::new())
    }
}

impl<T> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Bag(Vec::from_iter(items))
    }
}

#[derive(Default)]
struct Age(u8);

impl Age {
    fn new(age: u8) -> Age {
        assert!(age >= 18, "too young");
        Age(age)
    }

    fn empty() -> Age {
        Age(0)
    }
}

enum Payment {
    Cash,
    Card(Impossible),
}

struct Total {
    sum: u32,
    double: u32,
}

impl Total {
    fn new(parts: impl Iterator<Item = u32>) -> Total {
        let sum = parts.sum();
        Total { sum, double: 2 * sum }
    }
}

struct Invoice(Total);

mod found {
    compono::discover!(
        super::{Age, Payment, Invoice, Booking, Choice, Impossible, Text, Bag<super::Guest>},
        crate::discovery::LabelSet,
        skip(super::Skipped),
    );
}
use found::*;

#[compose(runs = 50)]
fn constructors_and_conversions_come_before_private_fields(stay: Stay, code: Code) {
    assert!(stay.first < stay.last && code.0.len() == 2);
}

#[compose]
fn annotations_win(annotated: AnnotatedDouble, booking: Booking) {
    annotated.on().get().returns(3);
    assert_eq!((booking.derived.0, booking.annotated.get()), (7, 3));
}

#[compose]
fn default_methods_may_borrow_or_take_self(desk: DeskDouble, booking: Booking) {
    desk.on().rooms().returns(&[4, 5][..]);
    assert_eq!((booking.desk.first(), Box::new(desk.clone()).close()), (Some(&4), 2));
    desk.verify().close().once();
}

#[compose]
fn a_collection_is_filled(bag: Bag<Guest>) {
    assert_eq!(bag.0.len(), 3);
}

#[test]
fn an_associated_type_may_depend_on_the_traits_lifetime() {
    fn parse<'a, T: Text<'a>>(text: &'a str) -> T::Value {
        text.into()
    }
    assert_eq!(parse::<TextDouble<String>>("tea"), "tea");
}

#[test]
fn a_variant_is_chosen_only_if_something_provides_it() {
    let is_chosen = |c: Composer| matches!(create!(c, Choice), Choice::Skipped(_));
    assert!(!(0..50).any(|seed| is_chosen(seeded(seed))));
    assert!((0..50).any(|seed| is_chosen(Composer::builder().seed(seed).register(|_| Skipped(1)).build())));
}

#[test]
fn a_constructor_that_refuses_everything_says_why() {
    let error = try_create!(seeded(1), Impossible).err().unwrap();
    assert_says(error, &["`Impossible` refused every value", "new: 1 will not do", "b.register(|_| -> Impossible"]);
}

#[test]
fn a_refusal_is_not_hidden_by_a_default() {
    assert!((0..20).all(|seed| create!(seeded(seed), Age).0 >= 18));
    let c = Composer::builder().named("age", |_| 3_u8).build();
    assert_says(try_create!(c, Age).err().unwrap(), &["new: it panicked: too young"]);
}

#[test]
fn a_variant_that_refuses_every_value_is_passed_over() {
    assert!((0..20).all(|seed| matches!(create!(seeded(seed), Payment), Payment::Cash)));
}

#[test]
fn private_fields_are_not_written_around_a_constructor() {
    assert_says(try_create!(seeded(1), Invoice).err().unwrap(), &["left out `Total`", "its `new` cannot be used"]);
}

#[test]
fn a_constructor_that_asks_a_double_for_its_own_type_ends() {
    let report = failure_of(|| _ = create!(Composer::new(), LabelSet));
    assert_says(report, &["calls a double for such an answer again", "double.on().labels().returns(..)"]);
}

#[test]
fn pinned_values() {
    let (c, Derived(_, guest)) = (seeded(7), seeded(7).create());
    let (stay, code) = create!(c, (Stay, Code));
    assert_eq!(
        format!("{guest:?} {} {} {}", stay.first, stay.last, code.0),
        r#"Guest { name: "name_xw5moezipjpg", age: 14 } 1279 9085 KY"#
    );
}

pub mod generic_services {
    use compono::compose;

    use self::model::{Customer, Envelope, Framework};

    compono::discover!(
        Envelope<Customer>,
        Framework<Customer, StoreDouble<Customer>>,
        self::model::{Entry, Index},
        self::model::Cache<StoreDouble<crate::discovery::generic_services::model::Id>>,
    );

    pub mod model {
        pub trait Aggregate {
            type Event;
            type Services;
        }

        pub trait Store<A> {
            fn load(&self) -> Option<A>;
        }

        /// Its `Event` must not be taken for the other trait's.
        #[allow(dead_code)]
        pub trait Other {
            type Event;
        }

        pub struct Customer;
        pub struct Renamed(pub String);

        impl Other for Customer {
            type Event = u8;
        }

        impl Aggregate for Customer {
            #[cfg(not(test))]
            type Event = u16;
            #[cfg(test)]
            type Event = Renamed;
            type Services = u32;
        }

        pub trait Keyed {
            type Key: ?Sized;
        }

        impl Keyed for Customer {
            type Key = str;
        }

        /// It is not `Sized`, so it must be left out.
        pub struct Entry<A: Keyed>(#[allow(dead_code)] pub A::Key);
        pub struct Index(#[allow(dead_code)] pub Box<Entry<Customer>>);

        mod hidden {
            pub struct Raw;
        }

        pub type Id = hidden::Raw;
        pub struct Cache<S>(#[allow(dead_code)] pub S);

        pub struct Envelope<A: Aggregate> {
            pub payload: A::Event,
        }

        pub struct Framework<A: Aggregate, S>(pub S, pub A::Services);

        impl<A, S> Framework<A, S>
        where
            A: Aggregate,
            S: Store<A>,
        {
            pub fn new(store: S, services: A::Services) -> Self {
                store.load();
                Framework(store, services)
            }
        }
    }

    #[compose]
    fn associated_types_and_a_doubles_arguments_are_resolved(
        envelope: Envelope<Customer>,
        store: StoreDouble<Customer>,
        framework: Framework<Customer, StoreDouble<Customer>>,
    ) {
        assert!(envelope.payload.0.starts_with("payload_") && framework.1 > 0);
        store.verify().load().once();
        framework.0.verify().load().once();
    }
}
