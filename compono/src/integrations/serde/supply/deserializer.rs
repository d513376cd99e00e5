//! The `Deserializer`. Each method is compiled again for each visitor, so it calls only those of the
//! visitor's methods that its request can lead to.

use serde_core::de::{Deserializer, Error, Unexpected, Visitor};

use super::super::cast;
use super::super::fault::{Fault, REAL_BAIT};
use super::super::scalar::{Sign, Width};
use super::access::{Fields, Variant, identified};
use super::feed::Feed;
use super::parts::{Entries, Items};
use super::{Sight, Source, Want};

/// The value that configuration gave, or else the fault of a feed that does not suit the visitor.
pub(super) fn given<T>(feed: Feed) -> Result<T, Fault> {
    match feed {
        Feed::Given(value) => Ok(cast::unbox(value)),
        other => Err(other.into_fault()),
    }
}

fn finish<T>(source: &Source<'_>, mut made: Result<T, Fault>) -> Result<T, Fault> {
    if let Ok(value) = &mut made {
        source.revisit(&mut |c| c.finish(cast::lend(value, &c.ty.id)));
    }
    made
}

fn scalar<V: Visitor<'static>>(feed: Feed, visitor: V) -> Result<V::Value, Fault> {
    match feed {
        Feed::Text(text) => visitor.visit_string(text),
        Feed::Borrowed(text) => visitor.visit_borrowed_str(text),
        Feed::Integer(value @ 0.., Sign::Asked | Sign::Unsigned) => visitor.visit_u64(value as u64),
        Feed::Integer(value, _) => visitor.visit_i64(value),
        Feed::Bool(value) => visitor.visit_bool(value),
        Feed::Float(value) => visitor.visit_f64(value),
        Feed::Char(value) => visitor.visit_char(value),
        Feed::Bytes(bytes) => visitor.visit_byte_buf(bytes),
        Feed::Unit => visitor.visit_unit(),
        other => given(other),
    }
}

/// Defines methods, each from its request, the feeds that it takes, and what to do with any other.
macro_rules! methods {
    ($source:ident, $visitor:ident; $($method:ident($($argument:tt: $ty:ty),*) $want:expr, { $($arms:tt)* })*) => {$(
        fn $method<V: Visitor<'static>>(self, $($argument: $ty,)* $visitor: V) -> Result<V::Value, Fault> {
            let mut $source = self;
            let feed = $source.open($want, const { &Sight::new::<V::Value>() });
            let made = match feed { $($arms)* };
            if $source.finishing { finish(&$source, made) } else { made }
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $visit:ident $int:ident $width:ident,)*) => {$(
        methods! { source, visitor;
            $method() Want::Integer(Width::$width), {
                Feed::Integer(value, Sign::Asked) if value as $int as i128 == value as i128 => {
                    visitor.$visit(value as $int)
                }
                other => scalar(other, visitor),
            }
        }
    )*};
}

impl Deserializer<'static> for Source<'_> {
    type Error = Fault;

    integers! {
        deserialize_u8 visit_u8 u8 U8,
        deserialize_i8 visit_i8 i8 I8,
        deserialize_u16 visit_u16 u16 U16,
        deserialize_i16 visit_i16 i16 I16,
        deserialize_u32 visit_u32 u32 Bits32,
        deserialize_i32 visit_i32 i32 Bits32,
        deserialize_u64 visit_u64 u64 Bits64,
        deserialize_i64 visit_i64 i64 Bits64,
        deserialize_u128 visit_u128 u128 Bits64,
        deserialize_i128 visit_i128 i128 Bits64,
    }

    methods! { source, visitor;
        deserialize_any() Want::Any, {
            Feed::Seq => visitor.visit_seq(Items::new(source)),
            Feed::Map => visitor.visit_map(Entries::new(source)),
            Feed::Bait => visitor.visit_newtype_struct(Bait(BAIT_LAYERS)),
            other => scalar(other, visitor),
        }
        deserialize_bool() Want::Bool, { feed => scalar(feed, visitor) }
        deserialize_f32() Want::Float, {
            Feed::Float(value) => visitor.visit_f32(value as f32),
            other => scalar(other, visitor),
        }
        deserialize_f64() Want::Float, { feed => scalar(feed, visitor) }
        deserialize_char() Want::Char, { feed => scalar(feed, visitor) }
        deserialize_str() Want::Text, { feed => scalar(feed, visitor) }
        deserialize_string() Want::Text, { feed => scalar(feed, visitor) }
        deserialize_bytes() Want::Bytes, { feed => scalar(feed, visitor) }
        deserialize_byte_buf() Want::Bytes, { feed => scalar(feed, visitor) }
        deserialize_unit() Want::Unit, { feed => scalar(feed, visitor) }
        deserialize_unit_struct(_: &'static str) Want::Unit, {
            Feed::Unit => visitor.visit_unit(),
            other => given(other),
        }
        deserialize_identifier() Want::Identifier, {
            Feed::Text(text) => identified(&source, visitor.visit_str(&text)),
            Feed::Borrowed(text) => identified(&source, visitor.visit_str(text)),
            Feed::Integer(index, _) => identified(&source, visitor.visit_u64(index as u64)),
            other => given(other),
        }
        deserialize_option() Want::Option, {
            Feed::Some => visitor.visit_some(source),
            Feed::None | Feed::Unit => visitor.visit_none(),
            other => given(other),
        }
        deserialize_newtype_struct(name: &'static str) Want::Newtype(name), {
            Feed::Newtype => visitor.visit_newtype_struct(source),
            Feed::Seq => visitor.visit_seq(Items::new(source)),
            Feed::Map => visitor.visit_map(Fields(Entries::new(source))),
            other => given(other),
        }
        deserialize_seq() Want::Seq, {
            Feed::Seq => visitor.visit_seq(Items::new(source)),
            other => given(other),
        }
        deserialize_tuple(len: usize) Want::Tuple(len), {
            Feed::Seq => visitor.visit_seq(Items::new(source)),
            other => given(other),
        }
        deserialize_map() Want::Map, {
            Feed::Bait => Err(Fault::invalid_type(Unexpected::NewtypeStruct, &visitor)),
            Feed::Map => visitor.visit_map(Entries::new(source)),
            other => given(other),
        }
        deserialize_struct(name: &'static str, fields: &'static [&'static str]) Want::Struct(name, fields), {
            Feed::Map => visitor.visit_map(Fields(Entries::new(source))),
            other => given(other),
        }
        deserialize_enum(name: &'static str, variants: &'static [&'static str]) Want::Enum(name, variants), {
            Feed::Variant(key) => visitor.visit_enum(Variant(source, key)),
            other => given(other),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'static>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'static>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        self.follow(Want::Ignored, const { &Sight::new::<()>() });
        visitor.visit_unit()
    }
}

/// How many newtypes around a leaf still leave it a layer of bait to refuse.
const BAIT_LAYERS: u8 = 3;

/// Newtypes within newtypes: serde can buffer them, but a visitor that is no newtype's refuses them.
struct Bait(u8);

impl Deserializer<'static> for Bait {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            0 => visitor.visit_f64(REAL_BAIT),
            layers => visitor.visit_newtype_struct(Bait(layers - 1)),
        }
    }

    serde_core::forward_to_deserialize_any! {
        <V: Visitor<'static>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
