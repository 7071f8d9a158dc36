//! Where the systems of this module run in the engine's frame.

use bevy_app::App;
use bevy_ecs::prelude::*;

use super::{at_node, changes, leaders, members, reader, transforms};
use crate::schedule::{EngineSchedule, EngineSet};

pub(crate) fn plugin(app: &mut App) {
    let follow = (
        (reader::measure_frame, leaders::choose_leaders, at_node::redirect_followers),
        reader::attach_readers,
        reader::receive_positions,
        transforms::fit_layouts,
        transforms::aim_followers,
        transforms::move_followers,
    );
    let systems = (
        // Once the device has been polled, and before the jobs take this frame's changes.
        follow.chain().after(EngineSet::Receive).before(EngineSet::Edit),
        (changes::note_changed_values, members::queue_edits).chain().in_set(EngineSet::Edit),
        (at_node::renumber_followers, reader::request_positions).chain().in_set(EngineSet::Read),
    );
    app.add_systems(EngineSchedule, systems);
    app.init_resource::<members::Members>().init_resource::<leaders::Leaders>().init_resource::<reader::FrameTime>();
    app.add_observer(transforms::stop_following);
    changes::observe(app.world_mut());
    #[cfg(feature = "render")]
    {
        use super::{AtNode, EdgeFrom, EdgeTo, EdgeWeight, Fit, FollowLayout, NodeOf};
        app.register_type::<(AtNode, EdgeFrom, EdgeTo, EdgeWeight, Fit, FollowLayout, NodeOf)>();
    }
}
