//! The rankings against f64, and how they end.

use springfield::View;
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::sampling::takes_case;
use crate::support::*;

fn graphs() -> [Graph; 4] {
    [tiered(1), weighted(reversed(&tiered(2)), 2), undirected(&tiered(3)), weighted(undirected(&tiered(4)), 4)]
}

fn on_every_graph_and_device(check: impl Fn(&mut Engine, &Graph)) {
    // In a quick run, each device has a directed and an undirected graph, of which one has weights.
    for (mut engine, quick) in [(engine(), [0, 3]), (windowed(), [1, 2])] {
        for (_, graph) in graphs().iter().enumerate().filter(|(index, _)| takes_case(quick.contains(index))) {
            check(&mut engine, graph);
        }
    }
}

#[track_caller]
fn assert_converged(ranking: springfield::Result<Ranking>, expected: &[f64]) {
    let ranking = ranking.unwrap();
    assert_eq!(ranking.stop, Stop::Converged);
    assert!(ranking.residual < 2e-5);
    assert_close(ranking.scores.values(), expected, 1e-4);
}

#[test]
fn pagerank_matches_f64() {
    on_every_graph_and_device(|engine, graph| {
        let nodes = graph.node_count();
        assert_converged(engine.run(graph, PageRank::default()), &pagerank(graph, 0.85, vec![1.0; nodes]));
        let restarts = Random(1).values(nodes);
        let expected = pagerank(graph, 0.5, widened(&restarts));
        let input = [("personalization", Array::vector(restarts))];
        assert_converged(engine.run_with(graph, PageRank::default().damping(0.5), input), &expected);
    });
}

#[test]
fn eigenvector_matches_f64() {
    on_every_graph_and_device(|engine, graph| {
        let arcs = arcs(graph, View::Reverse);
        let step = |x: &[f64]| normalized(product(&arcs, x).iter().zip(x).map(|(y, x)| y + x).collect(), 2.0);
        assert_converged(engine.run(graph, Eigenvector::default()), &fixed_point(vec![1.0; graph.node_count()], step));
    });
}

#[test]
fn katz_matches_f64() {
    on_every_graph_and_device(|engine, graph| {
        let arcs = arcs(graph, View::Reverse);
        let step = |x: &[f64]| product(&arcs, x).iter().map(|y| 5e-4 * y + 3.0).collect();
        let expected = fixed_point(vec![0.0; graph.node_count()], step);
        let katz = Katz::default().alpha(5e-4).beta(3.0);
        assert_converged(engine.run(graph, katz.clone().normalized(false)), &expected);
        assert_converged(engine.run(graph, katz), &normalized(expected, 2.0));
    });
}

#[test]
fn hits_matches_f64() {
    on_every_graph_and_device(|engine, graph| {
        let (forward, reverse) = (arcs(graph, View::Forward), arcs(graph, View::Reverse));
        let step = |hubs: &[f64]| normalized(product(&forward, &product(&reverse, hubs)), 1.0);
        let hubs = fixed_point(vec![1.0; graph.node_count()], step);
        let actual = engine.run(graph, Hits::default()).unwrap();
        assert_eq!(actual.stop, Stop::Converged);
        assert_close(actual.hubs.values(), &hubs, 1e-4);
        assert_close(actual.authorities.values(), &normalized(product(&reverse, &hubs), 1.0), 1e-4);
    });
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    let (mut engine, graph) = (engine(), undirected(&tiered(5)));
    let mut all = |graph: &Graph| {
        let hubs = engine.run(graph, Hits::default()).unwrap().hubs;
        let rankings = [engine.run(graph, PageRank::default()), engine.run(graph, Eigenvector::default())];
        rankings.map(|ranking| ranking.unwrap().scores).into_iter().chain([hubs]).collect::<Vec<_>>()
    };
    let plain = all(&graph);
    for weight in [1e-25, 1e20] {
        for (scaled, plain) in
            all(&graph.clone().with_weights(vec![weight; graph.edge_count()]).unwrap()).iter().zip(&plain)
        {
            assert_close(scaled.values(), &widened(plain.values()), 1e-4);
        }
    }
}

/// A star is bipartite, so rounding errors swing from step to step and could keep the residual up.
#[test]
fn a_large_star_converges() {
    let mut engine = engine();
    for leaves in [33, 1000, 77_777] {
        let star = Graph::undirected(leaves + 1, (1..=leaves as u32).map(|leaf| (0, leaf))).unwrap();
        let centre = (0.85 + 0.15 / (leaves + 1) as f64) / 1.85;
        let expected: Vec<_> = [centre].into_iter().chain(vec![(1.0 - centre) / leaves as f64; leaves]).collect();
        assert_converged(engine.run(&star, PageRank::default()), &expected);
    }
}

