//! Betweenness, closeness and harmonic centrality.

use springfield::graph::generate;
use springfield::prelude::*;

use crate::graphs::*;
use crate::measure::{Measure, check};
use crate::reference;
use crate::support::{assert_close, assert_fails, engine, undirected, widened};

const ALL: [Measure; 3] = [Measure::Betweenness, Measure::Closeness, Measure::Harmonic];

#[test]
fn small_graphs_of_every_kind() {
    let mut engine = engine();
    small().chain([random(0, 0, 0)]).for_each(|graph| check(&mut engine, &graph, &ALL));
}

#[test]
fn hubs_on_a_device_at_the_floor() {
    let mut engine = narrow();
    let hubs = (0..3).flat_map(|hub| (10..137 + hub).flat_map(move |leaf| [(hub, leaf), (leaf, hub + 3)]));
    let rest = random(150, 200, 1);
    let edges = hubs.chain(rest.edges().iter().map(|&[a, b]| (a + 6, b + 6))).chain([(3, 4), (6, 0)]);
    in_four_kinds(Graph::directed(156, edges).unwrap()).iter().for_each(|graph| {
        check(&mut engine, graph, &ALL);
        if graph.weights().is_some() {
            // These take two words.
            let large = graph.weights().unwrap().iter().map(|weight| weight * 2f32.powi(40)).collect();
            check(&mut engine, &graph.clone().with_weights(large).unwrap(), &ALL);
        }
    });
}

#[test]
fn more_sources_than_one_batch_has_bits() {
    check(&mut engine(), &random(2100, 2300, 1), &ALL[1..]);
}

/// Only in a large graph are the nodes of each level selected. Lone nodes that are no sources change only the scale.
#[test]
#[ignore = "long"]
fn selected_levels_give_the_same_scores() {
    let (mut engine, lattice, all) = (engine(), generate::lattice(5, 1).unwrap(), 280_000);
    let padded = Graph::undirected(all, lattice.edges().iter().map(|&[a, b]| (a, b))).unwrap();
    let sources = Array::vector((0..all).map(|node| f32::from(node < 25)).collect());
    let of_first = |scores: &[f64]| scores[..25].iter().map(|score| score / scores[..25].iter().sum::<f64>()).collect();
    for (small, large) in [(lattice.clone(), padded.clone()), (with_quarters(&lattice, 1), with_quarters(&padded, 1))] {
        let large = large.weights_are(WeightKind::Lengths);
        let found = engine.run_with(&large, Betweenness::default(), [("sources", sources.clone())]).unwrap();
        let expected = Measure::Betweenness.run(&mut engine, &small, 0).unwrap();
        let [found, expected]: [Vec<f64>; 2] = [of_first(&widened(found.scores.values())), of_first(&expected)];
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7), "{found:?}");
    }
}

/// From the first layer to the last there are 3^90 paths, which is past `f32`.
#[test]
fn path_counts_do_not_overflow() {
    let layers = (0..273).flat_map(|node| (0..3).map(move |next| (node, node / 3 * 3 + 3 + next)));
    check(&mut engine(), &Graph::directed(276, layers).unwrap(), &ALL[..1]);
}

#[test]
fn lengths_that_differ_by_rounding_tie() {
    let square = Graph::directed(4, [(0, 1), (1, 3), (0, 2), (2, 3)]).unwrap();
    let square = square.with_weights(vec![0.1, 0.7, 0.2, 0.6]).unwrap().weights_are(WeightKind::Lengths);
    let scores = engine().run(&square, Betweenness::default().normalized(false)).unwrap().scores;
    assert_close(scores.values(), &[0.0, 0.5, 0.5, 0.0], 1e-6);
    let longer = square.with_weights(vec![0.1, 0.7, 0.2, 0.61]).unwrap();
    let scores = engine().run(&longer, Betweenness::default().normalized(false)).unwrap().scores;
    assert_close(scores.values(), &[0.0, 1.0, 0.0, 0.0], 1e-6);
    let path = Graph::undirected(3, [(0, 1), (1, 2)]).unwrap();
    assert_close(
        engine().run(&path, Betweenness::default().normalized(false)).unwrap().scores.values(),
        &[0.0, 1.0, 0.0],
        1e-6,
    );
}

