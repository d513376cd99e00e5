//! A failing test's report points at its likely cause.

use std::sync::Arc;

use compono::{Builder, Compose, double};

use crate::support::{assert_says, report_of};

#[double]
trait Stock {
    fn has(&self, item: &str) -> bool;
}

#[derive(Compose)]
struct Shop {
    stock: Arc<dyn Stock>,
    items: Vec<Line>,
}

#[derive(Compose)]
struct Line {
    item: String,
}

#[test]
fn a_call_that_no_condition_matched() {
    let report = report_of(|run| {
        let stock: StockDouble = run.parameter("stock");
        run.ready();
        stock.on().has().when(|item| item == "Tea").returns(true);
        assert!(stock.has("tea"));
    });
    assert_says(&report, &["The rule Stock::has when(..)", "matched no call", "Stock::has(\"tea\")"]);
}

#[test]
fn a_misspelt_name_but_not_one_that_is_merely_unused() {
    let report = report_of(|run| {
        run.profile(|b: &mut Builder| _ = b.named("itme", |_| "tea".to_owned()).named("currency", |_| 1_u8));
        let shop: Shop = run.parameter("shop");
        run.ready();
        assert_eq!(shop.items[0].item, "tea");
    });
    assert_says(&report, &["`itme: String`", "Did you mean `item`?"]);
    assert!(!report.contains("currency"));
}

#[test]
fn a_variant_that_cannot_hold_a_share_does_not_excuse_it() {
    #[derive(Compose)]
    #[compono(with = Self)]
    struct Email(String);
    #[derive(Compose)]
    enum Contact {
        Phone(u32),
        Mail(Email),
    }

    let report = report_of(|run| {
        run.profile(|b: &mut Builder| _ = b.register(|_| 5_u32));
        run.share::<StockDouble>("stock", false).get();
        run.parameter::<Contact>("contact");
        run.ready();
    });
    assert_says(report, &["Nothing asked for the shared `stock: StockDouble`"]);
}
