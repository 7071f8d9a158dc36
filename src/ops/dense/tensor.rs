//! gemm on tensor cores, which multiply f16. Each factor is split into a high and a low half, and three products of
//! halves make up nearly all bits of an f32 product.

use super::product::{Layers, Product, bind_operands, specialize_operands, sum_layers};
use super::strided::Strided;
use crate::Result;
use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};

const TILE: [usize; 2] = [128, 64];
/// A product with a shorter side or a smaller result does not repay the passes before and after it.
const LEAST_SIDE: usize = 512;
const LEAST_AREA: usize = 1 << 21;
/// Scratch memory is for a part of the product of at most this many rows, columns and depths.
const PART_SIDE: usize = 8192;

/// One factor, as `ops/dense/split_halves.wgsl` leaves it.
struct Halves {
    blocks: Buffer<u32>,
    exponents: Buffer<i32>,
}

/// Whether `product` is large enough to gain from tensor cores.
pub(super) fn suits_tensor_cores(product: &Product) -> bool {
    let [rows, columns] = product.output.c.shape;
    rows.min(columns).min(product.depth()) >= LEAST_SIDE && rows * columns >= LEAST_AREA
}

pub(super) fn on_tensor_cores(context: &Context, product: &Product) -> Result<Recording> {
    let binding = context.gpu().limits().max_storage_buffer_binding_size as usize / size_of::<f32>();
    let in_a_submit = 1 << ((context.gpu().flops_per_submit() / 2).ilog2() / 3);
    let side = (binding.isqrt().min(PART_SIDE).min(in_a_submit) / TILE[0]).max(1) * TILE[0];
    let depth = product.depth().min(side);
    let [rows, columns] = product.output.c.shape;
    let shape = [0, 1].map(|axis| [rows, columns][axis].min(side).next_multiple_of(TILE[axis]));
    let halves = |rows: usize| -> Result<_> {
        let blocks = context.zeroed(rows * depth.next_multiple_of(16))?;
        Ok(Halves { blocks, exponents: context.zeroed(rows)? })
    };
    let (halves, sums) = ([halves(shape[0])?, halves(shape[1])?], context.zeroed(shape[0] * shape[1])?);

    let parts = |len: usize, step: usize| (0..len).step_by(step).map(move |first| first..len.min(first + step));
    let mut work = Recording::default();
    for rows in parts(rows, side) {
        for columns in parts(columns, side) {
            let block = product.in_rows(&rows).transposed().in_rows(&columns).transposed();
            for depths in parts(product.depth(), depth) {
                work.append(&tensor_part(context, &block.in_depths(&depths), &halves, &sums)?);
            }
        }
    }
    Ok(work)
}

fn tensor_part(context: &Context, product: &Product, [a, b]: &[Halves; 2], sums: &Buffer<f32>) -> Result<Recording> {
    let output = &product.output;
    let tiles = [0, 1].map(|axis| output.c.shape[axis].div_ceil(TILE[axis]));
    let shape = [0, 1].map(|axis| tiles[axis] * TILE[axis]);
    let [lowest, highest] = output.band.within(shape);
    let kernel = (kernel!("ops/dense/tensor_gemm", "ops/dense/lib/tile_order").unchecked())
        .constant("TILE_ROWS", TILE[0] as u32)
        .constant("TILE_COLUMNS", TILE[1] as u32);
    let multiply = (context.dispatch(&kernel).bind("a_halves", &a.blocks).bind("b_halves", &b.blocks))
        .bind("product", sums)
        .param("tile_rows", tiles[0] as u32)
        .param("tile_columns", tiles[1] as u32)
        .param("blocks", product.depth().div_ceil(16) as u32)
        .param("c_lowest", lowest)
        .param("c_highest", highest)
        .flops(product.flops())
        .groups(tiles[0] * tiles[1])?;
    let exponents = Some([a.exponents.clone(), b.exponents.clone()]);
    let dispatches = [
        split_halves(context, &product.a, shape[0], a)?,
        split_halves(context, &product.b.transposed(), shape[1], b)?,
        multiply,
        sum_layers(context, &Layers { sums: sums.clone(), count: 1, shape, exponents }, output)?,
    ];
    Ok(Recording::from_iter(dispatches).stage("gemm on tensor cores"))
}

fn split_halves(context: &Context, factor: &Strided, padded_rows: usize, halves: &Halves) -> Result<Dispatch> {
    let kernel = specialize_operands(
        kernel!("ops/dense/split_halves", "ops/dense/lib/operands", "ops/dense/lib/power_of_two"),
        factor,
        factor,
    );
    (bind_operands(context.dispatch(&kernel), factor, factor))
        .bind("halves", &halves.blocks)
        .bind("exponents", &halves.exponents)
        .groups(padded_rows / 16)
}
