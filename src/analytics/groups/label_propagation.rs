//! Label propagation as LDBC Graphalytics defines it: all nodes at once take their neighbours' most frequent label.

use rayon::prelude::*;

use crate::analytics::phase::{Phase, Phased, phases};
use crate::gpu::{Recording, kernel};
use crate::ops::{Vote, stop_when_stable};
use crate::options::options;
use crate::schedule::{Algorithm, Planner, Steps, Stop};
use crate::{Graph, View};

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

impl Algorithm for LabelPropagation {
    const NAME: &'static str = "label-propagation";
    phases!(Labels);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Labels> {
        let rows = planner.view(View::Symmetric)?;
        rows.whole(Self::NAME)?;
        // On the device, a label is a place in this order.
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
        let buffers = labels.clone();
        let plan = Phase::last(move |readback| {
            let (iterations, stop) = (readback.iterations(), readback.stop().unwrap_or(Stop::Completed));
            let places = readback.get(&buffers[iterations as usize % 2])?;
            Ok(Labels { labels: places.par_iter().map(|&place| by_id[place as usize]).collect(), iterations, stop })
        });
        let plan = (plan.setup(preparation).read(&labels[0]).read(&labels[1]))
            .step(spread(0)?.only_when(|iteration| iteration % 2 == 0))
            .step(spread(1)?.only_when(|iteration| iteration % 2 == 1));
        Ok(match self.iterations {
            Some(iterations) => plan.steps(Steps::Exactly(iterations)),
            None => plan.step(stop_when_stable(planner, &changes, 0)?).steps(Steps::AtMost(self.max_iterations)),
        })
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
