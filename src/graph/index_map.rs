//! Which node or edge of one graph is which of another.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use crate::memory::zeros;

/// As many items as a core copies and then revises within its cache.
const ITEMS_PER_TASK: usize = 1 << 14;

/// Items that follow each other in both graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IndexRun {
    /// The first one's index in the new graph.
    pub new: u32,
    /// Its index in the old graph.
    pub old: u32,
    pub len: u32,
}

impl IndexRun {
    pub(crate) fn new_range(&self) -> Range<usize> {
        self.new as usize..(self.new + self.len) as usize
    }

    pub(crate) fn old_range(&self) -> Range<usize> {
        self.old as usize..(self.old + self.len) as usize
    }
}

/// The index that each node or edge of a new graph had in an old one, from
/// [`Graph::nodes_from`](crate::Graph::nodes_from) or [`Graph::edges_from`](crate::Graph::edges_from).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IndexMap {
    runs: Vec<IndexRun>,
    /// The runs by their old index, if that is another order.
    by_old: Option<Vec<IndexRun>>,
    old_count: u32,
    new_count: u32,
}

impl IndexMap {
    /// `runs` rise by their new index.
    pub(super) fn of_runs(runs: impl IntoIterator<Item = IndexRun>, old_count: usize, new_count: usize) -> Self {
        let mut joined: Vec<IndexRun> = Vec::new();
        for run in runs.into_iter().filter(|run| run.len > 0) {
            match joined.last_mut() {
                Some(last) if last.new + last.len == run.new && last.old + last.len == run.old => last.len += run.len,
                _ => joined.push(run),
            }
        }
        let by_old = (!joined.is_sorted_by_key(|run| run.old)).then(|| {
            let mut runs = joined.clone();
            runs.par_sort_unstable_by_key(|run| run.old);
            runs
        });
        Self { runs: joined, by_old, old_count: old_count as u32, new_count: new_count as u32 }
    }

    /// From the old index of each new item.
    pub(super) fn of_origins(origins: &[Option<u32>], old_count: usize) -> Self {
        let runs = (0..).zip(origins).filter_map(|(new, &old)| Some(IndexRun { new, old: old?, len: 1 }));
        Self::of_runs(runs, old_count, origins.len())
    }

    /// The items but the `removed`, which rise, and then `added` more.
    pub(super) fn of_edit(old_count: usize, removed: &[u32], added: usize) -> Self {
        let mut old = 0;
        let runs = (0..).zip(removed.iter().copied().chain([old_count as u32])).map(|(gone, end)| {
            let run = IndexRun { new: old - gone, old, len: end - old };
            old = end.saturating_add(1);
            run
        });
        Self::of_runs(runs, old_count, old_count - removed.len() + added)
    }

    /// The old index of an item of the new graph. `None` if it was added.
    pub fn old(&self, new_index: u32) -> Option<u32> {
        let run = self.runs[..self.runs.partition_point(|run| run.new <= new_index)].last()?;
        (new_index - run.new < run.len).then(|| run.old + (new_index - run.new))
    }

    /// The new index of an item of the old graph. `None` if it was removed.
    #[allow(clippy::new_ret_no_self, clippy::wrong_self_convention, reason = "the counterpart of `old`")]
    pub fn new(&self, old_index: u32) -> Option<u32> {
        let runs = self.runs_by_old();
        let run = runs[..runs.partition_point(|run| run.old <= old_index)].last()?;
        (old_index - run.old < run.len).then(|| run.new + (old_index - run.old))
    }

    /// Whether both graphs have the same items in the same order.
    pub fn is_identity(&self) -> bool {
        self.old_count == self.new_count && self.runs.len() <= 1 && self.kept_count() == self.new_count()
    }

    /// The new indices of the items that the old graph lacks, in rising order.
    pub fn added(&self) -> impl Iterator<Item = u32> + Clone {
        gaps(self.runs.iter().map(IndexRun::new_range), self.new_count)
    }

    /// The old indices of the items that the new graph lacks, in rising order.
    pub fn removed(&self) -> impl Iterator<Item = u32> + Clone {
        gaps(self.runs_by_old().iter().map(IndexRun::old_range), self.old_count)
    }

    /// The items that both graphs have, by rising new index.
    pub(crate) fn runs(&self) -> &[IndexRun] {
        &self.runs
    }

    fn runs_by_old(&self) -> &[IndexRun] {
        self.by_old.as_ref().unwrap_or(&self.runs)
    }

    pub(crate) fn old_count(&self) -> usize {
        self.old_count as usize
    }

    pub(crate) fn new_count(&self) -> usize {
        self.new_count as usize
    }

    /// The number of items that both graphs have.
    pub(crate) fn kept_count(&self) -> usize {
        self.runs.iter().map(|run| run.len as usize).sum()
    }

    /// The parts of the runs that lie in a range of new indices.
    pub(crate) fn runs_in(&self, range: Range<usize>) -> impl Iterator<Item = IndexRun> {
        let (start, end) = (range.start as u32, range.end as u32);
        let from_start = &self.runs[self.runs.partition_point(|run| run.new + run.len <= start)..];
        from_start.iter().take_while(move |run| run.new < end).map(move |run| {
            let new = run.new.max(start);
            IndexRun { new, old: run.old + (new - run.new), len: end.min(run.new + run.len) - new }
        })
    }

    /// A value for each new item: its own from `old`, or `fresh`.
    pub(crate) fn carry<T: Pod + Send + Sync>(&self, old: &[T], fresh: T) -> Vec<T> {
        let mut values = zeros(self.new_count());
        self.carry_into(old, &mut values, |_| {});
        self.added().for_each(|index| values[index as usize] = fresh);
        values
    }

    /// Copies the kept items to their places in `new`, and lets `revise` see each piece while it is in the cache.
    pub(super) fn carry_into<T: Copy + Send + Sync>(&self, old: &[T], new: &mut [T], revise: impl Fn(&mut [T]) + Sync) {
        new.par_chunks_mut(ITEMS_PER_TASK).enumerate().for_each(|(task, values)| {
            let first = task * ITEMS_PER_TASK;
            for run in self.runs_in(first..first + values.len()) {
                let piece = &mut values[run.new as usize - first..][..run.len as usize];
                piece.copy_from_slice(&old[run.old_range()]);
                revise(piece);
            }
        });
    }
}

/// The indices under `count` that are in none of the rising `ranges`.
fn gaps(ranges: impl Iterator<Item = Range<usize>> + Clone, count: u32) -> impl Iterator<Item = u32> + Clone {
    let starts = [0].into_iter().chain(ranges.clone().map(|range| range.end as u32));
    starts.zip(ranges.map(|range| range.start as u32).chain([count])).flat_map(|(start, end)| start..end)
}
