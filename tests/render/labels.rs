//! Labels and legends.

use bevy::camera::{RenderTarget, Viewport};
use bevy::prelude::*;
use springfield::Column;
use springfield::prelude::*;

use crate::support::*;

/// Letters are the only ink that is bright and grey.
fn letters(pixels: &Pixels) -> Vec<Vec2> {
    pixels.places(|color| color.iter().all(|&part| part > 170))
}

/// The box round the letters of a short label beside a node.
fn label_at(pixels: &Pixels, node: Vec2) -> Option<Rect> {
    let near = letters(pixels).into_iter().filter(|at| (at - node).abs().cmplt(vec2(60.0, 30.0)).all());
    Some(near.fold(Rect::EMPTY, |span, at| span.union_point(at))).filter(|span| !span.is_empty())
}

fn plain() -> Appearance {
    Appearance::default().edge_opacity(0.0).node_scale(0.5)
}

#[test]
fn entity_nodes_are_labelled_by_their_names_unless_hidden() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(plain().labels(10));
    assert!(letters(&stage.finished_picture(layout)).is_empty());
    let widths = |stage: &mut Stage| {
        let pixels = stage.finished_picture(layout);
        [0, 1, 2, 3]
            .map(|node| label_at(&pixels, stage.node_on_screen(node)).map_or(0, |it| it.width() as u32 / 20 + 1))
    };
    stage.entity(nodes[0]).insert(Name::new("H"));
    stage.entity(nodes[2]).insert(Name::new("HHH"));
    stage.until(|stage| widths(stage) == [1, 0, 2, 0]);
    stage.entity(nodes[0]).insert(Name::new("HHH"));
    stage.until(|stage| widths(stage) == [2, 0, 2, 0]);
    stage.entity(nodes[2]).insert(NodeStyle::default().hidden(true));
    assert_eq!(widths(&mut stage), [2, 0, 0, 0]);
    stage.entity(layout).insert(plain());
    assert_eq!(widths(&mut stage), [0; 4]);
}

#[test]
fn the_largest_and_the_highlighted_are_labelled_and_a_still_picture_costs_nothing() {
    let mut stage = Stage::new();
    let graph = painted_path().with_column("short", Column::from_text(["H"; 4])).unwrap();
    let layout = stage.hold(graph, POINTS.as_flattened(), plain().color("paint").labels(1).label("short"));
    let labelled = |stage: &mut Stage| {
        let pixels = stage.finished_picture(layout);
        (0..4).filter(|&node| label_at(&pixels, stage.node_on_screen(node)).is_some()).collect::<Vec<_>>()
    };
    assert_eq!(labelled(&mut stage), [1]);
    stage.entity(layout).insert(Highlight(3));
    assert_eq!(labelled(&mut stage), [3]);
    let before = stage.gpu().usage();
    stage.screenshot();
    let after = stage.gpu().usage();
    assert_eq!((after.uploaded_bytes, after.downloaded_bytes), (before.uploaded_bytes, before.downloaded_bytes));

    stage.entity(layout).get_mut::<Appearance>().unwrap().label = Some("shrot".into());
    assert!(stage.next_failure().error.to_string().contains("shrot"));
    assert_eq!(labelled(&mut stage), [3]);
}

