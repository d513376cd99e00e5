//! Lets a double's composed answers see its composer's shared values and singletons.
//!
//! These need not be `Send`, so only the composer's own thread can have them all. Any other gets the shared
//! parameters that are `Send + Sync`, and an error for the rest.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::error::ErrorKind;
use super::frame::Composer;
use super::lock;
use super::probe::Probe;
use super::shares::{Content, Offer, Share, Shares, Tag, View, own};
use super::state::{Origin, State};

/// Clones a shared value for other threads, if its type allows.
pub type Export = Option<fn(&dyn Any) -> Box<dyn Any + Send + Sync>>;

impl<T: Clone + Send + Sync + 'static> Probe<T> {
    /// How other threads get a shared `T`.
    pub const EXPORT: Export = Some(|value| Box::new(own::<T>(value)));
}

/// What other threads know of an offer.
#[derive(Clone)]
pub(crate) struct Published {
    id: TypeId,
    type_name: &'static str,
    tag: Arc<Tag>,
    view: View,
    value: Option<Arc<dyn Any + Send + Sync>>,
}

thread_local! {
    /// The shares of this thread's composers that have made a double.
    static LENT: RefCell<Vec<(*const Origin, Weak<Shares>)>> = const { RefCell::new(Vec::new()) };
}

fn lent_by(origin: &Arc<Origin>) -> Option<Rc<Shares>> {
    let found = LENT.try_with(|lent| {
        lent.borrow().iter().find_map(|(lender, shares)| shares.upgrade().filter(|_| *lender == Arc::as_ptr(origin)))
    });
    found.unwrap_or_default()
}

impl Composer {
    /// Lends this composer's shares to the doubles that it makes, for as long as it lives.
    pub(crate) fn lend_shares(&self) {
        let state = self.state();
        if !state.shares.is_lent.replace(true) {
            LENT.with(|lent| {
                lent.borrow_mut().retain(|(_, shares)| shares.strong_count() > 0);
                lent.borrow_mut().push((Arc::as_ptr(&state.origin), Rc::downgrade(&state.shares)));
            });
            self.publish_made();
        }
    }

    /// Gives other threads the shared values that are made by now, if a double may want them.
    pub(crate) fn publish_made(&self) {
        if self.state().shares.is_lent.get() {
            let offers = self.state().shares.offers.borrow().clone();
            offers.iter().for_each(|offer| self.publish(offer));
        }
    }

    /// Tells other threads of an offer, and gives them its value if it is made and can go.
    pub(super) fn publish(&self, offer: &Offer) {
        if self.state().shares.is_away {
            return;
        }
        let value = match (offer.share.export.get(), &*offer.share.content.borrow()) {
            (Some(export), Content::Ready(value)) => Some(export(&**value).into()),
            _ => None,
        };
        let (tag, view) = (offer.share.tag.clone(), offer.view.clone());
        lock(&self.state().origin.published).push(Published {
            id: offer.id,
            type_name: offer.type_name,
            tag,
            view,
            value,
        });
    }

    /// A composer for one answer of a double.
    pub(crate) fn for_answer(origin: Arc<Origin>, key: u64) -> Composer {
        if let Some(shares) = lent_by(&origin) {
            return Composer::root(State::keyed(origin, key, shares));
        }
        let published = lock(&origin.published).clone();
        let mut shares = Shares::default();
        shares.is_away = true;
        let c = Composer::root(State::keyed(origin, key, Rc::new(shares)));
        for Published { id, type_name, tag, view, value } in published {
            let (content, view): (_, View) = match value {
                Some(value) => (Content::Ready(Rc::new(())), Arc::new(move |_| view(&*value))),
                None => (Content::Away, view),
            };
            c.state().shares.any_double.set(true);
            c.offer(Offer { id, type_name, share: Share::tagged(tag, content), view });
        }
        c
    }

    #[cold]
    pub(super) fn fail_away(&self) -> ! {
        let explanation = format!(
            "`{}` is shared or a singleton, but the double was called on another thread than its composer's, or after \
             that was dropped. Only a #[shared] parameter that is Send + Sync can follow it there.",
            self.ty.short_name()
        );
        self.fail(ErrorKind::Missing, explanation)
    }
}
