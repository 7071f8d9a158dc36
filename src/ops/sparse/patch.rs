//! The rows of an edited graph, from the resident rows of an earlier version.
//!
//! The host builds only the rows that an edit has touched. The device copies the others, and renumbers their neighbours.

use std::ops::Range;

use rayon::prelude::*;

use super::rows::{ArcWindow, SparseRows};
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::graph::{Csr, IndexMap, IndexRun};
use crate::memory::zeros;
use crate::ops::for_each;
use crate::{Graph, Result, View};

/// With fewer edges, building all the rows takes no longer.
const FEWEST_EDGES: usize = 1 << 16;
/// Nor does it if the touched rows have over one in this many edges.
const TOUCHED_ONE_IN: usize = 4;
const ROWS_PER_TASK: usize = 1 << 15;

/// The rows of `new` in tiers, and the work that fills them from the `rows` of `old`. `None` where building them anew
/// is quicker, or is the only way.
pub(crate) fn patch_rows(
    context: &Context,
    rows: &SparseRows,
    old: &Graph,
    new: &Graph,
    view: View,
) -> Result<Option<(SparseRows, Recording)>> {
    match new.edge_count() {
        ..FEWEST_EDGES => Ok(None),
        edges => patch_up_to(context, rows, [old, new], view, edges / TOUCHED_ONE_IN),
    }
}

/// As [`patch_rows`], if the touched rows have at most `most_edges`.
fn patch_up_to(
    context: &Context,
    rows: &SparseRows,
    [old, new]: [&Graph; 2],
    view: View,
    most_edges: usize,
) -> Result<Option<(SparseRows, Recording)>> {
    let view = view.canonical(new);
    let most_arcs = new.edge_count() * if view == View::Symmetric { 2 } else { 1 };
    let is_alike = new.shares_lineage(old)
        && new.is_directed() == old.is_directed()
        && [old, new].iter().all(|graph| graph.weights().is_some() == rows.is_weighted());
    let ([old_arcs], 1, true) = (rows.windows(), ArcWindow::ranges(context.gpu(), most_arcs).count(), is_alike) else {
        return Ok(None);
    };
    let nodes = new.nodes_from(old);
    let Some(touched) = touched_rows([old, new], &nodes, view, most_edges) else { return Ok(None) };
    let edges = new.edges_at(&touched);
    if edges.len() > most_edges {
        return Ok(None);
    }
    let built = Csr::of_rows(new, view, &touched, &edges);
    let layout = Layout::new(rows.host_offsets(), &built.offsets, &nodes, &touched);
    let offsets = layout.offsets();
    let arc_count = offsets[new.node_count()] as usize;

    let mut work = Recording::default();
    let mut splice = |old: &Buffer<u32>, built: &[u32], len: usize, starts: &[[u32; 2]], renumbering: &[IndexRun]| {
        let runs = starts.iter().copied().chain(renumbering.iter().map(|run| [run.old, run.new]));
        let (runs, built) = (context.upload(&runs.collect::<Vec<_>>())?, context.upload(built)?);
        let spliced = context.zeroed::<u32>(len)?;
        work.push(for_each(context, kernel!("ops/sparse/splice"), len, |binder| {
            (binder.bind("runs", &runs).bind("old", old).bind("built", &built).bind("spliced", &spliced))
                .param("old_count", old.len() as u32)
                .param("piece_count", starts.len() as u32)
                .param("run_count", runs.len() as u32)
        })?);
        Result::<_>::Ok(spliced)
    };
    let arc_starts = layout.arc_starts();
    let neighbors = splice(old_arcs.neighbors(), &built.neighbors, arc_count, &arc_starts, nodes.runs())?;
    let weights = (old_arcs.weights().zip(built.weights.as_ref()))
        .map(|(old, built)| splice(&old.cast(), bytemuck::cast_slice(built), arc_count, &arc_starts, &[]));
    let window = ArcWindow { first: 0, neighbors, weights: weights.transpose()?.map(|weights| weights.cast()) };
    let out_degrees = (rows.out_degrees().zip(built.out_degrees.as_ref()))
        .map(|(old, built)| splice(old, built, new.node_count(), &layout.row_starts(), &[]))
        .transpose()?;

    let device_offsets = context.upload(&offsets)?;
    let mut patched = SparseRows::new(offsets, device_offsets, vec![window]);
    patched.out_degrees = out_degrees;
    Ok(Some((patched.with_tiers(|order| context.upload(order))?, work)))
}

