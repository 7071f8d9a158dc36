//! Rows grouped by degree, so that each gets a fitting number of GPU threads.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::csr::{put_next, stretches};
use crate::memory::zeros;

/// The smallest degree in each tier.
pub(crate) const TIER_MIN_DEGREE: [u32; 4] = [1024, 256, 32, 1];
const ROWS_PER_TASK: u32 = 1 << 16;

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
    let part = |task: u32| task * ROWS_PER_TASK..rows.min((task + 1).saturating_mul(ROWS_PER_TASK));
    let count = |task: u32| {
        let mut counts = vec![0; top as usize + 1];
        part(task).for_each(|row| counts[bin(degree(row))] += 1);
        counts
    };
    let counts: Vec<Vec<usize>> = (0..rows.div_ceil(ROWS_PER_TASK)).into_par_iter().map(count).collect();
    let mut order = zeros(rows as usize);
    stretches(&mut order, &counts).into_par_iter().enumerate().for_each(|(task, mut bins)| {
        part(task as u32).for_each(|row| put_next(&mut bins[bin(degree(row))], row));
    });
    order[..counts.iter().map(|counts| counts[0]).sum()].par_sort_by_key(|&row| Reverse(degree(row)));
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
    fn ties_keep_their_order_across_tasks() {
        let degrees: Vec<u32> = (0..2 * ROWS_PER_TASK + 5).map(|row| row * 7 % 1100).collect();
        let mut expected: Vec<u32> = (0..degrees.len() as u32).collect();
        expected.sort_by_key(|&row| Reverse(degrees[row as usize]));
        assert!(plan(&degrees) == expected);
    }

    #[test]
    fn low_degrees_need_no_order() {
        assert!(plan(&[0, 31, 2]).is_empty() && plan(&[]).is_empty());
    }
}
