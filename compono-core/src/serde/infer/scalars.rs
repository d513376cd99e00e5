//! Infers which text, numbers and bytes are accepted. The default value is tried first, and usually is.

use super::trial::{SAMPLE_NAME, TrialPosition};
use super::{Inferrer, TrialResult, unique};
use crate::serde::de_error::{ErrorHint, leak_word};
use crate::serde::plan::{Plan, PlanId};
use crate::serde::scalar::{Scalar, Sign};
use crate::values::formats::{COMMON_WORDS, TEXT_FORMATS, URL, WORD};
use crate::values::numbers::IntegerClass;

/// How many values of a kind must pass before it is trusted.
const DRAWS: u64 = 3;
const MAX_ERROR_WORDS: usize = 48;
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
pub(super) fn error_words(message: &str) -> Vec<&str> {
    let quoted = ['`', '"', '\''].into_iter().flat_map(|quote| message.split(quote).skip(1).step_by(2));
    let expected = message.rsplit_once("expected ").map(|(_, expected)| expected);
    let bare = message.split(|c: char| c.is_whitespace() || ",|()[]`\"'".contains(c));
    let all = quoted.chain(expected).chain(bare.map(|word| word.trim_end_matches(['.', ':'])));
    unique(all.filter(|hint| !hint.is_empty() && !hint.contains(SAMPLE_NAME.text)))
        .into_iter()
        .take(MAX_ERROR_WORDS)
        .collect()
}

/// The variants that visitors listed on refusing a word.
pub(super) fn listed_variants(pos: &TrialPosition, result: &TrialResult) -> Vec<&'static str> {
    let mut names = Vec::new();
    for hint in result.since(&pos.baseline) {
        if let ErrorHint::Variants(listed) = hint {
            let new: Vec<_> = listed.iter().filter(|name| !names.contains(*name)).collect();
            names.extend(new);
        }
    }
    names
}

impl Inferrer {
    fn passing_draws(&mut self, pos: &TrialPosition, scalar: Scalar) -> u64 {
        let passes = |draw: &u64| pos.passes(&self.attempt_with(pos, Plan::Scalar(scalar), 0, *draw));
        (0..DRAWS).take_while(passes).count() as u64
    }

    /// The first candidate that always passes, or else the first that sometimes does.
    fn first_passing(&mut self, pos: &TrialPosition, candidates: impl IntoIterator<Item = Scalar>) -> Option<PlanId> {
        let mut sometimes = None;
        for scalar in candidates {
            match self.passing_draws(pos, scalar) {
                DRAWS => return Some(self.add_scalar(scalar)),
                0 => {}
                _ => sometimes = sometimes.or(Some(scalar)),
            }
        }
        sometimes.map(|scalar| self.add_scalar(scalar))
    }

    /// Each of the constants that passes.
    fn all_passing(&mut self, pos: &TrialPosition, constants: impl IntoIterator<Item = Scalar>) -> Option<PlanId> {
        let mut passing = Vec::new();
        for scalar in constants {
            if self.passes(pos, Plan::Scalar(scalar)) {
                passing.push(self.add_scalar(scalar));
            }
        }
        (!passing.is_empty()).then(|| self.one_of(&passing))
    }

    fn or_refused(&mut self, found: Option<PlanId>, pos: &TrialPosition, default: Scalar) -> PlanId {
        found.unwrap_or_else(|| {
            let result = self.run_trial(pos, Plan::Scalar(default), 0, 0);
            self.add_refused(Plan::Scalar(default), pos, &result)
        })
    }

    pub(super) fn infer_bool(&mut self, pos: &TrialPosition) -> PlanId {
        let passing = [true, false].map(|truth| self.passes(pos, Plan::Scalar(Scalar::FixedBool(truth))));
        let found = match passing {
            [true, true] => Some(self.add_scalar(Scalar::Bool)),
            [false, false] => None,
            [only, _] => Some(self.add_scalar(Scalar::FixedBool(only))),
        };
        self.or_refused(found, pos, Scalar::Bool)
    }

    pub(super) fn infer_char(&mut self, pos: &TrialPosition) -> PlanId {
        self.first_passing(pos, [Scalar::Char]).unwrap_or_else(|| self.infer_text(pos))
    }

    pub(super) fn infer_float(&mut self, pos: &TrialPosition) -> PlanId {
        let found = self
            .first_passing(pos, [Scalar::Float, Scalar::Fraction])
            .or_else(|| self.all_passing(pos, [1.0, 0.0, 10.0, 1e6, 1.6e9, -1.0].map(Scalar::FixedFloat)));
        self.or_refused(found, pos, Scalar::Float)
    }

