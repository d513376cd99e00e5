//! Follows a plan one step: what to hand the visitor at this place.

use std::any::Any;

use super::super::fault::{Fault, Stage};
use super::super::plan::{Id, Key, Node, Plan};
use super::super::scalar::{self, Scalar, Sign};
use super::{FULL, Sight, Sighting, Source, Want};
use crate::engine::frame::{Ask, Step};
use crate::engine::name::Name;
use crate::engine::seed::hash;
use crate::{Composer, Generate};

/// A value deeper than this is taken to have no end, well before the stack has.
const MAX_DEPTH: u16 = 256;
/// Recursion closes from this depth on, even if its cycle has no type with a name.
const MAX_OPEN_DEPTH: u16 = 64;
/// How often a type with no known value may turn up inside itself.
const MAX_LAPS: u8 = 3;
const MAX_TRIAL_STEPS: u64 = 8000;

/// A visitor's input. For the compound kinds, the source has moved on to the node that says more.
pub(super) enum Feed {
    Unit,
    Bool(bool),
    Integer(i64, Sign),
    Float(f64),
    Char(char),
    Text(String),
    Borrowed(&'static str),
    Bytes(Vec<u8>),
    None,
    Some,
    Newtype,
    Bait,
    Seq,
    Map,
    Variant(&'static Key),
    /// The visitor's very value.
    Given(Box<dyn Any>),
    Fault(Fault),
}

impl<'a> Source<'a> {
    /// Answers a visitor whose value is `sight`.
    pub(super) fn open(&mut self, want: Want, sight: &'static Sight) -> Feed {
        if self.run.configured
            && let Some(value) = self.consult_visitor(sight)
        {
            return Feed::Given(value);
        }
        self.follow(want, sight)
    }

    pub(super) fn follow(&mut self, want: Want, sight: &'static Sight) -> Feed {
        self.run.steps.set(self.run.steps.get() + 1);
        if self.run.watch.is_some() && self.run.steps.get() > MAX_TRIAL_STEPS {
            return Feed::Fault(Fault::new("it is too large to learn".to_owned(), Stage::Final));
        }
        self.depth += 1;
        loop {
            let node = self.node;
            if let Some(fault) = self.enter() {
                return Feed::Fault(fault);
            }
            return match &node.plan {
                Plan::Scalar(scalar) => self.scalar(scalar),
                Plan::Record { .. } => Feed::Map,
                Plan::List { .. } | Plan::Tuple(_) | Plan::Wrapper(_) => Feed::Seq,
                Plan::Option { inner, required } => {
                    if !*required && !self.take(&self.nodes[*inner], self.key ^ self.depth as u64) {
                        return Feed::None;
                    }
                    self.node = &self.nodes[*inner];
                    Feed::Some
                }
                Plan::Newtype(inner) => {
                    self.node = &self.nodes[*inner];
                    Feed::Newtype
                }
                Plan::Variant { key, payload } => {
                    (self.node, self.key) = (&self.nodes[*payload], hash::child(self.key, key.hash));
                    Feed::Variant(key)
                }
                Plan::Same(other) => {
                    self.node = &self.nodes[*other];
                    continue;
                }
                Plan::OneOf(alternatives) if !alternatives.is_empty() => {
                    self.choose(alternatives);
                    continue;
                }
                Plan::Bait => Feed::Bait,
                Plan::Spy { .. } => self.report(want, sight),
                Plan::OneOf(_) => Feed::Fault(Fault::new("it has no variants".to_owned(), Stage::Final)),
                Plan::Pending | Plan::Unknown => match &node.flaw {
                    Some(flaw) => Feed::Fault(Fault::new(flaw.message.clone(), Stage::Fresh)),
                    None => {
                        let mut fault = self.block("what it expects here could not be learned");
                        fault.0.hidden = matches!(want, Want::Any).then(Vec::new);
                        Feed::Fault(fault)
                    }
                },
            };
        }
    }

    fn report(&self, want: Want, sight: &'static Sight) -> Feed {
        self.run.log(|log| _ = log.sighting.get_or_insert(Sighting::Visitor(want, sight)));
        if matches!(want, Want::Any | Want::Map) { Feed::Bait } else { Feed::Fault(Fault::halt()) }
    }

    pub(super) fn block(&self, why: &str) -> Fault {
        self.run.log(|log| log.blocked = true);
        Fault::new(why.to_owned(), Stage::Final)
    }

    /// Closes a type that is met inside itself, and stops one that cannot end.
    fn enter(&mut self) -> Option<Fault> {
        let node = self.node;
        if self.marks & node.mark != 0 {
            (self.budget, self.laps) = (0, self.laps.saturating_add(1));
        }
        if self.depth > MAX_OPEN_DEPTH && node.recurs {
            self.budget = 0;
        }
        self.marks |= node.mark;
        let is_cycle = self.depth > MAX_DEPTH || !node.is_viable() && self.laps > MAX_LAPS;
        if !is_cycle && (node.is_viable() || self.run.watch.is_none()) {
            return None;
        }
        let mut fault = self.block("it has no finite value");
        fault.0.is_cycle = is_cycle;
        Some(fault)
    }

    /// Whether `child` may be chosen, as far as failures go.
    fn may_work(&self, child: &Node, choice: u64) -> bool {
        (child.is_viable() || self.run.configured) && !self.run.avoided.borrow().contains(&(choice | 1))
    }

    /// Whether to fill something optional with `child`. If so, notes the choice.
    pub(super) fn take(&mut self, child: &Node, choice: u64) -> bool {
        if self.fullness == 0 || self.budget == 0 && child.recurs || !self.may_work(child, choice) {
            self.note_untaken();
            return false;
        }
        if self.fullness != FULL {
            self.fullness -= 1;
        }
        self.note_choice(child, choice);
        true
    }

    fn note_choice(&mut self, child: &Node, choice: u64) {
        self.choice = choice | 1;
        if !child.is_viable() {
            self.run.ventured.set(self.choice);
        }
    }

    fn choose(&mut self, alternatives: &'a [Id]) {
        let (nodes, key, ceiling) = (self.nodes, self.key, self.node.rank);
        let closing = self.budget == 0;
        let allowed = |index: usize| {
            let child = &nodes[alternatives[index]];
            let too_tall = child.rank >= ceiling && (self.fullness == 0 || closing && child.recurs);
            !too_tall && self.may_work(child, hash::nth(key, index as u64))
        };
        let mut index = hash::below(key, alternatives.len() as u64) as usize;
        let mut is_free = allowed(index);
        if !is_free {
            let others: Vec<usize> = (0..alternatives.len()).filter(|index| allowed(*index)).collect();
            is_free = !others.is_empty();
            if is_free {
                index = others[hash::below(hash::mix(key), others.len() as u64) as usize];
            }
        }
        self.node = &nodes[alternatives[index]];
        if is_free {
            self.note_choice(self.node, hash::nth(key, index as u64));
        }
        if !matches!(self.node.plan, Plan::Variant { .. }) {
            self.key = hash::nth(key, index as u64);
        }
        self.imprint(index as u64);
        self.note_untaken();
    }

    pub(super) fn imprint(&self, value: u64) {
        self.run.print.set(hash::nth(self.run.print.get(), value));
    }

    /// Makes a default value as the engine would under this name and key.
    fn leaf<T>(&self, make: impl FnOnce(&Composer) -> T) -> T {
        self.c.below(Ask { ty: self.c.ty, name: self.name, key: self.key, step: Step::Inner, walk: self.c.walk }, make)
    }

    fn scalar(&self, scalar: &Scalar) -> Feed {
        let key = self.key;
        // A trial takes nothing from the pools, or one trial would change the next.
        let is_trial = self.run.watch.is_some();
        let feed = match *scalar {
            Scalar::Text(format) => Feed::Text(self.leaf(format)),
            Scalar::Integer(width, sign) if is_trial => Feed::Integer(1 + hash::below(key, width.most()) as i64, sign),
            Scalar::Integer(width, sign) if self.is_refused => {
                Feed::Integer(self.named(Name::ANONYMOUS).leaf(|c| width.draw(c)), sign)
            }
            Scalar::Integer(width, sign) => Feed::Integer(self.leaf(|c| width.draw(c)), sign),
            Scalar::Between(least, most, sign) => {
                Feed::Integer(least + hash::below(key, (most - least) as u64 + 1) as i64, sign)
            }
            Scalar::Nanos => Feed::Integer(self.leaf(Composer::short_millis) as i64 * 1_000_000, Sign::Unsigned),
            Scalar::Bool => Feed::Bool(key >> 63 == 1),
            Scalar::Truth(truth) => Feed::Bool(truth),
            Scalar::Unit => Feed::Unit,
            Scalar::Word(word) => Feed::Borrowed(word),
            Scalar::Float if is_trial => Feed::Float((1 + hash::below(key, 10_000)) as f64 / 4.0),
            Scalar::Float => Feed::Float(self.leaf(f64::generate)),
            Scalar::Fraction => Feed::Float((1 + hash::below(key, 63)) as f64 / 64.0),
            Scalar::Real(real) => Feed::Float(real),
            Scalar::Char => Feed::Char(self.leaf(char::generate)),
            Scalar::BorrowedText(format) => Feed::Borrowed(self.leaf(format).leak()),
            Scalar::Affixed(before, after) => Feed::Text(format!("{before}{}{after}", self.leaf(String::generate))),
            Scalar::Bytes(len) => Feed::Bytes(scalar::bytes(key, len)),
            Scalar::Native(make) => Feed::Given(self.leaf(make)),
        };
        self.imprint(match &feed {
            Feed::Integer(value, _) => *value as u64,
            Feed::Bool(value) => *value as u64,
            Feed::Char(value) => *value as u64,
            Feed::Unit => 0,
            _ if matches!(scalar, Scalar::Word(_)) => 0,
            _ => key,
        });
        feed
    }
}

impl Feed {
    /// The fault for a visitor that cannot take this.
    pub(super) fn into_fault(self) -> Fault {
        if let Feed::Fault(fault) = self {
            return fault;
        }
        let mut fault = Fault::new("it asked for another kind of value than before".to_owned(), Stage::Final);
        fault.0.is_mismatch = true;
        fault
    }
}
