use compono::compose;

#[compose]
fn mistakes(
    #[share] _a: u8, //~ `#[share]` unknown attribute
    #[shared(byname)] _b: u8, //~ `byname` here you may write `as`, `by_name`
    #[shared(by_name = true)] _c: u8, //~ `by_name` takes no value
    #[shared] #[shared] _d: u8, //~ `#[shared] _d` given twice
    #[default(5)] _e: u8, //~ `#[default` takes no arguments
    #[default] #[fixture] _f: &u8, //~ `#[fixture]` keep one
    #[set] _g: u8, //~ `#[set]` write assignments
    #[set(paid)] _h: u8, //~ `)` write assignments
    #[fixture] _i: String, //~ `String` must be `&T`, `&mut T` or `Arc<T>`
    #[fixture] #[set(0 = 1)] _j: &(u8,), //~ `0` not to a #[case] or #[fixture]
    #[fixture] #[shared] _lent: &mut u8, //~ `&mut` cannot also be shared
    #[future] _p: u8, //~ `#[future]` is rstest's
    #[values] _k: u8, //~ `#[values]` give at least one value
    #[values()] _l: u8, //~ `#[values()]` give at least one value
    #[compono(range = 1..2, len = 3)] _m: u8, //~ `len` both set this field's value
    #[compono(value = 1)] #[case] _n: u8, //~ `#[case]` keep one //~ `_n` nothing gives this #[case]
    #[values(1)] #[shared] _o: impl Clone, //~ `impl` shared by its type
) {
}

#[compose]
fn kept_for_nobody(_a: u8, #[keep] _b: u8) {} //~ `_b` there is none below

#[compose]
#[test]
fn kept_and_ours(_a: u8, #[keep] #[shared] _b: u8) {} //~ `#[shared]` has no effect

#[compose]
#[rstest::rstest]
#[case(1)]
fn rstests_case(#[case] #[shared] _a: u8) {} //~ `#[case]` a case is rstest's own