    pub(super) fn infer_bytes(&mut self, pos: &TrialPosition) -> PlanId {
        self.first_passing(pos, BYTE_LENGTHS.map(Scalar::Bytes)).unwrap_or_else(|| self.infer_text(pos))
    }

    pub(super) fn infer_text(&mut self, pos: &TrialPosition) -> PlanId {
        let first = self.attempt(pos, Plan::Scalar(Scalar::Text(WORD)));
        if pos.passes(&first) {
            // A URI parser also accepts a plain word, as a relative path.
            let mut takes = |word| self.passes(pos, Plan::Scalar(Scalar::Word(word)));
            let is_uri = !takes("https://example.com/%zz") && takes("https://example.com/%20");
            return self.add_scalar(Scalar::Text(if is_uri { URL } else { WORD }));
        }
        let error_text = pos.error_text(&first);
        let variants = listed_variants(pos, &first);
        let text = if error_text.ends_with("a borrowed string") { Scalar::BorrowedText } else { Scalar::Text };
        let found = self
            .all_passing(pos, variants.into_iter().map(Scalar::Word))
            .or_else(|| self.first_passing(pos, TEXT_FORMATS.iter().map(|format| text(*format))))
            .or_else(|| self.hinted_text(pos, &error_text))
            .or_else(|| self.all_passing(pos, COMMON_WORDS.iter().map(|word| Scalar::Word(word))));
        self.or_refused(found, pos, text(WORD))
    }

    /// Tries each word of an error as a prefix, a suffix, or the whole text.
    fn hinted_text(&mut self, pos: &TrialPosition, error_text: &str) -> Option<PlanId> {
        let hints: Vec<&'static str> = error_words(error_text).into_iter().map(leak_word).collect();
        let affixed = hints.iter().flat_map(|hint| [Scalar::Affixed(hint, ""), Scalar::Affixed("", hint)]);
        self.first_passing(pos, affixed).or_else(|| self.all_passing(pos, hints.iter().map(|hint| Scalar::Word(hint))))
    }

    pub(super) fn infer_integer(&mut self, pos: &TrialPosition, width: IntegerClass) -> PlanId {
        let most = width.max_default() as i64;
        // A visitor may implement only the method that JSON would call, or only one that it would not.
        let mut refusal = TrialResult::default();
        let sign = [Sign::Asked, Sign::Unsigned, Sign::Signed].into_iter().find(|sign| {
            refusal = self.attempt(pos, Plan::Scalar(Scalar::Between(most, most, *sign)));
            pos.passes(&refusal) || !pos.error_text(&refusal).starts_with("invalid type: integer")
        });
        let sign = sign.unwrap_or(Sign::Asked);
        let mut takes = |number| self.passes(pos, Plan::Scalar(Scalar::Between(number, number, sign)));
        if pos.passes(&refusal) && takes(1) && takes(most / 2) {
            return self.add_scalar(Scalar::Integer(width, sign));
        }

        let mut taken: Vec<i64> = Vec::new();
        let mut next = 0;
        while next <= taken.last().unwrap_or(&0) + MAX_GAP && next <= 255 {
            taken.extend(takes(next).then_some(next));
            next += 1;
        }
        let error_text = pos.error_text(&refusal);
        let hinted = error_text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|word| word.parse().ok());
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
        let nodes: Vec<PlanId> =
            ranges.iter().map(|range| self.add_scalar(Scalar::Between(range.0, range.1, sign))).collect();
        let found = (!nodes.is_empty()).then(|| self.one_of(&nodes));
        self.or_refused(found, pos, Scalar::Integer(width, sign))
    }
}

/// A range of positive numbers, if the accepted ones look like samples of a range rather than an enum's values.
fn span(taken: &[i64], takes: &mut dyn FnMut(i64) -> bool) -> Option<(i64, i64)> {
    let least = *taken.iter().find(|number| **number > 0)?;
    let most = *taken.iter().rfind(|number| **number <= least.saturating_mul(100).max(10_000))?;
    let most = if most == least { least.saturating_add(least / 16) } else { most };
    let is_wide = most - least > 2 * MAX_GAP;
    (is_wide && (1..=7).all(|seventh| takes(least + (most - least) / 7 * seventh))).then_some((least, most))
}
