//! How a report reads when arguments are large.

use compono::double;

use crate::support::{assert_says, report_of};

#[double]
trait Archive {
    fn store(&self, text: &str);
    fn close(&self);
}

#[test]
fn the_verdict_comes_before_long_arguments_and_the_calls_are_listed_once() {
    let report = report_of(|run| {
        let archive = run.parameter::<ArchiveDouble>("archive").strict();
        run.ready();
        archive.on().store().with("short");
        archive.on().close().once();
        archive.store(&"long ".repeat(100));
    });
    assert!(report.find("no rule matches").unwrap() < report.find("long long").unwrap(), "{report}");
    assert_eq!(report.matches("Calls made to `archive`").count(), 1, "{report}");
    assert!(!report.contains("default answer"), "{report}");
    assert_says(report, &["Archive::store(..) on `archive` failed", "Archive::close at", "but got 0"]);
}
