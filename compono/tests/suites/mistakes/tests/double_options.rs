use compono::double;

#[double]
struct Concrete; //~ `struct` goes on a trait

#[double(nodyn)] //~ `nodyn` here you may write `no_dyn`
trait Unknown {}

#[double(skip(missing), const ABSENT = 1)] //~ `missing` has no method //~ `ABSENT` has no constant
trait Items {
    const LIMIT: u8; //~ `LIMIT` #[double(const LIMIT = ..)]
    type Item<T>: From<T>; //~ `Item` generic associated type
    type Items<'a>: Iterator<Item = &'a u8>; //~ `Items` generic associated type
}

macro_rules! method {
    () => {};
}

#[double]
trait Hidden {
    method!(); //~ `method` write the methods out
}

#[double]
trait Parent {
    type A;
    type B;
    type C;
    type D;
    type E;
    type F;
    type G;
    type H;
    type I;
}

#[double]
trait Child: Parent {} //~ `Child` at most 8 associated types

#[double] //~ `#[double]` put #[double] above #[automock]
struct MockStore;

fn still_emitted(_: Concrete, _: &dyn Unknown, _: impl Items, _: &dyn Hidden) {}
