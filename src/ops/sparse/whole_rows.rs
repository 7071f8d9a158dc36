//! Windows that end where rows do, for kernels that need all of a row at once.

use std::ops::Range;

use super::rows::{ArcWindow, SparseRows};
use crate::gpu::{Buffer, Context, Gpu, Recording};
use crate::ops::primitives::copy_range;
use crate::{Error, Result};

impl SparseRows {
    /// The arcs of these `rows`.
    pub(super) fn arcs_of(&self, rows: &Range<usize>) -> Range<usize> {
        self.host_offsets[rows.start] as usize..self.host_offsets[rows.end] as usize
    }

    /// Cuts `rows` into one or more ranges of at most `room` arcs, or of one longer row.
    pub(super) fn cut_between_rows(&self, rows: Range<usize>, room: usize) -> Vec<Range<usize>> {
        let (offsets, mut ranges, mut first) = (&self.host_offsets[..=rows.end], Vec::new(), rows.start);
        while ranges.is_empty() || first < rows.end {
            let room = room.max(self.arcs_of(&(first..rows.end.min(first + 1))).len());
            let end = offsets.partition_point(|&start| start as usize <= offsets[first] as usize + room) - 1;
            ranges.push(first..end);
            first = end;
        }
        ranges
    }

    /// The rows of each window, if none is split and a window has `room` for so many arcs.
    pub(super) fn rows_by_window(&self, gpu: &Gpu, room: usize) -> Result<Vec<Range<usize>>> {
        let windows = self.cut_between_rows(0..self.row_count(), room);
        match windows.iter().map(|rows| self.arcs_of(rows).len()).find(|&arcs| arcs > room) {
            Some(arcs) => {
                let what = format!("the number of edges of one node, for one storage binding of {},", gpu.info().name);
                Err(Error::too_large(what, arcs as u64, room as u64))
            }
            None => Ok(windows),
        }
    }

    /// The same rows in windows that split none and that fit a binding with so many `words` for each arc, and the work
    /// that fills those windows.
    pub(crate) fn in_whole_rows(&self, context: &Context, words: usize) -> Result<(Self, Recording)> {
        let room = ArcWindow::capacity(context.gpu()) / words;
        let starts_a_row = |window: &ArcWindow| self.host_offsets.binary_search(&(window.first as u32)).is_ok();
        if self.windows().iter().all(|window| window.arcs().len() <= room && starts_a_row(window)) {
            return Ok((self.clone(), Recording::default()));
        }
        let mut work = Recording::default();
        let window = |rows: Range<usize>| {
            let arcs = self.arcs_of(&rows);
            let mut join = |array_of: fn(&ArcWindow) -> Option<Buffer<u32>>| -> Result<Buffer<u32>> {
                let joined = context.zeroed(arcs.len())?;
                for (old, array) in self.windows().iter().filter_map(|old| Some((old.arcs(), array_of(old)?))) {
                    let (first, end) = (old.start.max(arcs.start), old.end.min(arcs.end));
                    if first < end {
                        let within = first - old.start..end - old.start;
                        work.push(copy_range(context, &array, within, &joined, first - arcs.start)?);
                    }
                }
                Ok(joined)
            };
            let neighbors = join(|old| Some(old.neighbors.clone()))?;
            let weights = self.is_weighted().then(|| join(|old| old.weights().map(Buffer::cast))).transpose()?;
            Ok(ArcWindow { first: arcs.start, neighbors, weights: weights.as_ref().map(Buffer::cast) })
        };
        let windows = self.rows_by_window(context.gpu(), room)?.into_iter().map(window).collect::<Result<_>>()?;
        Ok((Self { windows, ..self.clone() }, work))
    }
}
