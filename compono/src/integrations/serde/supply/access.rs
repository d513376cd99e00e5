//! What visitors of sequences, maps and enums call.
//!
//! The methods without a seed are the ones that matter: they name a part's type before it is
//! deserialized, so that configuration can answer for it, and so that it can be drawn again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::super::cast;
use super::super::fault::{Fault, Stage};
use super::super::plan::{Key, Plan};
use super::deserializer::given;
use super::feed::Feed;
use super::parts::{Distinct, Entries, Items, NextKey};
use super::slot::{Label, Obey, Order};
use super::{Sight, Slot, Source, Want};
use crate::engine::erased::id_without_lifetimes;

fn typed<T: Deserialize<'static>>(
    source: &mut Source<'_>,
    label: Label,
    distinct: Option<&mut Distinct>,
) -> Result<T, Fault> {
    let mut made = None;
    let obey: &mut Obey<'_> = &mut |order| {
        match (order, &mut made) {
            (Order::Build(source), _) => made = Some(try_de!(T::deserialize(source))),
            (Order::Take(value), _) => made = Some(cast::unbox(value)),
            (Order::Finish(c), Some(value)) => c.finish(cast::lend(value, &c.ty.id)),
            (Order::Finish(_), None) => {}
        }
        Ok(())
    };
    try_de!(fill_typed(source, label, Slot::of::<T>(), distinct, obey));
    if let Some(value) = made { Ok(value) } else { Err(no_value()) }
}

/// The part of `deserialize_typed` that need not be compiled for each type.
fn fill_typed(
    source: &mut Source<'_>,
    label: Label,
    slot: &'static Slot,
    distinct: Option<&mut Distinct>,
    obey: &mut Obey<'_>,
) -> Result<(), Fault> {
    match distinct {
        Some(distinct) => distinct.draw(*source, &mut |mut source| source.fill(label, Some(slot), obey)),
        None => source.fill(label, Some(slot), obey),
    }
}

fn seeded<S: DeserializeSeed<'static>>(source: &mut Source<'_>, label: Label, seed: S) -> Result<S::Value, Fault> {
    let (mut seed, mut made) = (Some(seed), None);
    try_de!(source.fill(label, None, &mut |order| {
        if let (Order::Build(source), Some(seed)) = (order, seed.take()) {
            made = Some(try_de!(seed.deserialize(source)));
        }
        Ok(())
    }));
    if let Some(value) = made { Ok(value) } else { Err(no_value()) }
}

fn no_value() -> Fault {
    Fault::new("it asked for a value before its key".to_owned(), Stage::Final)
}

/// Tells the learner which field or variant a name stood for.
pub(super) fn identified<T>(source: &Source<'_>, result: Result<T, Fault>) -> Result<T, Fault> {
    if let (Some(watch), Ok(value)) = (&source.run.watch, &result) {
        let mut hasher = DefaultHasher::new();
        discriminant(value).hash(&mut hasher);
        watch.borrow_mut().discriminant = hasher.finish();
    }
    result
}

impl SeqAccess<'static> for Items<'_> {
    type Error = Fault;

    fn next_element<T: Deserialize<'static>>(&mut self) -> Result<Option<T>, Fault> {
        let Some((mut source, label)) = self.next() else { return Ok(None) };
        if let Some(watch) = &source.run.watch {
            watch.borrow_mut().vec_of_item = Some(id_without_lifetimes::<Vec<T>>);
        }
        Ok(Some(try_de!(typed(&mut source, label, self.distinct.as_mut()))))
    }

    fn next_element_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some((mut source, label)) = self.next() else { return Ok(None) };
        Ok(Some(try_de!(seeded(&mut source, label, seed))))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.len - self.given)
    }
}

macro_rules! value_methods {
    ($($entries:tt)*) => {
        fn next_value<T: Deserialize<'static>>(&mut self) -> Result<T, Fault> {
            let Some((source, label)) = &mut self$($entries)*.value else { return Err(no_value()) };
            let value = typed(source, *label, None);
            self$($entries)*.note_return();
            value
        }

        fn next_value_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> Result<S::Value, Fault> {
            let Some((source, label)) = &mut self$($entries)*.value else { return Err(no_value()) };
            seeded(source, *label, seed)
        }

        fn next_entry<K: Deserialize<'static>, T: Deserialize<'static>>(&mut self) -> Result<Option<(K, T)>, Fault> {
            let Some(key) = try_de!(self.next_key()) else { return Ok(None) };
            Ok(Some((key, try_de!(self.next_value()))))
        }
    };
}

impl MapAccess<'static> for Entries<'_> {
    type Error = Fault;

    fn next_key<K: Deserialize<'static>>(&mut self) -> Result<Option<K>, Fault> {
        match self.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(identified(&self.source, K::deserialize(Identifier(key)))))),
            NextKey::Drawn(mut source, label) => Ok(Some(try_de!(typed(&mut source, label, Some(&mut self.distinct))))),
            NextKey::End => Ok(None),
        }
    }

    fn next_key_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        match self.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(identified(&self.source, seed.deserialize(Identifier(key)))))),
            NextKey::Drawn(mut source, label) => Ok(Some(try_de!(seeded(&mut source, label, seed)))),
            NextKey::End => Ok(None),
        }
    }

    value_methods!();
}

/// The entries of a struct. No key is drawn, which spares compiling all that a slot needs for each key type.
pub(super) struct Fields<'a>(pub(super) Entries<'a>);

impl MapAccess<'static> for Fields<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'static>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        match self.0.next() {
            NextKey::Fixed(key) => Ok(Some(try_de!(identified(&self.0.source, seed.deserialize(Identifier(key)))))),
            _ => Ok(None),
        }
    }

    value_methods!(.0);
}

pub(super) struct Variant<'a>(pub(super) Source<'a>, pub(super) &'static Key);

impl EnumAccess<'static> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'static>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((try_de!(identified(&self.0, seed.deserialize(Identifier(self.1)))), self))
    }
}

impl VariantAccess<'static> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(mut self) -> Result<(), Fault> {
        if matches!(self.0.node.plan, Plan::Scalar(_)) {
            return Ok(());
        }
        match self.0.follow(Want::Unit, const { &Sight::new::<()>() }) {
            Feed::Fault(fault) => Err(fault),
            _ => Ok(()),
        }
    }

    fn newtype_variant<T: Deserialize<'static>>(mut self) -> Result<T, Fault> {
        typed(&mut self.0, Label::Variant(self.1), None)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'static>>(mut self, seed: S) -> Result<S::Value, Fault> {
        seeded(&mut self.0, Label::Variant(self.1), seed)
    }

    fn tuple_variant<V: Visitor<'static>>(mut self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.0.follow(Want::Tuple(len), const { &Sight::new::<V::Value>() }) {
            Feed::Seq => visitor.visit_seq(Items::new(self.0)),
            other => given(other),
        }
    }

    fn struct_variant<V: Visitor<'static>>(
        mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.follow(Want::Struct("", fields), const { &Sight::new::<V::Value>() }) {
            Feed::Map => visitor.visit_map(Fields(Entries::new(self.0))),
            other => given(other),
        }
    }
}

struct Identifier(&'static Key);

impl Deserializer<'static> for Identifier {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.index {
            None => visitor.visit_borrowed_str(self.0.text),
            Some(index) => visitor.visit_u64(index),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'static>>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'static>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(serde_core::de::value::BorrowedStrDeserializer::new(self.0.text))
    }

    serde_core::forward_to_deserialize_any! {
        <V: Visitor<'static>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
