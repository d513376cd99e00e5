//! Follows a plan by one step, to decide what a visitor is given.

use std::any::Any;

use super::{DeTypeInfo, Observation, UNLIMITED, ValueDeserializer, VisitorRequest};
use crate::Generate;
use crate::compose::recursion::RecursionBudget;
use crate::compose::{Node, Step, size_limit};
use crate::describe::{Name, Type};
use crate::seed::{Key, hash};
use crate::serde::de_error::{DeError, Recovery};
use crate::serde::plan::{Plan, PlanId, PlanNode, SerdeName};
use crate::serde::scalar::{self, Scalar, Sign};
use crate::values::time::short_millis;
use crate::values::wide::Wide;

/// A value deeper than this is reported as endless, well before the stack overflows.
const MAX_DEPTH: u16 = 256;
/// Recursion ends from this depth on, even if no node of its cycle has a cycle bit.
const MAX_OPEN_DEPTH: u16 = 64;
/// How often a type with no known value may turn up inside itself.
const MAX_REENTRIES: u8 = 3;
const MAX_TRIAL_STEPS: u64 = 8000;

/// What a visitor is given. For the compound kinds, the deserializer's node describes the contents.
pub(super) enum VisitorInput {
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
    Invalid,
    Seq,
    Map,
    Variant(&'static SerdeName),
    /// The finished value, from configuration or the core. The visitor is not called.
    Given(Box<dyn Any>),
    Error(DeError),
}

impl<'a> ValueDeserializer<'a> {
    /// The input for a visitor whose value has the type `info`: a configured value, or else what the plan says.
    pub(super) fn input_for(&mut self, request: VisitorRequest, info: &'static DeTypeInfo) -> VisitorInput {
        if self.generation.configured
            && let Some(value) = self.configured_for_visitor(info)
        {
            return VisitorInput::Given(value);
        }
        self.follow_plan(request, info)
    }

    pub(super) fn follow_plan(&mut self, request: VisitorRequest, info: &'static DeTypeInfo) -> VisitorInput {
        self.generation.steps.set(self.generation.steps.get() + 1);
        if self.generation.trial.is_some() && self.generation.steps.get() > MAX_TRIAL_STEPS {
            return VisitorInput::Error(DeError::new("it is too large to learn".to_owned(), Recovery::GiveUp));
        }
        if self.generation.trial.is_none() && size_limit::is_exceeded_by(self.request, 1) {
            return VisitorInput::Error(DeError::new("it is too large".to_owned(), Recovery::GiveUp));
        }
        self.depth += 1;
        loop {
            let node = self.node;
            if let Some(error) = self.check_recursion() {
                return VisitorInput::Error(error);
            }
            return match &node.plan {
                // A type that refused the default letters was taken to want text.
                Plan::Scalar(_) if matches!(request, VisitorRequest::Char) && self.wide != Wide::NONE => {
                    self.scalar(&Scalar::Char)
                }
                Plan::Scalar(scalar) => self.scalar(scalar),
                Plan::Record { .. } => VisitorInput::Map,
                Plan::List { .. } | Plan::Tuple(_) | Plan::Wrapper(_) => VisitorInput::Seq,
                Plan::Option { inner, required } => {
                    if !*required && !self.fills_optional(&self.nodes[*inner], self.key.salted(self.depth as u64)) {
                        return VisitorInput::None;
                    }
                    self.node = &self.nodes[*inner];
                    VisitorInput::Some
                }
                Plan::Newtype(inner) => {
                    self.node = &self.nodes[*inner];
                    VisitorInput::Newtype
                }
                Plan::Variant { key, payload } => {
                    (self.node, self.key) = (&self.nodes[*payload], self.key.child(key.hash));
                    VisitorInput::Variant(key)
                }
                Plan::Same(other) => {
                    self.node = &self.nodes[*other];
                    continue;
                }
                Plan::OneOf(alternatives) if !alternatives.is_empty() => {
                    self.choose(alternatives);
                    continue;
                }
                Plan::Invalid => VisitorInput::Invalid,
                Plan::Observe { .. } => self.observe(request, info),
                Plan::OneOf(_) => VisitorInput::Error(DeError::new("it has no variants".to_owned(), Recovery::GiveUp)),
                Plan::Pending | Plan::Unknown => match &node.rejection {
                    Some(rejection) => VisitorInput::Error(DeError::new(rejection.message.clone(), Recovery::Redraw)),
                    None => {
                        let mut error = self.block("what it expects here could not be learned");
                        error.0.hidden_path = matches!(request, VisitorRequest::Any).then(Vec::new);
                        VisitorInput::Error(error)
                    }
                },
            };
        }
    }

