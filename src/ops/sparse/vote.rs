//! Group by key within each row, and the choice of one key, as label propagation and Leiden need it.

use rayon::prelude::*;

use super::rows::SparseRows;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Recording, shader};
use crate::ops::primitives::copy;
use crate::{Error, Result};

/// A thread brings four slots of workgroup memory to its row's table, which is kept to three quarters full.
const ARCS_PER_LANE: u32 = 3;
const LANE_BITS: u32 = 8;
/// The hubs, and then one for each number of lanes.
const TIERS: usize = LANE_BITS as usize + 2;

/// Sparse rows of one window, ready for the kernels that `ops/sparse/vote.wgsl` describes.
pub(crate) struct Vote<'a> {
    context: &'a Context,
    rows: &'a SparseRows,
    tiers: Buffer<[u32; 4]>,
    hub_tables: Buffer<u32>,
    groups: u32,
}

impl<'a> Vote<'a> {
    /// Also gives work that must run once, before the first vote.
    pub(crate) fn new(context: &'a Context, rows: &'a SparseRows) -> Result<(Self, Recording)> {
        let flat_degree = || rows.host_offsets().par_windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0);
        let flat_degree = rows.order().is_none().then(flat_degree);
        let rows_over = |degree: u32| match (rows.order(), flat_degree) {
            (Some(order), _) => order.host.partition_point(|&row| rows.degree(row) > degree) as u32,
            (None, most) => u32::from(most > Some(degree)) * rows.row_count() as u32,
        };
        let hubs = rows_over(ARCS_PER_LANE << LANE_BITS);
        let (mut tiers, mut groups, mut first) = (vec![[0, 0, hubs, LANE_BITS]], hubs, hubs);
        for bits in (0..=LANE_BITS).rev() {
            let end = rows_over((ARCS_PER_LANE << bits) / 2 * bits.min(1));
            tiers.push([groups, first, end, bits]);
            groups += (end - first).div_ceil(1 << (LANE_BITS - bits));
            first = end;
        }

        let mut starts = vec![u64::from(hubs) + 1];
        for &hub in rows.order().iter().flat_map(|order| &order.host[..hubs as usize]) {
            let slots = (u64::from(rows.degree(hub)) * 5 / 4).next_power_of_two();
            starts.push(starts[starts.len() - 1] + 2 * slots);
        }
        let (words, limit) = (starts[hubs as usize], context.gpu().limits().max_storage_buffer_binding_size);
        if 4 * words > limit.min(u32::MAX.into()) {
            return Err(Error::too_large("the table of the hubs' neighbours, in bytes,", 4 * words, limit));
        }
        let hub_tables = context.zeroed(words as usize)?;
        let starts: Vec<_> = starts.into_iter().map(|start| start as u32).collect();
        let preparation = copy(context, &context.upload(&starts)?, &hub_tables)?;
        Ok((Self { context, rows, tiers: context.upload(&tiers)?, hub_tables, groups }, preparation))
    }

    /// One vote in every wanted row. `bind` adds the kernel's own buffers.
    pub(crate) fn record(&self, kernel: Kernel, bind: impl FnOnce(Binder<'a>) -> Binder<'a>) -> Result<Dispatch> {
        let kernel = (kernel.with(shader!("ops/sparse/vote")).writes_control())
            .with(shader!("lib/hash"))
            .with(shader!("lib/keys"))
            .with(shader!("lib/loops"))
            .constant("TIERS", TIERS as u32)
            .constant("ORDERED", self.rows.order().is_some())
            .constant("WEIGHTED", self.rows.is_weighted());
        (self.rows.bind_arcs(bind(self.context.dispatch(&kernel)), &self.rows.windows()[0]))
            .bind_some("order", self.rows.tier_order())
            .bind("tiers", &self.tiers)
            .bind("hub_tables", &self.hub_tables)
            .groups(self.groups as usize)
    }
}
