//! Turns the changes of entity nodes and edges into [`GraphEdits`].

use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::cells::Cells;
use super::changes::Changes;
use super::components::{EdgeFrom, EdgeTo, EdgeWeight, EdgesFrom, EdgesTo, NodeOf, Nodes};
use crate::schedule::Failed;
use crate::{Error, Graph, GraphEdits};

/// What the graphs have been told. It is no component, since it is needed after an entity is despawned.
#[derive(Resource, Default)]
pub(super) struct Members {
    nodes: EntityHashMap<Node>,
    edges: EntityHashMap<Edge>,
    joins: u64,
}

struct Node {
    graph: Entity,
    /// Nodes join a new graph in the order in which they joined the old.
    order: u64,
    /// It has none while it waits for its graph.
    cells: Option<Cells>,
}

#[derive(Clone, Copy, PartialEq)]
struct Edge {
    graph: Entity,
    ends: [Entity; 2],
    weight: Option<f32>,
}

#[derive(SystemParam)]
pub(super) struct Editor<'w, 's> {
    members: ResMut<'w, Members>,
    graphs: Query<'w, 's, (Entity, &'static Graph, &'static mut GraphEdits, Option<&'static Nodes>)>,
    nodes: Query<'w, 's, (&'static NodeOf, Option<&'static Name>, Option<&'static Cells>)>,
    edges: Query<'w, 's, (&'static EdgeFrom, &'static EdgeTo, Option<&'static EdgeWeight>)>,
    edges_at: Query<'w, 's, AnyOf<(&'static EdgesFrom, &'static EdgesTo)>>,
    commands: Commands<'w, 's>,
}

/// All nodes come before all edges, so the order in which they were spawned does not matter.
pub(super) fn queue_edits(mut editor: Editor, mut changes: ResMut<Changes>) {
    let Changes { graphs, nodes, mut edges } = std::mem::take(&mut *changes);
    let mut due: EntityIndexSet = graphs.iter().flat_map(|&graph| editor.take_up(graph)).collect();
    due.extend(nodes);
    if !due.is_empty() {
        editor.precede_own_edits(&due);
    }
    due.into_iter().for_each(|node| editor.update_node(node, &mut edges));
    edges.into_iter().for_each(|edge| editor.update_edge(edge, &graphs));
}

impl Editor<'_, '_> {
    /// Clears a graph that the app has inserted of entities that have left, and returns the nodes that must join it.
    fn take_up(&mut self, entity: Entity) -> Vec<Entity> {
        let Ok((_, graph, mut edits, Some(nodes))) = self.graphs.get_mut(entity) else { return Vec::new() };
        let Members { nodes: known_nodes, edges: known_edges, .. } = &mut *self.members;
        // What is still queued was meant for the old graph.
        edits.add_entities_before_use(|_| true);
        let is_node = |node: &Entity| self.nodes.get(*node).is_ok_and(|(node_of, ..)| node_of.0 == entity);
        for node in graph.node_entities().filter(|node| !is_node(node)) {
            remove_node(&mut edits, node);
        }
        for edge in graph.edge_entities().filter(|edge| known_edges.get(edge).is_none_or(|it| it.graph != entity)) {
            edits.remove_entity_edge(edge);
        }
        let mut waiting = Vec::new();
        for node in nodes.iter() {
            if let Some(known) = known_nodes.get_mut(&node).filter(|known| known.graph == entity) {
                known.cells = None;
                waiting.push((known.order, node));
            }
        }
        waiting.sort_unstable();
        waiting.into_iter().map(|(_, node)| node).collect()
    }

    /// An app can name an entity in edits of its own as soon as it has spawned it.
    fn precede_own_edits(&mut self, due: &EntityIndexSet) {
        for (graph, _, mut edits, _) in self.graphs.iter_mut().filter(|(_, _, edits, _)| !edits.is_empty()) {
            let joins =
                |node| due.contains(&node) && self.nodes.get(node).is_ok_and(|(node_of, ..)| node_of.0 == graph);
            edits.add_entities_before_use(joins);
        }
    }

    /// Adds the node's edges to `edges` if it joins or leaves.
    fn update_node(&mut self, entity: Entity, edges: &mut EntityIndexSet) {
        let mut note_edges = || {
            let (from, to) = self.edges_at.get(entity).unwrap_or_default();
            edges.extend(from.into_iter().flat_map(EdgesFrom::iter).chain(to.into_iter().flat_map(EdgesTo::iter)));
        };
        let (Members { nodes, joins, .. }, now) = (&mut *self.members, self.nodes.get(entity).ok());
        let old_graph = nodes.get(&entity).map(|old| old.graph);
        if let Some(old_graph) = old_graph.filter(|&old| now.is_none_or(|(node_of, ..)| node_of.0 != old)) {
            nodes.remove(&entity);
            if let Ok((_, _, mut edits, _)) = self.graphs.get_mut(old_graph) {
                remove_node(&mut edits, entity);
            }
            note_edges();
        }
        let Some((&NodeOf(graph), name, cells)) = now else { return };
        let known = nodes.entry(entity).or_insert_with(|| {
            *joins += 1;
            Node { graph, order: *joins, cells: None }
        });
        let Ok((_, _, mut edits, _)) = self.graphs.get_mut(graph) else {
            if old_graph != Some(graph) {
                let reason = format!("{entity} is a `NodeOf` {graph}, which has no `Graph`; insert one, even if empty");
                self.commands.trigger(Failed { entity, error: Error::NotLoaded(reason) });
            }
            return;
        };
        let old_cells = known.cells.take().unwrap_or_else(|| {
            edits.add_node(entity);
            note_edges();
            Cells::default()
        });
        for (column, cell) in
            known.cells.insert(cells.cloned().unwrap_or_default().labelled(name)).changes_from(&old_cells)
        {
            edits.set_cell(entity, column, cell);
        }
    }

    fn update_edge(&mut self, entity: Entity, replaced: &EntityIndexSet) {
        let mut old = self.members.edges.remove(&entity);
        let new = self.edge_now(entity, old);
        let is_kept = |old: &Edge| {
            let is_in_graph = || self.graphs.get(old.graph).is_ok_and(|(_, graph, ..)| old.is_in(graph, entity));
            new.is_some_and(|new| (new.graph, new.ends) == (old.graph, old.ends))
                && (!replaced.contains(&old.graph) || is_in_graph())
        };
        if let Some(gone) = old.take_if(|old| !is_kept(old))
            && let Ok((_, _, mut edits, _)) = self.graphs.get_mut(gone.graph)
        {
            edits.remove_entity_edge(entity);
        }
        let Some(new @ Edge { graph, ends: [from, to], weight }) = new else { return };
        let Ok((_, _, mut edits, _)) = self.graphs.get_mut(graph) else { return };
        match old {
            None => _ = edits.add_entity_edge(entity, from, to, weight.map(f64::from)),
            Some(old) if old != new => _ = edits.set_entity_edge_weight(entity, weight.map_or(1.0, f64::from)),
            Some(_) => {}
        }
        self.members.edges.insert(entity, new);
    }

    /// The edge that an entity is, if both its ends have joined one graph.
    fn edge_now(&mut self, entity: Entity, old: Option<Edge>) -> Option<Edge> {
        let (&EdgeFrom(from), &EdgeTo(to), weight) = self.edges.get(entity).ok()?;
        let graph_of = |end| self.members.nodes.get(&end).filter(|node| node.cells.is_some()).map(|node| node.graph);
        let (graph, other, mut weight) = (graph_of(from)?, graph_of(to)?, weight.map(|weight| weight.0));
        let mut refuse = |what, reason| self.commands.trigger(Failed { entity, error: Error::invalid(what, reason) });
        if graph != other {
            refuse("edge", format!("{from} is a node of the graph {graph}, but {to} is a node of another, {other}"));
            return None;
        }
        if let Some(bad) = weight.filter(|weight| !weight.is_finite()) {
            refuse("EdgeWeight", format!("it must be finite, and that of the edge from {from} to {to} is {bad}"));
            weight = old.and_then(|old| old.weight);
        }
        Some(Edge { graph, ends: [from, to], weight })
    }
}

impl Edge {
    /// A graph that was made from the old one has its edges already, and adding them again would restart more.
    fn is_in(&self, graph: &Graph, entity: Entity) -> bool {
        graph.edge_of(entity).is_some_and(|edge| {
            let weight = graph.weights().map_or(1.0, |weights| weights[edge as usize]);
            graph.edges()[edge as usize].map(|end| graph.entity(end)) == self.ends.map(Some)
                && weight == self.weight.unwrap_or(1.0)
        })
    }
}

/// The graph may have lost the node already, which must not be an error.
fn remove_node(edits: &mut GraphEdits, node: Entity) {
    edits.add_node(node).remove_node(node);
}
