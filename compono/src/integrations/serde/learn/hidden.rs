//! Learns a value that is asked for as "anything": mostly one that serde buffers and reads later, as under
//! `flatten` and in untagged and internally tagged enums. Each visitor that then refuses bait says what it
//! expects.

use std::rc::Rc;

use super::super::fault::{Clue, REAL_BAIT};
use super::super::formats::WORD;
use super::super::plan::{Entry, Id, Plan};
use super::super::scalar::{Scalar, Sign, Width};
use super::super::supply::{Sight, Sighting, Want};
use super::leaves::listed_variants;
use super::listed::wanted_variants;
use super::place::Place;
use super::{Learner, Subject};

/// How deep an input may be, in case a hidden type recurs without being recognised.
const MAX_DEPTH: usize = 24;

/// Turns what a visitor says it expects, in serde's wording, into a request that has no name or length.
/// `None` is a hand-written visitor's own wording.
fn parse_expectation(text: &str) -> Option<Want> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    Some(match text {
        "a boolean" => Want::Bool,
        "f32" | "f64" => Want::Float,
        "a character" => Want::Char,
        "a string" | "a borrowed string" | "path string" => Want::Text,
        "a sequence" => Want::Seq,
        "a map" => Want::Map,
        "string or map" | "variant identifier" => Want::Enum("", &[]),
        "unit" => Want::Unit,
        _ if starts(&["unit struct ", "unit variant "]) => Want::Unit,
        _ if starts(&["enum ", "variant of enum "]) => Want::Enum("", &[]),
        _ if starts(&["struct ", "internally tagged enum ", "adjacently tagged enum "]) => Want::Struct("", &[]),
        _ if starts(&["a tuple of size ", "an array of length ", "tuple struct ", "tuple variant "]) => Want::Tuple(0),
        _ if starts(&["any "]) => Want::Any,
        _ => Want::Integer(Width::named(text)?),
    })
}

/// What identifies a hidden type: all that was said from the first refusal of bait to just after the last,
/// where an untagged enum gives its name.
fn signature(clues: &[Clue]) -> Option<String> {
    let is_refusal = |clue: &Clue| matches!(clue, Clue::Expects(_));
    let (first, last) = (clues.iter().position(is_refusal)?, clues.iter().rposition(is_refusal)?);
    let (mut signature, mut is_named) = (String::new(), false);
    for clue in &clues[first..clues.len().min(last + 2)] {
        match clue {
            Clue::Expects(text) => {
                is_named |= matches!(parse_expectation(text), Some(Want::Struct(..)) | None);
                is_named |= text.starts_with("tuple ");
                signature += text;
            }
            // With one refusal, the enum that is named may be one further out.
            Clue::Other(text) if first != last && text.contains("untagged enum") => {
                is_named = true;
                signature += text;
            }
            _ => {}
        }
        signature.push('\n');
    }
    is_named.then(|| signature.trim_end().to_owned())
}

impl Learner {
    pub(super) fn hidden(&mut self, place: &Place) -> Id {
        if place.depth() > MAX_DEPTH || self.allowance == 0 {
            return self.flawed(Plan::Scalar(Scalar::Unit), "it is too large to learn");
        }
        // A type that is being learned in another place may accept more on its own.
        let is_pending = |subject: &Subject| {
            self.subjects.get(subject).is_some_and(|node| matches!(self.nodes[*node].plan, Plan::Pending))
        };
        match signature(&place.baseline.clues)
            .map(Subject::Expectation)
            .filter(|subject| place.depth() > 0 || !is_pending(subject))
        {
            Some(subject) => self.reuse_or(place, subject, &mut |learner| learner.expected(place)),
            None => self.expected(place),
        }
    }

    fn expected(&mut self, place: &Place) -> Id {
        let (mut found, mut tried) = (Vec::new(), Vec::new());
        let texts = place.baseline.expectations();
        for text in &texts {
            let Some(want) = parse_expectation(text) else {
                found.push(self.blindly(place, text));
                continue;
            };
            if tried.contains(&want) {
                continue;
            }
            tried.push(want);
            let node = match want {
                Want::Unit => self.vetted(place, Plan::Scalar(Scalar::Unit)),
                Want::Bool => self.boolean(place),
                Want::Integer(width) => self.integer(place, width),
                Want::Float => self.float(place),
                Want::Char => self.character(place),
                Want::Text => self.text(place),
                Want::Seq => self.list(place, None),
                Want::Tuple(_) => self.tuple(place, None),
                Want::Map => self.map(place),
                Want::Struct(..) if *text == "struct Duration" => self.duration(place),
                Want::Struct(..) => self.search(place, &[]),
                Want::Enum(..) => self.hidden_variants(place),
                _ => self.anything(place),
            };
            found.push(node);
        }
        if texts.is_empty() {
            found.push(self.anything(place));
        }
        self.viable_among(place, &found)
    }

    /// The viable ones of `nodes`, or those that may yet be, or else the most telling failure.
    fn viable_among(&mut self, place: &Place, nodes: &[Id]) -> Id {
        let hopeful: Vec<Id> = nodes.iter().copied().filter(|node| self.flaw(*node).is_none()).collect();
        if !hopeful.is_empty() {
            return self.one_of(&hopeful);
        }
        let has_path = |node: &&Id| self.flaw(**node).is_some_and(|flaw| flaw.hidden.is_some());
        match nodes.iter().find(has_path).or(nodes.first()) {
            Some(&node) => {
                let node = self.resolved(node);
                let is_buffered = place.baseline.clues.iter().any(|clue| matches!(clue, Clue::Other(_)));
                if let Some(flaw) = self.nodes[node].flaw.as_mut().filter(|_| is_buffered) {
                    flaw.hidden.get_or_insert_default();
                }
                node
            }
            None => self.text(place),
        }
    }