#[test]
fn a_label_is_on_its_node_in_every_frame_while_indices_shift_and_the_node_moves() {
    let mut stage = Stage::new();
    let (layout, nodes) = stage.hold_entities(plain().labels(10));
    let graph = stage.get::<OnGraph>(layout).0;
    let mut others: Vec<_> = (0..12).map(|_| stage.spawn((NodeOf(graph), NodeStyle::default().hidden(true)))).collect();
    nodes.into_iter().for_each(|node| stage.entity(node).despawn());
    let named =
        stage.spawn((NodeOf(graph), Name::new("H"), NodeStyle::default().color(Color::srgb(1.0, 0.0, 0.0)).size(3.0)));
    stage.until(|stage| stage.entity(named).contains::<Placed>());
    stage.entity(layout).insert(Steering::default()).get_mut::<Steering>().unwrap().move_to(named, Vec2::ZERO);
    // Discs shrink with a layout that fills little of the view.
    for (other, turn) in others.iter().zip(0u8..) {
        let place = Vec2::from_angle(2.4 * f32::from(turn)) * 110.0;
        stage.entity(layout).get_mut::<Steering>().unwrap().move_to(*other, place);
    }
    let (middle, is_red) = (SIZE.as_vec2() / 2.0, |color: [u8; 3]| color[0] > 200 && color[1] < 40);
    stage.until(|stage| {
        let pixels = stage.finished_picture(layout);
        is_red(pixels.at(middle)) && label_at(&pixels, middle).is_some()
    });

    let pictures = stage.film(|stage, frame| {
        others.pop_if(|_| frame % 2 == 0).into_iter().for_each(|other| stage.entity(other).despawn());
        stage.entity(layout).get_mut::<Steering>().unwrap().move_to(named, Vec2::from_angle(frame as f32) * 60.0);
        frame < 30
    });
    let mut discs = Vec::new();
    for (frame, pixels) in pictures.iter().enumerate() {
        let red = pixels.places(is_red);
        let disc = red.iter().fold(Rect::EMPTY, |span, at| span.union_point(*at));
        let label = label_at(pixels, disc.center()).unwrap_or_else(|| panic!("frame {frame}: {disc:?}"));
        let offset = label.center() - vec2(disc.max.x, disc.center().y);
        assert!(offset.distance(vec2(9.0, 0.0)) < 4.0, "{offset}");
        discs.push(disc);
    }
    discs.dedup();
    assert!(discs.len() > 2, "{discs:?}");
}

#[test]
fn each_camera_has_the_labels_and_the_legend_of_each_layout() {
    let mut stage = Stage::new();
    stage.resize(UVec2::new(640, 240));
    let target = stage.get::<RenderTarget>(stage.camera).clone();
    let half = |order: u32| Camera {
        order: order as isize,
        viewport: Some(Viewport { physical_position: UVec2::X * 320 * order, physical_size: SIZE, ..default() }),
        ..default()
    };
    stage.entity(stage.camera).insert(half(0));
    let deep = stage.spawn((Camera3d::default(), half(1), target, Transform::from_xyz(0.0, 0.0, 290.0)));
    let layouts = [-70.0, 70.0].map(|x| {
        let graph = Graph::undirected(1, []).unwrap().with_column("kind", Column::from_text(["a"])).unwrap();
        stage.hold(graph, &[x, 70.0], plain().color("kind").labels(1))
    });
    stage.ready(layouts[0]);
    let bare = stage.finished_picture(layouts[1]);
    for camera in [stage.camera, deep] {
        let lens = stage.get::<Camera>(camera);
        let nodes = [-70.0, 70.0].map(|x| lens.world_to_viewport(stage.get(camera), vec3(x, 70.0, 0.0)).unwrap());
        assert!(nodes.iter().all(|&node| label_at(&bare, node).is_some()), "{nodes:?}");
    }

    // How far ink reaches into the lower half of each view.
    let reach = |pixels: &Pixels| {
        let low =
            |view: usize| pixels.inked().into_iter().filter(move |at| at.y > 120.0 && at.x as usize / 320 == view);
        [0, 1].map(|view| low(view).map(|at| at.x % 320.0).fold(0.0, f32::max))
    };
    let mut last = reach(&bare);
    assert_eq!(last, [0.0; 2]);
    for layout in layouts {
        stage.entity(layout).get_mut::<Appearance>().unwrap().legend = true;
        let now = reach(&stage.finished_picture(layout));
        assert!(now[0] > last[0] + 20.0 && now[0] == now[1], "{now:?}");
        last = now;
    }
    layouts.into_iter().for_each(|layout| stage.entity(layout).despawn());
    assert!(stage.screenshot().inked().is_empty());
}
