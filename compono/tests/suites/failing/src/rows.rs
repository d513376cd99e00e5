use std::time::Duration;

use compono::{Builder, Case, compose};

use crate::{block_for_good, event};

struct Rate(u32);

fn rates(number: u32) -> impl Fn(&mut Builder) {
    move |b| {
        if number != 2 {
            b.register(move |_| Rate(number));
        }
    }
}

fn mixed_rows() -> Vec<Case<u32>> {
    vec![
        Case::new(0).label("first").tag("fast"),
        Case::new(1).label("wrong"),
        Case::new(2).label("no rate"),
        Case::new(3).label("later").skip("not yet"),
        Case::new(4).tag("fast"),
        Case::new(5).label("slow").explicit(),
    ]
}

#[compose(rows = mixed_rows(), profile = rates(number))]
fn mixed(#[case] number: u32, rate: Rate, text: String) {
    event(format!("{number} {text}"));
    assert_ne!(rate.0, 1, "one is wrong");
}

#[compose]
#[case::good(1)]
#[case::bad(2)]
#[case::skipped(3; skip = "known at compile time")]
#[case::slow(4; explicit)]
fn inline(#[case] number: u32, text: String) {
    event(format!("{number} {text}"));
    assert_ne!(number, 2);
}

#[compose(rows = Vec::<u32>::new())]
fn empty(#[case] _number: u32) {}

#[compose(rows = std::fs::read("no such file"))]
fn failing_source(#[case] _byte: u8) {}

#[compose(rows = (0..3_u32).inspect(|number| assert!(*number < 2, "the source broke")))]
#[should_panic]
fn panicking_source(#[case] _number: u32) {
    panic!("as expected");
}

#[compose(rows = [Case::new(0_u32), Case::new(1).timeout(Duration::from_millis(100)), Case::new(2), Case::new(3)])]
fn blocked(#[case] number: u32) {
    event(number);
    if number == 1 {
        block_for_good();
    }
}

#[compose(timeout = Duration::from_millis(100))]
#[tokio::test]
async fn pending(_text: String) {
    std::future::pending().await
}

#[compose(rows = [true, false, true])]
#[should_panic(expected = "boom")]
fn each_should_panic(#[case] panics: bool) {
    assert!(!panics, "boom");
}

#[compose(rows = ["", "same", "same", "a b", "it's \"$(touch pasted)\"", "two\nlines", "größe"].map(|label| Case::new(label).label(label)))]
fn größe(#[case] label: &str) {
    event(format!("{label:?}"));
    panic!("every row fails");
}

#[compose(rows = [Case::new(0_u32), Case::new(1).seed(5)], runs = 4)]
fn repeated(#[case] number: u32, text: String) {
    event(format!("{number} {text}"));
}

#[compose(rows = 0..2_u32)]
#[tokio::test]
async fn own_runtime(#[case] _number: u32) {
    event(tokio::runtime::Handle::current().id());
}

#[compose(rows = compono::Composer::new().create_many::<String>(3))]
fn composed_source(#[case] given: String, text: String) {
    event(format!("{given} {text}"));
    panic!("every row fails");
}

#[compose(rows = 0..50_000_u32)]
fn long(#[case] number: u32) {
    assert_ne!(number, 49_999);
}

#[compose(rows = ["1", "typo"].map(str::parse::<u32>))]
fn unparsed_row(#[case] _number: u32) {}
