//! Group by key within each row, and the choice of one key, as label propagation and Leiden need it.
//!
//! A row's sums are in workgroup memory. Those of a hub, which is a row that is too long for that or lies in several
//! windows, are in storage.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::rows::SparseRows;
use super::sum_tables::{SumTables, slots_for};
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, shader};
use crate::memory::ITEMS_PER_TASK;
use crate::ops::primitives::for_each;

/// A thread brings four slots of workgroup memory to its row's table, which is kept to three quarters full.
const ARCS_PER_LANE: u32 = 3;
const LANE_BITS: u32 = 8;
/// The most arcs in a row that is no hub, and in a piece of a hub.
const LONGEST: u32 = ARCS_PER_LANE << LANE_BITS;
/// Workgroups take several rounds of rows only if this many remain, which fill a large GPU.
const ENOUGH_GROUPS: u32 = 2048;
const MOST_ROUNDS: u32 = 16;
/// The threads that empty one piece's share of a table.
const CLEARING_LANES: u32 = 32;

/// Sparse rows, ready for the kernels that `ops/sparse/vote.wgsl` describes.
pub(crate) struct Vote<'a> {
    context: &'a Context,
    rows: &'a SparseRows,
    tiers: Tiers,
    hubs: Vec<Hubs>,
}

/// How the workgroups of a dispatch share rows or pieces.
struct Tiers {
    list: Buffer<[u32; 4]>,
    rounds: u32,
    groups: u32,
}

/// As many hubs as have room for their tables at once.
struct Hubs {
    pieces: Buffer<Piece>,
    slots: Buffer<[u32; 2]>,
    /// The pieces in each window that has some.
    windows: Vec<(usize, Tiers)>,
}

/// `Piece` of `ops/sparse/vote_pieces.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    row: u32,
    arcs: [u32; 2],
    number: u32,
    count: u32,
    table: [u32; 2],
    best: [u32; 2],
}

impl<'a> Vote<'a> {
    pub(crate) fn new(context: &'a Context, rows: &'a SparseRows, tables: &SumTables) -> Result<Self> {
        let bounds = || rows.host_offsets().par_windows(2).with_min_len(ITEMS_PER_TASK);
        let flat_degree = || bounds().map(|row| row[1] - row[0]).max().unwrap_or(0).min(LONGEST);
        let flat_degree = rows.order().is_none().then(flat_degree);
        let rows_over = |degree: u32| match (rows.order(), flat_degree) {
            (Some(order), _) => order.host.partition_point(|&row| rows.degree(row) > degree) as u32,
            (None, most) => u32::from(most > Some(degree)) * rows.row_count() as u32,
        };
        let tier =
            |bits: u32| (rows_over(ARCS_PER_LANE << bits)..rows_over((ARCS_PER_LANE << bits) / 2 * bits.min(1)), bits);
        let tiers = Tiers::new(context, &(0..=LANE_BITS).rev().map(tier).collect::<Vec<_>>())?;

        let is_hub = |row: &[u32]| {
            row[1] - row[0] > LONGEST || (row[0] < row[1] && window_of(rows, row[0]) != window_of(rows, row[1] - 1))
        };
        let hubs: Vec<u32> = bounds().enumerate().filter(|(_, row)| is_hub(row)).map(|(row, _)| row as u32).collect();
        Ok(Self { context, rows, tiers, hubs: Hubs::share_out(context, rows, &hubs, tables)? })
    }

    /// One vote in every wanted row. `bind` adds the kernel's own buffers.
    pub(crate) fn record(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let Self { context, rows, .. } = *self;
        let kernel = kernel.with(shader!("ops/sparse/vote_pieces")).with(shader!("lib/hash")).with(shader!("lib/keys"));
        let vote = |tiers: &Tiers, window: usize, hubs: Option<&Hubs>| {
            let kernel = (kernel.clone().with(shader!("ops/sparse/vote")).with(shader!("ops/sparse/sum_tables")))
                .constant("TIERS", tiers.list.len() as u32)
                .constant("HUBS", hubs.is_some())
                .constant("ORDERED", hubs.is_none() && rows.order().is_some())
                .constant("WEIGHTED", rows.is_weighted());
            (rows.bind_arcs(bind(context.dispatch(&kernel)), &rows.windows()[window]))
                .bind_some("order", rows.tier_order())
                .bind_some("pieces", hubs.map(|hubs| &hubs.pieces))
                .bind_some("slots", hubs.map(|hubs| &hubs.slots))
                .bind("tiers", &tiers.list)
                .param("rounds", tiers.rounds)
                .groups(tiers.groups as usize)
        };
        let mut work: Recording =
            (0..rows.windows().len()).map(|window| vote(&self.tiers, window, None)).collect::<Result<_>>()?;
        let conclude =
            (kernel.clone().with(shader!("ops/sparse/vote_hubs")).with(shader!("lib/loops")).writes_control())
                .constant("LANES", CLEARING_LANES)
                .constant("WEIGHTED", false);
        for hubs in &self.hubs {
            for (window, tiers) in &hubs.windows {
                work.push(vote(tiers, *window, Some(hubs))?);
            }
            work.push(for_each(context, conclude.clone(), CLEARING_LANES as usize * hubs.pieces.len(), |binder| {
                bind(binder).bind("pieces", &hubs.pieces).bind("slots", &hubs.slots)
            })?);
        }
        Ok(work)
    }
}

