use compono::logs::Level;
use compono::{Logs, compose};
use tracing_subscriber::layer::SubscriberExt;

use crate::event;

#[compose]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn parallel(
    #[values(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19)] tens: u32,
    #[values(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)] ones: u32,
    logs: Logs,
) {
    let test = tens * 10 + ones;
    let tasks = Vec::from_iter((0..4).map(|_| {
        tokio::spawn(async move {
            tracing::trace!(test, "task");
            tokio::task::yield_now().await;
            log::debug!("task of {test};");
        })
    }));
    let own = logs.clone();
    let thread = std::thread::spawn(move || {
        let _attached = own.attach();
        tracing::info!(test, "thread");
    });
    tokio::task::spawn_blocking(move || tracing::warn!(test, "blocking")).await.unwrap();
    for task in tasks {
        task.await.unwrap();
    }
    thread.join().unwrap();

    logs.verify().field("test", test).times(6);
    logs.verify().containing(format!("of {test};")).times(4);
    logs.verify().times(10);
}

#[compose]
fn a_wrong_check(logs: Logs) {
    tracing::info!(order_id = 8, "the disk is full");
    logs.verify().field("order_id", 7).once();
}

#[compose]
fn a_million_events(logs: Logs) {
    for number in 0..1_000_000 {
        tracing::info!(number, "one of many");
    }
    tracing::error!("the last");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()).for_each(event);
    logs.verify().level(Level::ERROR).once();
    logs.verify().field("number", 999_999).never();
}

/// Each test here installs something for the whole process, so it is run alone.
mod installed {
    use super::*;

    fn capture_after(install: fn()) {
        install();
        let test = compono::runner::Test::new(module_path!(), "capture").run(|run| {
            let logs: Logs = run.parameter("logs");
            run.ready();
            log::trace!("seen");
            logs.verify().containing("seen").once();
        });
        test.unwrap_or_else(|failure| panic!("{failure}"));
    }

    #[test]
    fn with_our_layer() {
        capture_after(|| {
            tracing::subscriber::set_global_default(tracing_subscriber::registry().with(compono::logs::layer()))
                .unwrap()
        });
    }

    #[test]
    fn without_our_layer() {
        capture_after(|| tracing::subscriber::set_global_default(tracing_subscriber::registry()).unwrap());
    }

    #[test]
    fn with_a_filter() {
        capture_after(|| {
            let subscriber = tracing_subscriber::registry().with(compono::logs::layer());
            tracing::subscriber::set_global_default(subscriber.with(tracing::level_filters::LevelFilter::INFO))
                .unwrap();
        });
    }

    #[test]
    fn with_another_logger() {
        struct Silent;
        impl log::Log for Silent {
            fn enabled(&self, _: &log::Metadata<'_>) -> bool {
                true
            }
            fn log(&self, _: &log::Record<'_>) {}
            fn flush(&self) {}
        }
        capture_after(|| log::set_logger(&Silent).map(|()| log::set_max_level(log::LevelFilter::Trace)).unwrap());
    }

    #[compose]
    #[case::loud(true)]
    #[case::silent(false)]
    #[tracing_test::traced_test]
    fn traced(#[case] speaks: bool) {
        if speaks {
            tracing::info!("the disk is full");
        }
        assert_eq!(logs_contain("disk is full"), speaks);
    }
}