    fn observe(&self, request: VisitorRequest, info: &'static DeTypeInfo) -> VisitorInput {
        self.generation.log(|log| _ = log.observed.get_or_insert(Observation::Visitor(request, info)));
        if matches!(request, VisitorRequest::Any | VisitorRequest::Map) {
            VisitorInput::Invalid
        } else {
            VisitorInput::Error(DeError::end_trial())
        }
    }

    pub(super) fn block(&self, why: &str) -> DeError {
        self.generation.log(|log| log.blocked = true);
        DeError::new(why.to_owned(), Recovery::GiveUp)
    }

    /// Ends recursion in a type that is met inside itself. Returns an error if the value cannot end.
    fn check_recursion(&mut self) -> Option<DeError> {
        let node = self.node;
        if self.cycle_bits & node.cycle_bit != 0 {
            (self.budget, self.reentries) = (RecursionBudget::SPENT, self.reentries.saturating_add(1));
        }
        if self.depth > MAX_OPEN_DEPTH && node.recurs {
            self.budget = RecursionBudget::SPENT;
        }
        self.cycle_bits |= node.cycle_bit;
        let is_cycle = self.depth > MAX_DEPTH || !node.has_value() && self.reentries > MAX_REENTRIES;
        if !is_cycle && (node.has_value() || self.generation.trial.is_none()) {
            return None;
        }
        let mut error = self.block("it has no finite value");
        error.0.is_cycle = is_cycle;
        Some(error)
    }

    /// Whether `child` can have a value, and has not been ruled out by an earlier failure.
    fn may_work(&self, child: &PlanNode, choice: Key) -> bool {
        (child.has_value() || self.generation.configured)
            && !self.generation.avoided.borrow().contains(&(choice.bits() | 1))
    }

    /// Whether to fill something optional with `child`. If so, notes the choice.
    pub(super) fn fills_optional(&mut self, child: &PlanNode, choice: Key) -> bool {
        if self.optional_depth == 0
            || self.budget == RecursionBudget::SPENT && child.recurs
            || !self.may_work(child, choice)
        {
            self.note_skipped_parts();
            return false;
        }
        if self.optional_depth != UNLIMITED {
            self.optional_depth -= 1;
        }
        self.note_choice(child, choice);
        true
    }

    fn note_choice(&mut self, child: &PlanNode, choice: Key) {
        self.choice = choice.bits() | 1;
        if !child.has_value() {
            self.generation.unproven_choice.set(self.choice);
        }
    }

    fn choose(&mut self, alternatives: &'a [PlanId]) {
        let (nodes, key, ceiling) = (self.nodes, self.key, self.node.height);
        let must_end = self.budget == RecursionBudget::SPENT;
        let allowed = |index: usize| {
            let child = &nodes[alternatives[index]];
            let too_tall = child.height >= ceiling && (self.optional_depth == 0 || must_end && child.recurs);
            !too_tall && self.may_work(child, key.nth(index as u64))
        };
        let mut index = key.below(alternatives.len() as u64) as usize;
        let mut is_free = allowed(index);
        if !is_free {
            let others: Vec<usize> = (0..alternatives.len()).filter(|index| allowed(*index)).collect();
            is_free = !others.is_empty();
            if is_free {
                index = others[key.mixed().below(others.len() as u64) as usize];
            }
        }
        self.node = &nodes[alternatives[index]];
        if is_free {
            self.note_choice(self.node, key.nth(index as u64));
        }
        if !matches!(self.node.plan, Plan::Variant { .. }) {
            self.key = key.nth(index as u64);
        }
        self.add_to_fingerprint(index as u64);
        self.note_skipped_parts();
    }

