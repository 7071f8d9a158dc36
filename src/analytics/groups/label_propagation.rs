//! A label for each node, by label propagation as LDBC Graphalytics defines it.
//!
//! All nodes move at once, from one buffer to the other, so the result depends on no order.
//!
//! A job that runs again starts from its last groups. Labels die out and never arise, so a group that has come apart
//! starts as several, and after many edits all nodes start alone again.

use rayon::prelude::*;

use super::earlier::{EarlierGroups, NEW, few_edits};
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, kernel};
use crate::graph::IndexMap;
use crate::ops::{SumTables, Vote, stop_when_stable};
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback, Steps, Stop};
use crate::{Graph, Result, View};

/// All nodes start alone when one in this many edges has been edited since they last did.
const EDITED_ONE_IN: usize = 4;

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
    /// How many edges have been edited since all nodes started alone.
    edits: usize,
}

pub struct LabelState {
    /// The labels after an even number of iterations, and after an odd one. Each is a place in `by_id`.
    labels: [Buffer<u32>; 2],
    by_id: Vec<u32>,
    /// The last groups, and where the nodes that they were named after are now.
    earlier: Option<(EarlierGroups, IndexMap)>,
    edits: usize,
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
        let graph = planner.graph()?;
        let by_id = nodes_by_id(graph);
        let mut places = vec![0u32; by_id.len()];
        (0..).zip(&by_id).for_each(|(place, &node)| places[node as usize] = place);
        let (mut earlier, mut edits) = (None, None);
        if let (None, Some((last, Some(old)))) = (self.iterations, planner.checkpoint::<Labels>()) {
            let groups = EarlierGroups::new(graph, old, &last.labels);
            edits = few_edits(graph, old, last.edits, EDITED_ONE_IN).filter(|_| last.stop == Stop::Converged);
            if edits.is_some() {
                join_pieces(graph, &groups, &mut places);
            }
            earlier = Some((groups, graph.nodes_from(old)));
        }
        let (labels, changes) = ([planner.upload(&places)?, planner.upload(&places)?], planner.zeroed(2)?);

        let vote = Vote::new(planner, rows, &SumTables::default())?;
        let spread = |from: usize| {
            vote.record(kernel!("analytics/groups/label_propagation"), |binder| {
                binder.bind("labels", &labels[from]).bind("next", &labels[1 - from]).bind("changes", &changes)
            })
        };
        let plan = Plan::new(LabelState { labels: labels.clone(), by_id, earlier, edits: edits.unwrap_or(0) })
            .read(&labels[0])
            .read(&labels[1])
            .step(spread(0)?.only_when(|iteration| iteration % 2 == 0))
            .step(spread(1)?.only_when(|iteration| iteration % 2 == 1));
        Ok(match self.iterations {
            Some(iterations) => plan.steps(Steps::Exactly(iterations)),
            None => plan.step(stop_when_stable(planner, &changes, 0)?).steps(Steps::AtMost(self.max_iterations)),
        })
    }

    fn output(&self, state: &LabelState, readback: &Readback) -> Result<Labels> {
        let (iterations, stop) = (readback.iterations(), readback.stop().unwrap_or(Stop::Completed));
        let places = readback.get(&state.labels[iterations as usize % 2])?;
        let mut labels: Vec<u32> = places.par_iter().map(|&place| state.by_id[place as usize]).collect();
        state.earlier.iter().for_each(|(groups, nodes)| keep_labels(&mut labels, groups, nodes));
        Ok(Labels { labels, iterations, stop, edits: state.edits })
    }
}

/// Gives each connected piece of an earlier group the smallest of its nodes' `places`.
fn join_pieces(graph: &Graph, earlier: &EarlierGroups, places: &mut [u32]) {
    let pieces = graph.component_labels(|edge| {
        let [a, b] = graph.edges()[edge].map(|node| earlier.labels[node as usize]);
        a == b && a != NEW
    });
    let mut smallest = vec![u32::MAX; pieces.sizes.len()];
    for (&piece, &place) in pieces.labels.iter().zip(&*places) {
        smallest[piece as usize] = place.min(smallest[piece as usize]);
    }
    places.iter_mut().zip(pieces.labels).for_each(|(place, piece)| *place = smallest[piece as usize]);
}

/// Gives each group the label that it inherits, if that node is still there. A group that so loses its own label takes
/// one that is free, if possible a member's.
fn keep_labels(labels: &mut [u32], earlier: &EarlierGroups, nodes: &IndexMap) {
    let Some(inherited) = earlier.inherited(labels, labels.len()) else { return };
    let mut renamed: Vec<Option<u32>> = inherited.into_iter().map(|label| nodes.new(label?)).collect();
    let mut is_taken = vec![false; labels.len()];
    renamed.iter().flatten().for_each(|&label| is_taken[label as usize] = true);
    let own = labels.iter().map(|&label| (label, label));
    for (label, offer) in own.chain(labels.iter().copied().zip(0..)) {
        if renamed[label as usize].is_none() && !std::mem::replace(&mut is_taken[offer as usize], true) {
            renamed[label as usize] = Some(offer);
        }
    }
    let mut free = (0..).zip(is_taken).filter(|&(_, is_taken)| !is_taken).map(|(node, _)| node);
    for label in labels {
        // There are no more groups than nodes, so one is free.
        *label = *renamed[*label as usize].get_or_insert_with(|| free.next().unwrap_or(*label));
    }
}

/// Ids that are integers come first, by value, and then the others by their text. Entities come last and in node order,
/// since their numbers differ from run to run.
fn nodes_by_id(graph: &Graph) -> Vec<u32> {
    let mut nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
    if graph.has_rising_integer_ids() {
        return nodes;
    }
    nodes.par_sort_by_cached_key(|&node| {
        let id = graph.entity(node).is_none().then(|| graph.id(node));
        id.map(|id| id.parse::<i128>().map_err(|_| id)).ok_or(node)
    });
    nodes
}
