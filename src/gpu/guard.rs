//! Turns a device's failures into errors. Uncaptured, they would end the host application.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy_platform::cell::SyncCell;
use bevy_tasks::{IoTaskPool, TaskPool};
use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

use super::platform::{IN_BROWSER, at_once};
use crate::{Error, Result};

/// In a browser wgpu panics on an internal error. There, what has failed is refused when it is used.
const FILTERS: &[wgpu::ErrorFilter] =
    if IN_BROWSER { &[Validation, OutOfMemory] } else { &[Validation, Internal, OutOfMemory] };

type Answer = SyncCell<Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>>;

static LATE_ERROR_COUNT: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static UNANSWERED: RefCell<Vec<Answer>> = const { RefCell::new(Vec::new()) };
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would now become an error, so that a panic hook need not report it.
#[cfg(feature = "cli")]
pub(crate) fn is_guarded() -> bool {
    IS_GUARDED.get()
}

/// The error scopes that a browser has yet to answer. A native device answers at once, and so leaves none.
#[derive(Default)]
pub(crate) struct LateErrors(Vec<Answer>);

impl LateErrors {
    /// Those of the guarded work since the last call. Each task and each batch takes them before it replies.
    pub(crate) fn take() -> Self {
        Self(UNANSWERED.take())
    }

    /// With those that have come up since.
    pub(crate) fn and_newer(mut self) -> Self {
        self.0.append(&mut Self::take().0);
        self
    }

    /// How many have come so far, on any device.
    pub(super) fn count() -> u32 {
        LATE_ERROR_COUNT.load(Ordering::Relaxed)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The earliest error, from which any others follow.
    pub(crate) async fn first(self) -> Option<Error> {
        for answer in self.0 {
            if let Some(error) = SyncCell::to_inner(answer).await {
                LATE_ERROR_COUNT.fetch_add(1, Ordering::Relaxed);
                return Some(error_of(&error));
            }
        }
        None
    }

    /// Hands the [`first`](Self::first) to `receiver`, once that is known.
    pub(crate) fn then(self, receiver: impl FnOnce(Option<Error>) + Send + 'static) {
        match self.is_empty() {
            true => receiver(None),
            false => IoTaskPool::get_or_init(TaskPool::new).spawn(async { receiver(self.first().await) }).detach(),
        }
    }
}

/// Runs `work`, and returns what wgpu objects to. `lost` keeps why the device was lost, once it is.
pub(super) fn guard<T>(device: &wgpu::Device, lost: &OnceLock<String>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let check = || lost.get().map_or(Ok(()), |why| Err(Error::DeviceLost(why.clone())));
    if IN_BROWSER {
        // A panic cannot be caught there.
        return check().and_then(|()| capture(device, work));
    }
    let outcome = capture(device, work);
    // An adopted device has no callback of ours, and a destroyed one calls it late.
    if outcome.is_err() && is_silent(device) {
        lost.get_or_init(|| "it no longer answers".into());
    }
    check().and(outcome)
}

fn capture<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let scopes: Vec<_> = FILTERS.iter().map(|&filter| device.push_error_scope(filter)).collect();
    let was_guarded = IS_GUARDED.replace(true);
    // wgpu panics where it cannot report: in `poll`, `submit` and mapping, on a lost device.
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(pop).collect();
    match errors.first() {
        Some(error) => Err(error_of(error)),
        None => outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))),
    }
}

/// An answer that is not there yet is left to [`LateErrors`].
fn pop(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    let mut answer = Box::pin(scope.pop());
    at_once(&mut answer).unwrap_or_else(|| {
        UNANSWERED.with_borrow_mut(|all| all.push(SyncCell::new(answer)));
        None
    })
}

fn error_of(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory("the driver has none left".into()),
        error => Error::Compute(format!("the device refused the work: {error}")),
    }
}

/// WebGPU has a lost device raise no errors, and any other objects to a buffer that has no usage.
fn is_silent(device: &wgpu::Device) -> bool {
    let usage = wgpu::BufferUsages::empty();
    let invalid = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    capture(device, || Ok(device.create_buffer(&invalid))).is_ok()
}
