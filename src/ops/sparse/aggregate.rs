//! Aggregation: a row for each group of rows, with one arc for the total weight to each other group.
//!
//! Each new row is a hash table, and the tables lie in the order of the rows, so closing their gaps leaves the arcs.
//! Their order within a row differs from run to run, unlike that of a [`Contraction`](super::Contraction), which
//! takes six passes of a sort.

use super::rows::{ArcWindow, SparseRows};
use super::sum_tables::{SPARE_SLOTS, SumTables, slots_for};
use super::sweep::Sweep;
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Recording, kernel};
use crate::ops::primitives::{exclusive_scan, fill, for_each};

/// The slots that one thread counts and empties.
const CHUNK: usize = SPARE_SLOTS;

/// Rows that are being made. [`count`](Self::count) and [`offsets`](Self::offsets) must be read back before they can
/// be used.
pub(crate) struct Aggregation {
    /// For each group, how many before it have a row. One that no arc leaves has none.
    pub numbers: Buffer<u32>,
    pub count: Buffer<u32>,
    pub offsets: Buffer<u32>,
    windows: Vec<ArcWindow>,
}

impl Aggregation {
    /// `rows` are symmetric, with `u32` weights if any, and `groups` are under their number. The work can run again.
    pub(crate) fn record<'a>(
        context: &'a Context,
        rows: &'a SparseRows,
        groups: &Buffer<u32>,
        tables: &SumTables,
    ) -> Result<(Self, Recording)> {
        let (nodes, arcs, sweep) = (rows.row_count(), rows.arc_count(), Sweep::new(context, rows)?);
        let (numbers, starts) = (context.zeroed(nodes + 1)?, context.zeroed(nodes + 1)?);
        let mut work = fill(context, &starts, 0)?;
        work.append(&sweep.record(kernel!("ops/sparse/aggregate/count_leaving"), |binder| {
            binder.bind("groups", groups).bind("leaving", &starts)
        })?);
        work.push(for_each(context, kernel!("ops/sparse/aggregate/size_tables"), nodes, |binder| {
            binder.bind("leaving", &starts).bind("numbers", &numbers)
        })?);
        work.append(&exclusive_scan(context, &numbers)?);
        work.append(&exclusive_scan(context, &starts)?);

        // The last table of a round may start just before the stride ends.
        let room = SumTables::room(context, nodes.min(arcs))?;
        let stride = if arcs <= room { arcs + 1 } else { room - nodes.min(arcs) };
        let chunks = slots_for(arcs.min(room)) / CHUNK + 1;
        let (slots, places) = (tables.slots(context, CHUNK * chunks)?, context.zeroed(chunks + 2)?);
        let (offsets, scan) = (context.zeroed(nodes + 1)?, exclusive_scan(context, &places)?);
        let window = |window: &ArcWindow| {
            let (neighbors, weights) = (context.zeroed(window.arcs().len())?, context.zeroed(window.arcs().len())?);
            Ok(ArcWindow { first: window.first, neighbors, weights: Some(weights) })
        };
        let windows: Vec<_> = rows.windows().iter().map(window).collect::<Result<_>>()?;
        let bind = |binder: Binder<'a>| binder.bind("slots", &slots).bind("places", &places).bind("numbers", &numbers);
        let take_arcs = |window: &ArcWindow| {
            for_each(context, kernel!("ops/sparse/aggregate/take_arcs"), chunks, |binder| {
                rows.bind_arcs(bind(binder), window)
            })
        };
        let take_arcs: Vec<_> = windows.iter().map(take_arcs).collect::<Result<_>>()?;
        for first_key in (0..=arcs).step_by(stride) {
            let in_round = |binder: Binder<'a>| {
                bind(binder).bind("starts", &starts).param("first_key", first_key as u32).param("stride", stride as u32)
            };
            let add = kernel!(
                "ops/sparse/aggregate/add_arcs",
                "ops/sparse/aggregate/round",
                "ops/sparse/sum_tables",
                "lib/hash"
            );
            work.append(&sweep.record(add, |binder| in_round(binder).bind("groups", groups))?);
            work.push(for_each(context, kernel!("ops/sparse/aggregate/count_slots"), chunks, |binder| {
                bind(binder).param("is_first", first_key == 0)
            })?);
            work.append(&scan);
            let find = kernel!("ops/sparse/aggregate/find_offsets", "ops/sparse/aggregate/round");
            work.push(for_each(context, find, nodes + 1, |binder| in_round(binder).bind("offsets", &offsets))?);
            // No arc lies further on than its table.
            let reached = windows.partition_point(|window| window.first < first_key + room);
            take_arcs[..reached].iter().for_each(|dispatch| work.push(dispatch.clone()));
        }
        Ok((Self { count: numbers.slice(nodes..nodes + 1)?, numbers, offsets, windows }, work))
    }

    /// The `count` rows whose offsets were read back, with `u32` weights and without degree tiers.
    pub(crate) fn rows(&self, count: usize, mut host_offsets: Vec<u32>) -> Result<SparseRows> {
        host_offsets.truncate(count + 1);
        let arcs = host_offsets[count] as usize;
        let used = |window: &ArcWindow| {
            let range = 0..window.arcs().end.min(arcs) - window.first;
            let weights = window.weights().map(|weights| weights.slice(range.clone())).transpose()?;
            Ok(ArcWindow { first: window.first, neighbors: window.neighbors.slice(range)?, weights })
        };
        let windows = self.windows.iter().filter(|window| window.first < arcs.max(1)).map(used);
        Ok(SparseRows::new(host_offsets, self.offsets.clone(), windows.collect::<Result<_>>()?))
    }
}
