//! Implements `SeqAccess`, `MapAccess` and `EnumAccess`.
//!
//! The methods without a `DeserializeSeed` are overridden because they name a part's type before it is deserialized.
//! That lets configuration supply the part, and lets a refused part be retried alone.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::collections::{DistinctValues, MapInput, NextKey, SeqInput};
use super::deserializer::given;
use super::fill::{FillAction, FillFn, PartLabel};
use super::input::VisitorInput;
use super::{DeType, DeTypeInfo, ValueDeserializer, VisitorRequest};
use crate::serde::cast;
use crate::serde::de_error::{DeError, DeResult, Recovery};
use crate::serde::plan::{Plan, SerdeName};
use crate::support::type_id::id_without_lifetimes;

fn deserialize_typed<T: Deserialize<'static>>(
    de: &mut ValueDeserializer<'_>,
    label: PartLabel,
    distinct: Option<&mut DistinctValues>,
) -> DeResult<T> {
    let mut made = None;
    let apply: &mut FillFn<'_> = &mut |action| {
        match (action, &mut made) {
            (FillAction::Build(de), _) => made = Some(try_de!(T::deserialize(de))),
            (FillAction::Take(value), _) => made = Some(cast::unbox(value)),
            (FillAction::Finish(request), Some(value)) => cast::finish(request, value),
            (FillAction::Finish(_), None) => {}
        }
        Ok(())
    };
    try_de!(fill_typed(de, label, DeType::of::<T>(), distinct, apply));
    if let Some(value) = made { Ok(value) } else { Err(no_value()) }
}

/// The part of `deserialize_typed` that need not be compiled for each type.
fn fill_typed(
    de: &mut ValueDeserializer<'_>,
    label: PartLabel,
    de_type: &'static DeType,
    distinct: Option<&mut DistinctValues>,
    apply: &mut FillFn<'_>,
) -> DeResult<()> {
    match distinct {
        Some(distinct) => distinct.draw(*de, &mut |mut de| de.fill(label, Some(de_type), apply)),
        None => de.fill(label, Some(de_type), apply),
    }
}

fn deserialize_seeded<S: DeserializeSeed<'static>>(
    de: &mut ValueDeserializer<'_>,
    label: PartLabel,
    seed: S,
) -> DeResult<S::Value> {
    let (mut seed, mut made) = (Some(seed), None);
    try_de!(de.fill(label, None, &mut |action| {
        if let (FillAction::Build(de), Some(seed)) = (action, seed.take()) {
            made = Some(try_de!(seed.deserialize(de)));
        }
        Ok(())
    }));
    if let Some(value) = made { Ok(value) } else { Err(no_value()) }
}

fn no_value() -> DeError {
    DeError::new("it asked for a value before its key".to_owned(), Recovery::GiveUp)
}

/// Records in a trial which field or variant a name stood for.
pub(super) fn log_discriminant<T>(de: &ValueDeserializer<'_>, result: DeResult<T>) -> DeResult<T> {
    if let (Some(trial), Ok(value)) = (&de.generation.trial, &result) {
        let mut hasher = DefaultHasher::new();
        discriminant(value).hash(&mut hasher);
        trial.borrow_mut().discriminant = hasher.finish();
    }
    result
}

impl SeqAccess<'static> for SeqInput<'_> {
    type Error = DeError;

    fn next_element<T: Deserialize<'static>>(&mut self) -> DeResult<Option<T>> {
        let Some((mut de, label)) = self.next() else { return Ok(None) };
        if let Some(trial) = &de.generation.trial {
            trial.borrow_mut().vec_of_item = Some(id_without_lifetimes::<Vec<T>>);
        }
        Ok(Some(try_de!(deserialize_typed(&mut de, label, self.distinct.as_mut()))))
    }

    fn next_element_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> DeResult<Option<S::Value>> {
        let Some((mut de, label)) = self.next() else { return Ok(None) };
        Ok(Some(try_de!(deserialize_seeded(&mut de, label, seed))))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.len - self.given)
    }
}

