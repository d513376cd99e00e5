use crate::runner::{Runner, pasted, runners};

#[test]
fn the_printed_seed_and_the_printed_command_give_the_same_values() {
    let failures: [(&str, &[&str]); 6] = [
        (
            "panics",
            &[
                "panicked at failing/src/replay.rs",
                "FAILED replay::panics",
                "is wrong",
                "order = Order { id: ",
                "secret = (not `Debug`)",
            ],
        ),
        ("returns_err", &["returned Err: \"note_", "order = Order { id: "]),
        ("cannot_compose", &["cannot compose `client: Client` in replay::cannot_compose", "└── _socket: Socket"]),
        ("cannot_compose_in_the_body", &["Nothing provides `Socket`"]),
        ("plain_with_two_composers", &["\"plain\""]),
        ("fails_on_some_seeds", &["seven", "number = 7"]),
    ];
    for runner in runners() {
        for (name, report) in failures {
            let test = format!("replay::{name}");
            let first = runner.one(&test).fails().says(report);
            assert_eq!(first.events.len(), 1);
            assert_ne!(runner.one(&test).fails().events, first.events, "each run has new values");
            for seed in first.values("Seed: ") {
                assert_eq!(runner.one(&test).env("COMPONO_SEED", seed).fails().events, first.events);
            }
            assert_eq!(pasted(first.values("Replay: ")[0]).fails().says(&["Seed: "]).events, first.events);
        }
    }
}

#[test]
fn the_run_seed_survives_an_abort_and_replays_the_whole_run() {
    for runner in runners() {
        let aborted = runner.one("replay::aborts").fails();
        let seed = aborted.values("compono: COMPONO_RUN_SEED=")[0].split(' ').next().unwrap();
        let run = |runner: Runner| runner.one("replay::passes").env("COMPONO_RUN_SEED", seed).passes().events;
        assert_eq!(run(*runner), run(Runner::Cargo));
    }
}

#[test]
fn a_retry_under_nextest_sees_the_same_values() {
    if runners().contains(&Runner::Nextest) {
        let events = Runner::Nextest.one("replay::panics").env("NEXTEST_RETRIES", "1").fails().events;
        assert_eq!(events, [events[0].clone(), events[0].clone()]);
    }
}

#[test]
fn a_pass_shows_its_seed_only_on_request() {
    Runner::Cargo.one("replay::passes").passes().lacks(&["Seed: "]);
    Runner::Cargo.one("replay::passes").arg("--show-output").passes().says(&["Seed: "]);
}

#[test]
fn a_pinned_seed_outranks_the_environment_and_is_not_repeated() {
    let pinned = Runner::Cargo.one("replay::pinned").passes().events;
    for (variable, value) in [("COMPONO_SEED", "8"), ("COMPONO_RUNS", "5")] {
        assert_eq!(Runner::Cargo.one("replay::pinned").env(variable, value).passes().events, pinned);
    }
    assert_eq!(Runner::Cargo.one("replay::passes").env("COMPONO_SEED", "7").passes().events, pinned);
    Runner::Cargo.one("replay::two_seeds").fails().says(&["the seed is given twice", "replay.rs"]);
}

#[test]
fn a_malformed_variable_fails_and_is_named() {
    for variable in ["SEED", "RUN_SEED", "RUNS", "FAIL_ON_SKIP", "LEAVE_SIGNALS", "TEARDOWN_SECONDS"] {
        let name = format!("COMPONO_{variable}");
        for test in ["replay::pinned", "replay::plain_with_two_composers"] {
            Runner::Cargo.one(test).env(&name, "-1").fails().says(&[&format!("{name} is \"-1\"")]).logged("");
        }
    }
}

#[test]
fn a_report_points_out_a_near_miss_and_cuts_long_arguments() {
    let seen = Runner::Cargo.one("replay::near_miss").fails().says(&["`currency` was met as a `String`", "many = ["]);
    assert!(seen.values("many = ")[0].len() < 1100);
}

#[test]
fn two_shares_of_one_type_are_both_named() {
    Runner::Cargo.one("replay::shared_twice").fails().says(&["`first: u32`", "`second: u32`", "by_name"]);
}

#[test]
fn composers_off_the_tests_thread_differ_from_its_own() {
    for runner in runners() {
        let seen = runner.one("replay::composes_in_a_fixture").fails();
        pasted(seen.values("Replay: ")[0]).fails().says(&["distinct"]).logged(&seen.events[0]);
        runner.one("replay::composes_on_threads").env("COMPONO_SEED", "1").passes();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_printed_command_builds_the_test_the_same_way() {
    for runner in runners() {
        let command = if *runner == Runner::Cargo { "test --profile" } else { "nextest run --cargo-profile" };
        let first =
            crate::runner::cargo(&format!("{command} unchecked -p failing -Fextra --example sample fails")).fails();
        let arguments = first.values("text = ")[0];
        pasted(first.values("Replay: ")[0]).fails().says(&[arguments]);
    }
}
