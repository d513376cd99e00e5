use compono::compose;

#[compose]
fn no_source(#[case] number: u8) {} //~ `number` add #[case(..)] attributes, or `rows = ..`

#[compose(rows = [1, 2])] //~ `[1, 2]` mark those that do with #[case]
fn source_without_a_parameter(_number: u8) {}

#[compose]
#[case(1)] //~ `#[case` mark those that do with #[case]
fn case_without_a_parameter(_number: u8) {}

#[compose]
#[case(1)] //~ `case(1)` has 1 value(s), but the test has 2
#[case(1, 2, 3)] //~ `3` has 3 value(s)
#[case] //~ `#[case]` write `#[case(values)]`
#[case::same(1, 2)]
#[timeout(LIMIT)] //~ `#[timeout` given twice
#[case(1, 2; timeout = LIMIT)]
#[case::same(1, 2; lable = "x")] //~ `lable` unknown option
fn cases(#[case] _a: u8, #[case] _b: u8) {}

#[compose]
#[case(1)]
fn conditional(#[cfg(test)] #[case] _a: u8) {} //~ `#[cfg` put `cfg` on the whole test

#[compose(rows = [])]
fn too_wide(
    #[case] a: u8, #[case] b: u8, #[case] c: u8, #[case] d: u8, #[case] e: u8, #[case] f: u8,
    #[case] g: u8, #[case] h: u8, #[case] i: u8, #[case] j: u8, #[case] k: u8, #[case] l: u8,
    #[case] m: u8, //~ `m` at most 12 parameters
) {
}

#[compose(rows = [1])]
fn generic_rows(#[case] _a: impl Clone) {} //~ `impl` every row of `rows` has the same types

macro_rules! matrix {
    ($name:ident $values:tt) => {
        #[compose]
        fn $name(#[values $values] a: u8, #[values $values] b: u8, #[values $values] c: u8, #[values $values] d: u8, #[values $values] e: u8) {}
    };
}
matrix!(too_many (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)); //~ `too_many` over 100000 tests
