//! The plugin group, and the set that holds the engine's run.

use bevy::prelude::*;
use springfield::prelude::*;
use springfield::render::{DrawPlugin, NodePickingPlugin, SceneAsset, SceneAssetPlugin};
use springfield::{SpringfieldPlugins, SpringfieldSet};

use crate::support::*;

#[test]
fn a_layout_is_drawn_without_picking_and_scenes() {
    let parts = SpringfieldPlugins::default().build().disable::<NodePickingPlugin>().disable::<SceneAssetPlugin>();
    let mut stage = Stage::with_parts(plugins(), parts);
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);
    let node = stage.node_on_screen(0);
    stage.entity(stage.camera).insert(Picking::At(node));
    // A screenshot comes back later than a pick would.
    stage.finished_picture(layout).assert_disc(COLORS[0], node);
    assert!(!stage.entity(layout).contains::<Picked>());
    assert!(!stage.app.world().contains_resource::<Assets<SceneAsset>>());
}

#[test]
fn nodes_are_followed_without_drawing() {
    let parts = SpringfieldPlugins(SpringfieldPlugin::default().in_schedule(Last)).build().disable::<DrawPlugin>();
    let mut stage = Stage::with_parts(plugins(), parts);
    let layout = stage.hold_painted_path();
    let follower = stage.spawn(AtNode { layout, node: 1 });
    stage.until(|stage| stage.get::<Transform>(follower).translation.xy() == POINTS[1].into());
    assert!(stage.screenshot().inked().is_empty() && stage.take_failures().is_empty());
}

#[derive(Resource)]
struct Held;

#[test]
fn a_condition_on_the_set_holds_jobs_back_and_cameras_go_on() {
    let mut stage = Stage::new();
    stage.app.configure_sets(PostUpdate, SpringfieldSet.run_if(not(resource_exists::<Held>)));
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);

    stage.app.insert_resource(Held);
    let graph = stage.get::<OnGraph>(layout).0;
    let job = stage.spawn((Degree::default(), OnGraph(graph)));
    // More pictures than may be in flight at once.
    for step in 1..8 {
        stage.entity(stage.camera).insert(Transform::from_xyz(step as f32, 0.0, 0.0));
        stage.finished_picture(layout).assert_disc(COLORS[3], stage.node_on_screen(3));
    }
    assert!(matches!(stage.get(job), Status::Waiting));
    stage.app.world_mut().remove_resource::<Held>();
    stage.until(|stage| matches!(stage.get(job), Status::Finished(_)));
}
