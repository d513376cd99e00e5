//! A value follows from the seed and the path of names, and from nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::process::Command;

use compono::{Composer, create};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Iban, seeded};

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Limit {
    Count(u32),
    Named { name: String, burst: Option<u8> },
}

#[derive(Debug, Deserialize)]
struct Common {
    owner_id: u64,
    note: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Plan {
    limits: Vec<Limit>,
    prices: BTreeMap<u8, f64>,
    host: std::net::Ipv4Addr,
    account: Option<Iban>,
    #[serde(flatten)]
    common: Common,
}

const PLAN_OF_SEED_7: &str = r#"Plan { limits: [Count(6317), Count(8796), Named { name: "name_6nw7gzzkqj5x", burst: Some(3) }], prices: {2: 1858.0, 7: 346.75, 11: 175.75}, host: 198.51.100.249, account: None, common: Common { owner_id: 1804966727157872, note: Some("note_7ucewzujrmxx") } }"#;

#[test]
fn pinned_values() {
    assert_eq!(format!("{:?}", create!(seeded(7), Plan)), PLAN_OF_SEED_7);
}

#[test]
fn pinned_values_after_other_work_and_on_other_threads() {
    let configured = Composer::builder().register(|_| Iban::valid()).register(|_| 0_u8).build();
    create!(configured, (Limit, Common));
    assert!(create!(configured, Plan).account.is_some());
    let threads = [(); 4].map(|()| std::thread::spawn(pinned_values));
    assert!(threads.into_iter().all(|thread| thread.join().is_ok()));
}

#[test]
fn each_of_those_holds_in_a_process_of_its_own() {
    for name in ["seeds::pinned_values", "seeds::pinned_values_after_other_work_and_on_other_threads"] {
        let output = Command::new(std::env::current_exe().unwrap()).args(["--exact", name]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{name}");
    }
}

#[test]
fn adding_and_reordering_fields_moves_no_other_value() {
    #[derive(Deserialize)]
    struct Before {
        name: String,
        limit: Limit,
        ages: Vec<u8>,
    }
    #[derive(Deserialize)]
    struct After {
        ages: Vec<u8>,
        added: Vec<String>,
        limit: Limit,
        name: String,
    }
    for seed in 0..20 {
        let (before, after) = (create!(seeded(seed), Before), create!(seeded(seed), After));
        assert_eq!((before.name, before.ages), (after.name, after.ages));
        assert_eq!(format!("{:?}", before.limit), format!("{:?}", after.limit));
    }
}

#[test]
fn an_unrelated_registration_moves_no_value() {
    let c = Composer::builder().seed(7).register(|_| 'x').build();
    assert_eq!(format!("{:?}", create!(c, Plan)), PLAN_OF_SEED_7);
}

/// The length and FNV-1a hash of a `Debug` text that is too long to write out.
fn digest(value: &impl Debug) -> (usize, u64) {
    let text = format!("{value:?}");
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    (text.len(), text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Checks `T` on seed 7, with and without an unrelated registration, since the two take different routes.
fn assert_pinned<T: DeserializeOwned + Debug + 'static>(expected: (usize, u64)) {
    #[derive(Deserialize)]
    struct Root<T>(T);
    for c in [seeded(7), Composer::builder().seed(7).register(|_| 'x').build()] {
        assert_eq!(digest(&create!(c, Root<T>).0), expected);
    }
}

#[test]
fn pinned_recursive_values() {
    #[derive(Debug, Deserialize)]
    struct Tree {
        size: u8,
        children: Vec<Tree>,
        next: Option<Box<Tree>>,
    }
    #[derive(Debug, Deserialize)]
    enum Expression {
        Number(u8),
        Add(Box<Expression>, Box<Expression>),
        Call { arguments: BTreeMap<u8, Expression> },
    }
    assert_eq!(
        format!("{:?}", create!(seeded(7), Tree)),
        "Tree { size: 9, children: [Tree { size: 11, children: [], next: None }, Tree { size: 12, children: [], next: None }, Tree { size: 13, children: [], next: None }], next: Some(Tree { size: 14, children: [], next: None }) }"
    );
    assert_eq!(
        format!("{:?}", create!(seeded(7), [Expression; 3])),
        "[Add(Number(5), Number(10)), Add(Number(9), Number(4)), Number(1)]"
    );
    assert_pinned::<Vec<Tree>>((660, 0x8af5_bf6a_2cc3_18f4));
    assert_pinned::<Vec<Vec<Expression>>>((323, 0xbdce_d0a5_b9b2_3095));
}

#[test]
fn pinned_keys_that_collide_and_widen() {
    #[derive(Deserialize)]
    struct Keys {
        set: BTreeSet<u8>,
        map: BTreeMap<i8, u8>,
        exhausted: BTreeSet<bool>,
    }
    let keys = create!(Composer::builder().seed(7).collection_size(40).build(), Keys);
    assert_eq!(
        format!("{:?}", keys.set),
        "{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 18, 21, 22, 23, 24, 25, 27, 29, 32, 39, 40, 41, 42, 43, 44, 45, 46, 47, 50, 51, 53, 56, 59, 60}"
    );
    assert_eq!(
        format!("{:?}", keys.map),
        "{1: 6, 2: 11, 3: 8, 4: 5, 5: 7, 6: 14, 7: 9, 8: 8, 9: 8, 10: 13, 11: 9, 12: 7, 13: 6, 14: 5, 15: 6, 16: 5, 17: 11, 18: 7, 19: 14, 20: 7, 21: 2, 22: 2, 23: 2, 24: 11, 25: 3, 26: 6, 27: 5, 28: 7, 31: 9, 32: 11, 34: 15, 35: 5, 36: 1, 37: 13, 38: 14, 39: 11, 40: 14, 41: 6, 43: 14, 44: 14}"
    );
    assert_eq!(keys.exhausted.len(), 2);
}

#[test]
fn pinned_deeply_nested_lists() {
    type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
    #[derive(Deserialize)]
    struct Deep(Four<Four<u8>>);
    let seventh = create!(seeded(7), Deep).0[0][0][0][0][0][0].clone();
    assert_eq!(format!("{seventh:?}"), "[[3], [3], [14]]");
    assert_pinned::<Four<Four<u8>>>((13964, 0xf4c4_eea1_0f79_9103));
}
