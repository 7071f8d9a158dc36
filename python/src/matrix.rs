//! A sparse adjacency matrix as a graph. As in SciPy, entries at one place add up, and a zero is no edge.

use std::ops::Range;

use rayon::prelude::*;
use springfield::graph::Symmetry;
use springfield::{Error, Graph, Result};

use crate::numbers::Numbers;

const ROWS_PER_TASK: usize = 4096;

/// A square matrix in compressed rows.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub offsets: Numbers<'a>,
    pub columns: Numbers<'a>,
    pub values: Numbers<'a>,
}

/// How a matrix is read.
#[derive(Clone, Copy)]
pub struct Reading {
    /// By default, only a matrix that is not symmetric is directed.
    pub directed: Option<bool>,
    pub is_weighted: bool,
    /// The rows are the targets.
    pub is_transposed: bool,
}

/// What one pass finds in some rows.
#[derive(Default)]
struct Counts {
    edges: usize,
    /// Those on and above the diagonal.
    upper_edges: usize,
    has_weights: bool,
    is_unordered: bool,
}

impl Rows<'_> {
    pub fn to_graph(self, reading: Reading) -> Result<Graph> {
        self.check()?;
        let counts: Vec<Counts> = self.tasks().map(|rows| self.count(rows)).collect();
        if counts.iter().any(|counts| counts.is_unordered) {
            return self.in_order(reading);
        }
        let entry = |place| (self.columns.index(place), self.values.float(place));
        let is_single = matches!(self.values, Numbers::F32(_));
        let is_upper = reading.directed != Some(true)
            && match Symmetry::of(self.side(), |row| self.places(row), entry, is_single) {
                // The weights are those above the diagonal, in every form.
                Symmetry::Rounded if reading.is_transposed => return self.in_order(reading),
                symmetry => symmetry != Symmetry::Asymmetric,
            };
        let sizes: Vec<_> = counts.iter().map(|it| if is_upper { it.upper_edges } else { it.edges }).collect();
        let is_turned = reading.is_transposed && !is_upper;
        let edges = self.gather(&sizes, is_upper, |row, column, _| match is_turned {
            true => (column as u32, row as u32),
            false => (row as u32, column as u32),
        });
        let mut graph =
            if is_upper { Graph::undirected(self.side(), edges) } else { Graph::directed(self.side(), edges) }?;
        if reading.is_weighted && counts.iter().any(|counts| counts.has_weights) {
            graph = match self.values {
                Numbers::F32(_) => graph.with_weights(self.gather(&sizes, is_upper, |_, _, value| value as f32)),
                _ => graph.with_exact_weights(self.gather(&sizes, is_upper, |_, _, value| value)),
            }?;
        }
        Ok(graph)
    }

    /// The graph after sorting the entries by their true rows.
    fn in_order(self, reading: Reading) -> Result<Graph> {
        let mut rows = vec![0; self.columns.len()];
        (0..self.side()).for_each(|row| rows[self.places(row)].fill(row as u32));
        let [rows, columns] = match reading.is_transposed {
            true => [self.columns, Numbers::U32(&rows)],
            false => [Numbers::U32(&rows), self.columns],
        };
        of_entries(self.side(), rows, columns, self.values, Reading { is_transposed: false, ..reading })
    }

    fn side(self) -> usize {
        self.offsets.len() - 1
    }

    fn places(self, row: usize) -> Range<usize> {
        self.offsets.index(row)..self.offsets.index(row + 1)
    }

    fn tasks(self) -> impl IndexedParallelIterator<Item = Range<usize>> {
        let side = self.side();
        (0..side).into_par_iter().step_by(ROWS_PER_TASK).map(move |first| first..side.min(first + ROWS_PER_TASK))
    }

    fn check(self) -> Result<()> {
        let entries = self.columns.len();
        let is_valid = |row| {
            let places = self.places(row);
            places.start <= places.end && places.end <= entries
        };
        let is_whole = self.offsets.len() > 0
            && self.offsets.index(0) == 0
            && self.offsets.index(self.side()) == entries
            && self.values.len() == entries
            && self.tasks().all(|mut rows| rows.all(is_valid));
        if is_whole { Ok(()) } else { Err(damaged()) }
    }

    fn count(self, rows: Range<usize>) -> Counts {
        let (mut counts, side) = (Counts::default(), self.side());
        for row in rows {
            let mut least = 0;
            for place in self.places(row) {
                let (column, value) = (self.columns.index(place), self.values.float(place));
                // A column outside the matrix is refused where the entries are put in order.
                counts.is_unordered |= column < least || column >= side;
                least = column.wrapping_add(1);
                if value != 0.0 {
                    counts.edges += 1;
                    counts.upper_edges += usize::from(column >= row);
                    counts.has_weights |= value != 1.0;
                }
            }
        }
        counts
    }

    /// An item for each edge. `sizes` has the number of them in each task.
    fn gather<T: Clone + Default + Send>(
        self,
        sizes: &[usize],
        is_upper: bool,
        item: impl Fn(usize, usize, f64) -> T + Sync,
    ) -> Vec<T> {
        let mut items = vec![T::default(); sizes.iter().sum()];
        let mut rest = items.as_mut_slice();
        let parts: Vec<_> = sizes.iter().filter_map(|&size| rest.split_off_mut(..size)).collect();
        self.tasks().zip(parts).for_each(|(rows, part)| {
            let mut slots = part.iter_mut();
            for row in rows {
                for place in self.places(row) {
                    let (column, value) = (self.columns.index(place), self.values.float(place));
                    if (column >= row || !is_upper)
                        && value != 0.0
                        && let Some(slot) = slots.next()
                    {
                        *slot = item(row, column, value);
                    }
                }
            }
        });
        items
    }
}

