//! Adjacency in compressed sparse rows, built by a stable parallel counting sort.

use std::ops::Range;

use rayon::prelude::*;

use super::{Graph, check_count, zeros};
use crate::Result;

/// Which way the edges of a graph are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum View {
    /// A node's row holds the targets of its edges.
    Forward,
    /// A node's row holds the sources of the edges that reach it.
    Reverse,
    /// Every edge is in the rows of both its ends, and a loop is in its row once.
    Symmetric,
}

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

/// Few enough that a task's write cursors stay in cache, and enough that a bucket's rows do.
const MAX_BUCKETS: usize = 1024;
const MIN_EDGES_PER_TASK: usize = 1 << 14;

impl Csr {
    pub(crate) fn build(graph: &Graph, view: View) -> Result<Self> {
        let (rows, edges) = (graph.node_count(), graph.edges());
        let sides: &[bool] = match view.canonical(graph) {
            View::Forward => &[false],
            View::Reverse => &[true],
            View::Symmetric => {
                check_count("the number of arcs", 2 * edges.len() as u64 - graph.self_loop_count() as u64)?;
                &[false, true]
            }
        };
        let ends = |side: usize, edge: usize| {
            let [source, target] = edges[edge];
            (side == 0 || source != target).then_some(if sides[side] { [target, source] } else { [source, target] })
        };
        Ok(match graph.weights() {
            None => Buckets::fill(rows, edges.len(), sides.len(), ends).into_rows(),
            Some(weights) => Buckets::fill(rows, edges.len(), sides.len(), |side, edge| {
                ends(side, edge).map(|[row, neighbor]| [row, neighbor, weights[edge].to_bits()])
            })
            .into_rows(),
        })
    }

    /// Each pair once: in the row of its first node if `ordered`, else of its smaller one.
    pub(super) fn of_pairs(rows: usize, pairs: &[[u32; 2]], ordered: bool) -> Self {
        let ends = |_, pair: usize| {
            let [first, second] = pairs[pair];
            Some(if ordered { [first, second] } else { [first.min(second), first.max(second)] })
        };
        Buckets::fill(rows, pairs.len(), 1, ends).into_rows()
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

/// Arcs as `[row, neighbor]` or `[row, neighbor, weight bits]`, grouped by the high bits of the row.
struct Buckets<const WORDS: usize> {
    rows: usize,
    shift: u32,
    arcs: Vec<[u32; WORDS]>,
    lengths: Vec<usize>,
    /// With two sides, how many arcs at the start of each bucket come from the first.
    first_side_lengths: Option<Vec<usize>>,
}

impl<const WORDS: usize> Buckets<WORDS> {
    /// Groups the arcs that `arc(side, edge)` gives, keeping them in order of side and then of edge.
    fn fill(
        rows: usize,
        edges: usize,
        sides: usize,
        arc: impl Fn(usize, usize) -> Option<[u32; WORDS]> + Sync,
    ) -> Self {
        let shift = rows.div_ceil(MAX_BUCKETS).next_power_of_two().trailing_zeros();
        let buckets = rows.div_ceil(1 << shift);
        let step = edges.div_ceil(4 * rayon::current_num_threads()).max(MIN_EDGES_PER_TASK);
        let tasks: Vec<(usize, Range<usize>)> = (0..sides)
            .flat_map(|side| (0..edges).step_by(step).map(move |start| (side, start..edges.min(start + step))))
            .collect();
        let arcs_of = |(side, range): (usize, Range<usize>)| {
            let arc = &arc;
            range.filter_map(move |edge| arc(side, edge))
        };

        let count = |task| {
            let mut counts = vec![0; buckets];
            arcs_of(task).for_each(|arc| counts[(arc[0] >> shift) as usize] += 1);
            counts
        };
        let counts: Vec<Vec<usize>> = tasks.par_iter().cloned().map(count).collect();
        let totals = |counts: &[Vec<usize>]| -> Vec<usize> {
            (0..buckets).map(|bucket| counts.iter().map(|task| task[bucket]).sum()).collect()
        };
        let lengths = totals(&counts);

        // Each task gets a slice of its own in every bucket, so no two threads share a cursor.
        let mut arcs = zeros(lengths.iter().sum());
        let mut cursors: Vec<Vec<_>> = tasks.iter().map(|_| Vec::with_capacity(buckets)).collect();
        let slice_lengths = (0..buckets).flat_map(|bucket| counts.iter().map(move |task| task[bucket]));
        for (index, slice) in split_by_lengths(&mut arcs, slice_lengths).into_iter().enumerate() {
            cursors[index % tasks.len()].push(slice.iter_mut());
        }
        tasks.into_par_iter().zip(cursors).for_each(|(task, mut cursors)| {
            for arc in arcs_of(task) {
                *cursors[(arc[0] >> shift) as usize].next().expect("every arc was counted") = arc;
            }
        });
        let first_side_lengths = (sides == 2).then(|| totals(&counts[..counts.len() / 2]));
        Self { rows, shift, arcs, lengths, first_side_lengths }
    }

    fn into_rows(mut self) -> Csr {
        let (weighted, bucket_rows) = (WORDS == 3, 1usize << self.shift);
        let mut offsets = zeros(self.rows + 1);
        let mut neighbors = zeros(self.arcs.len());
        let mut weights = zeros(if weighted { self.arcs.len() } else { 0 });
        let mut starts: Vec<u32> = self.lengths.iter().map(|&length| length as u32).collect();
        counts_to_starts(&mut starts, 0);
        let lengths = self.lengths.iter().copied();
        let buckets = split_by_lengths(&mut self.arcs, lengths.clone());
        let local_row = |arc: &[u32; WORDS]| arc[0] as usize & (bucket_rows - 1);

        let out_degrees = self.first_side_lengths.map(|lengths| {
            let mut degrees = zeros::<u32>(self.rows);
            (degrees.par_chunks_mut(bucket_rows), &buckets, lengths)
                .into_par_iter()
                .for_each(|(degrees, arcs, length)| arcs[..length].iter().for_each(|arc| degrees[local_row(arc)] += 1));
            degrees
        });

        let neighbor_slices = split_by_lengths(&mut neighbors, lengths.clone());
        let weight_slices = split_by_lengths(&mut weights, lengths.map(|length| if weighted { length } else { 0 }));
        // A row's cursor ends up where the next row starts, which is why the cursors live in `offsets[1..]`.
        (offsets[1..].par_chunks_mut(bucket_rows), buckets, starts, neighbor_slices, weight_slices)
            .into_par_iter()
            .for_each(|(cursors, arcs, start, neighbors, weights)| {
                arcs.iter().for_each(|arc| cursors[local_row(arc)] += 1);
                counts_to_starts(cursors, start);
                for arc in arcs.iter() {
                    let cursor = &mut cursors[local_row(arc)];
                    let slot = (*cursor - start) as usize;
                    neighbors[slot] = arc[1];
                    if let Some(&bits) = arc.get(2) {
                        weights[slot] = f32::from_bits(bits);
                    }
                    *cursor += 1;
                }
            });
        Csr { offsets, neighbors, weights: weighted.then_some(weights), out_degrees }
    }
}

/// An exclusive prefix sum in place, from `start`.
pub(crate) fn counts_to_starts(counts: &mut [u32], mut start: u32) {
    for count in counts {
        start += std::mem::replace(count, start);
    }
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
        for (nodes, edges) in [(0, 0), (3, 0), (1, 5), (1024, 3000), (1025, 40_000), (5000, 150_000)] {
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
