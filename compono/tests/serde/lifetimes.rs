//! A configured value is never passed as a type that may hold a lifetime.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use compono::{Composer, create, try_create};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::seeded;

#[derive(Clone, Default)]
struct Note<'a>(Rc<Cell<&'a str>>);

impl<'de> Deserialize<'de> for Note<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Note::default())
    }
}

/// Would leave a dangling reference in a shared `Note<'static>`, were it given one.
struct Scribbler;

impl<'de> Deserialize<'de> for Scribbler {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let local = String::from("short-lived");
        let (note,): (Note<'_>,) = Deserialize::deserialize(deserializer)?;
        note.0.set(&local);
        Ok(Scribbler)
    }
}

#[test]
fn a_shared_value_with_a_lifetime_is_refused() {
    let (c, note) = (seeded(1), Note(Rc::new(Cell::new("untouched"))));
    c.share(note.clone());
    let error = try_create!(c, Scribbler).err().unwrap();
    assert!(error.to_string().contains("may hold a lifetime"), "{error}");
    assert_eq!(note.0.get(), "untouched");
}

#[test]
fn a_hook_on_a_type_with_a_lifetime_is_refused() {
    let c = Composer::builder().adjust(|_: &mut Note<'static>, _| unreachable!()).build();
    assert!(try_create!(c, Scribbler).err().unwrap().to_string().contains("may hold a lifetime"));
}

#[test]
fn such_a_type_composes_and_its_parts_take_rules() {
    #[derive(Deserialize)]
    struct Label {
        text: Cow<'static, str>,
    }
    let c = Composer::builder().named("text", |_| "given".to_owned()).build();
    assert_eq!(create!(c, Label).text, "given");
}

#[test]
fn a_type_that_is_declared_inside_a_closure_is_not_refused() {
    std::thread::scope(|_| {
        #[derive(Deserialize)]
        struct Port(u16);
        #[derive(Deserialize)]
        struct Server(Port, Option<Port>);
        let server = create!(Composer::builder().register(|_| Port(8080)).build(), Server);
        assert_eq!((server.0.0, server.1.unwrap().0), (8080, 8080));
    });
}
