//! Deliberate regressions, against a mockall test and its port by docs/migrating.md.

use std::panic::catch_unwind;
use std::sync::Arc;
use std::task::Poll;

use compono::runner::Test;
use compono::{double, in_order};
use mockall::predicate::eq;
use mockall::{Sequence, automock};

use crate::support::{assert_says, poll_once};

#[double]
#[automock]
trait Ledger {
    fn charge(&self, account: &str, cents: u32) -> Result<(), String>;
    fn refund(&self, cents: u32);
}

#[double]
#[automock]
#[async_trait::async_trait]
trait Mailer {
    async fn send(&self, to: &str) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Regression {
    None,
    Dropped,
    Extra,
    Stray,
    Swapped,
    NeverAwaited,
    WrongArgument,
    ErrorPathNotReached,
}

/// Charges the card, then the wallet if that fails, and sends a mail.
async fn pay(ledger: Arc<dyn Ledger>, mailer: Arc<dyn Mailer>, regression: Regression) {
    let has = |wanted| regression == wanted;
    if has(Regression::Swapped) {
        mailer.send("ada").await;
    }
    if has(Regression::ErrorPathNotReached) || ledger.charge("card", 5).is_err() {
        ledger.charge("wallet", if has(Regression::WrongArgument) { 6 } else { 5 }).unwrap();
    }
    match regression {
        Regression::Dropped | Regression::Swapped => {}
        Regression::NeverAwaited => drop(mailer.send("ada")),
        Regression::Extra => _ = (mailer.send("ada").await, mailer.send("ada").await),
        Regression::Stray => _ = (mailer.send("ada").await, ledger.refund(5)),
        _ => _ = mailer.send("ada").await,
    }
}

fn original(regression: Regression) {
    let (mut ledger, mut mailer, mut sequence) = (MockLedger::new(), MockMailer::new(), Sequence::new());
    ledger.expect_charge().with(eq("card"), eq(5)).times(1).returning(|_, _| Err("declined".to_owned()));
    ledger.expect_charge().with(eq("wallet"), eq(5)).times(1).in_sequence(&mut sequence).return_const(Ok(()));
    mailer.expect_send().withf(|to| to == "ada").times(1).in_sequence(&mut sequence).return_const(true);
    assert_eq!(poll_once(pay(Arc::new(ledger), Arc::new(mailer), regression)), Poll::Ready(()));
}

fn port(regression: Regression) -> Result<(), compono::runner::Failure> {
    Test::new(module_path!(), "port").strict().run(move |run| {
        let (ledger, mailer): (LedgerDouble, MailerDouble) = (run.parameter("ledger"), run.parameter("mailer"));
        let payment = pay(run.parameter("books"), run.parameter("post"), regression);
        run.ready();
        ledger.on().charge().with("card", 5).once().answers(|_, _| Err("declined".to_owned()));
        ledger.on().charge().with("wallet", 5).once().returns(Ok(()));
        mailer.on().send().when(|to| to == "ada").once().returns(true);
        assert_eq!(poll_once(payment), Poll::Ready(()));
        in_order!(ledger.verify().charge().with("wallet", 5), mailer.verify().send());
    })
}

#[test]
fn both_pass_without_a_regression() {
    original(Regression::None);
    port(Regression::None).unwrap();
}

#[test]
fn the_port_catches_each_that_mockall_does() {
    let table = [
        (Regression::Dropped, ["`mailer`", "Mailer::send", "expected exactly 1 call, but got 0"]),
        (Regression::Extra, ["`mailer`", "Mailer::send(\"ada\")", "but got 2"]),
        (Regression::Stray, ["`ledger`", "Ledger::refund(5)", "no rule matches"]),
        (Regression::Swapped, ["`mailer`", "Mailer::send(\"ada\")", "not made after"]),
        (Regression::NeverAwaited, ["`mailer`", "Mailer::send", "but got 0"]),
        (Regression::WrongArgument, ["`ledger`", "Ledger::charge(\"wallet\", 6)", "with(\"wallet\", 5)"]),
        (Regression::ErrorPathNotReached, ["`ledger`", "Ledger::charge with(\"card\", 5)", "but got 0"]),
    ];
    for (regression, parts) in table {
        assert!(catch_unwind(|| original(regression)).is_err(), "mockall misses {regression:?}");
        let report = port(regression).expect_err("the port misses it");
        assert_says(&report, &parts);
        assert_says(&report, &[&format!("at {}:", file!())]);
    }
}
