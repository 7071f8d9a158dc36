//! Writing whole buffers.

use std::ops::Range;

use super::element::{Element, count, require_len};
use crate::Result;
use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};

const PER_GROUP: usize = 1024;

/// Sets every element to `value`.
pub fn fill<T: Element>(context: &Context, values: &Buffer<T>, value: T) -> Result<Recording> {
    progression(context, &values.cast(), bytemuck::cast(value), 0)
}

/// Sets every element to its own index.
pub fn sequence(context: &Context, values: &Buffer<u32>) -> Result<Recording> {
    progression(context, values, 0, 1)
}

fn progression(context: &Context, values: &Buffer<u32>, first: u32, step: u32) -> Result<Recording> {
    let binder =
        context.dispatch(&kernel!("ops/primitives/fill")).bind("values", values).param("count", count(values)?);
    Ok(binder.param("first", first).param("step", step).groups(values.len().div_ceil(PER_GROUP))?.into())
}

/// Copies `source` to the start of `destination`.
pub fn copy<T: Element>(context: &Context, source: &Buffer<T>, destination: &Buffer<T>) -> Result<Recording> {
    require_len("destination", destination, source.len())?;
    Ok(copy_range(context, source, 0..count(source)? as usize, destination, 0)?.into())
}

/// Copies a `range` of `source` to `destination`, from its element `first` on.
pub(in crate::ops) fn copy_range<T: Element>(
    context: &Context,
    source: &Buffer<T>,
    range: Range<usize>,
    destination: &Buffer<T>,
    first: usize,
) -> Result<Dispatch> {
    (context.dispatch(&kernel!("ops/primitives/copy")).bind("source", source).bind("destination", destination))
        .param("count", range.len() as u32)
        .param("source_first", range.start as u32)
        .param("destination_first", first as u32)
        .groups(range.len().div_ceil(PER_GROUP))
}
