//! Waits for futures where the test brings no runtime: in sync tests, row sources and shared fixtures.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

#[cfg(feature = "tokio")]
use tokio::runtime::{Builder, Handle, Runtime};

use crate::context::panics::Payload;

#[cfg(feature = "tokio")]
const SHARED_WORKER: &str = "compono-runtime";

/// With feature `tokio`, holds a runtime whose workers drive timers, sockets and tasks, even between calls of
/// [`block_on`](Self::block_on).
pub(crate) struct Executor {
    #[cfg(feature = "tokio")]
    handle: Handle,
    #[cfg(feature = "tokio")]
    owned: Option<Runtime>,
}

impl Executor {
    /// Polls on the calling thread, so it works inside another runtime too.
    pub(crate) fn block_on<T>(&self, mut future: Pin<&mut dyn Future<Output = T>>) -> T {
        let mut output = None;
        self.poll_until_ready(&mut |context| future.as_mut().poll(context).map(|value| output = Some(value)));
        output.expect("the future is ready")
    }

    fn poll_until_ready(&self, poll: &mut dyn FnMut(&mut Context<'_>) -> Poll<()>) {
        struct Unpark(Thread);
        impl Wake for Unpark {
            fn wake(self: Arc<Self>) {
                self.0.unpark();
            }
        }
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        #[cfg(feature = "tokio")]
        let _runtime = self.handle.enter();
        while poll(&mut Context::from_waker(&waker)).is_pending() {
            thread::park();
        }
    }
}

/// Polls once, catching a panic.
pub(crate) fn poll_caught<T>(
    future: Pin<&mut dyn Future<Output = T>>,
    context: &mut Context<'_>,
) -> Poll<Result<T, Payload>> {
    match catch_unwind(AssertUnwindSafe(|| future.poll(context))) {
        Ok(poll) => poll.map(Ok),
        Err(payload) => Poll::Ready(Err(payload)),
    }
}

/// Awaits `future`, catching a panic.
pub(crate) async fn caught<T>(mut future: Pin<&mut dyn Future<Output = T>>) -> Result<T, Payload> {
    std::future::poll_fn(|context| poll_caught(future.as_mut(), context)).await
}

/// Runs `wait`. A worker of the shared runtime first hands off its tasks, which the awaited set-up may need.
pub(crate) fn allow_blocking(wait: &mut dyn FnMut()) {
    #[cfg(feature = "tokio")]
    if thread::current().name() == Some(SHARED_WORKER) {
        return tokio::task::block_in_place(wait);
    }
    wait();
}

#[cfg(not(feature = "tokio"))]
impl Executor {
    pub(crate) fn shared() -> Executor {
        Executor {}
    }

    pub(crate) fn private() -> Executor {
        Executor {}
    }
}

#[cfg(feature = "tokio")]
impl Executor {
    /// Uses the runtime that outlasts every test.
    pub(crate) fn shared() -> Executor {
        static SHARED: std::sync::OnceLock<Runtime> = std::sync::OnceLock::new();
        let runtime = SHARED.get_or_init(|| {
            let mut runtime = None;
            let mut build =
                || runtime = Some(Builder::new_multi_thread().thread_name(SHARED_WORKER).enable_all().build());
            let built = crate::support::threads::outside_any_test(&mut build);
            built.and_then(|()| runtime.expect("it ran")).expect("compono could not start a tokio runtime")
        });
        #[cfg(feature = "tracing")]
        crate::logs::routing::SHARED_RUNTIME.get_or_init(|| runtime.handle().id());
        Executor { handle: runtime.handle().clone(), owned: None }
    }

    /// Starts a runtime that ends with this value.
    pub(crate) fn private() -> Executor {
        let built = Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = built.expect("compono could not start a tokio runtime");
        #[cfg(feature = "tracing")]
        crate::logs::routing::add_own_runtime(runtime.handle());
        Executor { handle: runtime.handle().clone(), owned: Some(runtime) }
    }
}

#[cfg(feature = "tokio")]
impl Drop for Executor {
    fn drop(&mut self) {
        // Inside another runtime, tokio refuses to wait for this one's workers.
        if let Some(runtime) = self.owned.take_if(|_| Handle::try_current().is_ok()) {
            runtime.shutdown_background();
        }
    }
}