#[test]
fn leading_scores_are_accurate_among_many_still_nodes() {
    let fed_cycle = (2..200).map(|node| (node, 0)).chain([(0, 1), (1, 0)]);
    let graph = Graph::directed(100_000, fed_cycle).unwrap();
    assert_converged(engine().run(&graph, PageRank::default()), &pagerank(&graph, 0.85, vec![1.0; 100_000]));
}

#[test]
fn the_same_bits_come_whatever_the_batch_size() {
    let graph = weighted(reversed(&tiered(6)), 6);
    let run = |steps| {
        let mut engine = engine();
        engine.world_mut().insert_resource(FrameBudget::Steps(steps));
        (engine.run(&graph, PageRank::default()).unwrap(), engine.run(&graph, Hits::default()).unwrap())
    };
    assert!(run(1) == run(100));
}

#[test]
fn the_reason_for_stopping_is_reported() {
    let (mut engine, graph) = (engine(), tiered(7));
    let capped = engine.run(&graph, PageRank::default().max_iterations(2));
    assert_fails(capped, &["pagerank has not converged", "`max_iterations` (2)", "`iterations`"]);
    let exact = engine.run(&graph, PageRank::default().iterations(90)).unwrap();
    assert_eq!((exact.stop, exact.iterations), (Stop::Completed, 90));
    let start = engine.run(&graph, PageRank::default().iterations(0)).unwrap();
    assert_close(start.scores.values(), &normalized(vec![1.0; graph.node_count()], 1.0), 1e-6);
    let mut iterations = |tolerance| engine.run(&graph, PageRank::default().tolerance(tolerance)).unwrap().iterations;
    assert!(iterations(1e-2) < iterations(1e-6));

    let swinging = Graph::undirected(3, [(0, 1), (1, 2)]).unwrap();
    assert_fails(engine.run(&swinging, PageRank::default().damping(1.0).max_iterations(50)), &["has not converged"]);
}

#[test]
#[ignore = "long"]
fn katz_diverges_with_an_alpha_to_try() {
    let mut engine = engine();
    // Its largest eigenvalue is 20, and so is the size of its smallest.
    let star = Graph::undirected(401, (1..=400).map(|leaf| (0, leaf))).unwrap();
    for alpha in [0.05, 0.0501, 0.1, 3.0] {
        let katz = Katz::default().alpha(alpha);
        assert_fails(engine.run(&star, katz), &["under 1 / the graph's largest eigenvalue", "try alpha 4.0e-2"]);
    }
    assert_fails(engine.run(&star, Katz::default().alpha(1e30)), &["diverges"]);
    assert_eq!(engine.run(&star, Katz::default().alpha(4.0e-2)).unwrap().stop, Stop::Converged);

    let beside_a_hub = Graph::try_from(&[(0, 1, 1e12), (2, 3, 11.0), (3, 2, 11.0)][..]).unwrap();
    assert_fails(engine.run(&beside_a_hub, Katz::default()), &["diverges"]);

    // With no cycle the series ends, however its terms grow.
    let path = Graph::directed(12, (0..11).map(|node| (node, node + 1))).unwrap();
    let expected: Vec<_> = (1..=12).map(|length| 2f64.powi(length) - 1.0).collect();
    assert_converged(engine.run(&path, Katz::default().alpha(2.0).normalized(false)), &expected);
}

#[test]
fn bad_input_is_named() {
    let mut engine = engine();
    let graph = Graph::directed(2, [(0, 1), (1, 0)]).unwrap().with_ids(["a", "b"]).unwrap();
    let negative = graph.clone().with_weights(vec![1.0, -2.0]).unwrap();
    let words = ["from b to a", "-2.0", "negative", "`no_weights: true`"];
    assert_fails(engine.run(&negative, PageRank::default()), &words);
    assert_fails(engine.run(&negative, Hits::default()), &words);
    assert_fails(engine.run(&negative, Eigenvector::default()), &words);
    assert_fails(engine.run(&negative, Katz::default()), &words);
    let huge = graph.clone().with_weights(vec![3e38, 3e38]).unwrap();
    assert_fails(engine.run(&huge, PageRank::default()), &["from a to b", "Rescale"]);
    assert_fails(engine.run(&huge, Degree::default()), &["node a", "rescale"]);

    assert_fails(engine.run(&graph, PageRank::default().damping(1.5)), &["damping", "1.5"]);
    assert_fails(engine.run(&graph, Hits::default().tolerance(f32::NAN)), &["tolerance"]);
    assert_fails(engine.run(&graph, Katz::default().alpha(-1.0)), &["alpha"]);
    assert_fails(engine.run(&graph, PageRank::default().personalize(["a", "z"])), &["personalize", "\"z\""]);
    for (amounts, words) in [(vec![0.0, 0.0], "no node"), (vec![1.0, f32::NAN], "node b"), (vec![1.0], "1 x 1")] {
        let input = [("personalization", Array::vector(amounts))];
        assert_fails(engine.run_with(&graph, PageRank::default(), input), &["personalization", words]);
    }
}
