//! Ways to ask for a fixture, none of which may deadlock. Teardown is watched from outside, in `end_to_end`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use compono::runner::Test;
use compono::{BoxError, Builder, Composer, Fixture, Fixtures, compose, scope};

use crate::support::{assert_says, panic_of, report_of};

static SERVERS_STARTED: AtomicU32 = AtomicU32::new(0);

struct Server {
    port: u32,
}

impl Fixture for Server {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        std::thread::sleep(std::time::Duration::from_millis(20));
        Ok(Server { port: 4000 + SERVERS_STARTED.fetch_add(1, Relaxed) })
    }
}

struct Schema(u32);

impl Fixture for Schema {
    type Scope = scope::Module;

    async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
        Ok(Schema(fixtures.get::<Server>().await?.port))
    }
}

struct Connection {
    port: u32,
    queries: Rc<Cell<u32>>,
}

impl Fixture for Connection {
    type Scope = scope::Test;

    async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
        Ok(Connection { port: fixtures.get::<Schema>().await?.0, queries: Rc::default() })
    }
}

fn ports(b: &mut Builder) {
    b.named("server_port", |c| c.fixture::<Server>().port).named("own_port", |c| c.fixture::<Connection>().port);
}

#[compose(profile = ports)]
fn from_a_sync_test(server_port: u32, own_port: u32, #[fixture] server: &Server, #[fixture] _: &Connection) {
    assert_eq!([server_port, own_port, server.port], [4000; 3]);
}

#[compose(profile = ports)]
#[tokio::test(start_paused = true)]
async fn from_a_current_thread_runtime(server_port: u32, #[fixture] connection: &Connection) {
    assert_eq!([server_port, connection.port], [4000; 2]);
}

#[compose(profile = ports)]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn from_a_multi_thread_runtime(server_port: u32, #[fixture] schema: Arc<Schema>) {
    let from_task = tokio::spawn(async { Composer::new().fixture::<Server>().port }).await.unwrap();
    assert_eq!([server_port, schema.0, from_task], [4000; 3]);
}

#[compose(rows = async |fixtures| Ok([fixtures.get::<Schema>().await?.0; 3]))]
fn from_a_row_source(#[case] port: u32, #[fixture] connection: &Connection) {
    assert_eq!(port, 4000);
    assert_eq!(connection.queries.replace(1), 0, "each row has a connection of its own");
}

#[test]
fn from_many_threads_at_once() {
    let threads: Vec<_> = (0..32).map(|_| std::thread::spawn(|| Composer::new().fixture::<Server>().port)).collect();
    assert!(threads.into_iter().all(|thread| thread.join().unwrap() == 4000));
}

#[compose(profile = |b| { b.profile(ports).stand_in(Server { port: 1 }); })]
fn a_stand_in_takes_the_fixtures_place(server_port: u32, #[fixture] server: &Server) {
    assert_eq!([server_port, server.port], [1, 1]);
}

fn failure_of<F: Fixture>() -> String {
    report_of(|run| drop(run.blocking_fixture::<F>()))
}

macro_rules! needs {
    ($($name:ident: $scope:ident => $needed:ident;)*) => {$(
        struct $name;

        impl Fixture for $name {
            type Scope = scope::$scope;

            async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
                fixtures.get::<$needed>().await?;
                Ok($name)
            }
        }
    )*};
}

needs! {
    Hen: Process => Egg;
    Egg: Process => Hen;
    Chicken: Test => Chick;
    Chick: Test => Chicken;
    Greedy: Process => Connection;
    Nosy: Process => Schema;
    Member: Group => Server;
}

#[test]
fn a_cycle_names_its_types() {
    assert_says(failure_of::<Hen>(), &["cycle", "Hen -> Egg -> Hen"]);
    assert_says(failure_of::<Chicken>(), &["cycle", "Chicken -> Chick -> Chicken"]);
}

#[test]
fn a_narrower_dependency_names_both_types() {
    assert_says(failure_of::<Greedy>(), &["`Greedy` has scope Process", "`Connection`", "narrower"]);
    assert_says(failure_of::<Nosy>(), &["`Nosy` has scope Process", "`Schema`", "narrower"]);
}

#[test]
fn use_outside_its_scope_says_what_to_write() {
    assert_says(failure_of::<Member>(), &["`Member` has scope Group", "#[compose(group = "]);
    assert_says(panic_of(|| Composer::new().fixture::<Schema>()), &["only inside a #[compose] test", "stand_in"]);
}

#[test]
fn a_factory_never_waits_for_a_test_fixture() {
    let failure = Test::new(module_path!(), "undeclared").run(|run| {
        run.profile(ports);
        run.parameter::<u32>("own_port");
    });
    assert_says(failure.unwrap_err(), &["fixtures::undeclared", "#[fixture] _: &Connection"]);
}
