//! Realistic data from the `fake` crate.

mod conventions;

use std::any::{Any, TypeId};

use fake::Dummy;
use fake::rand::SeedableRng;
use fake::rand::rngs::Xoshiro256PlusPlus;

use crate::compose::{Node, Step, failure};
use crate::config::RuleTarget;
use crate::seed::{Key, hash};
use crate::{Builder, Composer, ErrorKind, Provider, Request};

/// Makes a factory from any of `fake`'s generators, seeded as every other value is.
///
/// ```
/// use compono::{Composer, faked};
/// use fake::faker::lorem::en::Word;
///
/// let c = Composer::builder().named::<String>("motto", faked(Word())).build();
/// assert!(c.create_named::<String>("motto").chars().all(char::is_alphabetic));
/// ```
pub fn faked<T: Dummy<G>, G: Send + Sync + 'static>(generator: G) -> impl Fn(&Composer) -> T + Send + Sync + 'static {
    move |c| draw(&generator, c.node().key)
}

fn draw<T: Dummy<G>, G>(generator: &G, key: Key) -> T {
    // A named algorithm, since `SmallRng` differs between targets.
    T::dummy_with_rng(generator, &mut Xoshiro256PlusPlus::seed_from_u64(key.bits()))
}

#[cfg(feature = "fake")] // For the badge in rustdoc.
impl Builder {
    /// Fills each `String` that has a conventional name, such as `email` or `billing_city`, with realistic text.
    /// The names and e-mail address in one struct are of one person.
    ///
    /// ```
    /// use compono::{Compose, Composer};
    ///
    /// #[derive(Compose)]
    /// struct Customer { first_name: String, name: String, contact: String }
    ///
    /// let customer: Customer = Composer::builder().realistic().alias("contact", "email").build().create();
    /// assert!(customer.name.starts_with(&customer.first_name));
    /// assert!(customer.contact.ends_with("@example.com"));
    /// ```
    pub fn realistic(&mut self) -> &mut Builder {
        self.profile(|b: &mut Builder| _ = b.provider(Realistic))
    }

    /// Fills each `String` called `name` as one called `convention` would be: by a named rule if there is one,
    /// or else realistically.
    #[track_caller]
    pub fn alias(&mut self, name: &'static str, convention: &'static str) -> &mut Builder {
        self.named(name, move |c| {
            let node = &c.node();
            let rule = node
                .cross_thread_state()
                .config
                .rule(TypeId::of::<String>(), RuleTarget::Named(hash::text(convention)));
            if rule.is_some() && convention != name {
                return c.create_named::<String>(convention);
            }
            conventions::text(convention, owner_key(node), node).unwrap_or_else(|| {
                let known = conventions::names();
                let explanation = format!(
                    "`{name}` is an alias of `{convention}`, which is neither a named rule nor one of: {known}"
                );
                failure::fail(node, ErrorKind::Missing, explanation)
            })
        })
    }
}

struct Realistic;

impl Provider for Realistic {
    fn provide(&self, request: &Request<'_>, c: &Composer) -> Option<Box<dyn Any>> {
        let name = request.is::<String>().then(|| request.name())??;
        let node = &c.node();
        Some(Box::new(conventions::text(name, owner_key(node), node)?))
    }
}

/// The key of the struct, or the test, whose field or parameter this is.
fn owner_key(node: &Node<'_>) -> Key {
    let outermost = node.outermost_wrapper();
    match (outermost.parent(), outermost.step) {
        // An alias of an alias.
        (Some(alias), Step::Parameter) if alias.parent().is_some() => owner_key(&alias),
        (owner, _) => owner.map_or(node.key, |owner| owner.key),
    }
}
