//! Edges drawn on the GPU, against the same picture from the CPU.

use springfield::gpu::{Gpu, GpuOptions};
use springfield::graph::generate;
use springfield::picture::{Picture, Theme};
use springfield::prelude::*;

use crate::support::{Rgb, bare, small, sunflower};

fn engine_with_bindings_of(bytes: u64) -> Engine {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: bytes, ..wgpu::Limits::default() };
    Engine::with_gpu(Gpu::open_with(GpuOptions::default().limits(limits).check_shaders(true)).unwrap())
}

/// The GPU's pixels, once they are found to be the CPU's but for rounding.
fn checked(engine: &mut Engine, picture: &Picture, graph: &Graph, positions: &[f32]) -> Vec<Rgb> {
    let mut drawing = picture.draw(graph, positions).unwrap();
    let expected = drawing.pixels();
    let submits = |engine: &Engine| engine.gpu().map_or(0, |gpu| gpu.usage().submits);
    let before = submits(engine);
    drawing.draw_edges_on(engine).unwrap();
    assert!(submits(engine) > before);
    let found = drawing.pixels();

    let bare = picture.clone().edge_opacity(0.0).draw(graph, positions).unwrap().pixels();
    let largest_gap = |pixels: &[Rgb]| {
        pixels.as_flattened().iter().zip(expected.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    };
    assert!(largest_gap(&bare) > 30, "the edges do not show");
    assert!(largest_gap(&found) <= 2, "a channel is off by {}", largest_gap(&found));
    found
}

/// Directed and weighted, with loops, parallel edges and nodes that have no edge.
fn tangle(nodes: u32, edges: u32) -> Graph {
    let ends = (0..edges)
        .map(|edge| (edge * edge % (nodes - 3), if edge % 9 == 0 { edge * edge } else { edge * 7 } % (nodes - 3)));
    let weights = (0..edges).map(|edge| (edge % 13) as f32 - 2.0).collect();
    Graph::directed(nodes as usize, ends).unwrap().with_weights(weights).unwrap()
}

#[test]
fn every_shape_looks_as_on_the_cpu() {
    let mut engine = Engine::new();
    let social = generate::communities(3_000, 1).unwrap();
    checked(&mut engine, &small().color("community"), &social, &sunflower(social.node_count()));
    for picture in [small().arrows(true), bare().theme(Theme::Light).height(301).edge_opacity(1.0)] {
        checked(&mut engine, &picture, &tangle(40, 90), &sunflower(40));
    }
    let square = Graph::undirected(5, [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (3, 4)]).unwrap();
    checked(&mut engine, &bare(), &square, &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn strips_pages_windows_and_resident_arcs_give_the_same_bytes() {
    let (graph, positions) = (tangle(700, 9_000), sunflower(700));
    let picture = bare().width(150).height(131).arrows(true);
    let whole = checked(&mut Engine::new(), &picture, &graph, &positions);

    let mut engine = engine_with_bindings_of(16 << 10);
    let uploaded_by_drawing = |engine: &mut Engine| {
        let before = engine.gpu().unwrap().usage().uploaded_bytes;
        assert!(checked(engine, &picture, &graph, &positions) == whole);
        engine.gpu().unwrap().usage().uploaded_bytes - before
    };
    let list = 12 * graph.edge_count() as u64;
    assert!(uploaded_by_drawing(&mut engine) > list);
    engine.run(&graph, Degree::default()).unwrap();
    assert!(uploaded_by_drawing(&mut engine) < list / 4);
}

#[test]
fn edges_keep_their_own_colours_and_widths_in_every_window() {
    let load = springfield::Column::from_numbers((0..3_000).map(|edge| f64::from(edge * 37 % 101).powi(3)));
    let (graph, positions) = (tangle(300, 3_000).with_edge_column("load", load).unwrap(), sunflower(300));
    let mut engine = engine_with_bindings_of(16 << 10);
    engine.run(&graph, Degree::default()).unwrap();
    let picture = bare().width(200).height(160).arrows(true);
    let colored = checked(&mut engine, &picture.clone().edge_color("load"), &graph, &positions);
    assert!(colored != checked(&mut engine, &picture.edge_color("load").edge_size("weight"), &graph, &positions));
}

#[test]
fn the_grid_of_a_map_shows_through_its_edges() {
    let axis = |axis: usize| springfield::Column::from_numbers(sunflower(40).chunks(2).map(|point| 0.01 * point[axis]));
    let town = tangle(40, 90).with_column("lon", axis(0)).unwrap().with_column("lat", axis(1)).unwrap();
    checked(&mut Engine::new(), &bare().width(200).height(200).latitude("lat"), &town, &[]);
}

#[test]
fn long_wide_lines_and_large_loops_are_drawn_whole() {
    let graph = Graph::directed(3, [(0, 1), (2, 2), (2, 0)]).unwrap().with_weights(vec![100.0, 1.0, 1.0]).unwrap();
    let picture = bare().width(16_384).height(400).node_scale(10.0).arrows(true);
    checked(&mut Engine::new(), &picture, &graph, &[0.0, 0.0, 1000.0, 3.0, 500.0, -3.0]);
}

#[test]
fn a_device_that_cannot_hold_the_nodes_says_so_and_leaves_the_cpu_picture() {
    let (graph, positions) = (tangle(2_000, 500), sunflower(2_000));
    let mut drawing = bare().draw(&graph, &positions).unwrap();
    let before = drawing.pixels();
    let outcome = drawing.draw_edges_on(&mut engine_with_bindings_of(16 << 10));
    assert!(matches!(outcome, Err(springfield::Error::TooLarge { .. })), "{outcome:?}");
    assert!(drawing.pixels() == before);
}

#[test]
#[ignore = "long"]
fn millions_of_edges_take_several_steps_and_coarser_sums() {
    let nodes = 3_000;
    let graph = Graph::undirected(
        nodes as usize,
        (0..4_300_000).map(|edge| (edge % nodes, (edge + 1 + edge / nodes % 40) % nodes)),
    );
    let positions: Vec<f32> = (0..nodes)
        .map(|node| node as f32 / nodes as f32 * std::f32::consts::TAU)
        .flat_map(|angle| [angle.cos(), (2.0 * angle).sin()])
        .collect();
    checked(
        &mut Engine::new(),
        &bare().width(200).height(200).node_scale(0.01).edge_opacity(0.001),
        &graph.unwrap(),
        &positions,
    );
}
