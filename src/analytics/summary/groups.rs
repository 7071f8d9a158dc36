//! A row of figures for each group of nodes, on the host.

use std::cmp::Reverse;

use serde::Serialize;

use crate::analytics::groups::modularity;
use crate::analytics::weights::Sum;
use crate::graph::{Interner, check_length, group_by_label, round_to_digits};
use crate::{Column, Graph, Result};

/// The groups that the values of a node column make.
///
/// ```
/// use springfield::analytics::Groups;
/// use springfield::{Column, Graph};
///
/// let graph = Graph::undirected(3, [(0, 1), (1, 2)])?.with_ids(["ann", "bob", "cy"])?;
/// let teams = Groups::of(&graph, &Column::from_text(["red", "red", "blue"]), 1)?;
/// let red = &teams.groups[0];
/// assert_eq!((red.nodes, red.edges_inside, red.edges_out, &*red.leaders[0]), (2, 1, 1, "bob"));
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Groups {
    /// Their modularity, as [`Communities`](crate::analytics::Communities) has it. There is none without an edge, or
    /// with a negative strength.
    pub modularity: Option<f64>,
    /// By falling size, and then by their first node.
    pub groups: Vec<Group>,
}

/// One of some [`Groups`]. Loops and repeated edges count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Its value in the column. The nodes without one are a group too.
    pub group: Option<String>,
    /// The number of its members.
    pub nodes: usize,
    /// The edges between its members.
    pub edges_inside: usize,
    /// The edges from a member to another node.
    pub edges_out: usize,
    /// In a directed graph, the edges from another node to a member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges_in: Option<usize>,
    /// In a weighted graph, the weight of the edges inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_inside: Option<f64>,
    /// That of the edges out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_out: Option<f64>,
    /// That of the edges in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_in: Option<f64>,
    /// The labels, or else the ids, of its members with the most edges.
    pub leaders: Vec<String>,
}

impl Groups {
    /// The groups of `column`, which has a cell for each node, with up to so many `leaders` each.
    pub fn of(graph: &Graph, column: &Column, leaders: usize) -> Result<Self> {
        check_length("column", column.len(), graph.node_count(), "nodes")?;
        let mut names = Interner::default();
        let labels: Vec<u32> = column.cells().map(|cell| names.intern(&cell)).collect();
        let (directed, weighted) = (graph.is_directed(), graph.weights().is_some());

        // Inside, out and in.
        let mut totals = vec![[(0, Sum::default()); 3]; names.len()];
        for (edge, ends) in graph.edges().iter().enumerate() {
            let [from, to] = ends.map(|node| labels[node as usize] as usize);
            let places = if from == to { &[(from, 0)][..] } else { &[(from, 1), (to, 1 + usize::from(directed))] };
            for &(group, kind) in places {
                let (count, weight) = &mut totals[group][kind];
                (*count, *weight) = (*count + 1, weight.plus(graph.exact_weight(edge)));
            }
        }

        let by_strength = if graph.strengths().is_some() { graph.clone() } else { graph.without_weights() };
        let degrees = graph.degrees();
        let (starts, mut members) = group_by_label(&labels, names.len());
        let group = |(label, [inside, out, inward]): (usize, [(usize, Sum); 3])| {
            let members = &mut members[starts[label] as usize..starts[label + 1] as usize];
            let (rank, named) = (|&node: &u32| (Reverse(degrees[node as usize]), node), leaders.min(members.len()));
            if named < members.len() {
                members.select_nth_unstable_by_key(named, rank);
            }
            members[..named].sort_unstable_by_key(rank);
            let weight = |(_, sum): (usize, Sum)| weighted.then(|| round_to_digits(sum.total(), 15));
            Group {
                group: Some(names.get(label as u32).to_owned()).filter(|name| !name.is_empty()),
                nodes: members.len(),
                edges_inside: inside.0,
                edges_out: out.0,
                edges_in: directed.then_some(inward.0),
                weight_inside: weight(inside),
                weight_out: weight(out),
                weight_in: weight(inward).filter(|_| directed),
                leaders: members[..named].iter().map(|&node| graph.name_of(node).into_owned()).collect(),
            }
        };
        let mut groups: Vec<Group> = totals.into_iter().enumerate().map(group).collect();
        groups.sort_by_key(|group| Reverse(group.nodes));
        let strengths = || (0..graph.edge_count()).map(|edge| by_strength.weight(edge));
        let is_defined = strengths().any(|strength| strength > 0.0) && strengths().all(|strength| strength >= 0.0);
        Ok(Self { modularity: is_defined.then(|| modularity(&by_strength, &labels, names.len(), 1.0)), groups })
    }
}
