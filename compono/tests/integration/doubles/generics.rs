//! Generic traits and generic methods.

use std::fmt::Debug;
use std::path::Path;

use compono::{Compose, compose, double};

use super::Order;

#[double]
trait Settings {
    fn get<T: 'static>(&self, key: &str) -> Option<T>;
    fn set<T>(&self, value: T) -> bool
    where
        T: Clone + PartialEq + Debug + Send + Sync + 'static;
    fn boxed<T: ?Sized + 'static>(&self, value: Box<T>) -> u8;
    fn zeros<const N: usize>(&self) -> [u8; N];
}

#[compose]
fn a_method_over_static_types_is_configured_per_type(settings: SettingsDouble) {
    settings.on().get::<u8>().with("a").returns(Some(1));
    settings.on().get::<String>().answers(|key| Some(key.to_owned()));
    settings.on().set::<u8>().once().returns(true);
    settings.on().boxed::<str>().answers(|text| text.len() as u8);
    settings.on().zeros::<2>().returns([1, 2]);

    assert_eq!(
        (settings.get("a"), settings.get("a"), settings.get::<u16>("a")),
        (Some(1_u8), Some("a".to_owned()), None)
    );
    assert!(settings.set(1_u8) && !settings.set(1_u16));
    assert_eq!((settings.boxed::<str>("abc".into()), settings.zeros()), (3, [1, 2]));
    assert_eq!(settings.verify().set::<u16>().calls(), ["Settings::set::<u16>(1)"]);
}

#[double]
trait Files {
    fn opaque(&self, path: impl AsRef<Path>, name: impl Into<String>) -> usize;
    fn named<P: AsRef<Path> + 'static, N>(&self, path: &P, name: N) -> usize
    where
        N: Into<String>;
    fn defaulted<N: Into<String>>(&self, path: impl AsRef<Path>, name: N) -> usize {
        path.as_ref().components().count() + name.into().len()
    }
    fn each(&self, start: u8, visit: impl FnMut(u8) -> u8, shown: impl Debug) -> u8;
}

#[compose]
fn closures_see_conversions_however_they_are_spelled(files: FilesDouble) {
    files.on().opaque().with("a", "bc").answers(|path: &Path, name: String| path.as_os_str().len() + name.len());
    files.on().named().when(|path, name| path == Path::new("a") && name == "bc").returns(1);
    files.on().defaulted().with("ruled", "").returns(9);
    files.on().each().when(|start, _, _| *start == 1).answers(|start, mut visit, _| visit(start));

    assert_eq!((files.opaque("a", "bc"), files.named(&"a", "bc"), files.each(1, |n| n + 1, "x")), (3, 1, 2));
    assert_eq!((files.defaulted("ruled", ""), files.defaulted("a/b", 'c')), (9, 3));
    files.verify().named().with("a", "bc").once();
    assert_eq!(files.verify().each().when(|start, _, _| *start == 1).calls(), ["Files::each(1, _, \"x\")"]);
}

#[derive(Compose)]
struct Report {
    title: String,
}

#[double]
trait Queue<T>: Send + Sync {
    type Receipt;
    fn put(&self, item: T, others: &[T]);
    fn take(&self) -> anyhow::Result<Self::Receipt>;
}

#[compose]
fn a_parameter_knows_its_type_arguments(queue: QueueDouble<Order, Report>, order: Order) {
    queue.put(order.clone(), &[]);
    queue.verify().put().with(order, []).once();
    assert!(!queue.take().unwrap().title.is_empty());
}

#[test]
fn a_double_that_stands_alone_knows_common_primitives() {
    #[double]
    trait Sink<T> {
        fn put(&self, item: T);
    }

    let sink = SinkDouble::<u64>::new();
    sink.put(7);
    assert_eq!(sink.verify().put().args(), [7]);
}

struct Sorted<T: Ord>(Vec<T>);

#[double]
trait Bag<T> {
    type Item<'a>
    where
        Self: 'a;

    fn sorted(&self) -> Sorted<T>
    where
        T: Ord;
    fn next<'a>(&'a mut self) -> Option<Self::Item<'a>>;
}

#[test]
fn where_clauses_and_generic_associated_types() {
    let mut bag = BagDouble::<u8, &str>::new();
    bag.on().sorted().answers(|| Sorted(vec![1]));
    bag.on().next().returns(Some("a"));
    assert_eq!((bag.sorted().0, bag.next()), (vec![1], Some("a")));
}

#[test]
fn an_async_trait_may_take_its_own_parameters() {
    #[compono::double]
    #[async_trait::async_trait]
    trait Handler<Command> {
        type Id;

        async fn handle(&self, command: Command, id: &Self::Id) -> u8;
    }
    let handler = HandlerDouble::<u8, String>::new();
    handler.on().handle().returns(4);
    assert_eq!(crate::support::poll_once(handler.handle(1, &String::new())), std::task::Poll::Ready(4));
}
