//! What sets a browser apart: its device answers only once the code that asked has returned.
//!
//! Code that waits for the device is `async`, and is the same everywhere. In a native program it blocks, so its futures
//! are ready when they are first polled.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Error, Result};

pub(crate) const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

const CANNOT_BLOCK: &str =
    "a browser cannot block until the device answers; use `SpringfieldPlugin`, a `Session` or `Gpu::request`";

/// What `future` gives when it is polled once.
pub(crate) fn at_once<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Some(value),
        Poll::Pending => None,
    }
}

/// The result of `work`. In a browser it is an error if that has to wait.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    at_once(work).unwrap_or_else(|| Err(Error::UnsupportedDevice(CANNOT_BLOCK.into())))
}
