//! A composed answer is part of its test's graph.

use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use compono::runner::Test;
use compono::{Compose, Composer, compose, double};

use crate::support::{assert_says, failure_of};

#[derive(Compose, Clone, Debug, PartialEq)]
struct Tenant(String);

#[double]
trait Transaction {
    fn commit(&self);
}

struct Socket;

#[double]
trait Database: Send + Sync {
    fn begin(&self) -> Box<dyn Transaction>;
    fn tenant(&self) -> Result<Tenant, ()>;
    fn local(&self) -> Rc<u8>;
    fn socket(&self) -> Socket;
}

#[compose]
fn it_holds_the_shared_values(
    database: Arc<dyn Database>,
    #[shared] transaction: TransactionDouble,
    #[shared] tenant: Tenant,
    #[shared] local: Rc<u8>,
) {
    database.begin().commit();
    transaction.verify().commit().once();
    assert!(database.tenant() == Ok(tenant) && Rc::ptr_eq(&database.local(), &local));
}

#[compose]
fn on_another_thread_too(
    database: Arc<dyn Database>,
    #[shared] transaction: TransactionDouble,
    #[shared] tenant: Tenant,
) {
    let work = move || {
        database.begin().commit();
        database.tenant()
    };
    assert_eq!(thread::spawn(work).join().unwrap(), Ok(tenant));
    transaction.verify().commit().once();
}

#[test]
fn it_holds_the_singleton_and_fails_where_that_cannot_follow() {
    let report = failure_of(|| {
        let c = Composer::builder().singleton::<Rc<u8>>().build();
        let database: DatabaseDouble = c.create();
        assert!(Rc::ptr_eq(&database.local(), &c.create()));
        drop(c);
        database.local();
    });
    assert_says(report, &["`Rc<u8>` is shared or a singleton", "on().local()"]);
}

#[test]
fn one_that_cannot_be_composed_satisfies_should_panic_only_by_its_words() {
    let run = |expected| {
        Test::new(module_path!(), "panics").should_panic(expected).run(|run| {
            let database: DatabaseDouble = run.parameter("database");
            run.ready();
            database.socket();
        })
    };
    assert_says(run("").unwrap_err(), &["Nothing provides `Socket`"]);
    assert!(run("Database::socket").is_ok());
}

#[double]
trait Sequence<T> {
    fn next(&self) -> Result<T, ()>;
}

#[compose]
fn a_primitive_is_composed_for_a_type_parameter(numbers: SequenceDouble<u64>) {
    assert_ne!(numbers.next().unwrap(), numbers.next().unwrap());
}
