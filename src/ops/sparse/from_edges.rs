//! A view's rows from the list of edges, sorted on the device. They are the same as the host's.
//!
//! The arcs are counted first. A piece of the edges at a time is then sorted by row, and appended to the rows. So the
//! scratch memory is small, and stays in the cache.

use std::ops::Range;

use wgpu::DeviceType;

use super::rows::{ArcWindow, SparseRows};
use crate::gpu::{Buffer, Context, Gpu, IN_BROWSER, Recording, kernel};
use crate::ops::primitives::{RadixSort, bits_for, copy, exclusive_scan, for_each};
use crate::{Error, Graph, Result, View};

const EDGES_PER_PIECE: usize = 1 << 22;
/// The host sorts fewer arcs in the time that the device takes to get ready.
const FEWEST_ARCS: u64 = 1 << 23;
const FLOPS_PER_ARC: u64 = 2048;

/// Rows that are being made. [`offsets`](Self::offsets) must be read back before they can be used.
#[derive(Clone)]
pub(crate) struct RowsFromEdges {
    pub offsets: Buffer<u32>,
    /// With room for every loop twice.
    arcs: ArcWindow,
    out_degrees: Option<Buffer<u32>>,
    edge_count: usize,
}

/// The end of its edges that each row has, on each side of a view: whether that is the target.
fn sides(view: View) -> &'static [bool] {
    match view {
        View::Forward => &[false],
        View::Reverse => &[true],
        View::Symmetric => &[false, true],
    }
}

impl RowsFromEdges {
    /// Whether the device is quicker than the host, needs only one submit for a view, and has the memory to spare for
    /// all these `views` at once.
    pub(crate) fn suit(gpu: &Gpu, graph: &Graph, view: View, views: usize) -> bool {
        let (edges, most) = (graph.edge_count() as u64, gpu.flops_per_submit() / FLOPS_PER_ARC);
        let arcs = edges * sides(view.canonical(graph)).len() as u64;
        let bytes = views as u64 * (12 * edges + 8 * arcs + 20 * graph.node_count() as u64);
        Self::may_suit(gpu)
            && (FEWEST_ARCS.min(most / 2)..=most.min(ArcWindow::capacity(gpu) as u64)).contains(&arcs)
            && 8 * edges < gpu.limits().max_buffer_size
            && gpu.memory_size().is_none_or(|size| gpu.usage().bytes + bytes <= size / 2)
    }

    /// Whether they do for some graphs. A GPU that shares the host's memory is no quicker, and a browser tells neither
    /// which kind it has nor, in time, that memory has run out.
    pub(crate) fn may_suit(gpu: &Gpu) -> bool {
        !IN_BROWSER && !gpu.takes_software_kernels() && gpu.info().device_type != DeviceType::IntegratedGpu
    }

    /// Touches the kernels.
    pub(crate) fn warm_up(context: &Context) -> Result<()> {
        // So many nodes take more than one pass of the sort.
        let (plain, by_source) = (Graph::undirected(256, [(0, 1)])?, Graph::directed(256, [(0, 1)])?);
        let graphs = [plain, by_source.with_weights(vec![2.0])?];
        graphs.iter().try_for_each(|graph| Self::record(context, graph, View::Forward).map(drop))
    }

    /// An estimate of the work.
    pub(crate) fn flops(&self) -> u64 {
        FLOPS_PER_ARC * self.arcs.arcs().len() as u64
    }

    /// Uploads the edges, and gives the work that sorts them. The arcs must fit one window.
    pub(crate) fn record(context: &Context, graph: &Graph, view: View) -> Result<(Self, Recording)> {
        let most = EDGES_PER_PIECE.min(ArcWindow::capacity(context.gpu()) / 128 * 64);
        Self::in_pieces(context, graph, view.canonical(graph), most)
    }

