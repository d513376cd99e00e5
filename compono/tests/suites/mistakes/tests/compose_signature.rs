use compono::compose;

#[compose] //~ `#[compose]` goes on a test function
struct NotAFunction;

#[compose]
fn nothing() {} //~ `nothing` no parameter to supply; add one, or use #[test]

#[compose]
#[test]
fn nothing_above_test() {} //~ `nothing_above_test` no parameter to supply

#[test]
#[compose]
fn below_test(_text: String) {} //~ `fn` can not have any arguments

#[compose]
#[rstest::rstest]
fn nothing_beside_rstest(_theirs: u8) {} //~ `nothing_beside_rstest` mark one #[composed]

#[compose]
fn generic<T>(_value: T) {} //~ `<T>` generic only over its #[case] and #[values]

#[compose]
fn opaque(_value: impl Clone) {} //~ `impl Clone` name a type

#[compose]
async fn no_runtime(_text: String) {} //~ `async` #[tokio::test]

impl NotAFunction {
    #[compose]
    fn method(&self, _text: String) {} //~ `&self` takes no `self`
}

fn still_emitted() {
    generic(NotAFunction.method(String::new()));
}
