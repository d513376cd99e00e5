//! Values that every request for their type gets a clone of.

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::describe::{Kind, Type};
use super::erased::view;
use super::error::ErrorKind;
use super::frame::{Composer, Step};
use super::lending::Export;
use super::name::Name;
use super::seed::hash;
use super::text::short_type;
use super::type_map::{self, Index};

/// Clones a shared value, as its own type or as another that it serves.
pub(crate) type View = Arc<dyn Fn(&dyn Any) -> Box<dyn Any> + Send + Sync>;

/// Another type that a shared value serves without being told to.
pub struct Served {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> &'static str,
    pub(crate) view: fn(&dyn Any) -> Box<dyn Any>,
}

type Make = Box<dyn FnOnce(&Composer) -> Rc<dyn Any>>;

/// Gives out clones of a singleton.
pub(crate) type Kept = Box<dyn Fn() -> Box<dyn Any>>;

/// A clone of a value that is known to be a `T`.
pub fn own<T: Clone + 'static>(value: &dyn Any) -> T {
    view::<T>(value).clone()
}

pub(crate) fn cloning<T: Clone + 'static>(value: &dyn Any) -> Box<dyn Any> {
    Box::new(own::<T>(value))
}

/// One shared value.
pub(crate) struct Share {
    pub(crate) tag: Arc<Tag>,
    pub(crate) export: Cell<Export>,
    /// Whether the test fails if nothing asks for it.
    pub(crate) watched: Cell<bool>,
    pub(crate) content: RefCell<Content>,
}

/// The part of a share that any thread may see.
pub(crate) struct Tag {
    /// The parameter that shares it, or the name that it serves.
    pub(crate) name: Option<&'static str>,
    pub(crate) by_name: bool,
    asked: AtomicBool,
}

impl Tag {
    pub(super) fn was_asked_for(&self) -> bool {
        self.asked.load(Relaxed)
    }
}

pub(crate) enum Content {
    /// Made when first needed, so that shared parameters see each other in any order.
    Pending(Make),
    /// To be given by the test, which has not got there yet.
    Awaited,
    Making,
    /// Left on another thread.
    Away,
    Ready(Rc<dyn Any>),
}

/// One type that a share serves.
#[derive(Clone)]
pub(crate) struct Offer {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) share: Rc<Share>,
    pub(crate) view: View,
}

impl Offer {
    fn served_name(&self) -> Option<&'static str> {
        self.share.tag.name.filter(|_| self.share.tag.by_name)
    }
}

#[derive(Default)]
pub(crate) struct Shares {
    pub(crate) offers: RefCell<Vec<Offer>>,
    index: RefCell<Index>,
    any_by_name: Cell<bool>,
    any_by_type: Cell<bool>,
    pub(super) any_double: Cell<bool>,
    pub(super) is_lent: Cell<bool>,
    /// Whether these only stand in for those of a composer on another thread.
    pub(super) is_away: bool,
    pub(crate) any_watched: Cell<bool>,
    singletons: RefCell<Vec<Singleton>>,
    singleton_index: RefCell<Index>,
    /// Types with a variant that was not chosen, or a part that was cut.
    pub(crate) untaken: RefCell<Vec<&'static Type>>,
}

struct Singleton {
    id: TypeId,
    key: u64,
    value: Option<Rc<Kept>>,
}

impl Shares {
    fn position(&self, id: &TypeId, bits: u64, name: Option<&Name>) -> Option<usize> {
        let offers = self.offers.borrow();
        let (name_hash, text) = match name {
            Some(name) => (name.hash, Some(name.text)),
            None => (0, None),
        };
        self.index.borrow().find(bits ^ name_hash, &|at| offers[at].id == *id && offers[at].served_name() == text)
    }

    pub(crate) fn serves(&self, ty: &Type, bits: u64, name: Option<&Name>) -> bool {
        self.position(&ty.id, bits, name).is_some()
    }

