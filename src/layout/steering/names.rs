//! The forms in which a program names a node and a position.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3};

use crate::Graph;
use crate::graph::NodeId;

/// A node for [`Steering`](super::Steering): its index as a `u32`, its id as text or a [`NodeId`], or its [`Entity`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeRef {
    /// An index in the [`Graph`] that the graph's entity has at the time of the call.
    Index(u32),
    /// An id or an entity.
    Id(NodeId),
}

impl NodeRef {
    pub(super) fn index_in(&self, graph: &Graph) -> Option<u32> {
        match self {
            Self::Index(index) => Some(*index).filter(|&index| (index as usize) < graph.node_count()),
            Self::Id(id) => graph.node_of(id),
        }
    }
}

impl From<u32> for NodeRef {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

macro_rules! from_id {
    ($($source:ty),*) => {$(
        impl From<$source> for NodeRef {
            fn from(id: $source) -> Self {
                Self::Id(id.into())
            }
        }
    )*};
}

from_id!(&str, String, &String, NodeId, &NodeId, Entity);

/// A position: a [`Vec2`], a [`Vec3`], or a reference to an array, a slice or a `Vec`.
pub trait Coordinates {
    /// One for each dimension.
    fn coordinates(&self) -> &[f32];
}

impl Coordinates for Vec2 {
    fn coordinates(&self) -> &[f32] {
        self.as_ref()
    }
}

impl Coordinates for Vec3 {
    fn coordinates(&self) -> &[f32] {
        self.as_ref()
    }
}

impl<T: AsRef<[f32]> + ?Sized> Coordinates for &T {
    fn coordinates(&self) -> &[f32] {
        T::as_ref(self)
    }
}
