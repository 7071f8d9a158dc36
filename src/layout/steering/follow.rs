//! Looks up the nodes of each [`Steering`]'s calls before its graph changes, so that an index keeps its meaning.

use bevy_ecs::prelude::*;

use super::requests::Steering;
use crate::Graph;
use crate::schedule::{Jobs, KnownGraph, OnGraph};

/// It runs before edits arrive in a frame, and again after.
pub(crate) fn follow_graphs(jobs: Query<(&mut Steering, Ref<OnGraph>)>, graphs: Query<Ref<Graph>>) {
    for (mut steering, on_graph) in jobs {
        if let Ok(graph) = graphs.get(on_graph.0)
            && (steering.is_changed() || on_graph.is_changed() || graph.is_changed())
        {
            steering.bypass_change_detection().follow(&graph);
        }
    }
}

/// Does the same when an app inserts a [`Graph`] or an [`OnGraph`]: with the one that goes, and with the new one.
pub(crate) fn follow_insertion<E: EntityEvent>(
    event: On<E, (Graph, OnGraph)>,
    graphs: Query<(&Graph, Option<&Jobs>)>,
    mut jobs: Query<(&mut Steering, &OnGraph)>,
) {
    let entity = event.event_target();
    let on_it = graphs.get(entity).ok().and_then(|(_, jobs)| jobs).into_iter().flat_map(RelationshipTarget::iter);
    for job in on_it.chain([entity]) {
        if let Ok((mut steering, on_graph)) = jobs.get_mut(job)
            && let Ok((graph, _)) = graphs.get(on_graph.0)
        {
            steering.follow(graph);
        }
    }
}

pub(crate) fn refuse_missing_nodes(jobs: Query<(&mut Steering, &OnGraph)>, graphs: Query<&KnownGraph>) {
    for (mut steering, on_graph) in jobs {
        if let Some(known) = graphs.get(on_graph.0).ok().filter(|_| steering.is_waiting_for_nodes()) {
            steering.refuse_overdue(known.version, known.promised);
        }
    }
}
