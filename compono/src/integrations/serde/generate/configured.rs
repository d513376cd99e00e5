//! Asks the engine's configuration about each part, so that rules and shared values win at any depth.

use std::any::Any;
use std::sync::Mutex;

use super::fill::{FillAction, FillFn, PartLabel};
use super::{DeType, DeTypeInfo, ValueDeserializer};
use crate::engine::describe::{Field, Type};
use crate::engine::frame::{Ask, Step};
use crate::engine::name::Name;
use crate::engine::resolve::Answer;
use crate::engine::type_map::{self, Index};
use crate::engine::{holders, lock};
use crate::integrations::serde::cast;
use crate::integrations::serde::de_error::DeResult;
use crate::integrations::serde::plan::SerdeName;
use crate::{Composer, ErrorKind};

/// A guess at an item's size, for the engine's limit on memory.
const ITEM_SIZE: usize = 32;

/// Stands for a part that was left out and might have held any type, so that no shared value is reported as unused.
const UNSEEN: &Type = {
    struct Unseen;
    &Type { parts: &[&Type { shape: super::super::constructed, ..Type::lookup::<()>() }], ..Type::lookup::<Unseen>() }
};

/// The engine's description of a field of this type and name. One is kept for each pair.
fn described(info: &DeTypeInfo, text: &'static str, hash: u64) -> &'static Field {
    static KNOWN: Mutex<Option<(Vec<&'static Field>, Index)>> = Mutex::new(None);
    let id = (info.id)();
    let bits = type_map::bits(&id) ^ hash;
    let mut known = lock(&KNOWN);
    let (fields, index) = known.get_or_insert_default();
    if let Some(at) = index.find(bits, &|at| fields[at].ty.id == id && fields[at].name.text == text) {
        return fields[at];
    }
    let ty = Box::leak(Box::new(Type { id, name: info.name, ..Type::lookup::<()>() }));
    index.insert(bits, fields.len());
    fields.push(Box::leak(Box::new(Field { name: Name::new(text), ty, numbered: false })));
    fields[fields.len() - 1]
}

fn type_of(info: &DeTypeInfo) -> &'static Type {
    described(info, "", 0).ty
}

impl ValueDeserializer<'_> {
    fn ask(&self, ty: &'static Type, step: Step) -> Ask<'_> {
        Ask { ty, name: self.name, key: self.key, step, walk: self.c.walk }
    }

    pub(super) fn fill_configured(
        &self,
        label: PartLabel,
        de_type: Option<&'static DeType>,
        apply: &mut FillFn<'_>,
    ) -> DeResult<()> {
        if let Some(owner) = self.visited {
            let ask = self.c.inner_ask(type_of(owner));
            return self.c.below(ask, |c| {
                ValueDeserializer { c, visited: None, ..*self }.fill_configured(label, de_type, apply)
            });
        }
        let info = de_type.map_or(const { &DeTypeInfo::new::<DeType>() }, |de_type| &de_type.info);
        let mut ask = match label {
            PartLabel::Field(key) => {
                let field = self.field(info, key);
                Ask { name: &field.name, ..self.ask(field.ty, Step::Field { index: 0, field }) }
            }
            PartLabel::Item(index) => self.ask(type_of(info), Step::Item { index: index as u32, of: index as u32 + 1 }),
            PartLabel::Inner => self.ask(type_of(info), Step::Inner),
            PartLabel::Variant(_) => self.ask(type_of(info), Step::Item { index: 0, of: 1 }),
        };
        if de_type.is_none() {
            // A `DeserializeSeed` often makes its owner's type again, which configuration has been asked about.
            ask.ty = self.c.ty;
            return self.c.below(ask, |c| ValueDeserializer { c, ..*self }.build(None, apply));
        }
        self.c.consult(ask, |c, answer| {
            let Answer { value, finishing } = self.check_answer(c, answer);
            match value {
                Some(value) => apply(FillAction::Take(value))?,
                None => ValueDeserializer { c, key: c.key, name: c.name(), ..*self }.build(de_type, apply)?,
            }
            if finishing { apply(FillAction::Finish(c)) } else { Ok(()) }
        })
    }

    /// A rule may name a field as serde reads it, or as Rust spells it.
    fn field(&self, info: &DeTypeInfo, key: &'static SerdeName) -> &'static Field {
        if key.hash != key.name.hash && self.c.state().origin.config.any_named(key.hash).is_some() {
            return described(info, key.text, key.hash);
        }
        described(info, key.name.text, key.name.hash)
    }

    /// Completes an answer with what is configured for a held type, and refuses what cannot be cast.
    fn check_answer(&self, c: &Composer, mut answer: Answer) -> Answer {
        if answer.value.is_none() {
            answer.value = held_value(c);
        }
        if (answer.value.is_some() || answer.finishing) && !cast::is_lifetime_free((c.ty.name)()) {
            let explanation = format!(
                "`{}` is configured, but may hold a lifetime, so it cannot be passed safely through \
                 `Deserialize`. Register the type that holds it:\n    b.register(|_| -> {} {{ .. }})",
                c.ty.short_name(),
                self.c.ty.short_name()
            );
            c.fail(ErrorKind::Factory, explanation);
        }
        if answer.value.is_some() {
            self.add_to_fingerprint(self.key);
        }
        answer
    }

    /// The configured value for a visitor's type, where that differs from the type of the part.
    pub(super) fn consult_visitor(&mut self, info: &'static DeTypeInfo) -> Option<Box<dyn Any>> {
        self.finishing = false;
        if (info.id)() == self.c.ty.id {
            self.visited = None;
            return None;
        }
        self.visited = Some(info);
        // A shared `String` is no reason for a type that parses one to fail. A rule for its name is.
        if self.is_refused && self.c.state().origin.config.any_named(self.name.hash).is_none() {
            return None;
        }
        let ask = self.ask(type_of(info), Step::Inner);
        let (answer, key) = self.c.consult(ask, |c, answer| (self.check_answer(c, answer), c.key));
        (self.finishing, self.key, self.visited_key) = (answer.finishing, key, key);
        answer.value
    }

    /// Runs `finish` at the visitor's request.
    pub(super) fn revisit(&self, finish: &mut dyn FnMut(&Composer)) {
        if let Some(info) = self.visited {
            self.c.below(Ask { key: self.visited_key, ..self.ask(type_of(info), Step::Inner) }, finish);
        }
    }

    pub(super) fn configured_len(&self) -> usize {
        let Some(len) = self.c.configured_len() else { return self.default_len() };
        let copies = &self.c.state().size.copies;
        let outer = copies.replace(copies.get().saturating_mul(self.copies as u64));
        // For its checks of the limits.
        self.c.start_filling(&[], ITEM_SIZE, Some(len));
        copies.set(outer);
        len
    }

    pub(super) fn note_untaken(&self) {
        if self.generation.configured {
            self.c.below(self.c.inner_ask(UNSEEN), Composer::note_untaken);
        }
    }
}

/// The configured value inside an option or pointer. serde never names a type that is converted from
/// another, so this is the only way to reach it there.
fn held_value(c: &Composer) -> Option<Box<dyn Any>> {
    let state = c.state();
    // Other composers' types are listed too, and must make no difference.
    let holder = holders::find(&c.ty.id, &|held| {
        let bits = type_map::bits(&held.id);
        state.origin.config.rules_for(&held.id, bits).has(u8::MAX)
            || state.shares.serves(held, bits, None)
            || state.shares.serves(held, bits, c.rule_name())
    })?;
    c.consult(c.inner_ask(holder.held), |held, answer| {
        let mut value = answer.value?;
        if answer.finishing {
            held.finish(cast::lend_any(&mut *value, &held.ty.id));
        }
        Some((holder.wrap)(value))
    })
}
