//! One path of a search's tree: that from its source to a target.

use crate::analytics::node_ids::find_source;
use crate::describe::{Describe, JobKind, Values};
use crate::graph::spell;
use crate::io::{counted, printable};
use crate::message::{Message, message, option};
use crate::schedule::Planner;
use crate::{Graph, Result};

/// The column of the steps along a route.
pub(crate) const ROUTE: &str = "route";
/// A longer route is told by its first and last nodes.
const MOST_NAMES: usize = 12;

/// A shortest path from a search's source to its target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// Its nodes in order, with both ends. There are none if no path leads there.
    pub nodes: Vec<u32>,
    /// The names along it, or those of the ends that it fails to join.
    names: Vec<String>,
    /// A path would lead there if direction were ignored.
    is_blocked_by_direction: bool,
}

/// The nodes that a search is about.
#[derive(Clone)]
pub struct Ends {
    pub(super) graph: Graph,
    pub(super) source: u32,
    target: Option<u32>,
}

impl Ends {
    pub(super) fn find(planner: &Planner, source: Option<&str>, target: Option<&str>) -> Result<Self> {
        let (graph, source) = (planner.graph()?.clone(), find_source(planner, source)?);
        let target = target.filter(|_| !planner.is_warming_up()).map(|name| graph.require_node("target", name));
        Ok(Self { target: target.transpose()?, graph, source })
    }

    /// The route through the tree of these `parents`, if there is a target.
    pub(super) fn route(&self, parents: &[Option<u32>]) -> Option<Route> {
        let (Self { graph, source, .. }, target) = (self, self.target?);
        let back = std::iter::successors(Some(target), |&node| parents[node as usize]);
        let mut nodes: Vec<u32> = back.take(parents.len()).collect();
        nodes.reverse();
        let name = |&node: &u32| printable(&graph.name_of(node));
        if nodes[0] != *source {
            let components = graph.is_directed().then(|| graph.component_labels(|_| true).labels);
            let is_blocked_by_direction = components.is_some_and(|it| it[*source as usize] == it[target as usize]);
            let names = [*source, target].iter().map(name).collect();
            return Some(Route { nodes: Vec::new(), names, is_blocked_by_direction });
        }
        let names = match nodes.len() {
            ..=MOST_NAMES => nodes.iter().map(name).collect(),
            count => {
                let (first, last) = (&nodes[..MOST_NAMES / 3], &nodes[count - MOST_NAMES / 3..]);
                first.iter().map(name).chain(["...".to_owned()]).chain(last.iter().map(name)).collect()
            }
        };
        Some(Route { nodes, names, is_blocked_by_direction: false })
    }
}

impl Route {
    /// Adds the column `route`, and what a report says of the route. `length` is the distance to a node, if not in hops.
    pub(super) fn describe<A: Describe>(
        kind: JobKind<A>,
        route: fn(&A::Output) -> Option<&Self>,
        length: fn(&A::Output, u32) -> Option<f64>,
    ) -> JobKind<A> {
        let steps = move |found: &A::Output, graph: &Graph| {
            let mut steps = vec![None; graph.node_count()];
            (0..).zip(&route(found)?.nodes).for_each(|(step, &node)| steps[node as usize] = Some(step));
            Some(Values::OptionalU32(steps))
        };
        let hops = move |found: &A::Output| route(found)?.nodes.len().checked_sub(1);
        let length = move |found: &A::Output| length(found, *route(found)?.nodes.last()?);
        (kind.column_with(ROUTE, "target", steps))
            .figure("route_hops", move |found| hops(found).map(|hops| hops as f64))
            .figure("route_length", length)
            .optional_remark(move |found| {
                let (route, length) =
                    (route(found)?, length(found).map(|it| format!(" and length {}", spell(it, false))));
                let Some(hops) = hops(found) else { return Some("no route".into()) };
                Some(format!(
                    "a route of {}{}, {}",
                    counted(hops, "hop"),
                    length.unwrap_or_default(),
                    route.names.join(" > ")
                ))
            })
            .note(move |found| route(found)?.why_none())
    }

    fn why_none(&self) -> Option<Message> {
        let ([], [source, target]) = (&self.nodes[..], &self.names[..]) else { return None };
        let reason = match self.is_blocked_by_direction {
            true => message!(" along the edges' direction; with {} one does", option("directed").is(false)),
            false => ": they are in different components".into(),
        };
        Some(message!("no route leads from {source} to {target}{}", reason))
    }
}
