use compono::{BoxError, Builder, Compose, Composer, Fixture, Fixtures, compose, scope};

use crate::event;

#[derive(Compose, Debug)]
struct Order {
    id: u64,
    note: String,
}

struct Socket;

#[derive(Compose)]
struct Client {
    _socket: Socket,
}

#[derive(Compose)]
struct Secret;

#[compose]
fn panics(order: Order, _secret: Secret) {
    event(format!("{order:?}"));
    panic!("order {} is wrong", order.id);
}

#[compose]
#[tokio::test]
async fn returns_err(order: Order) -> Result<(), String> {
    event(format!("{order:?}"));
    Err(order.note)
}

fn logs_orders(b: &mut Builder) {
    b.adjust(|order: &mut Order, _| event(format!("{order:?}")));
}

#[compose(profile = logs_orders)]
#[should_panic]
fn cannot_compose(_order: Order, _client: Client) {}

#[compose]
#[should_panic]
fn cannot_compose_in_the_body(c: &Composer) {
    event(c.create::<String>());
    c.create::<Client>();
}

#[test]
fn plain_with_two_composers() -> Result<(), String> {
    let (first, second) = (Composer::new().create::<String>(), Composer::new().create::<String>());
    event(format!("{first} {second}"));
    Err("plain".to_owned())
}

#[compose(runs = 200)]
fn fails_on_some_seeds(number: u8, text: String) {
    if number == 7 {
        event(text);
        panic!("seven");
    }
}

#[compose]
fn passes(text: String) {
    event(text);
}

#[compose(seed = 7)]
fn pinned(text: String) {
    event(text);
}

#[compose(seed = 7, profile = |b| { b.seed(8); })]
fn two_seeds(_text: String) {}

#[compose]
fn aborts(_text: String) {
    std::process::abort();
}

#[compose(profile = |b| { b.named("currency", |_| "EUR").collection_size(10_000); })]
fn near_miss(currency: String, _many: Vec<String>) {
    assert_eq!(currency, "EUR");
}

#[compose]
fn shared_twice(#[shared] _first: u32, #[shared] _second: u32) {}

struct Named(String);

impl Fixture for Named {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        Ok(Named(Composer::new().create()))
    }
}

#[compose]
fn composes_in_a_fixture(#[fixture] named: &Named, c: &Composer) -> Result<(), &'static str> {
    let own = c.create::<String>();
    event(format!("{} {own}", named.0));
    Err(if own == named.0 { "alike" } else { "distinct" })
}

#[compose]
fn composes_on_threads(text: String) {
    let [first, second] = [(); 2].map(|()| std::thread::spawn(|| Composer::new().create::<String>()).join().unwrap());
    assert!(first != second && first != text);
}
