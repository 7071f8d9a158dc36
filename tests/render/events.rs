//! Nodes and `bevy_picking`.

use std::fmt::Debug;

use bevy::camera::Viewport;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::hover::HoverMap;
use bevy::picking::input::PointerInputPlugin;
use bevy::picking::{InteractionPlugin, PickingPlugin, PickingSystems};
use bevy::prelude::*;
use springfield::prelude::*;

use crate::pointers::*;
use crate::support::*;

#[derive(Resource, Default)]
struct Heard(Vec<(&'static str, Entity)>);

fn listen<E: Debug + Clone + Reflect>(stage: &mut Stage, entity: Entity, name: &'static str) {
    stage.app.init_resource::<Heard>();
    stage
        .entity(entity)
        .observe(move |event: On<Pointer<E>>, mut heard: ResMut<Heard>| heard.0.push((name, event.entity)));
}

fn heard(stage: &mut Stage) -> Vec<(&'static str, Entity)> {
    std::mem::take(&mut stage.app.world_mut().resource_mut::<Heard>().0)
}

fn hovered(stage: &mut Stage, finger: &Finger) -> Vec<(Entity, Option<Picked>)> {
    stage.app.update();
    let hits = &stage.app.world().resource::<HoverMap>()[&finger.id];
    hits.iter().map(|(entity, hit)| (*entity, hit.extra_as().copied())).collect()
}

#[test]
fn entity_nodes_hear_each_pointer_in_the_frame_that_it_acts() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(Appearance::default());
    for node in nodes {
        listen::<Over>(&mut stage, node, "over");
        listen::<Out>(&mut stage, node, "out");
        listen::<Click>(&mut stage, node, "click");
    }
    let places = [0, 1, 2, 3].map(|node| stage.node_on_screen(node));
    let mut first = Finger::new(&mut stage, 1, places[2]);
    first.act(&mut stage, PRESS);
    first.act(&mut stage, RELEASE);
    assert_eq!(heard(&mut stage), [("over", nodes[2]), ("click", nodes[2])]);

    let second = Finger::new(&mut stage, 2, places[3]);
    let [(_, Some(picked))] = hovered(&mut stage, &second)[..] else { panic!() };
    assert_eq!((picked.entity, picked.layout, picked.position.xy()), (Some(nodes[3]), layout, POINTS[3].into()));
    first.go(&mut stage, places[0]);
    assert_eq!(heard(&mut stage), [("over", nodes[3]), ("out", nodes[2]), ("over", nodes[0])]);

    stage.entity(nodes[0]).insert(Pickable::IGNORE);
    assert!(hovered(&mut stage, &first).is_empty());
    stage.entity(nodes[3]).insert(NodeStyle::default().hidden(true));
    stage.until(|stage| hovered(stage, &second).is_empty());
    first.go(&mut stage, places[1]);
    assert_eq!(hovered(&mut stage, &first)[0].0, nodes[1]);
    stage.entity(layout).insert(Pickable::IGNORE);
    assert!(hovered(&mut stage, &first).is_empty());
}

#[test]
fn a_touch_on_a_large_graph_clicks_its_layout_and_says_which_node() {
    let mut stage = Stage::new();
    let layout = stage.hold_crowd(17_000, Appearance::default());
    stage.ready(layout);
    listen::<Press>(&mut stage, layout, "press");
    listen::<Click>(&mut stage, layout, "click");
    let places = [1, 3].map(|node| stage.node_on_screen(node) + 2.0);
    let fingers = [0, 1].map(|at| Finger::new(&mut stage, at as u128, places[at]));
    fingers[0].act(&mut stage, PRESS);
    for (finger, node) in fingers.iter().zip([1, 3]) {
        stage.until(|stage| !hovered(stage, finger).is_empty());
        let [(entity, Some(picked))] = hovered(&mut stage, finger)[..] else { panic!() };
        assert_eq!((entity, picked.node, picked.entity), (layout, node, None));
    }
    fingers[0].act(&mut stage, RELEASE);
    assert_eq!(heard(&mut stage), [("press", layout), ("click", layout)]);

    stage.entity(stage.camera).insert(Picking::At(places[0]));
    stage.until(|stage| stage.entity(layout).get::<Picked>().is_some_and(|picked| picked.node == 1));
}

/// What another backend reports: its order and its depth.
#[derive(Component)]
struct Obstacle(f32, f32);

#[test]
fn what_is_nearer_or_in_a_higher_layer_is_hit_first() {
    let mut stage = Stage::new();
    let viewport = Viewport { physical_position: UVec2::new(40, 20), physical_size: UVec2::new(260, 200), ..default() };
    stage.use_camera((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 400.0)));
    stage.entity(stage.camera).get_mut::<Camera>().unwrap().viewport = Some(viewport);
    // Their first nodes are in line with the camera.
    let [far, near] = [1.0, 0.5].map(|scale| {
        let layout = stage.hold_painted_path();
        stage
            .entity(layout)
            .insert(Transform::from_xyz(0.0, 0.0, 400.0 * (1.0 - scale)).with_scale(Vec3::splat(scale)));
        layout
    });
    [far, near].into_iter().for_each(|layout| stage.ready(layout));
    let place = stage.node_on_screen(0);
    let (finger, camera) = (Finger::new(&mut stage, 1, place), stage.camera);
    let report = move |obstacle: Single<(Entity, &Obstacle)>, mut hits: MessageWriter<PointerHits>| {
        let (entity, &Obstacle(order, depth)) = *obstacle;
        hits.write(PointerHits::new(finger.id, vec![(entity, HitData::new(camera, depth, None, None))], order));
    };
    stage.app.add_systems(PreUpdate, report.in_set(PickingSystems::Backend));
    let other = stage.spawn(());
    for (obstacle, expected) in
        [(Obstacle(0.0, 300.0), near), (Obstacle(0.0, 100.0), other), (Obstacle(0.5, 900.0), other)]
    {
        stage.entity(other).insert(obstacle);
        assert_eq!(hovered(&mut stage, &finger).iter().map(|hit| hit.0).collect::<Vec<_>>(), [expected]);
    }
    stage.entity(other).despawn();
    stage.entity(near).insert(Pickable::IGNORE);
    assert_eq!(hovered(&mut stage, &finger)[0].0, far);
}

#[test]
fn a_pick_names_its_node_in_every_version_of_the_graph_and_needs_no_picking_plugins() {
    let plugins = plugins().disable::<PointerInputPlugin>().disable::<PickingPlugin>().disable::<InteractionPlugin>();
    let mut stage = Stage::with(plugins, SpringfieldPlugin::default());
    let layout = stage.hold_crowd(30, Appearance::default());
    stage.ready(layout);
    stage.entity(layout).remove::<Inputs>();
    let place = stage.on_screen(vec3(140.0, 115.0, 0.0));
    stage.entity(stage.camera).insert(Picking::At(place));
    stage.until(|stage| stage.entity(layout).contains::<Picked>());
    let mut removed = 4..20;
    stage.until(|stage| {
        assert_eq!(stage.get::<Picked>(layout).id(stage.graph_of(layout)), "29");
        removed.next().into_iter().for_each(|node| _ = stage.edits(layout).remove_node(node));
        stage.graph_of(layout).node_count() == 14 && stage.entity(layout).contains::<FullyDrawn>()
    });
    assert_eq!(stage.get::<Picked>(layout).node, 13);
    stage.edits(layout).remove_node(29);
    stage.until(|stage| stage.graph_of(layout).node_count() == 13);
    assert!(stage.entity(layout).get::<Picked>().is_none_or(|picked| picked.node == 12));
}
