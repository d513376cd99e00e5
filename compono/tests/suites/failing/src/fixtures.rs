//! Fixtures that log each step of their lives.

use std::time::Duration;

use compono::{BoxError, Fixture, Fixtures, compose, scope};

use crate::{block_for_good, event};

macro_rules! fixtures {
    ($($name:ident: $scope:ident $(needs $needed:ident)?, up $up:expr, down $down:expr;)*) => {$(
        struct $name;

        #[allow(unreachable_code, clippy::diverging_sub_expression)]
        impl Fixture for $name {
            type Scope = scope::$scope;

            async fn set_up(_fixtures: &Fixtures) -> Result<Self, BoxError> {
                $(_fixtures.get::<$needed>().await?;)?
                tokio::time::sleep(Duration::from_millis(1)).await;
                event(concat!("up ", stringify!($name)));
                let () = $up;
                Ok($name)
            }

            async fn tear_down(&self) -> Result<(), BoxError> {
                tokio::time::sleep(Duration::from_millis(1)).await;
                event(concat!("down ", stringify!($name)));
                let () = $down;
                Ok(())
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                assert!(tokio::runtime::Handle::try_current().is_ok(), "it drops on its runtime");
                event(concat!("drop ", stringify!($name)));
            }
        }
    )*};
}

fixtures! {
    Server: Process, up (), down ();
    Schema: Module needs Server, up (), down ();
    Table: Test needs Schema, up (), down ();
    Row: Test needs Table, up (), down ();
    Broken: Test needs Table, up return Err("no disk".into()), down ();
    Unreachable: Process, up panic!("no route"), down ();
    Absent: Process, up return Err(compono::skip("no GPU")), down ();
    Stuck: Process, up block_for_good(), down ();
    Dependent: Test needs Absent, up (), down ();
    FailsAlone: Test, up (), down return Err("still busy".into());
    PanicsAlone: Test, up (), down panic!("still busy");
    HangsAlone: Test, up (), down std::future::pending::<()>().await;
    BlocksAlone: Test, up (), down block_for_good();
    FailsShared: Process needs Server, up (), down return Err("still busy".into());
    PanicsShared: Process needs Server, up (), down panic!("still busy");
    HangsShared: Process needs Server, up (), down std::future::pending::<()>().await;
    BlocksShared: Process needs Server, up (), down block_for_good();
}

macro_rules! sync_and_async {
    ($($name:ident $options:tt ($($fixture:ident),*) $(-> $output:ty)? $body:block)*) => {
        mod blocking {
            use super::*;
            $(#[compose $options] fn $name($(#[fixture] _: &$fixture),*) $(-> $output)? { event("body"); $body })*
        }

        mod on_tokio {
            use super::*;
            $(
                #[compose $options]
                #[tokio::test]
                async fn $name($(#[fixture] _: &$fixture),*) $(-> $output)? { event("body"); $body }
            )*
        }
    };
}

sync_and_async! {
    passes() (Row) {}
    panics() (Row) { panic!("its own failure") }
    returns_err() (Row) -> Result<(), &'static str> { Err("its own failure") }
    blocks(timeout = Duration::from_secs(2)) (Table, Row) { block_for_good() }
    blocks_with_a_dependency(timeout = Duration::from_secs(2)) (Row) { block_for_good() }
    later_set_up_fails() (Table, Broken) {}
    waits_for_a_signal() (Row) { block_for_good() }
    is_skipped() (Dependent) {}
    fails_alone() (Table, FailsAlone) {}
    panics_alone() (Table, PanicsAlone) {}
    hangs_alone() (Table, HangsAlone) {}
    blocks_alone() (Table, BlocksAlone) {}
    fails_shared() (FailsShared) {}
    panics_shared() (PanicsShared) {}
    hangs_shared() (HangsShared) {}
    blocks_shared() (BlocksShared) {}
    fails_twice() (FailsAlone) { panic!("its own failure") }
}

#[compose(timeout = Duration::from_secs(2))]
#[tokio::test]
async fn awaits_for_good(#[fixture] _: &Row) {
    event("body");
    std::future::pending().await
}

#[compose(rows = 0..2_u8)]
fn two_rows(#[case] _row: u8, #[fixture] _: &Table) {
    event("body");
}

#[compose]
#[case(1)]
#[case(2)]
#[case(3)]
#[should_panic]
fn unreachable(#[case] _case: u8, #[fixture] _: &Unreachable) {}

#[cfg(unix)]
mod signals {
    use super::*;

    fn handler_of(signal: i32) -> usize {
        // SAFETY: a zeroed `sigaction` is valid, and a null action only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction
        }
    }

    fn log_handlers() {
        let is_handled = |signal| ![libc::SIG_DFL, libc::SIG_IGN].contains(&handler_of(signal));
        event(format!("handled {}", is_handled(libc::SIGINT) || is_handled(libc::SIGTERM)));
    }

    #[compose]
    #[tokio::test]
    async fn awaits_a_signal(#[fixture] _: &Row) {
        event("body");
        std::future::pending().await
    }

    #[compose]
    #[tokio::test]
    async fn awaits_with_a_shared_fixture(#[fixture] _: &Server) {
        event("body");
        std::future::pending().await
    }

    #[compose]
    fn waits_for_a_set_up(#[fixture] _: &Server, #[fixture] _: &Stuck) {}

    #[compose]
    fn naps(#[fixture] _: &Server) {
        event("body");
        std::thread::sleep(Duration::from_secs(1));
        event("woke");
    }

    #[compose]
    fn without_a_fixture(_text: String) {
        log_handlers();
    }

    #[compose]
    fn with_a_fixture(#[fixture] _: &Server) {
        log_handlers();
    }

    #[compose]
    #[tokio::test]
    async fn signals_itself(#[fixture] _: &Server) {
        let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).unwrap();
        // SAFETY: `kill` has no preconditions.
        unsafe { libc::kill(libc::getpid(), libc::SIGTERM) };
        signal.recv().await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        event("survived");
    }

    #[compose]
    fn forks(#[fixture] _: &Server) {
        let mut status = 0;
        // SAFETY: the child makes only async-signal-safe calls, and `status` outlives `waitpid`.
        unsafe {
            let child = libc::fork();
            assert!(child >= 0);
            if child == 0 {
                libc::sleep(10);
                libc::_exit(0);
            }
            libc::kill(child, libc::SIGTERM);
            libc::waitpid(child, &mut status, 0);
        }
        event(format!("child killed {}", libc::WIFSIGNALED(status) && libc::WTERMSIG(status) == libc::SIGTERM));
    }
}
