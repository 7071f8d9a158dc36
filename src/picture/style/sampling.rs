//! Estimates from a fixed sample, so that styling a large graph stays quick.

/// A fixed, well-mixed permutation of the integers.
pub(super) fn shuffle(value: u64) -> u64 {
    let value = (value ^ (value >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ (value >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
}

/// At most `limit` distinct indices below `count`: one from each of as many equal runs, so no period in the data shows.
pub(super) fn sample(count: usize, limit: usize) -> impl ExactSizeIterator<Item = usize> {
    let (count, taken) = (count as u64, count.min(limit) as u64);
    (0..taken as usize).map(move |run| {
        let [start, end] = [run, run + 1].map(|run| run as u64 * count / taken);
        (start + shuffle(run as u64) % (end - start)) as usize
    })
}

/// The value that `share` of `values` lie below. Reorders them.
pub(super) fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    Some(*values.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1)
}
