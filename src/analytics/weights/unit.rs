//! Exact sums of weights, by the decimal place in which they are whole. Counted in it, 0.1 + 0.2 is exactly 0.3.

use rayon::prelude::*;

use crate::Graph;

/// The edges that one thread looks at together.
pub(super) const BLOCK: usize = 1 << 14;

/// The largest power of ten that an `f64` holds exactly.
const MOST_SCALE: f64 = 1e22;
/// Under these, no two decimals of one place are the same `f64`, or the same `f32`.
const MOST_IN_DOUBLE: f64 = 1e15;
const MOST_IN_SINGLE: f64 = (1 << 22) as f64;

/// What some numbers are counted in while they are added up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::analytics) struct Unit {
    /// How many make 1: a power of ten.
    pub scale: f64,
    /// Whether every count is whole. If no decimal place gives that, the scale is 1.
    pub is_whole: bool,
}

impl Unit {
    /// The unit of `number(0)` to `number(count - 1)`.
    pub(in crate::analytics) fn of(count: usize, number: impl Fn(usize) -> f64 + Sync) -> Self {
        Self::find(count, number, MOST_IN_DOUBLE, |decimal, number| decimal == number)
            .unwrap_or(Self { scale: 1.0, is_whole: false })
    }

    pub(in crate::analytics) fn of_weights(graph: &Graph) -> Self {
        Self::of(graph.weights().map_or(0, <[f32]>::len), |edge| graph.exact_weight(edge))
    }

    /// The unit of the short decimals that the weights stand for, if they were given as `f32`.
    pub(in crate::analytics) fn of_singles(graph: &Graph) -> Option<Self> {
        let stands_for = |decimal: f64, weight: f64| f64::from(decimal as f32) == weight;
        Self::find(graph.weights()?.len(), |edge| graph.exact_weight(edge), MOST_IN_SINGLE, stands_for)
    }

    fn find(
        count: usize,
        number: impl Fn(usize) -> f64 + Sync,
        most: f64,
        is_same: impl Fn(f64, f64) -> bool + Sync,
    ) -> Option<Self> {
        let mut scale = 1.0;
        loop {
            let misfits = |&number: &f64| match nearest(number * scale) {
                units if scale == 1.0 => units != number,
                units => units.abs() >= most || !is_same(units / scale, number),
            };
            let in_block = |block: usize| (block * BLOCK..count.min((block + 1) * BLOCK)).map(&number).find(misfits);
            let Some(misfit) = (0..count.div_ceil(BLOCK)).into_par_iter().find_map_any(in_block) else {
                return Some(Self { scale, is_whole: true });
            };
            scale *= 10.0;
            if scale > MOST_SCALE || misfit.abs() * scale >= most {
                return None;
            }
        }
    }

    /// One of the numbers, in units.
    pub(in crate::analytics) fn count(self, number: f64) -> f64 {
        if self.scale == 1.0 { number } else { nearest(number * self.scale) }
    }

    /// The number that so many units make.
    pub(in crate::analytics) fn number(self, count: f64) -> f64 {
        count / self.scale
    }
}

/// A sum, and what rounding has taken from it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::analytics) struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    pub(in crate::analytics) fn plus(self, term: f64) -> Self {
        let rounded = self.rounded + term;
        let taken = rounded - self.rounded;
        Self { rounded, lost: self.lost + ((self.rounded - (rounded - taken)) + (term - taken)) }
    }

    pub(in crate::analytics) fn join(self, other: Self) -> Self {
        Self { lost: self.lost + other.lost, ..self }.plus(other.rounded)
    }

    pub(in crate::analytics) fn total(self) -> f64 {
        self.rounded + self.lost
    }
}

/// `f64::round` is a call on processors of x86-64's baseline, and too slow for every edge.
fn nearest(number: f64) -> f64 {
    const NO_FRACTIONS: f64 = (1u64 << 52) as f64;
    if number.abs() < NO_FRACTIONS { (number.abs() + NO_FRACTIONS - NO_FRACTIONS).copysign(number) } else { number }
}
