//! Other ways to build: release mode, the older edition, no features, a renamed dependency.

use crate::runner::{Runner, cargo};

#[test]
fn pinned_values_are_the_same_in_release_mode() {
    cargo("test --release -p minimal golden::").passes().says(&["6 passed"]);
}

#[test]
fn expansions_work_in_hostile_modules_in_both_editions() {
    Runner::Cargo.all("hygiene::").passes().says(&["7 passed"]);
    cargo("test -p minimal hygiene::").passes().says(&["7 passed"]);
}

#[test]
fn the_dependency_may_be_renamed() {
    cargo("test -p renamed").passes().says(&["1 passed"]);
}

#[test]
fn the_default_build_has_no_tokio_or_serde_and_fixtures_work_in_it() {
    cargo("tree -p minimal --prefix none").passes().lacks(&["tokio", "serde"]);
    cargo("test -p minimal need_no_runtime").passes().says(&["1 passed", "the folder is removed"]);
}

#[test]
fn a_fixture_that_needs_tokio_names_the_feature() {
    let seen = cargo("test -p minimal --features own-tokio needs_tokio").fails().says(&["1 passed; 2 failed"]);
    assert_eq!(seen.text.matches("turn on compono's feature `tokio`").count(), 2);
}
