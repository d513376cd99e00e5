use std::sync::Arc;

use compono::{Composer, ErrorKind, construct, create, double, try_create};

use crate::support::assert_says;

#[double]
trait Repo {
    fn size(&self) -> u32;
}

struct Settings(u8);

struct Service {
    name: String,
    repo: Arc<dyn Repo>,
    settings: Vec<Settings>,
}

impl Service {
    fn new(name: &str, repo: Arc<dyn Repo>, settings: Vec<Settings>) -> Service {
        Service { name: name.to_owned(), repo, settings }
    }
}

#[test]
fn a_path_has_its_arguments_inferred() {
    let c = Composer::builder().register(construct!(Service::new)).register(construct!(Settings)).build();
    let service = create!(c, Service);
    assert!(!service.name.is_empty() && service.repo.size() == 0 && service.settings[2].0 > 0);
}

#[test]
fn a_closure_names_its_arguments_for_rules_and_shares() {
    let c = Composer::builder()
        .register(construct!(|name: String, repo: Arc<dyn Repo>| Service::new(&name, repo, Vec::new())))
        .named("name", |_| "orders".to_owned())
        .build();
    let repo = RepoDouble::new();
    repo.on().size().returns(4);
    c.share_by_name("repo", repo);

    let service = create!(c, Service);
    assert_eq!((&*service.name, service.repo.size()), ("orders", 4));
}

#[test]
fn a_closure_takes_forty_arguments() {
    macro_rules! sum_of {
        ($($name:ident)*) => { construct!(|$($name: u32),*| Settings([$($name),*].len() as u8)) };
    }
    let factory = sum_of!(
        a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9
        c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9
    );
    assert_eq!(create!(Composer::builder().register(factory).build(), Settings).0, 40);
}

#[test]
fn a_refusal_gets_new_arguments() {
    struct Opaque;
    fn try_new(a: u8, b: u8, c: u8) -> Result<Settings, Opaque> {
        if a < b && b < c { Ok(Settings(c - a)) } else { Err(Opaque) }
    }

    for seed in 0..200 {
        assert!(create!(Composer::builder().seed(seed).try_register(construct!(try_new)).build(), Settings).0 >= 2);
    }
}

#[test]
fn a_constructor_that_always_refuses_shows_its_last_error() {
    fn try_new(email: String) -> anyhow::Result<Settings> {
        anyhow::bail!("{email} has no @")
    }

    let error = try_create!(Composer::builder().try_register(construct!(try_new)).build(), Settings).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Factory);
    assert_says(error, &["refused 31000 draws", "has no @", "closure form"]);
}
