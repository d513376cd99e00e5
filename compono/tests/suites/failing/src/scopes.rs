use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use compono::{BoxError, Fixture, Fixtures, compose, scope};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::event;

static NEXT: AtomicU32 = AtomicU32::new(0);

struct Numbered<Scope>(u32, std::marker::PhantomData<fn() -> Scope>);

impl<Scope: scope::Scope<Self> + 'static> Fixture for Numbered<Scope> {
    type Scope = Scope;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        Ok(Numbered(NEXT.fetch_add(1, Relaxed), std::marker::PhantomData))
    }
}

/// Its task must outlive the test that started it.
struct Greeter(std::net::SocketAddr);

impl Fixture for Greeter {
    type Scope = scope::Process;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                stream.write_u8(42).await.unwrap();
            }
        });
        Ok(Greeter(address))
    }
}

macro_rules! modules {
    ($($name:ident: $group:literal),*) => {$(
        mod $name {
            use super::*;

            #[compose]
            #[case(1)]
            #[case(2)]
            #[tokio::test]
            async fn sees(#[case] _case: u8, #[fixture] own: &Numbered<scope::Module>, #[fixture] greeter: &Greeter) {
                assert_eq!(TcpStream::connect(greeter.0).await.unwrap().read_u8().await.unwrap(), 42);
                event(format!("module {} {}", stringify!($name), own.0));
            }

            #[compose(group = $group)]
            fn joins(#[fixture] own: &Numbered<scope::Group>) {
                event(format!("group {} {}", $group, own.0));
            }
        }
    )*};
}

modules!(a: "odd", b: "even", c: "odd", d: "even", e: "odd", f: "even", g: "odd", h: "even");
