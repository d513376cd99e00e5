//! Pinned seeds are a promise: these values never change. `end_to_end` runs this file in release mode too.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::{Ipv6Addr, SocketAddrV4};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use compono::{Compose, Composer, compose, construct, create, double};

#[track_caller]
fn pinned<T: Compose + Debug>(expected: &str) {
    assert_eq!(format!("{:?}", Composer::builder().seed(7).build().create::<T>()), expected);
}

#[derive(Compose, Debug)]
struct Order {
    id: u64,
    shard_id: u32,
    note: Option<String>,
    status: Status,
    #[compono(range = 1..=500)]
    quantity: u32,
    #[compono(len = 2..9)]
    code: String,
    #[compono(one_of = [1, 2, 3, 4, 5])]
    rank: u8,
    #[compono(range = 0.0..1.0)]
    share: f64,
}

#[derive(Compose, Debug)]
enum Status {
    Open,
    Held { days: u8 },
    Split(Box<Status>, Vec<Status>),
}

#[test]
fn std_types() {
    pinned::<(u8, i8, u16, i16, u32, i32, u64, i64, u128, usize, isize)>(
        "(6, 5, 29, 168, 9284, 2217, 7500, 7023, 7952, 31, 782)",
    );
    pinned::<(f32, f64, [bool; 6], char, String, PathBuf)>(
        r#"(946.5, 1014.5, [false, true, false, true, false, false], 'y', "value_7knq5vknfkp2", "value_oifxcy6y4mkp")"#,
    );
    pinned::<(Vec<u16>, BTreeSet<u8>, BTreeMap<char, u8>, std::ops::Range<u32>)>(
        "([252, 83, 132], {6, 7, 14}, {'k': 10, 'm': 11, 'q': 4}, 4091..7016)",
    );
    pinned::<(Duration, SocketAddrV4, Ipv6Addr)>("(379ms, 198.51.100.56:56563, 2001:db8::1c61:a4a2:c288:45aa)");
    let time: SystemTime = Composer::builder().seed(7).build().create();
    assert_eq!(format!("{:?}", time.duration_since(SystemTime::UNIX_EPOCH).unwrap()), "1640635591.712s");
}

#[test]
fn derived_types() {
    pinned::<Order>(
        r#"Order { id: 2942563562123394, shard_id: 619019211, note: Some("note_7ucewzujrmxx"), status: Held { days: 12 }, quantity: 336, code: "h4", rank: 3, share: 0.4049727 }"#,
    );
    pinned::<[Status; 6]>(
        "[Held { days: 11 }, Held { days: 6 }, Open, Split(Open, [Open, Open, Open]), Split(Open, [Open, Open, Open]), Open]",
    );
}

#[test]
fn successive_values_singletons_and_constructors() {
    let mut b = Composer::builder();
    b.seed(7).singleton::<i64>().register(construct!(|label: String| label.into_boxed_str()));
    let c = b.register(construct!(Duration::from_secs)).build();
    assert_eq!(
        format!("{:?}", (c.create_many::<u32>(3), create!(c, (i64, Box<str>, Duration)))),
        r#"([3979, 9710, 6559], (6942, "label_i26zolfdos2w", 4906s))"#
    );
}

#[double]
trait Clock {
    fn elapsed(&self) -> Duration;
}

#[compose(seed = 7)]
fn parameters_and_answers(city: String, user_id: u64, clock: ClockDouble) {
    assert_eq!(
        format!("{:?}", (city, user_id, clock.elapsed(), clock.elapsed())),
        r#"("city_mssm4fxjq7zt", 611611795077909, 486ms, 117ms)"#
    );
}

#[derive(Compose, Debug)]
#[compono(with = Self::new)]
struct Large(u16);

impl Large {
    fn new(number: u16, c: &Composer) -> Result<Large, &'static str> {
        let other: u16 = c.create();
        if number > 3_000 && other > 300 { Ok(Large(number - other % 100)) } else { Err("too small") }
    }
}

#[test]
fn widened_ranges_and_hooks() {
    pinned::<Large>("Large(3957)");
    let mut b = Composer::builder();
    b.seed(7).collection_size(20).register(|c| c.create::<u16>().to_string());
    let c = b.adjust(|text: &mut String, c| *text += &format!("+{}", c.create::<u16>())).build();
    assert_eq!(
        format!("{:?}", create!(c, (BTreeSet<i8>, String))),
        r#"({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 16, 21, 25, 31, 32, 35, 37, 43}, "80+24")"#
    );
}

#[test]
fn answers_of_a_generic_method() {
    #[derive(Compose)]
    struct Receipt {
        id: u64,
    }
    #[double]
    trait Store {
        fn put<T: 'static>(&self, value: T) -> Receipt;
    }

    let store: StoreDouble = Composer::builder().seed(7).build().create();
    let ids = [store.put(1_u8).id, store.put(1_u16).id, store.put(1_u8).id];
    assert_eq!(ids, [3923365578156046, 3730980695843478, 3928776299774373]);
}
