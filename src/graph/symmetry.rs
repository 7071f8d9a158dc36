//! Whether a sparse adjacency matrix is that of an undirected graph.

use std::ops::Range;

use rayon::prelude::*;

use super::Random;

/// How the two halves of a square matrix compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Each entry equals its mirror image.
    Exact,
    /// They differ by no more than the rounding that products of matrices leave.
    Rounded,
    /// An entry has no mirror image, or one of another value.
    Asymmetric,
}

impl Symmetry {
    /// That of a matrix in compressed rows. `places` gives the range of each row's entries, and `entry` the column and
    /// the value at a place. The columns of a row must rise, and a zero is no entry. `is_single` says that the values
    /// were rounded to single precision.
    ///
    /// ```
    /// use springfield::graph::Symmetry;
    ///
    /// let entries = [(1, 0.3), (0, 0.1 + 0.2)];
    /// assert_eq!(Symmetry::of(2, |row| row..row + 1, |place| entries[place], false), Symmetry::Rounded);
    /// ```
    pub fn of(
        side: usize,
        places: impl Fn(usize) -> Range<usize> + Sync,
        entry: impl Fn(usize) -> (usize, f64) + Sync,
        is_single: bool,
    ) -> Self {
        let entries =
            |row: usize| places(row).map(&entry).filter(move |&(column, value)| column != row && value != 0.0);
        // Looking up a mirror image takes a cache miss. So the hashes below the diagonal are first taken from those above
        // it, where an unequal pair goes unseen once in 2^64 matrices.
        let mix = |bits: u64| Random::new(bits).next_u64();
        let balance = |row: usize| {
            entries(row).fold(0u64, |sum, (column, value)| {
                let hash = mix(mix((row.min(column) as u64) << 32 | row.max(column) as u64) ^ value.to_bits());
                sum.wrapping_add(if column > row { hash } else { hash.wrapping_neg() })
            })
        };
        if (0..side).into_par_iter().map(balance).reduce(|| 0, u64::wrapping_add) == 0 {
            return Self::Exact;
        }
        let value_at = |row: usize, column: usize| {
            let Range { mut start, mut end } = if row < side { places(row) } else { 0..0 };
            while start < end {
                let middle = start.midpoint(end);
                match entry(middle) {
                    (found, value) if found == column => return value,
                    (found, _) if found < column => start = middle + 1,
                    _ => end = middle,
                }
            }
            0.0
        };
        let tolerance = if is_single { 1e-6 } else { 1e-14 };
        let is_near = |a: f64, b: f64| (a - b).abs() <= tolerance * a.abs().min(b.abs());
        let is_mirrored = |row: usize| entries(row).all(|(column, value)| is_near(value, value_at(column, row)));
        if (0..side).into_par_iter().all(is_mirrored) { Self::Rounded } else { Self::Asymmetric }
    }
}
