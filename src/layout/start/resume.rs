//! Whether the layout of one graph is a good start for another. Nodes are matched by id, and that alone says little:
//! graphs without ids share all their indices. So their edges have to agree too. Within a lineage, only what was edited
//! is looked at.

use hashbrown::HashSet;
use rayon::prelude::*;

use crate::Graph;
use crate::graph::{IndexMap, Random};

/// So many new nodes, and as many new edges, never make another graph of even the smallest.
const FEW: usize = 4;
/// A graph with more edges is judged by a sample of this size.
const SAMPLE: usize = 4096;
/// The share of a graph's recent growth that still counts in the next plan.
const LASTING_GROWTH: f32 = 0.9;

/// How a graph differs from an old one whose layout it can go on from.
pub(super) struct Change {
    pub nodes: IndexMap,
    /// The edges that have a new node at an end.
    pub edges_of_new: Vec<[u32; 2]>,
    /// About what share of the nodes and edges has come or gone.
    pub share: f32,
    /// The nodes gained in this change and lately. A layout tangles if they come faster than it can make room.
    pub growth: f32,
}

impl Change {
    /// None unless a layout of `old` covers `graph`: about half of the nodes are known and not recent, and about two
    /// thirds of the edges between known ones. That is over the half that lattices of different widths share.
    pub(super) fn between(old: &Graph, graph: &Graph, old_growth: f32) -> Option<Self> {
        let (nodes, count) = (graph.nodes_from(old), graph.node_count());
        let known = nodes.kept_count();
        let growth = LASTING_GROWTH * old_growth + count.saturating_sub(old.node_count()) as f32;
        if known == 0 || count - known > known + FEW || growth > (count / 2 + 2 * FEW) as f32 {
            return None;
        }
        let has_new_end = |ends: &[u32; 2]| ends.iter().any(|&node| nodes.old(node).is_none());
        let (edges_of_new, kept, added): (Vec<_>, _, _) = if graph.shares_lineage(old) {
            let edges = graph.edges_from(old);
            let (of_new, between_known): (Vec<_>, Vec<_>) =
                edges.added().map(|edge| graph.edges()[edge as usize]).partition(has_new_end);
            (of_new, edges.kept_count(), between_known.len())
        } else {
            let (kept, added) = count_edges(graph, old, &nodes);
            let searched = if known < count { graph.edges() } else { &[] };
            (searched.par_iter().copied().filter(has_new_end).collect(), kept, added)
        };
        let changed =
            (count + old.node_count() - 2 * known) + (graph.edge_count() + old.edge_count()).saturating_sub(2 * kept);
        let share = changed as f32 / (count + graph.edge_count()) as f32;
        // In a graph with hardly any edges, the nodes are most of the picture.
        (added <= kept / 2 + known / 10 + FEW).then_some(Self { nodes, edges_of_new, share, growth })
    }
}

/// About how many of the edges between known nodes `old` has, and how many it lacks.
fn count_edges(graph: &Graph, old: &Graph, nodes: &IndexMap) -> (usize, usize) {
    let (count, mut random) = (graph.edge_count(), Random::new(0));
    let sample = (0..count.min(SAMPLE)).map(|edge| if count > SAMPLE { random.below(count) } else { edge });
    let in_old = |edge: usize| {
        let [a, b] = graph.edges()[edge].map(|node| nodes.old(node));
        Some((edge, undirected([a?, b?])))
    };
    let mut pairs: Vec<_> = sample.filter_map(in_old).collect();
    let between_known = pairs.len();
    // Most changes keep the edges in their places, and then the old ones need not be searched.
    pairs.retain(|&(edge, pair)| old.edges().get(edge).is_none_or(|&ends| undirected(ends) != pair));
    if !pairs.is_empty() {
        let sought: HashSet<_> = pairs.iter().map(|&(_, pair)| pair).collect();
        let found = old.edges().par_iter().map(|&ends| undirected(ends)).filter(|pair| sought.contains(pair));
        let found: HashSet<_> = found.collect::<Vec<_>>().into_iter().collect();
        pairs.retain(|(_, pair)| !found.contains(pair));
    }
    let in_all = |in_sample: usize| (in_sample as u64 * count.max(SAMPLE) as u64 / SAMPLE as u64) as usize;
    (in_all(between_known - pairs.len()), in_all(pairs.len()))
}

