//! The order in which a request looks for its answer.

use std::any::{Any, TypeId};
use std::rc::Rc;

use compono::{Compose, Composer, ErrorKind, Provider, Request, field};

use crate::support::seeded;

#[derive(Compose)]
struct Plain {
    label: String,
}

#[derive(Compose)]
struct WithOption {
    #[compono(value = "option")]
    label: String,
}

struct Says(&'static str);

impl Provider for Says {
    fn provide(&self, request: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
        request.is::<String>().then(|| Box::new(self.0.to_owned()) as _)
    }
}

const STAGES: [&str; 7] = ["by name", "field", "named", "by type", "registration", "provider", "later provider"];

fn configured_with(stages: &[&'static str]) -> Composer {
    let mut b = Composer::builder();
    for &stage in stages {
        let factory = move |_: &Composer| stage.to_owned();
        match stage {
            "field" => b.field(field!(Plain.label), factory).field(field!(WithOption.label), factory),
            "named" => b.named("label", factory),
            "registration" => b.register(factory),
            "provider" | "later provider" => b.provider(Says(stage)),
            _ => &mut b,
        };
    }
    let c = b.build();
    if stages.contains(&"by name") {
        c.share_by_name("label", "by name".to_owned());
    }
    if stages.contains(&"by type") {
        c.share("by type".to_owned());
    }
    c
}

#[test]
fn the_most_specific_of_any_set_of_answers_wins() {
    for set in 1..1 << STAGES.len() {
        let stages: Vec<_> = (0..STAGES.len()).filter(|at| set >> at & 1 == 1).map(|at| STAGES[at]).collect();
        let c = configured_with(&stages);
        assert_eq!(c.create::<Vec<Plain>>()[1].label, stages[0]);
        let outranks_option = STAGES[..2].contains(&stages[0]);
        assert_eq!(c.create::<WithOption>().label, if outranks_option { stages[0] } else { "option" });
    }
}

#[test]
fn a_name_reaches_inside_options_pointers_and_newtypes_but_not_items() {
    #[derive(Compose)]
    struct Code(String);
    #[derive(Compose)]
    struct Price<T> {
        currency: T,
    }

    let c = Composer::builder().named("currency", |_| "EUR".to_owned()).build();
    assert_eq!(c.create::<Price<Option<Box<Code>>>>().currency.unwrap().0, "EUR");
    assert_eq!(&*c.create::<Price<Rc<str>>>().currency, "EUR");
    assert_ne!(c.create::<Price<Vec<String>>>().currency[0], "EUR");
}

#[test]
fn a_shared_value_need_not_be_send_and_serves_only_later_requests() {
    let (c, shared) = (seeded(1), Rc::new(5_u8));
    let earlier: Rc<u8> = c.create();
    c.share(shared.clone());
    assert!(!Rc::ptr_eq(&earlier, &shared));
    assert!(c.create::<Vec<Rc<u8>>>().iter().all(|item| Rc::ptr_eq(item, &shared)));
}

#[test]
fn a_provider_sees_the_type_name_and_owner() {
    struct Describes;
    impl Provider for Describes {
        fn provide(&self, request: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
            request.owner_id().filter(|owner| *owner == TypeId::of::<Plain>())?;
            Some(Box::new(format!("{} {} {}", request.type_name(), request.name()?, request.owner_name()?)))
        }
    }

    let label = Composer::builder().provider(Describes).build().create::<Plain>().label;
    assert_eq!(label, "alloc::string::String label integration::resolution::Plain");
}

#[test]
fn a_providers_answer_of_another_type_is_an_error() {
    struct Careless;
    impl Provider for Careless {
        fn provide(&self, _: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
            Some(Box::new(1_u8))
        }
    }

    let error = Composer::builder().provider(Careless).build().try_create::<String>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Factory);
}
