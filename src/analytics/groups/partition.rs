//! The result of a measure that puts each node in a group.

use rayon::prelude::*;

use crate::Result;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Context, Recording};
use crate::ops::number_by_size;
use crate::schedule::{Plan, Readback};

/// Groups of nodes. They are numbered from 0 by falling size, and then by their first node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partition {
    /// The group of each node.
    pub labels: Vec<u32>,
    /// The number of groups.
    pub count: usize,
    /// For [`Communities`](super::Communities), their modularity at the resolution that was asked for.
    pub modularity: Option<f64>,
}

impl Partition {
    /// The groups as a column, and how many there are. `one` and `many` are what they are called.
    pub(super) fn describe<A: Describe<Output = Self>>(kind: JobKind<A>, [one, many]: [&'static str; 2]) -> JobKind<A> {
        kind.groups(|found, _| Values::U32(found.labels.clone())).remark(move |Self { count, modularity, .. }| {
            let modularity = modularity.map(|modularity| format!(", modularity {modularity:.4}")).unwrap_or_default();
            format!("{count} {}{modularity}", if *count == 1 { one } else { many })
        })
    }

    /// A last phase that runs `work`, and numbers the groups that it leaves in `labels`. `state` gets the numbers.
    pub(super) fn plan<S: Send + Sync + 'static>(
        context: &Context,
        work: Recording,
        labels: &Buffer<u32>,
        state: impl FnOnce(Buffer<u32>) -> S,
    ) -> Result<Plan<S>> {
        let numbers = context.zeroed(labels.len())?;
        let number = number_by_size(context, labels, &numbers)?;
        Ok(Plan::new(state(numbers.clone())).step(work).step(number).read(&numbers))
    }

    pub(super) fn read(numbers: &Buffer<u32>, readback: &Readback) -> Result<Self> {
        let labels = readback.get(numbers)?;
        let count = labels.par_iter().max().map_or(0, |&last| last as usize + 1);
        Ok(Self { labels, count, modularity: None })
    }
}
