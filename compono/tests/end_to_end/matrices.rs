//! The tests that `#[values]` and `#[case]` make.

use std::fs;
use std::path::Path;

use crate::runner::{Runner, cargo, pasted, runners};

#[test]
fn names_are_readable_and_never_collide() {
    Runner::Cargo.all("matrices::names").arg("--list").passes().says(&[
        "names::case_3__text_a_b_2__sign_minus_1: test",
        "names::same_2__text_empty__sign_some_2_map_or_0_i8_abs: test",
        "names::same_3__text_value__sign_minus_1: test",
        "names::same__text_a_b__sign_minus_1: test",
        "32 tests",
    ]);
}

#[test]
fn each_combination_runs_once_and_replays_alone() {
    for runner in runners() {
        let mut seen =
            runner.all("matrices::names").fails().says(&["this one fails", "case = 2", "text = \"a b\"", "sign = -1"]);
        let replay = seen.values("Replay: ")[0].to_owned();
        seen.events.sort();
        let count = seen.events.len();
        seen.events.dedup();
        assert_eq!((count, seen.events.len(), seen.events.iter().any(|event| event.starts_with('3'))), (24, 24, false));
        pasted(&replay).fails().logged("2a b-1");
    }
}

#[test]
fn should_panic_belongs_to_one_case() {
    for runner in runners() {
        let run = |case| runner.one(&format!("matrices::only_one_should_panic::case_{case}"));
        run(0).passes();
        run(1).fails().says(&["did not panic"]);
        run(2).fails().says(&["number > 0"]);
    }
}

#[test]
fn five_thousand_cases_and_a_matrix_of_as_many_build_and_run() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("large");
    let list = |count: u32| Vec::from_iter((0..count).map(|value| value.to_string())).join(", ");
    let cases = String::from_iter((0..5000).map(|case| format!("#[case(format!(\"{{}}\", {case}), {case})]\n")));
    let source = format!(
        "#[compono::compose]\n{cases}fn cases(#[case] text: String, #[case] number: u32) {{ assert_eq!(text.parse(), Ok(number)); }}\n\
         #[compono::compose]\nfn matrix(#[values({})] a: u32, #[values({})] b: u32) {{ assert!(a < 100 && b < 50); }}\n",
        list(100),
        list(50)
    );
    let manifest = format!(
        "[package]\nname = \"large\"\nedition = \"2024\"\n[workspace]\n[lib]\npath = \"lib.rs\"\n[profile.dev]\ndebug = false\n\
         [dependencies]\ncompono = {{ path = {:?} }}\n",
        env!("CARGO_MANIFEST_DIR")
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("lib.rs"), source).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    let job = cargo("test --lib --quiet --manifest-path").arg(folder.join("Cargo.toml").to_str().unwrap());
    job.passes().says(&["10000 passed"]);
}
