//! A label for each node, by label propagation as LDBC Graphalytics defines it.
//!
//! All nodes move at once, from one buffer to the other, so the result depends on no order.

use rayon::prelude::*;

use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Vote, stop_when_stable};
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback, Steps, Stop};
use crate::{Graph, Result, View};

options! {
    /// Label propagation. Each node starts with its id, and takes the label that most of its neighbours have, or the
    /// smallest of those that tie.
    #[derive(bevy_ecs::component::Component)]
    pub struct LabelPropagation {
        /// Runs exactly this many iterations. Without it, labels spread until they rest or only swap back and forth.
        iterations: u32,
        /// The iteration at which labels that still change stop.
        max_iterations: u32 = 1000,
    }
}

/// The result of [`LabelPropagation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// For each node, the node whose id is its label.
    pub labels: Vec<u32>,
    /// The number of iterations that ran.
    pub iterations: u32,
    /// Why the iteration ended.
    pub stop: Stop,
}

pub struct LabelState {
    /// The labels after an even number of iterations, and after an odd one. Each is a place in `by_id`.
    labels: [Buffer<u32>; 2],
    by_id: Vec<u32>,
}

impl Describe for LabelPropagation {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.groups(|found, _| Values::Nodes(found.labels.iter().copied().map(Some).collect()))
            .of_nodes()
            .ignores_direction()
    }
}

impl Algorithm for LabelPropagation {
    const NAME: &'static str = "label-propagation";
    type State = LabelState;
    type Output = Labels;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<LabelState>> {
        let rows = planner.view(View::Symmetric)?;
        rows.whole(Self::NAME)?;
        let by_id = nodes_by_id(planner.graph()?);
        let mut places = vec![0u32; by_id.len()];
        (0..).zip(&by_id).for_each(|(place, &node)| places[node as usize] = place);
        let (labels, changes) = ([planner.upload(&places)?, planner.upload(&places)?], planner.zeroed(2)?);

        let (vote, preparation) = Vote::new(planner, rows)?;
        let spread = |from: usize| {
            let dispatch = vote.record(kernel!("analytics/groups/label_propagation"), |binder| {
                binder.bind("labels", &labels[from]).bind("next", &labels[1 - from]).bind("changes", &changes)
            });
            dispatch.map(Recording::from)
        };
        let plan = Plan::new(LabelState { labels: labels.clone(), by_id })
            .setup(preparation)
            .read(&labels[0])
            .read(&labels[1])
            .step(spread(0)?.only_when(|iteration| iteration % 2 == 0))
            .step(spread(1)?.only_when(|iteration| iteration % 2 == 1));
        Ok(match self.iterations {
            Some(iterations) => plan.steps(Steps::Exactly(iterations)),
            None => plan.step(stop_when_stable(planner, &changes, 0)?).steps(Steps::AtMost(self.max_iterations)),
        })
    }

    fn output(&self, LabelState { labels, by_id }: &LabelState, readback: &Readback) -> Result<Labels> {
        let (iterations, stop) = (readback.iterations(), readback.stop().unwrap_or(Stop::Completed));
        let places = readback.get(&labels[iterations as usize % 2])?;
        Ok(Labels { labels: places.par_iter().map(|&place| by_id[place as usize]).collect(), iterations, stop })
    }
}

/// Ids that are integers come first, by value, and then the others by their text.
fn nodes_by_id(graph: &Graph) -> Vec<u32> {
    let mut nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
    nodes.par_sort_by_cached_key(|&node| {
        let id = graph.id(node);
        id.parse::<i128>().map_err(|_| id)
    });
    nodes
}
