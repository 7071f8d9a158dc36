//! The one source of random numbers on the host.

use hashbrown::HashMap;

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// SplitMix64. It is written out here so that a seed gives the same numbers in every release.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    #[inline]
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline]
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STEP);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// Uniform in `[0, 1)`.
    pub(crate) fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `0..bound`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// The numbers `0..count` in a random order.
    pub(crate) fn permutation(&mut self, count: usize) -> Vec<u32> {
        let mut order: Vec<u32> = (0..count as u32).collect();
        for last in (1..count).rev() {
            order.swap(last, self.below(last + 1));
        }
        order
    }

    /// The first `wanted` of that [`permutation`](Self::permutation), without the others. It follows their places back
    /// through the swaps.
    pub(crate) fn start_of_permutation(&self, count: usize, wanted: usize) -> Vec<u32> {
        let after = |draws: usize| Self(self.0.wrapping_add(STEP.wrapping_mul(draws as u64)));
        let before_last_swaps = after(count - wanted).permutation(wanted);
        let mut followed: HashMap<u32, usize> = before_last_swaps.into_iter().zip(0..).collect();
        let mut is_followed = vec![false; count];
        is_followed[..wanted].fill(true);
        for last in wanted.max(1)..count {
            let other = after(count - 1 - last).below(last + 1);
            if std::mem::take(&mut is_followed[other]) {
                is_followed[last] = true;
                let index = followed.remove(&(other as u32));
                followed.extend(index.map(|index| (last as u32, index)));
            }
        }
        let mut start = vec![0; wanted];
        followed.into_iter().for_each(|(place, index)| start[index] = place);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_permutation_is_that_of_the_whole() {
        for (count, wanted) in [(0, 0), (1, 1), (5, 0), (2, 1), (9, 9), (9, 8), (3000, 40)] {
            let mut random = Random::new(count as u64);
            assert_eq!(random.start_of_permutation(count, wanted), random.permutation(count)[..wanted]);
        }
    }
}
