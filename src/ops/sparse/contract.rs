//! Contraction: new sparse rows from a mapping of the arcs, in which arcs with the same ends become one.
//!
//! Two stable sorts bring equal arcs together, so each new row is in rising order and the same on every run.

use super::rows::{ArcWindow, SparseRows};
use super::sweep::Sweep;
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::ops::primitives::{RadixSort, bits_for, copy, exclusive_scan, fill, for_each, gather};

/// How the `u32` values of merged arcs combine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merge {
    Sum,
    Or,
    /// This also gives the least of floats that are not negative.
    Min,
}

/// Rows that are being made. [`offsets`](Self::offsets) must be read back before they can be used.
pub(crate) struct Contraction {
    pub offsets: Buffer<u32>,
    neighbors: Buffer<u32>,
    values: Option<Buffer<u32>>,
}

impl Contraction {
    /// Maps the arcs of `rows`, which are one window, by the `map_arc(node, arc, neighbor)` of `kernel`. That gives
    /// `DROP`, or a row and a column of at most as many nodes, and a value.
    pub(crate) fn record<'a>(
        context: &'a Context,
        rows: &'a SparseRows,
        merge: Option<Merge>,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>) -> Binder<'a>,
    ) -> Result<(Self, Recording)> {
        let (nodes, arcs) = (rows.row_count(), rows.arc_count());
        let (arc_rows, arc_columns) = (context.zeroed(arcs)?, context.zeroed(arcs)?);
        let arc_values = merge.map(|_| context.zeroed::<u32>(arcs)).transpose()?;
        let map = kernel.with(shader!("ops/sparse/map_arcs")).constant("VALUED", merge.is_some());
        // Beside weights, WebGPU's limit on buffers leaves no room for all three lists.
        let passes: &[_] = match merge.is_some() {
            true if rows.is_weighted() => &[(true, false), (false, true)],
            valued => &[(true, valued)],
        };
        let (sweep, mut work) = (Sweep::new(context, rows)?, Recording::default());
        for &(ends, values) in passes {
            let map = map.clone().constant("LISTS_ENDS", ends).constant("LISTS_VALUES", values);
            work.append(&sweep.record(map, |binder| {
                let binder = bind(binder).bind("arc_rows", &arc_rows).bind("arc_columns", &arc_columns);
                binder.bind_some("arc_values", arc_values.as_ref()).param("dropped", nodes as u32)
            })?);
        }

        let sort = RadixSort::new(context, arcs, bits_for(nodes))?;
        let (sorted_rows, origins) = (sort.sorted_keys(), sort.sorted_values());
        work.append(&copy(context, &arc_columns, sort.keys())?);
        work.append(&sort.sort_indices(context)?.stage("sort by column"));
        work.push(gather(context, &arc_rows, origins, sort.keys())?);
        if !origins.is_same(sort.values()) {
            work.append(&copy(context, origins, sort.values())?);
        }
        work.append(&sort.sort_pairs(context)?.stage("sort by row"));
        // From here on, each of the two lists takes the place of one that is no longer needed.
        let sorted_columns = arc_rows;
        work.push(gather(context, &arc_columns, origins, &sorted_columns)?);
        let neighbors = arc_columns;

        let slots = context.zeroed(arcs + 1)?;
        let runs = |binder: Binder<'a>| {
            let binder = binder.bind("rows", sorted_rows).bind("columns", &sorted_columns).bind("slots", &slots);
            binder.param("dropped", nodes as u32)
        };
        work.push(for_each(context, kernel!("ops/sparse/mark_runs"), arcs, runs)?);
        work.append(&exclusive_scan(context, &slots)?);
        let values = merge.map(|_| context.zeroed(arcs)).transpose()?;
        if let Some(values) = values.as_ref().filter(|_| merge == Some(Merge::Min)) {
            work.append(&fill(context, values, u32::MAX)?);
        }
        let merge_runs = (kernel!("ops/sparse/merge_runs").constant("VALUED", merge.is_some()))
            .constant("SUMS", merge == Some(Merge::Sum))
            .constant("UNITES", merge == Some(Merge::Or));
        work.push(for_each(context, merge_runs, arcs, |binder| {
            let binder = runs(binder).bind("origins", origins).bind_some("arc_values", arc_values.as_ref());
            binder.bind("merged_columns", &neighbors).bind_some("merged_values", values.as_ref())
        })?);
        let offsets = context.zeroed(nodes + 1)?;
        work.push(for_each(context, kernel!("ops/sparse/row_starts"), nodes + 1, |binder| {
            runs(binder).bind("starts", &offsets).param("arcs", arcs as u32)
        })?);
        Ok((Self { offsets, neighbors, values }, work))
    }

    /// The rows whose offsets were read back, with the merged values as their weights. Empty rows may be cut off the
    /// end of `host_offsets`.
    pub(crate) fn rows(&self, context: &Context, host_offsets: Vec<u32>) -> Result<SparseRows> {
        self.rows_to_sweep(host_offsets)?.with_tiers(|order| context.upload(order))
    }

    /// The same without degree tiers, which a [`Sweep`] does not need.
    pub(crate) fn rows_to_sweep(&self, host_offsets: Vec<u32>) -> Result<SparseRows> {
        let arcs = 0..host_offsets[host_offsets.len() - 1] as usize;
        let weights = self.values.as_ref().map(|values| values.cast().slice(arcs.clone())).transpose()?;
        let window = ArcWindow { first: 0, neighbors: self.neighbors.slice(arcs)?, weights };
        Ok(SparseRows::new(host_offsets, self.offsets.clone(), vec![window]))
    }
}
