//! Recursion ends.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use compono::{ErrorKind, try_create};
use serde::Deserialize;

use crate::{seeded, values};

#[test]
fn only_what_recurs_is_cut() {
    #[derive(Deserialize)]
    struct Tree {
        label: Option<String>,
        tags: Vec<u8>,
        children: Vec<Tree>,
        parent: Option<Box<Tree>>,
    }
    for tree in values!(Tree) {
        assert!(tree.children.len() == 3 && tree.parent.is_some());
        for child in tree.children {
            assert!(child.label.is_some() && child.tags.len() == 3);
            assert!(child.children.is_empty() && child.parent.is_none());
        }
    }
}

macro_rules! every_variant_is_reached {
    ($($test:ident: $(#[$attribute:meta])?,)*) => {$(
        #[test]
        fn $test() {
            #[derive(Debug, Deserialize)]
            $(#[$attribute])?
            enum Expr {
                Add { left: Box<Expr>, right: Box<Expr> },
                Call(Call),
                Number { value: u32 },
            }
            #[derive(Debug, Deserialize)]
            struct Call {
                callee: Box<Expr>,
                arguments: Vec<Expr>,
            }
            let values = values!(Expr, 100);
            assert_eq!(values.iter().map(discriminant).collect::<HashSet<_>>().len(), 3);
            assert!(values.iter().all(|value| format!("{value:?}").len() < 20_000));
        }
    )*};
}

every_variant_is_reached! {
    externally_tagged: ,
    adjacently_tagged: #[serde(tag = "op", content = "of")],
    internally_tagged: #[serde(tag = "op")],
    untagged: #[serde(untagged)],
}

#[test]
fn tuple_variants_and_newtypes_end() {
    #[derive(Deserialize)]
    enum List {
        Pair(Box<List>, u32, Box<List>),
        Nil,
    }
    #[derive(Deserialize)]
    struct Chain(Option<Box<Chain>>);
    assert!(values!(List).iter().any(|list| matches!(list, List::Pair(_, 1.., _))));
    assert!(values!(Chain).iter().all(|chain| chain.0.as_ref().is_some_and(|next| next.0.is_none())));
}

#[test]
fn wide_mutual_recursion_stays_small() {
    macro_rules! each_holds_all {
        ($($name:ident)*) => {$(
            #[derive(Debug, Deserialize)]
            struct $name { a: Vec<A>, b: Vec<B>, c: Vec<C>, d: BTreeMap<u8, D>, e: Vec<E>, f: Vec<F>, g: Vec<G> }
        )*};
    }
    each_holds_all!(A B C D E F G);
    for value in values!(A, 5) {
        assert!(format!("{value:?}").matches("a: [").count() < 1000);
        assert_eq!(value.g.len(), 3);
    }
}

#[test]
fn a_long_chain_is_not_cut() {
    #[derive(Debug, Deserialize)]
    struct Link<T> {
        next: Option<T>,
    }
    type Four<T> = Link<Link<Link<Link<T>>>>;
    let text = format!("{:?}", values!(Four<Four<Four<Four<Four<u8>>>>>, 1));
    assert_eq!(text.matches("Some").count(), 20);
}

#[test]
fn a_type_with_no_finite_value_is_an_error() {
    #[derive(Debug, Deserialize)]
    struct Endless {
        next: Box<Endless>,
    }
    let error = try_create!(seeded(1), Endless).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert_eq!(error.path()[..2], ["Endless", "next: Box<Endless>"]);
}

#[test]
fn a_cycle_with_no_named_type_ends() {
    #[derive(Debug, Deserialize)]
    #[serde(transparent)]
    struct Nest(Vec<Nest>);
    assert!(values!(Nest, 3).iter().all(|nest| nest.0.len() == 3 && format!("{nest:?}").len() < 500));
}

#[test]
fn a_very_long_chain_fits_a_test_threads_stack() {
    #[derive(Deserialize)]
    struct Link<T>(Option<Box<T>>, u8);
    type Four<T> = Link<Link<Link<Link<T>>>>;
    type Twelve<T> = Four<Four<Four<T>>>;
    let c = compono::Composer::builder().register(|_| 0_u8).build();
    assert_eq!(compono::create!(c, Twelve<Twelve<Twelve<u8>>>).0.unwrap().1, 0);
}
