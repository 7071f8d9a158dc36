//! Dragging nodes, and framing that leaves a drag alone.

use bevy::picking::PickingSystems;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::pointer::PointerAction;
use bevy::prelude::*;
use springfield::prelude::*;

use crate::pointers::*;
use crate::support::*;

fn is_pinned(stage: &Stage, layout: Entity, node: Entity) -> bool {
    stage.app.world().get::<Steering>(layout).is_some_and(|steering| steering.is_pinned(node))
}

fn on_screen(stage: &Stage, entity: Entity) -> Vec2 {
    stage.on_screen(stage.get::<GlobalTransform>(entity).translation())
}

#[track_caller]
fn wait_at(stage: &mut Stage, entity: Entity, place: Vec2) {
    stage.until(|stage| on_screen(stage, entity).distance(place) < 0.05);
}

#[test]
fn a_node_follows_the_pointer_under_any_transform_and_camera() {
    let turned = Transform::from_xyz(10.0, -5.0, 0.0).with_scale(Vec3::splat(0.7));
    let mut stage = Stage::new();
    for (dim, rotation) in
        [(2, Quat::from_rotation_z(0.6)), (2, Quat::from_rotation_x(-0.7)), (3, Quat::from_rotation_y(0.5))]
    {
        let positions: Vec<_> = POINTS.iter().flat_map(|&[x, y]| [x, y, 0.3 * x].into_iter().take(dim)).collect();
        let layout = stage.hold(painted_path(), &positions, (Appearance::default(), turned.with_rotation(rotation)));
        let follower = stage.spawn((AtNode { layout, node: 2 }, ChildOf(layout)));
        stage.until(|stage| stage.entity(follower).contains::<Placed>());
        stage.ready(layout);
        let (start, off_center, way) = (on_screen(&stage, follower), vec2(3.0, -2.0), vec2(-50.0, 30.0));
        let mut finger = Finger::new(&mut stage, 1, start + off_center);
        finger.act(&mut stage, PRESS);
        finger.go(&mut stage, start + off_center + way);
        // The offset is kept in the world, where perspective changes its length on the screen.
        stage.until(|stage| on_screen(stage, follower).distance(start + way) < 1.5);
        assert!(stage.get::<Steering>(layout).is_pinned(2));
        finger.act(&mut stage, RELEASE);
        assert!(!stage.get::<Steering>(layout).is_pinned(2));

        [layout, finger.entity].into_iter().for_each(|entity| stage.entity(entity).despawn());
        stage.use_camera((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 300.0)));
    }
}

#[test]
fn a_drag_keeps_its_node_while_others_come_and_go_and_the_camera_holds_still() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(Appearance::default());
    let graph = stage.get::<OnGraph>(layout).0;
    stage.entity(stage.camera).insert(KeepInView(layout));
    stage.ready(layout);
    let start = on_screen(&stage, nodes[3]);
    let mut finger = Finger::new(&mut stage, 1, start);
    finger.act(&mut stage, PRESS);
    finger.go(&mut stage, start + 5.0);
    let camera = (*stage.get::<Transform>(stage.camera), stage.get::<Camera>(stage.camera).clip_from_view());
    stage.entity(layout).remove::<Paused>();
    let mut others = std::collections::VecDeque::from([nodes[0], nodes[1], nodes[2]]);
    for step in 1..=20 {
        stage.entity(others.pop_front().unwrap()).despawn();
        others.push_back(stage.spawn(NodeOf(graph)));
        stage.spawn(edge(others[2], nodes[3]));
        finger.go(&mut stage, start + vec2(-2.0, 1.0) * step as f32);
    }
    wait_at(&mut stage, nodes[3], start + vec2(-40.0, 20.0));
    assert_eq!((*stage.get::<Transform>(stage.camera), stage.get::<Camera>(stage.camera).clip_from_view()), camera);
    assert!(others.iter().all(|&other| !is_pinned(&stage, layout, other)));

    // With the node gone, the drag is over and framing goes on.
    stage.entity(nodes[3]).despawn();
    finger.go(&mut stage, start);
    stage.until(|stage| *stage.get::<Transform>(stage.camera) != camera.0);
    finger.act(&mut stage, RELEASE);
    assert!(stage.entity(layout).get_mut::<Steering>().unwrap().take_refusal().is_none());
    assert!(stage.take_failures().is_empty());
}

