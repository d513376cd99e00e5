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
fn wrong_count(mailer: MailerDouble, signup: Signup) {
    event(signup.mailer.send("ada").0);
    mailer.verify().send().times(2);
}

#[compose(strict)]
fn strict(signup: Signup) {
    signup.mailer.send("ada");
}

#[compose]
#[tokio::test]
async fn unjoined_task(mailer: MailerDouble, signup: Signup) {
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
fn given_away_and_resumed() {
    let mailer = MailerDouble::new().strict();
    let result = std::thread::scope(|scope| scope.spawn(|| mailer.send("ada")).join());
    std::panic::resume_unwind(result.unwrap_err());
}

#[test]
#[should_panic]
fn another_panic_than_the_doubles() {
    let mailer = MailerDouble::new().strict();
    std::thread::spawn(move || mailer.send("ada")).join().unwrap();
}

#[test]
fn caught_by_a_plain_test() {
    let mailer = MailerDouble::new().strict();
    let _ = std::panic::catch_unwind(|| mailer.send("ada"));
}

#[test]
fn too_few_in_a_plain_test() {
    MailerDouble::new().clone().on().send().once();
}

#[test]
fn too_few_before_a_caught_panic() {
    let mailer = MailerDouble::new();
    mailer.on().send().times(2).panics("on purpose");
    let _ = std::panic::catch_unwind(move || mailer.send("ada"));
}

#[test]
fn too_few_and_leaked() {
    Box::leak(Box::new(MailerDouble::new())).on().send().once();
}

#[compose]
fn too_few(mailer: MailerDouble) {
    mailer.on().send().with("ada").once();
}

#[compose(rows = [Signup { mailer: Arc::new(MailerDouble::new().strict()) }])]
fn made_by_the_row_source(#[case] signup: Signup) {
    let _ = std::thread::spawn(move || signup.mailer.send("ada")).join();
}

#[compose]
fn made_on_another_thread(to: String) {
    let _ = std::thread::spawn(move || MailerDouble::new().strict().send(&to)).join();
}

#[test]
fn after_its_test_has_ended() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let test = compono::runner::Test::new(module_path!(), "after_its_test_has_ended").strict();
    test.run(move |run| sender.send(run.parameter::<Signup>("signup")).unwrap()).unwrap();
    let _ = std::thread::spawn(move || receiver.recv().unwrap().mailer.send("ada")).join();
}

#[double]
trait Pool {
    fn take(&self) -> std::fs::File;
}

struct TakesOnDrop(PoolDouble);

impl Drop for TakesOnDrop {
    fn drop(&mut self) {
        self.0.take();
    }
}

#[compose]
fn no_value_while_unwinding(pool: PoolDouble) {
    let _takes = TakesOnDrop(pool);
    panic!("its own failure");
}

mod runtime {
    mod task {
        use crate::doubles::{Mailer, MailerDouble};

        #[test]
        #[should_panic(expected = "strict")]
        fn expected_in_a_plain_test() {
            MailerDouble::new().strict().send("ada");
        }
    }
}
