//! Composing, against fake with a reused `SmallRng`. fake is told to make three items per list, as we do.

use compono::{Builder, Compose, Composer};
use fake::rand::SeedableRng;
use fake::rand::rngs::SmallRng;
use fake::{Dummy, Fake, Faker};

use crate::measure;

#[derive(Compose, Dummy, serde::Deserialize)]
pub struct Address {
    street: String,
    city: String,
    postcode: String,
    country: String,
}

#[derive(Compose, Dummy, serde::Deserialize)]
pub struct Customer {
    name: String,
    email: String,
    phone: String,
    address: Address,
}

#[derive(Compose, Dummy)]
enum Status {
    Open,
    Paid(u64),
    Refused { reason: String },
}

#[derive(Compose, Dummy)]
struct Line {
    sku: String,
    quantity: u32,
    price: f64,
    gift: bool,
}

#[derive(Compose, Dummy)]
pub struct Order {
    id: u64,
    customer: Customer,
    status: Status,
    #[dummy(faker = "(Faker, 3)")]
    lines: Vec<Line>,
    #[dummy(faker = "(Faker, 3)")]
    tags: Vec<String>,
}

#[derive(Compose, Dummy)]
struct Reading {
    sensor_id: u64,
    value: f64,
    count: u32,
    level: i32,
    valid: bool,
}

#[derive(Compose, Dummy)]
struct Report {
    id: u64,
    title: String,
    status: Status,
    #[dummy(faker = "(Faker, 3)")]
    readings: Vec<Reading>,
}

fn against_fake<T: Compose + Dummy<Faker>>(name: &str, profile: fn(&mut Builder)) {
    let (mut rng, c) = (SmallRng::seed_from_u64(1), Composer::builder().seed(1).profile(profile).build());
    measure::compare(name, || Faker.fake_with_rng::<T, _>(&mut rng), || c.create::<T>());
}

pub fn compare() {
    against_fake::<Customer>("Compose seven nested strings", |_| {});
    against_fake::<Order>("Compose an order of strings, numbers, enums and lists", |_| {});
    against_fake::<Order>("Compose that order under a profile", |b| {
        _ = b.register(|_| 'x').named("currency", |_| 1_u8)
    });
    against_fake::<Report>("Compose a report of 16 numbers and a string", |_| {});
}
