use compono::{Composer, double};

#[double]
trait Orders {
    fn name(&self) -> &str;
    fn find(&self, id: u64) -> Option<u8>;
}

fn mistakes(orders: OrdersDouble) {
    orders.on().fnd(); //~ `fnd` find
    orders.on().find().returns(1_u8); //~ `1_u8` Some(
    orders.on().find().when(|id| id == 3).returns(None); //~ `== 3` *id
    orders.on().name().returns(1_u8); //~ `1_u8` cannot be returned as a `&str`
    Composer::builder().double::<OrdersDouble>(); //~ `OrdersDouble` only `#[double(remote = ..)]` needs this
}

trait Plain {
    fn plain(&self);
}

#[double]
trait Derived: Plain {} //~ `Derived` DerivedDouble: Plain
