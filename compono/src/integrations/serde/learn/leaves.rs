//! Finds the text, numbers and bytes that a leaf accepts. The default comes first, and mostly does.

use super::super::fault::{Clue, keep};
use super::super::formats::{COMMON_WORDS, LADDER, URL, WORD};
use super::super::plan::{Id, Plan};
use super::super::scalar::{Scalar, Sign, Width};
use super::Outcome;
use super::place::{Place, SAMPLE_NAME};
use super::{Learner, unique};

/// How many values of a kind must pass before it is trusted.
const DRAWS: u64 = 3;
const MAX_HINTS: usize = 48;
/// An integer enum's values are looked for from zero until this many in a row are refused.
const MAX_GAP: i64 = 16;
const ROUND_NUMBERS: &[i64] = &[
    32,
    64,
    100,
    128,
    200,
    255,
    256,
    404,
    500,
    1000,
    1024,
    2020,
    4096,
    10_000,
    49_152,
    100_000,
    1_000_000,
    1_600_000_000,
    1_600_000_000_000,
    1_600_000_000_000_000,
    1_600_000_000_000_000_000,
    -1,
    -2,
    -100,
];
const BYTE_LENGTHS: [usize; 10] = [3, 16, 32, 4, 8, 12, 20, 64, 1, 2];

/// The quoted phrases of an error, then its bare words.
pub(super) fn hints(message: &str) -> Vec<&str> {
    let quoted = ['`', '"', '\''].into_iter().flat_map(|quote| message.split(quote).skip(1).step_by(2));
    let expected = message.rsplit_once("expected ").map(|(_, expected)| expected);
    let bare = message.split(|c: char| c.is_whitespace() || ",|()[]`\"'".contains(c));
    let all = quoted.chain(expected).chain(bare.map(|word| word.trim_end_matches(['.', ':'])));
    unique(all.filter(|hint| !hint.is_empty() && !hint.contains(SAMPLE_NAME.text)))
        .into_iter()
        .take(MAX_HINTS)
        .collect()
}

/// The variants that visitors listed on refusing a word.
pub(super) fn listed_variants(place: &Place, outcome: &Outcome) -> Vec<&'static str> {
    let mut names = Vec::new();
    for clue in outcome.since(&place.baseline) {
        if let Clue::Variants(listed) = clue {
            let new: Vec<_> = listed.iter().filter(|name| !names.contains(*name)).collect();
            names.extend(new);
        }
    }
    names
}

impl Learner {
    fn passing_draws(&mut self, place: &Place, scalar: Scalar) -> u64 {
        let passes = |draw: &u64| place.passes(&self.attempt_with(place, Plan::Scalar(scalar), 0, *draw));
        (0..DRAWS).take_while(passes).count() as u64
    }

    /// The first candidate that always passes, or else the first that sometimes does.
    fn first_passing(&mut self, place: &Place, candidates: impl IntoIterator<Item = Scalar>) -> Option<Id> {
        let mut sometimes = None;
        for scalar in candidates {
            match self.passing_draws(place, scalar) {
                DRAWS => return Some(self.scalar(scalar)),
                0 => {}
                _ => sometimes = sometimes.or(Some(scalar)),
            }
        }
        sometimes.map(|scalar| self.scalar(scalar))
    }

    /// Each of the constants that passes.
    fn all_passing(&mut self, place: &Place, constants: impl IntoIterator<Item = Scalar>) -> Option<Id> {
        let mut passing = Vec::new();
        for scalar in constants {
            if self.passes(place, Plan::Scalar(scalar)) {
                passing.push(self.scalar(scalar));
            }
        }
        (!passing.is_empty()).then(|| self.one_of(&passing))
    }

    fn or_refused(&mut self, found: Option<Id>, place: &Place, default: Scalar) -> Id {
        found.unwrap_or_else(|| {
            let outcome = self.run(place, Plan::Scalar(default), 0, 0);
            self.refused(Plan::Scalar(default), place, &outcome)
        })
    }

    pub(super) fn boolean(&mut self, place: &Place) -> Id {
        let passing = [true, false].map(|truth| self.passes(place, Plan::Scalar(Scalar::Truth(truth))));
        let found = match passing {
            [true, true] => Some(self.scalar(Scalar::Bool)),
            [false, false] => None,
            [only, _] => Some(self.scalar(Scalar::Truth(only))),
        };
        self.or_refused(found, place, Scalar::Bool)
    }

    pub(super) fn character(&mut self, place: &Place) -> Id {
        self.first_passing(place, [Scalar::Char]).unwrap_or_else(|| self.text(place))
    }

