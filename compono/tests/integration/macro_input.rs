//! Syntax that the macros must parse and print again without changing its meaning.

use compono::{Compose, compose, double};

#[double]
trait Greeter {
    fn greet(&self, (first, _): (u8, u8)) -> u8 {
        #![allow(unused_variables)]
        let unused = 1;
        first
    }
}

#[double]
trait PoliteGreeter: Greeter {}

#[compose]
fn a_default_body_keeps_its_inner_attributes(greeter: GreeterDouble, polite: PoliteGreeterDouble) {
    assert_eq!((greeter.greet((1, 2)), polite.greet((3, 4))), (1, 3));
}

macro_rules! from_fragments {
    ($sum:expr, $text:expr, $choices:expr, $skip:expr, $pattern:pat, $body:block) => {
        #[derive(Compose)]
        struct Made {
            #[compono(value = $sum)]
            number: u8,
            #[compono(value = $text)]
            text: String,
            #[compono(one_of = $choices)]
            choice: String,
        }

        #[double]
        trait Counter {
            fn count(&self) -> u8 $body
        }

        #[compose(skip_when = $skip)]
        #[case($text)]
        fn fragments_keep_their_meaning(#[case] text: String, made: Made, counter: CounterDouble, $pattern: (u8, u8)) {
            assert_eq!((made.number, made.choice.as_str(), counter.count()), (3, "only", 7));
            assert_eq!(made.text, text);
        }
    };
}

from_fragments!(1 + 2, "text", ["only"], ("never", false), (_, _), { 7 });

#[compose]
#[case(1 < 2, std::collections::HashMap::<u8, u8>::new().len(), |a, b| a | b)]
fn only_top_level_commas_separate_values(#[case] less: bool, #[case] length: usize, #[case] or: fn(u8, u8) -> u8) {
    assert_eq!((less, length, or(1, 2)), (true, 0, 3));
}