/// In rising order, the rows of `new` that are added, or that gain, lose or reweigh an arc.
fn touched_rows([old, new]: [&Graph; 2], nodes: &IndexMap, view: View, most_edges: usize) -> Option<Vec<u32>> {
    let edges = new.edges_from(old);
    if old.edge_count() + new.edge_count() - 2 * edges.kept_count() > most_edges {
        return None;
    }
    let sides = match view {
        View::Forward => 0..1,
        View::Reverse => 1..2,
        View::Symmetric => 0..2,
    };
    let mut rows: Vec<u32> = nodes.added().collect();
    for edge in edges.removed() {
        rows.extend(old.edges()[edge as usize][sides.clone()].iter().filter_map(|&node| nodes.new(node)));
    }
    for edge in edges.added().chain(new.reweighted_edges(old, &edges)) {
        rows.extend(&new.edges()[edge as usize][sides.clone()]);
    }
    rows.par_sort_unstable();
    rows.dedup();
    Some(rows)
}

/// Rows that follow each other both in the new rows and where they come from.
struct Piece {
    rows: Range<usize>,
    first_arc: u32,
    is_built: bool,
    /// The first one's place among the old rows, or among those built.
    source: usize,
}

/// Where each of the new rows comes from.
struct Layout<'a> {
    old_offsets: &'a [u32],
    built_offsets: &'a [u32],
    pieces: Vec<Piece>,
    row_count: usize,
}

impl<'a> Layout<'a> {
    fn new(old_offsets: &'a [u32], built_offsets: &'a [u32], nodes: &IndexMap, touched: &[u32]) -> Self {
        let mut layout = Self { old_offsets, built_offsets, pieces: Vec::new(), row_count: 0 };
        for (place, row) in touched.iter().map(|&row| row as usize).chain([nodes.new_count()]).enumerate() {
            for run in nodes.runs_in(layout.row_count..row).filter(|run| run.len > 0) {
                layout.push(run.new_range(), false, run.old as usize);
            }
            if place < touched.len() {
                layout.push(row..row + 1, true, place);
            }
        }
        layout
    }

    fn push(&mut self, rows: Range<usize>, is_built: bool, source: usize) {
        let first_arc = self.pieces.last().map_or(0, |last| {
            let offsets = self.source_offsets(last);
            last.first_arc + (offsets[last.rows.len()] - offsets[0])
        });
        self.row_count = rows.end;
        self.pieces.push(Piece { rows, first_arc, is_built, source });
    }

    /// The offsets that a piece's rows have where they come from, and all those after.
    fn source_offsets(&self, piece: &Piece) -> &'a [u32] {
        &(if piece.is_built { self.built_offsets } else { self.old_offsets })[piece.source..]
    }

    fn offsets(&self) -> Vec<u32> {
        let mut offsets = zeros::<u32>(self.row_count + 1);
        offsets[1..].par_chunks_mut(ROWS_PER_TASK).enumerate().for_each(|(task, ends)| {
            let rows = task * ROWS_PER_TASK..task * ROWS_PER_TASK + ends.len();
            let pieces = &self.pieces[self.pieces.partition_point(|piece| piece.rows.end <= rows.start)..];
            for piece in pieces.iter().take_while(|piece| piece.rows.start < rows.end) {
                let (start, end) = (piece.rows.start.max(rows.start), piece.rows.end.min(rows.end));
                let source = self.source_offsets(piece);
                let pairs =
                    ends[start - rows.start..end - rows.start].iter_mut().zip(&source[start - piece.rows.start + 1..]);
                pairs.for_each(|(end, source_end)| *end = source_end - source[0] + piece.first_arc);
            }
        });
        offsets
    }

    /// Each piece's first arc, and that arc's place in the old arcs followed by those built.
    fn arc_starts(&self) -> Vec<[u32; 2]> {
        let old_arcs = self.old_offsets[self.old_offsets.len() - 1];
        let source = |piece: &Piece| self.source_offsets(piece)[0] + if piece.is_built { old_arcs } else { 0 };
        self.pieces.iter().map(|piece| [piece.first_arc, source(piece)]).collect()
    }

    /// The same for its first row.
    fn row_starts(&self) -> Vec<[u32; 2]> {
        let source = |piece: &Piece| piece.source + if piece.is_built { self.old_offsets.len() - 1 } else { 0 };
        self.pieces.iter().map(|piece| [piece.rows.start as u32, source(piece) as u32]).collect()
    }
}

#[cfg(test)]
#[path = "../../../tests/units/patched_rows.rs"]
mod tests;
