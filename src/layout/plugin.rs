//! One iteration of a layout, as systems in [`EngineSet::Record`]. Each adds to the step of the jobs that have its
//! stage's component, in every phase that iterates forces.

use bevy_app::SubApp;
use bevy_ecs::prelude::*;

use super::stages::LayoutStage::*;
use super::stages::{
    attraction, centroids, exact, far_field, keys, movement, near_field, pyramid, ranges, resize, sort, speed,
    statistics, stress,
};
use super::steering;
use crate::schedule::{EngineSchedule, EngineSet};

#[derive(Resource)]
struct Installed;

/// The models share these systems, so only the first one to be added brings them.
pub(super) fn install(app: &mut SubApp) {
    if app.world().contains_resource::<Installed>() {
        return;
    }
    let stages = (Stats, Attract, Stress, Exact, Key, Sort, Ranges, Centroids, Pyramid, Far, Near, Speed, Move);
    let systems = (
        steering::steer_layouts.in_set(EngineSet::Record),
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
        speed::record_speed.in_set(Speed),             // K4
        movement::record_move.in_set(Move),            // K5
    );
    // The sets are in order too, for the systems that an app puts in them.
    app.configure_sets(EngineSchedule, stages.chain().in_set(EngineSet::Record));
    app.add_systems(EngineSchedule, systems.chain()).insert_resource(Installed);
}
