//! The distance from a source to each node, and a tree of shortest paths.
//!
//! Distances fall by atomic minimum, whose end does not depend on the order. Near nodes go first, so that few are
//! relaxed twice. With a negative weight all are near, which is Bellman-Ford. The device adds in `f32`, and where that
//! is not exact, the host finds the true tree from its distances.

use rayon::prelude::*;

use super::distances::{Distances, present};
use super::refine::{refine, search_all};
use super::route::{Ends, Route};
use super::tree::{NO_PARENT, negative_cycle};
use crate::analytics::node_ids::require_source;
use crate::analytics::plans::repeat;
use crate::analytics::weights::double::MOST_WHOLE;
use crate::analytics::weights::{Sign, all_edges, require_weights};
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Sweep, WAVES_PER_STEP, fill, search};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback, Steps, Stop};
use crate::{Graph, Result, View};

/// The steps of Bellman-Ford before the first look for a negative cycle. Each later phase is twice as long.
const FIRST_STEPS: u32 = 8;
/// In median weights, for nodes of one arc.
const NEAR_WIDTH: f32 = 16.0;
const SAMPLED_WEIGHTS: usize = 1024;

options! {
    /// Single-source shortest paths: the least total weight of a path from one node to each other.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let roads = Graph::directed(4, [(0, 1), (1, 2), (0, 2)])?.with_weights(vec![1.0, 2.0, 5.0])?;
    /// let found = Engine::new().run(&roads, Sssp::default().source("0"))?;
    /// assert_eq!(found.distances.values(), [0.0, 1.0, 3.0, f32::INFINITY]);
    /// assert_eq!(found.parents, [None, Some(0), Some(1), None]);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[derive(bevy_ecs::component::Component)]
    pub struct Sssp {
        /// The id of the node at which paths start.
        source: String,
        /// The id of a node to find the route to, which the column `route` then has.
        target: String,
    }
}

pub struct SsspState {
    ends: Ends,
    /// The device's distances, as `lib/keys.wgsl` orders floats.
    keys: Buffer<u32>,
    outcome: Outcome,
}

/// What the device's search has left for the host to do.
enum Outcome {
    /// The lengths are whole, and these parents are right unless a distance outgrew `f32` or a length was 0.
    Parents(Buffer<u32>),
    /// The distances are rounded.
    Rounded { has_negative: bool },
    /// There may be a negative cycle, so the host searches alone.
    Unconverged,
}

impl Describe for Sssp {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        let kind = kind
            .values(|found, _| Values::F64(found.exact().into_owned()))
            .column("sssp_parent", |found, _| Values::Nodes(found.parents.clone()))
            .of_nodes();
        Route::describe(kind, |found| found.route.as_ref(), |found, node| Some(found.exact()[node as usize]))
    }
}

impl Algorithm for Sssp {
    const NAME: &'static str = "sssp";
    type State = SsspState;
    type Output = Distances;

