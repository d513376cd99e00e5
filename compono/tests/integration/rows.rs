//! Each form of table reaches the body. A row source that gave nothing would fail its test.

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use compono::runner::Test;
use compono::{Builder, Case, Compose, Composer, compose};

use crate::support::assert_says;

struct NotComposable(u8);

#[derive(Compose)]
struct Pricer {
    rate: u32,
}

#[compose]
#[case::word("four", NotComposable(4))]
#[case("", NotComposable(0); tag = "edge", timeout = std::time::Duration::from_secs(60))]
fn inline(#[case] text: String, composed: String, #[case] length: NotComposable) {
    assert!(text.len() == usize::from(length.0) && composed.starts_with("composed_"));
}

#[compose(rows = [(3, 9), (4, 16)])]
#[case::inline(2, 4)]
fn both(#[case] root: u32, #[case] square: u32) {
    assert_eq!(root * root, square);
}

fn rated(rate: u32) -> impl Fn(&mut Builder) {
    move |b| _ = b.named("rate", move |_| rate)
}

#[compose(rows = 1..=3_u32, profile = rated(rate))]
fn a_profile_per_row(#[case] rate: u32, pricer: Pricer) {
    assert_eq!(pricer.rate, rate);
}

#[compose(rows = [20_001_u32, 20_002])]
fn a_case_stays_out_of_the_graph(#[case] rate: u32, pricer: Pricer) {
    assert_ne!(pricer.rate, rate);
}

#[compose(rows = [20_001_u32, 20_002])]
fn unless_it_is_shared(
    #[case]
    #[shared]
    rate: u32,
    pricer: Pricer,
) {
    assert_eq!(pricer.rate, rate);
}

#[compose(rows = [Case::new(("a", 1)).label("one"), Case::new(("bc", 2)).seed(5)])]
fn cases_of_literals(#[case] text: String, #[case] length: usize) {
    assert_eq!(text.len(), length);
}

#[compose(rows = "A,B".to_lowercase().split(',').map(|text| Rc::new(text.to_owned())))]
fn rows_need_not_be_send(#[case] text: Rc<String>) {
    assert_eq!(text.len(), 1);
}

#[compose(rows = ["1", "2"].iter().map(|text| text.parse::<u8>()).collect::<Result<Vec<_>, _>>())]
fn a_result_of_rows(#[case] number: u8) {
    assert!(number < 3);
}

#[compose(rows = ["1", "2"].map(str::parse::<u8>))]
fn rows_of_results(#[case] number: u8) {
    assert!(number < 3);
}

#[compose(rows = async { Ok(vec!["7".parse::<u8>()?]) })]
#[tokio::test]
async fn a_future_of_rows(#[case] number: u8) {
    assert_eq!(number, 7);
}

const SQUARES: &[(&str, u32)] = &[("4", 2), ("9", 3)];

#[compose(rows = SQUARES)]
fn a_slice_of_rows(#[case] square: &str, #[case] root: u32) {
    assert_eq!(square.parse(), Ok(root * root));
}

#[compose(rows = &["a", "b"])]
fn a_slice_of_single_values(#[case] text: &str) {
    assert_eq!(text.len(), 1);
}

struct Countdown(u8);

impl futures_core::Stream for Countdown {
    type Item = u8;

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<u8>> {
        self.0 -= 1;
        Poll::Ready(Some(self.0).filter(|left| *left > 0))
    }
}

#[compose(rows = Countdown(4))]
fn a_stream_of_rows(#[case] left: u8) {
    assert!((1..4).contains(&left));
}

#[compose(rows = [Case::new(7_u64), Case::new(8).seed(8)], seed = 7)]
fn a_pinned_seed_pins_every_row_that_has_none(#[case] seed: u64, c: &Composer) {
    assert_eq!(c.seed(), seed);
}

#[test]
fn thousands_of_failures_stay_readable() {
    let report = Test::new(module_path!(), "fails")
        .run_rows(
            |table| table.feed::<(u32,), _>(0..5_000_u32),
            |run| {
                let (number,): (u32,) = run.row();
                run.ready();
                if number % 2 == 0 { Ok(()) } else { Err("odd") }
            },
        )
        .unwrap_err()
        .to_string();
    assert_says(&report, &["and 2400 more failures", "2500 passed, 2500 failed"]);
    assert!(report.lines().count() < 300);
}