#[test]
fn earlier_pins_stay_and_every_end_of_a_drag_lets_go() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(Appearance::default());
    stage.entity(layout).insert(Steering::default()).get_mut::<Steering>().unwrap().pin(nodes[0]);
    stage.entity(nodes[3]).insert(NoDrag);
    let fingers = [0, 1, 2, 3].map(|node| {
        let start = stage.node_on_screen(node);
        let mut finger = Finger::new(&mut stage, node as u128, start);
        finger.act(&mut stage, PRESS);
        finger.go(&mut stage, start + 10.0);
        finger
    });
    for (node, &entity) in nodes[..3].iter().enumerate() {
        let place = stage.node_on_screen(node) + 10.0;
        wait_at(&mut stage, entity, place);
    }
    assert_eq!(nodes.map(|node| is_pinned(&stage, layout, node)), [true, true, true, false]);
    stage.entity(fingers[2].entity).despawn();
    fingers[0].act(&mut stage, RELEASE);
    fingers[1].act(&mut stage, PointerAction::Cancel);
    assert_eq!(nodes.map(|node| is_pinned(&stage, layout, node)), [true, false, false, false]);

    stage.entity(layout).insert(NoDrag);
    let start = on_screen(&stage, nodes[1]);
    stage.ready(layout);
    let mut finger = Finger::new(&mut stage, 9, start);
    finger.act(&mut stage, PRESS);
    finger.go(&mut stage, start - 30.0);
    stage.ready(layout);
    assert!(on_screen(&stage, nodes[1]).distance(start) < 0.1);
    assert!(on_screen(&stage, nodes[3]).distance(stage.node_on_screen(3)) < 0.1);
}

#[test]
fn a_node_is_dragged_by_a_mesh_of_the_app_in_a_fitted_layout_that_is_not_drawn() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(Appearance::default());
    stage.entity(layout).remove::<Appearance>().insert(Fit::rectangle(Vec2::ZERO, vec2(95.0, 500.0)));
    stage.until(|stage| (stage.get::<Transform>(layout).scale.x - 0.5).abs() < 1e-4);
    stage.screenshot();
    let (mesh, camera, start) = (stage.spawn(ChildOf(nodes[1])), stage.camera, on_screen(&stage, nodes[1]));
    let mut finger = Finger::new(&mut stage, 1, start + 20.0);
    let report = move |mut hits: MessageWriter<PointerHits>| {
        hits.write(PointerHits::new(finger.id, vec![(mesh, HitData::new(camera, 1.0, None, None))], 0.0));
    };
    stage.app.add_systems(PreUpdate, report.in_set(PickingSystems::Backend));
    finger.act(&mut stage, PRESS);
    finger.go(&mut stage, start + vec2(100.0, 20.0));
    wait_at(&mut stage, nodes[1], start + vec2(80.0, 0.0));
    assert!((stage.get::<Transform>(layout).scale.x - 0.5).abs() < 1e-4);
    finger.act(&mut stage, RELEASE);
    stage.until(|stage| stage.get::<Transform>(layout).scale.x < 0.3);
}

#[test]
fn an_app_that_drags_by_steering_has_its_way() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let (follower, start) = (stage.spawn(AtNode { layout, node: 1 }), Vec2::from(POINTS[1]));
    stage.entity(layout).insert(Steering::default());
    stage.ready(layout);
    let place = stage.node_on_screen(1);
    let mut finger = Finger::new(&mut stage, 1, place);
    finger.act(&mut stage, PRESS);
    // It begins later than the built-in drag, and leaves its node pinned.
    finger.go(&mut stage, place - 5.0);
    stage.entity(layout).get_mut::<Steering>().unwrap().pin(1).move_to(1, start + 7.0);
    finger.go(&mut stage, place - 20.0);
    finger.go(&mut stage, place - 40.0);
    finger.act(&mut stage, RELEASE);
    let expected = stage.on_screen((start + 7.0).extend(0.0));
    wait_at(&mut stage, follower, expected);
    stage.ready(layout);
    assert!(stage.get::<Steering>(layout).is_pinned(1) && on_screen(&stage, follower).distance(expected) < 0.05);
}
