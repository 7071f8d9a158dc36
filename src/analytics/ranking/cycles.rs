//! What the cycles of a directed graph say about its largest eigenvalue, which is that of one of its strong components.
//!
//! This runs on the host, and only for a ranking that has not converged at once, or has started from its last result.

use std::ops::Range;

use crate::graph::Csr;
use crate::{Graph, Result, View};

/// Eigenvalues that are relatively nearer than this count as equal.
const TIE: f64 = 1e-6;
/// The bounds are tightened until about this many arcs have been visited.
const EFFORT: usize = 30_000_000;

pub(super) struct Cycles {
    /// The largest eigenvalue is at least this.
    pub lower: f64,
    /// It is about this, which is 0 only if the graph has no cycle.
    pub estimate: f64,
    /// The number of strong components that have a cycle.
    pub parts: usize,
    /// A node in each of two components with the largest eigenvalue, of which the first has a path to the second.
    pub chained: Option<[u32; 2]>,
}

/// The strong components, over the edges that weigh more than 0.
struct Condensation {
    in_edges: Csr,
    /// The nodes by component. No edge leads to an earlier component.
    order: Vec<u32>,
    components: Vec<Range<usize>>,
    component_of: Vec<u32>,
}

/// Bounds on the eigenvalue of a component, and an estimate between them.
#[derive(Clone, Copy, Default)]
struct Bounds {
    lower: f64,
    estimate: f64,
    upper: f64,
}

impl Cycles {
    pub(super) fn of(graph: &Graph) -> Result<Self> {
        let condensation = Condensation::of(graph)?;
        let bounds = condensation.bounds();
        let most = |bound: fn(&Bounds) -> f64| bounds.iter().map(bound).fold(0.0, f64::max);
        let upper = most(|bounds| bounds.upper);
        Ok(Self {
            lower: most(|bounds| bounds.lower),
            estimate: most(|bounds| bounds.estimate),
            parts: bounds.iter().filter(|bounds| bounds.upper > 0.0).count(),
            chained: condensation.chained(|component| bounds[component].lower > upper * (1.0 - TIE)),
        })
    }

    /// Each node's strong component, if that has cycles and owes next to none of its `scores` to another.
    pub(super) fn unfed_parts(graph: &Graph, scores: &[f64]) -> Result<Vec<Option<u32>>> {
        let condensation = Condensation::of(graph)?;
        // What reaches each component from others, and from itself.
        let mut flows = vec![[0.0; 2]; condensation.components.len()];
        for (node, &component) in (0..).zip(&condensation.component_of) {
            for (from, weight) in condensation.arcs(node) {
                let is_within = condensation.component_of[from] == component;
                flows[component as usize][usize::from(is_within)] += weight * scores[from];
            }
        }
        let is_unfed = |&component: &u32| flows[component as usize][0] < 1e-3 * flows[component as usize][1];
        Ok(condensation.component_of.iter().map(|&component| Some(component).filter(is_unfed)).collect())
    }

    /// The sum of Katz's series on a graph that has no cycle, in one pass along its edges.
    pub(super) fn count_walks(graph: &Graph, alpha: f64) -> Result<Vec<f64>> {
        let condensation = Condensation::of(graph)?;
        let mut walks = vec![0.0; graph.node_count()];
        for &node in &condensation.order {
            let arriving: f64 = condensation.arcs(node).map(|(from, weight)| weight * walks[from]).sum();
            walks[node as usize] = 1.0 + alpha * arriving;
        }
        Ok(walks)
    }
}

