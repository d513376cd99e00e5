//! Rules, registrations and shared values win at any depth.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use compono::{Builder, Composer, ErrorKind, Provider, Request, create, field, try_create};
use serde::Deserialize;

use crate::{Iban, seeded};

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Address {
    city: String,
    post_code: Option<String>,
    floors: Vec<u8>,
}

#[derive(Debug, Deserialize)]
struct Customer {
    home: Address,
    work: Option<Box<Address>>,
    past: Vec<Address>,
}

impl Customer {
    fn addresses(&self) -> Vec<&Address> {
        [&self.home, self.work.as_deref().unwrap()].into_iter().chain(&self.past).collect()
    }
}

fn customer(profile: impl Fn(&mut Builder)) -> Customer {
    let mut b = Composer::builder();
    profile(b.seed(1));
    create!(b.build(), Customer)
}

#[derive(Debug, Deserialize)]
struct Account(Iban);

#[derive(Debug, Deserialize)]
enum Payee {
    Cash,
    Bank(Iban),
    Split { first: Iban, second: Iban },
}

#[derive(Debug, Deserialize)]
struct Transfer {
    #[serde(alias = "source")]
    from: Iban,
    account: Account,
    pair: (Iban, u8, Iban),
    fallback: Option<Iban>,
    boxed: Option<Box<Iban>>,
    wrapped: Option<Account>,
    others: Option<Vec<Option<Iban>>>,
    limits: BTreeMap<Iban, Vec<Iban>>,
    #[serde(default)]
    payees: Vec<Payee>,
}

fn assert_composes(c: &Composer) {
    let transfer = create!(c, Transfer);
    let iban = Iban::valid();
    assert_eq!([&transfer.from, &transfer.account.0, &transfer.pair.2, &transfer.wrapped.unwrap().0], [&iban; 4]);
    assert_eq!((transfer.fallback, transfer.boxed), (Some(iban.clone()), Some(Box::new(iban.clone()))));
    assert_eq!(transfer.others, Some(vec![Some(iban.clone()); 3]));
    assert_eq!(transfer.limits, BTreeMap::from([(iban.clone(), vec![iban; 3])]));
    assert!((0..20).flat_map(|_| create!(c, Transfer).payees).any(|payee| matches!(payee, Payee::Split { .. })));
}

#[test]
fn one_registration_fixes_every_parent() {
    assert!(try_create!(seeded(1), Transfer).is_err());
    assert_composes(&Composer::builder().seed(1).register(|_| Iban::valid()).build());
}

#[test]
fn so_does_a_shared_value() {
    let c = seeded(1);
    c.share(Iban::valid());
    assert_composes(&c);
}

#[test]
fn so_does_a_rule_for_the_text_that_it_is_parsed_from() {
    #[derive(Deserialize)]
    struct Payout {
        iban: Option<Iban>,
    }
    let c = Composer::builder().named("iban", |_| Iban::VALID.to_owned()).build();
    assert_eq!(create!(c, Payout).iban, Some(Iban::valid()));
}

#[test]
fn a_registration_fixes_records_that_list_no_fields() {
    #[derive(Deserialize)]
    #[serde(tag = "kind", content = "body")]
    enum Method {
        Cash,
        Bank { account: Iban, holder: String },
        Split(Iban, u8),
    }
    #[derive(Deserialize)]
    struct Payout {
        account: Iban,
        methods: Vec<Method>,
        #[serde(flatten)]
        extra: BTreeMap<String, u8>,
    }
    let c = Composer::builder().seed(1).register(|_| Iban::valid()).build();
    let methods: Vec<Method> = (0..20).flat_map(|_| create!(c, Payout).methods).collect();
    assert!(
        methods.iter().any(|method| matches!(method, Method::Bank { holder, .. } if holder.starts_with("holder_")))
    );
    assert!(methods.iter().any(|method| matches!(method, Method::Split(_, 1..))));
    assert!((0..20).all(|seed| matches!(create!(seeded(seed), Method), Method::Cash)));
}

