use std::collections::BTreeSet;

use crate::runner::{Runner, Seen, pasted, runners, suites};

/// The first word of each event.
fn rows_run(seen: &Seen) -> String {
    seen.events.iter().map(|event| event.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn one_bad_row_does_not_stop_the_others_and_replays_alone() {
    for runner in runners() {
        let seen = runner.one("rows::mixed").fails();
        let seen =
            seen.says(&["row 0 \"first\" [fast] ... ok, seed ", "row 3 \"later\" ... skipped: not yet", "row 4"]);
        let seen = seen.says(&["row 1 \"wrong\" of `mixed_rows()`", "one is wrong", "Seed: ", "COMPONO_ROW=1 "]);
        let seen = seen.says(&["row 2 \"no rate\" of `mixed_rows()`", "Nothing provides `Rate`", "Seed: "]);
        let seen = seen.says(&["2 passed, 2 failed, 1 skipped, 1 not selected"]);
        assert_eq!(rows_run(&seen), "0 1 4");
        assert_ne!(seen.values("Seed: ")[0], seen.values("Seed: ")[1]);

        pasted(seen.values("Replay: ")[0]).fails().says(&["0 passed, 1 failed"]).logged(&seen.events[1]);
        pasted(seen.values("Replay: ")[1]).fails().says(&["Nothing provides `Rate`"]).logged("");
    }
}

#[test]
fn rows_are_selected_by_index_label_or_tag() {
    for runner in runners() {
        for (selector, rows) in [("4", "4"), ("first", "0"), ("fast", "0 4"), ("slow", "5")] {
            assert_eq!(rows_run(&runner.one("rows::mixed").env("COMPONO_ROW", selector).passes()), rows);
        }
        runner.one("rows::mixed").env("COMPONO_ROW", "6").fails().says(&["selects none of the 6 rows"]);
        runner.all("rows::inline::").env("COMPONO_ROW", "nope").fails().says(&["selects none"]);
    }
}

#[test]
fn each_inline_case_is_a_test_of_its_own() {
    let seen = Runner::Cargo.all("rows::inline::").fails().says(&["1 passed; 1 failed; 2 ignored"]);
    seen.says(&["ignored, known at compile time"]).says(&["rows::inline::bad: row 1 \"bad\" of #[case]"]);
    for runner in runners() {
        let seen = runner.one("rows::inline::bad").fails();
        pasted(seen.values("Replay: ")[0]).fails().logged(&seen.events[0]);
        assert_eq!(rows_run(&runner.one("rows::inline::slow").arg("--ignored").passes()), "4");
    }
}

#[test]
fn an_empty_failing_or_panicking_source_fails_with_no_seed() {
    for runner in runners() {
        for (test, cause) in [
            ("rows::empty", "is empty"),
            ("rows::unparsed_row", "at row 1: it returned Err: invalid digit found in string (ParseIntError"),
            ("rows::failing_source", "returned Err: Os { code: 2"),
            ("rows::panicking_source", "failed at row 2: it panicked: the source broke"),
        ] {
            runner.one(test).fails().says(&["The row source", cause]).lacks(&["Seed: "]);
        }
    }
}

#[test]
fn a_row_that_blocks_or_awaits_for_good_times_out() {
    for runner in runners() {
        let report = ["row 1 of", "timed out after 100ms", "Seed: ", "1 passed, 1 failed, 0 skipped, 2 not run"];
        runner.one("rows::blocked").fails().says(&report).logged("0, 1");
        runner.one("rows::pending").fails().says(&["timed out after 100ms", "text = "]).lacks(&["blocked"]);
    }
}

#[test]
fn should_panic_holds_for_each_row() {
    for runner in runners() {
        runner.one("rows::each_should_panic").fails().says(&["row 1 of", "did not panic", "2 passed, 1 failed"]);
    }
}

#[test]
fn odd_labels_are_shown_on_one_line_and_their_commands_are_safe_to_paste() {
    for runner in runners() {
        let seen = runner.one("rows::größe").fails();
        let seen =
            seen.says(&["row 0 \"\" ...", "row 2 \"same\" ...", r#"row 5 "two\nlines" ..."#, "row 6 \"größe\" ..."]);
        let commands = seen.values("Replay: ");
        assert_eq!(commands.len(), 7);
        for (command, event) in commands.iter().zip(&seen.events) {
            pasted(command).fails().logged(event);
        }
        assert!(!suites().join("pasted").exists());
    }
}

#[test]
fn runs_repeats_each_unpinned_row_with_new_values() {
    let seen = Runner::Cargo.one("rows::repeated").passes();
    assert_eq!(rows_run(&seen), "0 1 0 0 0");
    assert_eq!(seen.events.iter().collect::<BTreeSet<_>>().len(), 5);
    assert_eq!(Runner::Cargo.one("replay::passes").env("COMPONO_RUNS", "9").passes().events.len(), 9);
}

#[test]
fn each_row_has_a_runtime_of_its_own() {
    let events = Runner::Cargo.one("rows::own_runtime").passes().events;
    assert_ne!(events[0], events[1]);
}

#[test]
fn a_row_of_a_composed_source_replays() {
    let seen = Runner::Cargo.one("rows::composed_source").fails();
    pasted(seen.values("Replay: ")[2]).fails().logged(&seen.events[2]);
}

#[test]
fn a_long_table_counts_its_passes() {
    let seen = Runner::Cargo.one("rows::long").fails().says(&["row 49999 of", "49999 passed, 1 failed"]);
    assert!(seen.text.lines().count() < 200);
}

#[test]
fn a_rows_skip_replaces_its_tests_but_a_skipped_table_is_not_read() {
    let settings = ["none", "plain", "when_true", "when_false", "unless_true", "unless_false"];
    let skips = |setting| ["plain", "when_true", "unless_false"].contains(&setting);
    let seen = Runner::Cargo.all("skips::").passes();
    for test in settings {
        for (index, row) in settings.into_iter().enumerate() {
            let (decisive, reason) = if row == "none" { (test, "test") } else { (row, "row") };
            let table = format!("SKIPPED skips::{test}::table: row {index} of `rows()`: {reason}\n");
            let inline = match decisive {
                "plain" => format!("skips::{test}::inline::{row} ... ignored, {reason}"),
                _ => format!("SKIPPED skips::{test}::inline::{row}: row {index} \"{row}\" of #[case]: {reason}\n"),
            };
            let table = match test {
                "plain" => ("skips::plain::table ... ignored, test".to_owned(), true),
                _ if skips(test) => (format!("SKIPPED skips::{test}::table: test\n"), true),
                _ => (table, skips(decisive)),
            };
            for (form, (notice, is_skipped)) in [("table", table), ("inline", (inline, skips(decisive)))] {
                let ran = seen.events.contains(&format!("{test} {form} {row}"));
                assert_eq!((ran, seen.text.contains(&notice)), (!is_skipped, is_skipped), "{notice}{}", seen.text);
            }
        }
    }
}

#[test]
fn a_run_time_skip_fails_on_request() {
    for runner in runners() {
        let job = runner.one("skips::none::inline::when_true").env("COMPONO_FAIL_ON_SKIP", "1");
        job.fails().says(&["COMPONO_FAIL_ON_SKIP=1 forbids: row"]);
    }
}

#[test]
fn serial_rows_overlap_nothing_and_a_groups_tests_not_each_other() {
    for runner in runners() {
        let (events, mut running, mut most) = (runner.all("exclusion::").passes().events, Vec::new(), 0);
        assert_eq!(events.len(), 26);
        for event in &events {
            match event.split_once(' ').unwrap() {
                ("enter", kind) => running.push(kind),
                (_, kind) => drop(running.remove(running.iter().position(|other| *other == kind).unwrap())),
            }
            assert!(!running.contains(&"serial") || running.len() == 1, "{events:?}");
            assert!(running.iter().filter(|kind| **kind == "group").count() <= 1, "{events:?}");
            most = running.len().max(most);
        }
        assert!(most > 1, "the others still run in parallel: {events:?}");
    }
}