fn undirected([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::generate::{communities, lattice};

    fn resumes(old: &Graph, new: &Graph) -> bool {
        Change::between(old, new, 0.0).is_some()
    }

    fn edited(graph: &Graph, nodes: usize, edit: impl FnOnce(&mut Vec<(u32, u32)>)) -> Graph {
        let mut edges = graph.edges().iter().map(|&[a, b]| (a, b)).collect();
        edit(&mut edges);
        Graph::undirected(nodes, edges).unwrap()
    }

    fn grid(side: u32) -> Graph {
        let along = (0..side * side).filter(|node| node % side > 0).map(|node| (node - 1, node));
        Graph::undirected((side * side) as usize, along.chain((side..side * side).map(|node| (node - side, node))))
            .unwrap()
    }

    #[test]
    fn another_graph_on_the_same_indices_starts_afresh() {
        for (old, new) in [(8, 300), (300, 8), (8, 9), (9, 8), (100, 101), (3, 4)] {
            assert!(!resumes(&grid(old), &grid(new)), "{old} to {new}");
        }
        assert!(!resumes(&lattice(8, 1).unwrap(), &lattice(300, 1).unwrap()));
        assert!(!resumes(&communities(3_000, 1).unwrap(), &communities(3_000, 2).unwrap()));
        let named = |first: u32| grid(5).with_ids((first..first + 25).map(|id| format!("n{id}"))).unwrap();
        assert!(!resumes(&named(0), &named(24)) && resumes(&named(0), &named(0)));
    }

    #[test]
    fn nodes_are_found_by_id_when_they_are_reordered_or_half_are_gone() {
        let named = |ids: Vec<u32>| {
            let index = |id: u32| Some(ids.iter().position(|&other| other == id)? as u32);
            let edges = grid(10).edges().iter().filter_map(|&[a, b]| index(a).zip(index(b))).collect::<Vec<_>>();
            Graph::undirected(ids.len(), edges).unwrap().with_ids(ids.iter().map(|id| format!("n{id}"))).unwrap()
        };
        let whole = named((0..100).collect());
        for ids in [Vec::from_iter((0..100).rev()), Vec::from_iter(50..100)] {
            let part = named(ids.clone());
            let nodes = Change::between(&whole, &part, 0.0).unwrap().nodes;
            assert!((0..).zip(ids).all(|(node, id)| nodes.old(node) == Some(id)));
            assert!(resumes(&part, &whole));
        }
        // The same edges under other ids are another graph.
        assert!(resumes(&whole, &whole));
        assert!(!resumes(&whole, &whole.clone().with_ids((0..100).map(|id| format!("m{id}"))).unwrap()));
    }

    #[test]
    fn a_graph_that_changes_gradually_resumes() {
        for old in [grid(4), grid(80)] {
            let count = old.node_count() as u32;
            let grown =
                edited(&old, 3 * count as usize / 2, |edges| edges.extend((0..count / 2).map(|to| (count + to, to))));
            let rewired = edited(&old, count as usize, |edges| {
                edges.iter_mut().step_by(10).for_each(|edge| edge.1 = (edge.1 + count / 2) % count);
                edges.reverse();
            });
            assert!(resumes(&old, &grown) && resumes(&grown, &old) && resumes(&old, &rewired));
        }
        let [one, lone] = [1, 200].map(|nodes| Graph::undirected(nodes, []).unwrap());
        assert!(resumes(&one, &edited(&one, 4, |edges| edges.extend([(0, 1), (0, 2), (2, 3)]))));
        assert!(resumes(&lone, &edited(&lone, 200, |edges| edges.extend((0..20).map(|node| (node, node + 1))))));
    }
}
