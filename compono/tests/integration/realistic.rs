use compono::{Compose, Composer, faked, field};
use fake::faker::number::en::NumberWithFormat;

use crate::support::{assert_says, panic_of};

#[derive(Compose, Debug, PartialEq)]
struct Person {
    first_name: String,
    last_name: Option<String>,
    name: String,
    email: String,
    manager_email: String,
    contact: String,
    pager: String,
}

fn realistic(seed: u64) -> Composer {
    Composer::builder().seed(seed).realistic().build()
}

#[test]
fn one_structs_names_and_address_are_of_one_person() {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_ascii_lowercase(), "");
    for seed in 0..300 {
        let person: Person = realistic(seed).create();
        assert_eq!(person, realistic(seed).create());
        let last_name = person.last_name.unwrap();
        assert_eq!(person.name, format!("{} {last_name}", person.first_name));
        assert!(person.email.starts_with(&format!("{}.{}.", letters(&person.first_name), letters(&last_name))));
        assert!(person.email.ends_with("@example.com") && person.manager_email != person.email);
    }
}

#[test]
fn conventional_names_are_filled_and_others_left_alone() {
    let names = "first_name last_name full_name name email username password phone ip_address street_address street \
        city state country country_code postal_code time_zone company industry job_title url domain user_agent \
        currency file_name mime_type title description billing_city";
    for name in names.split(' ') {
        let is_default =
            realistic(1).create_named::<String>(name) == crate::support::seeded(1).create_named::<String>(name);
        assert!(!is_default, "{name}");
    }
    assert!(realistic(1).create_named::<String>("velocity").starts_with("velocity_"));
}

#[test]
fn domains_are_reserved_ones() {
    for c in (0..100).map(realistic) {
        assert!(c.create_named::<String>("website").ends_with(".example.com/"));
        assert!(c.create_named::<String>("host").ends_with(".example.com"));
    }
}

#[test]
fn aliases_custom_conventions_and_generators() {
    let mut b = Composer::builder();
    b.realistic().alias("contact", "email").field(field!(Person.pager), faked(NumberWithFormat("+######")));
    b.named("sku", |c| format!("SKU-{}", c.create::<u16>())).alias("part", "sku").alias("lost", "nowhere");

    let (c, person) = (b.build(), b.build().create::<Person>());
    assert!(person.contact.ends_with("@example.com") && person.pager.starts_with('+'));
    assert!(c.create_named::<String>("part").starts_with("SKU-"));
    assert_says(panic_of(|| c.create_named::<String>("lost")), &["`nowhere`", "first_name"]);
}

#[test]
fn values_are_pinned() {
    assert_eq!(
        format!("{:?}", ["email", "city", "phone"].map(|name| realistic(7).create_named::<String>(name))),
        r#"["anahi.stiedemann.4ynirpnh@example.com", "West Nikki VonRuedenton", "+1-715-555-0112"]"#
    );
}
