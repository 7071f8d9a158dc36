//! The computed starts, judged by what they leave: no folds, and next to no force.

use springfield::layout::{LayoutPlan, Quality, Start};
use springfield::prelude::*;
use springfield::schedule::{FrameBudget, Planned};

use crate::support::*;

/// The share of a lattice's corners that turn the other way from most.
fn folded_share(layout: &Layout, width: usize) -> f64 {
    let at = points(&layout.positions);
    let turns_left = |node: usize| {
        let (along, across) = (minus(at[node + 1], at[node]), minus(at[node + width], at[node]));
        along[0] * across[1] > along[1] * across[0]
    };
    let corners: Vec<_> = (0..at.len() - width).filter(|node| node % width < width - 1).collect();
    let left = corners.iter().filter(|&&node| turns_left(node)).count() as f64 / corners.len() as f64;
    left.min(1.0 - left)
}

fn stress(graph: &Graph, layout: &Layout) -> f64 {
    Quality::measure(graph, &layout.positions).unwrap().stress
}

fn assert_unfolds_in_every_model(width: u32, height: u32) {
    let (mut engine, graph) = (engine(), lattice(width, height));
    for (seed, name) in Model::NAMES.into_iter().enumerate() {
        let layout = Model::parse(name, &format!("seed: {seed}")).run(&mut engine, &graph, None).unwrap();
        assert_eq!(layout.stop, Some(Stop::Settled), "{name}");
        assert!(
            folded_share(&layout, width as usize) < 0.02 && stress(&graph, &layout) < 0.04,
            "{name}: {}",
            stress(&graph, &layout)
        );
    }
}

#[test]
fn a_lattice_comes_out_unfolded_in_every_model() {
    assert_unfolds_in_every_model(25, 15);
}

#[test]
#[ignore = "long"]
fn so_does_a_lattice_with_more_levels() {
    assert_unfolds_in_every_model(40, 24);
}

#[test]
#[ignore = "long"]
fn a_lattice_comes_out_unfolded_in_three_dimensions() {
    let (mut engine, graph) = (engine(), lattice(20, 15));
    for model in Model::all("dim: 3, iterations: 0") {
        assert!(stress(&graph, &model.run(&mut engine, &graph, None).unwrap()) < 0.05, "{model:?}");
    }
}

/// Hubs with leaves, on a weighted ring. There is a row of every tier but the first.
fn stars_on_a_ring() -> Graph {
    let ring = (0..20).map(|hub| (hub, (hub + 1) % 20));
    let leaves = (20..700).map(|leaf| (if leaf < 300 { 0 } else { leaf % 10 }, leaf));
    let graph = Graph::undirected(700, ring.chain(leaves).chain([(5, 5), (3, 4)])).unwrap();
    // With a mean of 1 and ratios of whole doublings, these are the strengths too.
    graph.with_weights((0..702).map(|edge| [0.5, 0.5, 2.0][edge % 3]).collect()).unwrap()
}

#[test]
fn the_multilevel_start_leaves_the_forces_nearly_balanced_by_f64() {
    let (mut engine, graph) = (engine(), stars_on_a_ring());
    for (model, power) in [
        (Model::parse("forceatlas2", "gravity: 0, iterations: 0"), 0),
        (Model::parse("fruchterman-reingold", "k: 1, iterations: 0"), 1),
    ] {
        let at = points(&model.run(&mut engine, &graph, None).unwrap().positions);
        let masses: Vec<_> =
            graph.degrees().iter().map(|&degree| if power == 0 { f64::from(degree) + 1.0 } else { 1.0 }).collect();
        let push = |node: usize| {
            let others =
                (0..at.len()).filter(|&other| other != node).map(|other| (masses[other], minus(at[node], at[other])));
            let scale = f64::from(2 - power) * masses[node];
            others.fold([0.0; 3], |sum, (mass, away)| plus_scaled(sum, scale * mass / norm(away).powi(2), away))
        };
        let pushes: Vec<_> = (0..at.len()).map(push).collect();
        let mut forces = pushes.clone();
        for (ends, &weight) in graph.edges().iter().zip(graph.weights().unwrap()) {
            let [a, b] = ends.map(|node| node as usize);
            let (offset, weight) = (minus(at[b], at[a]), f64::from(weight));
            forces[a] = plus_scaled(forces[a], weight * norm(offset).powi(power), offset);
            forces[b] = plus_scaled(forces[b], -weight * norm(offset).powi(power), offset);
        }
        let total = |vectors: &[Vector]| vectors.iter().map(|&vector| norm(vector)).sum::<f64>();
        assert!(total(&forces) < 0.02 * total(&pushes), "{model:?}: {}", total(&forces) / total(&pushes));
    }
}

