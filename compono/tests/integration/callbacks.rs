//! Pointers to functions.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use compono::{Compose, Composer, compose};

use crate::support::{poll_once, seeded};

#[derive(Compose, Debug, PartialEq)]
struct Receipt {
    number: u32,
}

struct Foreign;

type Issue = Arc<dyn Fn() -> Receipt + Send + Sync>;
type Check = Box<dyn Fn(&str) -> Result<bool, String>>;

#[derive(Compose)]
#[allow(clippy::type_complexity)]
struct Hooks {
    on_click: Box<dyn Fn(u8)>,
    label: Rc<dyn Fn(&Foreign, &mut u8, &str) -> Option<Foreign>>,
    next: Box<dyn FnMut() -> Result<Receipt, Foreign> + Send>,
    fetch: Arc<dyn Fn(&str) -> Pin<Box<dyn Future<Output = Vec<u8>> + Send>> + Send + Sync>,
    listeners: Vec<Box<dyn Fn(&Foreign) -> bool>>,
    locked: Mutex<Box<dyn FnMut(u8) -> u32>>,
    issue: Issue,
    check: Check,
}

#[compose(strict)]
#[allow(clippy::type_complexity)]
fn they_answer_as_a_double_with_no_rule(mut hooks: Hooks, name: Box<dyn Fn(&Foreign) -> Option<&u8>>) {
    (hooks.on_click)(1);
    assert!((hooks.label)(&Foreign, &mut 0, "").is_none() && !hooks.listeners[2](&Foreign));
    assert_eq!((poll_once((hooks.fetch)("")), hooks.locked.lock().unwrap()(1)), (Poll::Ready(Vec::new()), 0));
    assert!((hooks.next)().is_ok_and(|receipt| receipt.number > 0));
    assert_eq!(((hooks.check)(""), name(&Foreign)), (Ok(false), None));
    assert_ne!((hooks.issue)(), (hooks.issue)());
}

#[test]
fn answers_follow_the_seed_and_the_configuration() {
    assert_eq!(seeded(3).create::<Issue>()(), seeded(3).create::<Issue>()());
    let issue: Issue = Composer::builder().named("number", |_| 7_u32).build().create();
    assert_eq!(std::thread::spawn(move || issue()).join().unwrap().number, 7);
    let (text, list) = Composer::new().create::<(Box<dyn Fn() -> String>, Box<dyn Fn(u8) -> Vec<u8>>)>();
    assert_eq!((text(), list(1)), (String::new(), Vec::new()));
}
