//! Contraction: new sparse rows from a mapping of the arcs, in which arcs with the same ends become one.
//!
//! Two stable sorts bring equal arcs together, so each new row is in rising order and the same on every run.

use std::ops::Range;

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

/// More arcs are contracted a piece at a time where that can be done. The driver takes longer to allocate scratch memory
/// for all of them than the device takes over the work.
const ARCS_PER_PIECE: usize = 1 << 23;

/// Rows that are being made. [`offsets`](Self::offsets) must be read back before they can be used.
pub(crate) struct Contraction {
    pub offsets: Buffer<u32>,
    windows: Vec<NewWindow>,
    pub spare: SpareScratch,
}

/// The buffers that the new rows do not keep.
#[derive(Clone)]
pub(crate) struct SpareScratch {
    rows: Buffer<u32>,
    values: Option<Buffer<u32>>,
    sort: RadixSort,
    slots: Buffer<u32>,
}

/// It has room for all the arcs that its rows had.
struct NewWindow {
    rows: Range<usize>,
    neighbors: Buffer<u32>,
    values: Option<Buffer<u32>>,
}

/// The arcs of one piece, and the work that sorts them by their ends and counts the different ones.
struct Scratch {
    rows: Buffer<u32>,
    columns: Buffer<u32>,
    values: Option<Buffer<u32>>,
    sort: RadixSort,
    slots: Buffer<u32>,
    /// The row of an arc that is left out, which sorts last.
    dropped: u32,
    work: Recording,
}

impl Scratch {
    /// For so many `arcs`, between `shape[0]` rows and `shape[1]` columns.
    fn new(
        context: &Context,
        arcs: usize,
        shape: [usize; 2],
        is_valued: bool,
        spare: Option<&SpareScratch>,
    ) -> Result<Self> {
        let spare = spare.filter(|spare| (1..=spare.rows.len()).contains(&arcs));
        let take = |spare: Option<&Buffer<u32>>, len| spare.map_or_else(|| context.zeroed(len), |it| it.slice(0..len));
        let (rows, columns) = (take(spare.map(|spare| &spare.rows), arcs)?, context.zeroed(arcs)?);
        let by_column = match spare {
            Some(spare) => spare.sort.first(arcs)?.with_bits(bits_for(shape[1]))?,
            None => RadixSort::new(context, arcs, bits_for(shape[1]))?,
        };
        let sort = by_column.with_bits(bits_for(shape[0]))?;
        let mut work = copy(context, &columns, sort.keys())?;
        work.append(&by_column.sort_indices(context)?.stage("sort by column"));
        work.push(gather(context, &rows, by_column.sorted_values(), sort.keys())?);
        if !by_column.sorted_values().is_same(sort.values()) {
            work.append(&copy(context, by_column.sorted_values(), sort.values())?);
        }
        work.append(&sort.sort_pairs(context)?.stage("sort by row"));
        // The sorted columns take the place of the rows, which the sort has by now.
        work.push(gather(context, &columns, sort.sorted_values(), &rows)?);

        let values = is_valued.then(|| take(spare.and_then(|spare| spare.values.as_ref()), arcs)).transpose()?;
        let slots = take(spare.map(|spare| &spare.slots), arcs + 1)?;
        let mut scratch = Self { rows, columns, values, sort, slots, dropped: shape[0] as u32, work };
        let mark = for_each(context, kernel!("ops/sparse/mark_runs"), arcs, |binder| scratch.bind_runs(binder))?;
        scratch.work.push(mark);
        scratch.work.append(&exclusive_scan(context, &scratch.slots)?);
        Ok(scratch)
    }

    fn bind_runs<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("rows", self.sort.sorted_keys()).bind("columns", &self.rows).bind("slots", &self.slots))
            .bind("origins", self.sort.sorted_values())
            .bind_some("arc_values", self.values.as_ref())
            .param("dropped", self.dropped)
            .param("arcs", self.rows.len() as u32)
    }
}

