//! The `Deserializer`. Each method is compiled again for each visitor, so it calls only those of the
//! visitor's methods that its request can lead to.

use serde_core::de::{Deserializer, Error, Unexpected, Visitor};

use super::access::{EnumInput, StructInput, log_discriminant};
use super::collections::{MapInput, SeqInput};
use super::input::VisitorInput;
use super::{DeTypeInfo, ValueDeserializer, VisitorRequest};
use crate::serde::cast;
use crate::serde::de_error::{DeError, DeResult, INVALID_FLOAT};
use crate::serde::scalar::Sign;
use crate::values::numbers::IntegerClass;

/// The finished value, or else the error for an input that does not suit the visitor.
pub(super) fn given<T>(input: VisitorInput) -> DeResult<T> {
    match input {
        VisitorInput::Given(value) => Ok(cast::unbox(value)),
        other => Err(other.into_error()),
    }
}

fn finish<T>(de: &ValueDeserializer<'_>, mut made: DeResult<T>) -> DeResult<T> {
    if let Ok(value) = &mut made {
        de.revisit(&mut |request| cast::finish(request, value));
    }
    made
}

fn scalar<V: Visitor<'static>>(input: VisitorInput, visitor: V) -> DeResult<V::Value> {
    match input {
        VisitorInput::Text(text) => visitor.visit_string(text),
        VisitorInput::Borrowed(text) => visitor.visit_borrowed_str(text),
        VisitorInput::Integer(value @ 0.., Sign::Asked | Sign::Unsigned) => visitor.visit_u64(value as u64),
        VisitorInput::Integer(value, _) => visitor.visit_i64(value),
        VisitorInput::Bool(value) => visitor.visit_bool(value),
        VisitorInput::Float(value) => visitor.visit_f64(value),
        VisitorInput::Char(value) => visitor.visit_char(value),
        VisitorInput::Bytes(bytes) => visitor.visit_byte_buf(bytes),
        VisitorInput::Unit => visitor.visit_unit(),
        other => given(other),
    }
}

/// Defines methods, each from its request and the match arms for its inputs.
macro_rules! methods {
    ($de:ident, $visitor:ident; $($method:ident($($argument:tt: $ty:ty),*) $request:expr, { $($arms:tt)* })*) => {$(
        fn $method<V: Visitor<'static>>(self, $($argument: $ty,)* $visitor: V) -> DeResult<V::Value> {
            let mut $de = self;
            let input = $de.input_for($request, const { &DeTypeInfo::new::<V::Value>() });
            let made = match input { $($arms)* };
            if $de.finishing { finish(&$de, made) } else { made }
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $visit:ident $int:ident $width:ident,)*) => {$(
        methods! { de, visitor;
            $method() VisitorRequest::Integer(IntegerClass::$width), {
                VisitorInput::Integer(value, Sign::Asked) if value as $int as i128 == value as i128 => {
                    visitor.$visit(value as $int)
                }
                other => scalar(other, visitor),
            }
        }
    )*};
}

impl Deserializer<'static> for ValueDeserializer<'_> {
    type Error = DeError;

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

    methods! { de, visitor;
        deserialize_any() VisitorRequest::Any, {
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(de)),
            VisitorInput::Map => visitor.visit_map(MapInput::new(de)),
            VisitorInput::Invalid => visitor.visit_newtype_struct(InvalidValue(NEWTYPE_LAYERS)),
            other => scalar(other, visitor),
        }
        deserialize_bool() VisitorRequest::Bool, { input => scalar(input, visitor) }
        deserialize_f32() VisitorRequest::Float, {
            VisitorInput::Float(value) => visitor.visit_f32(value as f32),
            other => scalar(other, visitor),
        }
        deserialize_f64() VisitorRequest::Float, { input => scalar(input, visitor) }
        deserialize_char() VisitorRequest::Char, { input => scalar(input, visitor) }
        deserialize_str() VisitorRequest::Text, { input => scalar(input, visitor) }
        deserialize_string() VisitorRequest::Text, { input => scalar(input, visitor) }
        deserialize_bytes() VisitorRequest::Bytes, { input => scalar(input, visitor) }
        deserialize_byte_buf() VisitorRequest::Bytes, { input => scalar(input, visitor) }
        deserialize_unit() VisitorRequest::Unit, { input => scalar(input, visitor) }
        deserialize_unit_struct(_: &'static str) VisitorRequest::Unit, {
            VisitorInput::Unit => visitor.visit_unit(),
            other => given(other),
        }
        deserialize_identifier() VisitorRequest::Identifier, {
            VisitorInput::Text(text) => log_discriminant(&de, visitor.visit_str(&text)),
            VisitorInput::Borrowed(text) => log_discriminant(&de, visitor.visit_str(text)),
            VisitorInput::Integer(index, _) => log_discriminant(&de, visitor.visit_u64(index as u64)),
            other => given(other),
        }
        deserialize_option() VisitorRequest::Option, {
            VisitorInput::Some => visitor.visit_some(de),
            VisitorInput::None | VisitorInput::Unit => visitor.visit_none(),
            other => given(other),
        }
        deserialize_newtype_struct(name: &'static str) VisitorRequest::Newtype(name), {
            VisitorInput::Newtype => visitor.visit_newtype_struct(de),
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(de)),
            VisitorInput::Map => visitor.visit_map(StructInput(MapInput::new(de))),
            other => given(other),
        }
        deserialize_seq() VisitorRequest::Seq, {
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(de)),
            other => given(other),
        }
        deserialize_tuple(len: usize) VisitorRequest::Tuple(len), {
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(de)),
            other => given(other),
        }
        deserialize_tuple_struct(_: &'static str, len: usize) VisitorRequest::Tuple(len), {
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(de)),
            other => given(other),
        }
        deserialize_map() VisitorRequest::Map, {
            VisitorInput::Invalid => Err(DeError::invalid_type(Unexpected::NewtypeStruct, &visitor)),
            VisitorInput::Map => visitor.visit_map(MapInput::new(de)),
            other => given(other),
        }
        deserialize_struct(name: &'static str, fields: &'static [&'static str]) VisitorRequest::Struct(name, fields), {
            VisitorInput::Map => visitor.visit_map(StructInput(MapInput::new(de))),
            other => given(other),
        }
        deserialize_enum(name: &'static str, variants: &'static [&'static str]) VisitorRequest::Enum(name, variants), {
            VisitorInput::Variant(key) => visitor.visit_enum(EnumInput(de, key)),
            other => given(other),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'static>>(mut self, visitor: V) -> DeResult<V::Value> {
        self.follow_plan(VisitorRequest::Ignored, const { &DeTypeInfo::new::<()>() });
        visitor.visit_unit()
    }
}

/// Each newtype around a value unwraps one layer, so this many allow for nested newtypes.
const NEWTYPE_LAYERS: u8 = 3;

/// The input for `Plan::Invalid`: nested newtypes, which serde can buffer but only a newtype's visitor accepts.
struct InvalidValue(u8);

impl Deserializer<'static> for InvalidValue {
    type Error = DeError;

    fn deserialize_any<V: Visitor<'static>>(self, visitor: V) -> DeResult<V::Value> {
        match self.0 {
            0 => visitor.visit_f64(INVALID_FLOAT),
            layers => visitor.visit_newtype_struct(InvalidValue(layers - 1)),
        }
    }

    serde_core::forward_to_deserialize_any! {
        <V: Visitor<'static>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
