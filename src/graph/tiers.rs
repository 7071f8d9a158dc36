//! Rows grouped by degree, so that each gets a fitting number of GPU threads.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::memory::zeros;

/// The smallest degree in each tier.
pub(crate) const TIER_MIN_DEGREE: [u32; 4] = [1024, 256, 32, 1];

/// Rows by falling degree, ties by index. It is empty, which means the identity, when all rows fit the last tier.
pub(crate) fn tier_order(offsets: &[u32]) -> Vec<u32> {
    let rows = offsets.len().saturating_sub(1) as u32;
    let degree = |row: u32| offsets[row as usize + 1] - offsets[row as usize];
    if (0..rows).into_par_iter().all(|row| degree(row) < TIER_MIN_DEGREE[2]) {
        return Vec::new();
    }
    // A counting sort, in which the few rows of the first tier share one bin and are then sorted apart.
    let top = TIER_MIN_DEGREE[0];
    let bin = |degree: u32| (top - degree.min(top)) as usize;
    let mut cursors = vec![0u32; top as usize + 1];
    (0..rows).for_each(|row| cursors[bin(degree(row))] += 1);
    super::csr::counts_to_starts(&mut cursors, 0);
    let mut order = zeros(rows as usize);
    for row in 0..rows {
        let cursor = &mut cursors[bin(degree(row))];
        order[*cursor as usize] = row;
        *cursor += 1;
    }
    order[..cursors[0] as usize].par_sort_by_key(|&row| Reverse(degree(row)));
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(degrees: &[u32]) -> Vec<u32> {
        let mut offsets = [degrees, &[0]].concat();
        crate::graph::csr::counts_to_starts(&mut offsets, 0);
        tier_order(&offsets)
    }

    #[test]
    fn rows_fall_by_degree_across_every_boundary() {
        let order = plan(&[0, 31, 1024, 32, 255, 5000, 256, 1023, 1, 32, 1024]);
        assert_eq!(order, [5, 2, 10, 7, 6, 4, 3, 9, 1, 8, 0]);
    }

    #[test]
    fn low_degrees_need_no_order() {
        assert!(plan(&[0, 31, 2]).is_empty() && plan(&[]).is_empty());
    }
}
