//! Every skip setting of a test, against every one of a row. Each reason names its owner.

use compono::{Case, compose};

use crate::event;

fn rows() -> [Case<&'static str>; 6] {
    [
        Case::new("none"),
        Case::new("plain").skip("row"),
        Case::new("when_true").skip_when("row", true),
        Case::new("when_false").skip_when("row", false),
        Case::new("unless_true").skip_unless("row", true),
        Case::new("unless_false").skip_unless("row", false),
    ]
}

macro_rules! tests {
    ($($name:ident($($setting:tt)*);)*) => {$(
        mod $name {
            use super::*;

            #[compose(rows = rows(), $($setting)*)]
            fn table(#[case] row: &str) {
                event(format!("{} table {row}", stringify!($name)));
            }

            #[compose($($setting)*)]
            #[case::none("none")]
            #[case::plain("plain"; skip = "row")]
            #[case::when_true("when_true"; skip_when("row", true))]
            #[case::when_false("when_false"; skip_when("row", false))]
            #[case::unless_true("unless_true"; skip_unless("row", true))]
            #[case::unless_false("unless_false"; skip_unless("row", false))]
            fn inline(#[case] row: &str) {
                event(format!("{} inline {row}", stringify!($name)));
            }
        }
    )*};
}

tests! {
    none();
    plain(skip = "test");
    when_true(skip_when("test", true));
    when_false(skip_when("test", false));
    unless_true(skip_unless("test", true));
    unless_false(skip_unless("test", false));
}
