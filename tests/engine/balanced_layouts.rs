//! Finished layouts of `Balanced`.

use springfield::WeightKind;
use springfield::glam::Vec2;
use springfield::graph::generate::{communities, tree};
use springfield::layout::{Quality, Start};
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::support::*;

#[track_caller]
fn settled(engine: &mut Engine, graph: &Graph, model: Balanced) -> Layout {
    let layout = engine.run(graph, model).unwrap();
    assert_eq!(layout.stop, Some(Stop::Settled), "{} nodes, {} edges", graph.node_count(), graph.edge_count());
    layout
}

fn quality(graph: &Graph, layout: &Layout) -> Quality {
    Quality::measure(graph, &layout.positions).unwrap()
}

fn lengths(graph: &Graph, layout: &Layout) -> Vec<f32> {
    let at: Vec<_> = layout.points().collect();
    graph.edges().iter().map(|&[a, b]| at[a as usize].distance(at[b as usize])).collect()
}

#[test]
fn it_keeps_neighbourhoods_and_distances_better_than_force_atlas2() {
    let mut engine = engine();
    for graph in [lattice(24, 15), tree(400, 1).unwrap()] {
        let new = quality(&graph, &settled(&mut engine, &graph, Balanced::default()));
        let old = quality(&graph, &engine.run(&graph, ForceAtlas2::default()).unwrap());
        assert!(new.neighborhood > old.neighborhood && new.stress < old.stress, "{new:?} against {old:?}");
    }
}

#[test]
#[ignore = "long"]
fn ten_times_the_iterations_change_the_scores_by_under_two_percent() {
    let mut engine = engine();
    for graph in [communities(300, 2).unwrap(), tree(250, 2).unwrap()] {
        let layout = settled(&mut engine, &graph, Balanced::default());
        let longer = engine.run(&graph, Balanced::default().iterations(10 * layout.iterations)).unwrap();
        let [stopped, longer] = [layout, longer].map(|layout| quality(&graph, &layout));
        assert_close(stopped.neighborhood, longer.neighborhood, 0.02);
        assert_close(stopped.stress, longer.stress, 0.02);
    }
}

#[test]
fn more_separation_parts_clusters_and_a_value_out_of_range_is_refused() {
    let (mut engine, graph) = (engine(), communities(400, 3).unwrap());
    let edges = [0.0, 0.4, 1.0]
        .map(|separation| quality(&graph, &settled(&mut engine, &graph, Balanced::default().separation(separation))))
        .map(|quality| quality.edge_length);
    assert!(edges[0] > edges[1] && edges[1] > edges[2] && edges[0] > 1.5 * edges[2], "{edges:?}");
    for separation in [-0.1, 1.1, f32::NAN] {
        let error = engine.run(&graph, Balanced::default().separation(separation)).unwrap_err();
        assert!(error.to_string().contains("separation"), "{error}");
    }
}

#[test]
fn tiny_and_odd_graphs_settle_with_every_node_in_a_place_of_its_own() {
    let clique = |count: u32| Graph::undirected(count as usize, (0..count).flat_map(|a| (0..a).map(move |b| (a, b))));
    let path = |count: u32| Graph::undirected(count as usize, (1..count).map(|node| (node - 1, node)));
    let star = Graph::undirected(400, (1..400).map(|leaf| (0, leaf)));
    let pairs = Graph::undirected(500, (0..200).map(|pair| (2 * pair, 2 * pair + 1)));
    let loops = Graph::undirected(3, [(0, 0), (0, 1), (0, 1), (2, 2)]);
    let extreme = lattice(3, 3).with_weights((0..12).map(|edge| [0.0, 1e-30, 1.0, 1e30][edge % 4]).collect());
    let graphs = [1, 2, 3, 5, 300].map(path).into_iter().chain([3, 4, 40].map(clique));
    let graphs =
        graphs.chain([star, pairs, loops, extreme]).map(Result::unwrap).chain([isolated(5), lattice_with_strays()]);
    let mut engine = engine();
    assert_eq!(engine.run(&isolated(0), Balanced::default()).unwrap().positions.rows(), 0);
    for graph in graphs {
        let at: Vec<_> = settled(&mut engine, &graph, Balanced::default()).points().collect();
        let gaps = (0..at.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| at[a].distance(at[b]));
        let least = gaps.fold(f32::MAX, f32::min);
        assert!(least > 0.01 && at.iter().all(|point| point.length() < 1e3), "{} nodes: {least}", at.len());
    }
}