    fn validate(&self) -> Result<()> {
        require_source(self.source.as_deref()).map(drop)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<SsspState>> {
        let (graph, rows) = (planner.graph()?, planner.view(View::Forward)?);
        let ends = Ends::find(planner, self.source.as_deref(), self.target.as_deref())?;
        let source = ends.source;
        let has_negative = require_weights(graph, Self::NAME, Sign::NotNegative).is_err();
        if has_negative {
            require_weights(graph, Self::NAME, Sign::Any)?;
        }
        let width = if has_negative { 0.0 } else { near_width(graph, rows.arc_count()) };
        let (keys, pushed_in) = (planner.zeroed(rows.row_count())?, planner.zeroed::<u32>(rows.row_count())?);
        let step = search(planner, rows, None, kernel!("analytics/paths/sssp"), |binder| {
            binder.bind("distances", &keys).bind("pushed_in", &pushed_in).param("source", source).param("width", width)
        })?;
        if has_negative {
            return Ok(bellman_ford(step, keys, ends, FIRST_STEPS).note("method", "Bellman-Ford"));
        }
        let plan = repeat(step).note("width of the near pile", width);
        Ok(plan.then(move |_, planner| pick_parents(planner, &keys, &ends)))
    }

    fn output(&self, state: &SsspState, readback: &Readback) -> Result<Distances> {
        let found = state.distances(readback)?;
        Ok(Distances { route: state.ends.route(&found.parents), ..found })
    }

    fn host_array(output: &Distances) -> Option<Array> {
        Some(output.distances.clone())
    }
}

impl SsspState {
    fn distances(&self, readback: &Readback) -> Result<Distances> {
        let (graph, source, distances) = (&self.ends.graph, self.ends.source, distances_of(readback.get(&self.keys)?));
        let tree = match &self.outcome {
            Outcome::Parents(parents) => {
                let parents = readback.get(parents)?;
                if is_exact_tree(source, &distances, &parents) {
                    return Ok(Distances {
                        distances: Array::vector(distances),
                        parents: present(parents),
                        route: None,
                        doubles: None,
                    });
                }
                refine(graph, source, &distances, false)
            }
            Outcome::Rounded { has_negative } => refine(graph, source, &distances, *has_negative),
            Outcome::Unconverged => search_all(graph, source),
        };
        tree.map(Distances::of)
    }
}

/// A few typical weights, and fewer where more arcs compete for each node.
fn near_width(graph: &Graph, arcs: usize) -> f32 {
    let weights = graph.weights().unwrap_or_default();
    let spaced = weights.iter().step_by(weights.len().div_ceil(SAMPLED_WEIGHTS).max(1));
    let mut sample: Vec<f32> = spaced.copied().filter(|&weight| weight > 0.0).collect();
    sample.sort_by(f32::total_cmp);
    let degree = (arcs as f32 / graph.node_count() as f32).max(1.0);
    NEAR_WIDTH * sample.get(sample.len() / 2).unwrap_or(&1.0) / degree
}

fn last_phase(ends: &Ends, keys: &Buffer<u32>, outcome: Outcome) -> Plan<SsspState> {
    Plan::new(SsspState { ends: ends.clone(), keys: keys.clone(), outcome }).read(keys)
}

/// For lengths that are not negative. Small whole ones add up exactly in `f32`, so the device picks their parents.
fn pick_parents(planner: &Planner, keys: &Buffer<u32>, ends: &Ends) -> Result<Plan<SsspState>> {
    let graph = planner.graph()?;
    let is_whole = |edge: usize| graph.exact_weight(edge) == f64::from(graph.weight(edge) as i32);
    if graph.weights().is_some() && !all_edges(graph, is_whole) {
        return Ok(last_phase(ends, keys, Outcome::Rounded { has_negative: false }));
    }
    let (parents, sweep) = (planner.zeroed(keys.len())?, Sweep::new(planner, planner.view(View::Forward)?)?);
    let pick = sweep.record(kernel!("analytics/paths/sssp_parents"), |binder| {
        binder.bind("distances", keys).bind("parents", &parents)
    })?;
    let plan = last_phase(ends, keys, Outcome::Parents(parents.clone()));
    Ok(plan.setup(fill(planner, &parents, NO_PARENT)?).step(pick).read(&parents))
}

/// A node that only edges of length 0 lead to has no parent yet.
fn is_exact_tree(source: u32, distances: &[f32], parents: &[u32]) -> bool {
    distances.par_iter().zip(parents).enumerate().all(|(node, (&distance, &parent))| {
        node == source as usize || distance.is_infinite() || distance < MOST_WHOLE && parent != NO_PARENT
    })
}

/// `float_of` of `lib/keys.wgsl`.
fn distances_of(keys: Vec<u32>) -> Vec<f32> {
    let distance = |key: u32| match key {
        u32::MAX => f32::INFINITY,
        0x8000_0000.. => f32::from_bits(key & 0x7fff_ffff),
        _ => f32::from_bits(!key),
    };
    keys.into_par_iter().map(distance).collect()
}

/// More waves than nodes show a negative cycle, but a large graph cannot wait for that. Rounding can make a cycle
/// negative that is not, so the host decides.
fn bellman_ford(step: Recording, keys: Buffer<u32>, ends: Ends, steps: u32) -> Plan<SsspState> {
    repeat(step.clone()).steps(Steps::AtMost(steps)).read(&keys).then(move |readback, planner| {
        let graph = planner.graph()?;
        let outcome = match node_on_negative_cycle(graph, &distances_of(readback.get(&keys)?)) {
            Some(node) if !graph.is_directed() => return Err(negative_cycle(graph, node)),
            None if readback.stop() == Some(Stop::Converged) => Outcome::Rounded { has_negative: true },
            None if steps as usize * WAVES_PER_STEP <= graph.node_count() + 2 => {
                return Ok(bellman_ford(step.clone(), keys.clone(), ends.clone(), steps.saturating_mul(2)));
            }
            _ => Outcome::Unconverged,
        };
        Ok(last_phase(&ends, &keys, outcome))
    })
}

/// Follows each node's best in-edge backwards, and adds up any cycle that this closes.
fn node_on_negative_cycle(graph: &Graph, distances: &[f32]) -> Option<u32> {
    let mut edges = graph.edges().iter().zip(graph.weights()?);
    if !graph.is_directed() {
        return edges
            .find(|(ends, weight)| **weight < 0.0 && distances[ends[0] as usize].is_finite())
            .map(|(ends, _)| ends[0]);
    }
    let mut best = vec![(f32::INFINITY, 0, 0.0); distances.len()];
    for (&[from, to], &weight) in edges {
        let offer = distances[from as usize] + weight;
        if offer < best[to as usize].0 {
            best[to as usize] = (offer, from as usize, f64::from(weight));
        }
    }
    // For each node, the walk that met it and the weight that this walk had come by then.
    let mut met = vec![None; distances.len()];
    (0..distances.len()).find_map(|start| {
        let (mut node, mut walked) = (start, 0.0);
        while met[node].is_none() && best[node].0.is_finite() {
            met[node] = Some((start, walked));
            (node, walked) = (best[node].1, walked + best[node].2);
        }
        met[node].filter(|&(walk, before)| walk == start && walked < before).map(|_| node as u32)
    })
}