    /// `most` edges at a time, which is a multiple of 64.
    fn in_pieces(context: &Context, graph: &Graph, view: View, most: usize) -> Result<(Self, Recording)> {
        let (nodes, edges, sides) = (graph.node_count(), graph.edge_count(), sides(view));
        let list = EdgeList::upload(context, graph)?;
        let (per_piece, arcs) = (most.min(edges), sides.len() * edges);
        let (sort, far_ends) =
            (RadixSort::new(context, per_piece, bits_for(nodes))?, context.zeroed::<u32>(per_piece)?);
        let (offsets, cursors) = (context.zeroed(nodes + 1)?, context.zeroed(nodes + 1)?);
        let (shifts, weights) = (context.zeroed::<u32>(nodes)?, graph.weights().map(|_| context.zeroed(arcs)));
        let arcs = ArcWindow { first: 0, neighbors: context.zeroed(arcs)?, weights: weights.transpose()? };
        let out_degrees = (view == View::Symmetric).then(|| context.zeroed(nodes)).transpose()?;

        let pieces = || (0..edges).step_by(most).map(|first| first..edges.min(first + most));
        let kernel = kernel!("ops/sparse/from_edges/list").constant("BY_SOURCE", list.source_offsets.is_some());
        let list_arcs = |side: usize, piece: &Range<usize>, counts: bool| {
            let ends = list.ends_of(piece)?;
            for_each(context, kernel.clone(), per_piece, |binder| {
                (binder.bind("ends", &ends).bind_some("source_offsets", list.source_offsets.as_ref()))
                    .bind("rows", sort.keys())
                    .bind("far_ends", &far_ends)
                    .bind("degrees", &offsets)
                    .param("first_edge", piece.start as u32)
                    .param("edge_count", piece.len() as u32)
                    .param("node_count", nodes as u32)
                    .param("is_reversed", sides[side])
                    .param("skips_loops", side > 0)
                    .param("counts", counts)
            })
        };
        let mut work = Recording::default();
        for side in 0..sides.len() {
            work.append(&pieces().map(|piece| list_arcs(side, &piece, true)).collect::<Result<_>>()?);
            if let Some(out_degrees) = out_degrees.as_ref().filter(|_| side == 0) {
                work.append(&copy(context, &offsets.slice(0..nodes)?, out_degrees)?);
            }
        }
        work.append(&exclusive_scan(context, &offsets)?);
        work.append(&copy(context, &offsets, &cursors)?);

        let sorting = sort.sort_indices(context)?;
        let kernel = kernel!("ops/sparse/from_edges/place").constant("WEIGHTED", list.weights.is_some());
        for (side, piece) in (0..sides.len()).flat_map(|side| pieces().map(move |piece| (side, piece))) {
            work.push(list_arcs(side, &piece, false)?);
            work.append(&sorting);
            let edge_weights = list.weights.as_ref().map(|weights| weights.slice(piece)).transpose()?;
            for moves in [false, true] {
                work.push(for_each(context, kernel.clone(), per_piece, |binder| {
                    (binder.bind("rows", sort.sorted_keys()).bind("origins", sort.sorted_values()))
                        .bind("far_ends", &far_ends)
                        .bind_some("edge_weights", edge_weights.as_ref())
                        .bind("cursors", &cursors)
                        .bind("shifts", &shifts)
                        .bind("neighbors", arcs.neighbors())
                        .bind_some("weights", arcs.weights())
                        .param("node_count", nodes as u32)
                        .param("moves", moves)
                })?);
            }
        }
        Ok((Self { offsets, arcs, out_degrees, edge_count: edges }, work))
    }

    /// The rows whose offsets were read back. Their tiers are yet to be planned.
    pub(crate) fn rows(&self, host_offsets: Vec<u32>) -> Result<SparseRows> {
        let used = 0..host_offsets[host_offsets.len() - 1] as usize;
        if used.len() < self.edge_count {
            return Err(Error::DeviceLost("it never sorted the edges, and its driver reported no failure".into()));
        }
        let weights = self.arcs.weights().map(|weights| weights.slice(used.clone())).transpose()?;
        let window = ArcWindow { first: 0, neighbors: self.arcs.neighbors().slice(used)?, weights };
        let rows = SparseRows::new(host_offsets, self.offsets.clone(), vec![window]);
        Ok(SparseRows { out_degrees: self.out_degrees.clone(), ..rows })
    }
}

/// The edges on the device. Where a directed graph has them in the order of their sources, those take no word each.
struct EdgeList {
    ends: Buffer<u32>,
    source_offsets: Option<Buffer<u32>>,
    weights: Option<Buffer<f32>>,
}

impl EdgeList {
    fn upload(context: &Context, graph: &Graph) -> Result<Self> {
        // The rankings of a directed graph want these too, which pays for finding them.
        let source_offsets = graph.is_directed().then(|| graph.source_offsets()).flatten();
        let ends = match source_offsets {
            Some(_) => context.upload_mapped(graph.edges(), |&[_, target]| target)?,
            None => context.upload(graph.edges().as_flattened())?,
        };
        let weights = graph.weights().map(|weights| context.upload(weights)).transpose()?;
        Ok(Self { ends, source_offsets: source_offsets.map(|offsets| context.upload(offsets)).transpose()?, weights })
    }

    fn ends_of(&self, edges: &Range<usize>) -> Result<Buffer<u32>> {
        let words = if self.source_offsets.is_some() { 1 } else { 2 };
        self.ends.slice(words * edges.start..words * edges.end)
    }
}

#[cfg(test)]
#[path = "../../../tests/units/rows_from_edges.rs"]
mod tests;
