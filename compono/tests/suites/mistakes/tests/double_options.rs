use compono::double;

#[double]
struct Concrete; //~ `struct` goes on a trait

#[double(nodyn)] //~ `nodyn` here you may write `no_dyn`
trait Unknown {}

#[double(skip(missing), const ABSENT = 1)] //~ `missing` has no method //~ `ABSENT` has no constant
trait Items {
    const LIMIT: u8; //~ `LIMIT` #[double(const LIMIT = ..)]
    type Item<'a>; //~ `Item` generic associated type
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
    type Key;
}

#[double(no_dyn)]
trait Child: Parent {} //~ `Parent` needs `Key = ..` here //~ `Child` ChildDouble: Parent

#[double]
trait Borrower<'a> {}

#[double]
trait Heir: Borrower<'static> {} //~ `Borrower` by_hand(Borrower) //~ `Heir` HeirDouble: Borrower

fn still_emitted(_: Concrete, _: &dyn Unknown, _: impl Items, _: &dyn Hidden) {}
