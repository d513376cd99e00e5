use compono::{BoxError, Fixture, Fixtures, compose, scope};

struct Folder;

impl Fixture for Folder {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        Ok(Folder)
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        std::io::Write::write_all(&mut std::io::stderr(), b"the folder is removed\n")?;
        Ok(())
    }
}

struct File(u8);

impl Fixture for File {
    type Scope = scope::Test;

    async fn set_up(fixtures: &Fixtures) -> Result<Self, BoxError> {
        fixtures.get::<Folder>().await?;
        Ok(File(1))
    }
}

#[compose(rows = async { [1_u8] })]
fn need_no_runtime(#[case] row: u8, #[fixture] file: &File) {
    assert_eq!(file.0, row);
}

#[cfg(feature = "own-tokio")]
mod needs_tokio {
    use super::*;

    struct Timer<Scope>(std::marker::PhantomData<fn() -> Scope>);

    impl<Scope: scope::Scope<Self> + 'static> Fixture for Timer<Scope> {
        type Scope = Scope;

        async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            Ok(Timer(std::marker::PhantomData))
        }
    }

    #[compose]
    #[tokio::test]
    async fn shared(#[fixture] _: &Timer<scope::Process>) {}

    #[compose]
    fn in_a_sync_test(#[fixture] _: &Timer<scope::Test>) {}

    #[compose]
    #[tokio::test]
    async fn on_its_tests_runtime(#[fixture] _: &Timer<scope::Test>) {}
}
