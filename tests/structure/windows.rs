//! Measures that need whole rows, on arcs that pass one binding.

use springfield::prelude::*;

use crate::graphs::*;
use crate::measure::Measure::*;
use crate::measure::check;
use crate::sampling::takes_case;
use crate::support::{assert_fails, undirected};

/// Even its distinct pairs are more than a window of [`narrow`]. Its first and last nodes have no edge.
fn dense() -> Graph {
    Graph::directed(222, random(220, 30_000, 1).edges().iter().map(|&[a, b]| (a + 1, b + 1))).unwrap()
}

#[test]
fn cores_and_triangles() {
    let (mut engine, graph) = (narrow(), dense());
    check(&mut engine, &graph, &[Core, Clustering]);
    check(&mut engine, &undirected(&graph), &[Triangles]);
}

#[test]
fn centralities() {
    // Parallel edges fill the windows, so that the searches stay short.
    let edges = random(60, 150, 2).edges().iter().flat_map(|&[a, b]| [(a, b); 120]).collect::<Vec<_>>();
    let (mut engine, graph) = (narrow(), Graph::directed(62, edges).unwrap());
    check(&mut engine, &undirected(&graph), &[Betweenness, Closeness]);
    // These take two words.
    let large = (0..graph.edge_count()).map(|edge| (1 + edge % 7) as f32 * 2f32.powi(40)).collect();
    check(&mut engine, &graph.with_weights(large).unwrap(), &[Betweenness]);
    for graph in in_four_kinds(dense()).iter().filter(|_| takes_case(false)) {
        check(&mut engine, graph, &[Betweenness, Closeness, Harmonic]);
    }
}

#[test]
fn a_node_with_more_edges_than_a_window_is_refused() {
    let (mut engine, graph) = (narrow(), undirected(&past_one_window()));
    for measure in [Core, Triangles, Closeness] {
        assert_fails(measure.run(&mut engine, &graph, 0), &["the number of edges of one node", "1638"]);
    }
}
