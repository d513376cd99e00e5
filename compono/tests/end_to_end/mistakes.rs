//! Compile errors. In `../suites/mistakes`, a line that ends in ``//~ `token` text`` must get an error that starts at
//! that token and holds the text. Any other error fails the test, so an item that is used below its mistake shows
//! that it was still emitted.

use std::path::Path;

use serde_json::Value;

use crate::runner::{Job, cargo, suites};

struct Reported {
    line: usize,
    /// The source from the error's start to the end of its line.
    at: String,
    text: String,
}

fn errors(job: Job, file: &str) -> Vec<Reported> {
    let seen = job.arg("--message-format=json").run();
    assert!(!seen.succeeded, "{file} compiles");
    let messages = seen.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let errors = messages.filter(|line| line["message"]["level"] == "error").map(|line| {
        let text = line["message"]["rendered"].as_str().unwrap().to_owned();
        let span = line["message"]["spans"].as_array().unwrap().iter().find(|span| span["is_primary"] == true).unwrap();
        // An error in another crate's `macro_rules!`, such as a constant's panic, is shown where that is called.
        let is_in_macro = |path: &str| path.contains("library/core") || path.ends_with("compono/src/macros.rs");
        let span = std::iter::successors(Some(span), |span| span["expansion"].get("span"))
            .find(|span| !is_in_macro(span["file_name"].as_str().unwrap()))
            .unwrap();
        assert_eq!(span["file_name"], file, "it points outside the user's code:\n{text}");
        let source = span["text"][0]["text"].as_str().unwrap();
        // The compiler quotes the line, and so the expectation, which must not count as a match.
        let text = text.lines().map(|line| line.split("//~").next().unwrap()).collect::<Vec<_>>().join("\n");
        let at = source.chars().skip(span["column_start"].as_u64().unwrap() as usize - 1).collect();
        Reported { line: span["line_start"].as_u64().unwrap() as usize, at, text }
    });
    errors.collect()
}

fn check(file: &str, features: &str) {
    let job = cargo("check -p mistakes --test").arg(file).arg("--features").arg(features);
    check_errors(job, &suites(), &format!("mistakes/tests/{file}.rs"));
}

/// `job` must fail to compile `file` of `workspace`, with the errors that the file expects.
pub fn check_errors(job: Job, workspace: &Path, file: &str) {
    let source = std::fs::read_to_string(workspace.join(file)).unwrap();
    let (mut errors, mut problems) = (errors(job, file), Vec::new());
    for (number, line) in (1..).zip(source.lines()) {
        for expectation in line.split("//~ `").skip(1) {
            let (token, text) = expectation.trim_end().split_once("` ").unwrap();
            let fits =
                |error: &Reported| error.line == number && error.at.starts_with(token) && error.text.contains(text);
            match errors.iter().position(fits) {
                Some(found) => drop(errors.remove(found)),
                None => problems.push(format!("missing: {file}:{number}: {expectation}")),
            }
        }
    }
    problems.extend(errors.iter().map(|error| format!("unexpected: {}", error.text)));
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

macro_rules! files {
    ($($file:ident)*) => {$(
        #[test]
        fn $file() {
            check(stringify!($file), "");
        }
    )*};
}

files!(compose_options compose_parameters compose_signature compose_types derive_options derive_types);
files!(double_options double_rules double_types feature_off profiles rows rows_types unprovided);

#[test]
fn unprovided_with_serde() {
    check("unprovided", "serde");
}

#[test]
fn unprovided_with_discovery() {
    check("unprovided", "discover");
}
