//! The values that may be given where a method takes or returns a `&T`.

use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};

/// What a method that returns `&T` may be told to return: a static reference, or an owner to leak.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be returned as a `&{T}`")]
pub trait IntoStaticRef<T: ?Sized> {
    /// The reference.
    fn into_static_ref(self) -> &'static T;
}

/// What a method that returns `&mut T` may be told to return.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be returned as a `&mut {T}`")]
pub trait IntoStaticMut<T: ?Sized> {
    /// The reference.
    fn into_static_mut(self) -> &'static mut T;
}

/// What an argument of type `T` or `&T` may be compared with: an owner, or a reference to copy from.
#[diagnostic::on_unimplemented(
    message = "an argument of type `{T}` cannot be compared with a `{Self}`",
    note = "give `with` a value of the argument's type, or write the comparison in `when(|..| ..)`"
)]
pub trait IntoExpected<T: ?Sized> {
    /// The value to compare with.
    fn into_expected(self) -> Box<T>;
}

impl<T: ?Sized> IntoStaticRef<T> for &'static T {
    fn into_static_ref(self) -> &'static T {
        self
    }
}

impl<T, const N: usize> IntoStaticRef<[T]> for &'static [T; N] {
    fn into_static_ref(self) -> &'static [T] {
        self
    }
}

impl<T: ?Sized> IntoStaticMut<T> for &'static mut T {
    fn into_static_mut(self) -> &'static mut T {
        self
    }
}

macro_rules! owners {
    ($([$($generics:tt)*] $owner:ty => $borrowed:ty;)*) => {$(
        impl<$($generics)*> IntoStaticRef<$borrowed> for $owner {
            #[inline]
            fn into_static_ref(self) -> &'static $borrowed {
                IntoStaticMut::<$borrowed>::into_static_mut(self)
            }
        }

        impl<$($generics)*> IntoStaticMut<$borrowed> for $owner {
            #[inline]
            fn into_static_mut(self) -> &'static mut $borrowed {
                Box::<$borrowed>::leak(self.into())
            }
        }

        impl<$($generics)*> IntoExpected<$borrowed> for $owner {
            #[inline]
            fn into_expected(self) -> Box<$borrowed> {
                self.into()
            }
        }
    )*};
}

owners! {
    [T] T => T;
    [T] Vec<T> => [T];
    [T, const N: usize] [T; N] => [T];
    [] String => str;
    [] PathBuf => Path;
    [] OsString => OsStr;
    [] CString => CStr;
}

macro_rules! conversions {
    ($([$($generics:tt)*] $given:ty => $expected:ty, |$value:ident| $boxed:expr;)*) => {$(
        impl<$($generics)*> IntoExpected<$expected> for $given {
            #[inline]
            fn into_expected(self) -> Box<$expected> {
                let $value = self;
                $boxed
            }
        }
    )*};
}

conversions! {
    [T: ?Sized + super::keepers::Copyable] &T => T, |value| value.to_owned().into();
    [] &str => String, |text| Box::new(text.to_owned());
    [] &String => str, |text| text.as_str().into();
    [] &str => Path, |text| Path::new(text).into();
    [] &PathBuf => Path, |path| path.as_path().into();
    [T: Clone] &Vec<T> => [T], |items| items.as_slice().into();
    [T: Clone, const N: usize] &[T; N] => [T], |items| items.as_slice().into();
    [T, const N: usize] [T; N] => Vec<T>, |items| Box::new(items.into());
}
