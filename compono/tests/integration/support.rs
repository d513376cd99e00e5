use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

use compono::runner::{Outcome, Run, Test};
use compono::{Compose, Composer};

pub fn seeded(seed: u64) -> Composer {
    Composer::builder().seed(seed).build()
}

/// The first `T` of each of `count` seeds.
pub fn samples<T: Compose>(count: u64) -> impl Iterator<Item = T> {
    (0..count).map(|seed| seeded(seed).create())
}

#[track_caller]
pub fn assert_says(text: impl Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(work)) else { panic!("it did not panic") };
    *payload.downcast::<String>().expect("the message is formatted")
}

/// The report of a composed test that must fail.
#[track_caller]
pub fn report_of<R: Outcome + 'static>(body: fn(&Run) -> R) -> String {
    Test::new(module_path!(), "body").run(body).expect_err("it passed").to_string()
}

/// The report of a composed test with this body, which must fail.
#[track_caller]
pub fn failure_of(body: fn()) -> String {
    let test = Test::new(module_path!(), "body");
    test.run(move |run| (run.ready(), body()).1).expect_err("it passed").to_string()
}

/// Polls a future once.
pub fn poll_once<T>(future: impl Future<Output = T>) -> Poll<T> {
    std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}
