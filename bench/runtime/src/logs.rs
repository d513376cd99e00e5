//! Captured logs.

use compono::Logs;
use compono::runner::Test;

fn test(events: usize, checks: usize) {
    let result = Test::new(module_path!(), "logs").run(move |run| {
        let logs: Logs = run.parameter("logs");
        run.ready();
        (0..events).for_each(|order_id| tracing::info!(order_id, "placed"));
        (0..checks).for_each(|_| logs.verify().field("order_id", 0).containing("placed").once());
    });
    result.unwrap();
}

pub fn events(count: usize) {
    test(count, 1);
}

pub fn checks(count: usize) {
    test(100, count);
}

pub fn tests(count: usize) {
    (0..count).for_each(|_| test(1, 1));
}
