//! Types that compose through `Deserialize`.
// The types under test are built, and mostly only shown.
#![allow(dead_code)]

mod configuration;
mod defaults;
mod entry_points;
mod errors;
mod hidden;
mod lifetimes;
mod recursion;
mod seeds;
mod visitors;
mod wording;

use compono::Composer;
use serde::Deserialize;

fn seeded(seed: u64) -> Composer {
    Composer::builder().seed(seed).build()
}

/// A value of the type for each of the first seeds.
macro_rules! values {
    ($ty:ty) => {
        $crate::values!($ty, 40)
    };
    ($ty:ty, $count:expr) => {
        (0..$count).map(|seed| compono::create!($crate::seeded(seed), $ty)).collect::<Vec<$ty>>()
    };
}
use values;

/// A leaf that no made-up text satisfies.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct Iban(String);

impl Iban {
    const VALID: &str = "DE89370400440532013000";

    fn valid() -> Iban {
        Iban(Iban::VALID.to_owned())
    }
}

impl TryFrom<String> for Iban {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Iban, &'static str> {
        if text == Iban::VALID { Ok(Iban(text)) } else { Err("bad checksum") }
    }
}