macro_rules! value_methods {
    ($($entries:tt)*) => {
        fn next_value<T: Deserialize<'static>>(&mut self) -> DeResult<T> {
            let Some((de, label)) = &mut self$($entries)*.value else { return Err(no_value()) };
            let value = deserialize_typed(de, *label, None);
            self$($entries)*.log_keys_given();
            value
        }

        fn next_value_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> DeResult<S::Value> {
            let Some((de, label)) = &mut self$($entries)*.value else { return Err(no_value()) };
            deserialize_seeded(de, *label, seed)
        }

        fn next_entry<K: Deserialize<'static>, T: Deserialize<'static>>(&mut self) -> DeResult<Option<(K, T)>> {
            let Some(key) = try_de!(self.next_key()) else { return Ok(None) };
            Ok(Some((key, try_de!(self.next_value()))))
        }
    };
}

impl MapAccess<'static> for MapInput<'_> {
    type Error = DeError;

    fn next_key<K: Deserialize<'static>>(&mut self) -> DeResult<Option<K>> {
        match self.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(log_discriminant(&self.de, K::deserialize(Identifier(key)))))),
            NextKey::Drawn(mut de, label) => {
                Ok(Some(try_de!(deserialize_typed(&mut de, label, Some(&mut self.distinct)))))
            }
            NextKey::End => Ok(None),
        }
    }

    fn next_key_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> DeResult<Option<S::Value>> {
        match self.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(log_discriminant(&self.de, seed.deserialize(Identifier(key)))))),
            NextKey::Drawn(mut de, label) => Ok(Some(try_de!(deserialize_seeded(&mut de, label, seed)))),
            NextKey::End => Ok(None),
        }
    }

    value_methods!();
}

/// The entries of a struct. Its keys are fixed, so the code that generates keys is not compiled for it.
pub(super) struct StructInput<'a>(pub(super) MapInput<'a>);

impl MapAccess<'static> for StructInput<'_> {
    type Error = DeError;

    fn next_key_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> DeResult<Option<S::Value>> {
        match self.0.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(log_discriminant(&self.0.de, seed.deserialize(Identifier(key)))))),
            _ => Ok(None),
        }
    }

    value_methods!(.0);
}

pub(super) struct EnumInput<'a>(pub(super) ValueDeserializer<'a>, pub(super) &'static SerdeName);

impl EnumAccess<'static> for EnumInput<'_> {
    type Error = DeError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'static>>(self, seed: S) -> DeResult<(S::Value, Self)> {
        Ok((try_de!(log_discriminant(&self.0, seed.deserialize(Identifier(self.1)))), self))
    }
}

impl VariantAccess<'static> for EnumInput<'_> {
    type Error = DeError;

    fn unit_variant(mut self) -> DeResult<()> {
        if matches!(self.0.node.plan, Plan::Scalar(_)) {
            return Ok(());
        }
        match self.0.follow_plan(VisitorRequest::Unit, const { &DeTypeInfo::new::<()>() }) {
            VisitorInput::Error(error) => Err(error),
            _ => Ok(()),
        }
    }

    fn newtype_variant<T: Deserialize<'static>>(mut self) -> DeResult<T> {
        deserialize_typed(&mut self.0, PartLabel::Variant(self.1), None)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'static>>(mut self, seed: S) -> DeResult<S::Value> {
        deserialize_seeded(&mut self.0, PartLabel::Variant(self.1), seed)
    }

    fn tuple_variant<V: Visitor<'static>>(mut self, len: usize, visitor: V) -> DeResult<V::Value> {
        match self.0.follow_plan(VisitorRequest::Tuple(len), const { &DeTypeInfo::new::<V::Value>() }) {
            VisitorInput::Seq => visitor.visit_seq(SeqInput::new(self.0)),
            other => given(other),
        }
    }

    fn struct_variant<V: Visitor<'static>>(
        mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> DeResult<V::Value> {
        match self.0.follow_plan(VisitorRequest::Struct("", fields), const { &DeTypeInfo::new::<V::Value>() }) {
            VisitorInput::Map => visitor.visit_map(StructInput(MapInput::new(self.0))),
            other => given(other),
        }
    }
}

struct Identifier(&'static SerdeName);

impl Deserializer<'static> for Identifier {
    type Error = DeError;

    fn deserialize_any<V: Visitor<'static>>(self, visitor: V) -> DeResult<V::Value> {
        match self.0.index {
            None => visitor.visit_borrowed_str(self.0.text),
            Some(index) => visitor.visit_u64(index),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'static>>(self, _: &'static str, visitor: V) -> DeResult<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'static>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> DeResult<V::Value> {
        visitor.visit_enum(serde_core::de::value::BorrowedStrDeserializer::new(self.0.text))
    }

    serde_core::forward_to_deserialize_any! {
        <V: Visitor<'static>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
