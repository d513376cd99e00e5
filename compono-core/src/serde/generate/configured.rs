//! Asks the core's configuration about each part, so that rules and shared values win at any depth.

use std::any::Any;
use std::sync::{LazyLock, Mutex};

use super::fill::{FillAction, FillFn, PartLabel};
use super::{DeType, DeTypeInfo, ValueDeserializer};
use crate::ErrorKind;
use crate::compose::resolve::{self, Resolution};
use crate::compose::sharing::unused;
use crate::compose::{Node, Slot, Step, failure, sharing};
use crate::describe::{Field, Name, Type, wrapping};
use crate::serde::cast;
use crate::serde::de_error::DeResult;
use crate::serde::plan::SerdeName;
use crate::support::lock;
use crate::support::maps::TypeIndex;

/// Stands for a part that was left out and might have held any type, so that no shared value is reported as unused.
const UNSEEN: &Type = {
    struct Unseen;
    &Type {
        parts: &[&Type { shape: super::super::constructed, ..Type::configured_only::<()>() }],
        ..Type::configured_only::<Unseen>()
    }
};

/// The core's description of a field of this type and name. One is kept for each pair.
fn described(info: &DeTypeInfo, text: &'static str, hash: u64) -> &'static Field {
    static CACHE: LazyLock<Mutex<(TypeIndex, Vec<&'static Field>)>> = LazyLock::new(Mutex::default);
    let (id, (index, fields)) = ((info.id)(), &mut *lock(&CACHE));
    let position = *index.entry((id, hash)).or_insert_with(|| {
        let ty = Box::leak(Box::new(Type { id, name: info.name, ..Type::configured_only::<()>() }));
        fields.push(Box::leak(Box::new(Field { name: Name::new(text), ty, is_numbered: false, variant: None })));
        fields.len() - 1
    });
    fields[position]
}

fn type_of(info: &DeTypeInfo) -> &'static Type {
    described(info, "", 0).ty
}

impl ValueDeserializer<'_> {
    pub(super) fn fill_configured(
        &self,
        label: PartLabel,
        de_type: Option<&'static DeType>,
        apply: &mut FillFn<'_>,
    ) -> DeResult<()> {
        if let Some(owner) = self.visited {
            let request = &self.request.inner(type_of(owner));
            return ValueDeserializer { request, visited: None, ..*self }.fill_configured(label, de_type, apply);
        }
        let info = de_type.map_or(const { &DeTypeInfo::new::<DeType>() }, |de_type| &de_type.info);
        let step = match label {
            PartLabel::Field(key) => Step::Field { index: 0, field: self.field(info, key) },
            PartLabel::Item(index) => Step::Item { index: index as u32, of: index as u32 + 1 },
            PartLabel::Inner => Step::Inner,
            PartLabel::Variant(_) => Step::Item { index: 0, of: 1 },
        };
        // A `DeserializeSeed` often makes its owner's type again, which configuration has been asked about.
        let mut request = self.child_request(if de_type.is_some() { type_of(info) } else { self.request.ty }, step);
        if let Step::Field { field, .. } = step {
            request.name = &field.name;
        }
        if de_type.is_none() {
            return ValueDeserializer { request: &request, ..*self }.build(None, apply);
        }
        let Resolution { value, needs_finishing } = self.resolve(&mut request);
        let (request, key, name) = (&request, request.key, request.name);
        match value {
            Some(value) => apply(FillAction::Take(value))?,
            None => ValueDeserializer { request, key, name, ..*self }.build(de_type, apply)?,
        }
        if needs_finishing { apply(FillAction::Finish(request)) } else { Ok(()) }
    }

    /// A rule may name a field as serde reads it, or as Rust spells it.
    fn field(&self, info: &DeTypeInfo, key: &'static SerdeName) -> &'static Field {
        match key.hash != key.name.hash && self.has_named_rule(key.hash) {
            true => described(info, key.text, key.hash),
            false => described(info, key.name.text, key.name.hash),
        }
    }

    fn has_named_rule(&self, name_hash: u64) -> bool {
        self.request.cross_thread_state().config.any_rule_named(name_hash).is_some()
    }

    /// What is configured for the request or for a type inside it. Fails if that cannot be cast soundly.
    fn resolve(&self, request: &mut Node<'_>) -> Resolution {
        let mut resolution = resolve::configured(request);
        resolution.value = resolution.value.or_else(|| wrapped_value(request));
        if (resolution.value.is_some() || resolution.needs_finishing) && !cast::is_lifetime_free((request.ty.name)()) {
            let explanation = format!(
                "`{}` is configured, but may hold a lifetime, so it cannot be passed safely through \
                 `Deserialize`. Register the type that holds it:\n    b.register(|_| -> {} {{ .. }})",
                request.ty.short_name(),
                self.request.ty.short_name()
            );
            failure::fail(request, ErrorKind::Factory, explanation);
        }
        if resolution.value.is_some() {
            self.add_to_fingerprint(self.key.bits());
        }
        resolution
    }

    /// The configured value for a visitor's type, where that differs from the type of the part.
    pub(super) fn configured_for_visitor(&mut self, info: &'static DeTypeInfo) -> Option<Box<dyn Any>> {
        self.finishing = false;
        self.visited = Some(info).filter(|info| (info.id)() != self.request.ty.id);
        // A shared `String` is no reason for a type that parses one to fail. A rule for its name is.
        if self.visited.is_none() || self.is_refused && !self.has_named_rule(self.name.hash) {
            return None;
        }
        let mut request = self.child_request(type_of(info), Step::Inner);
        let Resolution { value, needs_finishing } = self.resolve(&mut request);
        (self.finishing, self.key, self.visited_key) = (needs_finishing, request.key, request.key);
        value
    }

    /// Calls `finish` with the request for the visitor's value.
    pub(super) fn revisit(&self, finish: &mut dyn FnMut(&Node<'_>)) {
        if let Some(info) = self.visited {
            finish(&ValueDeserializer { key: self.visited_key, ..*self }.child_request(type_of(info), Step::Inner));
        }
    }

    pub(super) fn note_skipped_parts(&self) {
        unused::note_skipped_parts(self.request.state(), UNSEEN);
    }
}

/// The configured value inside an option or pointer. serde never names a type that is converted from
/// another, so this is the only way to reach it there.
fn wrapped_value(request: &Node<'_>) -> Option<Box<dyn Any>> {
    // Other composers' types are listed too, and must make no difference.
    let wrapping = wrapping::find(request.ty.id, &|inner| {
        request.cross_thread_state().config.rules().iter().any(|rule| rule.id == inner.id)
            || sharing::serves(request, inner, None)
            || sharing::serves(request, inner, request.rule_name())
    })?;
    let mut inner = request.inner(wrapping.inner);
    let Resolution { value, needs_finishing } = resolve::configured(&mut inner);
    let mut value = value?;
    if needs_finishing {
        resolve::finish(&inner, &mut Slot::around(&mut *value, &inner.ty.id));
    }
    Some((wrapping.wrap)(value))
}
