//! A double's rules and history. Entries are only ever added, and stay where they are until the book drops, so
//! the user's code can read them while no lock is held.

#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::AtomicUsize;

use super::arena::Arena;
use super::arguments::Argument;
use super::held::{Copier, HeldValue};
use super::small::Portable;
use super::spin::SpinLock;

/// For how many calls a double keeps the arguments, unless told otherwise. It counts them all.
const KEPT_CALLS: usize = 100_000;
/// How many methods need no allocation.
const FIRST_METHODS: usize = 6;

pub(super) struct Book(SpinLock<Pages>);

struct Pages {
    strict: bool,
    keep: usize,
    calls: usize,
    any_unkept: bool,
    first_methods: [Method; FIRST_METHODS],
    later_methods: Option<Vec<Method>>,
    last_rule: Option<*mut Answer>,
    last_record: Option<*mut Record>,
    arena: Arena,
}

// SAFETY: the pointers own entries, and all else that those hold is `Send + Sync`.
unsafe impl Send for Pages {}

#[derive(Clone, Copy)]
struct Method {
    calls: usize,
    latest: Option<*mut Answer>,
}

const UNUSED: Method = Method { calls: 0, latest: None };

/// One rule. Each closure is a `Box<dyn Fn(..)>` of the method's signature.
pub(super) struct Answer {
    pub(super) condition: Option<Portable>,
    pub(super) action: Action,
    /// Of the same method.
    earlier: Option<*mut Answer>,
    /// Of any method.
    previous: Option<*mut Answer>,
}

pub(super) enum Action {
    Value(HeldValue, Copier),
    /// Each in turn, and then the last again.
    Values(Vec<HeldValue>, AtomicUsize, Copier),
    Closure(Portable),
}

impl Answer {
    pub(super) fn earlier(&self) -> Option<&Answer> {
        // SAFETY: it is in the same book, which `self` is borrowed from.
        self.earlier.map(|earlier| unsafe { &*earlier })
    }
}

/// A call that was made.
pub(super) struct Record<Arguments: ?Sized = [Argument]> {
    pub(super) label: &'static str,
    previous: Option<*mut Record>,
    pub(super) arguments: Arguments,
}

/// How things stood when a call began.
pub(super) struct Opening<'a> {
    /// How many calls of this method came before.
    pub(super) ordinal: usize,
    pub(super) rule: Option<&'a Answer>,
    pub(super) keeps: bool,
    pub(super) strict: bool,
}

impl Pages {
    #[inline(always)]
    fn method(&mut self, number: usize) -> &mut Method {
        if number < FIRST_METHODS { &mut self.first_methods[number] } else { self.later_method(number - FIRST_METHODS) }
    }

    fn later_method(&mut self, index: usize) -> &mut Method {
        let methods = self.later_methods.get_or_insert_default();
        while methods.len() <= index {
            methods.push(UNUSED);
        }
        &mut methods[index]
    }
}

impl Book {
    #[allow(clippy::declare_interior_mutable_const, reason = "each use is meant to be a new book")]
    pub(super) const EMPTY: Book = Book(SpinLock::new(Pages {
        strict: false,
        keep: KEPT_CALLS,
        calls: 0,
        any_unkept: false,
        first_methods: [UNUSED; FIRST_METHODS],
        later_methods: None,
        last_rule: None,
        last_record: None,
        arena: Arena::EMPTY,
    }));

    pub(super) fn make_strict(&self) {
        self.0.lock().strict = true;
    }

    pub(super) fn keep_calls(&self, count: usize) {
        self.0.lock().keep = count;
    }

    #[inline]
    pub(super) fn add_rule(&self, method: usize, condition: Option<Portable>, action: Action) {
        let pages = &mut *self.0.lock();
        let (answer, previous) = (pages.arena.room::<Answer>(), pages.last_rule);
        let method = pages.method(method);
        // SAFETY: the room is new, and fits.
        unsafe { ptr::write(answer, Answer { condition, action, earlier: method.latest, previous }) };
        method.latest = Some(answer);
        pages.last_rule = Some(answer);
    }

    #[inline]
    pub(super) fn count_call(&self, method: usize) -> Opening<'_> {
        let pages = &mut *self.0.lock();
        let method = pages.method(method);
        let Method { calls: ordinal, latest } = *method;
        method.calls += 1;
        pages.calls += 1;
        // SAFETY: it lives, unchanged, as long as the book.
        let rule = latest.map(|latest| unsafe { &*latest });
        let keeps = pages.calls <= pages.keep;
        pages.any_unkept |= !keeps;
        Opening { ordinal, rule, keeps, strict: pages.strict }
    }

    #[inline(always)]
    pub(super) fn record<const N: usize>(&self, label: &'static str, arguments: [Argument; N]) -> &Record {
        let pages = &mut *self.0.lock();
        let record = pages.arena.room::<Record<[Argument; N]>>();
        // SAFETY: the room is new, and fits. The record lives, unchanged from here on, as long as the book.
        unsafe {
            ptr::write(record, Record { label, previous: pages.last_record, arguments });
            pages.last_record = Some(record);
            &*record
        }
    }

    #[inline]
    pub(super) fn calls_of(&self, method: usize) -> usize {
        self.0.lock().method(method).calls
    }

    /// The calls that were kept, oldest first, how many were made, and whether any was not kept.
    pub(super) fn history(&self) -> (Vec<&Record>, usize, bool) {
        let Pages { last_record: mut next, calls, any_unkept, .. } = *self.0.lock();
        let mut records = Vec::new();
        while let Some(record) = next {
            // SAFETY: it lives, unchanged, as long as the book.
            let record = unsafe { &*record };
            records.push(record);
            next = record.previous;
        }
        records.reverse();
        (records, calls, any_unkept)
    }
}

impl Drop for Pages {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: each entry is on its chain once, and is no longer borrowed. The arena drops after this.
        unsafe {
            while let Some(record) = self.last_record {
                self.last_record = (*record).previous;
                ptr::drop_in_place(record);
            }
            while let Some(rule) = self.last_rule {
                self.last_rule = (*rule).previous;
                ptr::drop_in_place(rule);
            }
        }
    }
}
