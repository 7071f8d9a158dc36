//! Prefix sums by reduce-then-scan, since nothing promises that one workgroup runs while another waits for it.

use super::checks::count;
use super::reduce::{Chunks, Reduction};
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};

/// Replaces each element by the wrapping sum of those before it. One spare element at the end receives the total.
pub fn exclusive_scan(context: &Context, values: &Buffer<u32>) -> Result<Recording> {
    let chunks = Chunks::of(values.len());
    let chunk_sums = context.zeroed(chunks.count)?;
    let sum = chunks.reduce(context, Reduction::Sum, values, &chunk_sums)?;
    let scan = (context.dispatch(&kernel!("ops/primitives/scan", "lib/workgroup_scan")))
        .bind("values", values)
        .bind("chunk_sums", &chunk_sums)
        .param("count", count(values)?)
        .param("chunk", chunks.size as u32)
        .groups(chunks.count)?;
    Ok((chunks.count > 1).then_some(sum).into_iter().chain([scan]).collect())
}
