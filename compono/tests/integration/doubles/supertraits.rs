use std::fmt::{Debug, Display};
use std::sync::Arc;

use compono::{compose, double};

mod storage {
    #[compono::double]
    pub trait Read<K>: Send + Sync {
        fn read(&self, key: K) -> u8;
    }
}

#[double]
trait Write: storage::Read<u32> {
    fn write(&self, value: u8);
}

#[double]
trait Store: Write + storage::Read<u32> + Debug + Display + 'static {
    fn flush(&self) -> bool;
}

#[compose]
fn doubled_supertraits_are_configured_on_the_same_double(#[shared] double: StoreDouble, store: Arc<dyn Store>) {
    double.on().read().when(|key| *key == 1).returns(4);
    store.write(store.read(1));
    double.verify().write().when(|value| *value == 4).once();
    assert_eq!(format!("{store} {store:?}"), "StoreDouble StoreDouble");
}

#[double]
trait Client: Clone + Default + PartialEq {
    fn ping(&self) -> bool;
}

#[compose]
fn sized_supertraits_need_no_option(client: ClientDouble, other: ClientDouble) {
    fn through(client: &impl Client) -> bool {
        client.clone().ping()
    }
    client.on().ping().returns(true);
    assert!(through(&client) && client != other);
}

trait Named: Sized {
    fn name(&self) -> &'static str;
}

#[double(no_dyn)]
trait Plugin: Named {
    fn run(&self) -> u8;
}

impl Named for PluginDouble {
    fn name(&self) -> &'static str {
        "by hand"
    }
}

#[compose]
fn a_supertrait_without_a_double_is_implemented_by_hand(plugin: PluginDouble) {
    assert_eq!((plugin.name(), plugin.run()), ("by hand", 0));
}

mod base {
    fn level() -> u8 {
        1
    }

    #[compono::double]
    #[async_trait::async_trait]
    pub trait Levelled: Sync {
        fn level(&self, (base, _): (u8, u8)) -> u8 {
            base + level()
        }
        async fn later(&self, extra: &u8) -> u8 {
            level() + extra
        }
        fn get(&self) -> u8;
    }
}

fn level() -> u8 {
    2
}

#[double]
trait Elevated: base::Levelled {
    fn get(&self) -> u8;
}

#[compose]
#[tokio::test]
async fn an_inherited_default_body_keeps_its_meaning(double: ElevatedDouble) {
    use base::Levelled;
    assert_eq!((double.level((10, 0)), double.later(&10).await), (11, 11));
    double.on().level().returns(level());
    assert_eq!(double.level((10, 0)), 2);
}

#[compose]
fn a_name_that_is_taken_gets_its_traits_name_in_front(double: ElevatedDouble) {
    double.on().get().returns(1);
    double.on().levelled_get().returns(2);
    assert_eq!((Elevated::get(&double), base::Levelled::get(&double)), (1, 2));
}

mod other_crate {
    pub trait Lower {
        fn lower(&self) -> u8;
    }
    pub trait Upper: Lower {}
    pub trait Unrelated {
        fn unrelated(&self) -> u8;
    }
}

#[double(remote = other_crate::Lower)]
trait Lower {
    fn lower(&self) -> u8;
}

#[double(remote = other_crate::Upper)]
trait Upper: Lower {}

use other_crate::{Unrelated, Upper};

#[double(remote = other_crate::Unrelated)]
trait Unrelated {
    fn unrelated(&self) -> u8;
}

#[double]
trait Backend: Upper + Unrelated {}

#[compose]
fn restated_traits_are_combined_in_one_double(#[shared] double: BackendDouble, backend: Box<dyn Backend>) {
    double.on().lower().returns(1);
    double.on().unrelated().returns(2);
    assert_eq!(backend.lower() + backend.unrelated(), 3);
}

#[double]
trait Fallible {
    type Error: Debug;
}

#[double]
trait Lamp<T>: Fallible {
    fn light(&mut self, level: T) -> Result<(), Self::Error>;
    fn convert<U: 'static>(&self) -> Option<U>
    where
        Self: Sized;
}

#[double]
trait Dimmer<U>: Lamp<Self::Level> + Fallible {
    type Level;
    fn tag(&self) -> U;
}

#[double]
trait Reliable: Lamp<u8, Error = ()> {}

#[compose]
fn inherited_associated_types_are_parameters_unless_a_bound_fixes_them(
    lamp: LampDouble<u16, String>,
    mut object: Box<dyn Lamp<u16, Error = String>>,
) {
    lamp.on().light().with(1).returns(Err("blown".to_owned()));
    assert_eq!(object.light(1), Err("blown".to_owned()));

    let mut dimmer = DimmerDouble::<bool, u8, i8>::new();
    dimmer.on().tag().returns(false);
    dimmer.on().light().answers(|level| Err(level as i8));
    assert_eq!((dimmer.light(2), dimmer.tag(), dimmer.convert::<u8>()), (Err(2), false, None));
    assert_eq!(ReliableDouble::new().light(1), Ok(()));
}

#[double]
trait Handles<M> {
    fn handle(&self, message: M) -> u8;
}

mod v1 {
    #[compono::double]
    pub trait Error {
        fn code(&self) -> u8;
    }
}

mod v2 {
    #[compono::double]
    pub trait Error {
        fn code(&self) -> u8;
    }
}

#[double]
trait Borrower<'a> {
    fn lend(&self, text: &'a str) -> &'a str;
}

#[double]
trait Actor: Handles<u8> + Handles<String> + v1::Error + v2::Error + std::error::Error + Borrower<'static> {}

#[compose]
fn supertraits_differ_by_path_and_arguments(actor: ActorDouble, small: Box<dyn Handles<u8>>, old: Box<dyn v1::Error>) {
    actor.on().handle().returns(1);
    actor.on().handles_handle().with(0).returns(2);
    actor.on().code().returns(3);
    actor.on().error_code().returns(4);
    actor.on().lend().answers(|text| text);
    assert_eq!((actor.handle(String::new()), small.handle(0), v2::Error::code(&actor), old.code()), (1, 2, 3, 4));
    assert_eq!(actor.lend("a"), "a");
}

#[double(blanket)]
trait Checked: Handles<u8> {
    fn is_fine(&self) -> bool;
}

impl<T: Handles<u8>> Checked for T {
    fn is_fine(&self) -> bool {
        self.handle(0) == 0
    }
}

#[compose]
fn a_blanket_impl_is_left_to_do_its_work(checked: CheckedDouble, object: Box<dyn Checked>) {
    checked.on().handle().returns(1);
    assert!(!object.is_fine());
}

#[compose]
fn a_restated_supertrait_is_served_too(backend: BackendDouble, lower: Arc<dyn other_crate::Lower>) {
    backend.on().lower().returns(1);
    assert_eq!(lower.lower(), 1);
}
