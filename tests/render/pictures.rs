//! A live layout looks like its picture.

use bevy::prelude::*;
use springfield::graph::generate;
use springfield::picture::{Picture, Theme};
use springfield::prelude::*;
use springfield::schedule::Jobs;

use crate::support::*;

fn noise(seed: usize) -> f32 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
}

/// A grid with some disorder, and edges to near nodes, a loop among them.
fn mesh(side: usize) -> (Graph, Vec<f32>) {
    let count = side * side;
    let edges = (0..count).flat_map(|node| [1, side, side + 2].map(|step| (node, node + step)));
    let edges =
        edges.filter(|&(a, b)| b < count && (b % side).abs_diff(a % side) < 3).map(|(a, b)| (a as u32, b as u32));
    let graph = Graph::directed(count, edges.chain([(side as u32 + 1, side as u32 + 1)])).unwrap();
    let weights = (0..graph.edge_count()).map(|edge| 0.1 + 5.0 * noise(edge).powi(3)).collect();
    let point =
        |node: usize| [(node % side) as f32 + 0.4 * noise(2 * node), (node / side) as f32 + 0.4 * noise(2 * node + 1)];
    (graph.with_weights(weights).unwrap(), (0..count).flat_map(point).collect())
}

#[test]
fn it_has_the_pixels_that_the_cpu_draws() {
    let mut stage = Stage::new();
    let size = UVec2::new(640, 480);
    stage.resize(size);
    let plain = Picture::default().width(size.x).height(size.y).legend(false).labels(0);
    let plain = plain.overlap(springfield::picture::Overlap::Allow);
    // Discs with arrows; ink on white; and specks, with more edges than one frame draws.
    for (side, picture) in [(7, plain.clone().arrows(true)), (20, plain.clone().theme(Theme::Light)), (250, plain)] {
        let (graph, positions) = mesh(side);
        let expected = picture.draw(&graph, &positions).unwrap().pixels();
        let appearance = Appearance::from(&picture);
        stage.app.insert_resource(ClearColor(appearance.background()));
        let layout = stage.hold(graph, &positions, appearance);
        stage.entity(stage.camera).insert(KeepInView(layout));
        let pixels = stage.finished_picture(layout);
        let gaps: Vec<_> = (pixels.rgb.iter().zip(&expected))
            .map(|(a, b)| (0..3).map(|at| a[at].abs_diff(b[at])).max().unwrap())
            .collect();
        let mean = gaps.iter().map(|&gap| f64::from(gap)).sum::<f64>() / gaps.len() as f64;
        let far = gaps.iter().filter(|&&gap| gap > 12).count();
        assert!(mean < 1.0 && far < gaps.len() / 1000, "side {side}: mean gap {mean}, {far} pixels far off");
        stage.entity(layout).despawn();
    }
}

#[test]
fn edges_are_thinned_only_while_the_picture_moves() {
    let mut stage = Stage::new();
    // Far more edges than any device draws in its first frames, all long, between two rows of nodes.
    let edges = (0..1_500_000).map(|edge| ((noise(edge) * 40.0) as u32, 40 + (noise(!edge >> 1) * 40.0) as u32));
    let positions: Vec<_> = (0..80).flat_map(|node| [(node % 40) as f32 * 0.5, (node / 40) as f32 * 6.0]).collect();
    let layout = stage.hold(Graph::undirected(80, edges).unwrap(), &positions, Appearance::default());
    let still = stage.finished_picture(layout);
    let submits = stage.gpu().usage().submits;
    (0..5).for_each(|_| stage.app.update());
    assert_eq!(stage.gpu().usage().submits, submits, "a still picture costs nothing");

    for shift in [1.0, 0.0] {
        stage.entity(stage.camera).insert(Transform::from_xyz(shift, 0.0, 0.0));
        stage.app.update();
        assert!(!stage.entity(layout).contains::<FullyDrawn>());
    }
    assert!(stage.finished_picture(layout) == still, "however the edges were shared among frames");
}

#[test]
fn a_measure_is_spawned_for_its_name_and_goes_with_it() {
    let mut stage = Stage::new();
    let triangles = Graph::undirected(6, [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]).unwrap();
    let points = [[-90.0, -50.0], [-40.0, 0.0], [-90.0, 50.0], [90.0, -50.0], [40.0, 0.0], [90.0, 50.0]];
    let layout = stage.hold(triangles, points.as_flattened(), Appearance::default().color("components"));
    let graph = stage.get::<OnGraph>(layout).0;
    let colors = |stage: &mut Stage| {
        let pixels = stage.finished_picture(layout);
        points.map(|point| pixels.at(stage.on_screen(Vec2::from(point).extend(0.0))))
    };
    let grouped = colors(&mut stage);
    assert!(grouped[..3] == [grouped[0]; 3] && grouped[3..] == [grouped[3]; 3] && grouped[0] != grouped[3]);
    assert_eq!(stage.get::<Jobs>(graph).len(), 2);

    stage.spawn((Name::new("hops"), Bfs::default().source("0"), OnGraph(graph)));
    stage.entity(layout).insert(Appearance::default().color("hops"));
    let hops = colors(&mut stage);
    assert!(hops[0] != hops[1] && hops[1] == hops[2] && hops[2] != hops[3]);
    assert_eq!(stage.get::<Jobs>(graph).len(), 2);

    for (appearance, cause) in [
        (Appearance::default().color("pagernk"), "pagerank"),
        (Appearance::default().node_scale(0.0), "node_scale"),
        (Appearance::default().node_scale(f32::NAN), "node_scale"),
        (Appearance::default().edge_opacity(f32::NAN), "edge_opacity"),
    ] {
        stage.entity(layout).insert(appearance);
        let failed = stage.next_failure();
        assert!(failed.entity == layout && failed.error.to_string().contains(cause), "{failed:?}");
        let plain = colors(&mut stage);
        assert!(plain == [plain[0]; 6] && !is_near(plain[0], BACKGROUND));
    }
}

#[test]
fn a_graph_can_grow_from_nothing_and_shrink() {
    let mut stage = Stage::new();
    let graph = stage.spawn(Graph::undirected(0, []).unwrap());
    let layout =
        stage.spawn((ForceAtlas2::default().iterations(20), OnGraph(graph), Appearance::default().size("pagerank")));
    stage.entity(stage.camera).insert((KeepInView(layout), Picking::At(SIZE.as_vec2() / 2.0)));
    assert!(stage.finished_picture(layout).inked().is_empty());
    let lone = Graph::undirected(1, []).unwrap();
    for next in
        [lone, generate::lattice(3, 1).unwrap(), generate::lattice(9, 1).unwrap(), generate::lattice(2, 1).unwrap()]
    {
        stage.entity(layout).insert(Highlight(50));
        stage.entity(graph).insert(next.clone());
        let pixels = stage.finished_picture(layout);
        let positions = &stage.get::<Output<Layout>>(layout).positions;
        assert_eq!(positions.rows(), next.node_count());
        let is_drawn =
            |row: &[f32]| !is_near(pixels.at(stage.on_screen(Vec2::from_slice(row).extend(0.0))), BACKGROUND);
        assert!(positions.values().chunks(2).all(is_drawn));
    }
}
