//! Types with no annotation, and types that refuse the default values.

use std::hint::black_box;
use std::sync::Arc;

use compono::{construct, create};

use crate::scaling::with;

compono::discover!(self::{Invoice, Billing, Share});

pub struct Invoice {
    pub id: u64,
    pub customer: String,
    pub amounts: Vec<u32>,
}

pub trait Ledger {
    fn post(&self, invoice: &Invoice);
}

pub struct Billing(Arc<dyn Ledger>, String);

impl Billing {
    pub fn new(ledger: Arc<dyn Ledger>, currency: impl Into<String>) -> Billing {
        Billing(ledger, currency.into())
    }
}

pub struct Share(f64);

impl Share {
    pub fn try_new(part: f64) -> Result<Share, &'static str> {
        if part > 0.0 && part < 0.2 { Ok(Share(part)) } else { Err("not a small share") }
    }
}

#[derive(serde::Deserialize)]
#[serde(try_from = "f64")]
struct Deserialized(Share);

impl TryFrom<f64> for Deserialized {
    type Error = &'static str;

    fn try_from(part: f64) -> Result<Self, Self::Error> {
        Share::try_new(part).map(Deserialized)
    }
}

macro_rules! workloads {
    ($($name:ident: $ty:ty, $profile:expr;)*) => {$(
        pub fn $name(count: usize) {
            let c = with($profile);
            (0..count).for_each(|_| _ = black_box(create!(c, $ty)));
        }
    )*};
}

workloads! {
    literals: Invoice, |_| {};
    services: Billing, |_| {};
    wide: Share, |_| {};
    wide_by_hand: Share, |b| _ = b.try_register(construct!(Share::try_new));
    wide_through_serde: Deserialized, |_| {};
}
