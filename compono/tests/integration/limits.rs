//! Bad input gets a quick error that names the cause.

use compono::{Builder, Compose, Composer, ErrorKind, field};

use crate::support::{assert_says, panic_of, seeded};

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn an_empty_range_names_its_field() {
    #[derive(Compose, Debug)]
    struct Line {
        #[compono(range = 5..5)]
        quantity: u32,
    }
    #[derive(Compose, Debug)]
    struct Code(#[compono(len = 3..=2)] String);
    #[derive(Compose, Debug)]
    struct Share(#[compono(range = f64::NAN..0.0 - 1.0 / 0.0)] f64);

    let error = seeded(1).try_create::<Line>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Constraint);
    assert_says(error, &["quantity: u32", "`range = 5..5` is an empty range"]);
    assert_says(seeded(1).try_create::<Code>().unwrap_err(), &["`len = 3..=2` is an empty range"]);
    assert_eq!(seeded(1).try_create::<Share>().unwrap_err().kind(), ErrorKind::Constraint);
}

#[test]
fn a_size_in_the_billions_is_refused_by_every_route() {
    const BILLIONS: usize = 4_000_000_000;
    #[derive(Compose, Debug)]
    struct Sized(#[compono(len = BILLIONS)] String);
    #[derive(Compose, Debug)]
    struct Basket {
        items: Vec<u8>,
    }

    let errors = [
        Composer::builder().collection_size(BILLIONS).try_build().unwrap_err(),
        Composer::builder()
            .collection_size_of(field!(Basket.items), BILLIONS)
            .build()
            .try_create::<Basket>()
            .unwrap_err(),
        seeded(1).try_create::<Sized>().unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert_says(error, &["4000000000", "limit of 10000000"]);
    }
    assert_says(panic_of(|| seeded(1).create_many::<u8>(BILLIONS)), &["create_many", "4000000000"]);
}

#[test]
fn sizes_that_multiply_into_the_billions_are_refused() {
    let c = Composer::builder().collection_size(2_000).build();
    assert_eq!(c.try_create::<Vec<Vec<Vec<u8>>>>().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(c.create::<Vec<u8>>().len(), 2_000, "the composer is still fit for use");
}

#[test]
fn a_profile_cycle_shows_its_loop() {
    fn first(b: &mut Builder) {
        b.profile(second);
    }
    fn second(b: &mut Builder) {
        b.profile(first);
    }
    fn with_data(level: u32) -> impl Fn(&mut Builder) {
        move |b| _ = b.seed(level.into()).profile(Box::new(with_data(level + 1)) as Box<dyn Fn(&mut Builder)>)
    }

    let error = Composer::builder().profile(first).try_build().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert_says(error, &["first -> second -> first"]);
    assert_eq!(Composer::builder().profile(with_data(0)).try_build().unwrap_err().kind(), ErrorKind::Cycle);
}

/// Sixteen layers, each of which holds four of the next in a `$holder`.
macro_rules! layers {
    ($holder:ident $(#[$how:meta])?; $last:ident) => { #[derive(Compose)] pub struct $last { name: String } };
    ($holder:ident $(#[$how:meta])?; $this:ident $next:ident $($rest:ident)*) => {
        #[derive(Compose)]
        $(#[$how])?
        pub struct $this { a: $holder<$next>, b: $holder<$next>, c: $holder<$next>, d: $holder<$next> }
        impl $this {
            fn new(a: $holder<$next>, b: $holder<$next>, c: $holder<$next>, d: $holder<$next>) -> Self { $this { a, b, c, d } }
        }
        layers!($holder $(#[$how])?; $next $($rest)*);
    };
}

mod multiplying {
    use std::sync::Arc;

    use compono::{Compose, Composer, ErrorKind};

    use crate::support::assert_says;

    macro_rules! graphs {
        ($($module:ident: $holder:ident $(#[$how:meta])?,)*) => {$(
            mod $module {
                use super::*;
                layers!($holder $(#[$how])?; A B C D E F G H I J K L M N O P);
            }
        )*};
    }
    graphs!(shared: Arc, boxed: Box, listed: Vec, constructed: Arc #[compono(with = Self::new)],);

    fn error_of<T: Compose>() -> compono::Error {
        let error = Composer::new().try_create::<T>().err().expect("it is too large");
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        error
    }

    #[test]
    fn whatever_holds_a_graph_together_it_ends() {
        for error in [error_of::<shared::A>(), error_of::<constructed::A>()] {
            assert_says(error, &["5000000 values", "A, B, C", "b.singleton::<Arc<B>>();", "b.singleton::<Arc<L>>();"]);
        }
        for error in [error_of::<boxed::A>(), error_of::<listed::A>()] {
            assert_says(error, &["A, B, C", "singleton"]);
        }
    }

    #[test]
    fn large_parts_do_not_lift_the_limit() {
        #[derive(Compose)]
        struct Level<T: Compose>(#[compono(with = |c: &Composer| c.create_many(100))] Vec<T>);
        assert_says(error_of::<Level<Level<Level<Level<Level<u8>>>>>>(), &["5000000 values"]);
    }

    #[test]
    #[cfg(feature = "serde")]
    fn a_graph_that_only_serde_knows_is_named_too() {
        #[derive(serde::Deserialize)]
        struct Wide<T>(Vec<T>, Vec<T>, Vec<T>);
        type Deep = Wide<Wide<Wide<Wide<u8>>>>;
        let error = compono::try_create!(Composer::builder().collection_size(40).build(), Deep).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_says(error, &["Wide<Wide<u8>>"]);
    }

    #[test]
    fn the_advice_mends_it() {
        use shared::*;
        let mut b = Composer::builder();
        macro_rules! singletons {
            ($($layer:ident)*) => { $(b.singleton::<Arc<$layer>>();)* };
        }
        singletons!(B C D E F G H I J K L M N O P);
        assert!(b.build().try_create::<A>().is_ok());
    }

    #[test]
    fn a_collection_that_is_large_on_purpose_is_not_counted() {
        let rows: Vec<[u8; 30]> = Composer::builder().collection_size(200_000).build().create();
        assert_eq!(rows.len(), 200_000);
    }
}
