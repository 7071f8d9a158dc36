//! A sort of keys with their indices in four dispatches, where a radix sort of 32 bits takes twelve. Samples split the
//! keys into buckets, and a workgroup sorts each.

use crate::Result;
use crate::gpu::{Buffer, Context, Kernel, Recording, kernel, shader};

/// `POSITION_BITS` of `ops/primitives/sample_sort/pair.wgsl` reach this far.
pub(super) const MOST_KEYS: usize = 1 << 22;
const MOST_BUCKETS: usize = 1024;
const KEYS_PER_BUCKET: usize = 512;
/// Samples for each bucket. More make the buckets even, but ranking them takes the square of their number.
const OVERSAMPLING: usize = 4;
const PER_THREAD: usize = 8;

/// `keys` are sorted in place, and `indices` gets where each was. There are 1 to [`MOST_KEYS`] of them.
pub(super) fn sample_sort(context: &Context, keys: &Buffer<u32>, indices: &Buffer<u32>) -> Result<Recording> {
    let count = keys.len();
    let buckets = (count / KEYS_PER_BUCKET).next_power_of_two().clamp(32 / OVERSAMPLING, MOST_BUCKETS);
    let (splitters, sizes, starts) = (
        context.zeroed::<[u32; 2]>(MOST_BUCKETS)?,
        context.zeroed::<u32>(MOST_BUCKETS)?,
        context.zeroed::<u32>(MOST_BUCKETS)?,
    );
    let (bucketed, in_runs) = (context.zeroed::<[u32; 2]>(count)?, context.zeroed::<[u32; 2]>(count)?);
    let dispatch = |(kernel, groups): (Kernel, usize)| {
        let kernel = (kernel.with(shader!("ops/primitives/sample_sort/pair")))
            .constant("MOST_BUCKETS", MOST_BUCKETS as u32)
            .constant("OVERSAMPLING", OVERSAMPLING as u32)
            .constant("PER_THREAD", PER_THREAD as u32);
        (context.dispatch(&kernel).bind("keys", keys))
            .bind("splitters", &splitters)
            .bind("sizes", &sizes)
            .bind("starts", &starts)
            .bind("places", indices)
            .bind("bucketed", &bucketed)
            .bind("in_runs", &in_runs)
            .bind("sorted_keys", keys)
            .bind("sorted_values", indices)
            .param("count", count as u32)
            .param("buckets", buckets as u32)
            .groups(groups)
    };
    let tiles = count.div_ceil(256 * PER_THREAD);
    let kernels = [
        (kernel!("ops/primitives/sample_sort/choose", "lib/hash"), buckets * OVERSAMPLING / 32),
        (kernel!("ops/primitives/sample_sort/classify"), tiles),
        (kernel!("ops/primitives/sample_sort/scatter", "lib/workgroup_scan"), tiles),
        (kernel!("ops/primitives/sample_sort/finish", "lib/workgroup_scan", "lib/loops").writes_control(), buckets),
    ];
    kernels.into_iter().map(dispatch).collect()
}
