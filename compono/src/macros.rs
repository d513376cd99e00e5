//! The function-like macros. Each passes `$crate` on, so that a renamed dependency needs no option.

/// Composes any type that can be resolved, whether or not it is [`Compose`](crate::Compose).
///
/// ```
/// use compono::{Composer, create};
///
/// struct Port(u16);
///
/// let c = Composer::builder().register(|_| Port(8080)).build();
/// let ports = create!(c, Vec<Option<Port>>);
/// assert_eq!(ports[2].as_ref().unwrap().0, 8080);
/// ```
#[macro_export]
macro_rules! create {
    ($composer:expr, $type:ty $(,)?) => {
        $composer.__create::<$type>($crate::__private::__describe!($crate, $type))
    };
}

/// As [`create!`], but gives a `Result` with an [`Error`](crate::Error) in place of a panic.
///
/// ```
/// struct Port(u16);
///
/// assert!(compono::try_create!(compono::Composer::new(), Port).is_err());
/// ```
#[macro_export]
macro_rules! try_create {
    ($composer:expr, $type:ty $(,)?) => {
        $composer.__try_create::<$type>($crate::__private::__describe!($crate, $type))
    };
}

/// Names a field of a struct for [`Builder::field`](crate::Builder::field). The compiler checks it.
///
/// ```
/// use compono::{Compose, Composer, field};
///
/// #[derive(Compose)]
/// struct Customer { age: u8 }
///
/// let c = Composer::builder().field(field!(Customer.age), |_| 40).build();
/// assert_eq!(c.create::<Customer>().age, 40);
/// ```
#[macro_export]
macro_rules! field {
    ($($field:tt)*) => {
        $crate::__private::__field_of!($crate, $($field)*)
    };
}

/// Makes a factory from a constructor, whose arguments are composed.
///
/// A path takes a function that is not generic and has at most 12 arguments. A closure takes any number, and
/// gives them the names that named rules and `by_name` go by. A constructor that returns a `Result` is for
/// [`try_register`](crate::Builder::try_register): on `Err` it gets new arguments, and then wider ones.
///
/// ```
/// use compono::{Composer, construct, create};
///
/// struct Stay { first: u32, last: u32 }
///
/// impl Stay {
///     fn try_new(first: u32, last: u32) -> Result<Stay, &'static str> {
///         if first < last { Ok(Stay { first, last }) } else { Err("ends before it starts") }
///     }
/// }
///
/// struct Guest(String);
///
/// let c = Composer::builder()
///     .try_register(construct!(Stay::try_new))
///     .register(construct!(|name: &str| Guest(name.to_uppercase())))
///     .build();
/// let (stay, guest) = create!(c, (Stay, Guest));
/// assert!(stay.first < stay.last && guest.0.starts_with("NAME_"));
/// ```
#[macro_export]
macro_rules! construct {
    ($($constructor:tt)*) => {
        $crate::__private::__construct!($crate, $($constructor)*)
    };
}

/// Reads the source of types and traits that carry no annotation, and of all that they reach. Each type then composes,
/// and each trait has its `<Trait>Double` where the call stands. Needs feature `discover`.
///
/// ```test_harness
/// use compono::compose;
///
/// compono::discover!(payments::Limits);
///
/// #[compose]
/// fn a_clamped_amount_stays(limits: payments::Limits, cents: u32) {
///     assert_eq!(limits.clamp(limits.clamp(cents)), limits.clamp(cents));
/// }
/// ```
///
/// | Write | Meaning |
/// |---|---|
/// | `domain::Order`, `domain::{Order, Orders}`, `crate::Order`, `super::Order` | These must be served, or the build fails |
/// | `domain::model::*` | The module's items, as far as they can be served |
/// | `domain::Page<domain::Order>` | A generic type with these arguments |
/// | `trait Backend: domain::Users + domain::Groups` | One `BackendDouble` that implements them all |
/// | `skip(domain::Odd)` | Leaves it, and what only it reaches, to something else |
/// | `features("a", "b")` | The features of the crates that are named, where those cannot be found out |
#[cfg(feature = "discover")]
#[macro_export]
macro_rules! discover {
    ($($arguments:tt)*) => {
        $crate::__private::__discover! { $crate, $($arguments)* }
    };
}

#[cfg(not(feature = "discover"))]
#[doc(hidden)]
#[macro_export]
macro_rules! discover {
    ($($arguments:tt)*) => {
        ::core::compile_error! { "`discover!` needs compono's feature `discover`" }
    };
}

/// Checks that calls were made in this order, across methods and doubles. Other calls may come between them.
///
/// Each argument is a [`Check`](crate::Check) with no count. A failure lists the calls of all those doubles.
///
/// ```
/// use compono::{double, in_order};
///
/// #[double]
/// trait Store { fn save(&self, id: u64); }
/// #[double]
/// trait Mailer { fn send(&self); }
///
/// let (store, mailer) = (StoreDouble::new(), MailerDouble::new());
/// store.save(7);
/// mailer.send();
/// in_order!(store.verify().save().with(7), mailer.verify().send());
/// ```
#[macro_export]
macro_rules! in_order {
    ($($check:expr),+ $(,)?) => {{
        $crate::__private::__check_order(&[$($crate::Check::__calls(&$check)),+]);
    }};
}

/// Tells the generic doubles of a run what can be done with one of their type arguments.
#[doc(hidden)]
#[macro_export]
macro_rules! __know_argument {
    ($run:ident, $ty:ty) => {
        $crate::__know_argument!(@each $run, $ty, [$ty], ::std::vec::Vec<$ty>, ::core::option::Option<$ty>);
    };
    (@each $run:ident, $($ty:ty),*) => {$(
        $run.__know_argument::<$ty>(|call, value| $crate::__private::__Keeper::<fn(&$ty), $ty>::NEW.keep(call, value));
    )*};
}

/// Stands in for the macro of a supertrait that has no double.
#[doc(hidden)]
#[macro_export]
macro_rules! __not_doubled {
    ($($work:tt)*) => { $crate::__private::__supertrait! { $($work)* {} } };
}