    fn anything(&mut self, place: &Place) -> Id {
        let text = Plan::Scalar(Scalar::Text(WORD));
        if self.passes(place, text.clone()) {
            let node = self.add(text);
            self.lenient.push(node);
            return node;
        }
        match place.reread || place.baseline.expectations().is_empty() {
            true => self.blindly(place, ""),
            false => self.reread(place),
        }
    }

    /// Learns what is read from a JSON-like value, whose own visitor stops the usual bait.
    pub(super) fn reread(&mut self, place: &Place) -> Id {
        let mut inner = place.clone();
        inner.reread = true;
        self.probe_reread(&mut inner);
        match inner.baseline.expectations().is_empty() && place.passes(&inner.baseline) {
            true => self.text(place),
            false => self.hidden(&inner),
        }
    }

    pub(super) fn probe_reread(&mut self, place: &mut Place) {
        let mut outcome = self.run(place, Plan::Scalar(Scalar::Real(REAL_BAIT)), 0, 0);
        if outcome.expectations().is_empty() {
            outcome = self.run(place, Plan::Scalar(Scalar::Truth(true)), 0, 0);
        }
        outcome.sighting = Some(Sighting::Visitor(Want::Any, const { &Sight::new::<()>() }));
        place.baseline = Rc::new(outcome);
    }

    /// Offers each kind of value to a visitor that describes what it `expects` in its own words.
    fn blindly(&mut self, place: &Place, expects: &str) -> Id {
        let lower = expects.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let takes_kind = |learner: &mut Learner, plan| {
            let outcome = learner.attempt(place, plan);
            let is_refusal = |clue: &Clue| match clue {
                Clue::Other(text) => text.starts_with("invalid type: ") && text.ends_with(expects),
                Clue::Expects(text) => text.ends_with(expects),
                _ => false,
            };
            match expects {
                "" => {
                    place.passes(&outcome)
                        || outcome.clues != place.baseline.clues && !outcome.clues.iter().any(is_refusal)
                }
                _ => !outcome.clues.iter().any(is_refusal) && learner.allowance > 0,
            }
        };
        let mut found = Vec::new();
        if takes_kind(self, Plan::Scalar(Scalar::Text(WORD))) {
            found.push(self.text(place));
        }
        if [Sign::Unsigned, Sign::Signed]
            .into_iter()
            .any(|sign| takes_kind(self, Plan::Scalar(Scalar::Between(1, 1, sign))))
        {
            found.push(self.integer(place, Width::Bits64));
        } else if takes_kind(self, Plan::Scalar(Scalar::Real(0.5))) {
            found.push(self.float(place));
        }
        if takes_kind(self, Plan::Scalar(Scalar::Truth(false))) {
            found.push(self.boolean(place));
        }
        let has_value = |learner: &Learner, found: &[Id]| found.iter().any(|node| learner.nodes[*node].is_viable());
        if (!has_value(self, &found) || mentions(&["map", "struct", "object", "table"]))
            && takes_kind(self, Plan::record(&[]))
        {
            found.push(self.mapping(place));
        }
        if (!has_value(self, &found) || mentions(&["seq", "list", "array"])) && takes_kind(self, Plan::Tuple([].into()))
        {
            found.push(self.list(place, None));
        }
        if !has_value(self, &found) {
            let last_resorts = [Scalar::Unit, Scalar::Bytes(16)];
            let accepted = last_resorts.into_iter().find(|scalar| self.passes(place, Plan::Scalar(*scalar)));
            found.extend(accepted.map(|scalar| self.scalar(scalar)));
        }
        self.viable_among(place, &found)
    }

    /// Learns a tag, or an enum whose variant is a word or the one key of a map.
    fn hidden_variants(&mut self, place: &Place) -> Id {
        let refusal = self.attempt(place, Plan::Scalar(Scalar::Text(WORD)));
        let names = listed_variants(place, &refusal);
        if names.is_empty() {
            return self.unlisted_variants(place);
        }
        let subject = Subject::Expectation(names.join("\n"));
        self.reuse_or(place, subject, &mut |learner| {
            let mut variants = Vec::new();
            for name in wanted_variants(&names) {
                let word = Plan::Scalar(Scalar::Word(name));
                if learner.passes(place, word.clone()) {
                    variants.push(learner.add(word));
                    continue;
                }
                let entry = learner.entry(name, 0);
                let with = |value| Plan::record(&[Entry { value, ..entry }]);
                let mut payload = learner.within(place, &with);
                learner.probe(&mut payload);
                if payload.is_read() {
                    let value = learner.answer(&payload);
                    variants.push(learner.add(with(value)));
                }
            }
            learner.viable_among(place, &variants)
        })
    }

    /// An enum with `#[serde(other)]` lists nothing, but takes its variants by index.
    fn unlisted_variants(&mut self, place: &Place) -> Id {
        if !place.baseline.expectations().contains(&"variant identifier") {
            return self.text(place);
        }
        let index = |index| Plan::Scalar(Scalar::Between(index, index, Sign::Unsigned));
        let indices: Vec<Id> = (0..16).map(|at| self.add(index(at))).collect();
        let passing: Vec<Id> = indices.into_iter().filter(|node| self.passes(place, Plan::Same(*node))).collect();
        if passing.is_empty() { self.text(place) } else { self.one_of(&passing) }
    }
}
