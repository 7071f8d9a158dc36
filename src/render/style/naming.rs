//! Turns the indices that an app has given into ids, while the graph is still the one that the app saw.

use bevy::prelude::*;

use super::graph_styles::GraphStyles;
use super::highlight::{Highlight, HighlightNodes, HighlightPath, HighlightedId};
use crate::Graph;
use crate::schedule::{Failed, OnGraph};

/// It runs both before the engine, which may edit the graph, and after it.
pub(in crate::render) fn name_indices(
    (mut styles, mut highlights): (
        Query<(Entity, &OnGraph, &mut GraphStyles)>,
        Query<(&OnGraph, &mut Highlight, &mut HighlightedId)>,
    ),
    (mut sets, mut paths): (Query<(&OnGraph, &mut HighlightNodes)>, Query<(&OnGraph, &mut HighlightPath)>),
    graphs: Query<&Graph>,
    mut commands: Commands,
) {
    for (entity, on, mut styles) in &mut styles {
        if let Ok(Err(error)) = graphs.get(on.0).map(|graph| styles.bypass_change_detection().name_indices(graph)) {
            commands.trigger(Failed { entity, error });
        }
    }
    for (on, highlight, mut id) in &mut highlights {
        if let Ok(graph) = graphs.get(on.0) {
            id.follow(highlight, graph);
        }
    }
    let sets = sets.iter_mut().map(|(on, set)| (on, set.map_unchanged(|set| &mut set.0)));
    for (on, mut list) in sets.chain(paths.iter_mut().map(|(on, path)| (on, path.map_unchanged(|path| &mut path.0)))) {
        if let Ok(graph) = graphs.get(on.0) {
            list.bypass_change_detection().name_indices(graph);
        }
    }
}
