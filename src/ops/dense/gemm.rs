//! A matrix times a matrix, in tiles.

use super::Tier;
use super::product::{Product, bind_operands, concat, in_layers, specialize_operands};
use super::tier::Tiling;
use crate::Result;
use crate::gpu::{Context, Recording, kernel};

/// Every matrix fits a binding, and C is row-major unless it is a single element.
pub(super) fn times_matrix(context: &Context, tier: Tier, product: &Product) -> Result<Recording> {
    let parts = Tiling::of_rows(context.gpu(), tier, product.output.c.shape, product.depth());
    concat(parts.into_iter().map(|(rows, tiling)| in_tiles(context, tiling, &product.in_rows(&rows))))
}

fn in_tiles(context: &Context, tiling: Tiling, product: &Product) -> Result<Recording> {
    let Tiling { tier, tile, tiles, layers, share } = tiling;
    let (a, b) = (&product.a, &product.b.transposed());
    let kernel =
        kernel!("ops/dense/gemm", "ops/dense/lib/operands", "ops/dense/lib/output", "ops/dense/lib/tile_order")
            .unchecked();
    let kernel = tile.specialize(specialize_operands(kernel, a, b));
    let work = in_layers(context, kernel, &product.output, layers, |binder| {
        bind_operands(binder, a, b).param("share", share as u32).flops(product.flops()).groups(tiles * layers)
    })?;
    Ok(work.stage(stage(tier, a.is_aligned() && b.is_aligned())))
}

fn stage(tier: Tier, vector_loads: bool) -> &'static str {
    let [scalar, vector] = match tier {
        Tier::Auto | Tier::Small => ["gemm small, scalar loads", "gemm small"],
        Tier::Medium => ["gemm medium, scalar loads", "gemm medium"],
        Tier::Large => ["gemm large, scalar loads", "gemm large"],
        Tier::SplitK => ["gemm split-k, scalar loads", "gemm split-k"],
    };
    if vector_loads { vector } else { scalar }
}
