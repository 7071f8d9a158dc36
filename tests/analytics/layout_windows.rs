//! A layout's attraction over arcs that exceed one binding, against f64.

use springfield::View;
use springfield::layout::{LayoutStage, Start};
use springfield::prelude::*;

use crate::support::*;

/// The least that a layout's trace fits in.
const BINDING_BYTES: usize = 1 << 18;
const ARCS_IN_A_WINDOW: usize = BINDING_BYTES / 4;

/// Rows in every tier, of which one spans three windows or more, and short rows alone.
fn graphs() -> [Graph; 3] {
    let mut random = Random(3);
    let mut degrees = vec![5, 2 * ARCS_IN_A_WINDOW + 301, 0, 1021, 1, 250, 1500, 30];
    degrees.extend((0..900).map(|_| random.below(9)));
    let short = Graph::directed(3000, (0..39_000).map(|edge| (edge % 3000, (edge * 7 + edge / 3000) % 3000))).unwrap();
    [with_degrees(&degrees, &mut random), weighted(with_degrees(&degrees, &mut random), 1), weighted(short, 2)]
}

fn check(engine: &mut Engine, graph: &Graph, options: ForceAtlas2, steps_before: u32) {
    let (dim, dissuade) = (options.dim as usize, options.dissuade_hubs);
    let on = OnGraph(engine.spawn(graph.clone()));
    let job = engine.spawn((options.iterations(20), on, Paused::after_steps(steps_before)));
    engine.wait(job).unwrap();
    engine.world_mut().entity_mut(job).insert(Paused::after_stage(LayoutStage::Attract));
    engine.wait(job).unwrap();
    let nodes = engine.inspect::<u32>(job, "node").unwrap();
    let [positions, forces] = ["position", "force"].map(|name| {
        let (by_slot, mut by_node) = (engine.inspect::<f32>(job, name).unwrap(), vec![Vec::new(); nodes.len()]);
        for (&node, vector) in nodes.iter().zip(by_slot.chunks(dim.next_power_of_two())) {
            by_node[node as usize] = widened(&vector[..dim]);
        }
        by_node
    });
    engine.world_mut().despawn(job);

    let masses: Vec<_> = graph.degrees().into_iter().map(|degree| f64::from(degree) + 1.0).collect();
    let mean_mass = masses.iter().sum::<f64>() / masses.len() as f64;
    for axis in 0..dim {
        let gravity = |(at, mass): (&Vec<f64>, &f64)| -mass * at[axis] / at.iter().map(|x| x * x).sum::<f64>().sqrt();
        let mut expected: Vec<_> = positions.iter().zip(&masses).map(gravity).collect();
        let mut sizes = masses.clone();
        for (source, target, weight) in arcs(graph, View::Forward) {
            let strength = if dissuade { weight * mean_mass / masses[source] } else { weight };
            let pull = strength * (positions[target][axis] - positions[source][axis]);
            for (node, pull) in [(source, pull), (target, -pull)] {
                expected[node] += pull;
                sizes[node] += pull.abs();
            }
        }
        for (node, force) in forces.iter().enumerate() {
            let (actual, expected) = (force[axis], expected[node]);
            assert!((actual - expected).abs() <= 2e-6 * sizes[node], "node {node} has {actual}, not {expected}");
        }
    }
}

#[test]
fn attraction_matches_with_and_without_windows() {
    for mut engine in [engine(), Engine::with_gpu(limited(BINDING_BYTES as u64, true))] {
        for graph in graphs() {
            let exact = ForceAtlas2::default().start(Start::Random).repulsion(Repulsion::Exact);
            check(&mut engine, &graph, exact.clone(), 0);
            check(&mut engine, &graph, exact.dissuade_hubs(true).dim(3), 1);
        }
    }
}

/// The ninth iteration of the tree begins by renumbering, which moves rows from one window to another.
#[test]
fn windows_are_filled_again_after_renumbering() {
    let mut engine = Engine::with_gpu(limited(BINDING_BYTES as u64, false));
    for graph in graphs() {
        let tree = ForceAtlas2::default().start(Start::Random).repulsion(Repulsion::Tree);
        check(&mut engine, &graph, tree.dissuade_hubs(true), 8);
    }
}
