//! A thousand tests, in ten modules `m0` to `m9`. Each logs fifty events.

pub fn work() {
    for item in 0..49 {
        tracing::debug!(item, "handling an item");
    }
    tracing::warn!(order_id = 7, "the disk is full");
}

macro_rules! ten {
    ($($items:tt)*) => {
        mod m0 { $($items)* } mod m1 { $($items)* } mod m2 { $($items)* } mod m3 { $($items)* } mod m4 { $($items)* }
        mod m5 { $($items)* } mod m6 { $($items)* } mod m7 { $($items)* } mod m8 { $($items)* } mod m9 { $($items)* }
    };
}

macro_rules! thousand {
    ($($test:tt)*) => { ten! { ten! { ten! { $($test)* } } } };
}
