//! Which double the system under test gets.

use std::sync::Arc;

use compono::{Builder, Compose, Composer, compose, double};

use crate::support::{assert_says, report_of};

#[double]
trait Reader: Send + Sync {
    fn read(&self) -> u8;
}

#[double]
trait Repo: Reader {
    fn begin(&self) -> Arc<dyn Reader>;
}

#[derive(Compose, Clone)]
struct Service {
    reader: Arc<dyn Reader>,
}

#[derive(Compose)]
struct Tee {
    first: Arc<dyn Reader>,
    second: Box<dyn Reader>,
}

type Aliased = ReaderDouble;

macro_rules! is_wired {
    ($($(#[$test:meta])* $name:ident($(#[$parameter:meta])? $ty:ty);)*) => {$(
        $(#[$test])*
        fn $name(service: Service, $(#[$parameter])? double: $ty) {
            double.on().read().returns(4);
            assert_eq!(service.reader.read(), 4);
            double.verify().read().once();
        }
    )*};
}

fn registers_another(b: &mut Builder) {
    b.register(|_| -> Arc<dyn Reader> { Arc::new(ReaderDouble::new()) });
}

is_wired! {
    #[compose] a_parameter(ReaderDouble);
    #[compose] an_alias(Aliased);
    #[compose] a_reference(&ReaderDouble);
    #[compose] a_pointer(Arc<ReaderDouble>);
    #[compose] a_shared_pointer(#[shared] Arc<ReaderDouble>);
    #[compose] a_default(#[default] ReaderDouble);
    #[compose] #[case(ReaderDouble::new())] a_case(#[case] ReaderDouble);
    #[compose] a_subtrait(RepoDouble);
    #[compose] a_shared_subtrait(#[shared] RepoDouble);
    #[compose(profile = registers_another)] over_a_registration(ReaderDouble);
}

#[compose]
fn a_double_of_the_supertrait_comes_first(repo: RepoDouble, service: Service, reader: ReaderDouble) {
    service.reader.read();
    repo.begin().read();
    reader.verify().read().times(2);
    repo.verify().read().never();
}

#[compose]
fn several_go_by_name(tee: Tee, second: ReaderDouble, #[shared(name = first)] primary: ReaderDouble) {
    primary.on().read().returns(1);
    second.on().read().returns(2);
    assert_eq!((tee.first.read(), tee.second.read()), (1, 2));
}

#[compose]
fn a_plain_shared_serves_the_rest(tee: Tee, second: ReaderDouble, #[shared] rest: ReaderDouble) {
    rest.on().read().returns(1);
    second.on().read().returns(2);
    assert_eq!((tee.first.read(), tee.second.read()), (1, 2));
}

#[test]
fn a_request_that_fits_none_of_several_names_them() {
    let report = report_of(|run| {
        let _: [ReaderDouble; 2] = [run.parameter("left"), run.parameter("right")];
        run.parameter::<Service>("service");
    });
    assert_says(report, &["reader: Arc<dyn Reader>", "`left`, `right`", "#[shared(name = ..)]"]);
}

#[derive(Compose)]
struct World {
    service: Service,
    #[compono(shared)]
    held: Option<Service>,
    repo: Arc<dyn Repo>,
    #[compono(shared)]
    reader: ReaderDouble,
}

#[compose]
fn a_shared_field_serves_only_the_other_fields_of_its_value(world: World, other: World, outside: Service) {
    world.reader.on().read().returns(4);
    assert_eq!([world.service.reader.read(), world.held.unwrap().reader.read(), world.repo.begin().read()], [4; 3]);
    assert_eq!([other.service.reader.read(), outside.reader.read()], [0; 2]);
}

#[derive(Compose)]
struct Named<T> {
    #[compono(shared, value = 7)]
    port: u16,
    ports: Vec<u16>,
    #[compono(shared, by_name)]
    first: ReaderDouble,
    #[compono(shared, name = second)]
    backup: ReaderDouble,
    tee: Tee,
    #[compono(shared)]
    tag: T,
    tags: (T, T),
}

#[test]
fn shared_fields_take_names_and_options() {
    let named: Named<String> = Composer::new().create();
    named.first.on().read().returns(1);
    named.backup.on().read().returns(2);
    assert_eq!((named.tee.first.read(), named.tee.second.read()), (1, 2));
    assert_eq!((named.ports, named.tags), (vec![named.port; 3], (named.tag.clone(), named.tag)));
}

#[test]
fn a_failing_test_lists_the_calls_that_got_a_default_answer() {
    let report = report_of(|run| {
        let service: Service = run.parameter("service");
        run.ready();
        assert_eq!(service.reader.read(), 1);
    });
    assert_says(report, &["Calls that got a default answer:\n    Reader::read() on `service.reader`"]);
}
