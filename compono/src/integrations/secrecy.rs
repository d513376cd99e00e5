//! Secrets, which hold a composed value that keeps their name.

use secrecy::SecretBox;
use secrecy::zeroize::Zeroize;

use crate::engine::describe::{Shape, Type};
use crate::engine::erased::Described;
use crate::{Compose, Composer, Generate};

impl<S: ?Sized + Zeroize + 'static> Generate for SecretBox<S>
where
    Box<S>: Compose,
{
    const __SHAPE: &'static Shape = Shape::WRAPPER;
    const __PARTS: &'static [&'static Type] = &[<Box<S>>::TYPE];

    fn generate(c: &Composer) -> Self {
        SecretBox::new(c.inner(Self::__PARTS[0]))
    }
}
