//! A value follows from the seed and the path of names, and from nothing else.

use std::collections::BTreeMap;
use std::process::Command;

use compono::{Composer, create};
use serde::Deserialize;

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
