//! Fixtures of scope `Run` that two test binaries share. Each logs the steps of its life.

#![cfg(unix)]

use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;

use compono::{BoxError, Fixture, Fixtures, scope};
use serde::{Deserialize, Serialize};

/// Appends a line to the file that the outer test reads.
pub fn event(text: impl std::fmt::Display) {
    let path = std::env::var_os("EVENTS").expect("EVENTS names a file");
    let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{text}\n").as_bytes()).unwrap();
}

#[derive(Serialize, Deserialize)]
pub struct Server {
    socket: PathBuf,
    pub process: u32,
    #[serde(skip)]
    pub is_original: bool,
}

impl Fixture for Server {
    type Scope = scope::Run;

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        let process = std::process::id();
        let socket = std::env::temp_dir().join(format!("server-{process}"));
        let listener = UnixListener::bind(&socket)?;
        std::thread::spawn(move || listener.incoming().flatten().for_each(|mut stream| _ = stream.write(b"pong")));
        event(format!("process {process}"));
        event("up Server");
        Ok(Server { socket, process, is_original: true })
    }

    async fn tear_down(&self) -> Result<(), BoxError> {
        event("down Server");
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        event("drop Server");
        std::fs::remove_file(&self.socket).unwrap();
    }
}

impl Server {
    pub fn ping(&self) {
        let mut reply = String::new();
        UnixStream::connect(&self.socket).unwrap().read_to_string(&mut reply).unwrap();
        assert_eq!((&*reply, self.is_original), ("pong", false));
    }
}

macro_rules! fixtures {
    ($($name:ident: $scope:ident $(needs $needed:ident)?, up $up:expr, down $down:expr;)*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name;

        impl Fixture for $name {
            type Scope = scope::$scope;

            async fn set_up(_fixtures: &Fixtures) -> Result<Self, BoxError> {
                $(_fixtures.get::<$needed>().await?;)?
                event(concat!("up ", stringify!($name)));
                Result::<(), BoxError>::map($up, |()| $name)
            }

            async fn tear_down(&self) -> Result<(), BoxError> {
                std::thread::sleep(std::time::Duration::from_millis(200));
                event(concat!("down ", stringify!($name)));
                $down
            }
        }
    )*};
}

fixtures! {
    Schema: Run needs Server, up Ok(()), down Ok(());
    Local: Process, up Ok(()), down Ok(());
    Broken: Run, up Err("no disk".into()), down Ok(());
    Absent: Run, up Err(compono::skip("no GPU")), down Ok(());
    Stubborn: Run, up Ok(()), down Err("still busy".into());
    TooWide: Run needs Local, up Ok(()), down Ok(());
    Hen: Run needs Egg, up Ok(()), down Ok(());
    Egg: Run needs Hen, up Ok(()), down Ok(());
}
