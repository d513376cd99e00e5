//! The ways in which a service holds its dependencies.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use compono::{Compose, Composer, compose, double};

#[double]
trait Counter {
    fn count(&self) -> u32;
}

#[derive(Compose)]
struct Everything<C> {
    arc: Arc<dyn Counter>,
    sendable: Arc<dyn Counter + Send + Sync>,
    boxed: Box<dyn Counter + Send>,
    cell: Rc<RefCell<dyn Counter>>,
    lock: Arc<RwLock<dyn Counter>>,
    locked_box: Mutex<Box<dyn Counter>>,
    optional: Option<Rc<dyn Counter>>,
    list: Vec<Box<dyn Counter>>,
    parameter: C,
}

impl<C: Counter> Everything<C> {
    fn counts(&self) -> [u32; 9] {
        [
            self.arc.count(),
            self.sendable.count(),
            self.boxed.count(),
            self.cell.borrow().count(),
            self.lock.read().unwrap().count(),
            self.locked_box.lock().unwrap().count(),
            self.optional.as_ref().unwrap().count(),
            self.list[2].count(),
            self.parameter.count(),
        ]
    }
}

#[compose]
fn each_gets_the_shared_double(#[shared] counter: CounterDouble, all: Everything<CounterDouble>, lent: &dyn Counter) {
    counter.on().count().returns(4);
    assert_eq!((all.counts(), lent.count()), ([4; 9], 4));
}

#[compose]
fn each_gets_a_new_double_otherwise(all: Everything<CounterDouble>) {
    all.parameter.on().count().returns(4);
    assert_eq!(all.counts(), [0, 0, 0, 0, 0, 0, 0, 0, 4]);
}

#[compose]
fn by_name_serves_one_field(#[shared(by_name)] cell: CounterDouble, all: Everything<CounterDouble>) {
    cell.on().count().returns(4);
    assert_eq!(all.counts(), [0, 0, 0, 4, 0, 0, 0, 0, 0]);
}

#[double(remote = std::fmt::Write)]
trait Sink {
    fn write_str(&mut self, text: &str) -> std::fmt::Result;
}

#[derive(Compose)]
struct Printer {
    out: Arc<Mutex<dyn std::fmt::Write + Send>>,
}

#[compose]
fn another_crates_trait_is_restated(sink: SinkDouble, printer: Printer) {
    printer.out.lock().unwrap().write_str("hello").unwrap();
    sink.verify().write_str().when(|text| text == "hello").once();
}

#[mockall::automock]
trait Legacy {
    fn version(&self) -> u8;
}

#[compose]
fn a_mockall_mock_is_shared_into_a_graph(c: &Composer) {
    #[derive(Compose)]
    struct Client {
        legacy: Arc<dyn Legacy>,
    }

    let mut mock = MockLegacy::new();
    mock.expect_version().times(1).return_const(2);
    c.share::<Arc<dyn Legacy>>(Arc::new(mock));
    assert_eq!(c.create::<Client>().legacy.version(), 2);
}
