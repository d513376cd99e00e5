//! Shapes for which a careless reading would emit code that does not compile.

use std::fmt::Debug;
use std::marker::PhantomData;

use async_trait::async_trait;

use crate::ports::Clock;

#[async_trait]
pub trait Handler<C>: Send + Sync {
    type Id;

    async fn handle(&self, command: C, id: &Self::Id, note: &dyn Debug) -> u8;
    async fn echo(&self, command: C) -> C;
}

pub struct Bus(pub Box<dyn Handler<u8, Id = u8>>);

pub trait Typed<M> {}
pub trait Erased<M> {}
impl<M, T: Typed<M>> Erased<M> for T {}

pub trait Cloned: Iterator {}
impl<I: Iterator> Cloned for I where I::Item: Clone {}

pub trait Owned {}
impl<T: ToOwned> Owned for T {}

macro_rules! for_everything {
    ($name:ident) => {
        impl<T: ?Sized> $name for T {}
    };
}
pub trait Everywhere {}
for_everything!(Everywhere);

pub trait Second {}
const _: () = {
    impl<T: Clock> Second for T {}
};
pub trait Third {}
impl<T: Second> Third for T {}
pub trait Chained: Clock + Third {}

pub struct Boxed<T>(pub T);

pub struct Spellings(
    pub Boxed<std::io::Result<u8>>,
    pub Boxed<Result<u8, std::io::Error>>,
    pub Boxed<std::num::NonZeroU8>,
    pub Boxed<std::num::NonZero<u8>>,
    pub Boxed<[u8; 16]>,
    pub Boxed<[u8; 0x10]>,
    pub Boxed<((u8, u8), u8)>,
    pub Boxed<(u8, (u8, u8))>,
    pub Boxed<i32>,
    pub Boxed<std::ffi::c_int>,
);

pub struct Id<T: ?Sized>(u8, PhantomData<T>);

impl<T> Id<T> {
    pub fn new(number: u8) -> Self {
        Id(number, PhantomData)
    }
}

pub struct Job(pub Id<dyn Clock>);

pub(crate) struct Hidden;
pub struct FailsPrivately(u8);

impl FailsPrivately {
    #[allow(private_interfaces)]
    pub fn new(number: u8) -> Result<Self, Hidden> {
        Ok(FailsPrivately(number))
    }
}

#[derive(Default)]
pub struct Far(u8);

impl Far {
    pub fn get(&self) -> u8 {
        self.0
    }
}

mod far {
    impl super::Far {
        pub fn new(number: u8) -> Self {
            Self(number)
        }
    }
}

pub struct Real;

impl Clock for Real {
    fn now(&self) -> u64 {
        1
    }
}

pub struct App(pub crate::ports::Service<Real>);
