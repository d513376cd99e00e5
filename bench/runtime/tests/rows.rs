//! A table of `ROWS` rows, and 4,096 empty tests to weigh it against.

#[compono::compose(rows = 0..std::env::var("ROWS").unwrap().parse::<u64>().unwrap())]
fn table(#[case] row: u64, name: String) {
    std::hint::black_box((row, name));
}

macro_rules! doubling {
    () => {
        #[test]
        fn empty() {}
    };
    ($level:tt $($rest:tt)*) => {
        mod a { doubling!($($rest)*); }
        mod b { doubling!($($rest)*); }
    };
}

doubling!(1 2 3 4 5 6 7 8 9 10 11 12);