    pub(super) fn float(&mut self, place: &Place) -> Id {
        let found = self
            .first_passing(place, [Scalar::Float, Scalar::Fraction])
            .or_else(|| self.all_passing(place, [1.0, 0.0, 10.0, 1e6, 1.6e9, -1.0].map(Scalar::Real)));
        self.or_refused(found, place, Scalar::Float)
    }

    pub(super) fn bytes(&mut self, place: &Place) -> Id {
        self.first_passing(place, BYTE_LENGTHS.map(Scalar::Bytes)).unwrap_or_else(|| self.text(place))
    }

    pub(super) fn text(&mut self, place: &Place) -> Id {
        let first = self.attempt(place, Plan::Scalar(Scalar::Text(WORD)));
        if place.passes(&first) {
            // A URI reference takes a word too, as a relative path.
            let mut takes = |word| self.passes(place, Plan::Scalar(Scalar::Word(word)));
            let is_uri = !takes("https://example.com/%zz") && takes("https://example.com/%20");
            return self.scalar(Scalar::Text(if is_uri { URL } else { WORD }));
        }
        let complaint = place.complaint(&first);
        let variants = listed_variants(place, &first);
        let text = if complaint.ends_with("a borrowed string") { Scalar::BorrowedText } else { Scalar::Text };
        let found = self
            .all_passing(place, variants.into_iter().map(Scalar::Word))
            .or_else(|| self.first_passing(place, LADDER.iter().map(|format| text(*format))))
            .or_else(|| self.hinted_text(place, &complaint))
            .or_else(|| self.all_passing(place, COMMON_WORDS.iter().map(|word| Scalar::Word(word))));
        self.or_refused(found, place, text(WORD))
    }

    /// Takes each word of an error as a prefix, a suffix, or the whole text.
    fn hinted_text(&mut self, place: &Place, complaint: &str) -> Option<Id> {
        let hints: Vec<&'static str> = hints(complaint).into_iter().map(keep).collect();
        let affixed = hints.iter().flat_map(|hint| [Scalar::Affixed(hint, ""), Scalar::Affixed("", hint)]);
        self.first_passing(place, affixed)
            .or_else(|| self.all_passing(place, hints.iter().map(|hint| Scalar::Word(hint))))
    }

    pub(super) fn integer(&mut self, place: &Place, width: Width) -> Id {
        let most = width.most() as i64;
        // A visitor may implement only the method that JSON would call, or only one that it would not.
        let mut refusal = Outcome::default();
        let sign = [Sign::Asked, Sign::Unsigned, Sign::Signed].into_iter().find(|sign| {
            refusal = self.attempt(place, Plan::Scalar(Scalar::Between(most, most, *sign)));
            place.passes(&refusal) || !place.complaint(&refusal).starts_with("invalid type: integer")
        });
        let sign = sign.unwrap_or(Sign::Asked);
        let mut takes = |number| self.passes(place, Plan::Scalar(Scalar::Between(number, number, sign)));
        if place.passes(&refusal) && takes(1) && takes(most / 2) {
            return self.scalar(Scalar::Integer(width, sign));
        }

        let mut taken: Vec<i64> = Vec::new();
        let mut next = 0;
        while next <= taken.last().unwrap_or(&0) + MAX_GAP && next <= 255 {
            taken.extend(takes(next).then_some(next));
            next += 1;
        }
        let complaint = place.complaint(&refusal);
        let hinted = complaint.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|word| word.parse().ok());
        for number in hinted.take(256).chain(ROUND_NUMBERS.iter().copied()) {
            if !(0..next).contains(&number) && !taken.contains(&number) && takes(number) {
                taken.push(number);
            }
        }
        taken.sort_unstable();
        let ranges = match span(&taken, &mut takes) {
            Some(range) => vec![range],
            None => taken.iter().map(|number| (*number, *number)).collect(),
        };
        let nodes: Vec<Id> = ranges.iter().map(|range| self.scalar(Scalar::Between(range.0, range.1, sign))).collect();
        let found = (!nodes.is_empty()).then(|| self.one_of(&nodes));
        self.or_refused(found, place, Scalar::Integer(width, sign))
    }
}

/// A range of positive numbers, if those taken look like samples of one rather than an enum's values.
fn span(taken: &[i64], takes: &mut dyn FnMut(i64) -> bool) -> Option<(i64, i64)> {
    let least = *taken.iter().find(|number| **number > 0)?;
    let most = *taken.iter().rfind(|number| **number <= least.saturating_mul(100).max(10_000))?;
    let most = if most == least { least.saturating_add(least / 16) } else { most };
    let is_wide = most - least > 2 * MAX_GAP;
    (is_wide && (1..=7).all(|seventh| takes(least + (most - least) / 7 * seventh))).then_some((least, most))
}
