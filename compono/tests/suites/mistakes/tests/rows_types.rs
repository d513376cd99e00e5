use compono::compose;

#[compose]
#[case(1, true)] //~ `true` expected `u8`
fn inline(#[case] _a: u8, #[case] _b: u8) {}

#[compose]
#[case("one")] //~ `"one"` rows are not converted
fn not_from_str(#[case] _a: Option<u8>) {}

#[compose(rows = [(1_u8, true)])] //~ `[(1_u8` does not fit the `#[case]` parameters
fn wrong_type(#[case] _a: u8, #[case] _b: u8) {}

#[compose(rows = [(1_u8, 2_u8, 3_u8)])] //~ `[(1_u8` one value for each `#[case]` parameter
fn wrong_length(#[case] _a: u8, #[case] _b: u8) {}

#[compose(rows = 5_u8)] //~ `5_u8` is not an iterator
fn not_rows(#[case] _a: u8) {}
