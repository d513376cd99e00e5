use crate::runner::{pasted, runners};

#[test]
fn each_failure_of_a_double_fails_its_test_and_shows_the_calls() {
    let call = "Mailer::send(\"ada\")";
    let failures: [(&str, &[&str]); 8] = [
        ("wrong_count", &["at failing/src/doubles.rs", "Mailer::send: expected exactly 2 calls, but got 1", call]),
        ("strict", &["at failing/src/doubles.rs", call, "strict", "Calls made", call]),
        ("unjoined_task", &["On another thread or task", call, "Calls made", call]),
        ("unjoined_task_of_a_plain_test", &["On another thread or task", call]),
        ("given_away_by_a_plain_test", &["FAILED doubles::given_away_by_a_plain_test", call]),
        ("given_away_to_two_tasks", &["FAILED doubles::given_away_to_two_tasks", call, "no mailbox for bob"]),
        ("unasked", &["Nothing asked for the shared `mailer: MailerDouble`"]),
        ("misspelt_name", &["Nothing asked for", "named `mailr`"]),
    ];
    for runner in runners() {
        for (name, report) in failures {
            runner.one(&format!("doubles::{name}")).fails().says(report);
        }
        runner.one("doubles::own_failure_first").fails().says(&["its own failure"]).lacks(&["Nothing asked"]);
        runner.one("doubles::given_away_and_heard_of").passes();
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
