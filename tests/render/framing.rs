//! Cameras that keep several layouts in view, or one that keeps changing.

use bevy::prelude::*;
use springfield::prelude::*;

use crate::support::*;

#[test]
fn a_camera_frames_several_layouts_each_under_its_transform() {
    let mut stage = Stage::new();
    let places = [
        Transform::from_xyz(-900.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(0.8)).with_scale(Vec3::splat(3.0)),
        Transform::from_xyz(500.0, 300.0, 200.0),
    ];
    let layouts = places.map(|place| stage.hold(painted_path(), POINTS.as_flattened(), (Appearance::default(), place)));
    let gone = stage.spawn(());
    for is_3d in [false, true] {
        if is_3d {
            stage.use_camera((Camera3d::default(), Transform::from_rotation(Quat::from_rotation_y(0.4))));
        }
        stage.entity(stage.camera).insert(KeepAllInView(vec![layouts[0], gone, layouts[1]]));
        layouts.into_iter().for_each(|layout| stage.ready(layout));
        let nodes =
            places.iter().flat_map(|place| POINTS.map(|point| place.transform_point(Vec2::from(point).extend(0.0))));
        let span = nodes.fold(Rect::EMPTY, |span, node| span.union_point(stage.on_screen(node)));
        assert!(span.min.min_element() > 0.0 && span.max.cmplt(SIZE.as_vec2()).all(), "{span:?}");
        assert!(span.width() > if is_3d { 0.6 } else { 0.8 } * SIZE.x as f32, "{span:?}");
    }
}

#[test]
fn under_edits_a_camera_moves_only_when_the_layout_has_outgrown_its_view() {
    let mut stage = Stage::new();
    let layout = stage.hold_crowd(100, Appearance::default());
    stage.entity(stage.camera).insert(KeepInView(layout));
    stage.ready(layout);
    stage.entity(layout).remove::<Inputs>().insert(Steering::default());
    stage.ready(layout);
    let before = stage.node_on_screen(0);
    // The row at the top gets shorter, node by node.
    for node in 4..9 {
        stage.edits(layout).remove_node(node);
        stage.until(|stage| stage.graph_of(layout).node_count() == 103 - node);
    }
    stage.ready(layout);
    assert!(stage.node_on_screen(0).distance(before) < 0.1);

    stage.entity(layout).get_mut::<Steering>().unwrap().move_to(0, vec2(-100.0, -200.0));
    stage.until(|stage| stage.on_screen(vec3(-100.0, -200.0, 0.0)).y < SIZE.y as f32);
}
