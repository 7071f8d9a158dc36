//! A matrix times a vector, which is as fast as the matrix can be read.

use super::product::{Product, bind_operands, in_layers, specialize_operands};
use crate::Result;
use crate::gpu::{Context, Recording, kernel};

/// The depth is split until there are this many workgroups, or a thread would have fewer than `LEAST_BLOCKS`.
const WANTED_GROUPS: usize = 4096;
const LEAST_BLOCKS: usize = 16;
/// This keeps a thread's loop within what every driver runs.
const MOST_BLOCKS: usize = 1 << 14;
/// The threads that lie side by side across the rows of a column-major matrix.
const QUADS_ACROSS: usize = 32;

/// Every matrix fits a binding, and B and C are one column.
pub(super) fn times_vector(context: &Context, product: &Product) -> Result<Recording> {
    let (a, x) = (&product.a, &product.b.transposed());
    let [row_quads, depth_quads] = a.shape.map(|side| side.div_ceil(4));
    let side_by_side = if a.is_row_major() { 1 } else { row_quads.next_power_of_two().min(QUADS_ACROSS) };
    let parts = (256 / side_by_side).min(depth_quads.div_ceil(2).next_power_of_two());
    let strips = row_quads.div_ceil(256 / parts);
    let blocks = depth_quads.div_ceil(parts * (WANTED_GROUPS / strips).max(1)).clamp(LEAST_BLOCKS, MOST_BLOCKS);
    let share = 4 * parts * blocks;
    let layers = product.depth().div_ceil(share);

    let kernel = kernel!("ops/dense/gemv", "ops/dense/lib/operands", "ops/dense/lib/output", "ops/dense/lib/sum_parts");
    let kernel = specialize_operands(kernel, a, a).constant("BANDED", !product.a_band.covers(a.shape));
    let [lowest, highest] = product.a_band.within(a.shape);
    let work = in_layers(context, kernel, &product.output.transposed(), layers, |binder| {
        (bind_operands(binder, a, x).param("parts", parts as u32).param("share", share as u32))
            .param("a_lowest", lowest)
            .param("a_highest", highest)
            .groups(strips * layers)
    })?;
    Ok(work.stage(if a.is_aligned() { "gemv" } else { "gemv, scalar loads" }))
}