impl Tiers {
    /// Each tier has its places, and the log2 of the lanes for one.
    fn new(context: &Context, tiers: &[(Range<u32>, u32)]) -> Result<Self> {
        let groups_of = |(places, bits): &(Range<u32>, u32), rounds: u32| {
            (places.len() as u32).div_ceil((rounds << (LANE_BITS - bits)).min(1 << LANE_BITS))
        };
        let rounds = (tiers.iter().map(|tier| groups_of(tier, 1)).sum::<u32>() / ENOUGH_GROUPS).clamp(1, MOST_ROUNDS);
        let (mut list, mut groups) = (Vec::new(), 0);
        for tier @ (places, bits) in tiers {
            list.push([groups, places.start, places.end, *bits]);
            groups += groups_of(tier, rounds);
        }
        Ok(Self { list: context.upload(&list)?, rounds, groups })
    }
}

impl Hubs {
    /// `hubs` rise, so that each share of them lies in few windows.
    fn share_out(context: &Context, rows: &SparseRows, hubs: &[u32], tables: &SumTables) -> Result<Vec<Self>> {
        let keys_of = |hub: u32| (rows.degree(hub) as usize).min(rows.row_count());
        let room = SumTables::room(context, hubs.iter().map(|&hub| keys_of(hub)).max().unwrap_or(0))?;
        let (mut shares, mut pieces, mut keys) = (Vec::new(), Vec::new(), 0);
        for &row in hubs {
            if keys + keys_of(row) > room {
                shares.push(Self::new(context, rows, &pieces, tables.slots(context, slots_for(room))?)?);
                pieces.clear();
                keys = 0;
            }
            let first_slot = slots_for(keys);
            keys += keys_of(row);
            let table = [first_slot, slots_for(keys) - first_slot].map(|slot| slot as u32);
            let (first_piece, end) = (pieces.len(), rows.host_offsets()[row as usize + 1]);
            let mut first = rows.host_offsets()[row as usize];
            while first < end {
                let in_window = end.min(rows.windows()[window_of(rows, first)].arcs().end as u32) - first;
                let (arcs, number) = ([first, first + in_window.min(LONGEST)], (pieces.len() - first_piece) as u32);
                pieces.push(Piece { row, arcs, number, table, ..Piece::zeroed() });
                first = arcs[1];
            }
            let count = (pieces.len() - first_piece) as u32;
            pieces[first_piece..].iter_mut().for_each(|piece| piece.count = count);
        }
        if !pieces.is_empty() {
            shares.push(Self::new(context, rows, &pieces, tables.slots(context, slots_for(keys))?)?);
        }
        Ok(shares)
    }

    fn new(context: &Context, rows: &SparseRows, pieces: &[Piece], slots: Buffer<[u32; 2]>) -> Result<Self> {
        let (mut windows, mut first) = (Vec::new(), 0);
        for within in pieces.chunk_by(|a, b| window_of(rows, a.arcs[0]) == window_of(rows, b.arcs[0])) {
            let places = first..first + within.len() as u32;
            first = places.end;
            windows.push((window_of(rows, within[0].arcs[0]), Tiers::new(context, &[(places, LANE_BITS)])?));
        }
        Ok(Self { pieces: context.upload(pieces)?, slots, windows })
    }
}

fn window_of(rows: &SparseRows, arc: u32) -> usize {
    rows.windows()[1..].partition_point(|window| window.arcs().start <= arc as usize)
}
