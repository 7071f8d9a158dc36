//! The result of a measure that puts each node in a group.

use rayon::prelude::*;

use crate::Result;
use crate::analytics::phase::Phase;
use crate::gpu::{Buffer, Context, Recording};
use crate::ops::number_by_size;
use crate::schedule::Plan;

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
    /// A last phase that runs `work`, and numbers the groups that it leaves in `labels`.
    pub(super) fn plan(
        context: &Context,
        work: Recording,
        labels: &Buffer<u32>,
        modularity: impl Fn(&Self) -> Option<f64> + Send + Sync + 'static,
    ) -> Result<Plan<Phase<Self>>> {
        let numbered = context.zeroed(labels.len())?;
        let plan = Phase::of(&numbered, move |labels: Vec<u32>| {
            let count = labels.par_iter().max().map_or(0, |&last| last as usize + 1);
            let partition = Self { labels, count, modularity: None };
            Ok(Self { modularity: modularity(&partition), ..partition })
        });
        Ok(plan.step(work).step(number_by_size(context, labels, &numbered)?))
    }
}
