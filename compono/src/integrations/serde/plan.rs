//! What is known about the input that a type accepts: a graph of nodes.

use super::scalar::Scalar;
use crate::engine::name::Name;
use crate::engine::seed::hash;

/// A node's position in its graph.
pub(super) type PlanId = usize;

/// The rank of a node with no known value.
pub(super) const NO_VALUE: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct PlanNode {
    pub(super) plan: Plan,
    /// The height of its smallest value.
    pub(super) height: u32,
    /// Whether it leads into a cycle.
    pub(super) recurs: bool,
    /// The bit by which a recursive type is noticed inside itself, or zero.
    pub(super) cycle_bit: u64,
    /// Why no trial of it succeeded. Its plan is then a best guess, which configuration may yet mend.
    pub(super) rejection: Option<Box<Rejection>>,
}

#[derive(Clone)]
pub(super) struct Rejection {
    pub(super) message: String,
    /// The names down to the leaf, where serde hides its type.
    pub(super) hidden_path: Option<Vec<&'static str>>,
}

#[derive(Clone)]
pub(super) enum Plan {
    /// Still being learned.
    Pending,
    /// Out of the learner's reach. Its type is learned when it turns up.
    Unknown,
    /// Reports what is asked of it: the slot's type or else, and always if `through`, the visitor's wish.
    Observe {
        skip_type: bool,
    },
    /// A value that next to no visitor takes, so that each says what it expects.
    Invalid,
    Same(PlanId),
    Scalar(Scalar),
    Option {
        inner: PlanId,
        required: bool,
    },
    Newtype(PlanId),
    /// A newtype that is given as a sequence of one, which unlike `Newtype` shows the type inside.
    Wrapper(PlanId),
    List {
        item: PlanId,
        required: bool,
        distinct: bool,
    },
    Tuple(Box<[PlanId]>),
    /// A struct, a map, or a struct with a flattened map.
    Record {
        entries: Box<[FieldPlan]>,
        rest: Option<MapPlan>,
    },
    Variant {
        key: &'static SerdeName,
        payload: PlanId,
    },
    OneOf(Box<[PlanId]>),
}

#[derive(Clone, Copy)]
pub(super) struct FieldPlan {
    pub(super) key: &'static SerdeName,
    pub(super) value: PlanId,
    pub(super) required: bool,
}

/// The entries of a map.
#[derive(Clone, Copy)]
pub(super) struct MapPlan {
    pub(super) key: PlanId,
    pub(super) value: PlanId,
    pub(super) required: bool,
}

/// The name of a field or variant.
pub(super) struct SerdeName {
    /// As the type reads it.
    pub(super) text: &'static str,
    pub(super) hash: u64,
    /// As Rust most likely spells it, for values and rules to go by.
    pub(super) name: Name,
    /// Given in place of the text, to find out what that is.
    pub(super) index: Option<u64>,
}

impl SerdeName {
    /// Never freed, so callers keep one for each text.
    pub(super) fn leak(text: &'static str) -> &'static SerdeName {
        let snake = snake_case(text);
        let name = Name::new(if snake == text || snake.is_empty() { text } else { snake.leak() });
        Box::leak(Box::new(SerdeName { text, hash: hash::text(text), name, index: None }))
    }
}

impl PlanNode {
    pub(super) const fn new(plan: Plan, height: u32) -> PlanNode {
        PlanNode { plan, height, recurs: false, cycle_bit: 0, rejection: None }
    }

    pub(super) fn has_value(&self) -> bool {
        self.height != NO_VALUE
    }
}

impl Plan {
    pub(super) fn record(entries: &[FieldPlan]) -> Plan {
        Plan::Record { entries: entries.into(), rest: None }
    }

    /// Calls `each` with every child, and whether a value needs it.
    pub(super) fn children(&mut self, each: &mut dyn FnMut(&mut PlanId, bool)) {
        match self {
            Plan::Pending | Plan::Unknown | Plan::Observe { .. } | Plan::Invalid | Plan::Scalar(_) => {}
            Plan::Same(child) | Plan::Newtype(child) | Plan::Wrapper(child) | Plan::Variant { payload: child, .. } => {
                each(child, true)
            }
            Plan::Option { inner: child, required } | Plan::List { item: child, required, .. } => {
                each(child, *required);
            }
            Plan::Tuple(children) | Plan::OneOf(children) => children.iter_mut().for_each(|child| each(child, true)),
            Plan::Record { entries, rest } => {
                for entry in entries {
                    each(&mut entry.value, entry.required);
                }
                if let Some(rest) = rest {
                    each(&mut rest.key, rest.required);
                    each(&mut rest.value, rest.required);
                }
            }
        }
    }

    /// The height of its smallest value, given those of `nodes`.
    pub(super) fn height(&mut self, nodes: &[PlanNode]) -> u32 {
        let (mut least, mut most) = (NO_VALUE, 0);
        self.children(&mut |child, needed| {
            if needed {
                (least, most) = (least.min(nodes[*child].height), most.max(nodes[*child].height));
            }
        });
        match self {
            Plan::Pending => NO_VALUE,
            Plan::Same(_) => most,
            Plan::OneOf(_) => least.saturating_add(1),
            _ => most.saturating_add(1),
        }
    }
}

/// `userId`, `User-ID` and `$user_id` as `user_id`.
pub(super) fn snake_case(text: &str) -> String {
    let bytes = text.as_bytes();
    if bytes.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
        return text.to_owned();
    }
    let mut snake = String::with_capacity(text.len() + 4);
    let mut previous = '_';
    for (at, letter) in text.char_indices() {
        let ends_acronym = || matches!(bytes[at + 1..], [b'a'..=b'z', _, ..] | [b'a'..=b'r' | b't'..=b'z']);
        let starts_word = letter.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || ends_acronym());
        if (starts_word || !letter.is_alphanumeric()) && !snake.is_empty() && !snake.ends_with('_') {
            snake.push('_');
        }
        if letter.is_alphanumeric() {
            snake.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    snake
}
