//! What a double keeps of its calls.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use compono::runner::Test;
use compono::{Compose, compose, double};

use crate::support::{assert_says, failure_of};

#[derive(Clone, Debug)]
struct Job(#[allow(dead_code)] Vec<Option<mpsc::Sender<u8>>>);

#[derive(Compose, Clone, Debug)]
struct Note {
    lines: Vec<String>,
}

#[derive(Compose, Clone, Debug, PartialEq)]
struct Pinned(Option<Arc<u8>>);

/// Counts its live copies.
#[derive(Debug, PartialEq)]
struct Chunk(Vec<String>);

static CHUNKS: AtomicUsize = AtomicUsize::new(0);

impl Clone for Chunk {
    fn clone(&self) -> Chunk {
        CHUNKS.fetch_add(1, Relaxed);
        Chunk(self.0.clone())
    }
}

struct Socket(u8);

#[double]
trait Worker {
    fn submit(&self, job: Job);
    fn note(&self, note: &Note);
    fn pin(&self, pinned: &Pinned, also: Option<Arc<u8>>);
    fn local(&self, value: Rc<u8>);
    fn write(&self, chunk: &Chunk);
    fn bytes(&self, bytes: &[u8]);
    fn accept(&self, socket: Socket, tags: &[&str]);
}

#[compose]
fn only_plain_data_is_copied(worker: WorkerDouble, note: Note, pinned: Pinned) {
    let (sender, receiver) = mpsc::channel();
    worker.submit(Job(vec![Some(sender)]));
    worker.pin(&pinned, pinned.0.clone());
    worker.note(&note);

    assert_eq!(receiver.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    assert_eq!(Arc::strong_count(&pinned.0.unwrap()), 1);
    worker.verify().note().when(|kept| kept.lines == note.lines).once();
    assert_says(&worker.verify().submit().calls()[0], &["Job([Some(Sender"]);
}

#[test]
fn a_check_that_needs_a_copy_says_how_to_get_it() {
    let report = failure_of(|| {
        let worker = WorkerDouble::new();
        worker.local(Rc::new(1));
        worker.verify().local().when(|value| **value == 2).never();
    });
    assert_says(report, &["may not be plain data", "keep_calls(n)"]);

    let worker = WorkerDouble::new().keep_calls(10);
    worker.local(Rc::new(1));
    worker.verify().local().when(|value| **value == 1).once();
}

#[test]
fn what_cannot_be_copied_is_counted_in_a_rule() {
    let report = failure_of(|| {
        let worker = WorkerDouble::new().keep_calls(10);
        worker.accept(Socket(1), &[]);
        worker.verify().accept().when(|_, _| true).once();
    });
    assert_says(report, &["not known to be `Clone`", "double.on().accept().when(|..| ..).once()"]);

    let worker = WorkerDouble::new();
    worker.on().accept().when(|socket, tags| socket.0 == 1 && tags == ["a"]).once();
    worker.accept(Socket(1), &["a"]);
}

#[test]
fn the_history_is_bounded_in_bytes_at_any_depth() {
    let (worker, chunk) = (WorkerDouble::new(), Chunk(vec!["x".repeat(1 << 10); 64]));
    (0..2_000).for_each(|_| worker.write(&chunk));
    worker.verify().write().times(2_000);
    assert!((1..=512).contains(&CHUNKS.load(Relaxed)), "32 MiB hold 512 chunks");

    let report = failure_of(|| {
        let (worker, bytes) = (WorkerDouble::new(), vec![0; 1 << 20]);
        (0..40).for_each(|_| worker.bytes(&bytes));
        worker.verify().bytes().with([1]).never();
    });
    assert_says(report, &["had no room", "keep_calls(n)"]);
}

#[compose]
fn one_huge_argument_leaves_room_for_other_calls(worker: WorkerDouble, note: Note) {
    worker.bytes(&vec![0; 40 << 20]);
    worker.note(&note);
    assert_eq!(worker.verify().note().args()[0].lines, note.lines);
}

#[test]
fn copies_are_released_when_the_body_ends_even_in_a_cycle() {
    #[derive(Clone)]
    struct App(#[allow(dead_code)] PluginDouble, #[allow(dead_code)] Arc<()>);
    #[double]
    trait Plugin {
        fn run(&self, app: &App);
    }

    let folder = Arc::new(());
    let held = folder.clone();
    let result = Test::new(module_path!(), "cycle").run(move |run| {
        let plugin: PluginDouble = run.parameter("plugin");
        run.ready();
        plugin.keep_calls(1).run(&App(plugin.clone(), held.clone()));
        assert_eq!(Arc::strong_count(&held), 3);
    });
    assert!(result.is_ok() && Arc::strong_count(&folder) == 1);
}

#[double]
trait State {
    fn items(&mut self) -> &mut Vec<u8>;
    fn socket(&mut self, id: u8) -> Option<&mut Socket>;
}

#[compose]
fn a_mutable_return_keeps_what_is_written(mut state: StateDouble, mut object: Box<dyn State>) {
    object.items().clear();
    assert!(object.items().is_empty() && object.socket(0).is_none());

    state.on().items().returns(vec![1]);
    state.on().socket().lends(Socket(1));
    object.items().push(2);
    object.socket(0).unwrap().0 += 1;
    assert_eq!((object.items().len(), object.socket(0).unwrap().0), (2, 2));
    drop(object);
    assert_eq!(state.items(), &[1, 2]);
}

#[test]
fn two_clones_never_lend_one_value_at_once() {
    let report = failure_of(|| {
        let mut first = StateDouble::new();
        let mut second = first.clone();
        first.on().items().returns(vec![1]);
        std::mem::swap(first.items(), second.items());
    });
    assert_says(report, &["lent mutably through another clone", "returns_with(|| Box::leak(Box::new(..)))"]);

    let mut first = StateDouble::new();
    first.on().items().returns_with(|| Box::leak(Box::new(vec![1])));
    assert_eq!(first.clone().items(), first.items());
}
