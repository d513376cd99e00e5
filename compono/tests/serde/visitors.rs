//! Types that check or parse their input.

use std::fmt;

use compono::{Composer, create, try_create};
use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Iban, seeded, values};

/// A newtype that is read as `$raw`, and accepts what `$check` does.
macro_rules! checked {
    ($name:ident($raw:ty), $check:expr, $message:expr) => {
        #[derive(Debug, PartialEq, Eq, Hash)]
        struct $name($raw);
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (raw, check): ($raw, fn(&$raw) -> bool) = (Deserialize::deserialize(deserializer)?, $check);
                if check(&raw) { Ok($name(raw)) } else { Err(D::Error::custom($message)) }
            }
        }
    };
}

fn distinct<T: Eq + std::hash::Hash>(values: Vec<T>) -> usize {
    values.into_iter().collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn common_formats_are_found_and_vary() {
    checked!(Email(String), |text| text.split_once('@').is_some_and(|(_, host)| host.contains('.')), "no");
    checked!(Code(String), |text| text.len() == 3 && text.chars().all(char::is_uppercase), "no");
    checked!(Day(String), |text| text.len() == 10 && text.split('-').count() == 3, "no");
    assert!(values!(Email).iter().all(|email| email.0.ends_with("@example.com")));
    assert!(values!(Day, 500).iter().all(|day| ("2020-01-01".."2025").contains(&&*day.0) && &day.0[5..] <= "12-31"));
    assert!(distinct(values!(Code)) > 35);
}

#[test]
fn the_error_is_read_for_hints() {
    checked!(Key(String), |text| text.starts_with("sk_live_"), "must start with `sk_live_`");
    checked!(Mode(String), |text| text == "fast" || text == "safe", "use 'fast' or 'safe'");
    assert_eq!((distinct(values!(Key)), distinct(values!(Mode))), (40, 2));
}

#[test]
fn integer_enums_and_ranges() {
    checked!(Opcode(u8), |code| [0, 3, 12, 77].contains(code), "expected one of: 0, 3, 12, 77");
    checked!(Percent(u32), |percent| *percent <= 100, "too large");
    checked!(Port(u16), |port| *port >= 1024, "privileged");
    assert_eq!(distinct(values!(Opcode)), 4);
    assert!(distinct(values!(Percent)) > 20 && distinct(values!(Port)) > 20);
}

#[test]
fn lists_of_a_given_length() {
    checked!(Point(Vec<u8>), |items| items.len() == 2, "two are needed");
    assert!(distinct(values!(Point)) > 20);
}

#[test]
fn a_check_across_fields_is_met_by_drawing_again() {
    #[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
    struct Raw {
        first: u32,
        last: u32,
        note: Option<String>,
    }
    checked!(Stay(Raw), |raw| raw.first < raw.last, "ends before it starts");
    assert!(values!(Stay, 200).iter().all(|stay| stay.0.note.is_some()));
}

#[test]
fn fields_that_rule_each_other_out() {
    #[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
    struct Raw {
        path: Option<String>,
        url: Option<String>,
        note: Option<String>,
    }
    checked!(Origin(Raw), |raw| raw.path.is_some() != raw.url.is_some(), "give one");
    assert!(values!(Origin).iter().all(|origin| origin.0.note.is_some()));
}

#[test]
fn fields_with_their_own_deserializer() {
    fn digits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        <&str>::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
    #[derive(Deserialize)]
    struct Quote {
        #[serde(deserialize_with = "digits")]
        price: u64,
    }
    assert!(distinct(values!(Quote).iter().map(|quote| quote.price).collect()) > 35);
}

#[test]
fn a_hand_written_struct_visitor() {
    struct Pod(String);
    struct PodVisitor;
    impl<'de> Visitor<'de> for PodVisitor {
        type Value = Pod;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("Pod")
        }
        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pod, A::Error> {
            let mut name = None;
            while let Some((key, value)) = map.next_entry::<String, String>()? {
                match &*key {
                    "apiVersion" if value != "batch/v7" => {
                        return Err(A::Error::invalid_value(Unexpected::Str(&value), &"batch/v7"));
                    }
                    "name" => name = Some(value),
                    _ => {}
                }
            }
            name.map(Pod).ok_or_else(|| A::Error::missing_field("name"))
        }
    }
    impl<'de> Deserialize<'de> for Pod {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pod, D::Error> {
            deserializer.deserialize_struct("Pod", &["apiVersion", "name"], PodVisitor)
        }
    }
    assert!(values!(Pod).iter().all(|pod| pod.0.starts_with("name_")));
}

#[test]
fn a_type_that_is_read_by_way_of_a_json_value() {
    #[derive(Deserialize)]
    struct Inner {
        name: String,
        ratio: f64,
        sizes: Vec<u16>,
    }
    struct Outer(Inner);
    impl<'de> Deserialize<'de> for Outer {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Outer, D::Error> {
            serde_json::from_value(serde_json::Value::deserialize(deserializer)?).map(Outer).map_err(D::Error::custom)
        }
    }
    assert!(values!(Outer).iter().all(|outer| outer.0.name.starts_with("name_") && outer.0.sizes.len() == 3));
}

#[test]
fn several_fields_that_the_struct_checks_by_name() {
    #[derive(Deserialize)]
    struct Raw {
        name: String,
        email: String,
        age: u8,
    }
    #[derive(Deserialize)]
    #[serde(try_from = "Raw")]
    struct Adult(Raw);
    impl TryFrom<Raw> for Adult {
        type Error = &'static str;
        fn try_from(raw: Raw) -> Result<Adult, &'static str> {
            match raw {
                _ if !raw.email.contains('@') => Err("invalid email"),
                _ if raw.age < 18 => Err("age must be at least 18"),
                _ => Ok(Adult(raw)),
            }
        }
    }
    assert!(values!(Adult).iter().all(|adult| adult.0.name.starts_with("name_") && adult.0.age >= 18));
}

#[test]
fn an_open_ended_tuple_with_an_item_that_has_no_value() {
    #[derive(Debug)]
    struct Accounts(Option<Iban>, Option<Iban>);
    struct AccountsVisitor;
    impl<'de> Visitor<'de> for AccountsVisitor {
        type Value = Accounts;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("two accounts")
        }
        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Accounts, A::Error> {
            Ok(Accounts(items.next_element()?, items.next_element()?))
        }
    }
    impl<'de> Deserialize<'de> for Accounts {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Accounts, D::Error> {
            deserializer.deserialize_tuple(usize::MAX, AccountsVisitor)
        }
    }
    assert!(try_create!(seeded(1), Accounts).unwrap_err().to_string().contains("bad checksum"));
    let c = Composer::builder().register(|_| Iban::valid()).build();
    assert_eq!(create!(c, Accounts).1, Some(Iban::valid()));
}
