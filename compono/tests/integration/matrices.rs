//! `#[values]`, generic tests, and the attributes of single cases. `end_to_end` checks which tests these become.

use std::fmt::Display;
use std::net::Ipv4Addr;

use compono::{Compose, compose};

fn test_name() -> String {
    std::thread::current().name().unwrap().to_owned()
}

#[compose]
#[case::small(1)]
#[case::large(100)]
fn each_combination_is_a_test(
    #[values(true, false)] on: bool,
    #[case] size: u8,
    #[values("a", "b", "c")] text: String,
) {
    let case = if size == 1 { "small" } else { "large" };
    assert!(test_name().ends_with(&format!("a_test::{case}__on_{on}__text_{text}")));
}

#[compose(rows = [2_u8, 4])]
#[case(6)]
fn values_multiply_rows(#[case] even: u8, #[values(1, 3)] odd: u8) {
    assert_eq!((even + odd) % 2, 1);
    assert!(test_name().ends_with(&format!("__odd_{odd}")));
}

#[compose]
#[case("ab", 2)]
#[case(String::from("abc"), 3)]
fn a_case_may_be_an_impl_trait(#[case] text: impl Into<String>, #[case] len: usize, suffix: &str) {
    assert_eq!((text.into() + suffix).len(), len + suffix.len());
}

#[compose]
#[case(|x| x + 1, 3)]
#[case(|x| x * 5, 10)]
#[tokio::test]
async fn values_and_cases_may_be_generic<T, F>(
    #[values(2_u8, 2_i64, "2")] two: T,
    #[case] apply: F,
    #[case] result: i32,
) where
    T: Display,
    F: Fn(i32) -> i32,
{
    tokio::task::yield_now().await;
    assert_eq!(apply(two.to_string().parse().unwrap()), result);
}

struct NotDebug<'a>(&'a str);

#[compose]
#[case(NotDebug("ab"), str::len)]
#[case(NotDebug(&"a".repeat(2)), |text| text.chars().count())]
fn a_test_may_have_lifetimes<'a>(
    #[case] text: NotDebug<'a>,
    #[case] size: fn(&'a str) -> usize,
    other: &'a str,
    _: std::borrow::Cow<'a, str>,
) {
    assert_eq!((size(text.0), other.starts_with("other_")), (2, true));
}

#[compose]
#[case(NotDebug(&String::from("ab")))]
fn a_case_may_borrow(#[case] text: NotDebug<'_>) {
    assert_eq!(text.0, "ab");
}

#[compose]
#[case(1_u8)]
#[case("1")]
fn several_parameters_may_be_generic(#[case] one: impl Display, #[values(2_u8, 2.0)] two: impl Display) {
    assert_eq!(format!("{one}{two}"), "12");
}

#[compose]
#[case("10.0.0.1", "7")]
fn a_string_literal_is_parsed(#[case] address: Ipv4Addr, #[case] number: u8) {
    assert_eq!((address.octets()[0], number), (10, 7));
}

#[compose]
#[case(1)]
#[should_panic(expected = "zero")]
#[case(0)]
#[timeout(std::time::Duration::from_secs(60))]
#[case(2)]
fn an_attribute_belongs_to_the_next_case(#[case] number: u8) {
    assert!(number > 0, "zero");
}

#[compose]
#[tokio::test(start_paused = true)]
#[case(true)]
#[tokio::test(flavor = "multi_thread")]
#[case(false)]
async fn each_case_may_have_its_own_runtime(#[case] is_single: bool) {
    let flavor = tokio::runtime::Handle::current().runtime_flavor();
    assert_eq!(flavor == tokio::runtime::RuntimeFlavor::CurrentThread, is_single);
}

#[derive(Compose)]
struct Gauge {
    name: String,
    readings: Vec<u8>,
}

#[compose]
#[case("oil", &[1, 2])]
#[case(&"x".repeat(3), &[])]
fn a_borrowed_case_is_shared_as_its_owner(
    #[case]
    #[shared(by_name)]
    name: &str,
    #[case]
    #[shared(by_name)]
    readings: &[u8],
    gauge: Gauge,
) {
    assert_eq!((&*gauge.name, &*gauge.readings), (name, readings));
}

macro_rules! many_values {
    ($($value:literal)*) => {
        #[compose]
        #[tokio::test]
        async fn more_values_than_one_frame_holds(#[values($($value),*)] number: u8) {
            assert!(test_name().ends_with(&format!("::number_{number}")));
        }
    };
}
many_values!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
    40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66);

mod beside_rstest {
    use compono::compose;
    use rstest::rstest;

    #[compose]
    #[rstest]
    #[case("ab", 1_u8)]
    #[case(String::from("ab"), "1")]
    fn a_test_may_be_generic<'a, T: ToString>(
        #[case] text: impl Into<String>,
        #[case] one: T,
        #[values("x", "y")] letter: &'a str,
        #[compono(range = 1..=3)] count: usize,
    ) {
        assert_eq!(format!("{}{}", text.into(), one.to_string()), "ab1");
        assert!(letter.repeat(count).len() <= 3);
    }

    #[derive(compono::Compose)]
    struct Composer {
        name: String,
    }

    #[compose]
    #[rstest]
    fn a_type_may_be_named_composer(#[composed] bach: &Composer) {
        assert!(bach.name.starts_with("name_"));
    }
}
