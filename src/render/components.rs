//! The small components that an app puts on layouts, cameras and other entities, and those that it gets back.

use bevy::prelude::*;

use crate::scene::Registry;

/// The kinds of job that scenes and appearances can name.
#[derive(Resource)]
pub(crate) struct JobRegistry(pub Registry);

/// A drawn layout has this while it is at rest and every camera shows it with its final style and all its edges.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FullyDrawn;
