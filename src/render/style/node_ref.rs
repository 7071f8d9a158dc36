//! The three ways to name a node.

use bevy::prelude::*;

/// A node by its index, its id or its entity. Callers pass one of those, and never name this type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeRef {
    Index(u32),
    Id(String),
    Entity(Entity),
}

impl From<u32> for NodeRef {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for NodeRef {
    fn from(id: &str) -> Self {
        Self::Id(id.to_owned())
    }
}

impl From<String> for NodeRef {
    fn from(id: String) -> Self {
        Self::Id(id)
    }
}

impl From<Entity> for NodeRef {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}
