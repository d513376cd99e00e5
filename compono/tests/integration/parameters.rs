//! What `#[compose]` gives a test.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use compono::{Builder, Compose, Composer, compose};

use crate::support::seeded;

#[derive(Compose, Debug, Default)]
struct Ledger {
    name: String,
}

trait Mailer {
    fn send(&self);
}

#[derive(Compose)]
struct FakeMailer {
    #[compono(default)]
    sent: Mutex<u32>,
}

impl Mailer for FakeMailer {
    fn send(&self) {
        *self.sent.lock().unwrap() += 1;
    }
}

#[derive(Compose)]
struct Shipping {
    ledger: Arc<Ledger>,
    backup: Arc<Ledger>,
    mailer: Arc<dyn Mailer>,
}

#[derive(Compose, Clone, Debug)]
struct User {
    id: u64,
}

#[derive(Compose, Clone, Debug)]
struct Order {
    customer: User,
    paid: bool,
    note: String,
}

#[compose]
fn shares_by_type_by_name_and_as_a_trait_object(
    shipping: Shipping,
    #[shared] ledger: Arc<Ledger>,
    #[shared(by_name)] backup: Arc<Ledger>,
    #[shared(as Arc<dyn Mailer>)] mail: Arc<FakeMailer>,
) {
    shipping.mailer.send();
    assert!(Arc::ptr_eq(&shipping.ledger, &ledger) && Arc::ptr_eq(&shipping.backup, &backup));
    assert_ne!(ledger.name, backup.name);
    assert_eq!(*mail.sent.lock().unwrap(), 1);
}

#[compose]
fn shared_parameters_see_each_other_in_any_order(#[shared] order: Order, #[shared] user: User, again: Order) {
    assert_eq!((order.customer.id, &order.note), (user.id, &again.note));
}

#[compose]
fn set_reads_other_parameters(#[set(customer.id = user.id, paid = true, note = "gift")] order: Order, user: User) {
    assert_eq!((order.customer.id, order.paid, &*order.note), (user.id, true, "gift"));
}

#[compose]
fn set_comes_before_sharing(
    orders: Vec<Order>,
    #[shared]
    #[set(id = 7)]
    user: User,
) {
    assert_eq!((user.id, orders[2].customer.id), (7, 7));
}

#[compose]
fn set_of_a_shared_value_reads_a_plain_one(
    order: Order,
    #[shared]
    #[set(id = number)]
    _user: User,
    number: u64,
) {
    assert_eq!(order.customer.id, number);
}

#[compose]
fn references_have_an_owner(name: &str, path: &Path, bytes: &[u8], user: &User, ledger: &mut Ledger) {
    ledger.name.clear();
    assert!(name.starts_with("name_") && path.is_relative() && bytes.len() == 3 && user.id > 0);
}

#[compose]
fn patterns_and_defaults(User { id }: User, (left, right): (u32, u32), _: u8, #[default] ledger: Ledger) {
    assert!(id > 0 && left != right && ledger.name.is_empty());
}

fn euros(b: &mut Builder) {
    b.named("currency", |_| "EUR".to_owned());
}

#[compose(profile = euros)]
fn the_composer_has_the_profile_and_the_shares(currency: String, #[shared] user: User, c: &Composer) {
    assert_eq!((&*currency, c.create::<Order>().customer.id), ("EUR", user.id));
}

#[compose(profile = |b| { b.register(|_| Duration::ZERO); })]
fn a_profile_may_be_a_closure(wait: Duration) {
    assert!(wait.is_zero());
}

#[compose(seed = 7)]
fn a_pinned_value_depends_on_its_name_alone(_before: User, city: String, c: &Composer) {
    assert_eq!((c.seed(), city), (7, seeded(7).create_named("city")));
}

#[compose(profile = |b| { b.seed(9); })]
fn a_profile_may_pin_the_seed(c: &Composer) -> Result<(), String> {
    if c.seed() == 9 { Ok(()) } else { Err(format!("the seed is {}", c.seed())) }
}

struct Runtime(tokio::runtime::Handle);

#[compose(profile = |b| { b.register(|_| Runtime(tokio::runtime::Handle::current())); })]
#[tokio::test(start_paused = true)]
async fn values_are_made_inside_the_runtime(runtime: Runtime, name: &str) -> anyhow::Result<()> {
    tokio::time::sleep(Duration::from_secs(3600)).await;
    assert_eq!(runtime.0.spawn(async { 1 }).await?, 1);
    assert!(name.starts_with("name_"));
    Ok(())
}

#[compose]
#[should_panic(expected = "on purpose")]
fn a_panic_of_the_body_satisfies_should_panic(_user: User) {
    panic!("on purpose");
}

#[compose]
#[rstest::rstest]
#[case(1, 2)]
#[case::larger(5, 6)]
fn beside_rstest(#[case] number: u8, #[composed] order: Order, #[case] next: u8, #[shared] user: User) {
    assert_eq!((number + 1, order.customer.id), (next, user.id));
}

#[compose]
#[rstest::rstest]
#[tokio::test]
async fn beside_rstest_and_tokio(#[values(1, 2)] number: u64, #[composed] name: &str) {
    tokio::task::yield_now().await;
    assert!(number < 3 && name.starts_with("name_"));
}
