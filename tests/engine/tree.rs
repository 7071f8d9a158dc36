//! The tree tier: each stage against plain code, and its force error on point sets that are hard for trees.

use std::f64::consts::TAU;

use springfield::layout::LayoutStage;
use springfield::prelude::*;

use crate::support::*;

const HARD_SETS: [&str; 6] = ["uniform", "blobs", "line", "ring", "clump", "strays"];

fn hard_set(name: &str, count: usize, dim: usize) -> Array {
    let mut random = Random(5);
    let centres: Vec<_> = (0..10).map(|_| random.in_cube(1000.0)).collect();
    let mut point = |index: usize| match name {
        "blobs" => plus_scaled(centres[index % 10], 1.0, random.in_blob(10.0)),
        "line" => plus_scaled([0.0; 3], random.signed(), [1000.0, 500.0, 250.0]),
        "ring" => {
            let (sine, cosine) = (TAU * random.signed()).sin_cos();
            [1000.0 * cosine, 1000.0 * sine, 0.0]
        }
        "clump" if index.is_multiple_of(2) => plus_scaled([300.0, -200.0, 100.0], 1.0, random.in_blob(0.5)),
        "strays" if index.is_multiple_of(500) => random.in_cube(1e8),
        "strays" => random.in_cube(100.0),
        _ => random.in_cube(1000.0),
    };
    array(&(0..count).map(&mut point).collect::<Vec<_>>(), dim)
}

fn assert_accurate_on_hard_sets(count: usize) {
    let graph = isolated(count);
    for mut engine in engines() {
        let mut failures = Vec::new();
        for (name, options, dim, limit) in [
            ("forceatlas2", "gravity: 0", 2, 0.002),
            ("fruchterman-reingold", "", 2, 0.002),
            ("spring-electrical", "", 2, 0.01),
            ("forceatlas2", "gravity: 0", 3, 0.01),
            ("spring-electrical", "", 3, 0.01),
        ] {
            let model = Model::parse(name, &format!("repulsion: Tree, pack: false, dim: {dim}, {options}"));
            let errors = HARD_SETS.map(|set| (set, model.force_error(&mut engine, &graph, &hard_set(set, count, dim))));
            println!("{name} in {dim}D, {count} nodes: {:.3?}%", errors.map(|(set, error)| (set, 100.0 * error)));
            failures
                .extend(errors.into_iter().filter(|(_, error)| !(..limit).contains(error)).map(|set| (name, dim, set)));
        }
        assert!(failures.is_empty(), "{failures:?}");
    }
}

#[test]
fn the_force_error_is_small_on_hard_point_sets() {
    assert_accurate_on_hard_sets(3_000);
}

#[test]
#[ignore = "long"]
fn the_force_error_is_small_on_medium_hard_point_sets() {
    assert_accurate_on_hard_sets(12_000);
}

#[test]
#[ignore = "long"]
fn the_force_error_is_small_on_large_hard_point_sets() {
    // A larger clump passes a software driver's loop cap.
    let is_software = open_gpu().info().device_type == wgpu::DeviceType::Cpu;
    assert_accurate_on_hard_sets(if is_software { 50_000 } else { 200_000 });
}

#[test]
fn every_size_of_tree_is_whole() {
    for mut engine in engines() {
        let model = Model::parse("forceatlas2", "repulsion: Tree");
        // One off a leaf, a cluster and a level.
        for count in [2, 31, 32, 33, 511, 513, 16_384, 16_385] {
            let error = model.force_error(&mut engine, &ring(count), &uniform(count, 2, 30.0));
            assert!(error < 0.002, "{count} nodes: {error}");
        }
    }
}

#[test]
fn the_curve_visits_a_lattice_in_unit_steps() {
    for (dim, side) in [(2, 32usize), (3, 8)] {
        let count = side.pow(dim as u32);
        let point = |index: usize| [1, side, side * side].map(|unit| (index / unit % side) as f64);
        let start = array(&(0..count).map(point).collect::<Vec<_>>(), dim);
        let (mut engine, model) =
            (engine(), Model::parse("forceatlas2", &format!("repulsion: Tree, pack: false, dim: {dim}")));
        let job = model.held(&mut engine, &isolated(count), &start, Paused::after_stage(LayoutStage::Key));
        let keys = engine.inspect::<u32>(job, "cell_key").unwrap();
        let mut order: Vec<_> = (0..count as u32).collect();
        order.sort_by_key(|&slot| keys[slot as usize]);
        assert!(order.windows(2).all(|pair| norm(minus(point(pair[0] as usize), point(pair[1] as usize))) == 1.0));

        resume(&mut engine, job, Paused::after_stage(LayoutStage::Sort));
        assert_eq!(engine.inspect::<u32>(job, "sorted_idx").unwrap(), order);
        assert!(engine.inspect::<u32>(job, "sorted_key").unwrap().is_sorted());
    }
}

#[test]
fn each_cell_sums_the_bodies_under_it() {
    let (mut engine, graph) = (engine(), springfield::graph::generate::communities(9000, 2).unwrap());
    let (count, start) = (graph.node_count(), hard_set("blobs", graph.node_count(), 2));
    let model = Model::parse("forceatlas2", "repulsion: Tree");
    let job = model.held(&mut engine, &graph, &start, Paused::after_stage(LayoutStage::Pyramid));
    let [slots, nodes] = ["sorted_idx", "node"].map(|buffer| engine.inspect::<u32>(job, buffer).unwrap());
    let (at, masses) = (points(&start), model.law(&graph).masses);
    let body = |&slot: &u32| (at[nodes[slot as usize] as usize], masses[nodes[slot as usize] as usize]);
    let bodies: Vec<_> = slots.iter().map(body).collect();
    let packed: Vec<_> = bodies.iter().map(|&([x, y, _], mass)| [x as f32, y as f32, mass as f32, 0.0]).collect();
    assert!(engine.inspect::<[f32; 4]>(job, "bodies").unwrap()[..count] == packed);

    let cells = engine.inspect::<[f32; 12]>(job, "cells").unwrap();
    // The heap has 32 roots, and at this size two more levels.
    for (first, span) in [(0, 512), (32, 128), (160, 32)] {
        for (cell, bodies) in cells[first..].iter().map(|cell| cell.map(f64::from)).zip(bodies.chunks(span)) {
            let mass: f64 = bodies.iter().map(|body| body.1).sum();
            let centre = bodies.iter().fold([0.0; 3], |sum, body| plus_scaled(sum, body.1 / mass, body.0));
            let (offsets, radius) = (bodies.iter().map(|body| (minus(body.0, centre), body.1)), cell[3]);
            assert_close(cell[2], mass, 1e-6);
            assert!(norm(minus([cell[0], cell[1], 0.0], centre)) < 1e-3);
            let farthest = offsets.clone().map(|(offset, _)| norm(offset)).fold(0.0, f64::max);
            assert!(farthest - 1e-3 <= radius && radius <= 1.5 * farthest, "{radius} for {farthest}");
            for order in 2..=5 {
                let moment = offsets.clone().fold([0.0; 3], |sum, (offset, mass)| {
                    let (sine, cosine) = (-f64::from(order) * offset[1].atan2(offset[0])).sin_cos();
                    plus_scaled(sum, mass * (norm(offset) / radius).powi(order), [cosine, sine, 0.0])
                });
                let got = [cell[2 * order as usize], cell[2 * order as usize + 1], 0.0];
                assert!(norm(minus(got, moment)) < 1e-3 * mass, "order {order}: {got:?}, not {moment:?}");
            }
        }
    }
}
