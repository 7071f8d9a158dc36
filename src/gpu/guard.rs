//! Turns a device's failures into errors. Uncaptured, they would end the host application.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use wgpu::ErrorFilter;

use super::Gpu;
use crate::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would now become an error, so that a panic hook need not report it.
#[cfg(feature = "cli")]
pub(crate) fn is_guarded() -> bool {
    IS_GUARDED.get()
}

impl Gpu {
    /// Runs `work`, and returns what wgpu objects to.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = self.capture(work);
        // An adopted device has no callback of ours, and a destroyed one calls it late.
        if outcome.is_err() && self.is_silent() {
            self.loss().get_or_init(|| "it no longer answers".into());
        }
        match self.loss().get() {
            Some(why) => Err(Error::DeviceLost(why.clone())),
            None => outcome,
        }
    }

    fn capture<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device().push_error_scope(filter));
        let was_guarded = IS_GUARDED.replace(true);
        // wgpu panics where it cannot report: in `poll`, `submit` and mapping, on a lost device.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        IS_GUARDED.set(was_guarded);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory("the driver has none left".into())),
            Some(error) => Err(Error::Compute(format!("the device refused the work: {error}"))),
            None => outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))),
        }
    }

    /// WebGPU has a lost device raise no errors, and any other objects to a buffer that has no usage.
    fn is_silent(&self) -> bool {
        let usage = wgpu::BufferUsages::empty();
        let invalid = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        self.capture(|| Ok(self.device().create_buffer(&invalid))).is_ok()
    }
}
