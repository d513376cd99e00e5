//! Locks, and what outlasts or comes before a test's turn.

use std::time::Duration;

use compono::{BoxError, Composer, Fixture, Fixtures, compose, scope};
use serial_test::serial;

use crate::event;

fn work() {
    std::thread::sleep(Duration::from_millis(200));
}

mod beside_serial_test {
    use super::*;

    #[compose(serial, timeout = Duration::from_millis(900))]
    #[case(1)]
    #[case(2)]
    #[case(3)]
    #[case(4)]
    #[serial]
    fn ours(#[case] _number: u8) {
        work();
    }

    #[compose]
    #[rstest::rstest]
    #[serial]
    fn in_place(#[composed] _text: String, #[values(1, 2, 3)] _number: u8) {
        work();
    }
}

struct Exclusive;

impl Fixture for Exclusive {
    type Scope = scope::Group;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        event(format!("up {}", Composer::new().create::<u64>()));
        Ok(Exclusive)
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        work();
        event("down");
        Ok(())
    }
}

#[compose(group = "file")]
#[case(1)]
#[case(2)]
#[case(3)]
fn group_fixture(#[case] _number: u8, #[fixture] _: &Exclusive) {}

#[compose(group = "cli", serial)]
fn reruns_itself(_text: String) {
    if std::env::var_os("IS_CHILD").is_none() {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        assert!(child.args(["--exact", "turns::reruns_itself"]).env("IS_CHILD", "1").status().unwrap().success());
    }
}

struct Slow(std::sync::mpsc::Sender<()>);

impl Fixture for Slow {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || receiver.recv().map(|()| panic!("the server's own {}", "cause")));
        std::thread::sleep(Duration::from_millis(1500));
        Ok(Slow(sender))
    }
}

#[compose(timeout = Duration::from_secs(1))]
fn slow_a_starts_it(#[fixture] _: &Slow) {}

#[compose]
fn slow_b_breaks_it(#[fixture] slow: &Slow) {
    slow.0.send(()).unwrap();
    work();
}

#[compose]
fn ordinary(text: String) {
    event(text);
}
