use std::time::Duration;

use compono::{Case, compose};

use crate::event;

fn occupy(name: &str) {
    event(format!("enter {name}"));
    std::thread::sleep(Duration::from_millis(150));
    event(format!("leave {name}"));
}

macro_rules! tests {
    ($options:tt $kind:literal: $($name:ident)*) => {$(
        #[compose $options]
        fn $name(_text: String) {
            occupy($kind);
        }
    )*};
}

tests!(() "ordinary": a1 c1 e1 g1);
tests!((serial) "serial": b1 f1);
tests!((group = "billing") "group": a2 a3 a4 a5);

#[compose(rows = [Case::new("ordinary"), Case::new("serial").serial(), Case::new("ordinary")])]
fn d1(#[case] kind: &str) {
    occupy(kind);
}