/// The graph of entries in any order.
pub fn of_entries(side: usize, rows: Numbers, columns: Numbers, values: Numbers, reading: Reading) -> Result<Graph> {
    let places = || (0..rows.len()).into_par_iter();
    let is_inside = |place| rows.index(place).max(columns.index(place)) < side;
    if [columns.len(), values.len()] != [rows.len(); 2] || !places().all(is_inside) {
        return Err(damaged());
    }
    // Refuses more nodes than a graph can have.
    Graph::directed(side, [])?;
    let entry = |place| ((rows.index(place) as u64) << 32 | columns.index(place) as u64, values.float(place));
    let mut entries: Vec<(u64, f64)> = places().map(entry).collect();
    // With the values in order too, both halves of a symmetric matrix get the same sums.
    entries.par_sort_unstable_by_key(|&(key, value)| (key, value.to_bits()));
    entries.dedup_by(|later, first| {
        let is_repeat = later.0 == first.0;
        if is_repeat {
            first.1 = if matches!(values, Numbers::Bool(_)) { first.1.max(later.1) } else { first.1 + later.1 };
        }
        is_repeat
    });
    let start_of = |row| entries.partition_point(|&(key, _)| key < (row as u64) << 32) as u64;
    let offsets: Vec<u64> = (0..side + 1).into_par_iter().map(start_of).collect();
    let columns: Vec<u32> = entries.par_iter().map(|&(key, _)| key as u32).collect();
    let (singles, doubles): (Vec<f32>, Vec<f64>);
    let values = if matches!(values, Numbers::F32(_)) {
        singles = entries.par_iter().map(|&(_, value)| value as f32).collect();
        Numbers::F32(&singles)
    } else {
        doubles = entries.par_iter().map(|&(_, value)| value).collect();
        Numbers::F64(&doubles)
    };
    drop(entries);
    Rows { offsets: Numbers::U64(&offsets), columns: Numbers::U32(&columns), values }.to_graph(reading)
}

fn damaged() -> Error {
    Error::invalid("graph", "the sparse matrix is damaged: its indices do not fit its shape or its data")
}
