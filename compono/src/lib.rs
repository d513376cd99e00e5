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
//! | To | Use | In the [`manual`] |
//! |---|---|---|
//! | Write a test | [`#[compose]`](macro@compose), with a [`Case`] for each row of a table | [Tests](manual::tests), [tables](manual::tables) |
//! | Compose and double code that has no annotation | `discover!` | [Discovery](manual::discovery) |
//! | Make a type composable | [`#[derive(Compose)]`](derive@Compose), [`construct!`], or feature `serde` | [Values](manual::values), [foreign types](manual::foreign_types) |
//! | Configure values | [`Builder`], [`Profile`], [`Provider`] | [Profiles](manual::profiles) |
//! | Stand in for a trait | [`#[double]`](macro@double), with [`Rule`]s, [`Check`]s, [`in_sequence`] and [`in_order!`] | [Doubles](manual::doubles) |
//! | Start and stop a resource | [`Fixture`] | [Fixtures](manual::fixtures) |
//! | Check what was logged | `Logs` | [Logs](manual::logs) |
//! | Compose by hand | [`Composer`], [`create!`] | [Values](manual::values) |
//! | Replay a failure | `COMPONO_SEED` | [Seeds](manual::seeds) |
//! | Move a suite here | | [Migrating](manual::migrating) |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `discover` | [`discover!`](manual::discovery) |
//! | `tracing` | [`Logs`](manual::logs). It turns on `tokio` |
//! | `tokio` | A tokio runtime for [shared fixtures](manual::fixtures) and row sources; tokio's locks compose |
//! | `run-scope` | [Fixtures for a whole nextest run](manual::fixtures#one-for-a-whole-nextest-run) |
//! | `serde` | [Any `Deserialize` type composes](manual::serde) |
//! | `fake` | [Realistic data](manual::realistic) |
//! | `uuid`, `chrono` and nine more | [That crate's types compose](manual::foreign_types#ecosystem-features) |

#![cfg_attr(docsrs, feature(doc_cfg))]

mod macros;
// Its examples need these features.
#[cfg(any(
    all(doc, not(doctest)),
    all(
        doctest,
        feature = "discover",
        feature = "fake",
        feature = "run-scope",
        feature = "serde",
        feature = "tracing"
    )
))]
#[cfg_attr(docsrs, doc(auto_cfg = false))]
pub mod manual;

/// What expansions may name. Not a public API.
#[doc(hidden)]
pub mod __private {
    pub use compono_core::__private::*;
    #[cfg(feature = "discover")]
    pub use compono_macros::__discover;
    pub use compono_macros::{__construct, __describe, __field as __field_of, __supertrait};
}

#[cfg(feature = "discover")]
#[doc(hidden)]
pub use compono_core::__twin;
#[cfg(feature = "fake")]
pub use compono_core::faked;
#[doc(hidden)]
pub use compono_core::{__double_support, __pointers};
pub use compono_core::{
    BoxError, Builder, Case, Check, Compose, Composer, Double, Error, ErrorKind, FieldRef, Fixture, Fixtures, Generate,
    Profile, Provider, Request, Rule, ThreadBound, checkpoint, in_sequence, runner, scope, skip, test_failed,
};
#[cfg(feature = "tracing")]
pub use compono_core::{Logs, logs};

/// Implements [`Compose`](trait@Compose) for a struct or enum.
///
/// A field's type need not be `Compose`: a profile may provide it when the test runs.
///
/// | On | `#[compono(..)]` | Meaning |
/// |---|---|---|
/// | field | `value = expr`, `default` | Fixed; `expr` may read earlier fields by name |
/// | field | `range = 1..=5`, `len = 2..10`, `one_of = [a, b]` | Constrained |
/// | field | `with = f` | Made by `f: fn(&Composer) -> T` |
/// | field | `shared`, also with `by_name` or `name = ..` | The value's other fields get a clone |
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
/// | `strict` | Every double is strict, as after [`Builder::strict_doubles`] |
/// | `runs = 100` | Repeats with that many seeds |
/// | `seed = 7`, `label = ".."`, `tag = ".."`, `timeout = duration`, `serial`, `explicit` | As on [`Case`] |
/// | `skip = "why"`, `skip_when("why", condition)`, `skip_unless("why", condition)` | As on [`Case`] |
/// | `crate = path` | Names a renamed dependency |
///
/// | On a parameter | Meaning |
/// |---|---|
/// | `#[shared]`, `#[shared(as Type)]`, `#[shared(by_name)]`, `#[shared(name = x)]` | Other requests get a clone. A double needs none of these |
/// | `#[set(field = expr)]` | Assigns to fields once it is made |
/// | `#[default]` | `Default::default()` |
/// | `#[compono(..)]` | As on a [field](derive@Compose). `value = expr` may await, and read earlier parameters |
/// | `#[case]` | The row's next value |
/// | `#[values(a, b)]` | Each of these, in a test of its own |
/// | `#[fixture]` | A [`Fixture`], as `&F`, `&mut F` or `Arc<F>` |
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

/// Makes `<Trait>Double`: a cheap handle whose clones share rules and history.
///
/// Requests for `Arc`, `Rc` or `Box` of `dyn Trait`, also inside a lock or cell, get the double that is the test's
/// parameter, or else a new one. With no rule, a method runs its default body, or returns a neutral value, or a composed one.
///
/// ```
/// use compono::double;
///
/// #[double]
/// trait Prices {
///     fn of(&self, sku: &str) -> Option<u32>;
/// }
///
/// let prices = PricesDouble::new();
/// prices.on().of().with("tea").once().returns(Some(3));
///
/// assert_eq!((prices.of("tea"), prices.of("jam")), (Some(3), None));
/// prices.verify().of().times(2);
/// prices.verify().of().when(|sku| sku == "jam").once();
/// ```
///
/// | After | Write |
/// |---|---|
/// | `on().method()` | The steps of a [`Rule`] |
/// | `verify().method()` | The steps of a [`Check`] |
/// | the double | `strict()`, to fail calls with no rule; `keep_calls(n)`, to copy all `Clone` arguments of `n` calls |
///
/// | Option | Meaning |
/// |---|---|
/// | `no_dyn` | The supertraits rule out `dyn Trait` |
/// | `remote = path` | Restates another crate's trait; see [`Builder::double`] |
/// | `by_hand(Trait, ..)` | Supertraits that you implement for the double yourself |
/// | `blanket` | A blanket impl gives the double this trait, through its supertraits |
/// | `skip(method, ..)` | Methods to leave unconfigurable |
/// | `const NAME = value` | The value of an associated constant |
/// | `crate = path` | Names a renamed dependency |
pub use compono_macros::double;
