//! Separate components, and discs that must not overlap.

use springfield::layout::{Quality, Start};
use springfield::prelude::*;
use springfield::{Column, graph::generate};

use crate::support::*;

fn width(at: &[Vector]) -> f64 {
    let span = |axis: usize| {
        let values = at.iter().map(|point| point[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    span(0).max(span(1)).max(span(2))
}

fn assert_strays_stay_near(variants: &[&str]) {
    let (mut engine, graph) = (engine(), lattice_with_strays());
    for options in variants {
        for model in Model::all(options) {
            let layout = model.run(&mut engine, &graph, None).unwrap();
            let at = points(&layout.positions);
            assert_ne!(layout.stop, Some(Stop::IterationCap), "{model:?}");
            assert!(width(&at[..100]) > 0.5 * width(&at), "{model:?}: {:?}", layout.statistics);
            assert_close(layout.statistics.high[0], at.iter().map(|point| point[0]).fold(f64::MIN, f64::max), 0.0);
        }
    }
}

#[test]
fn strays_neither_drift_off_nor_squash_the_lattice() {
    assert_strays_stay_near(&[""]);
}

#[test]
#[ignore = "long"]
fn nor_do_strays_with_other_options() {
    assert_strays_stay_near(&["dim: 3", "start: Random", "iterations: 600"]);
}

#[test]
fn without_packing_the_strays_are_pushed_away() {
    let at = points(
        &engine().run(&lattice_with_strays(), ForceAtlas2::default().pack(false).iterations(600)).unwrap().positions,
    );
    assert!(width(&at[..100]) < 0.5 * width(&at));
}

#[test]
fn components_of_all_sizes_keep_their_shapes_and_stay_apart() {
    let sizes: Vec<u32> = [120, 110, 40].into_iter().chain((0..60).map(|part| 3 + part % 7)).collect();
    let firsts: Vec<u32> = sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect();
    let rings = firsts
        .iter()
        .zip(&sizes)
        .flat_map(|(&first, &size)| (0..size).map(move |node| (first + node, first + (node + 1) % size)));
    let graph = Graph::undirected(sizes.iter().sum::<u32>() as usize, rings).unwrap();
    // Gravity would dent rings as small as these.
    let at = points(&engine().run(&graph, ForceAtlas2::default().gravity(0.0)).unwrap().positions);
    let circle = |(&first, &size): (&u32, &u32)| {
        let ring = &at[first as usize..][..size as usize];
        let centre = ring.iter().fold([0.0; 3], |sum, &point| plus_scaled(sum, 1.0 / f64::from(size), point));
        let radii = ring.iter().map(|&point| norm(minus(point, centre)));
        let (least, most) = (radii.clone().fold(f64::MAX, f64::min), radii.fold(0.0, f64::max));
        assert!(size > 6 && size < 40 || least > 0.5 * most, "a ring of {size} is from {least} to {most}");
        (centre, least)
    };
    let circles: Vec<_> = firsts.iter().zip(&sizes).map(circle).collect();
    for (index, (centre, radius)) in circles.iter().enumerate() {
        assert!(
            circles[..index].iter().all(|(other, other_radius)| norm(minus(*centre, *other)) > radius + other_radius)
        );
    }
    assert!(width(&at[..120]) > 0.25 * width(&at));
}

#[test]
fn each_component_loses_its_mean_force_by_mass() {
    // The sizes lie round the length of a run and its square.
    let (mut engine, (graph, part_of)) = (engine(), paths(&[1, 15, 16, 17, 256, 257]));
    let masses: Vec<f64> = graph.degrees().iter().map(|&degree| f64::from(degree) + 1.0).collect();
    for dim in [2, 3] {
        let model = Model::parse("forceatlas2", &format!("dim: {dim}, repulsion: Exact"));
        let job = model.held(&mut engine, &graph, &uniform(masses.len(), dim, 30.0), Paused::after_stage("K3"));
        let before = by_node(&mut engine, job, "force", dim).unwrap();
        let mut totals = [([0.0; 3], 0.0); 6];
        for (node, &part) in part_of.iter().enumerate() {
            totals[part] = (plus_scaled(totals[part].0, 1.0, before[node]), totals[part].1 + masses[node]);
        }
        let left =
            |(node, &part): (usize, &usize)| plus_scaled(before[node], -masses[node] / totals[part].1, totals[part].0);
        resume(&mut engine, job, Paused::after_stage("balance"));
        let after = by_node(&mut engine, job, "force", dim).unwrap();
        assert_vectors(&after, &part_of.iter().enumerate().map(left).collect::<Vec<_>>(), 1e-5, dim);
    }
}

#[test]
fn once_a_layout_is_steered_the_largest_component_feels_no_push_from_the_others() {
    // The largest has every second node, over more than one tile.
    let (mut engine, graph) =
        (engine(), Graph::undirected(600, (1..300).map(|node| (2 * node - 2, 2 * node))).unwrap());
    let model = Model::parse("forceatlas2", "repulsion: Exact");
    let job = model.held(&mut engine, &graph, &uniform(600, 2, 30.0), Paused::now());
    engine.world_mut().get_mut::<Steering>(job).unwrap().pin(0).move_to(0, &[1.0, 2.0]);
    resume(&mut engine, job, Paused::after_steps(1));
    let [before, after] = ["K2", "K3"].map(|stage| {
        resume(&mut engine, job, Paused::after_stage(stage));
        by_node(&mut engine, job, "force", 2).unwrap()
    });
    let (at, all) = (by_node(&mut engine, job, "position", 2).unwrap(), model.law(&graph));
    let mut largest = all.clone();
    largest.masses.iter_mut().skip(1).step_by(2).for_each(|mass| *mass = 0.0);
    let pushed = |node: usize| plus_scaled(before[node], all.masses[node], [&largest, &all][node % 2].field(&at, node));
    assert_vectors(&after, &(0..600).map(pushed).collect::<Vec<_>>(), 1e-4, "K3");
}

fn overlapping_pairs(layout: &Layout, radii: &[f64]) -> usize {
    let at = points(&layout.positions);
    let overlaps = |a: usize| (0..a).filter(|&b| norm(minus(at[a], at[b])) < radii[a] + radii[b]).count();
    (0..at.len()).map(overlaps).sum()
}

#[test]
#[ignore = "long"]
fn no_discs_overlap_at_the_end_whatever_their_radii() {
    let mut engine = engine();
    for graph in [generate::communities(400, 1).unwrap(), lattice_with_strays()] {
        let radii: Vec<f64> =
            (0..graph.node_count()).map(|node| if node % 40 == 0 { 60.0 } else { [0.5, 4.0, 9.0][node % 3] }).collect();
        let graph = graph.with_column("size", Column::from_numbers(radii.clone())).unwrap();
        for (dim, cap) in [(2, 0), (2, 100), (3, 20)] {
            let model = ForceAtlas2::default().dim(dim).prevent_overlap(true).radius_column("size").max_iterations(cap);
            assert_eq!(overlapping_pairs(&engine.run(&graph, model).unwrap(), &radii), 0, "{dim}, {cap}");
        }
    }
}

#[test]
fn the_last_pass_keeps_pins_and_the_job_can_go_on_from_it() {
    let (mut engine, start) = (engine(), uniform(60, 2, 5.0));
    let model = Model::parse("forceatlas2", "prevent_overlap: true, max_iterations: 2");
    let job = model.held(&mut engine, &isolated(60), &start, Paused::now());
    engine.world_mut().entity_mut(job).remove::<Paused>().get_mut::<Steering>().unwrap().pin(33);
    for iterations in [2, 4] {
        assert!(matches!(engine.wait(job), Ok(Status::Finished(Stop::IterationCap))));
        let layout = layout_of(&engine, job);
        assert_eq!((layout.iterations, layout.positions.row(33)), (iterations, start.row(33)));
        assert_eq!(overlapping_pairs(&layout, &[10.0; 60]), 0);
        assert_eq!(by_node(&mut engine, job, "position", 2).unwrap(), points(&layout.positions));
        engine.world_mut().get_mut::<Steering>(job).unwrap().reheat();
    }
}

#[test]
#[ignore = "long"]
fn lone_nodes_do_not_end_a_layout_early() {
    let path = || (1..30).map(|node| (node - 1, node));
    let stress = |count: usize| {
        let graph = Graph::undirected(count, path()).unwrap();
        let layout = engine().run(&graph, ForceAtlas2::default().start(Start::Random)).unwrap();
        Quality::measure(&graph, &layout.positions).unwrap().stress
    };
    assert!(stress(400) < 0.1, "{}", stress(400));
}

#[test]
fn neither_a_weak_pair_nor_a_large_disc_changes_the_largest_component() {
    let (mut engine, weights) = (engine(), [vec![1.0; 180], vec![1e-9]].concat());
    let weakly_held = lattice_with_strays().with_weights(weights).unwrap();
    let at = points(&engine.run(&weakly_held, FruchtermanReingold::default()).unwrap().positions);
    assert!(width(&at[..100]) > 0.33 * width(&at));

    let [alone, with_strays] = [lattice(10, 10), lattice_with_strays()].map(|graph| {
        let radii = Column::from_numbers((0..graph.node_count()).map(|node| if node == 0 { 100.0 } else { 1.0 }));
        let model = ForceAtlas2::default().prevent_overlap(true).radius_column("size").max_iterations(0);
        width(&points(&engine.run(&graph.with_column("size", radii).unwrap(), model).unwrap().positions)[..100])
    });
    assert_close(with_strays, alone, 0.3);
}
