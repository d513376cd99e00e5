//! Each feature's values are valid and harmless. They are pinned for a seed.

#[allow(unused_imports, reason = "only the tests of features use it")]
use crate::support::samples;
use crate::support::seeded;

#[test]
#[cfg(feature = "uuid")]
fn uuids_are_version_4_and_differ() {
    let all: std::collections::HashSet<uuid::Uuid> = seeded(1).create_many(10_000).into_iter().collect();
    assert_eq!(all.len(), 10_000);
    assert!(all.iter().all(|id| id.get_version_num() == 4 && id.get_variant() == uuid::Variant::RFC4122));
}

#[test]
#[cfg(feature = "chrono")]
fn chrono_values_fit_a_database() {
    use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, Timelike, Utc};
    for (instant, date, time, delta) in samples::<(DateTime<Utc>, NaiveDate, NaiveTime, TimeDelta)>(500) {
        assert!((2020..2025).contains(&instant.year()) && (2020..2025).contains(&date.year()));
        assert_eq!((instant.nanosecond() % 1_000_000, time.nanosecond() % 1_000_000), (0, 0));
        assert!((1..1000).contains(&delta.num_milliseconds()));
    }
}

#[test]
#[cfg(feature = "time")]
fn time_values_fit_a_database() {
    for (instant, date) in samples::<(time::OffsetDateTime, time::Date)>(500) {
        assert!((2020..2025).contains(&instant.year()) && (2020..2025).contains(&date.year()));
        assert!(instant.offset().is_utc() && instant.nanosecond() % 1_000_000 == 0);
    }
}

#[test]
#[cfg(feature = "jiff")]
fn jiff_values_fit_a_database() {
    for (instant, date) in samples::<(jiff::ZonedDateTime, jiff::civil::Date)>(500) {
        assert!((2020..2025).contains(&instant.year()) && (2020..2025).contains(&date.year()));
        assert_eq!(instant.subsec_nanosecond() % 1_000_000, 0);
    }
}

#[test]
#[cfg(feature = "url")]
fn urls_are_under_a_reserved_domain() {
    assert!(
        samples::<url::Url>(200).all(|url| url.scheme() == "https" && url.domain().unwrap().ends_with("example.com"))
    );
}

#[test]
#[cfg(feature = "rust_decimal")]
fn decimals_look_like_money() {
    for amount in samples::<rust_decimal::Decimal>(500) {
        assert!(amount.scale() == 2 && amount > 0.into() && amount <= 10_000.into());
    }
}

#[test]
#[cfg(feature = "serde_json")]
fn json_survives_a_round_trip() {
    for value in samples::<serde_json::Value>(200) {
        assert!(!value.is_null());
        assert_eq!(serde_json::from_str::<serde_json::Value>(&value.to_string()).unwrap(), value);
    }
}

#[test]
#[cfg(feature = "bytes")]
fn bytes_are_not_empty() {
    assert!(samples::<(bytes::Bytes, bytes::BytesMut)>(50).all(|both| !both.0.is_empty() && both.0 != both.1));
}

#[test]
#[cfg(feature = "indexmap")]
fn index_maps_hold_three_of_anything() {
    struct Foreign;
    let c = compono::Composer::builder().register(|_| Foreign).build();
    assert_eq!(compono::create!(c, indexmap::IndexMap<u8, Foreign>).len(), 3);
    assert_eq!(c.create::<indexmap::IndexSet<String>>().len(), 3);
}

#[test]
#[cfg(feature = "semver")]
fn versions_are_releases() {
    assert!(samples::<semver::Version>(200).all(|version| version.pre.is_empty() && version.major > 0));
}

#[test]
#[cfg(feature = "secrecy")]
fn a_secret_keeps_its_name() {
    use secrecy::ExposeSecret;
    assert!(seeded(1).create_named::<secrecy::SecretString>("token").expose_secret().starts_with("token_"));
}

macro_rules! pinned {
    ($($name:ident, $feature:literal: $ty:ty => $expected:literal;)*) => {$(
        #[test]
        #[cfg(feature = $feature)]
        fn $name() {
            assert_eq!(format!("{:?}", seeded(7).create::<$ty>()), $expected);
        }
    )*};
}

pinned! {
    uuid_is_pinned, "uuid": uuid::Uuid => "65d84667-7575-4730-a0e7-bd2f4046e4c7";
    chrono_is_pinned, "chrono": (chrono::NaiveDateTime, chrono::NaiveDate) => "(2021-11-22T14:02:56.427, 2022-01-11)";
    time_is_pinned, "time": time::Date => "2021-12-27";
    jiff_is_pinned, "jiff": jiff::Timestamp => "2021-12-27T20:06:31.712Z";
    decimal_is_pinned, "rust_decimal": rust_decimal::Decimal => "397.87";
    json_is_pinned, "serde_json": serde_json::Value => r#"Object {"value_fz7cc4ahmz42": String("value_iqibc64ancgu"), "value_hegap5haop22": String("value_eanrwm5kncvr"), "value_kficceb4nk4g": String("value_lnqymckdc6eq")}"#;
    bytes_are_pinned, "bytes": bytes::Bytes => r#"b"value_qhvvhgyfztt3""#;
    version_is_pinned, "semver": semver::Version => "Version { major: 4, minor: 39, patch: 79 }";
}

#[test]
fn a_type_from_another_version_is_explained() {
    #[derive(compono::Compose, Debug)]
    struct Event {
        _at: jiff_0_2::Timestamp,
    }
    let error = seeded(1).try_create::<Event>().unwrap_err().to_string();
    let expected = match cfg!(feature = "jiff") {
        true => "feature `jiff` serves only jiff 1. This type is from another version",
        false => "feature `jiff` is off. It serves the common types of jiff 1.",
    };
    assert!(error.contains(expected), "{error}");
}
