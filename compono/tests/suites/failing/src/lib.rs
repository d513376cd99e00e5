#![cfg(test)]

mod doubles;
mod exclusion;
mod fixtures;
mod hygiene;
mod logs;
mod matrices;
mod replay;
mod rows;
mod scopes;
mod skips;
mod stacking;
mod turns;

use std::io::Write;

/// Appends a line to the file that the outer test reads.
fn event(text: impl std::fmt::Display) {
    let path = std::env::var_os("EVENTS").expect("EVENTS names a file");
    let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{text}\n").as_bytes()).unwrap();
}

fn block_for_good() {
    loop {
        std::thread::park();
    }
}
