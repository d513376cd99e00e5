use crate::runner::{Runner, runners};

#[test]
fn each_stacking_registers_one_test_that_runs_once() {
    let listed = Runner::Cargo.all("stacking::").arg("--list").passes();
    let mut names: Vec<&str> = listed.values("stacking::").iter().map(|line| line.trim_end_matches(": test")).collect();
    names.sort_unstable();
    assert_eq!(names.len(), 31, "{names:?}");

    let (ignored, ordinary): (Vec<&str>, Vec<&str>) = names.iter().partition(|name| name.ends_with("ignored"));
    for runner in runners() {
        for (job, expected) in
            [(runner.all("stacking::"), &ordinary), (runner.all("stacking::").arg("--ignored"), &ignored)]
        {
            let mut ran = job.passes().events;
            ran.sort_unstable();
            assert_eq!(&ran, expected);
        }
    }
}
