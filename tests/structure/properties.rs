//! Any small multigraph, against the plain code. A failure shrinks to a few edges.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use springfield::prelude::*;

use crate::measure::Measure::{self, *};
use crate::measure::check;
use crate::support::{engine, undirected};

/// Directed, with loops and parallel edges as they fall, and with weights from `weights`.
fn multigraph(weights: impl Strategy<Value = f32>) -> impl Strategy<Value = Graph> {
    (1..100u32, vec((0..100u32, 0..100u32, weights), 0..250)).prop_map(|(nodes, edges)| {
        let graph = Graph::directed(nodes as usize, edges.iter().map(|&(a, b, _)| (a % nodes, b % nodes))).unwrap();
        graph.with_weights(edges.iter().map(|edge| edge.2).collect()).unwrap()
    })
}

/// Quarters add up exactly and tie often.
fn quarters() -> impl Strategy<Value = f32> {
    (1..=12u8).prop_map(|count| f32::from(count) / 4.0)
}

fn check_any(graphs: impl Strategy<Value = Graph>, measures: &[Measure]) {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config =
        ProptestConfig { cases: 6, max_shrink_iters: 400, rng_seed, failure_persistence, ..Default::default() };
    let engine = RefCell::new(engine());
    let outcome = TestRunner::new(config).run(&graphs, |graph| {
        check(&mut engine.borrow_mut(), &graph, measures);
        Ok(())
    });
    if let Err(TestError::Fail(why, graph)) = &outcome {
        panic!("{why}\nin {graph:?} with the edges {:?} and the weights {:?}", graph.edges(), graph.weights());
    }
    outcome.unwrap();
}

/// Shifting weights by a height of each end makes many negative and no cycle so.
#[test]
fn negative_weights() {
    let graphs = (multigraph(quarters()), vec(0..9u8, 100)).prop_map(|(graph, heights)| {
        let height = |node: u32| f32::from(heights[node as usize]);
        let edges = graph.edges().iter().zip(graph.weights().unwrap_or_default());
        graph.clone().with_weights(edges.map(|(&[a, b], weight)| weight + height(a) - height(b)).collect()).unwrap()
    });
    check_any(graphs, &[Distances, AllDistances, Forest]);
}

#[test]
fn weights_of_zero_and_of_very_different_sizes() {
    check_any(
        multigraph(select(&[1.0, 0.0, 1e-20, 1e15][..])),
        &[Distances, AllDistances, Forest, Closeness, Harmonic],
    );
}

#[test]
fn groups_and_neighborhoods_in_either_kind_of_graph() {
    let graphs = (multigraph(quarters()), any::<bool>())
        .prop_map(|(graph, is_directed)| if is_directed { graph } else { undirected(&graph) });
    check_any(graphs, &[Hops, Parents, Components, StrongComponents, Labels, Core, Triangles, Clustering]);
}
