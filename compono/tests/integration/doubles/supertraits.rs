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
