use std::sync::Arc;

mod private {
    pub trait Seal {}
}

pub trait Sealed: private::Seal {}

pub struct HoldsSealed {
    pub sealed: Arc<dyn Sealed>,
}

pub struct Closed(u8);

pub struct Connection(u8);

impl Connection {
    pub fn new(_: &str) -> std::io::Result<Connection> {
        panic!("discovery called a constructor that suggests I/O")
    }
}

pub struct HoldsClosed {
    pub closed: Closed,
}

pub enum Event {
    Closed(Closed),
    File(Option<std::fs::File>),
    Versioned(semver::Version),
    Plain(u32),
}

pub struct NeedsSemver {
    pub version: semver::Version,
}

/// Its `Default` is no way round the missing crates.
#[derive(Default)]
pub struct NeedsTwoCrates {
    pub version: Option<semver::Version>,
    pub digits: itoa::Buffer,
}

/// compono has this crate, with its feature.
pub struct Packet {
    pub payload: bytes::Bytes,
}

pub trait Packets {
    fn next(&self) -> bytes::Bytes;
}

pub struct Unmakeable {
    _clock: Box<dyn crate::ports::Clock>,
}

pub trait Versions {
    fn latest(&self) -> semver::Version;
}

struct Private;

pub struct Unsized([u8]);

pub struct Growing<T> {
    pub value: T,
    pub listed: Option<Box<Growing<Vec<T>>>>,
    pub paired: Option<Box<Growing<(T, T)>>>,
}

pub struct Grows(pub Growing<u8>);

pub struct Count<T: 'static>(pub Option<&'static Count<(T, T)>>, pub T);

pub struct Counts(pub Count<u8>);

pub struct Unused<T>(pub T, pub Option<Box<Unused<Vec<T>>>>);

pub mod left {
    pub use super::right::*;
    pub struct Left(pub Right);
    pub trait Repo {
        fn left(&self);
    }
}

pub mod right {
    pub use super::left::*;
    pub use crate::awkward as again;
    pub struct Right(pub u32);
    pub trait Repo {
        fn right(&self);
    }
}

pub enum Tree {
    Leaf(u8),
    Branch(Branch),
}

pub struct Branch(Vec<Tree>, Box<Tree>);

impl Branch {
    pub fn new(children: Vec<Tree>, last: Tree) -> Branch {
        Branch(children, Box::new(last))
    }
}

/// Its fields' crates have other names in the test crate.
pub struct Mixed {
    pub old: old::Old,
}

/// The package of that crate has another name.
pub struct Decoder(pub utf8::Incomplete);