#[test]
#[ignore = "long"]
fn one_star_and_every_option_that_changes_the_pull_give_a_layout_at_rest() {
    let star = Graph::undirected(400, (1..400).map(|leaf| (0, leaf))).unwrap();
    let mut engine = engine();
    for (graph, options) in [
        (&star, ""),
        (&stars_on_a_ring(), "lin_log: true"),
        (&stars_on_a_ring(), "strong_gravity: true, dissuade_hubs: true, invert_weights: true"),
    ] {
        let [start, end] = ["iterations: 0", "iterations: 30"].map(|count| {
            Model::parse("forceatlas2", &format!("{count}, {options}")).run(&mut engine, graph, None).unwrap()
        });
        assert_close(end.statistics.rms_radius, start.statistics.rms_radius.into(), 0.03);
    }
}

#[test]
#[ignore = "long"]
fn pivot_mds_straightens_a_path_and_unfolds_a_lattice() {
    let mut engine = engine();
    let model = ForceAtlas2::default().start(Start::PivotMds).gravity(0.0).iterations(0);
    let path = lattice(100, 1);
    let of_path = stress(&path, &engine.run(&path, model.clone()).unwrap());
    assert!(of_path < 1e-3, "{of_path}");
    let layout = engine.run(&lattice(30, 20), model.clone()).unwrap();
    assert!(folded_share(&layout, 30) < 0.02 && stress(&lattice(30, 20), &layout) < 0.03);
    let in_parts = engine.run(&lattice_with_strays(), model.dim(3)).unwrap();
    assert!(stress(&lattice_with_strays(), &in_parts) < 0.08);
}

#[test]
#[ignore = "long"]
fn a_start_gives_the_same_bits_in_batches_of_any_size() {
    let [one, many] = [1, 64].map(|steps| {
        let mut engine = engine();
        engine.world_mut().insert_resource(FrameBudget::Steps(steps));
        engine.run(&stars_on_a_ring(), ForceAtlas2::default()).unwrap()
    });
    assert_eq!(one, many);
}

#[test]
fn an_app_sees_the_phases_and_a_pause_waits_for_their_end() {
    let mut engine = engine();
    let on = OnGraph(engine.spawn(lattice(30, 30)));
    let job = engine.spawn((ForceAtlas2::default(), on, Paused::now()));
    let mut starting_phases = std::collections::BTreeSet::new();
    while engine.advance() || engine.world().get::<Planned>(job).is_none() {
        let entity = engine.world().entity(job);
        if let Some(planned) =
            entity.get::<Planned>().filter(|planned| planned.state().is_some_and(LayoutPlan::is_starting))
        {
            assert_eq!(planned.buffer::<[f32; 2]>("layout").unwrap().len(), 900);
            starting_phases.insert(entity.get::<Progress>().unwrap().phase);
        }
    }
    assert!(starting_phases.len() >= 4, "{starting_phases:?}");
    assert!(matches!(engine.wait(job), Ok(Status::Paused)));
    assert!(layout_of(&engine, job).iterations == 0 && folded_share(&layout_of(&engine, job), 30) < 0.02);
}

/// Weights and smoothing make coarsening bind the most buffers, which checked kernels count.
#[test]
#[ignore = "long"]
fn a_weighted_small_world_coarsens_within_the_lowest_limits() {
    let graph = springfield::graph::generate::communities(3_000, 1).unwrap();
    let graph = graph.clone().with_weights((0..graph.edge_count()).map(|edge| 1.0 + (edge % 3) as f32).collect());
    let (graph, job) = (graph.unwrap(), ForceAtlas2::default().start(Start::Multilevel).iterations(0));
    let mut checked = Engine::with_gpu(floor_gpu(engine().gpu().unwrap().limits().clone()));
    let [checked, plain] = [&mut checked, &mut engine()].map(|engine| engine.run(&graph, job.clone()).unwrap());
    assert!((stress(&graph, &checked) / stress(&graph, &plain) - 1.0).abs() < 0.1);
}

#[test]
fn arcs_in_several_windows_start_from_pivots_or_are_refused() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 18, ..engine().gpu().unwrap().limits().clone() };
    let mut engine = Engine::with_gpu(floor_gpu(limits));
    let graph = Graph::undirected(144, lattice(12, 12).edges().repeat(130).into_iter().map(|[a, b]| (a, b))).unwrap();
    assert!(folded_share(&engine.run(&graph, ForceAtlas2::default().iterations(0)).unwrap(), 12) < 0.02);
    let graph = Graph::undirected(900, lattice(30, 30).edges().repeat(20).into_iter().map(|[a, b]| (a, b))).unwrap();
    let refusal = engine.run(&graph, ForceAtlas2::default().start(Start::Multilevel)).unwrap_err();
    assert!(refusal.to_string().contains("the multilevel start cannot use arc windows"), "{refusal}");
}
