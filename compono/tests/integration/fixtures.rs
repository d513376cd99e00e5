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

mod lent {
    use std::sync::Mutex;

    use compono::runner::Test;
    use compono::{BoxError, Composer, Fixture, Fixtures, compose, scope};

    use crate::support::{assert_says, report_of};

    /// Each value that was torn down, and whether its test had failed.
    static ENDS: Mutex<Vec<(u8, bool)>> = Mutex::new(Vec::new());

    struct Counter(u8);

    impl Fixture for Counter {
        type Scope = scope::Test;

        async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
            Ok(Counter(0))
        }

        async fn tear_down(&self) -> Result<(), BoxError> {
            ENDS.lock().unwrap().push((self.0, compono::test_failed()));
            Ok(())
        }
    }

    #[compose]
    #[tokio::test]
    async fn a_test_fixture_is_lent_mutably(#[fixture] counter: &mut Counter, c: &Composer) {
        counter.0 += 1;
        let report = crate::support::panic_of(|| c.fixture::<Counter>());
        assert_says(report, &["The test has `Counter` as `&mut Counter`"]);
        assert_eq!(counter.0, 1);
    }

    #[test]
    fn one_that_something_else_holds_is_not() {
        let report = report_of(|run| {
            let held = run.blocking_fixture::<Counter>();
            run.__lend(held.clone());
        });
        assert_says(report, &["cannot lend fixture `Counter` mutably", "holds it"]);
    }

    #[test]
    fn teardown_sees_what_was_written_and_how_the_test_ended() {
        for (number, panics, should_panic) in
            [(10, false, false), (11, true, false), (12, true, true), (13, false, true)]
        {
            let test = Test::new(module_path!(), "ends");
            let result = if should_panic { test.should_panic("") } else { test }.run(move |run| {
                let mut counter = run.__lend(run.blocking_fixture::<Counter>());
                run.ready();
                counter.0 = number;
                assert!(!panics);
            });
            assert_eq!(result.is_err(), panics != should_panic);
            assert!(ENDS.lock().unwrap().contains(&(number, result.is_err())));
        }
    }
}

#[test]
fn a_skip_that_a_row_source_dealt_with_does_not_excuse_its_failure() {
    struct Redis;
    impl Fixture for Redis {
        type Scope = scope::Process;
        async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
            Err(compono::skip("i"))
        }
    }

    let source = |table: &compono::runner::Table<'_>| {
        assert!(table.with_fixtures(async |fixtures| fixtures.get::<Redis>().await.is_ok()), "invalid digit");
    };
    let failure = compono::runner::Test::new(module_path!(), "typo").run_rows(source, |_| {}).unwrap_err();
    assert!(failure.to_string().contains("invalid digit"));
}
