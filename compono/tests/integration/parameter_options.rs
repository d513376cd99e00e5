//! `#[compono(..)]` on a test's parameter, and names that could mislead the macros.

use std::sync::Arc;

use compono::{Compose, Composer, compose, construct, create, double};

#[double]
trait Clock {
    fn now(&self) -> u64;
}

#[derive(Compose)]
struct Timer {
    clock: Arc<dyn Clock>,
    port: u16,
}

type Frozen = ClockDouble;

fn frozen(at: u64) -> Frozen {
    let clock = ClockDouble::new();
    clock.on().now().returns(at);
    clock
}

async fn server(port: u16) -> String {
    tokio::task::yield_now().await;
    format!("localhost:{port}")
}

fn email(_: &Composer) -> String {
    "a@example.com".to_owned()
}

#[compose(runs = 20)]
fn a_parameter_takes_a_fields_options(
    #[compono(range = 1..=5)] low: u32,
    #[compono(range = low + 1..=low + 2)] high: u32,
    #[compono(len = 4)] code: &str,
    #[compono(one_of = ["EUR", "USD"])] currency: String,
    #[compono(with = email)] email: String,
    #[compono(default)] none: Option<u8>,
) {
    assert!(low <= 5 && low < high && high <= low + 2 && code.len() == 4 && none.is_none());
    assert!(["EUR", "USD"].contains(&&*currency) && email == "a@example.com");
}

#[compose]
#[case(80)]
#[tokio::test]
async fn a_function_serves_as_a_fixture(
    #[case] port: u16,
    #[compono(value = server(port).await)] server: String,
    #[compono(value = server(port + 1).await)] backup: String,
) {
    assert_eq!((&*server, &*backup), ("localhost:80", "localhost:81"));
}

#[compose]
fn given_values_reach_the_graph(
    timer: Timer,
    at: u64,
    #[compono(value = frozen(at))] _clock: Frozen,
    #[compono(range = 8000..9000, shared, by_name)] port: u16,
) {
    assert_eq!((timer.clock.now(), timer.port), (at, port));
}

#[test]
fn an_option_calls_the_function_that_a_field_is_named_like() {
    fn size(text: &str) -> usize {
        text.len()
    }
    #[derive(Compose)]
    struct User {
        #[compono(with = email)]
        email: String,
        #[compono(with = email)]
        backup: String,
        #[compono(value = size(&email))]
        size: usize,
        #[compono(value = size(&backup) + size)]
        total: usize,
    }
    let user: User = Composer::new().create();
    assert_eq!((user.email == user.backup, user.total), (true, 26));
}

mod own_composer {
    use super::{compose, construct, create};

    #[derive(compono::Compose, Clone)]
    struct Composer {
        name: String,
    }

    #[compose]
    fn is_composed(bach: &Composer, #[set(name = "Clara")] schumann: &Composer, c: &compono::Composer) {
        assert!(bach.name.starts_with("name_") && schumann.name == "Clara" && c.create::<u8>() > 0);
    }

    #[test]
    fn is_a_constructors_argument() {
        let c = compono::Composer::builder().register(construct!(|by: &Composer| (by.name.len(), 'a'))).build();
        assert_eq!(create!(c, (usize, char)).0, 17);
    }
}

#[deny(warnings)]
mod lints {
    #[derive(compono::Compose)]
    #[allow(non_snake_case)]
    pub struct Wire {
        pub userName: String,
        #[compono(value = userName.len())]
        pub nameLen: usize,
    }

    #[derive(compono::Compose)]
    pub enum Versioned {
        #[deprecated]
        Old,
        #[expect(non_snake_case)]
        New {
            itemCount: u8,
            #[compono(value = itemCount)]
            copy: u8,
        },
    }

    #[test]
    fn what_a_type_allows_applies_to_its_derive() {
        let wire: Wire = compono::Composer::new().create();
        assert_eq!(wire.nameLen, wire.userName.len());
    }
}
