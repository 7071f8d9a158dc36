//! Adjacency in compressed sparse rows, built by a stable parallel counting sort.

use rayon::prelude::*;

use super::{Graph, MAX_COUNT, check_count};
use crate::Result;
use crate::memory::zeros;
use crate::options::choices;

/// Which way the edges of a graph are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum View {
    /// A node's row holds the targets of its edges.
    Forward,
    /// A node's row holds the sources of the edges that reach it.
    Reverse,
    /// Every edge is in the rows of both its ends, and a loop is in its row once.
    Symmetric,
}

choices!(View: Forward, Reverse, Symmetric);

impl View {
    /// The three views of an undirected graph are one and the same.
    pub(crate) fn canonical(self, graph: &Graph) -> Self {
        if graph.is_directed() { self } else { Self::Symmetric }
    }
}

/// One view of a graph. Within a row, arcs keep the order of their edges.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Csr {
    pub(crate) offsets: Vec<u32>,
    pub(crate) neighbors: Vec<u32>,
    pub(crate) weights: Option<Vec<f32>>,
    /// In the symmetric view, how many arcs at the start of each row have the row as their edge's source.
    pub(crate) out_degrees: Option<Vec<u32>>,
}

/// Few enough that a block has a long run for each bucket, and enough that a bucket's rows stay in cache.
const MAX_BUCKETS: usize = 1024;
/// A block's edges and arcs fit a core's cache together.
const EDGES_PER_BLOCK: usize = 1 << 16;

impl Csr {
    pub(crate) fn build(graph: &Graph, view: View) -> Result<Self> {
        let (rows, edges) = (graph.node_count(), graph.edges());
        let view = view.canonical(graph);
        // Counting the loops takes a pass, so it is left to the graphs for which they decide.
        if view == View::Symmetric && 2 * edges.len() as u64 > MAX_COUNT {
            check_count("the number of arcs", 2 * edges.len() as u64 - graph.self_loop_count() as u64)?;
        }
        Ok(Self::of_edges(graph, view, rows, edges.len(), |edge| edge, Some))
    }

    /// Only these `rows` of a view, which rise. `edges` rise too, and include all that have an arc in them.
    pub(crate) fn of_rows(graph: &Graph, view: View, rows: &[u32], edges: &[u32]) -> Self {
        let row_of = |node| rows.binary_search(&node).ok().map(|row| row as u32);
        Self::of_edges(graph, view.canonical(graph), rows.len(), edges.len(), |place| edges[place] as usize, row_of)
    }

    /// The arcs of the edges `edge_at(0..count)`, from the nodes that have a row.
    fn of_edges(
        graph: &Graph,
        view: View,
        rows: usize,
        count: usize,
        edge_at: impl Fn(usize) -> usize + Copy + Sync,
        row_of: impl Fn(u32) -> Option<u32> + Copy + Sync,
    ) -> Self {
        let (edges, sides) = (graph.edges(), if view == View::Symmetric { 2 } else { 1 });
        let ends = move |side: usize, place: usize| {
            let [source, target] = edges[edge_at(place)];
            let [node, neighbor] = if side == 1 || view == View::Reverse { [target, source] } else { [source, target] };
            (side == 0 || source != target).then_some([row_of(node)?, neighbor])
        };
        match graph.weights() {
            None => Blocks::sort(rows, count, sides, ends).into_rows(),
            Some(weights) => Blocks::sort(rows, count, sides, move |side, place| {
                ends(side, place).map(|[row, neighbor]| [row, neighbor, weights[edge_at(place)].to_bits()])
            })
            .into_rows(),
        }
    }

    /// Each pair once: in the row of its first node if `ordered`, else of its smaller one.
    pub(super) fn of_pairs(rows: usize, pairs: &[[u32; 2]], ordered: bool) -> Self {
        let ends = move |_, pair: usize| {
            let [first, second] = pairs[pair];
            Some(if ordered { [first, second] } else { [first.min(second), first.max(second)] })
        };
        Blocks::sort(rows, pairs.len(), 1, ends).into_rows()
    }

