//! Counting keys, and numbering the groups of a partition.

use super::each::{for_each, gather};
use super::element::count;
use super::fill::fill;
use super::sort::RadixSort;
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};

const PER_GROUP: usize = 2048;

/// Gives each element the number of its label's group. Groups are numbered from 0 by falling size, and then by their
/// first element. Every label must be less than the number of elements.
pub(crate) fn number_by_size(context: &Context, labels: &Buffer<u32>, numbered: &Buffer<u32>) -> Result<Recording> {
    let count = labels.len();
    let (sizes, firsts) = (context.zeroed::<u32>(count)?, context.zeroed(count)?);
    let sort = RadixSort::new(context, count, bits_for(count))?;
    let mut work = fill(context, &sizes, 0)?;
    work.append(&fill(context, &firsts, u32::MAX)?);
    let measure = context.dispatch(&kernel!("ops/primitives/measure_groups").constant("PER_GROUP", PER_GROUP as u32));
    let measure = measure.bind("labels", labels).bind("sizes", &sizes).bind("firsts", &firsts);
    work.push(measure.param("count", count as u32).groups(count.div_ceil(PER_GROUP))?);
    work.push(for_each(context, kernel!("ops/primitives/size_keys"), count, |binder| {
        binder.bind("labels", labels).bind("sizes", &sizes).bind("firsts", &firsts).bind("keys", sort.keys())
    })?);
    work.append(&sort.sort_indices(context)?);
    let numbers = sizes;
    work.push(for_each(context, kernel!("ops/primitives/number_groups"), count, |binder| {
        let binder = binder.bind("sorted_keys", sort.sorted_keys()).bind("sorted_nodes", sort.sorted_values());
        binder.bind("labels", labels).bind("numbers", &numbers)
    })?);
    work.push(gather(context, &numbers, labels, numbered)?);
    Ok(work.stage("number by size"))
}

/// The width of keys up to and including `largest`.
pub(in crate::ops) fn bits_for(largest: usize) -> u32 {
    largest.max(1).ilog2() + 1
}

/// Sets `counts[k]` to the number of keys equal to `k`. Keys past the last bin are not counted.
pub fn histogram(context: &Context, keys: &Buffer<u32>, counts: &Buffer<u32>) -> Result<Recording> {
    let mut recording = fill(context, counts, 0)?;
    let binder = context.dispatch(&kernel!("ops/primitives/histogram")).bind("keys", keys).bind("counts", counts);
    let binder = binder.param("count", count(keys)?).param("bins", count(counts)?);
    recording.push(binder.groups(keys.len().div_ceil(PER_GROUP))?);
    Ok(recording)
}
