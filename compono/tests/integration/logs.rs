//! Captured logs. `end_to_end` has parallel tests, other subscribers and reports.

use compono::logs::Level;
use compono::{BoxError, Compose, Fixture, Fixtures, Logs, compose, scope};
use tracing::{Instrument, info, info_span, trace, warn};

use crate::support::{assert_says, report_of};

#[compose]
fn events_have_their_fields_and_spans(order_id: u64, name: String, logs: Logs) {
    let span = info_span!("checkout", order_id, state = tracing::field::Empty).entered();
    warn!(user = %name, debugged = ?name, share = 1.0, "the disk is {}", "full");
    span.record("state", "paid");
    log::debug!(target: "store::disk", "wrote {} bytes", 3);

    logs.verify().level(Level::WARN).containing("disk is full").field("order_id", order_id).once();
    logs.verify().field("user", &name).field("debugged", &name).field("share", 1.0).in_span("checkout").once();
    logs.verify().target("store").field("state", "paid").level(Level::DEBUG).once();
    logs.verify().target("sto").never();
    logs.verify().field("order_id", order_id + 1).never();
    let events = logs.events();
    assert_eq!((events.len(), events[1].message(), events[1].fields().count()), (2, "wrote 3 bytes", 0));
    assert_eq!((events[0].spans()[0].name(), events[0].field("state")), ("checkout", None));
}

#[compose(rows = [1_u8, 2, 3], runs = 2)]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_row_sees_its_own_tasks(#[case] row: u8, logs: Logs) {
    tokio::spawn(async move { trace!(row) }).await.unwrap();
    tokio::task::spawn_blocking(move || log::info!("{row}")).await.unwrap();
    logs.verify().field("row", row).once();
    assert_eq!(logs.events().len(), 2);
}

#[compose]
fn a_thread_is_tied_by_a_guard_or_a_span(logs: Logs) {
    let span = info_span!("job");
    std::thread::scope(|scope| {
        scope.spawn(|| info!("untied"));
        scope.spawn(|| span.in_scope(|| info!("in a span")));
        scope.spawn(|| (logs.attach(), info!("attached")).1);
    });
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(runtime.spawn(async { info!("instrumented") }.instrument(span))).unwrap();
    logs.verify().containing("untied").never();
    logs.verify().times(3);
}

struct Noisy;

impl Fixture for Noisy {
    type Scope = scope::Test;

    async fn set_up(_: &Fixtures) -> Result<Noisy, BoxError> {
        tokio::spawn(async { info!("started") }).await?;
        Ok(Noisy)
    }
}

#[derive(Compose)]
struct Rig {
    #[compono(value = info!("made"))]
    first: (),
    logs: Logs,
}

#[compose]
fn capture_starts_before_the_fixtures(#[fixture] _: &Noisy, rig: Rig) {
    rig.logs.verify().containing("started").once();
    rig.logs.verify().containing("made").once();
}

#[compose]
#[case(info!("evaluated"))]
fn capture_starts_before_the_cases(#[case] _unit: (), logs: Logs) {
    logs.verify().containing("evaluated").once();
}

#[compose]
fn no_value_hides_another(logs: Logs) {
    let _spans = (info_span!("outer", id = 1).entered(), info_span!("inner", id = 2).entered());
    warn!(message = "hello", ratio = 0.1_f32, "send failed");
    logs.verify().containing("send failed").field("message", "hello").field("ratio", 0.1_f32).once();
    logs.verify().field("id", 1).field("id", 2).once();
}

fn failure_with_logs(body: fn(&Logs)) -> String {
    let test = compono::runner::Test::new(module_path!(), "body");
    let result = test.run(move |run| {
        let logs = run.parameter("logs");
        run.ready();
        body(&logs);
    });
    result.expect_err("it passed").to_string()
}

#[test]
fn a_failed_check_lists_the_events_once() {
    let report = failure_with_logs(|logs| {
        info_span!("job", id = 4).in_scope(|| info!(step = 2, "working"));
        logs.verify().level(Level::WARN).containing("full").field("id", 4).once();
    });
    assert_says(
        &report,
        &["expected exactly 1 event at WARN containing \"full\" with id=4, but got 0", "tests/integration/logs.rs"],
    );
    assert_eq!(report.matches(" INFO job{id=4}: integration::logs: working step=2").count(), 1, "{report}");
}

#[test]
fn any_failure_shows_the_events() {
    let report = failure_with_logs(|_| {
        warn!("a clue");
        panic!("boom");
    });
    assert_says(report, &["boom", "Logged:", "a clue"]);
}

#[test]
fn a_check_cannot_be_left_unfinished_or_swallowed() {
    assert_says(failure_with_logs(|logs| drop(logs.verify().level(Level::WARN))), &["ended in no check"]);
    let swallow = |logs: &Logs| drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| logs.verify().once())));
    assert_says(failure_with_logs(swallow), &["expected exactly 1 event"]);
}

#[test]
fn a_check_of_events_that_were_not_kept_fails() {
    fn flood(logs: &Logs) {
        (0..20_000).for_each(|_| trace!("{:1000}", ""));
        warn!("late");
        logs.verify().level(Level::WARN).once();
        logs.verify().at_least(1000);
    }
    let unanswerable = ["cannot be answered, as only the first 16 MiB", "more that were not kept"];
    assert_says(failure_with_logs(|logs| (flood(logs), logs.verify().containing("x").never()).1), &unanswerable);
    assert_says(failure_with_logs(|logs| (flood(logs), drop(logs.events())).1), &unanswerable);
}

#[test]
fn a_subscriber_of_the_thread_fails_the_check() {
    let report = report_of(|run| {
        let logs: Logs = run.parameter("logs");
        run.ready();
        let _other = tracing::subscriber::set_default(tracing_subscriber::registry());
        logs.verify().never();
    });
    assert_says(report, &["another `tracing` subscriber", "compono::logs::layer()"]);
}
