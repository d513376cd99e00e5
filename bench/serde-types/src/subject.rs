//! One type under measurement, with its type erased.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use compono::{Composer, Error};
use serde::de::{self, DeserializeOwned, Visitor};

pub struct Subject {
    pub name: &'static str,
    pub compose: fn(&Composer) -> Result<Sample, Error>,
    pub variants: fn() -> Option<&'static [&'static str]>,
}

pub struct Sample {
    /// Of composing alone.
    pub time: Duration,
    pub value: Box<dyn Shown>,
}

pub trait Shown: Debug {
    /// Equal for values of the same variant.
    fn variant(&self) -> String;
}

impl<T: Debug> Shown for T {
    fn variant(&self) -> String {
        format!("{:?}", std::mem::discriminant(self))
    }
}

macro_rules! subject {
    ($ty:ty) => {
        Subject {
            name: stringify!($ty),
            compose: |c| subject::timed(|| compono::try_create!(c, $ty)),
            variants: subject::variants::<$ty>,
        }
    };
}

pub fn timed<T: Debug + 'static>(compose: impl FnOnce() -> Result<T, Error>) -> Result<Sample, Error> {
    let start = Instant::now();
    let value = compose()?;
    Ok(Sample { time: start.elapsed(), value: Box::new(value) })
}

/// The variants that `T` lists to a deserializer, if it is an enum that does.
pub fn variants<T: DeserializeOwned>() -> Option<&'static [&'static str]> {
    let mut listed = None;
    let _ = T::deserialize(VariantLister(&mut listed));
    listed
}

struct VariantLister<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> de::Deserializer<'de> for VariantLister<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("no input"))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(variants);
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
