//! The part of a double that is the same for every trait. The compiler expands these much faster than an
//! unoptimised procedural macro could write them out.

/// The double's own methods and traits, or one std trait that is a supertrait.
#[doc(hidden)]
#[macro_export]
macro_rules! __double_support {
    ([$($parameters:tt)*] [$double:ty] [$($clause:tt)*] $name:literal [$($constants:tt)*] $($phantom:ident)?) => {
        /// The double's methods, after `on()` or `verify()`.
        #[must_use = "name a method next"]
        pub struct __Methods<D, Mode>(Mode, __Phantom<fn(D)>);

        impl<$($parameters)*> $double $($clause)* {
            /// A double that stands alone, seeded for the current test.
            #[must_use]
            #[track_caller]
            pub fn new() -> Self { Self(__Handle::alone($name), $($phantom)?) }
            /// Starts a `compono::Rule`. The latest rule that matches a call answers it.
            #[track_caller]
            pub fn on(&self) -> __Methods<Self, __On<'_>> { __Methods(self.0.on(), __Phantom) }
            /// Starts a `compono::Check` of the calls made so far.
            #[track_caller]
            pub fn verify(&self) -> __Methods<Self, __Verify<'_>> { __Methods(self.0.verify(), __Phantom) }
            /// Makes every call that matches no rule fail. Returns a clone.
            #[track_caller]
            pub fn strict(&self) -> Self { Self(self.0.strict(), $($phantom)?) }
            /// Keeps this many calls, with copies of all arguments that are `Clone`. Returns a clone.
            pub fn keep_calls(&self, count: __usize) -> Self { Self(self.0.keep_calls(count), $($phantom)?) }
        }

        impl<$($parameters)*> __Double for $double $($clause)* {
            $($constants)*
            fn __handle(&self) -> &__Handle { &self.0 }
            fn __wrap(handle: __Handle) -> Self { Self(handle, $($phantom)?) }
        }

        impl<$($parameters)*> __Generate for $double $($clause)* {
            const __SHAPE: &'static __Shape = &__double_shape::<Self>($name);
            $crate::__make_with!(|node| Self(__Handle::composed($name, node), $($phantom)?));
        }

        impl<$($parameters)*> ::core::clone::Clone for $double $($clause)* {
            fn clone(&self) -> Self { Self(::core::clone::Clone::clone(&self.0), $($phantom)?) }
        }

        impl<$($parameters)*> ::core::default::Default for $double $($clause)* {
            #[track_caller]
            fn default() -> Self { Self::new() }
        }

        $crate::__double_support!(Debug [$($parameters)*] [$double] [$($clause)*]);
    };
    (Error [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::error::Error for $double $($clause)* {}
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
            fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) { ::core::hash::Hasher::write_u64(state, self.0.key()) }
        }
    };
    ($format:ident [$($parameters:tt)*] [$double:ty] [$($clause:tt)*]) => {
        impl<$($parameters)*> ::core::fmt::$format for $double $($clause)* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { self.0.format(f) }
        }
    };
}
