#![cfg(unix)]

use whole_run::Server;

#[compono::compose]
fn passes_in_another_binary(#[fixture] server: &Server) {
    server.ping();
}

#[test]
fn passes_in_a_plain_test() {
    compono::Composer::new().fixture::<Server>().ping();
}
