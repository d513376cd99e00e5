//! The words of serde's that inference relies on. If one of these fails after an update, look at
//! `parse_expectation`, `parse_hint` and their neighbours.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::value::{BoolDeserializer, Error, MapDeserializer, U64Deserializer};
use serde::de::{DeserializeOwned, Error as _, Unexpected};

fn refusal<T: DeserializeOwned>() -> String {
    T::deserialize(BoolDeserializer::<Error>::new(true)).err().unwrap().to_string()
}

fn expectation<T: DeserializeOwned>() -> String {
    refusal::<T>().strip_prefix("invalid type: boolean `true`, expected ").unwrap().to_owned()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    field: u8,
}

#[derive(Deserialize)]
enum External {
    One,
}

#[test]
fn what_visitors_expect() {
    #[derive(Deserialize)]
    struct Unit;
    #[derive(Deserialize)]
    struct Pair(u8, u8);
    #[derive(Deserialize)]
    #[serde(tag = "type")]
    enum Internal {
        One,
    }
    #[derive(Deserialize)]
    #[serde(tag = "type", content = "body")]
    enum Adjacent {
        One,
    }
    for (found, relied_on) in [
        (expectation::<usize>(), "usize"),
        (expectation::<NonZero<u8>>(), "a nonzero u8"),
        (expectation::<f32>(), "f32"),
        (expectation::<char>(), "a character"),
        (expectation::<String>(), "a string"),
        (expectation::<PathBuf>(), "path string"),
        (expectation::<()>(), "unit"),
        (expectation::<Vec<u8>>(), "a sequence"),
        (expectation::<BTreeMap<u8, u8>>(), "a map"),
        (expectation::<(u8, u8)>(), "a tuple of size 2"),
        (expectation::<[u8; 2]>(), "an array of length 2"),
        (expectation::<Unit>(), "unit struct Unit"),
        (expectation::<Pair>(), "tuple struct Pair"),
        (expectation::<Record>(), "struct Record"),
        (expectation::<External>(), "enum External"),
        (expectation::<Internal>(), "internally tagged enum Internal"),
        (expectation::<Adjacent>(), "adjacently tagged enum Adjacent"),
    ] {
        assert_eq!(found, relied_on);
    }
    assert!(bool::deserialize(U64Deserializer::<Error>::new(1)).unwrap_err().to_string().ends_with("a boolean"));
}

#[test]
fn what_errors_say() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        One(u8),
    }
    #[derive(Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        choice: External,
    }
    let entry = |key: u64| MapDeserializer::<_, Error>::new([(key, 1_u8)].into_iter());
    assert!(refusal::<Untagged>().ends_with("untagged enum Untagged"));
    assert!(Record::deserialize(entry(0)).is_ok());
    assert!(Record::deserialize(entry(9)).err().unwrap().to_string().contains("field index"));
    assert!(Flattened::deserialize(entry(0)).err().unwrap().to_string().starts_with("no variant of enum External "));
    assert_eq!(Error::missing_field("a").to_string(), "missing field `a`");
    assert_eq!(Error::unknown_variant("a", &["b", "c"]).to_string(), "unknown variant `a`, expected `b` or `c`");
    assert_eq!(Unexpected::NewtypeStruct.to_string(), "newtype struct");
    assert_eq!(Unexpected::Float(-0.7312).to_string(), "floating point `-0.7312`");
}
