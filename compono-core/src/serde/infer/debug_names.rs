//! Reads field names from `Debug` text. A struct with `flatten` neither lists its fields nor takes them by index, so
//! this is the only way to find the optional ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use super::trial::SAMPLE_NAME;
use super::{Inferrer, unique};
use crate::context::panics;
use crate::seed::Key;
use crate::serde::de_error::leak_word;
use crate::serde::generate::{Generation, ValueDeserializer};
use crate::serde::plan::PlanId;
use crate::serde::type_plan::{DebugFn, TypePlan};

/// Sampling stops after this many values, or this many steps.
const SAMPLES: u64 = 10;
const STEPS: u64 = 500;
const MAX_TEXT: usize = 256 << 10;
/// How many structs and variants may lie between a field and the struct that it is flattened into.
const LEVELS: usize = 4;

/// The fields that were seen empty. Ordered, as `Debug` may show a map in any order.
#[derive(Default)]
pub(super) struct DebugNames {
    by_owner: BTreeMap<String, BTreeSet<String>>,
    /// The keys that each field may be serialized as.
    spellings: BTreeMap<String, Vec<&'static str>>,
}

struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_TEXT { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Inferrer {
    pub(super) fn collect_debug_names(&mut self, root: PlanId, show: DebugFn, debug_names: &mut DebugNames) {
        let type_plan = self.type_plan(root);
        let generation = Generation::for_trial();
        for _ in 0..SAMPLES {
            let request = self.c.node();
            let mut de =
                ValueDeserializer::new(&generation, &request, &type_plan.nodes, TypePlan::ROOT).named(SAMPLE_NAME);
            de.key = Key::new(self.steps).nth(generation.steps.get());
            let mut text = BoundedText(String::new());
            let mut is_whole = false;
            let _ = panics::quietly(|| show(de, &mut |value| is_whole = write!(text, "{value:?}").is_ok()));
            if is_whole {
                debug_names.read(&text.0);
            }
            if generation.steps.get() > STEPS {
                break;
            }
        }
        self.steps += 2 * generation.steps.get() + type_plan.nodes.len() as u64;
    }
}

impl DebugNames {
    fn read(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut owners: Vec<&str> = Vec::new();
        let (mut at, mut word) = (0, 0..0);
        while at < bytes.len() {
            match bytes[at] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' if word.end == at => word.end += 1,
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => word = at..at + 1,
                b'{' | b'(' if word.end + 1 >= at => {
                    let owner = &text[word.start..word.end];
                    if bytes[at] == b'{' && !self.by_owner.contains_key(owner) {
                        self.by_owner.insert(owner.to_owned(), BTreeSet::new());
                    }
                    owners.push(owner);
                }
                // What is inside a collection or option is not flattened into the struct around it.
                b'{' | b'(' | b'[' => owners.push(""),
                b'}' | b')' | b']' => _ = owners.pop(),
                b':' if word.end == at && is_empty(&bytes[at + 1..]) => self.note(&text[word.start..word.end], &owners),
                _ => {}
            }
            at += 1;
        }
    }

    fn note(&mut self, field: &str, owners: &[&str]) {
        for owner in owners.iter().rev().take(LEVELS).take_while(|owner| !matches!(**owner, "" | "Some")) {
            if let Some(fields) = self.by_owner.get_mut(*owner)
                && !fields.contains(field)
            {
                fields.insert(field.to_owned());
                self.spellings.entry(field.to_owned()).or_insert_with(|| spellings(field));
            }
        }
    }

    /// The keys, other than those `tried`, that a record with these expectations may have.
    pub(super) fn names_for(&self, expectations: &[&str], tried: &[&str]) -> Vec<&'static str> {
        let owners = expectations.iter().filter_map(|text| self.by_owner.get(text.rsplit([' ', ':']).next()?));
        let mut fields: Vec<&String> = owners.flatten().collect();
        // An enum's name does not show in its `Debug` text.
        if expectations.iter().all(|text| !text.starts_with("struct ")) {
            fields = self.spellings.keys().collect();
        }
        unique(
            fields.into_iter().flat_map(|field| &self.spellings[field]).copied().filter(|name| !tried.contains(name)),
        )
    }
}

/// Whether the value that follows a field's colon is what a missing field defaults to.
fn is_empty(rest: &[u8]) -> bool {
    match rest {
        [b' ', b'N', b'o', b'n', b'e', ..] | [b' ', b'[', b']', ..] | [b' ', b'{', b'}', ..] => true,
        [b' ', b'"', b'"', ..] | [b' ', b'f', b'a', b'l', b's', b'e', ..] | [b' ', b'0', b',' | b' ', ..] => true,
        // A newtype around such a default.
        [b' ', b'A'..=b'Z', tail @ ..] => match tail.iter().position(|byte| !byte.is_ascii_alphanumeric()) {
            Some(end) => matches!(tail[end..], [b'(', b'[', b']', ..] | [b'(', b'{', b'}', ..]),
            None => false,
        },
        _ => false,
    }
}

/// A field's name under serde's most used renamings.
fn spellings(field: &str) -> Vec<&'static str> {
    let snake = match field.trim_matches('_') {
        "ty" | "typ" => "type",
        other => other,
    };
    let pascal: String =
        snake.split('_').filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let camel = pascal.get(..1).map(|initial| initial.to_lowercase() + &pascal[1..]).unwrap_or_default();
    let mut spellings = vec![snake.to_owned(), camel, snake.replace('_', "-"), pascal];
    spellings.dedup();
    spellings.iter().map(|spelling| leak_word(spelling)).collect()
}
