//! The default values hold inside a deserialized type.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::num::NonZero;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use compono::{Compose, create};
use serde::Deserialize;

use crate::{seeded, values};

#[test]
fn values_are_those_of_the_derive() {
    macro_rules! model {
        ($derive:ident) => {
            #[derive($derive, Debug)]
            pub struct Order {
                id: u64,
                note: Option<String>,

                sizes: (u8, i16, usize, f64, bool, char),
                lines: Vec<Line>,
                reference: Reference,
                state: State,
                labels: std::collections::BTreeMap<String, u32>,
            }
            #[derive($derive, Debug)]
            struct Line {
                product_id: u32,
                quantity: u32,
            }
            #[derive($derive, Debug)]
            struct Reference(String);
            #[derive($derive, Debug)]
            enum State {
                Open,
                Held { reason: String },
            }
        };
    }
    mod derived {
        use super::Compose;
        model!(Compose);
    }
    mod deserialized {
        use super::Deserialize;
        model!(Deserialize);
    }
    for seed in 0..20 {
        let (derived, deserialized) =
            (create!(seeded(seed), derived::Order), create!(seeded(seed), deserialized::Order));
        assert_eq!(format!("{deserialized:?}"), format!("{derived:?}"));
    }
}

#[test]
fn renamed_fields_go_by_their_rust_spelling() {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct User {
        first_name: String,
        user_id: u64,
        #[serde(alias = "a", alias = "z")]
        middle: String,
    }
    let users = values!(User);
    assert!(users.iter().all(|user| user.first_name.starts_with("first_name_") && user.middle.starts_with("middle_")));
    assert!(users.iter().all(|user| user.user_id > 10_000 && user.user_id < 1 << 53));
}

#[test]
fn numbers_do_not_repeat_within_a_composer() {
    #[derive(Deserialize)]
    struct Row {
        id: u32,
        count: NonZero<u64>,
    }
    let c = seeded(3);
    let rows: Vec<Row> = (0..5000).map(|_| create!(c, Row)).collect();
    assert_eq!(rows.iter().map(|row| row.id).collect::<HashSet<_>>().len(), 5000);
    assert_eq!(
        rows.iter().map(|row| row.count).filter(|count| count.get() <= 10_000).collect::<HashSet<_>>().len(),
        5000
    );
}

#[test]
fn sets_and_maps_are_full_unless_their_keys_run_out() {
    #[derive(Deserialize, PartialEq, Eq, Hash)]
    enum Side {
        Top,
        Left,
        Right,
    }
    #[derive(Deserialize)]
    struct Keyed {
        small: BTreeSet<u8>,
        sides: HashMap<Side, i8>,
        numbers: BTreeMap<i8, String>,
        flags: HashSet<bool>,
    }
    for keyed in values!(Keyed, 200) {
        assert_eq!([keyed.small.len(), keyed.sides.len(), keyed.numbers.len(), keyed.flags.len()], [3, 3, 3, 2]);
    }
}

#[test]
fn variants_have_even_odds_whatever_their_aliases() {
    #[derive(Clone, Copy, Deserialize)]
    enum Level {
        #[serde(alias = "a", alias = "b", alias = "c")]
        Low,
        Middle,
        High,
    }
    let mut counts = [0; 3];
    values!(Level, 3000).into_iter().for_each(|level| counts[level as usize] += 1);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn std_types_are_harmless() {
    #[derive(Deserialize)]
    struct Peer {
        timeout: Duration,
        seen: Option<SystemTime>,
        address: IpAddr,
        window: Range<u32>,
        outcome: Result<u8, String>,
    }
    for peer in values!(Peer) {
        assert!(peer.timeout < Duration::from_secs(1) && peer.timeout.subsec_nanos() % 1_000_000 == 0);
        assert!(peer.seen.unwrap() > SystemTime::UNIX_EPOCH + Duration::from_secs(1_577_836_799));
        assert!(match peer.address {
            IpAddr::V4(address) => address.is_documentation(),
            IpAddr::V6(address) => address.segments()[..2] == [0x2001, 0xdb8],
        });
        assert!(!peer.window.is_empty() && peer.outcome.is_ok());
    }
}
