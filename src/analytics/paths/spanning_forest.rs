//! The edges of the minimum spanning forest.
//!
//! In Boruvka's method every tree takes its lightest edge at once, so a few rounds are enough. It works on the list of
//! edges, since the result names edges.

use rayon::prelude::*;

use super::tree::key_of;
use crate::analytics::plans::repeat;
use crate::analytics::weights::{Sum, Unit, all_edges};
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, kernel};
use crate::graph::spell;
use crate::memory::{ITEMS_PER_TASK, concat, zeros};
use crate::ops::{ArcWindow, copy, fill, flatten, for_each, sequence, stop_when_stable};
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Graph, Result};

const EDGES_PER_TASK: usize = 1 << 18;

options! {
    /// The minimum spanning forest: the edges of least total weight that keep every component connected. Of edges
    /// that weigh the same, the earlier one is preferred.
    #[derive(bevy_ecs::component::Component)]
    pub struct SpanningForest {}
}

/// The result of [`SpanningForest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forest {
    /// Whether each edge is in the forest, in the order of [`Graph::edges`](crate::Graph::edges).
    pub in_forest: Vec<bool>,
    /// The total weight of those edges.
    pub weight: f64,
}

pub struct ForestState {
    graph: Graph,
    /// A bit for each edge.
    taken: Buffer<u32>,
}

/// The edges on the device, with what they are compared by.
struct RankedEdges {
    /// Of a weight.
    key_words: usize,
    /// Each has its first edge, the ends and the weights.
    windows: Vec<(u32, Buffer<[u32; 2]>, Option<Buffer<f32>>)>,
}

impl RankedEdges {
    fn upload(planner: &Planner, graph: &Graph) -> Result<Self> {
        let is_single = |edge: usize| graph.exact_weight(edge) == f64::from(graph.weight(edge));
        let key_words = graph.weights().map_or(0, |_| if all_edges(graph, is_single) { 1 } else { 2 });
        let upload = |ends: std::ops::Range<usize>| {
            let range = ends.start / 2..ends.end / 2;
            let weights = match graph.weights() {
                Some(_) if key_words == 2 => {
                    let keys = range.clone().into_par_iter().map(|edge| key_of(graph.exact_weight(edge)));
                    Some(planner.upload(&keys.map(|key| [(key >> 32) as u32, key as u32]).collect::<Vec<_>>())?.cast())
                }
                singles => singles.map(|weights| planner.upload(&weights[range.clone()])).transpose()?,
            };
            Ok((range.start as u32, planner.upload(&graph.edges()[range])?, weights))
        };
        let windows = ArcWindow::ranges(planner.gpu(), 2 * graph.edge_count()).map(upload).collect::<Result<_>>()?;
        Ok(Self { key_words, windows })
    }
}

impl Describe for SpanningForest {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.edge_values(|forest, _| Values::Bool(forest.in_forest.clone()))
            .remark(|forest| format!("total weight {}", spell(forest.weight, false)))
            .ignores_direction()
    }
}

impl Algorithm for SpanningForest {
    const NAME: &'static str = "spanning-forest";
    type State = ForestState;
    type Output = Forest;

    fn plan(&self, planner: &Planner) -> Result<Plan<ForestState>> {
        let graph = planner.graph()?;
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let list = planner.derived(|| RankedEdges::upload(planner, graph))?;
        let RankedEdges { key_words, ref windows } = *list;
        let (parents, trees) = (planner.zeroed(nodes)?, planner.zeroed(nodes)?);
        let lightest = planner.zeroed((key_words + 1) * nodes)?;
        let (taken, changes) = (planner.zeroed::<u32>(edges.div_ceil(32))?, planner.zeroed(2)?);

        let kernel = kernel!("analytics/paths/spanning_forest", "lib/union_find", "lib/keys", "lib/loops");
        let kernel = kernel.writes_control().constant("KEY_WORDS", key_words as u32);
        let mut round = copy(planner, &parents, &trees)?;
        round.append(&fill(planner, &lightest, u32::MAX)?);
        for task in 0..key_words as u32 + 2 {
            for (first_edge, ends, weights) in windows {
                round.push(for_each(planner, kernel.clone(), ends.len(), |binder| {
                    (binder.bind("edges", ends).bind_some("weights", weights.as_ref()))
                        .bind("parents", &parents)
                        .bind("trees", &trees)
                        .bind("lightest", &lightest)
                        .bind("taken", &taken)
                        .bind("changes", &changes)
                        .param("first_edge", *first_edge)
                        .param("task", task)
                })?);
            }
        }
        round.push(flatten(planner, &parents)?);
        round.push(stop_when_stable(planner, &changes, 0)?);

        let plan = repeat(round).setup(sequence(planner, &parents)?).largest_batch(2);
        Ok(plan.then(move |_, planner| {
            Ok(Plan::new(ForestState { graph: planner.graph()?.clone(), taken: taken.clone() }).read(&taken))
        }))
    }

    fn output(&self, ForestState { graph, taken }: &ForestState, readback: &Readback) -> Result<Forest> {
        Ok(Forest::of(graph, &readback.get(taken)?))
    }
}

impl Forest {
    fn of(graph: &Graph, bits: &[u32]) -> Self {
        let mut in_forest = zeros::<bool>(graph.edge_count());
        let unpack = |(block, (flags, bits)): (usize, (&mut [bool], &[u32]))| {
            let mut weights = Vec::new();
            for (first, &word) in (0..).step_by(32).zip(bits).filter(|(_, word)| **word != 0) {
                let rests = std::iter::successors(Some(word), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
                for edge in rests.map(|rest| first + rest.trailing_zeros() as usize) {
                    flags[edge] = true;
                    weights.extend(graph.weights().map(|_| graph.exact_weight(block * EDGES_PER_TASK + edge)));
                }
            }
            weights
        };
        let blocks = in_forest.par_chunks_mut(EDGES_PER_TASK).zip(bits.par_chunks(EDGES_PER_TASK / 32));
        let weights = concat(&blocks.enumerate().map(unpack).collect::<Vec<_>>());
        if graph.weights().is_none() {
            let count: u32 = bits
                .par_chunks(ITEMS_PER_TASK)
                .map(|bits| bits.iter().map(|word| word.count_ones()).sum::<u32>())
                .sum();
            return Self { weight: count.into(), in_forest };
        }
        let unit = Unit::of(weights.len(), |edge| weights[edge]);
        let add_up = |weights: &[f64]| weights.iter().fold(Sum::default(), |sum, &weight| sum.plus(unit.count(weight)));
        let sums: Vec<_> = weights.par_chunks(ITEMS_PER_TASK).map(add_up).collect();
        Self { weight: unit.number(sums.into_iter().fold(Sum::default(), Sum::join).total()), in_forest }
    }
}
