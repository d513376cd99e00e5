//! The supertraits from std that a double can have.

use quote::quote;
use syn::{ItemTrait, Path};

use crate::discover::resolve::qualify::segments;
use crate::discover::resolve::std_names::{in_prelude, lists};
use crate::double::discovered::DoubledTrait;
use crate::syntax::generic_arguments;

/// The path below `std`, if this qualified one is std's.
fn std_path(path: &Path) -> Option<String> {
    match &*segments(path) {
        [name] => Some(in_prelude(name)?.join("::")),
        [first, rest @ ..] if first == "std" => Some(rest.join("::")),
        _ => None,
    }
}

/// Whether every double has it, or gets it on request.
pub(super) fn is_provided(path: &Path) -> bool {
    let provided = "marker::Send marker::Sync marker::Sized marker::Unpin panic::UnwindSafe panic::RefUnwindSafe any::Any \
        clone::Clone default::Default fmt::Debug fmt::Display error::Error cmp::PartialEq cmp::Eq hash::Hash";
    generic_arguments(path).is_empty() && std_path(path).is_some_and(|path| lists(provided, &path))
}

/// Whether every double has it, whatever its trait.
pub(super) fn is_universal(path: &Path) -> bool {
    is_provided(path) && !["Display", "Error", "PartialEq", "Eq", "Hash"].contains(&&*crate::syntax::last_name(path))
}

pub(super) fn has_no_types(doubled: &DoubledTrait) -> bool {
    let declares_types = |head: ItemTrait| head.items.iter().any(|item| matches!(item, syn::TraitItem::Type(_)));
    !doubled.bounds_on_self().iter().any(|bound| restated(&bound.path).is_some_and(declares_types))
}

/// The trait with its required items, which are then configured like any other.
pub(super) fn restated(path: &Path) -> Option<ItemTrait> {
    let io_result = quote!(::std::io::Result);
    let definition = match &*std_path(path)? {
        "borrow::Borrow" => quote!(Borrow<T: ?Sized> { fn borrow(&self) -> &T; }),
        "convert::AsRef" => quote!(AsRef<T: ?Sized> { fn as_ref(&self) -> &T; }),
        "convert::AsMut" => quote!(AsMut<T: ?Sized> { fn as_mut(&mut self) -> &mut T; }),
        "cmp::PartialOrd" if generic_arguments(path).is_empty() => {
            quote!(PartialOrd: PartialEq + Sized { fn partial_cmp(&self, other: &Self) -> Option<::std::cmp::Ordering>; })
        }
        "cmp::Ord" => quote!(Ord: Eq + PartialOrd { fn cmp(&self, other: &Self) -> ::std::cmp::Ordering; }),
        "fmt::Write" => quote!(Write { fn write_str(&mut self, text: &str) -> ::std::fmt::Result; }),
        "future::Future" => quote!(Future {
            type Output;
            fn poll(self: ::std::pin::Pin<&mut Self>, context: &mut ::std::task::Context<'_>) -> ::std::task::Poll<Self::Output>;
        }),
        "hash::Hasher" => quote!(Hasher { fn finish(&self) -> u64; fn write(&mut self, bytes: &[u8]); }),
        "io::Read" => quote!(Read { fn read(&mut self, buffer: &mut [u8]) -> #io_result<usize>; }),
        "io::Seek" => quote!(Seek { fn seek(&mut self, to: ::std::io::SeekFrom) -> #io_result<u64>; }),
        "io::Write" => {
            quote!(Write { fn write(&mut self, bytes: &[u8]) -> #io_result<usize>; fn flush(&mut self) -> #io_result<()>; })
        }
        "iter::Iterator" => quote!(Iterator { type Item; fn next(&mut self) -> Option<Self::Item>; }),
        _ => return None,
    };
    syn::parse2(quote!(trait #definition)).ok()
}
