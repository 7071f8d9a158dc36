//! Breadth-first search, shortest paths and the spanning forest.

use springfield::graph::generate;
use springfield::prelude::*;

use crate::exact::check_tree;
use crate::graphs::*;
use crate::measure::Measure::{self, *};
use crate::measure::check;
use crate::reference;
use crate::support::{Random, assert_fails, engine, undirected, weighted, widened};

const SEARCHES: [Measure; 4] = [Hops, Parents, Distances, Forest];

#[test]
fn small_graphs_of_every_kind() {
    let mut engine = engine();
    small().for_each(|graph| check(&mut engine, &graph, &[Hops, Parents, Distances, Forest, AllDistances]));
    check(&mut engine, &random(0, 0, 0), &[Forest, AllDistances]);
}

#[test]
fn rows_of_every_length_and_long_paths() {
    let mut engine = engine();
    let lattice = weighted(generate::lattice(30, 1).unwrap(), 1);
    for graph in in_four_kinds(with_every_row_length()).into_iter().chain([ring(300), lattice]) {
        check(&mut engine, &graph, &SEARCHES);
    }
}

/// The width of the near pile grows along the path, and shrinks again in the graph at its end.
#[test]
fn a_long_path_into_a_dense_graph() {
    let dense = random(300, 3000, 1);
    let edges = (0..1200).map(|node| (node, node + 1)).chain(dense.edges().iter().map(|&[a, b]| (1200 + a, 1200 + b)));
    check(&mut engine(), &with_quarters(&Graph::directed(1500, edges).unwrap(), 1), &[Distances]);
}

#[test]
fn a_frontier_that_a_workgroup_cannot_hold() {
    let stars = (1..40).flat_map(|hub| [(0, hub)].into_iter().chain((0..64).map(move |leaf| (hub, 64 * hub + leaf))));
    let leaves = (64..2560).map(|leaf| (leaf, leaf + 2500));
    check(&mut engine(), &Graph::directed(5060, stars.chain(leaves)).unwrap(), &[Hops, Parents]);
    check(&mut engine(), &weighted(generate::rmat(12, 8, 1).unwrap(), 1), &SEARCHES);
}

#[test]
fn arcs_in_windows() {
    let mut engine = narrow();
    in_four_kinds(past_one_window()).iter().for_each(|graph| check(&mut engine, graph, &SEARCHES));
    check(&mut engine, &with_quarters(&random(65, 200, 1), 1), &[AllDistances]);
    check(&mut engine, &weighted(random(65, 200, 1), 1), &[AllDistances]);
    let (graph, edges) = (past_one_window(), past_one_window().edge_count());
    let whole = graph.clone().with_weights((0..edges).map(|edge| (1 + edge % 7) as f32).collect()).unwrap();
    check_tree(&mut engine, &whole, &widened(whole.weights().unwrap()), 1.0);
    let close: Vec<_> = (0..edges).map(|edge| 1.7e9 + (edge * 37 % 101) as f64).collect();
    let forest = Forest.run(&mut engine, &graph.clone().with_exact_weights(close.clone()).unwrap(), 0).unwrap();
    assert!(forest == reference::measure_with(&graph, &close, Forest, 0));
}

/// Bellman-Ford needs more than its first phase to go round.
#[test]
fn negative_weights_along_a_long_ring() {
    let (graph, height) = (with_quarters(&ring(200), 3), |node: u32| Random(node.into()).below(9) as f32);
    let shifted = graph.edges().iter().zip(graph.weights().unwrap()).map(|(&[a, b], w)| w + height(a) - height(b));
    check(&mut engine(), &graph.clone().with_weights(shifted.collect()).unwrap(), &[Distances, AllDistances, Forest]);
}

#[test]
fn a_negative_cycle_is_an_error_where_it_can_be_reached() {
    let (mut engine, from) = (engine(), |source: &str| Sssp::default().source(source));
    let graph = Graph::directed(4, [(0, 1), (1, 2), (2, 1), (2, 3)]).unwrap();
    let graph = graph.with_weights(vec![1.0, 1.0, -1.5, 1.0]).unwrap();
    assert_fails(engine.run(&graph, from("0")), &["negative cycle through node"]);
    assert_fails(engine.run(&graph, AllPairs::default()), &["negative cycle"]);
    assert_eq!(engine.run(&graph, from("3")).unwrap().distances.values()[2..], [f32::INFINITY, 0.0]);

    let edge = undirected(&random(2, 0, 0));
    assert_eq!(engine.run(&edge, from("1")).unwrap().distances.values(), [f32::INFINITY, 0.0]);
    let far = Graph::undirected(3, [(0, 1), (1, 2)]).unwrap().with_weights(vec![1e9, -1.0]).unwrap();
    assert_fails(engine.run(&far, from("0")), &["negative cycle", "undirected"]);
    let long = ring(300).with_weights((0..300).map(|edge| if edge == 9 { -300.0 } else { 1.0 }).collect()).unwrap();
    assert_fails(engine.run(&long, from("0")), &["negative cycle"]);
    assert_fails(engine.run(&long, AllPairs::default()), &["negative cycle"]);
}

#[test]
fn a_search_needs_a_source_that_exists() {
    let (mut engine, graph) = (engine(), ring(3));
    assert_fails(engine.run(&graph, Bfs::default()), &["source"]);
    assert_fails(engine.run(&graph, Sssp::default().source("z")), &["source", "\"z\""]);
    assert_fails(engine.run(&random(0, 0, 0), Bfs::default().source("0")), &["source", "\"0\""]);
}

#[test]
fn all_pairs_of_a_million_nodes_are_refused_with_their_size() {
    assert_fails(engine().run(&random(1_000_000, 1, 0), AllPairs::default()), &["4000.0 GB", "sssp"]);
}

#[test]
fn the_forest_keeps_its_edges_on_the_device_until_the_graph_changes() {
    let (mut engine, graph) = (engine(), ring(40_000));
    let mut run = |graph: &Graph| {
        let before = engine.gpu().unwrap().usage().uploaded_bytes;
        let in_forest = engine.run(graph, SpanningForest::default()).unwrap().in_forest;
        let has_uploaded = engine.gpu().unwrap().usage().uploaded_bytes - before >= 8 * 40_000;
        (in_forest.iter().position(|&is_in| !is_in), has_uploaded)
    };
    assert_eq!([run(&graph), run(&graph)], [(Some(39_999), true), (Some(39_999), false)]);
    let weights = (0..40_000).map(|edge| if edge == 7 { 2.0 } else { 1.0 }).collect();
    assert_eq!(run(&graph.with_weights(weights).unwrap()), (Some(7), true));
}