#[test]
fn strengths_are_not_lengths() {
    let mut engine = engine();
    for plain in [random(33, 70, 1), undirected(&random(33, 50, 2))] {
        // As lengths, these would be refused.
        let strong =
            plain.clone().with_weights((0..plain.edge_count()).map(|edge| edge as f32 - 3.0).collect()).unwrap();
        let mut scores = |graph: &Graph| {
            let betweenness = engine.run(graph, Betweenness::default()).unwrap();
            [
                betweenness,
                engine.run(graph, Closeness::default()).unwrap(),
                engine.run(graph, Harmonic::default()).unwrap(),
            ]
        };
        assert_eq!(scores(&strong), scores(&plain));
    }
}

#[test]
fn samples_estimate_and_follow_their_seed() {
    let (mut engine, graph) = (engine(), generate::rmat(8, 4, 1).unwrap());
    for measure in ALL {
        let mut estimate = |samples, seed| {
            let found = match measure {
                Measure::Betweenness => engine.run(&graph, Betweenness::default().samples(samples).seed(seed)),
                Measure::Closeness => engine.run(&graph, Closeness::default().samples(samples).seed(seed)),
                _ => engine.run(&graph, Harmonic::default().samples(samples).seed(seed)),
            };
            found.unwrap().scores.values().to_vec()
        };
        let (exact, first) = (reference::measure(&graph, measure, 0), estimate(100, 1));
        let error: f64 = widened(&first).iter().zip(&exact).map(|(a, b)| (a - b).abs()).sum();
        assert!(error < 0.15 * exact.iter().sum::<f64>(), "{measure:?} is off by {error}");
        assert!(first == estimate(100, 1) && first != estimate(100, 2));
        assert_close(&estimate(1000, 1), &exact, 2e-5);
    }
}

#[test]
fn lengths_that_cannot_be_used_are_errors() {
    let mut engine = engine();
    let path = Graph::undirected(3, [(0, 1), (1, 2)]).unwrap().weights_are(WeightKind::Lengths);
    let path = |weights: [f64; 2]| path.clone().with_exact_weights(weights.into()).unwrap();
    for measure in ALL {
        assert_fails(measure.run(&mut engine, &path([1.0, -2.0]), 0), &["from 1 to 2", "negative", "`weights_are"]);
        assert_fails(measure.run(&mut engine, &path([1.0, 1e-50]), 0), &["from 1 to 2", "1e-50", "Rescale"]);
    }
    assert_fails(
        engine.run(&path([0.0, 1.0]), Betweenness::default()),
        &["from 0 to 1", "weights of 0", "`weights_are"],
    );
    assert_fails(engine.run(&path([1e9, 1e-9]), Betweenness::default()), &["too short"]);
    assert_fails(engine.run(&path([1.0, 1.0]), Closeness::default().samples(1)), &["samples", "at least 2"]);
}

#[test]
fn a_long_run_reports_its_progress_and_ends_when_despawned() {
    // On a device of its own, whose submits no other test adds to.
    let mut engine = narrow();
    let graph = OnGraph(engine.spawn(generate::lattice(30, 1).unwrap()));
    let job = engine.spawn((Betweenness::default(), graph));
    let is_under_way = |progress: &Progress| progress.residual > 0.0 && progress.residual < 1.0;
    while !engine.world().get(job).is_some_and(is_under_way) {
        assert!(engine.advance(), "it ended without progress");
    }
    engine.world_mut().despawn(job);
    let submits = engine.gpu().unwrap().usage().submits;
    while engine.advance() {}
    assert_eq!(engine.gpu().unwrap().usage().submits, submits);
}
