//! Types that refuse the default values, by each route that retries.

use compono::{Compose, Composer, construct, create};

use crate::support::seeded;

/// Defines a type for each route that accepts only what `$accepts`, and a test that each composes on many seeds.
macro_rules! validated {
    ($($test:ident: $inner:ty, $name:literal, $accepts:expr;)*) => {$(
        #[test]
        fn $test() {
            #[derive(Compose)]
            #[compono(with = Self::try_from)]
            struct Constructed($inner);
            #[derive(serde::Deserialize, Debug)]
            #[serde(try_from = $name)]
            struct Deserialized($inner);
            const ACCEPTS: fn(&$inner) -> bool = $accepts;
            impl Constructed {
                fn try_from(value: $inner) -> Result<Self, &'static str> {
                    if ACCEPTS(&value) { Ok(Constructed(value)) } else { Err("refused") }
                }
            }
            impl TryFrom<$inner> for Deserialized {
                type Error = &'static str;
                fn try_from(value: $inner) -> Result<Self, Self::Error> {
                    Constructed::try_from(value).map(|accepted| Deserialized(accepted.0))
                }
            }
            for seed in 0..40 {
                assert!(ACCEPTS(&seeded(seed).create::<Constructed>().0));
                #[cfg(feature = "serde")]
                assert!(ACCEPTS(&create!(seeded(seed), Deserialized).0));
            }
        }
    )*};
}

validated! {
    a_probability: f64, "f64", |p| 0.0 < *p && *p < 0.2;
    a_tiny_fraction: f32, "f32", |p| 0.0 < *p && *p < 0.001;
    a_negative_float: f64, "f64", |x| *x < -500.0;
    zero: u32, "u32", |n| *n == 0;
    a_negative_number: i32, "i32", |n| *n < -273;
    a_large_number: u64, "u64", |n| *n > 1 << 40 && *n < 1 << 41;
    a_short_string: String, "String", |text| text.len() == 4;
    a_long_string: String, "String", |text| text.len() > 1000;
    an_address: String, "String", |text| text.contains('@');
    a_capital: char, "char", char::is_ascii_uppercase;
    a_long_list: Vec<u8>, "Vec<u8>", |bytes| bytes.len() == 32;
}

#[test]
fn only_the_arguments_at_fault_leave_their_defaults() {
    struct Offer(String, u32, f64);
    let new = construct!(|name: String, count: u32, share: f64| if share < 0.2 {
        Ok(Offer(name, count, share))
    } else {
        Err(())
    });
    let c = Composer::builder().try_register(new).build();
    let Offer(name, count, _) = create!(c, Offer);
    assert!(name.starts_with("name_") && (1..=10_000).contains(&count));
}

#[test]
fn several_particular_arguments_compose_on_every_seed() {
    #[derive(Compose)]
    #[compono(with = |email: String, share: f64, depth: i32| (email.contains('@') && share < 0.0 && depth < 0).then_some(Site).ok_or(()))]
    struct Site;
    assert!((0..40).all(|seed| seeded(seed).try_create::<Site>().is_ok()));
}

#[test]
fn two_formats_or_an_overflow_do_not_make_a_flake() {
    #[derive(Compose)]
    #[compono(with = Self::new)]
    struct Account;
    impl Account {
        fn new(email: String, currency: String) -> Result<Account, ()> {
            let is_currency = currency.len() == 3 && currency.bytes().all(|letter| letter.is_ascii_uppercase());
            (email.contains('@') && is_currency).then_some(Account).ok_or(())
        }
    }
    #[derive(Compose)]
    #[compono(with = |a: u32, b: u32| (a.checked_add(b).expect("overflow") == 9).then_some(Split).ok_or(()))]
    struct Split;
    assert!((0..20).all(|seed| seeded(seed).try_create::<(Account, Split)>().is_ok()));
}
