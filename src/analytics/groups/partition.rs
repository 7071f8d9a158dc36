//! The result of a measure that puts each node in a group.

use rayon::prelude::*;

use super::earlier::EarlierGroups;
use crate::Result;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Recording};
use crate::ops::number_by_size;
use crate::schedule::{Plan, Planner, Readback};

/// Groups of nodes. They are numbered from 0 by falling size, and then by their first node.
///
/// When a job runs again, each group instead keeps the number of the earlier one that it overlaps most, and a new group
/// takes the lowest that was free. So there can be gaps, and a number can be past `count`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partition {
    /// The group of each node.
    pub labels: Vec<u32>,
    /// The number of groups.
    pub count: usize,
    /// For [`Communities`](super::Communities), their modularity at the resolution that was asked for.
    pub modularity: Option<f64>,
    /// How many edges have been edited since communities were last sought from single nodes.
    pub(super) edits: usize,
}

pub struct PartitionState {
    numbers: Buffer<u32>,
    earlier: Option<EarlierGroups>,
}

impl Partition {
    /// The groups as a column, and how many there are. `one` and `many` are what they are called.
    pub(super) fn describe<A: Describe<Output = Self>>(kind: JobKind<A>, [one, many]: [&'static str; 2]) -> JobKind<A> {
        let kind =
            kind.figure("groups", |found| Some(found.count as f64)).figure("modularity", |found| found.modularity);
        kind.groups(|found, _| Values::U32(found.labels.clone())).remark(move |Self { count, modularity, .. }| {
            let modularity = modularity.map(|modularity| format!(", modularity {modularity:.4}")).unwrap_or_default();
            format!("{count} {}{modularity}", if *count == 1 { one } else { many })
        })
    }

    /// A last phase that runs `work`, and numbers the groups that it leaves in `labels`. `state` gets what reads them.
    pub(super) fn plan<S: Send + Sync + 'static>(
        planner: &Planner,
        work: Recording,
        labels: &Buffer<u32>,
        state: impl FnOnce(PartitionState) -> S,
    ) -> Result<Plan<S>> {
        let numbers = planner.zeroed(labels.len())?;
        let number = number_by_size(planner, labels, &numbers)?;
        let earlier = match planner.checkpoint::<Self>() {
            Some((last, Some(old))) => Some(EarlierGroups::new(planner.graph()?, old, &last.labels)),
            _ => None,
        };
        Ok(Plan::new(state(PartitionState { numbers: numbers.clone(), earlier }))
            .step(work)
            .step(number)
            .read(&numbers))
    }

    /// `modularity` sees the labels and their count before they take the earlier numbers.
    pub(super) fn read(
        state: &PartitionState,
        readback: &Readback,
        modularity: impl FnOnce(&[u32], usize) -> Option<f64>,
    ) -> Result<Self> {
        let mut labels = readback.get(&state.numbers)?;
        let count = labels.par_iter().max().map_or(0, |&last| last as usize + 1);
        let modularity = modularity(&labels, count);
        state.earlier.iter().for_each(|earlier| earlier.renumber(&mut labels, count));
        Ok(Self { labels, count, modularity, edits: 0 })
    }
}
