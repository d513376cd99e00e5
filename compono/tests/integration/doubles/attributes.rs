//! Attributes, names and receivers that an expansion could trip over.

#![deny(warnings)]

use std::ffi::{CStr, CString};
use std::sync::Arc;

use compono::{Compose, compose, double};

#[double(skip(absent), const ABSENT = 1)]
trait Disk {
    #[cfg(any())]
    type Socket;
    #[cfg(any())]
    const ABSENT: u8;
    #[cfg_attr(all(), cfg_attr(true, cfg(false)))]
    fn absent<T>(&self, value: T) -> Missing;
    #[cfg(not(any()))]
    fn free(&self, #[cfg(any())] span: Missing, #[cfg(true)] unit: u64) -> u64;
    #[cfg(any())]
    fn free(&self);
}

#[derive(Compose)]
struct Backup {
    disk: Arc<dyn Disk>,
}

#[compose]
fn only_what_is_compiled_counts(disk: DiskDouble, backup: Backup) {
    disk.on().free().answers(|unit| unit * 2);
    assert_eq!(backup.disk.free(2), 4);
}

#[double]
#[allow(unused_variables, non_snake_case)]
#[deprecated]
trait Hooks {
    fn on_event(&self, code: u8) {}
    fn GetState(&self) -> u8;
}

#[double]
#[allow(deprecated)]
trait Expecting: Hooks {
    #[cfg_attr(true, expect(unused_variables))]
    fn expected(&self, code: u8) -> u8 {
        1
    }
}

#[compose]
#[allow(deprecated)]
fn lints_are_allowed_as_on_the_trait(double: ExpectingDouble) {
    double.on_event(1);
    assert_eq!((double.GetState(), double.expected(0)), (0, 1));
}

#[double]
trait Names<H, D>: std::hash::Hash {
    type Handle;
    type Call;

    fn into(&self, first: H, second: D) -> Self::Handle;
    fn clone(&self) -> Self::Call;
    fn verify(&self, token: u8) -> u8;
    fn verified(&self) -> u8 {
        self.verify(1) + 1
    }
    fn name(&self) -> &CStr;
    fn start(self: &Arc<Self>) -> u8;
    fn stop(&self) -> !;
}

#[compose]
fn names_and_receivers_do_not_collide(names: NamesDouble<u8, u8, u8, bool>) {
    names.on().into().answers(|first, second| first + second);
    names.on().clone().returns(true);
    names.on().verify().returns(4);
    names.on().name().returns(CString::new("a").unwrap());
    names.on().stop().panics("stopped");
    assert_eq!((Names::into(&names, 1, 2), Names::clone(&names), names.verified(), names.name()), (3, true, 5, c"a"));
    assert!(std::panic::catch_unwind(|| names.stop()).is_err());
    assert_eq!(Arc::new(names).start(), 0);
}

#[double]
#[trait_variant::make(Fetch: Send)]
trait LocalFetch {
    async fn get(&self) -> u8;
}

#[compose]
#[tokio::test]
async fn both_variants_are_implemented(fetch: LocalFetchDouble) {
    fetch.on().get().returns(2);
    assert_eq!(LocalFetch::get(&fetch).await, 2);
    assert_eq!(tokio::spawn(async move { Fetch::get(&fetch).await }).await.unwrap(), 2);
}

#[derive(serde::Deserialize)]
struct View<'a> {
    text: &'a str,
}

#[double]
#[mockall::automock]
trait Source {
    fn view(&self) -> View<'static>;
}

#[compose]
fn a_return_that_borrows_may_be_deserializable(source: SourceDouble) {
    source.on().view().returns(View { text: "a" });
    assert_eq!(source.view().text, "a");
}

#[allow(dead_code)]
trait Seeded {
    type Error;
}

#[double]
#[allow(dead_code)]
trait Unusual: Sized {
    fn apply<F>(&self, change: F) -> String
    where
        for<'a> F: Fn(&'a str) -> &'a str;
    fn touch(&mut self);
    fn touched(mut self) -> Self {
        self.touch();
        self
    }
    fn copied(&self) -> u8
    where
        Self: Copy;
    fn forked(&self) -> Option<Self::Error>
    where
        Self: Seeded,
    {
        None
    }
    fn detached(&self) -> impl Iterator<Item = u8> + use<Self>;
    fn nested(&self) -> Option<impl Iterator<Item = impl std::fmt::Display>>;
    fn file(&self) -> impl std::io::Read + std::io::Seek;
    fn token(&self) -> impl Copy;
}

#[compose]
fn unusual_bounds_cost_at_most_their_method(unusual: UnusualDouble) {
    unusual.on().apply().answers(|change| change(" a ").to_owned());
    unusual.on().detached().returns(vec![1]);
    unusual.on().touch().once();
    assert_eq!((unusual.apply(str::trim), unusual.detached().count()), ("a".to_owned(), 1));
    assert!(unusual.touched().nested().is_none());
}