#[test]
fn every_start_tier_and_dimension_unfolds_a_mesh() {
    let (mut engine, graph) = (engine(), lattice(16, 14));
    for model in [
        Balanced::default().start(Start::Random),
        Balanced::default().start(Start::PivotMds),
        Balanced::default().dim(3),
        Balanced::default().repulsion(Repulsion::Tree),
        Balanced::default().repulsion(Repulsion::Grid),
    ] {
        let stress = quality(&graph, &settled(&mut engine, &graph, model.clone())).stress;
        assert!(stress < 0.03, "{model:?}: {stress}");
    }
}

#[test]
#[ignore = "long"]
fn communities_soon_settle_in_any_tier_and_are_not_torn() {
    for (nodes, repulsion) in [(1_000, Repulsion::Exact), (1_500, Repulsion::Tree), (2_000, Repulsion::Tree)] {
        let graph = communities(nodes, 1).unwrap();
        let layout = settled(&mut engine(), &graph, Balanced::default().repulsion(repulsion));
        let (iterations, kept) = (layout.iterations, quality(&graph, &layout).neighborhood);
        assert!(iterations < 400 && kept > 0.7, "{nodes} nodes: {kept} after {iterations}");
    }
}

#[test]
fn batches_of_any_size_give_the_same_bits() {
    let (mut engine, graph) = (engine(), communities(300, 1).unwrap());
    let [single, batched] = [1, 64].map(|steps| {
        engine.world_mut().insert_resource(FrameBudget::Steps(steps));
        engine.run(&graph, Balanced::default().repulsion(Repulsion::Tree).iterations(30)).unwrap()
    });
    assert!(single == batched);
}

#[test]
fn strong_edges_are_short_and_lengths_are_drawn_to_scale() {
    let (mut engine, graph) = (engine(), lattice(10, 10));
    // The first 90 edges run along the rows.
    let weighted =
        graph.clone().with_weights((0..180).map(|edge| if edge < 90 { 3.0 } else { 1.0 }).collect()).unwrap();
    let [strengths, to_scale] = [WeightKind::Strengths, WeightKind::Lengths].map(|kind| {
        let lengths = lengths(&graph, &settled(&mut engine, &weighted.clone().weights_are(kind), Balanced::default()));
        lengths[..90].iter().sum::<f32>() / lengths[90..].iter().sum::<f32>()
    });
    assert!(strengths < 0.85, "{strengths}");
    assert_close(to_scale, 3.0, 0.1);
}

#[test]
fn without_packing_gravity_keeps_the_components_near() {
    let layout = settled(&mut engine(), &lattice_with_strays(), Balanced::default().pack(false));
    let reach = |nodes: usize| layout.points().take(nodes).map(|point| point.distance(layout.statistics.centroid));
    assert!(reach(103).fold(0.0, f32::max) < 3.0 * reach(100).fold(0.0, f32::max));
}

#[test]
fn a_dragged_node_stays_pinned_and_the_rest_comes_to_rest_round_it() {
    let (mut engine, graph) = (engine(), lattice(10, 10));
    let on = engine.spawn(graph.clone());
    let job = engine.spawn((Balanced::default(), OnGraph(on), Steering::default()));
    engine.wait(job).unwrap();
    let place = Vec2::new(40.0, -25.0);
    engine.world_mut().get_mut::<Steering>(job).unwrap().pin(0).move_to(0, place);
    engine.wait(job).unwrap();
    let layout = layout_of(&engine, job);
    assert_eq!((layout.stop, layout.position(0)), (Some(Stop::Settled), Some(place.extend(0.0))));
    assert!(quality(&graph, &layout).stress < 0.04);
}

mod shared_data {
    use springfield::io::{self, ReadOptions};

    use super::*;

    #[test]
    #[ignore = "needs ../shared/data"]
    fn long_list_of_published_graphs_reaches_the_scores() {
        let folder = std::path::Path::new("../shared/data/layout");
        let (mut engine, scores) = (engine(), std::fs::read_to_string(folder.join("scores.csv")).unwrap());
        let mut found = Vec::new();
        for (name, old) in scores.lines().filter_map(|line| line.split_once(",released default,")) {
            let graph = io::read(folder.join(format!("{name}.txt.gz")), &ReadOptions::default()).unwrap().graph;
            let layout = settled(&mut engine, &graph, Balanced::default());
            let Quality { neighborhood, stress, .. } = quality(&graph, &layout);
            println!("{name}: {neighborhood:.4}, {stress:.4} after {} iterations", layout.iterations);
            let old: Vec<f64> = old.split(',').map(|score| score.parse().unwrap()).collect();
            assert!(neighborhood > old[0] - 0.06 && stress < old[1] + 0.01, "{name}");
            found.push([neighborhood, stress]);
        }
        let means = [0, 1].map(|score| found.iter().map(|scores| scores[score]).sum::<f64>() / 18.0);
        println!("means: {means:.4?}");
        assert!(found.len() == 18 && means[0] >= 0.64 && means[1] <= 0.088);
    }
}
