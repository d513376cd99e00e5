use std::sync::Arc;

use compono::{Compose, compose, double};

use crate::event;

#[derive(Compose, Debug)]
struct Receipt(String);

#[double]
trait Mailer: Send + Sync {
    fn send(&self, to: &str) -> Receipt;
}

#[derive(Compose)]
struct Signup {
    mailer: Arc<dyn Mailer>,
}

#[compose]
fn wrong_count(#[shared] mailer: MailerDouble, signup: Signup) {
    event(signup.mailer.send("ada").0);
    mailer.verify().send().times(2);
}

#[compose]
fn strict(#[shared] mailer: MailerDouble, signup: Signup) {
    mailer.strict();
    signup.mailer.send("ada");
}

#[compose]
#[tokio::test]
async fn unjoined_task(#[shared] mailer: MailerDouble, signup: Signup) {
    mailer.strict();
    tokio::spawn(async move { signup.mailer.send("ada") });
    tokio::task::yield_now().await;
}

#[tokio::test]
async fn unjoined_task_of_a_plain_test() {
    let mailer = MailerDouble::new();
    let moved = mailer.strict();
    tokio::spawn(async move { moved.send("ada") });
    tokio::task::yield_now().await;
}

#[compose]
fn unasked(#[shared] mailer: MailerDouble) {
    mailer.verify().send().never();
}

#[compose]
fn misspelt_name(#[shared(by_name)] mailr: MailerDouble, _signup: Signup) {
    mailr.verify().send().never();
}

#[compose]
fn own_failure_first(#[shared] _mailer: MailerDouble) {
    panic!("its own failure");
}

#[derive(Compose)]
enum Channel {
    Mail(#[allow(dead_code)] Signup),
    Silent,
}

#[compose(runs = 50)]
fn might_have_been_asked(#[shared] _mailer: MailerDouble, _channel: Channel) {}

#[test]
fn given_away_by_a_plain_test() {
    let mailer = MailerDouble::new().strict();
    let _ = std::thread::spawn(move || mailer.send("ada")).join();
}

#[tokio::test]
async fn given_away_to_two_tasks() {
    let mailer = MailerDouble::new();
    mailer.on().send().answers(|to| panic!("no mailbox for {to}"));
    for (mailer, to) in [(mailer.clone(), "ada"), (mailer, "bob")] {
        tokio::spawn(async move { mailer.send(to) });
    }
    tokio::task::yield_now().await;
}

#[test]
#[should_panic]
fn given_away_and_heard_of() {
    let mailer = MailerDouble::new().strict();
    std::thread::spawn(move || mailer.send("ada")).join().unwrap();
}
