//! The mark of a layout that a pointer is holding.

use bevy_ecs::prelude::*;

/// While a node is dragged, whatever frames its layout holds still, or the node would run from the pointer.
#[derive(Component)]
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(crate) struct Dragged;
