//! Seeded properties: a value depends on the seed and its path of names, and on nothing else.

use std::collections::BTreeMap;

use compono::{Compose, Composer};

use crate::support::seeded;

#[derive(Compose, Debug, PartialEq)]
struct Address {
    street: String,
    floor: u8,
}

#[derive(Compose, Debug, PartialEq)]
enum Status {
    Open,
    Held { reason: String },
}

macro_rules! versions {
    ($($name:ident { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(Compose)]
        struct $name { $($field: $ty),* }

        impl $name {
            fn common(self) -> impl PartialEq + std::fmt::Debug {
                (self.id, self.name, self.paid, self.address, self.status, self.notes)
            }
        }
    )*};
}

versions! {
    Before { id: u64, name: String, paid: bool, address: Address, status: Status, notes: BTreeMap<String, u16> }
    Reordered { notes: BTreeMap<String, u16>, status: Status, address: Address, paid: bool, name: String, id: u64 }
    Grown {
        added_id: u64, extra: Vec<Address>, id: u64, flag: bool, name: String, paid: bool, other: Status,
        address: Address, status: Status, notes: BTreeMap<String, u16>
    }
}

#[test]
fn adding_or_reordering_fields_moves_no_other_value() {
    for seed in 0..1_000 {
        let before = format!("{:?}", seeded(seed).create::<Before>().common());
        assert_eq!(before, format!("{:?}", seeded(seed).create::<Reordered>().common()));
        assert_eq!(before, format!("{:?}", seeded(seed).create::<Grown>().common()));
    }
}

#[test]
fn an_integer_moves_only_to_avoid_a_collision() {
    #[derive(Compose)]
    struct One {
        count: u32,
    }
    #[derive(Compose)]
    struct Two {
        added: u32,
        count: u32,
    }

    for seed in 0..30_000 {
        let (one, two) = (seeded(seed).create::<One>(), seeded(seed).create::<Two>());
        assert!(one.count == two.count || one.count == two.added);
        assert_ne!(two.count, two.added);
    }
}

#[test]
fn reordering_the_fields_of_a_recursive_type_moves_no_value() {
    #[derive(Compose)]
    struct Ahead {
        label: String,
        left: Vec<Ahead>,
        right: Option<Box<Ahead>>,
    }
    #[derive(Compose)]
    struct Astern {
        right: Option<Box<Astern>>,
        left: Vec<Astern>,
        label: String,
    }

    for seed in 0..100 {
        let (ahead, astern) = (seeded(seed).create::<Ahead>(), seeded(seed).create::<Astern>());
        assert_eq!(ahead.left[2].label, astern.left[2].label);
        assert_eq!(ahead.right.unwrap().label, astern.right.unwrap().label);
    }
}

#[test]
fn configuration_of_other_types_moves_no_value() {
    for seed in 0..200 {
        let configured = Composer::builder().seed(seed).register(|_| 1.5_f32).named("other", |_| 1_u8).build();
        assert_eq!(configured.create::<(Address, Status)>(), seeded(seed).create());
    }
}

#[test]
fn successive_values_differ_and_a_short_run_is_a_prefix_of_a_long_one() {
    for seed in 0..200 {
        let (three, ten) = (seeded(seed).create_many::<Address>(3), seeded(seed).create_many::<Address>(10));
        assert_eq!(three, ten[..3]);
        assert_ne!(three[0], three[1]);
    }
}

#[test]
fn two_unpinned_composers_of_one_test_differ() {
    assert_ne!(Composer::new().create::<String>(), Composer::new().create::<String>());
}

#[test]
fn the_seed_of_a_composer_gives_its_values_again() {
    let (first, second) = (Composer::new(), Composer::new());
    assert_eq!(first.create::<Address>(), seeded(first.seed()).create());
    assert_eq!(second.create::<Address>(), seeded(second.seed()).create());
}
