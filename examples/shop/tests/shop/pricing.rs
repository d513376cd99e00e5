use chrono::NaiveDate;
use compono::{Case, compose};
use shop::{Line, Pricer};

use crate::profiles::on_day;

fn seasons() -> Vec<Case<(NaiveDate, u64)>> {
    let day = |month, day| NaiveDate::from_ymd_opt(2030, month, day).unwrap();
    vec![
        Case::new((day(1, 1), 500)).label("new year"),
        Case::new((day(1, 2), 900)).label("winter sale").tag("sale"),
        Case::new((day(7, 31), 900)).label("summer sale").tag("sale"),
        Case::new((day(8, 1), 1000)).label("full price"),
    ]
}

#[compose(rows = seasons(), profile = on_day(today))]
fn prices_by_date(
    #[case] today: NaiveDate,
    #[case] expected: u64,
    #[set(quantity = 4, unit_cents = 250)] line: Line,
    pricer: Pricer,
) {
    assert_eq!(pricer.price(&[line]), expected);
}

#[compose(profile = on_day(today))]
fn a_discount_is_at_most_half(
    #[values("2030-01-01", "2030-01-15", "2030-03-01", "2030-07-31")] today: NaiveDate,
    #[values(1, 2, 50)] quantity: u32,
    #[set(quantity = quantity)] line: Line,
    pricer: Pricer,
) {
    assert!((line.cents() / 2..=line.cents()).contains(&pricer.price(&[line])));
}

/// The file is read when the test runs, so a new line needs no rebuild.
fn price_list() -> csv::Result<impl Iterator<Item = csv::Result<(NaiveDate, u32, u64)>>> {
    Ok(csv::Reader::from_path("tests/prices.csv")?.into_deserialize())
}

#[compose(rows = price_list(), profile = on_day(today))]
fn prices_from_a_file(
    #[case] today: NaiveDate,
    #[case] cents: u32,
    #[case] expected: u64,
    #[set(quantity = 1, unit_cents = cents)] line: Line,
    pricer: Pricer,
) {
    assert_eq!(pricer.price(&[line]), expected);
}
