//! The shapes that real service traits have.

use std::borrow::Cow;
use std::fmt::Debug;
use std::pin::Pin;
use std::sync::Arc;

use async_trait::async_trait;
use compono::{compose, double};

use super::Order;
use crate::support::{assert_says, failure_of};

struct NoDebug(u8);

struct Query<'a> {
    text: &'a str,
}

#[double]
#[async_trait]
trait Before: Send + Sync {
    async fn load(&self, key: &str, query: Query<'_>) -> anyhow::Result<Order>;
    async fn twice(&self, key: &str) -> anyhow::Result<u64> {
        Ok(self.load(key, Query { text: "" }).await?.id * 2)
    }
}

#[async_trait]
#[double]
trait After: Send + Sync {
    async fn store(&mut self, key: &str, values: &[u8]) -> Result<usize, std::io::Error>;
    async fn fallback(&self) -> u8 {
        3
    }
}

#[compose]
#[tokio::test]
async fn async_trait_above_or_below(
    #[shared] before: BeforeDouble,
    #[shared] after: AfterDouble,
    first: Arc<dyn Before>,
    mut second: Box<dyn After>,
) {
    before.on().load().when(|key, query| key == "a" && query.text.is_empty()).returns(Ok(Order { id: 4 }));
    after.on().store().answers(|key, values| Ok(key.len() + values.len()));

    assert_eq!(tokio::spawn(async move { first.twice("a").await.unwrap() }).await.unwrap(), 8);
    assert_eq!((second.store("ab", &[1]).await.unwrap(), second.fallback().await), (3, 3));
    after.verify().store().when(|key, values| key == "ab" && values == [1]).once();
}

#[double]
trait Futures {
    async fn native(&self, id: u64) -> Option<u64>;
    fn opaque(&self, key: &str) -> impl Future<Output = usize> + Send;
    fn boxed<'a>(&'a self, key: &'a str) -> Pin<Box<dyn Future<Output = usize> + Send + 'a>>;
    fn items(&self) -> impl Iterator<Item = u8>;
}

#[compose]
#[tokio::test]
async fn futures_and_iterators(double: FuturesDouble) {
    double.on().native().answers(Some);
    double.on().opaque().answers(|key| key.len());
    double.on().boxed().returns(5);
    double.on().items().returns(vec![1, 2]);
    assert_eq!((double.native(1).await, double.opaque("ab").await, double.boxed("").await), (Some(1), 2, 5));
    assert_eq!(double.items().sum::<u8>(), 3);
}

#[double]
trait Borrowing {
    fn name(&self) -> &str;
    fn order(&self) -> &Order;
    fn lookup(&self, id: u64) -> Option<&Order>;
    fn bytes(&self) -> &[u8];
    fn label(&self) -> Cow<'_, str>;
    fn buffer(&mut self) -> &mut Vec<u8>;
    fn trim<'a>(&self, text: &'a str) -> &'a str;
    fn fill(&mut self, out: &mut Vec<u8>, value: NoDebug, each: &dyn Fn(u8) -> u8);
    fn nested(&self, keys: &[&str], parent: Option<&Order>) -> usize;
}

#[compose]
fn borrowed_arguments_and_returns(mut double: BorrowingDouble, name: String) {
    assert!(double.name().is_empty() && double.order().id > 0 && double.lookup(1).is_none());
    assert!(double.bytes().is_empty() && double.label().is_empty());

    double.on().name().returns(name.clone());
    double.on().lookup().lends(Order { id: 2 });
    double.on().bytes().returns(vec![1]);
    double.on().buffer().returns(vec![7]);
    double.on().trim().answers(|text| text.trim());
    double.on().fill().answers(|out, value, each| out.push(each(value.0)));
    double.on().nested().when(|_, parent| parent.is_some()).answers(|keys, _| keys.len());

    let mut out = Vec::new();
    double.fill(&mut out, NoDebug(1), &|n| n + 1);
    assert_eq!((double.name(), double.lookup(1).unwrap().id, double.bytes()), (&*name, 2, &[1][..]));
    assert_eq!((double.trim(&String::from(" a ")), out), ("a", vec![2]));
    assert_eq!((double.buffer().pop(), double.nested(&["a"], Some(&Order { id: 1 }))), (Some(7), 1));
    assert_eq!(double.verify().fill().calls(), ["Borrowing::fill([], _, _)"]);
}

