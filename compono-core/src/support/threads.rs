//! The one place that starts threads, since each call of `spawn` with another closure adds to users' builds.

use std::io;
use std::thread::{Builder, JoinHandle};

pub(crate) fn spawn(
    name: String,
    stack_size: Option<usize>,
    work: Box<dyn FnOnce() + Send>,
) -> io::Result<JoinHandle<()>> {
    let builder = Builder::new().name(name);
    if let Some(size) = stack_size { builder.stack_size(size) } else { builder }.spawn(work)
}
