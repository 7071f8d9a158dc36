//! Smaller copies of a random walk, in which groups of neighbours are one node each.

use crate::graph::{Csr, group_by_label};
use crate::{Graph, Result, View};

/// An arc ties two nodes into a group if it carries this share of what the busiest arc into its target does.
const STRONG: f64 = 0.25;
/// The share of a coarse node's value that stays there in a step, so that steps do not oscillate.
const STAYS: f64 = 0.2;

/// The matrix `N` of a system `(I - N) x = b`. No column of it sums to more than 1.
pub(super) struct Walk {
    pub offsets: Vec<u32>,
    pub sources: Vec<u32>,
    pub weights: Vec<f64>,
    /// A positive vector that `N` nearly keeps. Within a group, the error that is slow to go has this shape.
    pub shape: Vec<f64>,
}

impl Walk {
    /// The adjacency matrix over `shift`.
    pub(super) fn of(graph: &Graph, shift: f64, shape: &[f64]) -> Result<Self> {
        let Csr { offsets, neighbors, weights, .. } = Csr::build(graph, View::Reverse)?;
        let weights = match weights {
            Some(weights) => weights.into_iter().map(|weight| f64::from(weight) / shift).collect(),
            None => vec![shift.recip(); neighbors.len()],
        };
        let shape = shape.iter().map(|value| value.abs().max(1e-30)).collect();
        Ok(Self { offsets, sources: neighbors, weights, shape })
    }

    /// What each arc into `node` carries of the shape, with its source.
    fn flows(&self, node: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let arcs = self.offsets[node] as usize..self.offsets[node + 1] as usize;
        arcs.map(|arc| (self.sources[arc] as usize, self.weights[arc] * self.shape[self.sources[arc] as usize]))
    }

    /// Each node whose strong sources are mostly free makes a group with them, and the rest join their strongest.
    pub(super) fn groups(&self) -> Groups {
        const FREE: u32 = u32::MAX;
        let (mut group_of, mut count) = (vec![FREE; self.shape.len()], 0);
        let others = |node: usize| self.flows(node).filter(move |&(source, flow)| source != node && flow > 0.0);
        for node in 0..group_of.len() {
            if group_of[node] != FREE {
                continue;
            }
            let busiest = others(node).map(|(_, flow)| flow).fold(0.0, f64::max);
            let strong = others(node).filter(|&(_, flow)| flow >= STRONG * busiest).map(|(source, _)| source);
            let free: Vec<_> = strong.clone().filter(|&source| group_of[source] == FREE).collect();
            if 2 * free.len() >= strong.count() {
                free.into_iter().chain([node]).for_each(|member| group_of[member] = count);
                count += 1;
            }
        }
        for node in 0..group_of.len() {
            if group_of[node] == FREE {
                // Most of its strong sources have a group, or it would have made its own.
                let taken = others(node).filter(|&(source, _)| group_of[source] != FREE);
                group_of[node] = taken.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(source, _)| group_of[source]);
            }
        }
        let (starts, members) = group_by_label(&group_of, count as usize);
        Groups { group_of, starts, members }
    }

    /// The walk between `groups`. A value of 1 at a group stands for the shape of its members over the group's own.
    pub(super) fn between(&self, groups: &Groups) -> Self {
        let (mut offsets, mut sources, mut flows, mut shape) = (vec![0], Vec::new(), Vec::new(), Vec::new());
        // The last arc from each group. It is in the row at hand if it is not before that row's first.
        let mut arc_from = vec![None; groups.count()];
        for (group, range) in groups.starts.windows(2).enumerate() {
            let (first, mut total) = (sources.len(), 0.0);
            arc_from[group] = Some(first);
            sources.push(group as u32);
            flows.push(0.0);
            for &member in &groups.members[range[0] as usize..range[1] as usize] {
                total += self.shape[member as usize];
                for (source, flow) in self.flows(member as usize) {
                    let from = groups.group_of[source];
                    if let Some(arc) = arc_from[from as usize].filter(|&arc| arc >= first) {
                        flows[arc] += flow;
                    } else {
                        arc_from[from as usize] = Some(sources.len());
                        sources.push(from);
                        flows.push(flow);
                    }
                }
            }
            // A step between groups leaves out the many within one, so it is scaled by what leaves the group.
            let leaving = (total - flows[first]).max(1e-9 * total);
            shape.push(leaving / (1.0 - STAYS));
            flows[first] = STAYS * shape[group];
            offsets.push(sources.len() as u32);
        }
        let weights = flows.iter().zip(&sources).map(|(flow, &source)| flow / shape[source as usize]).collect();
        Self { offsets, sources, weights, shape }
    }
}

pub(super) struct Groups {
    pub group_of: Vec<u32>,
    /// Where each group starts among the members, and then where the last one ends.
    pub starts: Vec<u32>,
    pub members: Vec<u32>,
}

impl Groups {
    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }
}