    pub(super) fn add_to_fingerprint(&self, value: u64) {
        self.generation.fingerprint.set(hash::nth(self.generation.fingerprint.get(), value));
    }

    /// Makes a default value as the core would under this name and key.
    fn leaf<T>(&self, make: impl FnOnce(&Node<'_>) -> T) -> T {
        make(&self.child_request(self.request.ty, Step::Inner))
    }

    /// A request to the core, with this part's name, key and widening.
    pub(super) fn child_request(&self, ty: &'static Type, step: Step) -> Node<'a> {
        let mut request = self.request.child(ty, self.name, self.key, step);
        (request.widening, request.wide) = (self.widening, self.wide);
        request
    }

    fn scalar(&self, scalar: &Scalar) -> VisitorInput {
        let key = self.key;
        // A trial takes nothing from the core's pools of numbers, or one trial would change the next.
        let is_trial = self.generation.trial.is_some();
        let input = match *scalar {
            Scalar::Text(format) => VisitorInput::Text(self.leaf(format)),
            Scalar::Integer(width, sign) if is_trial => {
                VisitorInput::Integer(1 + key.below(width.max_default()) as i64, sign)
            }
            Scalar::Integer(width, sign) if self.is_refused => {
                VisitorInput::Integer(self.named(Name::ANONYMOUS).leaf(|node| width.default_value(node)), sign)
            }
            Scalar::Integer(width, sign) => VisitorInput::Integer(self.leaf(|node| width.default_value(node)), sign),
            Scalar::Between(least, most, sign) => {
                VisitorInput::Integer(least + key.below((most - least) as u64 + 1) as i64, sign)
            }
            Scalar::Nanos => VisitorInput::Integer(self.leaf(short_millis) as i64 * 1_000_000, Sign::Unsigned),
            Scalar::Bool => VisitorInput::Bool(key.coin()),
            Scalar::FixedBool(truth) => VisitorInput::Bool(truth),
            Scalar::Unit => VisitorInput::Unit,
            Scalar::Word(word) => VisitorInput::Borrowed(word),
            Scalar::Float if is_trial => VisitorInput::Float((1 + key.below(10_000)) as f64 / 4.0),
            Scalar::Float => VisitorInput::Float(self.leaf(f64::__make)),
            Scalar::Fraction => VisitorInput::Float((1 + key.below(63)) as f64 / 64.0),
            Scalar::FixedFloat(real) => VisitorInput::Float(real),
            Scalar::Char => VisitorInput::Char(self.leaf(char::__make)),
            Scalar::BorrowedText(format) => VisitorInput::Borrowed(self.leaf(format).leak()),
            Scalar::Affixed(before, after) => {
                VisitorInput::Text(format!("{before}{}{after}", self.leaf(String::__make)))
            }
            Scalar::Bytes(len) => VisitorInput::Bytes(scalar::bytes(key, len)),
            Scalar::Native(make) => VisitorInput::Given(self.leaf(make)),
        };
        self.add_to_fingerprint(match &input {
            VisitorInput::Integer(value, _) => *value as u64,
            VisitorInput::Bool(value) => *value as u64,
            VisitorInput::Char(value) => *value as u64,
            VisitorInput::Unit => 0,
            _ if matches!(scalar, Scalar::Word(_)) => 0,
            _ => key.bits(),
        });
        input
    }
}

impl VisitorInput {
    /// The error for a visitor that cannot take this input.
    pub(super) fn into_error(self) -> DeError {
        if let VisitorInput::Error(error) = self {
            return error;
        }
        let mut error = DeError::new("it asked for another kind of value than before".to_owned(), Recovery::GiveUp);
        error.0.is_mismatch = true;
        error
    }
}
