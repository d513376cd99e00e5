//! Each test is to be registered once and to run once.

use std::time::Duration;

use compono::compose;
use serial_test::serial;

use crate::event;

macro_rules! stackings {
    ($($name:ident: $(#[$($attribute:tt)*])* $($async:ident)? => $end:expr;)*) => {$(
        #[compose]
        $(#[$($attribute)*])*
        $($async)? fn $name(#[composed] text: String) {
            assert!(text.starts_with("text_"));
            event(stringify!($name));
            $end
        }
    )*};
}

stackings! {
    alone: => ();
    std_test: #[test] => ();
    std_test_by_path: #[::core::prelude::v1::test] => ();
    panics: #[should_panic] => panic!("expected");
    test_then_panics: #[test] #[should_panic(expected = "exp")] => panic!("expected");
    panics_then_test: #[should_panic = "exp"] #[test] => panic!("expected");
    ignored: #[ignore] => ();
    test_then_ignored: #[test] #[ignore = "why"] => ();
    with_lints: #[allow(unused)] #[doc = "Text."] #[cfg(test)] => ();
    with_cfg_attr: #[cfg_attr(test, tokio::test)] #[cfg_attr(any(), ignore)] async => ();
    serial_alone: #[serial] => ();
    test_then_serial: #[test] #[serial] => ();
    serial_then_test: #[serial] #[test] => ();
    logged: #[test_log::test] => ();
    logged_tokio: #[test_log::test(tokio::test)] async => ();
    logged_serial: #[test_log::test] #[serial] => ();
    on_tokio: #[tokio::test] async => tokio::task::yield_now().await;
    tokio_paused: #[tokio::test(start_paused = true)] async => tokio::time::sleep(Duration::from_secs(999)).await;
    tokio_threads: #[tokio::test(flavor = "multi_thread")] async => tokio::spawn(async {}).await.unwrap();
    tokio_panics: #[tokio::test] #[should_panic] async => panic!("expected");
    tokio_ignored: #[ignore] #[tokio::test] async => ();
    tokio_then_serial: #[tokio::test] #[serial] async => ();
    serial_then_tokio: #[serial] #[tokio::test] async => ();
    on_pollster: #[pollster::test] async => ();
    on_rstest: #[rstest::rstest] => ();
    rstest_then_test: #[rstest::rstest] #[test] => ();
    rstest_panics: #[rstest::rstest] #[should_panic] => panic!("expected");
    rstest_ignored: #[rstest::rstest] #[ignore] => ();
    rstest_serial: #[rstest::rstest] #[serial] => ();
    rstest_tokio: #[rstest::rstest] #[tokio::test] async => ();
}

#[rstest::fixture]
fn given() -> u8 {
    5
}

#[compose]
#[rstest::rstest]
fn rstest_fixture(given: u8, #[composed] _text: String) {
    assert_eq!(given, 5);
    event("rstest_fixture");
}
