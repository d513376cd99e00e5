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
