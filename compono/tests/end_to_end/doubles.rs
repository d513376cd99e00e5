use crate::runner::{pasted, runners};

#[test]
fn each_failure_of_a_double_fails_its_test_and_shows_the_calls() {
    let call = "Mailer::send(\"ada\")";
    let failures: [(&str, &[&str]); 18] = [
        ("wrong_count", &["at failing/src/doubles.rs", "Mailer::send: expected exactly 2 calls, but got 1", call]),
        ("strict", &[call, "on `signup.mailer`", "strict at failing/src/doubles.rs", "Calls made", call]),
        ("unjoined_task", &["panic was caught", call, "Calls made", call]),
        ("unjoined_task_of_a_plain_test", &[call, "strict"]),
        ("given_away_by_a_plain_test", &["FAILED doubles::given_away_by_a_plain_test", call]),
        ("given_away_to_two_tasks", &["FAILED doubles::given_away_to_two_tasks", call, "no mailbox for bob"]),
        ("another_panic_than_the_doubles", &["FAILED doubles::another_panic_than_the_doubles", call]),
        ("caught_by_a_plain_test", &[call, "strict"]),
        ("too_few_in_a_plain_test", &["The rule Mailer::send at failing/src/doubles.rs", "but got 0"]),
        ("too_few_before_a_caught_panic", &["exactly 2 calls, but got 1"]),
        ("too_few_and_leaked", &["FAILED doubles::too_few_and_leaked", "but got 0"]),
        ("too_few", &["with(\"ada\") at failing/src/doubles.rs", "No calls were made to `mailer`", "Replay: "]),
        ("made_by_the_row_source", &["FAILED doubles::made_by_the_row_source: row 0", call]),
        ("made_on_another_thread", &["compono: FAILED", "Mailer::send(\"to_"]),
        ("after_its_test_has_ended", &["FAILED doubles::after_its_test_has_ended, after it had ended", call]),
        ("no_value_while_unwinding", &["Pool::take was called while a panic unwound", "its own failure"]),
        ("unasked", &["Nothing asked for the shared `mailer: MailerDouble`"]),
        ("misspelt_name", &["Nothing asked for", "named `mailr`"]),
    ];
    for runner in runners() {
        for (name, report) in failures {
            runner.one(&format!("doubles::{name}")).fails().says(report);
        }
        runner.one("doubles::own_failure_first").fails().says(&["its own failure"]).lacks(&["Nothing asked"]);
        runner.one("doubles::given_away_and_resumed").passes();
        runner.one("doubles::runtime::task::expected_in_a_plain_test").passes();
        runner.one("doubles::might_have_been_asked").passes();
    }
}

#[test]
fn composed_answers_replay() {
    for runner in runners() {
        let seen = runner.one("doubles::wrong_count").fails();
        pasted(seen.values("Replay: ")[0]).fails().logged(&seen.events[0]);
    }
}
