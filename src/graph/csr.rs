//! Adjacency in compressed sparse rows, built by a stable parallel counting sort.

use std::slice::IterMut;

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

/// Few enough that a task can write to all at once, and enough that a bucket's arcs stay in cache.
const BUCKETS: usize = 1024;
const LEAST_EDGES_PER_TASK: usize = 1 << 16;
const MOST_TASKS_PER_SIDE: usize = 64;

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
        edge_at: impl Fn(usize) -> usize + Copy + Send + Sync,
        row_of: impl Fn(u32) -> Option<u32> + Copy + Send + Sync,
    ) -> Self {
        let (edges, sides) = (graph.edges(), if view == View::Symmetric { 2 } else { 1 });
        let ends = move |side: usize, place: usize| {
            let [source, target] = edges[edge_at(place)];
            let [node, neighbor] = if side == 1 || view == View::Reverse { [target, source] } else { [source, target] };
            (side == 0 || source != target).then_some([row_of(node)?, neighbor])
        };
        match graph.weights() {
            None => sort_into_rows(rows, count, sides, ends, None::<fn(usize) -> f32>),
            Some(weights) => sort_into_rows(rows, count, sides, ends, Some(move |place| weights[edge_at(place)])),
        }
    }

    /// Each pair once: in the row of its first node if `ordered`, else of its smaller one.
    pub(super) fn of_pairs(rows: usize, pairs: &[[u32; 2]], ordered: bool) -> Self {
        let ends = move |_, pair: usize| {
            let [first, second] = pairs[pair];
            Some(if ordered { [first, second] } else { [first.min(second), first.max(second)] })
        };
        sort_into_rows(rows, pairs.len(), 1, ends, None::<fn(usize) -> f32>)
    }

    /// In the row of each pair's smaller node, the pair's index, if that row is `wanted`.
    pub(super) fn of_pair_indices(
        rows: usize,
        pairs: &[[u32; 2]],
        wanted: impl Fn(u32) -> bool + Copy + Send + Sync,
    ) -> Self {
        let entry =
            move |_, pair: usize| Some([pairs[pair][0].min(pairs[pair][1]), pair as u32]).filter(|it| wanted(it[0]));
        sort_into_rows(rows, pairs.len(), 1, entry, None::<fn(usize) -> f32>)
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

/// Sorts the arcs that `arc(side, edge)` gives as `[row, neighbor]`, keeping them in order of side and then of edge.
///
/// The first pass deals them into buckets, by the high bits of the row, and the second sorts each bucket where it lies.
/// So neither scatters further than the cache reaches, and little new memory is touched, which takes longer than sorting.
fn sort_into_rows(
    rows: usize,
    edges: usize,
    sides: usize,
    arc: impl Fn(usize, usize) -> Option<[u32; 2]> + Copy + Send + Sync,
    weight: Option<impl Fn(usize) -> f32 + Copy + Send + Sync>,
) -> Csr {
    let shift = rows.div_ceil(BUCKETS).next_power_of_two().trailing_zeros().min(u16::BITS);
    let (bucket_rows, buckets) = (1usize << shift, rows.div_ceil(1 << shift));
    let size = edges.div_ceil(MOST_TASKS_PER_SIDE).max(LEAST_EDGES_PER_TASK);
    let tasks_per_side = edges.div_ceil(size);
    let arcs_of = move |task: usize| {
        let (side, first) = (task / tasks_per_side, task % tasks_per_side * size);
        (first..edges.min(first + size)).filter_map(move |edge| Some((edge, arc(side, edge)?)))
    };
    let count = move |task: usize| {
        let mut counts = vec![0usize; buckets];
        arcs_of(task).for_each(|(_, [row, _])| counts[(row >> shift) as usize] += 1);
        counts
    };
    let counts: Vec<_> = (0..sides * tasks_per_side).into_par_iter().map(count).collect();
    let in_bucket = |tasks: &[Vec<usize>], bucket: usize| tasks.iter().map(|counts| counts[bucket]).sum::<usize>();
    let mut starts: Vec<_> = (0..buckets).map(|bucket| in_bucket(&counts, bucket) as u32).chain([0]).collect();
    counts_to_starts(&mut starts, 0);
    let total = starts[buckets] as usize;
    let (mut low_rows, mut neighbors) = (zeros::<u16>(total), zeros::<u32>(total));
    let mut weights = zeros::<f32>(if weight.is_some() { total } else { 0 });

    let stretches =
        (stretches(&mut low_rows, &counts), stretches(&mut neighbors, &counts), stretches(&mut weights, &counts));
    stretches.into_par_iter().enumerate().for_each(move |(task, (mut low_rows, mut neighbors, mut weights))| {
        arcs_of(task).for_each(|(edge, [row, neighbor])| {
            let bucket = (row >> shift) as usize;
            put_next(&mut low_rows[bucket], (row as usize & (bucket_rows - 1)) as u16);
            put_next(&mut neighbors[bucket], neighbor);
            weight.iter().for_each(|weight| put_next(&mut weights[bucket], weight(edge)));
        });
    });

    let (mut offsets, mut out_degrees) = (zeros::<u32>(rows + 1), zeros::<u32>(rows));
    let lengths = starts.windows(2).map(|bounds| (bounds[1] - bounds[0]) as usize);
    let neighbor_slices = split_by_lengths(&mut neighbors, lengths.clone());
    let weight_slices = split_by_lengths(&mut weights, lengths.map(|length| weight.map_or(0, |_| length)));
    let (cursors, degrees) = (offsets[1..].par_chunks_mut(bucket_rows), out_degrees.par_chunks_mut(bucket_rows));
    (cursors, degrees, neighbor_slices, weight_slices).into_par_iter().enumerate().for_each(
        |(bucket, (cursors, out_degrees, neighbors, weights))| {
            let low_rows = &low_rows[starts[bucket] as usize..starts[bucket + 1] as usize];
            let (outward, inward) = low_rows.split_at(in_bucket(&counts[..tasks_per_side], bucket));
            outward.iter().for_each(|&row| cursors[usize::from(row)] += 1);
            if sides == 2 {
                out_degrees.copy_from_slice(cursors);
            }
            inward.iter().for_each(|&row| cursors[usize::from(row)] += 1);
            // A cursor ends up where the next row starts, which is why the cursors live in `offsets[1..]`.
            counts_to_starts(cursors, 0);
            if !weights.is_empty() {
                deal(weights, low_rows, &mut cursors.to_vec());
            }
            deal(neighbors, low_rows, cursors);
            cursors.iter_mut().for_each(|end| *end += starts[bucket]);
        },
    );
    Csr { offsets, neighbors, weights: weight.map(|_| weights), out_degrees: (sides == 2).then_some(out_degrees) }
}

/// Moves each of the `values` to the cursor of its row.
fn deal<T: Copy>(values: &mut [T], rows: &[u16], cursors: &mut [u32]) {
    let unsorted = values.to_vec();
    rows.iter().zip(unsorted).for_each(|(&row, value)| values[take_next(&mut cursors[usize::from(row)])] = value);
}

/// For a counting sort by many tasks, each task's stretch of each bin of `items`, from its `counts` for the bins.
pub(super) fn stretches<'a, T>(items: &'a mut [T], counts: &[Vec<usize>]) -> Vec<Vec<IterMut<'a, T>>> {
    let bins = counts.first().filter(|_| !items.is_empty()).map_or(0, Vec::len);
    let mut stretches: Vec<_> = counts.iter().map(|_| Vec::with_capacity(bins)).collect();
    let lengths = (0..bins).flat_map(|bin| counts.iter().map(move |counts| counts[bin]));
    for (task, stretch) in (0..counts.len()).cycle().zip(split_by_lengths(items, lengths)) {
        stretches[task].push(stretch.iter_mut());
    }
    stretches
}

pub(super) fn put_next<T>(stretch: &mut IterMut<T>, value: T) {
    *stretch.next().expect("the value was counted") = value;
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
        for (nodes, edges) in [(0, 0), (3, 0), (1, 5), (1024, 3000), (1025, LEAST_EDGES_PER_TASK), (5000, 150_000)] {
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
