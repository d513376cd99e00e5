use std::collections::{BTreeSet, HashMap};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use compono::{Compose, Composer, ErrorKind};

use crate::support::{samples, seeded};

struct Foreign(u8);

#[test]
fn every_shape_composes() {
    #[derive(Compose, Debug, PartialEq)]
    struct Unit;
    #[derive(Compose)]
    struct Pair(String, String);
    #[derive(Compose)]
    struct Empty {}
    #[derive(Compose)]
    #[repr(C, packed)]
    struct Packed(u8, u32);
    #[derive(Compose)]
    enum Shape {
        Unit,
        Tuple(Pair, Empty, Packed),
        Named { unit: Unit },
    }

    let reached: BTreeSet<u8> = samples(50)
        .map(|shape| match shape {
            Shape::Unit => 0,
            Shape::Tuple(Pair(first, second), ..) => u8::from(first != second),
            Shape::Named { .. } => 2,
        })
        .collect();
    assert_eq!(reached, [0, 1, 2].into());
}

#[test]
fn only_the_parameters_that_get_composed_need_to_be_composable() {
    trait Entity {
        type Id;
    }
    impl Entity for Foreign {
        type Id = u32;
    }
    #[derive(Compose)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
    }
    #[derive(Compose)]
    struct Key<T: Entity, const N: usize> {
        own: T::Id,
        others: [<T as Entity>::Id; N],
        entity: PhantomData<T>,
    }
    #[derive(Compose)]
    struct Index<'a, K, V = u8>
    where
        K: Clone,
    {
        name: &'a str,
        entries: HashMap<K, Option<V>>,
    }

    let c = seeded(1);
    assert_eq!(c.create::<Tree<String>>().children.len(), 3);
    let key: Key<Foreign, 2> = c.create();
    assert!(!key.others.contains(&key.own));
    let index: Index<'_, String> = c.create();
    assert!(index.name.starts_with("name_") && index.entries.len() == 3);
}

#[test]
fn bound_replaces_the_inferred_bounds() {
    #[derive(Compose)]
    #[compono(bound = "T: 'static")]
    struct Holder<T> {
        items: Vec<T>,
    }

    let c = Composer::builder().register(|_| Foreign(9)).build();
    assert_eq!(c.create::<Holder<Foreign>>().items[2].0, 9);
}

#[test]
fn a_field_that_is_not_compose_resolves_at_run_time() {
    trait Clock {
        fn now(&self) -> u8;
    }
    impl Clock for Foreign {
        fn now(&self) -> u8 {
            self.0
        }
    }
    #[derive(Compose)]
    struct Service {
        deep: Vec<Option<(u8, Box<Foreign>)>>,
        by_key: HashMap<String, Arc<[Foreign]>>,
        clock: Arc<dyn Clock>,
    }

    assert_eq!(seeded(1).try_create::<Service>().err().unwrap().kind(), ErrorKind::Missing);
    let service: Service = Composer::builder()
        .register(|_| Foreign(1))
        .register(|_| -> Arc<dyn Clock> { Arc::new(Foreign(2)) })
        .build()
        .create();
    assert_eq!(service.deep[0].as_ref().unwrap().1.0, 1);
    assert_eq!(service.by_key.values().next().unwrap()[2].0, 1);
    assert_eq!(service.clock.now(), 2);
}

#[test]
fn field_options_hold() {
    const COLOURS: [&str; 2] = ["red", "green"];
    fn even(c: &Composer) -> u32 {
        c.create::<u32>() * 2
    }
    #[derive(Compose)]
    struct Options {
        #[compono(range = -2..=2)]
        offset: i64,
        #[compono(range = 0.5..1.0)]
        share: f64,
        #[compono(range = 'x'..='z')]
        axis: Option<char>,
        #[compono(range = Duration::from_secs(5)..Duration::from_secs(9))]
        wait: Duration,
        #[compono(len = 2..4)]
        code: String,
        #[compono(len = 5)]
        tags: BTreeSet<u8>,
        #[compono(one_of = ["EUR", "USD"])]
        currency: String,
        #[compono(one_of = COLOURS)]
        colour: &'static str,
        #[compono(value = format!("{code}/{currency}"))]
        label: String,
        #[compono(default)]
        empty: Vec<Foreign>,
        #[compono(with = even)]
        even: u32,
        #[compono(with = |c| Foreign(c.create()))]
        foreign: Foreign,
    }

    let all: Vec<Options> = samples(300).collect();
    for o in &all {
        assert!((0.5..1.0).contains(&o.share) && ('x'..='z').contains(&o.axis.unwrap()));
        assert!((5..9).contains(&o.wait.as_secs()));
        assert_eq!(o.label, format!("{}/{}", o.code, o.currency));
        assert!(o.tags.len() == 5 && o.empty.is_empty() && o.even % 2 == 0 && o.foreign.0 > 0);
    }
    assert_eq!(all.iter().map(|o| o.offset).collect::<BTreeSet<_>>(), (-2..=2).collect());
    assert_eq!(all.iter().map(|o| o.code.len()).collect::<BTreeSet<_>>(), [2, 3].into());
    assert_eq!(all.iter().map(|o| &*o.currency).collect::<BTreeSet<_>>(), ["EUR", "USD"].into());
    assert_eq!(all.iter().map(|o| o.colour).collect::<BTreeSet<_>>(), COLOURS.into());
}

#[test]
fn a_range_may_span_its_whole_type() {
    #[derive(Compose)]
    struct Extremes(#[compono(range = i128::MIN..=i128::MAX)] i128, #[compono(range = u8::MAX..)] u8);

    let all: Vec<Extremes> = samples(50).collect();
    assert!(all.iter().any(|both| both.0 < 0) && all.iter().any(|both| both.0 > 0));
    assert!(all.iter().all(|both| both.1 == u8::MAX));
}

#[test]
fn a_skipped_variant_is_never_chosen() {
    #[derive(Compose)]
    enum State {
        #[compono(skip)]
        Broken(Foreign),
        Fine,
    }

    assert!(samples(100).all(|state| matches!(state, State::Fine)));
}

#[test]
fn a_constructor_keeps_its_invariant() {
    #[derive(Compose)]
    #[compono(with = Self::try_new)]
    struct Stay(u32, u32);
    impl Stay {
        fn try_new(first: u32, last: u32) -> Result<Stay, String> {
            if first < last { Ok(Stay(first, last)) } else { Err(format!("{last} is before {first}")) }
        }
    }
    #[derive(Compose)]
    #[compono(with = |user: &str| Email(format!("{user}@example.com")))]
    struct Email(String);

    for (stay, email) in samples::<(Stay, Email)>(100) {
        assert!(stay.0 < stay.1 && email.0.starts_with("user_") && email.0.ends_with("@example.com"));
    }
}
