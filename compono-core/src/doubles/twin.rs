//! Runs the default methods of a discovered trait.
//!
//! Their bodies cannot be copied, as they use their own crate's private names. So a twin of the double inherits them,
//! and forwards the methods that they call back to the double.

/// Defines the twins' type. The orphan rule needs it to be the caller's own.
#[doc(hidden)]
#[macro_export]
macro_rules! __twin {
    () => {
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        struct __Twin<D, const GROUP: usize>(D);

        impl<D, const GROUP: usize> __Twin<D, GROUP> {
            fn of(double: &D) -> &Self {
                // SAFETY: the twin is `repr(transparent)` over the double, and adds no invariant.
                unsafe { &*::core::ptr::from_ref(double).cast() }
            }

            fn of_mut(double: &mut D) -> &mut Self {
                // SAFETY: as above.
                unsafe { &mut *::core::ptr::from_mut(double).cast() }
            }
        }

        $crate::__twin!(Debug Display);
        impl<D: ::core::error::Error, const GROUP: usize> ::core::error::Error for __Twin<D, GROUP> {}
    };
    ($($format:ident)*) => {$(
        impl<D: ::core::fmt::$format, const GROUP: usize> ::core::fmt::$format for __Twin<D, GROUP> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { self.0.fmt(f) }
        }
    )*};
}
