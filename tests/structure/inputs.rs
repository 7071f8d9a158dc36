//! Measures that take a vector: the sources of a centrality, and the factors of a reduction.

use springfield::View;
use springfield::prelude::*;

use crate::support::{assert_fails, engine};

#[test]
fn centralities_search_from_the_marked_sources() {
    let (mut engine, path) = (engine(), Graph::undirected(5, [(0, 1), (1, 2), (2, 3), (3, 4)]).unwrap());
    let marked = |marks: [f32; 5]| [("sources", Array::vector(marks.to_vec()))];
    // Each sum is scaled from the sources other than the node itself to all four other nodes.
    let harmonic = engine.run_with(&path, Harmonic::default(), marked([1.0, 0.0, 7.0, 0.0, 0.0])).unwrap();
    assert_eq!(harmonic.scores.values(), [2.0, 4.0, 2.0, 8.0 / 3.0, 1.5]);
    let counts = Betweenness::default().normalized(false);
    let betweenness = engine.run_with(&path, counts.clone(), marked([1.0, 0.0, 0.0, 0.0, 0.0])).unwrap();
    assert_eq!(betweenness.scores.values(), [0.0, 6.0, 4.0, 2.0, 0.0]);
    assert_fails(engine.run_with(&path, counts, marked([0.0; 5])), &["sources", "0 for every node"]);
}

#[test]
fn factors_make_a_reduction_the_product_with_a_vector() {
    let graph = Graph::directed(3, [(0, 1), (0, 2), (1, 2)]).unwrap().with_weights(vec![2.0, 3.0, -1.0]).unwrap();
    let (mut engine, vector) = (engine(), Array::vector(vec![1.0, 10.0, 100.0]));
    let product = engine.run_with(&graph, SegmentedReduce::default(), [("factors", vector.clone())]).unwrap();
    assert_eq!(product.values(), [320.0, -100.0, 0.0]);
    let inputs = [("factors", vector.clone()), ("accumulate", vector)];
    let sums = engine.run_with(&graph, SegmentedReduce::default().view(View::Reverse), inputs).unwrap();
    assert_eq!(sums.values(), [1.0, 12.0, 93.0]);
}
