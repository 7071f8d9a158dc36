//! What an app can read of a layout's picture.

use std::sync::Arc;

use bevy::prelude::*;

use super::overrides::Overrides;
use super::remaining::Remaining;
use super::resources::DrawResources;
use crate::Graph;
use crate::render::style::id_of;

/// On a layout that has an [`Appearance`](crate::render::Appearance): what the last frame showed of it.
#[derive(Component, Default)]
pub struct Drawn {
    pub(super) resources: Option<Arc<DrawResources>>,
    pub(super) remaining: Remaining,
    pub(super) overrides: Overrides,
}

impl Drawn {
    /// The graph that was drawn, which may be a few edits behind that of the graph's entity. There is none before the
    /// first picture.
    pub fn graph(&self) -> Option<&Graph> {
        self.resources.as_ref().map(|resources| &resources.positions.graph)
    }

    /// The colour of the node that has this index in [`graph`](Self::graph), before a highlight or its depth fades it.
    /// There is none for a hidden or removed node, nor for one so new that it is drawn in a stand-in.
    pub fn color(&self, node: u32) -> Option<Color> {
        let resources = self.resources.as_ref()?;
        let own = self.overrides.nodes.get(&id_of(&resources.positions.graph, node)?).copied().unwrap_or_default();
        let by_appearance = || {
            let [red, green, blue] = resources.colors[resources.from_styled.old(node)? as usize];
            Some(Color::srgb_u8(red, green, blue))
        };
        own.color.or_else(by_appearance).filter(|_| !own.hidden && self.remaining.contains(node))
    }
}

impl std::fmt::Debug for Drawn {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Drawn").field("graph", &self.graph()).finish_non_exhaustive()
    }
}
