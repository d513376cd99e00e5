use compono::{Compose, checkpoint, compose, double};

struct Socket;

#[double(skip(skipped))]
trait Orders {
    fn find(&self, id: u64) -> u8;
    fn accept(&self, socket: Socket);
    fn tagged(&self, tags: &[&str]);
    fn skipped(&self);
    fn open();
    fn parse<T: Default>(&self) -> T;
    fn cell(&self) -> std::cell::Cell<&u8>;
    fn shown(&self) -> impl std::fmt::Display {
        1
    }
    fn item(&self) -> Option<Self::Item> where Self: Iterator {
        None
    }
    fn wide(&self, a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8, j: u8, k: u8, l: u8, m: u8);
}

fn rules(orders: OrdersDouble) {
    orders.on().find().pending(); //~ `pending` only an async method
    orders.on().find().answers_async(|_: u64| async { 1 }); //~ `|_` an async method
    orders.on().find().with("3"); //~ `"3"` cannot compare
    orders.on().accept().with(Socket); //~ `Socket` when(|..| ..)
    orders.verify().tagged().with(["a"]).once(); //~ `["a"]` borrow nothing inside
    orders.verify().accept().args(); //~ `args` Socket: Clone
    orders.verify().wide().when(|| true).once(); //~ `||` 1 to 12 arguments
    checkpoint(&1); //~ `&1` is not a double
}

fn refusals(orders: OrdersDouble) {
    orders.on().skipped(); //~ `skipped` listed in
    orders.on().open(); //~ `open` takes no `self`
    orders.on().parse::<u8>().once(); //~ `parse` add `'static`
    orders.verify().cell().once(); //~ `cell` borrows in a way
    orders.on().item(); //~ `item` the double need not meet
    orders.on().shown(); //~ `shown` methods that its default body calls
}

#[derive(Compose)]
struct World {
    #[compono(by_name)] //~ `by_name` write `shared` before it
    unshared: u8,
    #[compono(shared, name = 1)] //~ `1` name = primary
    numbered: u8,
}

#[derive(Compose)]
struct Nested {
    #[compono(shared(other))] //~ `shared` `shared, by_name`
    nested: u8,
}

#[compose(strict = true)] //~ `strict` takes no value
fn strict(_orders: OrdersDouble) {}
