//! The part of a double that is the same for every trait. The compiler expands these much faster than an
//! unoptimised procedural macro could write them out.

/// The double's own methods and traits, or one std trait that is a supertrait.
#[doc(hidden)]
#[macro_export]
macro_rules! __double_support {
    ([$($parameters:tt)*] [$double:ty] [$($clause:tt)*] $name:literal $($phantom:ident)?) => {
        /// The methods that can be given a rule.
        pub struct __On<'d, D>(&'d D);
        /// The methods whose calls can be verified.
        pub struct __Verify<'d, D>(&'d D);
        /// A rule that waits for `returns`, `returns_in_order` or `answers`.
        #[must_use = "a rule does nothing until it has `returns` or `answers`"]
        pub struct __Rule<'d, D, R, const METHOD: __usize>(__BaseRule<'d, R>, &'d D);
        /// Calls that wait to be counted.
        #[must_use = "nothing is verified until `once`, `never`, `times`, `at_least` or `at_most`"]
        pub struct __Check<'d, D, const METHOD: __usize>(__BaseCheck<'d>, &'d D);

        impl<'d, D, R, const METHOD: __usize> ::core::ops::Deref for __Rule<'d, D, R, METHOD> {
            type Target = __BaseRule<'d, R>;
            fn deref(&self) -> &Self::Target { &self.0 }
        }

        impl<'d, D, const METHOD: __usize> ::core::ops::Deref for __Check<'d, D, METHOD> {
            type Target = __BaseCheck<'d>;
            fn deref(&self) -> &Self::Target { &self.0 }
        }

        impl<$($parameters)*> $double $($clause)* {
            /// A double that stands alone, seeded for the current test.
            #[must_use]
            pub fn new() -> Self { Self(__Handle::alone($name), $($phantom)?) }
            /// Starts a rule. The latest rule that matches a call answers it.
            pub fn on(&self) -> __On<'_, Self> { __On(self) }
            /// Starts a check of the calls made so far.
            pub fn verify(&self) -> __Verify<'_, Self> { __Verify(self) }
            /// Makes every call that matches no rule fail. Returns a clone.
            pub fn strict(&self) -> Self { Self(self.0.strict(), $($phantom)?) }
            /// Keeps the arguments of this many calls, in place of 100,000. Returns a clone.
            pub fn keep_calls(&self, count: __usize) -> Self { Self(self.0.keep_calls(count), $($phantom)?) }
        }

        impl<$($parameters)*> __Generate for $double $($clause)* {
            const __SHAPE: &'static __Shape = &__Shape::new(__Kind::Double, $name, &[], &[]);
            $crate::__make_with!(|node| Self(__Handle::composed($name, node), $($phantom)?));
        }

        impl<$($parameters)*> ::core::clone::Clone for $double $($clause)* {
            fn clone(&self) -> Self { Self(::core::clone::Clone::clone(&self.0), $($phantom)?) }
        }

        impl<$($parameters)*> ::core::default::Default for $double $($clause)* {
            fn default() -> Self { Self::new() }
        }

        $crate::__double_support!(Debug [$($parameters)*] [$double] [$($clause)*]);
    };
    (Error [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::std::error::Error for $double $($clause)* {}
    };
    (Eq [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::cmp::Eq for $double $($clause)* {}
    };
    (PartialEq [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::cmp::PartialEq for $double $($clause)* {
            fn eq(&self, other: &Self) -> __bool { self.0.is(&other.0) }
        }
    };
    (Hash [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::hash::Hash for $double $($clause)* {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) { ::core::hash::Hasher::write_u64(state, self.0.key()) }
        }
    };
    ($format:ident [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::fmt::$format for $double $($clause)* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { self.0.format(f) }
        }
    };
}
