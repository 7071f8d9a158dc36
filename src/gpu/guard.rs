//! Turns a device's failures into errors. Uncaptured, they would end the host application.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use wgpu::ErrorFilter;

use crate::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would now become an error, so that a panic hook need not report it.
#[cfg(feature = "cli")]
pub(crate) fn is_guarded() -> bool {
    IS_GUARDED.get()
}

/// Runs `work`, and returns what wgpu objects to. `lost` keeps why the device was lost, once it is.
pub(super) fn guard<T>(device: &wgpu::Device, lost: &OnceLock<String>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = capture(device, work);
    // An adopted device has no callback of ours, and a destroyed one calls it late.
    if outcome.is_err() && is_silent(device) {
        lost.get_or_init(|| "it no longer answers".into());
    }
    lost.get().map_or(outcome, |why| Err(Error::DeviceLost(why.clone())))
}

fn capture<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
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
fn is_silent(device: &wgpu::Device) -> bool {
    let usage = wgpu::BufferUsages::empty();
    let invalid = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    capture(device, || Ok(device.create_buffer(&invalid))).is_ok()
}
