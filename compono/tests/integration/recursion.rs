use std::collections::{BTreeMap, BTreeSet};

use compono::{Compose, Composer, ErrorKind, create, field, try_create};

use crate::support::{assert_says, samples, seeded};

#[derive(Compose)]
enum Expr {
    Add(Box<Expr>, Box<Expr>),
    Call { arguments: Vec<Expr> },
    Block(Box<Block>),
    Literal(u8),
}

#[derive(Compose)]
struct Block {
    bindings: BTreeMap<String, Expr>,
    tail: Expr,
}

impl Expr {
    fn visit(&self, seen: &mut Vec<&'static str>) {
        let (name, children): (_, Vec<&Expr>) = match self {
            Expr::Add(left, right) => ("add", vec![left, right]),
            Expr::Call { arguments } => ("call", arguments.iter().collect()),
            Expr::Block(block) => ("block", block.bindings.values().chain([&block.tail]).collect()),
            Expr::Literal(_) => ("literal", vec![]),
        };
        seen.push(name);
        children.into_iter().for_each(|child| child.visit(seen));
    }
}

#[test]
fn an_enum_ends_whatever_its_order_and_reaches_every_variant() {
    let mut reached = BTreeSet::new();
    for expr in samples::<Expr>(500) {
        let mut seen = Vec::new();
        expr.visit(&mut seen);
        assert!(seen.len() < 50);
        reached.insert(seen[0]);
    }
    assert_eq!(reached.len(), 4);
}

#[test]
fn options_and_collections_are_cut_only_where_the_type_recurs() {
    #[derive(Compose)]
    struct Node {
        tags: Vec<String>,
        next: Option<Box<Node>>,
        children: Vec<Node>,
        cached: std::cell::OnceCell<Box<Node>>,
    }

    let node: Node = seeded(1).create();
    let next = node.next.unwrap();
    assert_eq!((node.children.len(), next.children.len(), next.tags.len()), (3, 0, 3));
    assert!(next.next.is_none() && next.cached.get().is_none() && node.cached.get().is_some());
}

#[test]
fn a_long_chain_that_does_not_recur_is_never_cut() {
    macro_rules! chain {
        ($last:ident) => { #[derive(Compose)] struct $last; impl $last { fn depth(&self) -> u32 { 1 } } };
        ($first:ident $next:ident $($rest:ident)*) => {
            #[derive(Compose)]
            struct $first { next: Option<Box<$next>> }
            impl $first { fn depth(&self) -> u32 { 1 + self.next.as_ref().map_or(0, |next| next.depth()) } }
            chain!($next $($rest)*);
        };
    }
    chain!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z);

    assert_eq!(seeded(1).create::<A>().depth(), 26);
}

#[test]
fn a_wide_mutually_recursive_model_stays_small() {
    macro_rules! clique {
        ($($name:ident)*) => {
            $(#[derive(Compose, Debug)] struct $name { all: All, again: Vec<All> })*
            clique!(@all $($name)*);
        };
        (@all $($name:ident)*) => { #[derive(Compose, Debug)] struct All($(Vec<$name>),*); };
    }
    clique!(A B C D E F G H I J K L M N O P);

    for value in samples::<A>(10) {
        assert!(format!("{value:?}").len() < 500_000);
    }
}

#[derive(Compose)]
struct Egg {
    mother: Box<Hen>,
}

#[derive(Compose)]
struct Hen {
    hatched_from: Box<Egg>,
}

#[test]
fn a_type_with_no_finite_value_shows_its_cycle() {
    let error = seeded(1).try_create::<Egg>().err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert_says(error, &["no finite value", "Egg -> Box<Hen> -> Hen -> Box<Egg> -> Egg"]);
}

#[test]
fn a_type_with_no_finite_value_is_avoided_where_there_is_a_choice() {
    #[derive(Compose)]
    enum Breakfast {
        Boiled(Egg),
        Never(std::convert::Infallible),
        Toast,
    }

    for (breakfast, spare) in samples::<(Breakfast, Option<Egg>)>(50) {
        assert!(matches!(breakfast, Breakfast::Toast) && spare.is_none());
    }
}

#[test]
fn a_factory_that_calls_itself_shows_its_cycle() {
    struct Left;
    struct Right;
    let c = Composer::builder()
        .register(|c| (create!(c, Right), Left).1)
        .register(|c| (create!(c, Left), Right).1)
        .register(|c| c.create::<u32>() + 1)
        .build();

    let error = try_create!(c, Left).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert_says(error, &["without end", "Left", "Right"]);
    assert_says(c.try_create::<u32>().unwrap_err(), &["u32 -> u32", "adjust"]);
}

#[test]
fn recursion_through_a_factory_or_constructor_ends() {
    #[derive(Compose)]
    #[compono(with = Self::new)]
    struct Folder(Vec<Folder>);
    impl Folder {
        fn new(children: Vec<Folder>) -> Folder {
            Folder(children)
        }
    }
    #[derive(Compose)]
    struct Employee {
        boss: Option<Box<Employee>>,
    }

    assert_eq!(seeded(1).create::<Folder>().0.len(), 3);
    let c = Composer::builder().field(field!(Employee.boss), |c| c.create()).build();
    assert!(c.create::<Employee>().boss.is_some());
}
