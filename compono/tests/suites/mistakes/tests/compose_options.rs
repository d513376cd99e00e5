use compono::compose;

#[compose(sed = 7)] //~ `sed` unknown option `sed`; here you may write `profile`
fn unknown(_text: String) {}

#[compose(seed = 7, seed = 8)] //~ `seed = 8` is given twice
fn repeated(_text: String) {}

#[compose(profile)] //~ `profile` needs a value
fn no_value(_text: String) {}

#[compose(seed = )] //~ `seed` needs a value
fn empty_value(_text: String) {}

#[compose(serial = true)] //~ `serial` write `serial`
fn flag_with_a_value(_text: String) {}

#[compose(skip)] //~ `skip` write `skip = "reason"`
fn no_reason(_text: String) {}

#[compose(skip = "a", skip_when("b", true))] //~ `skip_when` keep one
fn two_skips(_text: String) {}

#[compose]
#[compose(seed = 1)] //~ `#[compose` given twice
fn twice(_text: String) {}

#[compose]
#[should_panic(message = "x")] //~ `should_panic` expected = "text"
fn odd_should_panic(_text: String) {}

#[compose(runs = 2)] //~ `2` rstest calls the body itself
#[rstest::rstest]
fn runs_beside_rstest(#[composed] _text: String) {}

fn still_emitted() {
    unknown(String::new());
    twice(String::new());
}
