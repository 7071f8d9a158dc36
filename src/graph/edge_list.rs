//! The ends of a graph's edges, and what is found from them only once.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::memory::{task_ranges, zeros};

#[derive(Clone, Default)]
pub(super) struct EdgeList {
    ends: Vec<[u32; 2]>,
    source_offsets: OnceLock<Option<Vec<u32>>>,
    degrees: OnceLock<Vec<u32>>,
}

impl EdgeList {
    pub(super) fn new(ends: Vec<[u32; 2]>) -> Arc<Self> {
        Arc::new(Self { ends, ..Self::default() })
    }

    /// The edges of compressed rows, with the `offsets` of those.
    pub(super) fn of_rows(ends: Vec<[u32; 2]>, offsets: &[u32]) -> Arc<Self> {
        Arc::new(Self { ends, source_offsets: Some(offsets.to_vec()).into(), ..Self::default() })
    }

    pub(super) fn ends_mut(self: &mut Arc<Self>) -> &mut [[u32; 2]] {
        let list = Arc::make_mut(self);
        (list.source_offsets, list.degrees) = Default::default();
        &mut list.ends
    }

    pub(super) fn source_offsets(&self, nodes: usize) -> Option<&[u32]> {
        find_once(&self.source_offsets, || self.find_source_offsets(nodes)).as_deref()
    }

    pub(super) fn degrees(&self, count: impl FnOnce() -> Vec<u32>) -> &[u32] {
        find_once(&self.degrees, count).as_slice()
    }

    fn find_source_offsets(&self, nodes: usize) -> Option<Vec<u32>> {
        let runs_in = |edges: Range<usize>| {
            let (mut runs, mut last) = (Vec::new(), edges.start.checked_sub(1).map(|edge| self.ends[edge][0]));
            for (edge, &[source, _]) in (edges.start as u32..).zip(&self.ends[edges]) {
                if last != Some(source) {
                    runs.push((last.replace(source) < Some(source)).then_some([source, edge])?);
                }
            }
            Some(runs)
        };
        let runs = task_ranges(self.ends.len()).map(runs_in).collect::<Option<Vec<_>>>()?;
        let (mut offsets, mut filled) = (zeros(nodes + 1), 0);
        for [source, first] in runs.into_iter().flatten() {
            offsets[filled..=source as usize].fill(first);
            filled = source as usize + 1;
        }
        offsets[filled..].fill(self.ends.len() as u32);
        Some(offsets)
    }
}

impl Deref for EdgeList {
    type Target = [[u32; 2]];

    fn deref(&self) -> &[[u32; 2]] {
        &self.ends
    }
}

/// No lock is held while it finds the value, since rayon could have this thread take up another task that wants it.
fn find_once<T>(known: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    known.get().unwrap_or_else(|| {
        let found = find();
        known.get_or_init(|| found)
    })
}
