//! Turns the lists in `types/` into a table of subjects.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=types");
    let mut lists: Vec<_> = fs::read_dir("types").unwrap().map(|entry| entry.unwrap().path()).collect();
    lists.sort();
    let mut table = String::from("&[\n");
    for list in lists {
        for name in fs::read_to_string(list).unwrap().lines().filter(|line| !line.is_empty()) {
            writeln!(table, "    subject!({name}),").unwrap();
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("subjects.rs"), table + "]\n").unwrap();
}