impl Contraction {
    /// Maps the arcs of `rows`, which are one window, by the `map_arc(node, arc, neighbor)` of `kernel`. That gives
    /// `DROP`, or a row and a column of at most as many nodes, and a value. `spare` is from a contraction that has run.
    pub(crate) fn record<'a>(
        context: &'a Context,
        rows: &'a SparseRows,
        spare: Option<&SpareScratch>,
        merge: Option<Merge>,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>) -> Binder<'a>,
    ) -> Result<(Self, Recording)> {
        let all_rows = 0..rows.row_count();
        Self::in_pieces(context, rows, &[vec![all_rows]], spare, merge, kernel, bind)
    }

    /// The same for a map that leaves each arc in its row, on any number of windows. No new row is split between two.
    pub(crate) fn within_rows<'a>(
        context: &'a Context,
        rows: &'a SparseRows,
        merge: Option<Merge>,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>) -> Binder<'a>,
    ) -> Result<(Self, Recording)> {
        let capacity = ArcWindow::capacity(context.gpu());
        // The scan of a piece takes one more word.
        let (windows, most) = (rows.rows_by_window(context.gpu(), capacity - 1)?, ARCS_PER_PIECE.min(capacity / 4));
        let pieces_of = |window: Range<usize>| {
            let arcs = rows.arcs_of(&window).len();
            // A little room spares the last rows a piece of their own.
            rows.cut_between_rows(window, arcs / arcs.div_ceil(most).max(1) * 65 / 64 + 1)
        };
        Self::in_pieces(
            context,
            rows,
            &windows.into_iter().map(pieces_of).collect::<Vec<_>>(),
            None,
            merge,
            kernel,
            bind,
        )
    }

    /// `pieces` has the ranges of rows that make up each new window.
    fn in_pieces<'a>(
        context: &'a Context,
        rows: &'a SparseRows,
        pieces: &[Vec<Range<usize>>],
        spare: Option<&SpareScratch>,
        merge: Option<Merge>,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>) -> Binder<'a>,
    ) -> Result<(Self, Recording)> {
        let (all, sweep) = (pieces.concat(), Sweep::new(context, rows)?);
        let most_rows = all.iter().map(Range::len).max().unwrap_or(0);
        let most_arcs = all.iter().map(|piece| rows.arcs_of(piece).len()).max().unwrap_or(0);
        let scratch = Scratch::new(context, most_arcs, [most_rows, rows.row_count()], merge.is_some(), spare)?;
        let map = kernel.with(shader!("ops/sparse/map_arcs")).constant("VALUED", merge.is_some());
        // Beside weights, WebGPU's limit on buffers leaves no room for all three lists.
        let passes: &[_] = match merge.is_some() {
            true if rows.is_weighted() => &[(true, false), (false, true)],
            valued => &[(true, valued)],
        };
        let merge_runs = (kernel!("ops/sparse/merge_runs").constant("VALUED", merge.is_some()))
            .constant("SUMS", merge == Some(Merge::Sum))
            .constant("UNITES", merge == Some(Merge::Or));

        let Scratch { rows: arc_rows, values, sort, slots, .. } = &scratch;
        let spare =
            SpareScratch { rows: arc_rows.clone(), values: values.clone(), sort: sort.clone(), slots: slots.clone() };
        let mut new = Self { offsets: context.zeroed(rows.row_count() + 1)?, windows: Vec::new(), spare };
        let mut work = Recording::default();
        for pieces in pieces {
            let own_rows = pieces[0].start..pieces[pieces.len() - 1].end;
            let room = || context.zeroed(rows.arcs_of(&own_rows).len());
            // A single piece has no more use for its unsorted columns.
            let neighbors = if all.len() == 1 { scratch.columns.clone() } else { room()? };
            let values = merge.map(|_| room()).transpose()?;
            if let Some(values) = values.as_ref().filter(|_| merge == Some(Merge::Min)) {
                work.append(&fill(context, values, u32::MAX)?);
            }
            for piece in pieces {
                let in_piece = |binder: Binder<'a>| {
                    (binder.param("first_row", piece.start as u32).param("end_row", piece.end as u32))
                        .param("first_listed", rows.arcs_of(piece).start as u32)
                        .param("first_row_of_window", own_rows.start as u32)
                        .bind("starts", &new.offsets)
                };
                if rows.arcs_of(piece).len() < most_arcs {
                    work.append(&fill(context, &scratch.rows, scratch.dropped)?);
                }
                for &(ends, values) in passes {
                    let map = map.clone().constant("LISTS_ENDS", ends).constant("LISTS_VALUES", values);
                    work.append(&sweep.record_over(rows.arcs_of(piece), map, |binder| {
                        (in_piece(bind(binder)).bind("arc_rows", &scratch.rows).bind("arc_columns", &scratch.columns))
                            .bind_some("arc_values", scratch.values.as_ref())
                            .param("dropped", scratch.dropped)
                    })?);
                }
                work.append(&scratch.work);
                let runs = |binder| in_piece(scratch.bind_runs(binder));
                work.push(for_each(context, merge_runs.clone(), most_arcs, |binder| {
                    runs(binder).bind("merged_columns", &neighbors).bind_some("merged_values", values.as_ref())
                })?);
                work.push(for_each(context, kernel!("ops/sparse/row_starts"), piece.len(), runs)?);
            }
            new.windows.push(NewWindow { rows: own_rows, neighbors, values });
        }
        Ok((new, work))
    }

    /// The rows whose offsets were read back, with the merged values as their weights. Empty rows may be cut off the
    /// end of `host_offsets`.
    pub(crate) fn rows(&self, context: &Context, host_offsets: Vec<u32>) -> Result<SparseRows> {
        self.rows_to_sweep(host_offsets)?.with_tiers(|order| context.upload(order))
    }

    /// The same without degree tiers, which a [`Sweep`] does not need.
    pub(crate) fn rows_to_sweep(&self, host_offsets: Vec<u32>) -> Result<SparseRows> {
        let start_of = |row: usize| host_offsets[row.min(host_offsets.len() - 1)] as usize;
        let window = |NewWindow { rows, neighbors, values }: &NewWindow| {
            let used = 0..start_of(rows.end) - start_of(rows.start);
            let weights = values.as_ref().map(|values| values.cast().slice(used.clone())).transpose()?;
            Ok(ArcWindow { first: start_of(rows.start), neighbors: neighbors.slice(used)?, weights })
        };
        let mut windows: Vec<_> = self.windows.iter().map(window).collect::<Result<_>>()?;
        // Kernels know the first window by its start.
        let first = windows[0].clone();
        windows.retain(|window| !window.arcs().is_empty());
        windows.extend(windows.is_empty().then_some(first));
        Ok(SparseRows::new(host_offsets, self.offsets.clone(), windows))
    }
}
