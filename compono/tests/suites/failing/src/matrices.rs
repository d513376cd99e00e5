use compono::compose;

use crate::event;

#[compose]
#[case::same(1)]
#[case::same(2)]
#[ignore]
#[case::same_2(3)]
#[case(4)]
fn names(
    #[case] case: u8,
    #[values("", "a b", "a-b", "é")] text: &str,
    #[values(-1, Some(2).map_or(0, i8::abs))] sign: i8,
) {
    event(format_args!("{case}{text}{sign}"));
    assert!((case, text, sign) != (2, "a b", -1), "this one fails");
}

#[compose]
#[case(1)]
#[should_panic]
#[case(1)]
#[case(0)]
fn only_one_should_panic(#[case] number: u8) {
    assert!(number > 0);
}
