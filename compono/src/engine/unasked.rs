//! Finds shared values that nothing asked for, whose test would pass for no reason.

use std::rc::Rc;

use super::describe::Kind;
use super::frame::Composer;
use super::shares::Offer;

impl Composer {
    /// Notes that this node did not ask for all that its type could have.
    #[inline]
    pub(crate) fn note_untaken(&self) {
        let shares = &self.state().shares;
        if shares.any_watched.get() {
            let mut untaken = shares.untaken.borrow_mut();
            if !untaken.iter().any(|known| known.id == self.ty.id) {
                untaken.push(self.ty);
            }
        }
    }

    /// A complaint about each watched share that nothing asked for, or might have.
    pub(crate) fn unasked_shares(&self) -> Vec<String> {
        let offers = self.state().shares.offers.borrow();
        let mut complaints = Vec::new();
        for (at, offer) in offers.iter().enumerate() {
            let of_this_share = |other: &&Offer| Rc::ptr_eq(&other.share, &offer.share);
            if !offer.share.watched.get()
                || offer.share.tag.was_asked_for()
                || offers[..at].iter().any(|other| of_this_share(&other))
                || offers.iter().filter(of_this_share).any(|served| self.might_have_asked(served))
            {
                continue;
            }
            let wanted = match offer.share.tag.name {
                Some(name) if offer.share.tag.by_name => format!("a field or argument named `{name}` of that type"),
                _ => "a field or argument of that type".to_owned(),
            };
            complaints.push(format!(
                "Nothing asked for the shared {}, so no other value holds it.\n\
                 Give the system under test {wanted}, or remove #[shared] if you pass it by hand.",
                offer.describe()
            ));
        }
        complaints
    }

    fn might_have_asked(&self, offer: &Offer) -> bool {
        let wanted_name = offer.share.tag.name.filter(|_| offer.share.tag.by_name);
        // A cut collection or option does not know here what it was called.
        let mut pending = Vec::new();
        for ty in &*self.state().shares.untaken.borrow() {
            pending.push((*ty, true));
        }
        let mut seen = Vec::new();
        while let Some((ty, name_fits)) = pending.pop() {
            if seen.contains(&(ty.id, name_fits)) {
                continue;
            }
            seen.push((ty.id, name_fits));
            let shape = (ty.shape)();
            for (at, &child) in ty.children().iter().enumerate() {
                let name_fits = match at.checked_sub(ty.parts.len()).map(|at| &shape.fields[at]) {
                    None => name_fits,
                    Some(field) if field.numbered => name_fits && shape.kind == Kind::Wrapper,
                    Some(field) => wanted_name == Some(field.name.text),
                };
                if child.id == offer.id && (name_fits || wanted_name.is_none()) {
                    return true;
                }
                // A value can hold only what its fields do, but of these types no field is known.
                if child.maker.is_none() && self.has_factory(child) || (child.shape)().kind == Kind::Constructed {
                    return true;
                }
                pending.push((child, name_fits));
            }
        }
        false
    }
}
