//! What a type that cannot be composed reports.

use std::cell::Cell;
use std::error::Error as _;
use std::process::Command;

use compono::{Composer, create, try_create};
use serde::{Deserialize, Deserializer};

use crate::{Iban, seeded};

#[derive(Debug, Deserialize)]
struct Payee {
    name: String,
    account: Box<Iban>,
}

#[test]
fn it_names_the_path_the_leafs_error_and_the_fix() {
    #[derive(Debug, Deserialize)]
    struct Transfer {
        payee: Payee,
    }
    let error = try_create!(seeded(7), Transfer).unwrap_err();
    assert_eq!(error.path(), ["Transfer", "payee: Payee", "account: Box<Iban>"]);
    assert_eq!(error.source().unwrap().to_string(), "bad checksum");
    assert!(error.to_string().contains("b.register(|_| -> Iban { .. })"), "{error}");
    assert_eq!(error.seed(), Some(7));
}

#[test]
fn it_says_where_serde_hides_the_leaf() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Bank { payee: Payee },
    }
    #[derive(Debug, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Bank(Payee),
    }
    #[derive(Debug, Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        payee: Payee,
    }
    let c = Composer::builder().register(|_| Iban::valid()).build();
    let errors = [
        ("Untagged", try_create!(c, Untagged).unwrap_err()),
        ("Tagged", try_create!(c, Tagged).unwrap_err()),
        ("Flattened", try_create!(c, Flattened).unwrap_err()),
    ];
    for (name, error) in errors {
        let text = error.to_string();
        assert_eq!(error.path().last().unwrap(), "account", "{text}");
        for part in ["bad checksum", "serde hides the types", &format!("b.register(|_| -> {name} {{ .. }})")] {
            assert!(text.contains(part), "{text}");
        }
    }
}

#[test]
fn work_on_nested_hopeless_checks_is_capped() {
    thread_local!(static ATTEMPTS: Cell<u32> = const { Cell::new(0) });
    #[derive(Debug)]
    struct Never<T>(T);
    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Never<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            ATTEMPTS.set(ATTEMPTS.get() + 1);
            T::deserialize(deserializer).and(Err(serde::de::Error::custom("never")))
        }
    }
    #[derive(Debug, Deserialize)]
    struct Wide<T>(Vec<T>, Option<T>, Vec<Vec<Vec<String>>>);
    type Nested = Never<Wide<Never<Wide<Never<Wide<serde_json::Value>>>>>>;
    for c in [seeded(1), Composer::builder().register(|_| 1_u8).build()] {
        assert_eq!(try_create!(c, Nested).unwrap_err().source().unwrap().to_string(), "never");
        // Uncapped, each of the three levels would multiply them by hundreds.
        assert!(ATTEMPTS.replace(0) < 50_000);
    }
}

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
struct Unwrapping(u32);

impl From<String> for Unwrapping {
    fn from(text: String) -> Unwrapping {
        Unwrapping(text.parse().expect("digits only"))
    }
}

#[test]
fn a_panic_is_taken_as_a_refusal() {
    assert!(create!(seeded(1), Unwrapping).0 > 0);
}

#[test]
fn and_prints_nothing() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test.args(["--exact", "errors::a_panic_is_taken_as_a_refusal", "--nocapture"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    assert!(!String::from_utf8_lossy(&output.stderr).contains("digits only"));
}

#[test]
fn a_leaf_that_always_panics_reports_its_message() {
    #[derive(Debug, Deserialize)]
    #[serde(from = "u8")]
    struct Broken;
    impl From<u8> for Broken {
        fn from(_: u8) -> Broken {
            panic!("out of order")
        }
    }
    #[derive(Debug, Deserialize)]
    struct Machine {
        part: Broken,
    }
    let error = try_create!(seeded(1), Machine).unwrap_err();
    assert_eq!(error.path(), ["Machine", "part: Broken"]);
    assert!(error.to_string().contains("out of order"));
}

#[test]
fn a_leaf_that_borrows_its_text_keeps_its_own_error() {
    #[derive(Debug, serde::Deserialize)]
    #[serde(try_from = "&str")]
    struct Key;

    impl TryFrom<&str> for Key {
        type Error = &'static str;

        fn try_from(_: &str) -> Result<Key, &'static str> {
            Err("bad checksum")
        }
    }

    let error = compono::try_create!(compono::Composer::new(), Key).unwrap_err().to_string();
    assert!(error.contains("bad checksum"), "{error}");
}
