//! Test composition: a test declares what it needs in its signature, and gets it.
//!
//! ```test_harness
//! use compono::{Compose, compose};
//!
//! #[derive(Compose, Debug)]
//! struct Order { id: u64, #[compono(range = 1..=5)] quantity: u32 }
//!
//! #[compose]
//! fn orders_differ(first: Order, second: Order) {
//!     assert_ne!(first.id, second.id);
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Write a test | [`#[compose]`](macro@compose), with a [`Case`] for each row of a table |
//! | Make a type composable | [`#[derive(Compose)]`](derive@Compose), [`construct!`], or feature `serde` |
//! | Configure values | [`Builder`], [`Profile`], [`Provider`] |
//! | Stand in for a trait | [`#[double]`](macro@double) |
//! | Start and stop a resource | [`Fixture`] |
//! | Compose by hand | [`Composer`], [`create!`] |
//!
//! The manual is in the `docs` folder of the source repository.

mod engine;
mod integrations;
mod macros;
mod testing;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use engine::BoxError;
pub use engine::compose::{Compose, Generate};
pub use engine::config::provider::{Provider, Request};
pub use engine::config::{Builder, FieldRef, Profile};
pub use engine::error::{Error, ErrorKind};
pub use engine::frame::Composer;
pub use testing::fixtures::{Fixture, Fixtures, scope, skip};
pub use testing::rows::case::Case;

/// What `#[compose]` expands to, for use from other test runners.
pub mod runner {
    pub use crate::testing::outcome::Outcome;
    pub use crate::testing::parameters::Shared;
    pub use crate::testing::report::Failure;
    pub use crate::testing::rows::source::IntoRow;
    pub use crate::testing::rows::table::Table;
    pub use crate::testing::run::Run;
    pub use crate::testing::test::Test;
}

/// Implements [`Compose`](trait@Compose) for a struct or enum.
///
/// A field's type need not be `Compose`: a profile may provide it when the test runs.
///
/// | On | `#[compono(..)]` | Meaning |
/// |---|---|---|
/// | field | `value = expr`, `default` | Fixed; `expr` may read earlier fields by name |
/// | field | `range = 1..=5`, `len = 2..10`, `one_of = [a, b]` | Constrained |
/// | field | `with = f` | Made by `f: fn(&Composer) -> T` |
/// | variant | `skip` | Never chosen |
/// | type | `with = constructor` | Built as by [`construct!`] |
/// | type | `bound = ".."`, `crate = path` | Replaces the inferred bounds; names a renamed dependency |
///
/// ```
/// use compono::{Compose, Composer};
///
/// #[derive(Compose)]
/// struct Line {
///     #[compono(range = 1..=5)]
///     quantity: u32,
///     price: u32,
///     #[compono(value = quantity * price)]
///     total: u32,
/// }
///
/// let line: Line = Composer::new().create();
/// assert_eq!(line.total, line.quantity * line.price);
/// ```
pub use compono_macros::Compose;

/// Makes a function a test, and supplies its parameters. It goes first, above any other attribute.
///
/// | Option | Meaning |
/// |---|---|
/// | `profile = expr` | A [`Profile`]; the expression may read `#[case]` parameters |
/// | `rows = expr` | Rows read when the test runs: an iterator, or a `Result`, future or stream of one |
/// | `group = "name"` | Runs apart from the group's other tests, and shares their `Group` fixtures |
/// | `runs = 100` | Repeats with that many seeds |
/// | `seed = 7`, `label = ".."`, `tag = ".."`, `timeout = duration`, `serial`, `explicit` | As on [`Case`] |
/// | `skip = "why"`, `skip_when("why", condition)`, `skip_unless("why", condition)` | As on [`Case`] |
/// | `crate = path` | Names a renamed dependency |
///
/// | On a parameter | Meaning |
/// |---|---|
/// | `#[shared]`, `#[shared(as Type)]`, `#[shared(by_name)]` | Other requests get a clone |
/// | `#[set(field = expr)]` | Assigns to fields once it is made |
/// | `#[default]` | `Default::default()` |
/// | `#[case]` | The row's next value |
/// | `#[fixture]` | A [`Fixture`], as `&F` or `Arc<F>` |
/// | `#[keep]` | Left to another macro |
/// | `#[composed]` | Ours, beside `#[rstest]` |
///
/// ```test_harness
/// use compono::compose;
///
/// #[compose]
/// #[case::empty("", 0)]
/// #[case::word("four", 4)]
/// fn appends(#[case] suffix: &str, mut text: String, #[case] added: usize) {
///     let before = text.len();
///     text.push_str(suffix);
///     assert_eq!(text.len(), before + added);
/// }
/// ```
pub use compono_macros::compose;

pub use compono_macros::double;