    /// In the row of each pair's smaller node, the pair's index.
    pub(super) fn of_pair_indices(rows: usize, pairs: &[[u32; 2]]) -> Self {
        let entry = move |_, pair: usize| Some([pairs[pair][0].min(pairs[pair][1]), pair as u32]);
        Blocks::sort(rows, pairs.len(), 1, entry).into_rows()
    }

    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.neighbors[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    /// Moves the distinct neighbours of each row to its start, in rising order, and returns their counts.
    pub(super) fn deduplicate_rows(&mut self) -> Vec<u32> {
        let lengths = self.offsets.windows(2).map(|bounds| (bounds[1] - bounds[0]) as usize);
        let deduplicate = |row: &mut [u32]| {
            row.sort_unstable();
            let mut distinct = 0;
            for next in 0..row.len() {
                if distinct == 0 || row[next] != row[distinct - 1] {
                    row[distinct] = row[next];
                    distinct += 1;
                }
            }
            distinct as u32
        };
        split_by_lengths(&mut self.neighbors, lengths).into_par_iter().map(deduplicate).collect()
    }
}

/// Arcs as `[row, neighbor]` or `[row, neighbor, weight bits]`, in blocks that are each sorted by bucket: the high bits
/// of the row. So neither pass of the sort scatters further than the cache reaches.
struct Blocks<const WORDS: usize> {
    rows: usize,
    shift: u32,
    sides: usize,
    block_size: usize,
    arcs: Vec<[u32; WORDS]>,
    /// For each block, where each bucket's run starts in it, and then where the last one ends.
    runs: Vec<Vec<u32>>,
}

impl<const WORDS: usize> Blocks<WORDS> {
    /// Takes the arcs that `arc(side, edge)` gives, keeping them in order of side and then of edge.
    fn sort(
        rows: usize,
        edges: usize,
        sides: usize,
        arc: impl Fn(usize, usize) -> Option<[u32; WORDS]> + Copy + Sync,
    ) -> Self {
        let shift = rows.div_ceil(MAX_BUCKETS).next_power_of_two().trailing_zeros();
        let (blocks_per_side, block_size) = (edges.div_ceil(EDGES_PER_BLOCK), edges.clamp(1, EDGES_PER_BLOCK));
        let mut arcs = zeros(sides * blocks_per_side * block_size);
        let sort_block = |(block, sorted): (usize, &mut [[u32; WORDS]])| {
            let (arc, shift) = (arc, shift);
            let (side, first) = (block / blocks_per_side, block % blocks_per_side * block_size);
            let given = (first..edges.min(first + block_size)).filter_map(move |edge| arc(side, edge));
            let mut runs = vec![0u32; rows.div_ceil(1 << shift) + 1];
            // A cursor ends up where the next run starts, which is why the cursors live in `runs[1..]`.
            let cursors = &mut runs[1..];
            for arc in given.clone() {
                cursors[(arc[0] >> shift) as usize] += 1;
            }
            counts_to_starts(cursors, 0);
            for arc in given {
                sorted[take_next(&mut cursors[(arc[0] >> shift) as usize])] = arc;
            }
            runs
        };
        let runs = arcs.par_chunks_mut(block_size).enumerate().map(sort_block).collect();
        Self { rows, shift, sides, block_size, arcs, runs }
    }

    /// The bucket's run in each block.
    fn bucket(&self, bucket: usize) -> Vec<&[[u32; WORDS]]> {
        let blocks = self.arcs.chunks(self.block_size).zip(&self.runs);
        blocks.map(|(block, runs)| &block[runs[bucket] as usize..runs[bucket + 1] as usize]).collect()
    }

