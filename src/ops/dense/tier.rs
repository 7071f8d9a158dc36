//! The tile sizes of gemm, and the choice among them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::gpu::{Gpu, Kernel, shader};
use crate::options::choices;

/// How a product of two matrices is shared among workgroups. Tiers differ in speed and in the last bits of the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Tier {
    /// The one that should be fastest for the shape.
    #[default]
    Auto,
    /// Tiles of 32 x 32.
    Small,
    /// Tiles of 128 x 64.
    Medium,
    /// Tiles of 128 x 128.
    Large,
    /// Tiles of 64 x 64 that each take a share of the inner dimension, for a small result of long rows and columns.
    SplitK,
}

choices!(Tier: Auto, Small, Medium, Large, SplitK);

/// The constants of `ops/dense/lib/tile.wgsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub shape: [usize; 2],
    pub depth: usize,
    /// The blocks of 4 x 4 sums that a thread keeps, down and across.
    pub quads: [usize; 2],
    /// Its speed on a full device, beside the large tile's.
    speed: f64,
    /// The workgroups that a core starts together. A last round with fewer takes as long.
    together: usize,
}

const SMALL: Tile = Tile { shape: [32, 32], depth: 16, quads: [1, 1], speed: 0.5, together: 1 };
const MEDIUM: Tile = Tile { shape: [128, 64], depth: 16, quads: [2, 1], speed: 0.8, together: 1 };
const LARGE: Tile = Tile { shape: [128, 128], depth: 8, quads: [4, 2], speed: 1.0, together: 2 };
const SPLIT: Tile = Tile { shape: [64, 64], depth: 8, quads: [2, 2], speed: 0.85, together: 1 };

/// No API tells how many cores a GPU has. This is about a large one's, and a small one is full with any tier.
const CORES: usize = 132;
/// A core is no faster for having fewer threads than this.
const BUSY_THREADS: f64 = 192.0;
/// A split product aims at this many workgroups, none with less depth than `LEAST_SHARE`.
const SPLIT_GROUPS: usize = 512;
const LEAST_SHARE: usize = 64;
/// Any tier splits a greater depth, which keeps a thread's loop within what every driver runs.
const LARGEST_SHARE: usize = 1 << 17;
/// The most layers for the rows that a last round of large tiles would be left with.
const MOST_LAST_LAYERS: usize = 24;
/// What a second pass costs, in multiplications of one core: to start it, and for each partial sum.
const PASS_COST: f64 = 7e5;
const PARTIAL_SUM_COST: f64 = 0.6;

/// A tier, fitted to a product and a device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub tier: Tier,
    pub tile: Tile,
    pub tiles: usize,
    pub layers: usize,
    /// The depth of a layer.
    pub share: usize,
}

impl Tile {
    /// The square ones that have a thread for each row.
    pub(crate) const SQUARES: [Self; 2] = [SPLIT, LARGE];

    pub(crate) fn specialize(&self, kernel: Kernel) -> Kernel {
        (kernel.with(shader!("ops/dense/lib/tile")))
            .constant("TILE_ROWS", self.shape[0] as u32)
            .constant("TILE_COLUMNS", self.shape[1] as u32)
            .constant("DEPTH", self.depth as u32)
            .constant("ROW_QUADS", self.quads[0] as u32)
            .constant("COLUMN_QUADS", self.quads[1] as u32)
    }

    fn threads(&self) -> usize {
        self.shape[0] * self.shape[1] / (16 * self.quads[0] * self.quads[1])
    }

    pub(crate) fn workgroup_bytes(&self) -> usize {
        2 * (self.depth * (self.shape[0] + self.shape[1]) + 32) * size_of::<f32>()
    }
}

impl Tiling {
    /// The tiling of each range of rows. Where large tiles would leave most cores idle in their last round, the rows of
    /// that round are cut along the depth.
    pub(super) fn of_rows(gpu: &Gpu, tier: Tier, shape: [usize; 2], depth: usize) -> Vec<(Range<usize>, Self)> {
        let ([rows, columns], round) = (shape, CORES * LARGE.together);
        let large = |rows: Range<usize>, layers| {
            (rows.clone(), Self::new(gpu, Tier::Large, [rows.len(), columns], depth).in_layers(layers, depth))
        };
        let (tiles, across) = (large(0..rows, 1).1.tiles, columns.div_ceil(LARGE.shape[1]));
        let layers = if tiles < round { 2 } else { 1 };
        let cut = tiles * layers / round * round / layers / across * LARGE.shape[0];
        let may_cut = tier == Tier::Auto && (1..rows).contains(&cut);
        let in_two =
            (2..=MOST_LAST_LAYERS).filter(|_| may_cut).map(|last| vec![large(0..cut, layers), large(cut..rows, last)]);
        let fits = |(_, tiling): &(_, Self)| {
            tiling.layers == 1 || 4 * tiling.sums() as u64 <= gpu.limits().max_storage_buffer_binding_size
        };
        let cost = |parts: &[(_, Self)]| parts.iter().map(|(_, tiling)| tiling.cost()).sum::<f64>();
        let whole = vec![(0..rows, Self::new(gpu, tier, shape, depth))];
        in_two.filter(|parts| parts.iter().all(fits)).fold(whole, |a, b| if cost(&b) < cost(&a) { b } else { a })
    }

    fn new(gpu: &Gpu, tier: Tier, shape: [usize; 2], depth: usize) -> Self {
        let mut tile = match tier {
            Tier::Small => SMALL,
            Tier::Medium => MEDIUM,
            Tier::Large => LARGE,
            Tier::SplitK => SPLIT,
            Tier::Auto => {
                let others = [Tier::Medium, Tier::Large, Tier::SplitK].map(|tier| Self::new(gpu, tier, shape, depth));
                let cheaper = |a: Self, b: Self| if b.cost() < a.cost() { b } else { a };
                return others.into_iter().fold(Self::new(gpu, Tier::Small, shape, depth), cheaper);
            }
        };
        while tile.workgroup_bytes() > gpu.limits().max_compute_workgroup_storage_size as usize {
            tile.depth /= 2;
        }
        let tiles = shape[0].div_ceil(tile.shape[0]) * shape[1].div_ceil(tile.shape[1]);
        let wanted = if tier == Tier::SplitK { (SPLIT_GROUPS / tiles).max(1) } else { 1 };
        Self { tier, tile, tiles, layers: 1, share: depth }.in_layers(wanted, depth)
    }

    fn in_layers(self, wanted: usize, depth: usize) -> Self {
        let share = depth.div_ceil(wanted).max(LEAST_SHARE.min(depth.div_ceil(wanted.min(2))));
        let share = share.min(LARGEST_SHARE).next_multiple_of(self.tile.depth);
        Self { layers: depth.div_ceil(share), share, ..self }
    }

    /// Those of all layers.
    fn sums(&self) -> usize {
        self.tiles * self.layers * self.tile.shape[0] * self.tile.shape[1]
    }

    /// The time of the busiest core.
    fn cost(&self) -> f64 {
        let (groups, area) = (self.tiles * self.layers, self.tile.shape[0] * self.tile.shape[1]);
        let together = if groups > CORES { self.tile.together } else { 1 };
        let on_a_core =
            (groups.div_ceil(CORES).next_multiple_of(together) as f64).max(BUSY_THREADS / self.tile.threads() as f64);
        let second_pass = if self.layers > 1 { PASS_COST + PARTIAL_SUM_COST * self.sums() as f64 } else { 0.0 };
        on_a_core * area as f64 * self.share as f64 / self.tile.speed + second_pass
    }
}
