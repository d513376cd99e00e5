#![cfg(unix)]

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use compono::compose;
use whole_run::*;

#[compose]
#[case(1)]
#[case(2)]
#[case(3)]
fn passes(#[case] _number: u8, #[fixture] server: &Server) {
    server.ping();
}

#[compose]
#[case(1)]
#[case(2)]
fn fails(#[case] _number: u8, #[fixture] server: &Server) {
    server.ping();
    panic!("its own failure");
}

#[compose]
fn aborts(#[fixture] _: &Server) {
    std::process::abort();
}

#[compose]
fn waits(#[fixture] _: &Server) {
    event("waiting");
    std::thread::sleep(Duration::from_secs(4));
}

#[compose]
#[serial_test::file_serial]
fn after_others(#[fixture] _: &Local, #[fixture] _: &Schema) {}

#[compose]
#[case(1)]
#[case(2)]
fn kills_the_owner(#[case] number: u8, #[fixture] server: &Server) {
    assert_eq!(number, 1, "the second never gets the fixture");
    std::process::Command::new("sh").args(["-c", &format!("kill -9 {}", server.process)]).status().unwrap();
    std::thread::sleep(Duration::from_millis(200));
}

#[compose]
fn is_private(#[fixture] _: &Server) {
    let entries = std::fs::read_dir(std::env::temp_dir()).unwrap().flatten();
    let folder = entries.map(|entry| entry.path()).find(|path| path.is_dir()).unwrap();
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    for path in files.chain([folder]) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{}", path.display());
    }
}

macro_rules! twice {
    ($($name:ident: $fixture:ident;)*) => {$(
        #[compose]
        #[case(1)]
        #[case(2)]
        fn $name(#[case] _number: u8, #[fixture] _: &$fixture) {}
    )*};
}

twice! {
    broken: Broken;
    absent: Absent;
    stubborn: Stubborn;
    too_wide: TooWide;
    cycle_of_hen: Hen;
    cycle_of_egg: Egg;
}
