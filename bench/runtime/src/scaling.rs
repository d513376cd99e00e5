//! Each interface, as work that should grow in step with its size.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};
use std::hint::black_box;
use std::sync::Arc;

use compono::runner::Test;
use compono::{BoxError, Builder, Compose, Composer, Fixture, Fixtures, Provider, Request, construct, create, scope};

use crate::doubles::{Stock, StockDouble, doubled, failing, with_a_struct};
use crate::models::{Customer, Order};
use crate::{discovered, logs, rules};

/// A name, a usual size, and the work.
type Workload = (&'static str, usize, fn(usize));

pub const WORKLOADS: &[Workload] = &[
    ("derive", 1_000, |count| repeat::<Order>(count, |_| {})),
    ("create_many", 1_000, |count| drop(black_box(with(|_| {}).create_many::<Customer>(count)))),
    ("set of integers", 10_000, |len| repeat::<HashSet<u32>>(1, |b| _ = b.collection_size(len))),
    ("map of strings", 1_000, |len| repeat::<BTreeMap<String, u64>>(1, |b| _ = b.collection_size(len))),
    ("values under 1 rule", 1_000, |count| repeat::<Order>(count, |b| rules(b, 1))),
    ("values under 200 rules", 1_000, |count| repeat::<Order>(count, |b| rules(b, 200))),
    ("rules in a profile", 200, |count| repeat::<Order>(1, |b| rules(b, count))),
    ("shared values", 200, shared_values),
    ("provider", 1_000, |count| repeat::<Order>(count, |b| _ = b.provider(Ports))),
    ("construct!", 1_000, |count| repeat::<Service>(count, |b| _ = b.register(construct!(Service::new)))),
    ("serde", 1_000, through_serde),
    ("realistic", 1_000, |count| repeat::<Customer>(count, |b| _ = b.realistic())),
    ("tests and cases", 500, |count| tests(count, |run| drop(run.parameter::<Customer>("customer")))),
    ("tests with fixtures", 100, |count| tests(count, |run| drop(run.blocking_fixture::<Connection>()))),
    ("calls of a double", 10_000, doubled),
    ("calls with a struct", 1_000, with_a_struct),
    ("failing calls", 1_000, failing),
    ("rules with `with` and a count", 10, rules::with_counts),
    ("rules in a sequence", 10, rules::in_a_sequence),
    ("calls under `in_order!`", 100, rules::in_order),
    ("checks with `with`", 10, rules::checks),
    ("calls read by `args`", 100, rules::args),
    ("checkpoints", 100, rules::checkpoints),
    ("async answers", 1_000, rules::async_answers),
    ("calls of a generic method", 1_000, rules::generic_calls),
    ("strict tests with shared fields", 100, rules::strict_tests),
    ("calls of a composed `dyn Fn`", 1_000, callbacks),
    ("discovered literals", 1_000, discovered::literals),
    ("discovered services", 1_000, discovered::services),
    ("discovered, with wider values", 100, discovered::wide),
    ("construct!, with wider values", 100, discovered::wide_by_hand),
    ("serde, with wider values", 100, discovered::wide_through_serde),
    ("logged events", 100, logs::events),
    ("checks of 100 events", 10, logs::checks),
    ("tests with logs", 100, logs::tests),
];

pub fn with(profile: impl Fn(&mut Builder)) -> Composer {
    Composer::builder().seed(1).profile(profile).build()
}

fn repeat<T: Compose>(count: usize, profile: impl Fn(&mut Builder)) {
    let c = with(profile);
    (0..count).for_each(|_| drop(black_box(c.create::<T>())));
}

fn name(number: usize) -> &'static str {
    format!("name_{number}").leak()
}

fn rules(b: &mut Builder, count: usize) {
    (0..count).for_each(|number| _ = b.named(name(number), |_| String::new()));
}

fn shared_values(count: usize) {
    let c = with(|_| {});
    (0..count).for_each(|number| c.share_by_name(name(number), number));
    (0..count).for_each(|number| assert_eq!(c.create_named::<usize>(name(number)), number));
}

struct Ports;

impl Provider for Ports {
    fn provide(&self, request: &Request<'_>, _: &Composer) -> Option<Box<dyn Any>> {
        request.is::<u32>().then(|| Box::new(80_u32) as _)
    }
}

#[derive(Compose)]
struct Service(Arc<dyn Stock>, Customer);

impl Service {
    fn new(stock: StockDouble, customer: Customer) -> Service {
        Service(Arc::new(stock), customer)
    }
}

fn through_serde(count: usize) {
    #[derive(serde::Deserialize)]
    struct Foreign {
        id: u64,
        customers: Vec<Customer>,
    }

    let c = with(|_| {});
    (0..count).for_each(|_| drop(black_box(create!(c, Foreign))));
}

fn callbacks(count: usize) {
    let callback = create!(with(|_| {}), Box<dyn Fn(u32) -> Customer>);
    (0..count).for_each(|_| drop(black_box(callback(1))));
}

fn tests(count: usize, body: fn(&compono::runner::Run)) {
    (0..count).for_each(|_| Test::new(module_path!(), "test").run(body).unwrap());
}

struct Server;

impl Fixture for Server {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        Ok(Server)
    }
}

struct Connection(Arc<Server>);

impl Fixture for Connection {
    type Scope = scope::Test;

    async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
        Ok(Connection(fixtures.get().await?))
    }
}