    fn into_rows(self) -> Csr {
        let (weighted, bucket_rows) = (WORDS == 3, 1usize << self.shift);
        let mut starts = vec![0u32; self.rows.div_ceil(bucket_rows) + 1];
        for runs in &self.runs {
            starts.iter_mut().zip(runs).for_each(|(start, run)| *start += run);
        }
        let lengths = starts.windows(2).map(|bounds| (bounds[1] - bounds[0]) as usize);
        let (mut offsets, mut neighbors) = (zeros::<u32>(self.rows + 1), zeros(lengths.clone().sum()));
        let mut weights = zeros(if weighted { neighbors.len() } else { 0 });
        let mut out_degrees = zeros::<u32>(self.rows);

        let neighbor_slices = split_by_lengths(&mut neighbors, lengths.clone());
        let weight_slices = split_by_lengths(&mut weights, lengths.map(|length| if weighted { length } else { 0 }));
        let (cursors, degrees) = (offsets[1..].par_chunks_mut(bucket_rows), out_degrees.par_chunks_mut(bucket_rows));
        (cursors, degrees, neighbor_slices, weight_slices).into_par_iter().enumerate().for_each(
            |(bucket, (cursors, out_degrees, neighbors, weights))| {
                let (runs, mask) = (self.bucket(bucket), bucket_rows - 1);
                for (index, run) in runs.iter().enumerate() {
                    if self.sides == 2 && index == runs.len() / 2 {
                        out_degrees.copy_from_slice(cursors);
                    }
                    run.iter().for_each(|arc| cursors[arc[0] as usize & mask] += 1);
                }
                counts_to_starts(cursors, 0);
                for run in runs {
                    for arc in run {
                        let slot = take_next(&mut cursors[arc[0] as usize & mask]);
                        neighbors[slot] = arc[1];
                        if let Some(&bits) = arc.get(2) {
                            weights[slot] = f32::from_bits(bits);
                        }
                    }
                }
                cursors.iter_mut().for_each(|end| *end += starts[bucket]);
            },
        );
        let out_degrees = (self.sides == 2).then_some(out_degrees);
        Csr { offsets, neighbors, weights: weighted.then_some(weights), out_degrees }
    }
}

fn take_next(cursor: &mut u32) -> usize {
    std::mem::replace(cursor, *cursor + 1) as usize
}

/// An exclusive prefix sum in place, from `start`.
pub(crate) fn counts_to_starts(counts: &mut [u32], mut start: u32) {
    for count in counts {
        start += std::mem::replace(count, start);
    }
}

/// The indices of `labels`, which are under `count`, by rising label and then by index.
pub(crate) fn order_by_label(labels: &[u32], count: usize) -> Vec<u32> {
    group_by_label(labels, count).1
}

/// Where each label starts in [`order_by_label`] and where the last one ends, and that order.
pub(crate) fn group_by_label(labels: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; count + 1];
    let cursors = &mut starts[1..];
    labels.iter().for_each(|&label| cursors[label as usize] += 1);
    counts_to_starts(cursors, 0);
    let mut order = vec![0; labels.len()];
    (0..).zip(labels).for_each(|(index, &label)| order[take_next(&mut cursors[label as usize])] = index);
    (starts, order)
}

/// Cuts `items` into consecutive slices that threads can fill apart.
pub(crate) fn split_by_lengths<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| items.split_off_mut(..length).expect("the lengths add up to the whole")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Random;

    fn by_pushing(graph: &Graph, view: View) -> Csr {
        let mut rows = vec![Vec::new(); graph.node_count()];
        let edges = || graph.edges().iter().enumerate();
        if view != View::Reverse {
            edges().for_each(|(edge, &[source, target])| rows[source as usize].push((target, edge)));
        }
        let out_degrees = (view == View::Symmetric).then(|| rows.iter().map(|row| row.len() as u32).collect());
        for (edge, &[source, target]) in edges() {
            if view == View::Reverse || (view == View::Symmetric && source != target) {
                rows[target as usize].push((source, edge));
            }
        }
        let mut offsets = vec![0];
        rows.iter().for_each(|row| offsets.push(offsets[offsets.len() - 1] + row.len() as u32));
        let arcs = rows.concat();
        let weights = graph.weights().map(|weights| arcs.iter().map(|arc| weights[arc.1]).collect());
        Csr { offsets, neighbors: arcs.iter().map(|arc| arc.0).collect(), weights, out_degrees }
    }

    #[test]
    fn every_view_matches_serial_code_on_any_number_of_threads() {
        let mut random = Random::new(1);
        for (nodes, edges) in [(0, 0), (3, 0), (1, 5), (1024, 3000), (1025, EDGES_PER_BLOCK), (5000, 150_000)] {
            let pairs = (0..edges).map(|_| (random.below(nodes) as u32, random.below(nodes) as u32));
            let plain = Graph::directed(nodes, pairs).unwrap();
            let weighted = plain.clone().with_weights((0..edges).map(|edge| edge as f32).collect()).unwrap();
            for threads in [1, 5] {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                for view in [View::Forward, View::Reverse, View::Symmetric] {
                    for graph in [&plain, &weighted] {
                        assert!(pool.install(|| Csr::build(graph, view)).unwrap() == by_pushing(graph, view));
                    }
                }
            }
        }
    }
}
