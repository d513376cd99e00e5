//! The nodes of a plan, which describes the input that a type accepts. A record is anything that is given as keys and
//! values: a struct, a map, or a struct with a flattened map.

use super::scalar::Scalar;
pub(super) use crate::compose::recursion::INFINITE;
use crate::describe::Name;
use crate::seed::hash;

/// A node's index in its list of nodes.
pub(super) type PlanId = usize;

#[derive(Clone)]
pub(super) struct PlanNode {
    pub(super) plan: Plan,
    /// How deeply its smallest value is nested. Recursion ends by choosing lower nodes.
    pub(super) height: u32,
    /// Whether it leads into a cycle.
    pub(super) recurs: bool,
    /// Identifies a recursive type, so that generation notices it inside itself. Zero for other nodes.
    pub(super) cycle_bit: u64,
    /// Set if no trial of it succeeded. Its plan is then a best guess, which may work with configured values.
    pub(super) rejection: Option<Box<Rejection>>,
}

#[derive(Clone)]
pub(super) struct Rejection {
    pub(super) message: String,
    /// The field names down to the refused value, if serde buffers it and so hides its type.
    pub(super) hidden_path: Option<Vec<&'static str>>,
}

#[derive(Clone)]
pub(super) enum Plan {
    /// Still being inferred.
    Pending,
    /// Inference did not get this far. Its type is inferred when generation reaches it.
    Unknown,
    /// For trials: records the type that is asked for here or, failing that or if `skip_type`, the visitor's request.
    Observe {
        skip_type: bool,
    },
    /// For trials: a value that almost no visitor accepts, so that each one's error says what it expects.
    Invalid,
    Same(PlanId),
    Scalar(Scalar),
    Option {
        inner: PlanId,
        required: bool,
    },
    Newtype(PlanId),
    /// A newtype that is given as a sequence of one item. Unlike `Newtype`, that makes serde name the inner type.
    Wrapper(PlanId),
    List {
        item: PlanId,
        required: bool,
        distinct: bool,
    },
    Tuple(Box<[PlanId]>),
    /// Fixed fields, then any number of map entries.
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
    /// In snake case, as Rust most likely spells it. Default values and rules use this.
    pub(super) name: Name,
    /// A field index to give instead of the text, in trials that look for the field's name.
    pub(super) index: Option<u64>,
}

impl SerdeName {
    /// The result is never freed, so callers cache one for each text.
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
        self.height != INFINITE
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
        let (mut least, mut most) = (INFINITE, 0);
        self.children(&mut |child, needed| {
            if needed {
                (least, most) = (least.min(nodes[*child].height), most.max(nodes[*child].height));
            }
        });
        match self {
            Plan::Pending => INFINITE,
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
