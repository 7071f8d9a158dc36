//! What a graph's nodes or edges are called across its edited versions.
//!
//! Each has a serial number that it keeps for life. In the first version that is its index. Removal keeps the order and
//! additions go last, so the numbers rise in every version, and runs of them are stored.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::entity::Entity;

use super::added_ids::AddedIds;
use super::index_map::{IndexMap, IndexRun};
use super::node_id::Key;

/// What all the versions share.
struct Origin {
    first_count: u32,
    /// One counter for all, so that two versions with one parent give out different numbers.
    next_serial: AtomicU64,
}

#[derive(Clone, Copy)]
struct SerialRun {
    serial: u64,
    index: u32,
    len: u32,
}

impl SerialRun {
    fn serial_end(&self) -> u64 {
        self.serial + u64::from(self.len)
    }

    fn index_of(&self, serial: u64) -> u32 {
        self.index + (serial - self.serial) as u32
    }
}

/// The nodes, or the edges, of one version.
pub(super) struct Lineage {
    origin: Arc<Origin>,
    runs: Vec<SerialRun>,
    /// The ids of the last items. Those before have the first version's, or none.
    added: AddedIds,
}

impl Lineage {
    /// The first version of a new lineage.
    pub(super) fn first(count: usize) -> Arc<Self> {
        let origin = Arc::new(Origin { first_count: count as u32, next_serial: AtomicU64::new(count as u64) });
        let runs = vec![SerialRun { serial: 0, index: 0, len: count as u32 }];
        Arc::new(Self { origin, runs, added: AddedIds::default() })
    }

    /// The version that `map` leads to by removing items and adding others last, which have the ids `added`.
    pub(super) fn edited(self: &Arc<Self>, map: &IndexMap, added: &[Option<&Key>]) -> Arc<Self> {
        if map.is_identity() {
            return self.clone();
        }
        let mut runs: Vec<SerialRun> = Vec::with_capacity(self.runs.len() + map.runs().len() + 1);
        let mut push = |serial: u64, len: u32| match runs.last_mut() {
            Some(last) if last.serial_end() == serial => last.len += len,
            last => {
                let index = last.map_or(0, |last| last.index + last.len);
                runs.push(SerialRun { serial, index, len });
            }
        };
        for kept in map.runs() {
            let end = kept.old + kept.len;
            for run in self.runs[self.run_at(kept.old)..].iter().take_while(|run| run.index < end) {
                let start = run.index.max(kept.old);
                push(run.serial + u64::from(start - run.index), end.min(run.index + run.len) - start);
            }
        }
        if !added.is_empty() {
            push(self.origin.next_serial.fetch_add(added.len() as u64, Ordering::Relaxed), added.len() as u32);
        }
        Arc::new(Self { origin: self.origin.clone(), runs, added: self.edited_ids(map, added) })
    }

    fn edited_ids(&self, map: &IndexMap, mut added: &[Option<&Key>]) -> AddedIds {
        let first = self.first_added();
        let removed: Vec<u32> = map.removed().filter_map(|index| index.checked_sub(first)).collect();
        if removed.len() == self.added.len() {
            added = &added[added.iter().take_while(|key| key.is_none()).count()..];
        }
        self.added.edited(&IndexMap::of_edit(self.added.len(), &removed, added.len()), added)
    }

    /// The version that has only these items, if this is an edited one and they keep their order.
    pub(super) fn select(self: &Arc<Self>, indices: &[u32]) -> Option<Arc<Self>> {
        (!self.is_first() && indices.is_sorted_by(|a, b| a < b)).then(|| {
            let runs = (0..).zip(indices).map(|(new, &old)| IndexRun { new, old, len: 1 });
            self.edited(&IndexMap::of_runs(runs, self.len(), indices.len()), &[])
        })
    }

    fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| (run.index + run.len) as usize)
    }

    fn first_added(&self) -> u32 {
        (self.len() - self.added.len()) as u32
    }

    /// Whether it has the items of the first version, and no others.
    pub(super) fn is_first(&self) -> bool {
        matches!(self.runs[..], [SerialRun { serial: 0, len, .. }] if len == self.origin.first_count)
    }

    pub(super) fn is_related(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin)
    }

    fn run_at(&self, index: u32) -> usize {
        self.runs.partition_point(|run| run.index + run.len <= index)
    }

    pub(super) fn serial(&self, index: u32) -> Option<u64> {
        self.runs.get(self.run_at(index)).map(|run| run.serial + u64::from(index - run.index))
    }

    pub(super) fn index_of_serial(&self, serial: u64) -> Option<u32> {
        let run = self.runs.get(self.runs.partition_point(|run| run.serial_end() <= serial))?;
        (run.serial <= serial).then(|| run.index_of(serial))
    }

    /// The index of the item that had this one in the first version.
    pub(super) fn index_of_first(&self, index: u32) -> Option<u32> {
        self.index_of_serial(index.into()).filter(|_| index < self.origin.first_count)
    }

    /// The id that an edit gave to an item.
    pub(super) fn added_id(&self, index: u32) -> Option<Key<'_>> {
        self.added.get(index.checked_sub(self.first_added())? as usize)
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        (0..self.added.len()).filter_map(|place| self.added.get(place)?.entity())
    }

    pub(super) fn find_added(&self, key: &Key) -> Option<u32> {
        self.added.find(key).map(|place| self.first_added() + place)
    }

    /// The map from a related version.
    pub(super) fn map_from(&self, old: &Self) -> IndexMap {
        let (mut ours, mut theirs) = (self.runs.iter().peekable(), old.runs.iter().peekable());
        let overlaps = std::iter::from_fn(|| {
            let (new, old) = (*ours.peek()?, *theirs.peek()?);
            let (start, end) = (new.serial.max(old.serial), new.serial_end().min(old.serial_end()));
            (if new.serial_end() == end { &mut ours } else { &mut theirs }).next();
            let run = || IndexRun { new: new.index_of(start), old: old.index_of(start), len: (end - start) as u32 };
            Some((start < end).then(run))
        });
        IndexMap::of_runs(overlaps.flatten(), old.len(), self.len())
    }
}
