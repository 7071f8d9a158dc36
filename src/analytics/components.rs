//! Connected components by Afforest: two arcs of each node unite most of a giant component, whose other arcs are then
//! never read.

use rayon::prelude::*;

use super::phase::{Phase, Phased, phases};
use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};
use crate::ops::{SparseRows, Sweep, for_each, number_by_size, sequence};
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner};
use crate::{Result, View};

const SAMPLED_ARCS: u32 = 2;

options! {
    /// Connected components: the groups of nodes that paths join, whichever way their edges point.
    #[derive(bevy_ecs::component::Component)]
    pub struct Components {}
}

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

impl Algorithm for Components {
    const NAME: &'static str = "components";
    phases!(Partition);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Partition> {
        let (roots, work) = connect(planner, planner.view(View::Symmetric)?, None)?;
        Partition::plan(planner, work, &roots, |_| None)
    }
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

/// The first node of each node's component in symmetric `rows`. With `groups`, only arcs within a group count.
pub(crate) fn connect(
    context: &Context,
    rows: &SparseRows,
    groups: Option<&Buffer<u32>>,
) -> Result<(Buffer<u32>, Recording)> {
    let nodes = rows.row_count();
    let (parents, giant) = (context.zeroed(nodes)?, context.zeroed::<u32>(1)?);
    let link = kernel!("analytics/link", "lib/union_find").constant("GROUPED", groups.is_some());
    let flatten = flatten(context, &parents)?;
    let mut work = sequence(context, &parents)?;
    for sample in 0..SAMPLED_ARCS {
        for window in rows.windows() {
            work.push(for_each(context, rows.with_arcs(link.clone()), nodes, |binder| {
                let binder = rows.bind_arcs(binder, window).bind("parents", &parents);
                binder.bind_some("groups", groups).param("sample", sample)
            })?);
        }
        work.push(flatten.clone());
    }
    let guess = context.dispatch(&kernel!("analytics/guess_giant", "lib/hash")).bind("roots", &parents);
    work.push(guess.bind("giant", &giant).param("count", nodes as u32).groups(1)?);
    let rest = Sweep::new(context, rows)?
        .record(link, |binder| binder.bind("parents", &parents).bind("giant", &giant).bind_some("groups", groups))?;
    work.append(&rest.stage("link the rest"));
    work.push(flatten);
    Ok((parents, work))
}

/// Points every node of a union-find forest at its root.
pub(crate) fn flatten(context: &Context, parents: &Buffer<u32>) -> Result<Dispatch> {
    let kernel = kernel!("analytics/flatten", "lib/union_find", "lib/loops").writes_control();
    for_each(context, kernel, parents.len(), |binder| binder.bind("parents", parents))
}
