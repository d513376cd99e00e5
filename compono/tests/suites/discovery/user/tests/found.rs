use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use compono::{Compose, Composer, ErrorKind, compose, construct, create, try_create};
use domain::awkward::*;
use domain::conditional::{Mode, Settings, Switch};
use domain::hazards::*;
use domain::model::*;
use domain::ports::*;
use domain::{Checkout, Deep, Renamed, Saved};
use facade::parts as only_for_discovery;
use support::SwitchDouble;

compono::discover!(
    domain::{Checkout, Renamed, Saved, hazards::*, model::*, ports::*},
    domain::awkward::{*, left::*, right::*},
    only_for_discovery::Piston,
    trait Backend: domain::ports::Orders + domain::ports::Clock,
);

#[compose(runs = 50)]
fn data_comes_by_literal_constructor_or_conversion(order: Order) {
    assert!(order.email.as_str().ends_with("@example.com"));
    assert!(order.lines[0].sku.code().starts_with("code_") && order.lines[0].discount.get() < 1.0);
    assert!(order.notes.values().all(|note| note.0.starts_with("notes_")) && order.notes.len() == 3);
}

#[compose]
fn a_service_gets_the_tests_doubles(
    orders: OrdersDouble,
    clock: ClockDouble,
    counter: CounterDouble,
    checkout: Checkout,
    order: Order,
) {
    clock.on().now().returns(7);
    assert_eq!(checkout.place(&order), Some(7));
    orders.verify().save().with(order).once();
    counter.verify().add().with(2).once();
}

#[compose]
fn default_methods_run_and_can_be_configured(orders: OrdersDouble, checkout: Checkout, order: Order) {
    // `save_if_new` reaches this default method through a private function.
    orders.on().exists().returns(true);
    checkout.place(&order);
    orders.verify().save_if_new().once();
    orders.verify().save().never();
    orders.verify().find().never();
}

#[compose]
fn a_double_serves_its_supertrait(orders: OrdersDouble, lookup: Arc<dyn Lookup>) {
    assert!(!lookup.exists(3));
    orders.verify().find().with(3).once();
}

#[compose]
fn async_trait_is_not_needed_here(mailer: MailerDouble) {
    mailer.on().send().when(|to, order| to == "ann" && order.is_none()).returns(Ok(4));
    let poll = mailer.greet("ann").as_mut().poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(poll, Poll::Ready(Ok(4))));
}

#[compose]
fn blanket_and_std_supertraits_work(watch: StopwatchDouble, mut feed: FeedDouble) {
    watch.on().now().returns(4);
    feed.on().next().returns(Some(1));
    assert_eq!((watch.twice(), feed.next(), feed.to_string()), (8, Some(1), "FeedDouble".to_owned()));
}

#[compose]
fn joined_traits_share_a_double(backend: BackendDouble, service: Service<BackendDouble>, orders: Arc<dyn Orders>) {
    backend.on().now().returns(5);
    assert_eq!((service.time(), orders.find(1)), (5, None));
    backend.verify().find().once();
}

#[compose]
fn traits_of_one_name_get_their_modules(left: LeftRepoDouble, right: RightRepoDouble) {
    left::Repo::left(&left);
    left.verify().left().once();
    right.verify().right().never();
}

#[compose]
fn paths_are_followed(renamed: Renamed, deep: Deep, saved: Saved, piston: facade::parts::Piston, left: left::Left) {
    assert!([renamed.deep.0, deep.0, saved.count, piston.ring.0, left.0.0].iter().all(|number| *number > 0));
}

#[compose]
fn edition_2018_and_renamed_dependencies(source: SourceDouble, mixed: Mixed) {
    source.on().r#gen().returns(mixed.old.r#gen);
    assert_eq!(mixed.old.source.r#gen(), mixed.old.r#gen);
}

#[compose]
fn generic_types_get_the_arguments_that_they_are_met_with(listing: Listing, page: Page<Sku>) {
    assert_eq!((listing.orders.items.len(), listing.skus.items.len(), page.items.len()), (3, 3, 3));
}

#[compose(runs = 20)]
fn a_support_crate_serves_what_features_leave(switch: SwitchDouble, settings: Settings, mode: Mode) {
    SwitchDouble::on(&switch).on().returns(settings.on + settings.probed);
    assert!(Switch::on(&switch) > 1 && matches!(mode, Mode::On));
}

#[compose(runs = 50)]
fn variants_that_nothing_provides_are_passed_over(event: Event) {
    assert!(matches!(event, Event::Plain(_)));
}

#[compose(runs = 200)]
fn recursion_through_a_constructor_ends(trees: Vec<Tree>) {
    assert_eq!(trees.len(), 3);
}

#[test]
#[allow(deprecated)]
fn a_blanket_impl_that_is_unclear_leaves_its_trait_out() {
    let c = Composer::new();
    let errors = [
        try_create!(c, EverywhereDouble).err(),
        try_create!(c, ErasedDouble).err(),
        try_create!(c, ClonedDouble).err(),
        try_create!(c, OwnedDouble).err(),
    ];
    assert!(errors.into_iter().all(|error| error.unwrap().to_string().contains("may clash")));
}

#[compose]
fn awkward_shapes_work(handler: HandlerDouble<u8, u8>, bus: Bus, _: Spellings, far: Far, app: App, _: ChainedDouble) {
    handler.on().handle().returns(4);
    let poll = bus.0.handle(1, &2, &"note").as_mut().poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!((poll, far.get() > 0, app.0.time()), (Poll::Ready(4), true, 1));
}

#[test]
fn derives_and_constructors_see_discovered_types() {
    #[derive(Compose)]
    struct Basket(Vec<Sku>);
    struct Shelf(usize);
    fn shelf(_: Sku, others: Vec<Sku>, _: Arc<dyn Lookup>) -> Shelf {
        Shelf(others.len())
    }
    let c = Composer::builder().register(construct!(shelf)).build();
    assert_eq!((c.create::<Basket>().0.len(), create!(c, Shelf).0), (3, 3));
}

#[test]
fn configuration_wins() {
    let c = Composer::builder().named("code", |_| "tea".to_owned()).register(|_| Share::new(0.5)).build();
    let line = create!(c, Line);
    assert_eq!((line.sku.code(), line.discount.get()), ("tea", 0.5));
}

#[compose]
fn a_crate_that_compono_has_a_feature_for_need_not_be_a_dependency(packet: Packet, packets: PacketsDouble) {
    packets.on().next().returns(packet.payload);
    assert!(packets.next().starts_with(b"payload_"));
}

#[test]
fn what_is_only_reached_fails_on_request_with_the_reason() {
    let c = Composer::new();
    for (error, reason) in [
        (try_create!(c, HoldsClosed).err(), "left out `Closed`: it has private fields, it has no constructor"),
        (try_create!(c, HoldsSealed).err(), "it is sealed by the private `Seal`"),
        (try_create!(c, Connection).err(), "its error suggests I/O"),
        (try_create!(c, NeedsSemver).err(), "it needs the crate `semver`"),
        (try_create!(c, NeedsTwoCrates).err(), "Beside compono in Cargo.toml, add `semver = \"1."),
        (try_create!(c, NeedsTwoCrates).err(), "\"`, `itoa = \"1."),
        (try_create!(c, Counts).err(), "whose arguments grow without end"),
    ] {
        let error = error.expect(reason);
        assert!(error.kind() == ErrorKind::Missing && error.to_string().contains(reason), "{error}");
    }
}
