//! Calls of async methods. Awaiting a [`Call`] awaits its rule's future, if it has one.

use std::any::Any;
use std::pin::Pin;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use send_wrapper::SendWrapper;

use super::call::{Call, CallState};
use super::state::Answer;
use super::thread_bound::ThreadBound;
use crate::support::lock;

pub(super) enum AwaitedAnswer {
    None,
    Future(Pin<Box<dyn Future<Output = Box<dyn Any>> + Send>>),
    /// Taken again within the same poll, and so on the same thread.
    Ready(ThreadBound<Box<dyn Any>>),
}

impl Call {
    /// Holds the future that an `answers_async` closure gave. The call has no value yet.
    pub fn start<R>(&self, future: impl Future<Output: 'static> + Send + 'static) -> Option<R> {
        self.hold(Box::pin(async move { Box::new(future.await) as Box<dyn Any> }));
        None
    }

    #[inline]
    fn hold(&self, future: Pin<Box<dyn Future<Output = Box<dyn Any>> + Send>>) {
        *lock(&self.get().awaited) = AwaitedAnswer::Future(future);
    }

    /// Marks the call as waiting inside a future, which an unrelated panic may drop.
    #[inline]
    pub fn suspend(&self) {
        self.get().is_running.store(false, Relaxed);
    }
}

impl CallState {
    #[inline]
    pub(super) fn take_awaited(&self) -> Option<Box<dyn Any>> {
        let awaited = std::mem::replace(&mut *lock(&self.awaited), AwaitedAnswer::None);
        if let AwaitedAnswer::Ready(value) = awaited { Some(value.into_inner()) } else { None }
    }
}

impl Future for Call {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let (call, mut poll) = (self.get(), Poll::Ready(()));
        let mut awaited = lock(&call.awaited);
        if let AwaitedAnswer::Future(future) = &mut *awaited {
            let mut value = None;
            call.guard(&mut || poll = future.as_mut().poll(context).map(|output| value = Some(output)));
            if let Some(value) = value {
                *awaited = AwaitedAnswer::Ready(ThreadBound::new(value));
            }
        } else if let Answer::Pending = call.answer() {
            poll = Poll::Pending;
        }
        if poll.is_pending() {
            self.suspend();
        }
        poll
    }
}

/// The arguments of a method that returns a future, on their way to the rule's closure.
pub struct Arguments<T>(pub T);

impl<T> Arguments<T> {
    /// Runs the closure now, as the future cannot hold the arguments.
    pub fn now<R, F: FnOnce(&Call, T) -> Option<R>>(self, call: &Call, answer: F) -> Answered<R> {
        Answered(answer(call, self.0))
    }
}

impl<T: Send> Arguments<T> {
    /// Leaves the closure to the future's first poll.
    pub fn later<R, F: FnOnce(&Call, T) -> Option<R>>(self, _: &Call, answer: F) -> Deferred<T, F> {
        Deferred(self.0, answer)
    }
}

/// `later`, for arguments that would keep the future from being `Send`.
#[allow(missing_docs)]
pub trait NotSendArguments<T> {
    fn later<R, F: FnOnce(&Call, T) -> Option<R>>(self, call: &Call, answer: F) -> Answered<R>;
}

impl<T> NotSendArguments<T> for Arguments<T> {
    fn later<R, F: FnOnce(&Call, T) -> Option<R>>(self, call: &Call, answer: F) -> Answered<R> {
        self.now(call, answer)
    }
}

/// What the rule's closure gave, if it has one.
pub struct Answered<R>(Option<R>);

/// A closure that has yet to get its arguments.
pub struct Deferred<T, F>(T, F);

#[allow(missing_docs)]
impl<R> Answered<R> {
    #[inline]
    pub fn take(self, _: &Call) -> Option<R> {
        self.0
    }
}

#[allow(missing_docs)]
impl<T, F> Deferred<T, F> {
    pub fn take<R>(self, call: &Call) -> Option<R>
    where
        F: FnOnce(&Call, T) -> Option<R>,
    {
        self.1(call, self.0)
    }
}

#[allow(missing_docs)]
impl<R: Send> Answered<R> {
    #[inline]
    pub fn sendable(self) -> Self {
        self
    }
}

#[allow(missing_docs)]
impl<T, F> Deferred<T, F> {
    #[inline]
    pub fn sendable(self) -> Self {
        self
    }
}

/// An answer that is not known to be `Send`, in a future that must be. Only the calling thread can take it.
pub struct AnsweredHere<R>(Option<SendWrapper<R>>);

#[allow(missing_docs)]
impl<R> AnsweredHere<R> {
    pub fn take(self, _: &Call) -> Option<R> {
        self.0.map(SendWrapper::take)
    }
}

#[allow(missing_docs)]
pub trait NotSendAnswer<R> {
    fn sendable(self) -> AnsweredHere<R>;
}

impl<R> NotSendAnswer<R> for Answered<R> {
    fn sendable(self) -> AnsweredHere<R> {
        AnsweredHere(self.0.map(SendWrapper::new))
    }
}
