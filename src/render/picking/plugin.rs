//! The systems that pick and drag, in their order.

use bevy::picking::PickingSystems;
use bevy::prelude::*;

use super::backend::{repeat_early_presses, report_hits};
use super::drag::{Grips, NoDrag, drag_nodes, follow_pointer, grip_node};
use super::picked::{stop_picking, update_picked};
use super::spots::{Picking, ask_for_spots, receive_spots};
use crate::render::sets::{DrawStep, HostSchedule, HostSet, ReceiveReplies, RequestWork};

/// Finds nodes in what the [`DrawPlugin`](crate::render::DrawPlugin) has drawn: for each camera's [`Picking`], and for
/// the pointers of `bevy_picking` if the app has it. Those pointers also drag nodes.
pub struct NodePickingPlugin;

impl Plugin for NodePickingPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Picking>();
        // Both the engine and the app may have replaced a graph.
        app.add_systems(ReceiveReplies, (receive_spots, update_picked).chain().in_set(DrawStep::Pick));
        app.add_systems(RequestWork, (ask_for_spots, update_picked).chain().in_set(DrawStep::Pick));
        app.add_observer(stop_picking);

        app.add_systems(PreUpdate, report_hits.in_set(PickingSystems::Backend));
        app.add_systems(PreUpdate, repeat_early_presses.in_set(PickingSystems::PostHover));

        app.register_type::<NoDrag>().init_resource::<Grips>().add_observer(grip_node).add_observer(follow_pointer);
        if let Some(&HostSchedule(schedule)) = app.world().get_resource() {
            app.add_systems(schedule, drag_nodes.in_set(HostSet::BeforeEngine));
        }
    }
}