impl Condensation {
    /// Tarjan's search, against the edges.
    fn of(graph: &Graph) -> Result<Self> {
        const OPEN: u32 = u32::MAX;
        let (in_edges, nodes) = (Csr::build(graph, View::Reverse)?, graph.node_count());
        let (mut order, mut components, mut component_of) = (Vec::new(), Vec::new(), vec![OPEN; nodes]);
        // A node's place on the stack, counted from 1, and then the lowest place that it is known to reach.
        let (mut lowest, mut stack, mut path) = (vec![0; nodes], Vec::new(), Vec::new());
        for root in 0..nodes {
            let mut entering = (lowest[root] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    stack.push(node as u32);
                    lowest[node] = stack.len() as u32;
                    path.push((node, lowest[node], in_edges.offsets[node]));
                }
                let Some((node, place, arc)) = path.last_mut() else { break };
                if *arc < in_edges.offsets[*node + 1] {
                    let other = in_edges.neighbors[*arc as usize] as usize;
                    if weight(&in_edges, *arc as usize) > 0.0 && component_of[other] == OPEN {
                        if lowest[other] == 0 {
                            // The search comes back to this arc.
                            entering = Some(other);
                            continue;
                        }
                        lowest[*node] = lowest[*node].min(lowest[other]);
                    }
                    *arc += 1;
                    continue;
                }
                if lowest[*node] == *place {
                    let first = order.len();
                    order.extend(stack.drain(*place as usize - 1..));
                    order[first..].iter().for_each(|&member| component_of[member as usize] = components.len() as u32);
                    components.push(first..order.len());
                }
                path.pop();
            }
        }
        Ok(Self { in_edges, order, components, component_of })
    }

    /// The nodes that point at `node`, with the weights.
    fn arcs(&self, node: u32) -> impl Iterator<Item = (usize, f64)> {
        let arcs = self.in_edges.offsets[node as usize] as usize..self.in_edges.offsets[node as usize + 1] as usize;
        arcs.map(|arc| (self.in_edges.neighbors[arc] as usize, weight(&self.in_edges, arc))).filter(|arc| arc.1 > 0.0)
    }

    /// Power iteration within each component that could have the largest eigenvalue. The least and the greatest growth
    /// of an entry bound that of the component (Collatz and Wielandt).
    fn bounds(&self) -> Vec<Bounds> {
        let mut bounds = vec![Bounds::default(); self.components.len()];
        let (mut vector, mut product) = (vec![1.0; self.order.len()], Vec::new());
        let mut open: Vec<_> = (0..self.components.len()).collect();
        let (mut visited, mut lower) = (0, 0.0);
        for round in 0..10_000 {
            if open.is_empty() || (round >= 10 && visited > EFFORT) {
                break;
            }
            for &component in &open {
                let members = &self.order[self.components[component].clone()];
                product.clear();
                product.extend(members.iter().map(|&node| {
                    visited += self.in_edges.row(node as usize).len();
                    let within = self.arcs(node).filter(|&(from, _)| self.component_of[from] as usize == component);
                    within.map(|(from, weight)| weight * vector[from]).sum::<f64>()
                }));
                let old = members.iter().map(|&node| vector[node as usize]);
                let growths = product.iter().zip(old.clone()).map(|(new, old)| new / old);
                let estimate = product.iter().sum::<f64>() / old.sum::<f64>();
                let (least, upper) = (growths.clone().fold(f64::INFINITY, f64::min), growths.fold(0.0, f64::max));
                bounds[component] = Bounds { lower: least, estimate, upper };
                lower = least.max(lower);
                // The mean of two steps does not oscillate on a periodic component.
                for (&node, new) in members.iter().zip(&product).filter(|_| estimate > 0.0) {
                    vector[node as usize] = vector[node as usize].midpoint(new / estimate).max(1e-200);
                }
            }
            open.retain(|&component| {
                let Bounds { lower: least, upper, .. } = bounds[component];
                upper > lower * (1.0 - TIE) && upper - least > 1e-3 * TIE * upper
            });
        }
        bounds
    }

    /// A node in each of two leading components, of which the first has a path to the second.
    fn chained(&self, leads: impl Fn(usize) -> bool) -> Option<[u32; 2]> {
        let mut fed_by = vec![None; self.components.len()];
        for (component, range) in self.components.iter().enumerate() {
            let members = &self.order[range.clone()];
            let mut sources = members.iter().flat_map(|&node| self.arcs(node));
            let feeder = sources.find_map(|(from, _)| fed_by[self.component_of[from] as usize]);
            fed_by[component] = match (feeder, leads(component)) {
                (Some(feeder), true) => return Some([feeder, members[0]]),
                (None, true) => Some(members[0]),
                (feeder, false) => feeder,
            };
        }
        None
    }
}

fn weight(rows: &Csr, arc: usize) -> f64 {
    rows.weights.as_ref().map_or(1.0, |weights| f64::from(weights[arc]))
}
