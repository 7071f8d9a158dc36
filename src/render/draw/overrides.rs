//! Works out which styles of single nodes and edges the device has yet to hear of.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use hashbrown::HashMap;

use super::tables::{EdgeChange, EdgeKey};
use crate::Graph;
use crate::graph::NodeId;
use crate::render::style::{EdgeStyle, GraphStyles, NodeStyle, StyleChanges, StyledEntities, id_of};

/// Where more nodes than this come and go at once, and more than have styles, it is quicker to start from the styles.
const MOST_FOLLOWED: usize = 4096;

/// The styles that the device has.
#[derive(Default)]
pub(super) struct Overrides {
    pub nodes: HashMap<NodeId, NodeStyle>,
    entity_edges: EntityHashMap<EdgeStyle>,
    /// The most that any style has asked for since all were last sent.
    pub largest_size: f32,
    pub widest: f32,
    pub has_translucent_nodes: bool,
}

/// Where styles come from, and which of them may have changed.
pub(super) struct StyleSources<'a> {
    /// The one that is drawn.
    pub graph: &'a Graph,
    pub by_id: &'a GraphStyles,
    pub entities: &'a StyledEntities<'a, 'a>,
    pub changed_nodes: &'a [Entity],
    pub changed_edges: &'a [Entity],
}

#[derive(Default)]
pub(super) struct Differences {
    /// Whether they are from no styles at all.
    pub is_complete: bool,
    pub nodes: Vec<(u32, NodeStyle)>,
    pub edges: Vec<(EdgeKey, EdgeChange)>,
}

impl StyleSources<'_> {
    /// Whether an edge is in the drawn graph, and does not vanish with a despawned node.
    fn has_visible_ends(&self, edge: Entity) -> bool {
        let is_alive = |&node: &u32| self.graph.entity(node).is_none_or(|entity| self.entities.node(entity).is_some());
        self.graph.edge_of(edge).is_some_and(|edge| self.graph.edges()[edge as usize].iter().all(is_alive))
    }
}

impl Overrides {
    /// `since` has the graph that was drawn and the changes by id, if both are known.
    pub(super) fn update(&mut self, sources: &StyleSources, since: Option<(&Graph, StyleChanges)>) -> Differences {
        let StyleSources { graph, by_id, entities, .. } = *sources;
        let mut differences = Differences::default();
        match since.and_then(|(old, changes)| Some((self.follow(old, graph)?, changes))) {
            Some((added, changes)) => {
                let by_entity = sources.changed_nodes.iter().filter_map(|&entity| graph.node_of(entity));
                let nodes = by_entity.chain(changes.nodes.iter().filter_map(|id| graph.node_of(id))).chain(added);
                self.visit_nodes(sources, nodes, &mut differences);
                self.visit_edges(sources, sources.changed_edges.iter().copied(), changes.edges, &mut differences);
            }
            None => {
                (*self, differences.is_complete) = (Self::default(), true);
                let by_entity = entities.nodes.candidates().filter_map(|entity| graph.node_of(entity));
                let nodes = by_entity.chain(by_id.nodes.keys().filter_map(|id| graph.node_of(id)));
                self.visit_nodes(sources, nodes, &mut differences);
                self.visit_edges(sources, entities.edges.candidates(), by_id.edges.keys().cloned(), &mut differences);
            }
        }
        differences
    }

    /// Forgets the nodes that have gone, and returns those that have come, if that is little work.
    fn follow(&mut self, old: &Graph, graph: &Graph) -> Option<Vec<u32>> {
        if std::ptr::eq(old, graph) {
            return Some(Vec::new());
        }
        let map = graph.shares_lineage(old).then(|| graph.nodes_from(old))?;
        if map.old_count() + map.new_count() - 2 * map.kept_count() > self.nodes.len().max(MOST_FOLLOWED) {
            return None;
        }
        map.removed().filter_map(|node| id_of(old, node)).for_each(|id| _ = self.nodes.remove(&id));
        Some(map.added().collect())
    }

    fn visit_nodes(&mut self, sources: &StyleSources, nodes: impl Iterator<Item = u32>, differences: &mut Differences) {
        let StyleSources { graph, by_id, entities, .. } = *sources;
        for (node, id) in nodes.filter_map(|node| Some((node, id_of(graph, node)?))) {
            // A despawned node vanishes before it has left the graph.
            let own = graph.entity(node).map_or(Some(default()), |entity| entities.node(entity));
            let own = own.unwrap_or(NodeStyle::default().hidden(true));
            let spelled =
                || graph.entity(node).filter(|_| !by_id.nodes.is_empty()).map(|it| NodeId::from(it.to_string()));
            let given = by_id.nodes.get(&id).or_else(|| by_id.nodes.get(&spelled()?));
            let style: NodeStyle = own.over(given.copied().unwrap_or_default());
            let old = if style == default() { self.nodes.remove(&id) } else { self.nodes.insert(id, style) };
            if old.unwrap_or_default() != style {
                self.largest_size = self.largest_size.max(style.size.unwrap_or(0.0));
                self.has_translucent_nodes |=
                    style.color.is_some_and(|color| color.alpha() < 1.0 || color.alpha().is_nan());
                differences.nodes.push((node, style));
            }
        }
    }

    fn visit_edges(
        &mut self,
        sources: &StyleSources,
        entities: impl Iterator<Item = Entity>,
        pairs: impl IntoIterator<Item = [NodeId; 2]>,
        differences: &mut Differences,
    ) {
        let mut push = |key, change| {
            if let EdgeChange::Set(EdgeStyle { width: Some(width), .. }) = change {
                self.widest = self.widest.max(width);
            }
            differences.edges.push((key, change));
        };
        for entity in entities {
            let change = match sources.entities.edge(entity) {
                None => {
                    let had_style = self.entity_edges.remove(&entity).map(|_| EdgeChange::Remove);
                    sources.has_visible_ends(entity).then_some(EdgeChange::Retire).or(had_style)
                }
                Some(style) if style == default() => self.entity_edges.remove(&entity).map(|_| EdgeChange::Remove),
                Some(style) => {
                    (self.entity_edges.insert(entity, style) != Some(style)).then_some(EdgeChange::Set(style))
                }
            };
            change.into_iter().for_each(|change| push(EdgeKey::Entity(entity), change));
        }
        for ends in pairs {
            let change = sources.by_id.edges.get(&ends).copied().map_or(EdgeChange::Remove, EdgeChange::Set);
            push(EdgeKey::Between(ends), change);
        }
    }
}
