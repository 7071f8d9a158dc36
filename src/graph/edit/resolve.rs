//! Follows a queue of edits in order, and notes their net effect by index.
//!
//! Nothing moves yet: nodes and edges keep their old indices, and each addition takes the next one after them.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::Entity;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::columns::CellChanges;
use super::queue::{EdgeEdit, EdgeName, Edit, GraphEdits};
use crate::graph::node_id::Key;
use crate::graph::{Graph, NodeId, check_count};
use crate::{Error, Result};

const EDGES_PER_TASK: usize = 1 << 15;

pub(super) struct AddedEdge {
    pub ends: [u32; 2],
    pub entity: Option<Key<'static>>,
}

pub(super) struct Changes<'a> {
    graph: &'a Graph,
    pub added_nodes: Vec<&'a Key<'static>>,
    pub removed_nodes: BTreeSet<u32>,
    pub added_edges: Vec<AddedEdge>,
    /// Without those that go with an end.
    removed_edges: BTreeSet<u32>,
    pub weights: BTreeMap<u32, f64>,
    pub node_cells: CellChanges<'a>,
    pub edge_cells: CellChanges<'a>,
    node_of_added: HashMap<Key<'a>, u32>,
    edge_of_added: HashMap<Entity, u32>,
    /// In rising order, the old edges at the nodes that are removed or whose edges are named.
    nearby_edges: Vec<u32>,
    /// The added and the nearby edges by their ends, if any edit names an edge in that way.
    edges_between: Option<HashMap<[u32; 2], Vec<u32>>>,
}

impl<'a> Changes<'a> {
    /// Also gives the error of each edit that was refused.
    pub(super) fn resolve(graph: &'a Graph, edits: &'a GraphEdits) -> (Self, Vec<Error>) {
        let mut changes = Self {
            graph,
            added_nodes: Vec::new(),
            removed_nodes: BTreeSet::new(),
            added_edges: Vec::new(),
            removed_edges: BTreeSet::new(),
            weights: BTreeMap::new(),
            node_cells: CellChanges::new(&graph.columns),
            edge_cells: CellChanges::new(&graph.edge_columns),
            node_of_added: HashMap::new(),
            edge_of_added: HashMap::new(),
            nearby_edges: Vec::new(),
            edges_between: None,
        };
        changes.find_old_edges(edits);
        let errors = edits.0.iter().filter_map(|edit| changes.note(edit).err()).collect();
        (changes, errors)
    }

    /// The edges that are gone, old and added, in rising order.
    pub(super) fn all_removed_edges(&self) -> Vec<u32> {
        let added = self.graph.edge_count() as u32..self.next_edge();
        let mut edges: Vec<u32> = self.nearby_edges.iter().copied().chain(added).collect();
        edges.retain(|&edge| self.has_lost_an_end(edge));
        edges.extend(&self.removed_edges);
        edges.sort();
        edges.dedup();
        edges
    }

    /// Searches the edges once, for all the edits.
    fn find_old_edges(&mut self, edits: &GraphEdits) {
        let (graph, mut nodes) = (self.graph, Vec::new());
        let mut between: Option<HashMap<[u32; 2], Vec<u32>>> = None;
        for edit in &edits.0 {
            match edit {
                Edit::RemoveNode(id) => nodes.extend(graph.find(&id.0)),
                Edit::Edge(EdgeName::Ends(ends), _) => {
                    let between = between.get_or_insert_default();
                    if let [Some(source), Some(target)] = ends.each_ref().map(|id| graph.find(&id.0)) {
                        nodes.push(source);
                        between.insert(self.pair([source, target]), Vec::new());
                    }
                }
                _ => {}
            }
        }
        self.nearby_edges = graph.edges_at(&nodes);
        if let Some(between) = &mut between {
            for &edge in &self.nearby_edges {
                between.get_mut(&self.pair(graph.edges[edge as usize])).into_iter().for_each(|edges| edges.push(edge));
            }
        }
        self.edges_between = between;
    }

    fn note(&mut self, edit: &'a Edit) -> Result<()> {
        match edit {
            Edit::AddNode(id) => self.add_node(id)?,
            Edit::RemoveNode(id) => _ = self.removed_nodes.insert(self.require_node("remove_node", id)?),
            Edit::SetCell(id, column, cell) => {
                let node = self.require_node("set_cell", id)?;
                self.node_cells.set("set_cell", column, node, cell)?;
            }
            Edit::AddEdge { ends, weight, entity } => self.add_edge(ends, *weight, *entity)?,
            Edit::Edge(name, edit) => self.edit_edge(name, edit)?,
        }
        Ok(())
    }

    fn add_node(&mut self, id: &'a NodeId) -> Result<()> {
        if self.node(&id.0).is_some() {
            return Ok(());
        }
        if matches!(id.0, Key::Entity(_)) && self.node(&Key::of_text(id.to_string())).is_some() {
            return Err(Error::invalid("add_node", format!("another node has the id of the entity {id}")));
        }
        let node = self.graph.node_count + self.added_nodes.len();
        check_count("the number of nodes", node as u64 + 1)?;
        self.node_of_added.insert(id.0.clone(), node as u32);
        self.added_nodes.push(&id.0);
        Ok(())
    }

