//! Lengths that `f32` cannot hold or add. The reference gets them as whole numbers, which `f64` adds exactly.

use springfield::graph::generate;
use springfield::prelude::*;

use crate::graphs::*;
use crate::measure::Measure::{self, *};
use crate::reference::measure_with;
use crate::sampling::takes_case;
use crate::support::{Random, assert_close, assert_fails, engine, undirected};

/// With the lengths `counts / scale`.
fn with_lengths(graph: &Graph, counts: &[f64], scale: f64) -> Graph {
    let lengths = counts.iter().map(|count| count / scale).collect();
    graph.clone().with_exact_weights(lengths).unwrap().weights_are(WeightKind::Lengths)
}

fn drawn(graph: &Graph, choices: &[f64], seed: u64) -> Vec<f64> {
    let mut random = Random(seed);
    (0..graph.edge_count()).map(|_| choices[random.below(choices.len())]).collect()
}

/// The distances are exact, and the parents make a tree of shortest paths that is the same on every run.
#[track_caller]
pub fn check_tree(engine: &mut Engine, graph: &Graph, counts: &[f64], scale: f64) {
    let (roads, source) = (with_lengths(graph, counts, scale), graph.edges()[0][0]);
    let found = engine.run(&roads, Sssp::default().source(graph.id(source))).unwrap();
    let expected = measure_with(graph, counts, Distances, source as usize);
    assert_eq!(found.exact(), expected.iter().map(|count| count / scale).collect::<Vec<_>>());
    assert!(found.distances.values().iter().zip(&*found.exact()).all(|(&single, &exact)| single == exact as f32));

    let mut is_linked = vec![false; expected.len()];
    for (&[a, b], count) in graph.edges().iter().zip(counts) {
        for [from, to] in [[a, b], [b, a]].into_iter().take(if graph.is_directed() { 1 } else { 2 }) {
            let is_tight = expected[from as usize] + count == expected[to as usize];
            is_linked[to as usize] |= is_tight && found.parents[to as usize] == Some(from);
        }
    }
    for node in 0..expected.len() {
        let has_parent = expected[node].is_finite() && node != source as usize;
        assert_eq!([found.parents[node].is_some(), is_linked[node]], [has_parent; 2], "node {node}");
        let mut ancestors = std::iter::successors(Some(node as u32), |&node| found.parents[node as usize]);
        assert!(ancestors.nth(expected.len()).is_none(), "node {node} leads to a cycle");
    }
    assert!(found == engine.run(&roads, Sssp::default().source(graph.id(source))).unwrap(), "two runs differ");
}

#[track_caller]
fn check(engine: &mut Engine, graph: &Graph, counts: &[f64], scale: f64, measures: &[Measure]) {
    let roads = with_lengths(graph, counts, scale);
    for &measure in measures {
        let actual = measure.run(engine, &roads, 0).unwrap();
        for (place, (&actual, expected)) in actual.iter().zip(measure_with(graph, counts, measure, 0)).enumerate() {
            let agrees = match measure {
                AllDistances => actual == expected / scale,
                Closeness | Harmonic => measure.agrees(actual, expected * scale),
                _ => measure.agrees(actual, expected),
            };
            assert!(agrees, "{measure:?} with {:?}: {place} has {actual}, not {expected}", &counts[..4]);
        }
        assert!(actual == measure.run(engine, &roads, 0).unwrap(), "{measure:?} differs between runs");
    }
}

/// Lengths that tie often and miss often, as counts and the number of them that make 1.
const KINDS: [(&[f64], f64); 8] = [
    (&[1.0, 2.0, 3.0], 1.0),
    (&[1.0, 2.0, 3.0, 7.0], 10.0),
    (&[1e6, 1e6 + 1.0, 1e6 + 2.0], 1.0),
    (&[1_700_000_001.0, 1_700_000_002.0, 1_700_000_003.0], 1.0),
    (&[1.0, 2.0, 1e13, 1e13 + 1.0], 1.0),
    (&[123_456_781.0, 123_456_782.0, 123_456_783.0], 1e3),
    (&[1.0, 2.0, 3.0, 4e7], 1e20),
    (&[1.0, 2.0, 3.0], (1u64 << 60) as f64),
];

fn shapes() -> [Graph; 3] {
    [generate::lattice(7, 1).unwrap(), random(40, 160, 1), undirected(&random(70, 100, 2))]
}

#[test]
fn every_kind_of_length() {
    let mut engine = engine();
    for (seed, (choices, scale)) in (0..).zip(KINDS) {
        for (_, graph) in (0..).zip(shapes()).filter(|&(shape, _)| takes_case(shape == seed % 3)) {
            let counts = drawn(&graph, choices, seed);
            check_tree(&mut engine, &graph, &counts, scale);
            check(&mut engine, &graph, &counts, scale, &[AllDistances, Forest, Betweenness, Closeness, Harmonic]);

            let roads = with_lengths(&graph, &counts, scale);
            let forest = engine.run(&roads, SpanningForest::default()).unwrap();
            let taken = counts.iter().zip(forest.in_forest).filter(|(_, is_taken)| *is_taken);
            assert_eq!(forest.weight, taken.map(|(count, _)| count).sum::<f64>() / scale);
            let mut sums = vec![0.0; graph.node_count()];
            for (ends, count) in graph.edges().iter().zip(&counts) {
                ends.iter().for_each(|&node| sums[node as usize] += count);
            }
            let degrees = engine.run(&roads, Degree::default()).unwrap().exact_weighted_degree;
            assert_eq!(degrees, sums.iter().map(|sum| sum / scale).collect::<Vec<_>>());
        }
    }
}

