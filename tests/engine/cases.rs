//! Small inputs on which layout tools tend to fail, in every model.

use springfield::gpu::{Gpu, GpuOptions};
use springfield::prelude::*;

use crate::sampling::takes_case;
use crate::support::*;

const TIERS: [&str; 3] = ["Exact", "Grid", "Tree"];

fn path(count: u32) -> Graph {
    Graph::undirected(count as usize, (1..count).map(|node| (node - 1, node))).unwrap()
}

/// A quick run has every tier and every model, and not each pair of them.
fn on_every_tier(options: &str) -> impl Iterator<Item = Model> {
    let pairs = TIERS.into_iter().flat_map(|tier| Model::NAMES.map(|name| (tier, name)));
    let taken = pairs.filter(|&(tier, name)| takes_case(tier == "Exact" || name == "forceatlas2"));
    taken.map(move |(tier, name)| Model::parse(name, &format!("repulsion: {tier}, {options}")))
}

fn is_finite(layout: &Layout) -> bool {
    layout.positions.values().iter().all(|value| value.is_finite())
}

fn distinct_points(layout: &Layout) -> usize {
    let rows = layout.positions.values().chunks(layout.positions.columns());
    rows.map(bytemuck::cast_slice::<f32, u32>).collect::<std::collections::HashSet<_>>().len()
}

fn extent(layout: &Layout, axis: usize) -> f32 {
    layout.statistics.high[axis] - layout.statistics.low[axis]
}

#[test]
fn a_triangle_on_one_point_becomes_equilateral() {
    let mut engine = engine();
    for model in on_every_tier("max_iterations: 300") {
        let at = points(&model.run(&mut engine, &ring(3), Some(&array(&[[0.0; 3]; 3], 2))).unwrap().positions);
        let sides = [0, 1, 2].map(|node| norm(minus(at[node], at[(node + 1) % 3])));
        assert!(sides.iter().all(|side| (side / sides[0] - 1.0).abs() < 0.1), "{model:?}: {sides:?}");
    }
}

#[test]
fn no_edges_one_node_and_no_nodes() {
    let mut engine = engine();
    for tier in TIERS {
        let model =
            Model::parse("forceatlas2", &format!("repulsion: {tier}, prevent_overlap: true, max_iterations: 50"));
        let start = array(&[[-1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]], 2);
        let layout = model.run(&mut engine, &isolated(3), Some(&start)).unwrap();
        assert!(is_finite(&layout) && distinct_points(&layout) == 3);
    }
    for model in on_every_tier("max_iterations: 50") {
        for count in [0, 1] {
            let layout = model.run(&mut engine, &isolated(count), None).unwrap();
            assert!(is_finite(&layout) && layout.positions.rows() == count, "{model:?}");
        }
    }
}

fn assert_a_pile_and_a_line_spread(count: u32) {
    let (mut engine, graph) = (engine(), path(count));
    let pile: Vec<_> = (0..count).map(|node| [if node == 0 { 0.0 } else { 1e6 }; 3]).collect();
    let line: Vec<_> = (0..count).map(|node| [f64::from(node * 7 % count) * 0.01, 0.0, 0.0]).collect();
    for model in on_every_tier("iterations: 25") {
        let layout = model.run(&mut engine, &graph, Some(&array(&pile, 2))).unwrap();
        assert!(distinct_points(&layout) > count as usize * 9 / 10, "{model:?}: {} points", distinct_points(&layout));
        let layout = model.run(&mut engine, &graph, Some(&array(&line, 2))).unwrap();
        assert!(extent(&layout, 1) > 0.01 * extent(&layout, 0), "{model:?}: {:?}", layout.statistics);
    }
}

#[test]
fn a_distant_pile_spreads_and_a_line_does_not_stay_flat() {
    assert_a_pile_and_a_line_spread(200);
}

#[test]
#[ignore = "long"]
fn so_do_a_pile_and_a_line_of_several_tiles() {
    assert_a_pile_and_a_line_spread(1000);
}

#[test]
fn the_direction_of_arcs_makes_no_difference() {
    let (mut engine, start) = (engine(), uniform(5, 2, 5.0));
    for model in Model::all("iterations: 100") {
        let [inwards, outwards] = [true, false].map(|inwards| {
            let star = Graph::directed(5, (1..5).map(|leaf| if inwards { (leaf, 0) } else { (0, leaf) })).unwrap();
            model.run(&mut engine, &star, Some(&start)).unwrap().positions
        });
        assert_eq!(inwards, outwards);
    }
}

fn assert_last_nodes_get_their_forces(engine: &mut Engine, tiers: &[&str], count: usize) {
    let (graph, start) = (ring(count), uniform(count, 2, 100.0));
    let at = points(&start);
    for tier in tiers {
        let model = Model::parse("forceatlas2", &format!("repulsion: {tier}, gravity: 0"));
        let job = model.held(engine, &graph, &start, Paused::after_steps(1));
        let (law, last) = (model.law(&graph), count - 40..count);
        let expected = |node: usize| {
            let neighbours = plus_scaled(at[(node + 1) % count], 1.0, at[node - 1]);
            plus_scaled(plus_scaled(neighbours, -2.0, at[node]), 3.0, law.field(&at, node))
        };
        let tolerance = [("Exact", 1e-4), ("Tree", 5e-3), ("Grid", 0.05)].iter().find(|row| row.0 == *tier).unwrap().1;
        let got = by_node(engine, job, "force", 2).unwrap();
        assert_vectors(&got[last.clone()], &last.map(expected).collect::<Vec<_>>(), tolerance, (tier, count));
        assert_ne!(layout_of(engine, job).positions.row(count - 1), start.row(count - 1));
        engine.world_mut().despawn(job);
    }
}

