//! Secrets, which hold a composed value that keeps their name.

use secrecy::SecretBox;
use secrecy::zeroize::Zeroize;

use crate::describe::{Described, Shape, Type};
use crate::{Compose, Generate};

impl<S: ?Sized + Zeroize + 'static> Generate for SecretBox<S>
where
    Box<S>: Compose,
{
    const __SHAPE: &'static Shape = Shape::WRAPPER;
    const __PARTS: &'static [&'static Type] = &[<Box<S>>::TYPE];
    crate::__make_with!(|node| SecretBox::new(node.inner(Self::__PARTS[0]).value()));
}
