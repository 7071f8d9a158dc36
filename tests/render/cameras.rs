//! The pixels are where Bevy's cameras put the nodes.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Camera3dDepthLoadOp, CompositingSpace, Hdr, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use springfield::graph::generate;
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::support::*;

#[test]
fn nodes_and_edges_are_where_a_2d_camera_puts_them() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let moved =
        Transform::from_xyz(12.0, -7.0, 3.0).with_rotation(Quat::from_rotation_z(0.4)).with_scale(Vec3::splat(0.7));
    let corner = Viewport { physical_position: UVec2::new(40, 20), physical_size: UVec2::new(260, 200), ..default() };
    for (transform, viewport, size) in
        [(default(), None, SIZE), (moved, Some(corner), SIZE), (moved, None, UVec2::new(401, 277))]
    {
        stage.entity(layout).insert(transform);
        stage.entity(stage.camera).insert((Transform::from_xyz(-5.0, 9.0, 0.0), Camera { viewport, ..default() }));
        stage.resize(size);
        let pixels = stage.finished_picture(layout);
        let places = POINTS.map(|point| stage.on_screen(transform * Vec2::from(point).extend(0.0)));
        (0..4).for_each(|node| pixels.assert_disc(COLORS[node], places[node]));

        let is_on_edge =
            |at: Vec2, [a, b]: [usize; 2]| Segment2d::new(places[a], places[b]).closest_point(at).distance(at) < 2.0;
        let is_explained = |at: &Vec2| {
            places.iter().any(|node| node.distance(*at) < 12.0) || is_on_edge(*at, [0, 1]) || is_on_edge(*at, [1, 2])
        };
        assert!(pixels.inked().iter().all(is_explained));
        let [red, green, _] = pixels.at(places[0].lerp(places[1], 0.2));
        assert!(red > green + 10, "an edge takes the colour of its nearer end");
    }
}

#[test]
fn hidden_layouts_and_those_on_other_layers_are_not_drawn() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let drawn = stage.finished_picture(layout);
    stage.entity(layout).insert(Visibility::Hidden);
    assert!(stage.screenshot().inked().is_empty());
    stage.entity(layout).insert((Visibility::Visible, RenderLayers::layer(2)));
    assert!(stage.screenshot().inked().is_empty());
    stage.entity(stage.camera).insert(RenderLayers::layer(2));
    assert!(stage.finished_picture(layout) == drawn);
    stage.entity(layout).remove::<Appearance>();
    assert!(stage.screenshot().inked().is_empty());
    stage.entity(layout).insert(Appearance::default()).remove::<Appearance>().insert(Appearance::default());
    stage.finished_picture(layout);
    stage.entity(layout).remove::<Appearance>().insert(Appearance::default().color("paint"));
    assert!(stage.finished_picture(layout) == drawn);
}

#[test]
fn a_layout_can_grow_from_a_scale_of_zero() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    stage.entity(stage.camera).insert(KeepInView(layout));
    for scale in [0.0, 1.0] {
        stage.entity(layout).insert(Transform::from_scale(Vec3::splat(scale)));
        stage.finished_picture(layout);
    }
    stage.finished_picture(layout).assert_disc(COLORS[3], stage.node_on_screen(3));
    stage.entity(stage.camera).remove::<KeepInView>().insert(Transform::from_scale(vec3(2.0, 2.0, 0.0)));
    stage.finished_picture(layout);
}

#[test]
fn the_colours_are_the_same_in_every_compositing_space() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let plain = stage.finished_picture(layout);
    for space in [CompositingSpace::Srgb, CompositingSpace::Oklab] {
        stage.entity(stage.camera).insert(space);
        if space == CompositingSpace::Oklab {
            // Its coordinates can be negative.
            stage.entity(stage.camera).insert(Hdr);
        }
        let pixels = stage.finished_picture(layout);
        let gaps = pixels.rgb.as_flattened().iter().zip(plain.rgb.as_flattened()).map(|(a, b)| a.abs_diff(*b));
        assert!(gaps.clone().all(|gap| gap <= 8), "{space:?}: {:?}", gaps.max());
    }
}

