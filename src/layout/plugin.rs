//! One iteration of a layout, as systems in [`EngineSet::Record`]. Each adds to the step of the jobs that have its
//! stage's component, in every phase that iterates forces.

use bevy_app::SubApp;
use bevy_ecs::prelude::*;

use super::models::LayoutOptions;
use super::stages::LayoutStage::*;
use super::stages::{
    attraction, balance, centroids, exact, far_field, keys, movement, near_field, packing, pyramid, ranges, resize,
    sort, speed, statistics, stress,
};
use super::steering::{anchoring, follow, send};
use super::tuning::{AdjustOptions, adjust_options};
use crate::schedule::{EngineSchedule, EngineSet};

#[derive(Resource)]
struct Installed;

pub(super) fn install<A: LayoutOptions>(app: &mut SubApp) {
    app.add_systems(EngineSchedule, adjust_options::<A>.in_set(AdjustOptions));
    // The models share the other systems, so only the first one to be added brings them.
    if app.world().contains_resource::<Installed>() {
        return;
    }
    let stages = (Stats, Attract, Stress, Exact, Key, Sort, Ranges, Centroids, Pyramid, Far, Near, Speed, Move);
    let steering = (follow::follow_graphs, follow::refuse_missing_nodes, anchoring::bind_anchors, send::steer_layouts);
    let systems = (
        steering.chain().in_set(EngineSet::Record).after(AdjustOptions),
        resize::record_resize.in_set(EngineSet::Record).before(Stats),
        statistics::record_statistics.in_set(Stats),   // K1
        attraction::record_attraction.in_set(Attract), // K2
        stress::record_stress.in_set(Stress),          // K6
        exact::record_exact_repulsion.in_set(Exact),   // K3
        keys::record_keys.in_set(Key),                 // G1
        sort::record_sort.in_set(Sort),                // G2
        ranges::record_ranges.in_set(Ranges),          // G3
        centroids::record_centroids.in_set(Centroids), // G4
        pyramid::record_pyramid.in_set(Pyramid),       // G5
        far_field::record_far_field.in_set(Far),       // G6
        near_field::record_near_field.in_set(Near),    // G7
        balance::record_balance.in_set(Speed),
        anchoring::record_anchor_pull.in_set(Speed),
        speed::record_speed.in_set(Speed), // K4
        packing::record_packing.in_set(Move),
        movement::record_move.in_set(Move), // K5
        anchoring::record_anchor_snap.in_set(Move),
    );
    // The sets are in order too, for the systems that an app puts in them.
    app.configure_sets(EngineSchedule, stages.chain().in_set(EngineSet::Record));
    app.configure_sets(EngineSchedule, AdjustOptions.in_set(EngineSet::Record));
    app.add_systems(EngineSchedule, follow::follow_graphs.before(EngineSet::Receive));
    app.world_mut().add_observer(follow::follow_insertion::<Discard>);
    app.world_mut().add_observer(follow::follow_insertion::<Insert>);
    app.add_systems(EngineSchedule, systems.chain()).insert_resource(Installed);
}