#[test]
fn the_last_nodes_of_a_ring_get_their_forces() {
    let mut engine = engine();
    for count in [63, 64, 65, 257, 8193] {
        assert_last_nodes_get_their_forces(&mut engine, &TIERS, count);
    }
    assert_last_nodes_get_their_forces(&mut engine, &TIERS[1..], 65_537);
}

#[test]
#[ignore = "long"]
fn the_exact_tier_splits_the_partners_of_a_large_ring() {
    assert_last_nodes_get_their_forces(&mut engine(), &["Exact"], 65_537);
}

#[test]
fn every_tier_works_with_folded_dispatches() {
    let limits = wgpu::Limits { max_compute_workgroups_per_dimension: 8, ..engine().gpu().unwrap().limits().clone() };
    let gpu = Gpu::open_with(GpuOptions::default().limits(limits)).unwrap();
    assert_last_nodes_get_their_forces(&mut Engine::with_gpu(gpu), &TIERS, 8 * 256 + 1);
}

#[test]
#[ignore = "long"]
fn every_tier_works_under_the_lowest_limits_with_folded_dispatches() {
    let limits = wgpu::Limits { max_compute_workgroups_per_dimension: 8, ..wgpu::Limits::defaults() };
    let mut engine = Engine::with_gpu(floor_gpu(limits));
    assert_last_nodes_get_their_forces(&mut engine, &TIERS, 8 * 256 + 1);
    // These options bind the most buffers and use the most workgroup memory.
    let graph = ring(40).with_weights([1.0, 2.0].repeat(20)).unwrap();
    for tier in TIERS {
        let options = format!("repulsion: {tier}, dim: 3, prevent_overlap: true, dissuade_hubs: true, iterations: 10");
        assert!(is_finite(&Model::parse("forceatlas2", &options).run(&mut engine, &graph, None).unwrap()));
    }
}

#[test]
fn a_negative_weight_is_refused_with_the_way_out() {
    let graph = ring(3).with_ids(["a", "b", "c"]).unwrap().with_weights(vec![2.0, -2.0, 1.0]).unwrap();
    for model in Model::all("") {
        let message = model.run(&mut engine(), &graph, None).unwrap_err().to_string();
        assert!(message.contains("from b to c") && message.contains("`no_weights: true`"), "{message}");
    }
}

#[test]
fn extreme_and_zero_weights_end_with_finite_positions() {
    let mut engine = engine();
    for graph in [path(3).with_weights(vec![1e9, 1e-9]), path(2).with_weights(vec![0.0])].map(Result::unwrap) {
        for model in Model::all("") {
            let layout = model.run(&mut engine, &graph, None).unwrap();
            assert!(is_finite(&layout) && layout.stop.is_some() && layout.iterations <= 3000, "{model:?}");
        }
    }
}

fn assert_round_cloud(count: usize) {
    let mut engine = engine();
    for model in Model::all("") {
        let layout = model.run(&mut engine, &isolated(count), None).unwrap();
        let at = points(&layout.positions);
        let reach = |angle: f64| {
            let along = at.iter().map(|point| point[0] * angle.cos() + point[1] * angle.sin());
            along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
        };
        // A square is 1.41 times as wide along its diagonal.
        let ratios = [0.25, 0.5, 0.75].map(|turn| reach(turn * std::f64::consts::PI) / reach(0.0));
        assert!(ratios.iter().all(|ratio| (0.9..1.1).contains(ratio)), "{model:?}: {ratios:?}");
        assert_eq!(distinct_points(&layout), count);
    }
}

#[test]
#[ignore = "long"]
fn isolated_nodes_make_a_round_cloud() {
    assert_round_cloud(900);
}

#[test]
#[ignore = "long"]
fn thirty_thousand_isolated_nodes_make_a_round_cloud() {
    assert_round_cloud(30_000);
}

#[test]
fn distant_start_positions_are_not_clamped() {
    let start = array(&[[-1e6, 0.0, 0.0], [1e6, 5.0, 0.0]], 2);
    let mut engine = engine();
    for model in Model::all("iterations: 0") {
        assert_eq!(model.run(&mut engine, &isolated(2), Some(&start)).unwrap().positions, start);
    }
    for model in on_every_tier("iterations: 1") {
        assert!(extent(&model.run(&mut engine, &isolated(2), Some(&start)).unwrap(), 0) > 1.9e6, "{model:?}");
    }
}

#[test]
#[ignore = "long"]
fn ten_runs_give_the_same_bits_and_another_seed_does_not() {
    let triangle =
        |first: u32| [(first, first + 1), (first + 1, first + 2), (first + 2, first), (first, (first + 4) % 36)];
    let graph =
        Graph::undirected(36, (0..36).step_by(3).flat_map(triangle)).unwrap().with_weights(vec![0.1; 48]).unwrap();
    let mut engine = engine();
    for (model, reseeded) in on_every_tier("iterations: 12").zip(on_every_tier("iterations: 12, seed: 2")) {
        let first = model.run(&mut engine, &graph, None).unwrap();
        assert!((1..10).all(|_| model.run(&mut engine, &graph, None).unwrap() == first), "{model:?}");
        assert_ne!(reseeded.run(&mut engine, &graph, None).unwrap().positions, first.positions);
    }
}
