//! The styles that nodes and edges have as entities.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::components::{EdgeStyle, NodeStyle};
use crate::entities::{EdgeFrom, NodeOf};
use crate::schedule::Failed;

/// The entities whose styles may have changed since the system last ran.
#[derive(SystemParam)]
pub(in crate::render) struct ChangedEntities<'w, 's, Style: Component, Member: Component> {
    styled: Query<'w, 's, Entity, Changed<Style>>,
    shown: Query<'w, 's, Entity, (With<Member>, With<Visibility>, Or<(Changed<Visibility>, Changed<Member>)>)>,
    unstyled: RemovedComponents<'w, 's, Style>,
    without_visibility: RemovedComponents<'w, 's, Visibility>,
    left: RemovedComponents<'w, 's, Member>,
}

/// The styles that entities have now.
#[derive(SystemParam)]
pub(in crate::render) struct EntityStyles<'w, 's, Style: Component, Member: Component> {
    all: Query<'w, 's, (Option<&'static Style>, Option<&'static Visibility>, Has<Member>), Allow<Disabled>>,
    candidates: Query<'w, 's, Entity, Or<(With<Style>, (With<Member>, With<Visibility>))>>,
}

/// All that entities say about styles.
#[derive(SystemParam)]
pub(in crate::render) struct StyledEntities<'w, 's> {
    pub nodes: EntityStyles<'w, 's, NodeStyle, NodeOf>,
    pub edges: EntityStyles<'w, 's, EdgeStyle, EdgeFrom>,
}

impl<Style: Component, Member: Component> ChangedEntities<'_, '_, Style, Member> {
    pub(in crate::render) fn take(&mut self) -> Vec<Entity> {
        let removed = self.unstyled.read().chain(self.without_visibility.read()).chain(self.left.read());
        self.styled.iter().chain(&self.shown).chain(removed).collect()
    }
}

impl<Style: Component + Copy + Default, Member: Component> EntityStyles<'_, '_, Style, Member> {
    /// An entity's style and whether its `Visibility` hides it. None once it is despawned.
    fn get(&self, entity: Entity) -> Option<(Style, bool)> {
        let (style, visibility, is_member) = self.all.get(entity).ok()?;
        Some((style.copied().unwrap_or_default(), is_member && visibility == Some(&Visibility::Hidden)))
    }

    /// All that may have a style.
    pub(in crate::render) fn candidates(&self) -> impl Iterator<Item = Entity> {
        self.candidates.iter()
    }
}

impl StyledEntities<'_, '_> {
    /// A size that is out of range counts as none.
    pub(in crate::render) fn node(&self, entity: Entity) -> Option<NodeStyle> {
        let (style, is_hidden) = self.nodes.get(entity)?;
        let size = style.size.filter(|_| style.validate().is_ok());
        Some(NodeStyle { size, hidden: style.hidden || is_hidden, ..style })
    }

    /// As [`node`](Self::node).
    pub(in crate::render) fn edge(&self, entity: Entity) -> Option<EdgeStyle> {
        let (style, is_hidden) = self.edges.get(entity)?;
        let width = style.width.filter(|_| style.validate().is_ok());
        Some(EdgeStyle { width, hidden: style.hidden || is_hidden, ..style })
    }
}

pub(in crate::render) fn report_bad_styles(
    nodes: Query<(Entity, &NodeStyle), Changed<NodeStyle>>,
    edges: Query<(Entity, &EdgeStyle), Changed<EdgeStyle>>,
    mut commands: Commands,
) {
    let nodes = nodes.iter().map(|(entity, style)| (entity, style.validate()));
    for (entity, outcome) in nodes.chain(edges.iter().map(|(entity, style)| (entity, style.validate()))) {
        outcome.unwrap_or_else(|error| commands.trigger(Failed { entity, error }));
    }
}
