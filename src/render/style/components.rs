//! The style of one node and of one edge.

use bevy::prelude::*;

use crate::picture::{setters, within};

/// Overrides what the [`Appearance`](crate::render::Appearance) gives one node. It goes on the node's entity, or into a
/// layout's [`GraphStyles`](super::GraphStyles). A change shows in the next frame and restarts nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct NodeStyle {
    /// Its colour and opacity.
    pub color: Option<Color>,
    /// Its radius, from 0 to 16 times that of a typical node.
    pub size: Option<f32>,
    /// Hides it with its edges, and keeps it from being picked. It still takes part in the layout.
    pub hidden: bool,
}

/// Overrides what the [`Appearance`](crate::render::Appearance) gives one edge. It goes on the edge's entity, or into a
/// layout's [`GraphStyles`](super::GraphStyles). A styled edge is drawn in every frame, over the others.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct EdgeStyle {
    /// Its colour and opacity. The default runs from the colour of one end to that of the other.
    pub color: Option<Color>,
    /// Its width, from 0 to 32 logical pixels.
    pub width: Option<f32>,
    /// Hides it. It still takes part in the layout.
    pub hidden: bool,
}

impl NodeStyle {
    setters! {
        color: impl Into<Color> => Some(color.into()),
        size: f32 => Some(size),
        hidden: bool => hidden,
    }

    pub(super) fn validate(&self) -> crate::Result<()> {
        within("size", self.size, 0.0..=16.0)
    }

    /// This style, with what it leaves open taken from `under`.
    pub(in crate::render) fn over(self, under: Self) -> Self {
        Self { color: self.color.or(under.color), size: self.size.or(under.size), hidden: self.hidden || under.hidden }
    }
}

impl EdgeStyle {
    setters! {
        color: impl Into<Color> => Some(color.into()),
        width: f32 => Some(width),
        hidden: bool => hidden,
    }

    pub(super) fn validate(&self) -> crate::Result<()> {
        within("width", self.width, 0.0..=32.0)
    }
}