    fn add_edge(&mut self, ids: &[NodeId; 2], weight: Option<f64>, entity: Option<Entity>) -> Result<()> {
        let ends = [self.require_node("add_edge", &ids[0])?, self.require_node("add_edge", &ids[1])?];
        let (edge, pair) = (self.next_edge(), self.pair(ends));
        check_count("the number of edges", u64::from(edge) + 1)?;
        if let Some(weight) = weight {
            check_weight("add_edge", weight, || describe_ends(ids))?;
            self.weights.insert(edge, weight);
        }
        if let Some(entity) = entity {
            self.removed_edges.extend(self.edge_of(entity));
            self.edge_of_added.insert(entity, edge);
        }
        if let Some(between) = &mut self.edges_between {
            between.entry(pair).or_default().push(edge);
        }
        self.added_edges.push(AddedEdge { ends, entity: entity.map(Key::Entity) });
        Ok(())
    }

    fn edit_edge(&mut self, name: &EdgeName, edit: &'a EdgeEdit) -> Result<()> {
        let action = match edit {
            EdgeEdit::Remove => "remove_edge",
            EdgeEdit::SetWeight(_) => "set_weight",
            EdgeEdit::SetCell(..) => "set_edge_cell",
        };
        let edge = match name {
            EdgeName::Ends(ids) => Some(self.require_edge(action, ids)?),
            EdgeName::Entity(entity) => self.edge_of(*entity),
        };
        let Some(edge) = edge else { return Ok(()) };
        match edit {
            EdgeEdit::Remove => _ = self.removed_edges.insert(edge),
            EdgeEdit::SetWeight(weight) => {
                check_weight(action, *weight, || match name {
                    EdgeName::Ends(ids) => describe_ends(ids),
                    EdgeName::Entity(entity) => format!("edge of the entity {entity}"),
                })?;
                self.weights.insert(edge, *weight);
            }
            EdgeEdit::SetCell(column, cell) => self.edge_cells.set(action, column, edge, cell)?,
        }
        Ok(())
    }

    fn node(&self, key: &Key) -> Option<u32> {
        let is_there = |node: &u32| !self.removed_nodes.contains(node);
        let added = |key: &Key| {
            let nodes: &HashMap<Key, u32> = &self.node_of_added;
            nodes.get(key).copied().filter(is_there)
        };
        added(key).or_else(|| self.graph.find(key).filter(is_there)).or_else(|| added(&key.spelled_entity()?))
    }

    fn require_node(&self, action: &str, id: &NodeId) -> Result<u32> {
        let missing = || Error::invalid(action, format!("the graph has no node with the id {:?}", id.to_string()));
        self.node(&id.0).ok_or_else(missing)
    }

    fn require_edge(&self, action: &str, ids: &[NodeId; 2]) -> Result<u32> {
        let pair = self.pair([self.require_node(action, &ids[0])?, self.require_node(action, &ids[1])?]);
        let edges = self.edges_between.as_ref().and_then(|between| between.get(&pair));
        (edges.into_iter().flatten().copied().rfind(|edge| !self.removed_edges.contains(edge)))
            .ok_or_else(|| Error::invalid(action, format!("the graph has no {}", describe_ends(ids))))
    }

    fn edge_of(&self, entity: Entity) -> Option<u32> {
        let edge = self.edge_of_added.get(&entity).copied().or_else(|| self.graph.edge_of(entity))?;
        (!self.removed_edges.contains(&edge) && !self.has_lost_an_end(edge)).then_some(edge)
    }

    fn has_lost_an_end(&self, edge: u32) -> bool {
        let old = self.graph.edges.get(edge as usize).copied();
        let ends = old.unwrap_or_else(|| self.added_edges[edge as usize - self.graph.edge_count()].ends);
        ends.iter().any(|node| self.removed_nodes.contains(node))
    }

    fn next_edge(&self) -> u32 {
        (self.graph.edge_count() + self.added_edges.len()) as u32
    }

    fn pair(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        if self.graph.directed { [a, b] } else { [a.min(b), a.max(b)] }
    }
}

impl Graph {
    /// The edges that have an end among `nodes`, in rising order.
    pub(crate) fn edges_at(&self, nodes: &[u32]) -> Vec<u32> {
        if nodes.is_empty() {
            return Vec::new();
        }
        // A bit for each node stays in a core's cache.
        let mut marks = vec![0u64; self.node_count.div_ceil(64)];
        nodes.iter().for_each(|&node| marks[node as usize / 64] |= 1 << (node % 64));
        let search = |(task, edges): (usize, &[[u32; 2]])| {
            let (marks, mut found) = (&marks[..], Vec::new());
            let mark = |node: u32| marks[node as usize / 64] >> (node % 64);
            for (edge, &[source, target]) in edges.iter().enumerate() {
                if (mark(source) | mark(target)) & 1 != 0 {
                    found.push((task * EDGES_PER_TASK + edge) as u32);
                }
            }
            found
        };
        self.edges.par_chunks(EDGES_PER_TASK).enumerate().flat_map_iter(search).collect()
    }
}

fn describe_ends([source, target]: &[NodeId; 2]) -> String {
    format!("edge from {:?} to {:?}", source.to_string(), target.to_string())
}

fn check_weight(action: &str, weight: f64, edge: impl FnOnce() -> String) -> Result<()> {
    if (weight as f32).is_finite() {
        return Ok(());
    }
    Err(Error::invalid(
        action,
        format!("the {} has weight {weight:?}, which is not finite in single precision", edge()),
    ))
}
