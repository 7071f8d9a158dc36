//! Counting keys.

use super::checks::count;
use super::fill::fill;
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};

const PER_GROUP: usize = 2048;

/// Sets `counts[k]` to the number of keys equal to `k`. Keys past the last bin are not counted.
pub fn histogram(context: &Context, keys: &Buffer<u32>, counts: &Buffer<u32>) -> Result<Recording> {
    let mut recording = fill(context, counts, 0)?;
    let binder = context.dispatch(&kernel!("ops/primitives/histogram")).bind("keys", keys).bind("counts", counts);
    let binder = binder.param("count", count(keys)?).param("bins", count(counts)?);
    recording.push(binder.groups(keys.len().div_ceil(PER_GROUP))?);
    Ok(recording)
}