pub fn use_3d_camera(stage: &mut Stage, transform: Transform) {
    stage.app.world_mut().despawn(stage.camera);
    stage.camera = stage.spawn((Camera3d::default(), Tonemapping::None, transform));
    stage.resize(SIZE);
}

#[test]
fn a_3d_camera_sees_the_nearer_node_and_tests_depth() {
    let mut stage = Stage::new();
    let eye = Vec3::new(60.0, 40.0, 300.0);
    use_3d_camera(&mut stage, Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y));
    // Node 2 is straight behind node 1.
    let front = Vec3::new(50.0, 0.0, 80.0);
    let points = [Vec3::new(-70.0, 30.0, 0.0), front, eye.lerp(front, 1.8), Vec3::new(0.0, -60.0, -80.0)];
    let layout =
        stage.hold(painted_path(), points.map(Vec3::into).as_flattened(), Appearance::default().color("paint"));
    let places = |pixels: &Pixels, hue: [bool; 3]| {
        pixels.places(|color| (0..3).all(|at| if hue[at] { color[at] > 110 } else { color[at] < 16 }))
    };
    let [red, green, blue, yellow] = COLORS.map(|color| color.map(|part| part > 0));

    let pixels = stage.finished_picture(layout);
    for (hue, node) in [(red, 0), (green, 1), (yellow, 3)] {
        assert!(places(&pixels, hue).iter().any(|at| at.distance(stage.on_screen(points[node])) < 1.0), "node {node}");
    }
    assert!(places(&pixels, blue).is_empty());

    // A wall between the front node and the rest.
    let wall = Camera3dDepthLoadOp::Clear(PerspectiveProjection::default().near / 270.0);
    stage.entity(stage.camera).insert(Camera3d { depth_load_op: wall, ..default() });
    let pixels = stage.finished_picture(layout);
    assert!(!places(&pixels, green).is_empty());
    assert!(pixels.inked().iter().all(|at| at.distance(stage.on_screen(front)) < 14.0));
}

#[test]
fn an_edge_that_passes_the_camera_is_cut_there() {
    let mut stage = Stage::new();
    use_3d_camera(&mut stage, Transform::IDENTITY);
    let points = [[0.0, -5.0, -100.0], [0.0, -5.0, 100.0]];
    let layout = stage.hold(Graph::undirected(2, [(0, 1)]).unwrap(), points.as_flattened(), Appearance::default());
    let (ink, start) = (stage.finished_picture(layout).inked(), stage.on_screen(points[0].into()));
    assert!(ink.iter().any(|at| at.y > SIZE.y as f32 - 2.0));
    assert!(ink.iter().all(|at| at.distance(start) < 14.0 || at.y > start.y && (at.x - start.x).abs() < 2.0));
}

#[test]
fn a_camera_keeps_a_settled_layout_in_view() {
    for dim in [2, 3] {
        let mut stage = Stage::new();
        if dim == 3 {
            use_3d_camera(&mut stage, Transform::from_rotation(Quat::from_rotation_y(0.5)));
        }
        stage.app.insert_resource(FrameBudget::Steps(25));
        let graph = stage.spawn(generate::communities(300, 1).unwrap());
        let layout = stage.spawn((ForceAtlas2::default().dim(dim), OnGraph(graph), Appearance::default()));
        stage.entity(stage.camera).insert(KeepInView(layout));
        let pixels = stage.finished_picture(layout);
        let rows = stage.get::<Output<Layout>>(layout).positions.values().chunks(dim as usize);
        let places: Vec<_> =
            rows.map(|row| stage.on_screen(Vec3::new(row[0], row[1], *row.get(2).unwrap_or(&0.0)))).collect();
        let span = places.iter().fold(Rect::EMPTY, |span, &at| span.union_point(at));
        assert!(span.min.min_element() > 0.0 && span.max.cmplt(SIZE.as_vec2()).all(), "{span:?}");
        // In 3D it fits from any side, and may be seen along its longest.
        assert!((span.size() / SIZE.as_vec2()).max_element() > if dim == 2 { 0.88 } else { 0.35 }, "{span:?}");
        assert!(places.iter().all(|&at| !is_near(pixels.at(at), BACKGROUND)));
    }
}