    fn singleton_position(&self, ty: &Type) -> Option<usize> {
        let singletons = self.singletons.borrow();
        self.singleton_index.borrow().find(type_map::bits(&ty.id), &|at| singletons[at].id == ty.id)
    }

    pub(super) fn singleton(&self, ty: &Type) -> Option<Box<dyn Any>> {
        let kept = self.singletons.borrow()[self.singleton_position(ty)?].value.clone()?;
        Some(kept())
    }

    pub(super) fn is_making_singleton(&self, node: &Composer) -> bool {
        self.singleton_position(node.ty).is_some_and(|at| self.singletons.borrow()[at].key == node.key)
    }

    pub(super) fn keep_singleton(&self, ty: &Type, value: Kept) {
        if let Some(at) = self.singleton_position(ty) {
            self.singletons.borrow_mut()[at].value = Some(Rc::new(value));
        }
    }

    /// Drops every value, newest first.
    pub(super) fn release(&self) {
        drop((self.index.take(), self.singleton_index.take()));
        let (mut offers, mut singletons) = (self.offers.take(), self.singletons.take());
        while offers.pop().is_some() || singletons.pop().is_some() {}
    }
}

impl Composer {
    /// Gives every later request for `T` a clone of `value`, in place of any shared before.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// let c = compono::Composer::new();
    /// let ledger = Arc::new(String::from("main"));
    /// c.share(ledger.clone());
    /// assert!(Arc::ptr_eq(&ledger, &c.create()));
    /// ```
    pub fn share<T: Clone + 'static>(&self, value: T) {
        self.share_value(None, value);
    }

    /// Gives a clone of `value` to later requests for `T` by a field or argument of this name.
    ///
    /// ```
    /// let c = compono::Composer::new();
    /// c.share_by_name("port", 8080_u16);
    /// assert_eq!(c.create_named::<Option<u16>>("port"), Some(8080));
    /// ```
    pub fn share_by_name<T: Clone + 'static>(&self, name: &'static str, value: T) {
        self.share_value(Some(name), value);
    }

    fn share_value<T: Clone + 'static>(&self, name: Option<&'static str>, value: T) {
        #[cfg(feature = "serde")]
        super::holders::note::<T>();
        let share = Share::new(name, name.is_some(), Content::Ready(Rc::new(value)));
        let offer = Offer {
            id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            share,
            view: Arc::new(cloning::<T> as fn(&dyn Any) -> _),
        };
        // Whether `T` is a double cannot be told without its description.
        self.state().shares.any_double.set(true);
        self.offer(offer);
    }

    /// Adds an offer, and returns the one that it replaces.
    pub(crate) fn offer(&self, offer: Offer) -> Option<Offer> {
        let shares = &self.state().shares;
        self.state().plain.set(false);
        self.publish(&offer);
        let name = offer.served_name().map(Name::new);
        let bits = type_map::bits(&offer.id);
        self.state().origin.config.sieve.insert(name.map_or(bits, |name| name.hash));
        (if name.is_some() { &shares.any_by_name } else { &shares.any_by_type }).set(true);
        if let Some(at) = shares.position(&offer.id, bits, name.as_ref()) {
            return Some(std::mem::replace(&mut shares.offers.borrow_mut()[at], offer));
        }
        let mut offers = shares.offers.borrow_mut();
        shares.index.borrow_mut().insert(bits ^ name.map_or(0, |name| name.hash), offers.len());
        offers.push(offer);
        None
    }

    /// Makes the test fail if nothing asks for `share`.
    pub(crate) fn watch(&self, share: &Share) {
        share.watched.set(true);
        self.state().shares.any_watched.set(true);
        self.state().shares.any_double.set(true);
    }

    /// A clone of the value shared under `name`, or by type.
    pub(super) fn shared(&self, bits: u64, name: Option<&Name>, by_name: bool) -> Option<Box<dyn Any>> {
        let shares = &self.state().shares;
        if !(if by_name { name.is_some() && shares.any_by_name.get() } else { shares.any_by_type.get() }) {
            return None;
        }
        let at = shares.position(&self.ty.id, bits, name)?;
        if self.is_made_to_be_shared() {
            return None;
        }
        let offer = shares.offers.borrow()[at].clone();
        let value = self.force(&offer.share)?;
        offer.share.tag.asked.store(true, Relaxed);
        Some((offer.view)(&*value))
    }

    fn is_made_to_be_shared(&self) -> bool {
        let mut outermost = self;
        while let Some(wrapper) = outermost.wrapper() {
            outermost = wrapper;
        }
        // A value shared by name is meant to differ from the one shared by type.
        matches!(self.step, Step::Shared { .. }) || matches!(outermost.step, Step::Shared { by_name: true })
    }

    /// The share's value, made now if need be; `None` for a request from inside that very value.
    pub(crate) fn force(&self, share: &Share) -> Option<Rc<dyn Any>> {
        let value = match share.content.replace(Content::Making) {
            Content::Making => return None,
            Content::Away => self.fail_away(),
            Content::Ready(value) => value,
            Content::Awaited => self.fail(
                ErrorKind::Cycle,
                format!(
                    "The shared `{0}` is not made yet, as its #[set] reads other parameters. \
                     Declare `{0}` before the shared parameters that hold it, and let it read none that do.",
                    share.tag.name.unwrap_or_default()
                ),
            ),
            Content::Pending(make) => {
                let state = self.state();
                let before = (state.size.copies.get(), state.widening.get());
                let value = make(self.lineage().last().and_then(Composer::parent).unwrap_or(self));
                state.size.copies.set(before.0);
                state.widening.set(before.1);
                value
            }
        };
        share.content.replace(Content::Ready(value.clone()));
        Some(value)
    }

    /// Whether this is a pointer to a double that is shared, and so outranks a registration of the pointer.
    pub(super) fn holds_shared_double(&self, name: Option<&Name>, by_name: bool) -> bool {
        let shares = &self.state().shares;
        if self.ty.parts.is_empty() || !shares.any_double.get() || by_name != name.is_some() {
            return false;
        }
        let mut held = self.ty;
        while let (Kind::Wrapper, [part]) = (held.kind(), held.parts) {
            held = part;
        }
        held.kind() == Kind::Double && shares.serves(held, type_map::bits(&held.id), name)
    }

    /// Keys this request by its type alone, so that its value does not depend on who asks first.
    pub(super) fn become_singleton(&mut self) {
        let shares = &self.state().shares;
        if shares.is_away {
            self.fail_away();
        }
        let key = match shares.singleton_position(self.ty) {
            Some(at) => shares.singletons.borrow()[at].key,
            None => {
                let mut singletons = shares.singletons.borrow_mut();
                let mut key = hash::child(self.state().origin.key(), spelling_hash(self.ty));
                while singletons.iter().any(|other| other.key == key) {
                    key = hash::nth(key, 0);
                }
                shares.singleton_index.borrow_mut().insert(type_map::bits(&self.ty.id), singletons.len());
                singletons.push(Singleton { id: self.ty.id, key, value: None });
                key
            }
        };
        self.key = key;
        self.forget_name();
    }
}

/// A hash of the names written in the source, which unlike `type_name` are the same for every compiler.
fn spelling_hash(ty: &Type) -> u64 {
    let own = !hash::text((ty.shape)().name);
    ty.parts.iter().fold(own, |so_far, part| hash::child(hash::mix(so_far), spelling_hash(part)))
}

impl Share {
    pub(crate) fn new(name: Option<&'static str>, by_name: bool, content: Content) -> Rc<Share> {
        Share::tagged(Arc::new(Tag { name, by_name, asked: AtomicBool::new(false) }), content)
    }

    pub(super) fn tagged(tag: Arc<Tag>, content: Content) -> Rc<Share> {
        Rc::new(Share { tag, export: Cell::new(None), watched: Cell::new(false), content: RefCell::new(content) })
    }
}

impl Offer {
    pub(crate) fn describe(&self) -> String {
        format!("`{}: {}`", self.share.tag.name.unwrap_or("_"), short_type(self.type_name))
    }
}
