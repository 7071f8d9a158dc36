//! A stable radix sort of key-value pairs, eight bits a pass.

use super::element::count;
use super::sample_sort::{MOST_KEYS, sample_sort};
use crate::gpu::{Buffer, Context, Kernel, Recording, kernel};
use crate::{Error, Result};

const TILE: usize = 2048;
const DIGITS: usize = 256;
/// The one workgroup of a software driver's sort stays within that driver's cap on loops.
const MOST_KEYS_IN_SOFTWARE: usize = 240_000;

/// The buffers of a stable sort by `u32` keys.
///
/// Write to [`keys`](Self::keys), and to [`values`](Self::values) if there are any. Run one of the recordings, and
/// read [`sorted_keys`](Self::sorted_keys) and [`sorted_values`](Self::sorted_values). The inputs are overwritten.
#[derive(Clone, Debug)]
pub struct RadixSort {
    keys: [Buffer<u32>; 2],
    values: [Buffer<u32>; 2],
    tile_counts: Buffer<u32>,
    digit_totals: Buffer<u32>,
    passes: usize,
}

impl RadixSort {
    /// Allocates for `len` keys, each less than 2 to the power of `bits`.
    pub fn new(context: &Context, len: usize, bits: u32) -> Result<Self> {
        Ok(Self {
            passes: passes(bits)?,
            keys: [context.zeroed(len)?, context.zeroed(len)?],
            values: [context.zeroed(len)?, context.zeroed(len)?],
            tile_counts: context.zeroed(len.div_ceil(TILE) * DIGITS)?,
            digit_totals: context.zeroed(DIGITS)?,
        })
    }

    /// A sort of keys of another width, in the same buffers.
    pub(crate) fn with_bits(&self, bits: u32) -> Result<Self> {
        Ok(Self { passes: passes(bits)?, ..self.clone() })
    }

    /// A sort of only `len` keys, in the same buffers.
    pub(crate) fn first(&self, len: usize) -> Result<Self> {
        let first = |[a, b]: &[Buffer<u32>; 2]| Result::<_>::Ok([a.slice(0..len)?, b.slice(0..len)?]);
        Ok(Self { keys: first(&self.keys)?, values: first(&self.values)?, ..self.clone() })
    }

    /// The keys to sort.
    pub fn keys(&self) -> &Buffer<u32> {
        &self.keys[0]
    }

    /// The values that [`sort_pairs`](Self::sort_pairs) moves with the keys.
    pub fn values(&self) -> &Buffer<u32> {
        &self.values[0]
    }

    /// The keys in rising order.
    pub fn sorted_keys(&self) -> &Buffer<u32> {
        &self.keys[self.passes % 2]
    }

    /// The values in the order of their keys.
    pub fn sorted_values(&self) -> &Buffer<u32> {
        &self.values[self.passes % 2]
    }

    /// Sorts the keys and their values.
    pub fn sort_pairs(&self, context: &Context) -> Result<Recording> {
        self.record(context, true)
    }

    /// Sorts the keys, with the index of each as its value. Up to 2²² keys of more than 24 bits take a faster sample sort
    /// with the same result, whose recording holds 16 more bytes for each key.
    pub fn sort_indices(&self, context: &Context) -> Result<Recording> {
        // After four passes the result is where the input was, as that of a sample sort is.
        if self.passes == 4 && !self.suits_one_workgroup(context) && (1..=MOST_KEYS).contains(&self.keys().len()) {
            return sample_sort(context, self.keys(), self.values());
        }
        self.record(context, false)
    }

    /// Touches the kernels that a software driver takes only for long sorts.
    pub(crate) fn warm_up(context: &Context) -> Result<()> {
        if context.gpu().takes_software_kernels() {
            let long = Self::new(context, MOST_KEYS_IN_SOFTWARE + 1, 32)?;
            drop((long.sort_indices(context)?, long.record(context, false)?));
        }
        Ok(())
    }

    fn suits_one_workgroup(&self, context: &Context) -> bool {
        context.gpu().takes_software_kernels() && self.keys().len() <= MOST_KEYS_IN_SOFTWARE
    }

    fn record(&self, context: &Context, has_values: bool) -> Result<Recording> {
        let len = count(self.keys())?;
        let tiles = self.keys().len().div_ceil(TILE);
        let mut recording = Recording::default();
        for pass in 0..self.passes {
            let (from, to) = (pass % 2, 1 - pass % 2);
            let (in_vectors, _) = self.keys[from].around(0..len.max(1) as usize);
            let dispatch = |kernel: Kernel, groups: usize| {
                (context.dispatch(&kernel.constant("TILE", TILE as u32)))
                    .bind("keys", &in_vectors)
                    .bind("values", &self.values[from])
                    .bind("sorted_keys", &self.keys[to])
                    .bind("sorted_values", &self.values[to])
                    .bind("tile_counts", &self.tile_counts)
                    .bind("digit_totals", &self.digit_totals)
                    .param("count", len)
                    .param("tiles", tiles as u32)
                    .param("shift", 8 * pass as u32)
                    .groups(if len == 0 { 0 } else { groups })
            };
            let has_values = has_values || pass > 0;
            if self.suits_one_workgroup(context) {
                recording
                    .push(dispatch(kernel!("ops/primitives/sort_software").constant("HAS_VALUES", has_values), 1)?);
                continue;
            }
            let scatter = kernel!("ops/primitives/sort_scatter", "ops/primitives/sort_tile", "lib/workgroup_scan");
            recording.push(dispatch(kernel!("ops/primitives/sort_count", "ops/primitives/sort_tile"), tiles)?);
            recording.push(dispatch(
                kernel!("ops/primitives/sort_offsets", "ops/primitives/sort_tile", "lib/workgroup_scan"),
                DIGITS / 4,
            )?);
            recording.push(dispatch(scatter.constant("HAS_VALUES", has_values), tiles)?);
        }
        Ok(recording)
    }
}

fn passes(bits: u32) -> Result<usize> {
    match bits {
        1..=32 => Ok(bits.div_ceil(8) as usize),
        _ => Err(Error::invalid("bits", format!("a key has 1 to 32 bits, not {bits}"))),
    }
}