#[test]
#[ignore = "long"]
fn edges_of_length_0_and_negative_ones() {
    let mut engine = engine();
    for (seed, (choices, scale)) in (0..).zip(KINDS) {
        for graph in shapes() {
            let mut counts = drawn(&graph, &[choices, &[0.0, 0.0]].concat(), seed);
            check_tree(&mut engine, &graph, &counts, scale);
            check(&mut engine, &graph, &counts, scale, &[AllDistances, Closeness, Harmonic]);
            if graph.is_directed() {
                // Heights make many lengths negative, and leave the cycles of length 0 as they are.
                let height = |node: u32| 3.0 * choices[Random(node.into()).below(choices.len())] * f64::from(node % 3);
                counts.iter_mut().zip(graph.edges()).for_each(|(count, &[a, b])| *count += height(a) - height(b));
                check_tree(&mut engine, &graph, &counts, scale);
                check(&mut engine, &graph, &counts, scale, &[AllDistances, Forest]);
            }
        }
    }
}

/// The lengths fit one word, and only the distances show that their sums do not.
#[test]
fn whole_lengths_near_a_million_tie_only_when_equal() {
    let grid = generate::lattice(20, 1).unwrap();
    let counts = drawn(&grid, &[1e6, 1e6 + 1.0, 1e6 + 2.0, 1e6 + 3.0], 1);
    check(&mut engine(), &grid, &counts, 1.0, &[Betweenness, Closeness]);
}

/// In `f32`, the first route loses most of each step and ends far shorter than the second.
#[test]
fn the_tree_is_shortest_where_rounding_adds_up() {
    let steps = 2000;
    let routes =
        Graph::directed(steps as usize + 1, (0..steps).map(|node| (node, node + 1)).chain([(0, steps)])).unwrap();
    for (lead, scale) in [(1.0, 1.0), (-1.0, 1.0), (1.0, 1024.0)] {
        let mut counts = vec![63.0; steps as usize + 1];
        counts[0] = f64::from(1 << 30);
        counts[steps as usize] = counts[..steps as usize].iter().sum::<f64>() - lead;
        check_tree(&mut engine(), &routes, &counts, scale);
    }
}

#[test]
fn lengths_that_are_no_decimals_tie_as_in_igraph() {
    let (mut engine, square) = (engine(), Graph::directed(4, [(0, 1), (1, 3), (0, 2), (2, 3)]).unwrap());
    for (lengths, share) in [
        ([0.1, 0.2, 0.3 - 1e-3 / 3.0, 1e-3 / 3.0], 0.5),
        ([0.333333333333333, 0.666666666666666, 0.5, 0.5], 0.5),
        ([2f64.sqrt(), 8f64.sqrt(), 4.5f64.sqrt(), 4.5f64.sqrt()], 0.5),
        ([2f64.sqrt(), 8f64.sqrt(), 4.5f64.sqrt(), 4.5f64.sqrt() + 1e-8], 1.0),
    ] {
        let job = springfield::analytics::Betweenness::default().normalized(false);
        let scores = engine.run(&with_lengths(&square, &lengths, 1.0), job).unwrap().scores;
        assert_close(scores.values(), &[0.0, share, 1.0 - share, 0.0], 1e-6);
    }
}

#[test]
fn a_sum_keeps_what_cancelling_terms_would_round_away() {
    let (star, lengths) = (Graph::undirected(4, [(0, 1), (0, 2), (0, 3)]).unwrap(), [1e9 / 3.0, 1.0 / 7.0, -1e9 / 3.0]);
    let (mut engine, star) = (engine(), with_lengths(&star, &lengths, 1.0));
    assert_eq!(engine.run(&star, Degree::default()).unwrap().exact_weighted_degree[0], lengths[1]);
    assert_eq!(engine.run(&star, SpanningForest::default()).unwrap().weight, lengths[1]);
}

#[test]
fn a_cycle_is_negative_by_its_exact_total() {
    let (mut engine, cycle) = (engine(), Graph::directed(3, [(0, 1), (1, 2), (2, 0)]).unwrap());
    for measure in [Distances, AllDistances] {
        let mut run = |lengths: [f64; 3]| measure.run(&mut engine, &with_lengths(&cycle, &lengths, 1.0), 0);
        assert_fails(run([1_700_000_001.0, 0.0, -1_700_000_002.0]), &["negative cycle through node"]);
        assert_eq!(run([0.1, 0.2, -0.3]).unwrap()[..3], [0.0, 0.1, 0.3]);
        assert_eq!(run([0.7, 0.1, -0.8]).unwrap()[..3], [0.0, 0.7, 0.8]);
        assert!((run([1.0 / 3.0, 1.0 / 7.0, -10.0 / 21.0]).unwrap()[2] - 10.0 / 21.0).abs() < 1e-15);
    }
}
