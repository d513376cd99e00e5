//! `discover!` on other crates, under each way of building them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use crate::mistakes::check_errors;
use crate::runner::{Job, Runner, cargo, runners, suites};

/// A fresh copy of `../suites/discovery`, whose path has a space. The tests take turns with it, and share its builds.
struct Workspace {
    folder: PathBuf,
    _turn: (MutexGuard<'static, ()>, fs::File),
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "target") {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
            continue;
        }
        let text =
            fs::read_to_string(from).unwrap().replace("\"../../..\"", &format!("{:?}", env!("CARGO_MANIFEST_DIR")));
        // An unchanged file keeps its time, and so its build.
        if fs::read_to_string(&to).ok().as_ref() != Some(&text) {
            fs::write(to, text).unwrap();
        }
    }
}

impl Workspace {
    fn new() -> Workspace {
        static TURN: Mutex<()> = Mutex::new(());
        let (scratch, thread_turn) =
            (Path::new(env!("CARGO_TARGET_TMPDIR")), TURN.lock().unwrap_or_else(|turn| turn.into_inner()));
        let (folder, process_turn) =
            (scratch.join("discovery copy"), fs::File::create(scratch.join("discovery.lock")).unwrap());
        process_turn.lock().unwrap();
        copy(&suites().join("discovery"), &folder);
        let workspace = Workspace { folder, _turn: (thread_turn, process_turn) };
        workspace.cargo("fetch").env("CARGO_NET_OFFLINE", "false").passes();
        workspace
    }

    fn cargo(&self, arguments: &str) -> Job {
        let mut job = cargo(arguments).env("CARGO_NET_OFFLINE", "true");
        job.command.current_dir(&self.folder).env("CARGO_TARGET_DIR", self.folder.join("target"));
        job
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let file = self.folder.join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(old, new)).unwrap();
    }
}

#[test]
fn it_works_offline_under_both_runners() {
    let workspace = Workspace::new();
    for runner in runners() {
        match runner {
            Runner::Cargo => workspace.cargo("test -p user --test found").passes().says(&["20 passed"]),
            Runner::Nextest => workspace.cargo("nextest run -p user --test found").passes().says(&["20 passed"]),
        };
    }
}

#[test]
fn it_passes_clippy() {
    Workspace::new().cargo("clippy -p user -p support --all-targets -- -D warnings").passes();
}

#[test]
fn it_works_in_the_new_build_layout() {
    let workspace = Workspace::new();
    let job = workspace.cargo("test -p user --test found --target-dir target/new-layout").env("RUSTC_BOOTSTRAP", "1");
    job.env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true").passes().says(&["20 passed", "debug/build/user/"]);
}

#[test]
fn an_edit_to_the_crate_that_is_read_is_seen() {
    let workspace = Workspace::new();
    let test = || workspace.cargo("test -p user --test edited -- --nocapture").passes();
    test().says(&["it has 4 bytes"]);
    workspace.edit("domain/src/edited.rs", "pub before: u32,", "pub before: u32, pub after: u32,");
    test().says(&["it has 8 bytes"]);
}

#[test]
fn without_cargos_build_files_it_asks_for_the_features() {
    let workspace = Workspace::new();
    let test = || workspace.cargo("test -p user --test featured");
    test().passes();
    for file in fs::read_dir(workspace.folder.join("target/debug/deps")).unwrap().map(|entry| entry.unwrap().path()) {
        if file.to_string_lossy().contains("the_domain-") && file.extension().is_some_and(|extension| extension == "d")
        {
            fs::remove_file(file).unwrap();
        }
    }
    workspace.edit("user/tests/featured.rs", "Mode);", "Mode,);");
    let failed = test().run();
    workspace.edit("user/tests/featured.rs", "Mode,);", "Mode, features(\"on\"));");
    let stated = test().run();
    // The next build writes the files again.
    workspace.edit("domain/src/lib.rs", "", "");
    failed.says(&[
        "depends on feature `on` of `domain`",
        "list those that are on in `features(..)`",
        "could not compile",
    ]);
    stated.says(&["1 passed"]);
}

#[test]
fn mistakes_get_clear_errors() {
    let workspace = Workspace::new();
    let check = |test| workspace.cargo("check -p user --features mistakes --test").arg(test);
    for test in ["mistakes", "type_mistakes"] {
        check_errors(check(test), &workspace.folder, &format!("user/tests/{test}.rs"));
    }
    check("clash").run().says(&["error[E0277]: two `discover!` calls reach `Deep`", "`skip(..)`", "could not compile"]);
}

#[test]
fn the_readmes_example_passes_and_fails_as_shown() {
    let readme = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../README.md")).unwrap();
    let block = |language| readme.split("```").find_map(|block| block.strip_prefix(language)).unwrap().trim_start();
    let (workspace, report) = (Workspace::new(), block("text").lines().collect::<Vec<_>>());
    let seed = report.iter().find_map(|line| line.strip_prefix("Seed: ")).unwrap();
    let test = || workspace.cargo("test -p app").env("COMPONO_SEED", seed);

    fs::write(workspace.folder.join("app/src/lib.rs"), block("rust")).unwrap();
    test().passes();
    workspace.edit("app/src/lib.rs", "self.orders.save(order);", &"self.orders.save(order);".repeat(2));
    let mut failed = test().fails();
    failed.text = failed.text.replace("app/src/", "src/");
    failed.says(&report);
}