#[double]
trait Repository<T, const PAGE: usize = 10>: Send + Sync {
    type Key: Debug;

    fn get(&self, key: &Self::Key) -> Option<T>;
    fn put(&self, value: T) -> Self::Key;
}

#[compose]
fn type_parameters_and_associated_types(
    #[shared] double: RepositoryDouble<Order, 10, u32>,
    repository: Arc<dyn Repository<Order, Key = u32>>,
) {
    double.on().get().when(|key| *key == 1).returns(Some(Order { id: 9 }));
    double.on().put().answers(|order| order.id as u32);
    assert_eq!(repository.get(&1).map(|order| repository.put(order)), Some(9));
    double.verify().put().once();
}

#[double(const LIMIT = 5)]
trait Awkward {
    const LIMIT: u32;

    fn open() -> Self;
    fn parse<T: Default>(&self, text: &str) -> T;
    fn log(&self, line: impl Into<String>) -> bool;
    fn close(self: Box<Self>) -> u8;
    fn finish(self) -> u8;
    fn plain(&self) -> u8;
    #[cfg(any())]
    fn absent(&self) -> Missing;
}

#[compose]
fn an_awkward_method_costs_only_itself(double: AwkwardDouble) {
    double.on().plain().returns(1);
    double.on().log().returns(true);
    double.on().close().returns(2);
    assert_eq!((double.plain(), double.log("a"), AwkwardDouble::LIMIT), (1, true, 5));
    assert_eq!((Box::new(double.clone()).close(), double.clone().finish()), (2, 0));
    assert_says(failure_of(|| _ = AwkwardDouble::new().parse::<u8>("1")), &["Awkward::parse", "generic"]);
    assert_says(failure_of(|| _ = AwkwardDouble::open()), &["Awkward::open", "no `self`"]);
}

#[double]
trait Greeter {
    fn name(&self) -> String;
    fn greet(&self, (greeting, mark): (&str, char)) -> String {
        format!("{greeting} {}{mark}", self.name())
    }
}

#[compose]
fn a_default_body_runs_until_it_has_a_rule(greeter: GreeterDouble) {
    greeter.on().name().returns("Ada".to_owned());
    assert_eq!(greeter.greet(("Hi", '!')), "Hi Ada!");
    greeter.on().greet().returns("Bye".to_owned());
    assert_eq!(greeter.greet(("Hi", '!')), "Bye");
    greeter.verify().greet().times(2);
}

#[double]
trait Clashing {
    fn on(&self, event: u8) -> u8;
    fn verify(&self, token: &str) -> bool;
    fn strict(&self) -> u8;
    fn r#type(&self) -> u8;
}

#[compose]
fn methods_may_be_named_like_the_doubles_own(#[shared] double: ClashingDouble, object: Box<dyn Clashing>) {
    double.on().on().returns(1);
    double.on().verify().returns(true);
    assert_eq!((object.on(0), object.verify(""), object.r#type()), (1, true, 0));
    double.verify().verify().once();
}

#[double]
trait Conditional {
    #[cfg(any())]
    type Absent;

    fn list(&self, prefix: Option<&str>, limit: u8) -> u8;
    fn traced(&self, #[cfg(any())] span: Missing, id: u8) -> u8 {
        id
    }
}

#[compose]
fn optional_references_and_conditional_items(double: ConditionalDouble) {
    assert_eq!([double.list(Some("a"), 3), double.list(None, 3), double.traced(5)], [0, 0, 5]);
    double.verify().list().when(|prefix, _| *prefix == Some("a")).once();
    assert_eq!(double.verify().list().calls(), ["Conditional::list(Some(\"a\"), 3)", "Conditional::list(None, 3)"]);
}
