//! Waits for futures where the test brings no runtime: in sync tests, row sources and shared fixtures.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use crate::engine::panics::Payload;

/// Polls on the calling thread. With feature `tokio`, a runtime's workers drive its timers, sockets and
/// tasks, so these go on while nothing is being waited for, and waiting never nests one runtime in another.
pub(crate) struct Executor(runtime::Runtime);

impl Executor {
    /// On the runtime that outlasts every test.
    pub(crate) fn shared() -> Executor {
        Executor(runtime::Runtime::shared())
    }

    /// On a runtime that ends with this value.
    pub(crate) fn private() -> Executor {
        Executor(runtime::Runtime::private())
    }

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
        self.0.within(&mut || {
            while poll(&mut Context::from_waker(&waker)).is_pending() {
                thread::park();
            }
        });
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

pub(crate) async fn caught<T>(mut future: Pin<&mut dyn Future<Output = T>>) -> Result<T, Payload> {
    std::future::poll_fn(|context| poll_caught(future.as_mut(), context)).await
}

pub(crate) use runtime::blocking;

#[cfg(feature = "tokio")]
mod runtime {
    use std::sync::OnceLock;

    use tokio::runtime::{Builder, Handle};

    const SHARED_WORKER: &str = "compono-runtime";

    pub(super) struct Runtime {
        handle: Handle,
        owned: Option<tokio::runtime::Runtime>,
    }

    fn start(builder: &mut Builder) -> tokio::runtime::Runtime {
        builder.enable_all().build().expect("compono could not start a tokio runtime")
    }

    impl Runtime {
        pub(super) fn shared() -> Runtime {
            static SHARED: OnceLock<tokio::runtime::Runtime> = OnceLock::new();
            let runtime = SHARED.get_or_init(|| start(Builder::new_multi_thread().thread_name(SHARED_WORKER)));
            Runtime { handle: runtime.handle().clone(), owned: None }
        }

        pub(super) fn private() -> Runtime {
            let runtime = start(Builder::new_multi_thread().worker_threads(1));
            Runtime { handle: runtime.handle().clone(), owned: Some(runtime) }
        }

        pub(super) fn within(&self, work: &mut dyn FnMut()) {
            let _entered = self.handle.enter();
            work();
        }
    }

    impl Drop for Runtime {
        fn drop(&mut self) {
            // Inside another runtime, tokio refuses to wait for this one's workers.
            if let Some(runtime) = self.owned.take()
                && Handle::try_current().is_ok()
            {
                runtime.shutdown_background();
            }
        }
    }

    /// Blocks on a fixture's set-up without holding up the workers that it may need.
    pub(crate) fn blocking(wait: &mut dyn FnMut()) {
        match std::thread::current().name() {
            Some(SHARED_WORKER) => tokio::task::block_in_place(wait),
            _ => wait(),
        }
    }
}

#[cfg(not(feature = "tokio"))]
mod runtime {
    pub(super) struct Runtime;

    impl Runtime {
        pub(super) fn shared() -> Runtime {
            Runtime
        }

        pub(super) fn private() -> Runtime {
            Runtime
        }

        pub(super) fn within(&self, work: &mut dyn FnMut()) {
            work();
        }
    }

    pub(crate) fn blocking(wait: &mut dyn FnMut()) {
        wait();
    }
}