#[test]
fn what_nothing_fixes_is_left_out_where_it_can_be() {
    #[derive(Deserialize)]
    struct Lenient {
        fallback: Option<Iban>,
        others: Vec<Iban>,
        #[serde(default = "Iban::valid")]
        main: Iban,
        payee: Payee,
    }
    for seed in 0..20 {
        for c in [seeded(seed), Composer::builder().seed(seed).register(|_| 1_u8).build()] {
            let lenient = create!(c, Lenient);
            assert!(lenient.fallback.is_none() && lenient.others.is_empty() && matches!(lenient.payee, Payee::Cash));
        }
    }
}

#[test]
fn named_rules_take_either_spelling() {
    for name in ["post_code", "postCode"] {
        let customer = customer(|b| _ = b.named(name, |_| "N1".to_owned()));
        assert!(customer.addresses().iter().all(|address| address.post_code.as_deref() == Some("N1")));
    }
}

#[test]
fn the_most_specific_answer_wins() {
    let customer = customer(|b| {
        b.register(|_| "registered".to_owned())
            .named("city", |_| "named".to_owned())
            .field(field!(Address.city), |_| "field".to_owned());
    });
    for address in customer.addresses() {
        assert_eq!((&*address.city, address.post_code.as_deref()), ("field", Some("registered")));
    }
}

#[test]
fn a_shared_string_does_not_break_a_type_that_parses_one() {
    #[derive(Deserialize)]
    #[serde(try_from = "String")]
    struct Digits(u32);
    impl TryFrom<String> for Digits {
        type Error = std::num::ParseIntError;
        fn try_from(text: String) -> Result<Digits, Self::Error> {
            text.parse().map(Digits)
        }
    }
    #[derive(Deserialize)]
    struct Pair(String, Digits);
    let c = seeded(1);
    c.share("shared".to_owned());
    let pair = create!(c, Pair);
    assert!(pair.0 == "shared" && pair.1.0 > 0);
}

#[test]
fn a_hook_runs_once_on_each_value() {
    let customer = customer(|b| _ = b.adjust(|address: &mut Address, _| address.floors.push(0)));
    assert!(customer.addresses().iter().all(|address| address.floors.len() == 4));
}

#[test]
fn a_singleton_is_made_once() {
    let customer = customer(|b| _ = b.singleton::<Address>());
    assert!(customer.addresses().iter().all(|address| **address == customer.home));
}

#[test]
fn collection_sizes_apply() {
    let customer = customer(|b| _ = b.collection_size(5).collection_size_of(field!(Address.floors), 1));
    assert_eq!(customer.past.len(), 5);
    assert!(customer.addresses().iter().all(|address| address.floors.len() == 1));

    #[derive(Deserialize)]
    struct Floors(BTreeSet<u8>);
    assert_eq!(create!(Composer::builder().collection_size(40).build(), Floors).0.len(), 40);

    let too_large = try_create!(Composer::builder().collection_size(10_000_000).build(), Customer);
    assert_eq!(too_large.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn providers_see_the_name_and_the_owner() {
    struct Owners;
    impl Provider for Owners {
        fn provide(&self, request: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
            let owner = request.owner_name().filter(|_| request.is::<String>())?.rsplit("::").next()?;
            Some(Box::new(format!("{owner}.{}", request.name()?)))
        }
    }
    for address in customer(|b| _ = b.provider(Owners)).addresses() {
        assert_eq!((&*address.city, address.post_code.as_deref()), ("Address.city", Some("Address.post_code")));
    }
}

#[cfg(feature = "fake")]
#[test]
fn realistic_data_applies() {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Contact {
        first_name: String,
        email: Option<String>,
    }
    let contact = create!(Composer::builder().realistic().build(), Contact);
    assert!(contact.first_name.starts_with(char::is_uppercase) && contact.email.unwrap().ends_with("@example.com"));
}

#[test]
fn a_failing_factory_is_reported_with_its_path() {
    let c = Composer::builder().try_register(|_| Err::<u8, _>("no floors")).build();
    let error = try_create!(c, Customer).unwrap_err();
    assert_eq!(error.path(), ["Customer", "home: Address", "floors: Vec<u8>", "[0]: u8"]);
    assert!(error.to_string().contains("no floors"));
}
