//! Rankings on graphs where plain iteration is slow, or has no limit.

use springfield::prelude::*;
use springfield::schedule::FrameBudget;
use springfield::{View, WeightKind};

use crate::support::*;

/// The plain iterations that come before the solver.
const PLAIN: u32 = 128;

fn lattice(side: u32) -> Graph {
    let across = (0..side * side).filter(|node| node % side > 0).map(|node| (node - 1, node));
    Graph::undirected((side * side) as usize, across.chain((side..side * side).map(|node| (node - side, node))))
        .unwrap()
}

fn lattice_eigenvector(side: u32) -> Vec<f64> {
    let wave = |place: u32| (std::f64::consts::PI * f64::from(place + 1) / f64::from(side + 1)).sin();
    (0..side * side).map(|node| wave(node / side) * wave(node % side)).collect()
}

fn directed(edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Graph {
    Graph::try_from(&edges.into_iter().collect::<Vec<_>>()[..]).unwrap()
}

/// Where `step`, a linear map, takes `start` in 2^34 steps, by squaring its matrix.
fn limit(start: Vec<f64>, step: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let count = start.len();
    let apply = |columns: &[Vec<f64>], x: &[f64]| -> Vec<f64> {
        (0..count).map(|row| columns.iter().zip(x).map(|(column, x)| column[row] * x).sum()).collect()
    };
    let unit = |place: usize| (0..count).map(|node| f64::from(node == place)).collect::<Vec<_>>();
    let mut columns: Vec<_> = (0..count).map(|place| step(&unit(place))).collect();
    for _ in 0..34 {
        let largest = columns.iter().flatten().copied().fold(0.0, f64::max);
        columns.iter_mut().flatten().for_each(|entry| *entry /= largest);
        columns = columns.iter().map(|column| apply(&columns, column)).collect();
    }
    apply(&columns, &start)
}

fn eigenvector(graph: &Graph) -> Vec<f64> {
    let arcs = arcs(graph, View::Reverse);
    let step = |x: &[f64]| product(&arcs, x).iter().zip(x).map(|(y, x)| y + x).collect();
    normalized(limit(vec![1.0; graph.node_count()], step), 2.0)
}

#[track_caller]
fn assert_scores(ranking: springfield::Result<Ranking>, expected: &[f64]) -> u32 {
    let ranking = ranking.unwrap();
    assert_eq!(ranking.stop, Stop::Converged);
    assert!(ranking.scores.values().iter().all(|&score| score >= 0.0));
    assert_close(ranking.scores.values(), expected, 1e-4);
    ranking.iterations
}

#[track_caller]
fn assert_hits(engine: &mut Engine, graph: &Graph) -> u32 {
    let (forward, reverse) = (arcs(graph, View::Forward), arcs(graph, View::Reverse));
    let hubs = limit(vec![1.0; graph.node_count()], |hubs| product(&forward, &product(&reverse, hubs)));
    let actual = engine.run(graph, Hits::default().tolerance(1e-7)).unwrap();
    assert_eq!(actual.stop, Stop::Converged);
    assert_close(actual.authorities.values(), &normalized(product(&reverse, &hubs), 1.0), 1e-4);
    assert_close(actual.hubs.values(), &normalized(hubs, 1.0), 1e-4);
    actual.iterations
}

#[test]
fn a_lattice_converges_with_weights_of_any_unit() {
    let (graph, expected) = (lattice(30), lattice_eigenvector(30));
    let mut engine = engine();
    for weight in [1e-25, 1.0, 1e20] {
        let graph = graph.clone().with_weights(vec![weight; graph.edge_count()]).unwrap();
        let iterations = assert_scores(engine.run(&graph, Eigenvector::default()), &normalized(expected.clone(), 2.0));
        assert!((PLAIN + 1..1000).contains(&iterations), "{iterations}");
        let hits = engine.run(&graph, Hits::default().tolerance(1e-8)).unwrap();
        assert_close(hits.hubs.values(), &normalized(expected.clone(), 1.0), 1e-5);
    }
    assert_scores(windowed().run(&graph, Eigenvector::default()), &normalized(expected, 2.0));
}

#[test]
fn the_solver_gives_the_same_bits_whatever_the_batch_size() {
    let (mut engine, graph) = (engine(), lattice(24));
    let mut run = |steps| {
        engine.world_mut().insert_resource(FrameBudget::Steps(steps));
        engine.run(&graph, Eigenvector::default()).unwrap()
    };
    let first = run(3);
    assert!(first.iterations > PLAIN && first == run(50));
}

/// The hubs have the nodes renumbered, and differently for hubs and for authorities.
#[test]
fn the_larger_of_two_stars_takes_all() {
    let edges = || (0..801).map(|leaf| (leaf, 801 + u32::from(leaf >= 400)));
    let on_leaves = || (0..801).map(|leaf| f64::from(leaf >= 400));
    for mut engine in [engine(), windowed()] {
        let expected = normalized(on_leaves().chain([0.0, 401f64.sqrt()]).collect(), 2.0);
        assert_scores(engine.run(&Graph::undirected(803, edges()).unwrap(), Eigenvector::default()), &expected);
        let hits = engine.run(&Graph::directed(803, edges()).unwrap(), Hits::default()).unwrap();
        assert_close(hits.hubs.values(), &normalized(on_leaves().chain([0.0; 2]).collect(), 1.0), 1e-5);
        assert_close(&hits.authorities.values()[800..], &[0.0, 0.0, 1.0], 1e-5);
    }
}

#[test]
fn a_small_change_is_not_convergence() {
    let mut engine = engine();
    let two_paths = |nodes: u32, more: f64| {
        let edges = (1..2 * nodes).filter(|&node| node != nodes).map(|node| (node - 1, node));
        let weights = (1..nodes).map(|_| 1.0).chain((1..nodes).map(|_| 1.0 + more)).collect();
        Graph::undirected(2 * nodes as usize, edges).unwrap().with_exact_weights(weights).unwrap()
    };
    // The second difference is one that f32 cannot hold.
    for (nodes, more) in [(2, 2e-6), (60, 1e-9)] {
        let wave = (1..=nodes).map(|place| (std::f64::consts::PI * f64::from(place) / f64::from(nodes + 1)).sin());
        let expected = normalized((0..nodes).map(|_| 0.0).chain(wave).collect(), 2.0);
        let scores = engine.run(&two_paths(nodes, more), Eigenvector::default()).unwrap().scores;
        assert_close(scores.values(), &expected, 1e-3);
    }
}

/// A cycle, and a path with a fork at each end, both have the eigenvalue 2.
#[test]
fn parts_with_one_eigenvalue_keep_the_proportions_of_plain_iteration() {
    let forked = (1..60).map(|node| (node - 1, node)).chain([(0, 60), (0, 61), (59, 62), (59, 63)]);
    let graph = Graph::undirected(69, forked.chain((0..5).map(|node| (64 + node, 64 + (node + 1) % 5)))).unwrap();
    let mut engine = engine();
    assert!(assert_scores(engine.run(&graph, Eigenvector::default()), &eigenvector(&graph)) > PLAIN);
    assert!(assert_hits(&mut engine, &graph) > PLAIN);
}

#[test]
fn a_periodic_directed_graph_converges() {
    let graph = directed((0..60).map(|node| (node, (node + 1) % 60, 1.0)).chain([(0, 31, 0.5)]));
    assert!(assert_scores(engine().run(&graph, Eigenvector::default()), &eigenvector(&graph)) > 1000);
}

/// What leaves each node weighs 1, as in a graph of nearest neighbours, so the scores spread over all of it. The walk
/// follows ties that are alike both ways, and so stays at each node in proportion to its ties.
#[test]
#[ignore = "tens of thousands of iterations"]
fn a_slow_random_walk_converges() {
    let mut random = Random(1);
    let chain = (1..1000).map(|node| (node - 1, node)).chain([(0, 1); 40]);
    let ties: Vec<_> = chain.map(|(a, b)| (a, b, f64::from(100 + a) + random.below(50) as f64)).collect();
    let arcs: Vec<_> = ties.iter().flat_map(|&(a, b, tie)| [(a, b, tie), (b, a, tie)]).collect();
    let mut totals = vec![0.0; 1000];
    arcs.iter().for_each(|&(source, _, tie)| totals[source as usize] += tie);
    let graph = Graph::directed(1000, arcs.iter().map(|&(source, target, _)| (source, target))).unwrap();
    let graph = graph.with_exact_weights(arcs.iter().map(|arc| arc.2 / totals[arc.0 as usize]).collect()).unwrap();
    assert_scores(windowed().run(&graph, Eigenvector::default()), &normalized(totals, 2.0));
}

#[test]
fn random_sparse_graphs_converge_to_the_limit() {
    let mut engine = engine();
    for seed in 0..2 {
        let mut random = Random(seed);
        let mut edges: Vec<_> =
            (1..50).map(|node| (node - 1 - random.below(node.min(2) as usize) as u32, node)).collect();
        let tree = Graph::undirected(50, edges.clone()).unwrap();
        edges.extend(edges.clone().into_iter().filter(|_| random.below(8) > 0).map(|(a, b)| (b, a)));
        let streets = Graph::directed(50, edges).unwrap();
        for graph in [tree, streets] {
            let weights = (0..graph.edge_count()).map(|_| 1.0 + random.below(1000) as f32 / 1e4).collect();
            let graph = graph.with_weights(weights).unwrap();
            assert_scores(engine.run(&graph, Eigenvector::default().tolerance(1e-7)), &eigenvector(&graph));
            assert_hits(&mut engine, &graph);
        }
    }
}

#[test]
fn eigenvector_needs_a_cycle() {
    let mut engine = engine();
    let sorted = (0..30).flat_map(|a| (a + 1..30).map(move |b| (a, b, 1.0)));
    let bow_tie = (1..3000).map(|node| if node % 2 == 0 { (node, 0, 1.0) } else { (0, node, 1.0) });
    let closed_by_nothing = [(0, 1, 1.0), (1, 2, 1e6), (2, 0, 0.0)];
    for graph in [directed([(0, 1, 1.0)]), directed(sorted), directed(bow_tie), directed(closed_by_nothing)] {
        assert_fails(engine.run(&graph, Eigenvector::default()), &["no cycle", "`directed: false`", "katz"]);
    }
    let asked_for = engine.run(&directed([(0, 1, 1.0)]), Eigenvector::default().iterations(3)).unwrap();
    assert_close(asked_for.scores.values(), &normalized(vec![1.0, 4.0], 2.0), 1e-6);
}

#[test]
#[ignore = "long"]
fn a_chain_of_equal_cycles_is_named() {
    let mut engine = engine();
    let chain = |last: f32| directed([(0, 1, 1.0), (1, 0, 1.0), (1, 2, 1.0), (2, 3, 1.0), (3, 4, 2.0), (4, 3, last)]);
    assert_fails(engine.run(&chain(0.5), Eigenvector::default()), &["equally strong", "`directed: false`", "katz"]);
    for graph in [chain(0.499), chain(0.501)] {
        assert_scores(engine.run(&graph, Eigenvector::default()), &eigenvector(&graph));
    }
}

#[test]
#[ignore = "long"]
fn a_light_cycle_counts_among_heavy_edges() {
    let graph = directed([(0, 1, 1.0), (1, 0, 4.0), (1, 2, 3.0), (3, 4, 1e8), (4, 0, 1e8)]);
    assert_scores(engine().run(&graph, Eigenvector::default()), &normalized(vec![2.0, 1.0, 1.5, 0.0, 0.0], 2.0));
}

#[test]
fn pagerank_converges_with_damping_near_one() {
    let graph = undirected(&directed((1..40).map(|node| (node - 1, node, 1.0)).chain([(0, 40, 1.0); 40])));
    let (mut engine, damping) = (engine(), 0.9999);
    let expected = normalized(series(&graph, damping, true), 1.0);
    assert_scores(engine.run(&graph, PageRank::default().damping(damping)), &expected);
    assert_scores(windowed().run(&graph, PageRank::default().damping(damping)), &expected);

    let dead_end = directed([(0, 1, 1.0), (1, 0, 999.0), (1, 2, 1.0), (3, 0, 1.0)]);
    let expected = pagerank(&dead_end, 0.995f32.into(), vec![1.0, 0.0, 0.0, 0.0]);
    assert_scores(engine.run(&dead_end, PageRank::default().damping(0.995).personalize(["0"])), &expected);
}

/// The sum of `(factor M)^k 1`, which is the limit with one more node that keeps its 1 and gives it to all.
fn series(graph: &Graph, factor: f32, shares_out: bool) -> Vec<f64> {
    let (arcs, nodes) = (arcs(graph, View::Reverse), graph.node_count());
    let divisors = if shares_out { product(&arcs, &vec![1.0; nodes]) } else { vec![1.0; nodes] };
    let sum = limit(vec![1.0; nodes + 1], |x| {
        let offered: Vec<_> = x.iter().zip(&divisors).map(|(x, divisor)| x / divisor).collect();
        product(&arcs, &offered).iter().map(|y| f64::from(factor) * y + x[nodes]).chain([x[nodes]]).collect()
    });
    sum[..nodes].iter().map(|value| value / sum[nodes]).collect()
}

#[test]
fn katz_converges_up_to_its_bound() {
    let mut engine = engine();
    let bound = 0.25 / (std::f32::consts::PI / 8.0).cos();
    let one_way = directed([(0, 1, 1.0), (1, 2, 2.0), (2, 0, 4.0), (2, 3, 1.0)]);
    for (graph, bound) in [(lattice(7), bound), (one_way, 0.5)] {
        let katz = Katz::default().normalized(false);
        assert_scores(engine.run(&graph, katz.clone().alpha(0.9999 * bound)), &series(&graph, 0.9999 * bound, false));
        assert_fails(engine.run(&graph, katz.alpha(1.0001 * bound)), &["diverges", "try alpha"]);
    }
}

#[test]
fn a_finite_katz_series_is_never_said_to_diverge() {
    let mut engine = engine();
    let path = |edges: u32| (0..edges).map(|node| (node, node + 1, 100.0));
    let walks: Vec<_> = (1..=21).map(|length| (10f64.powi(length) - 1.0) / 9.0).collect();
    assert_scores(engine.run(&directed(path(20)), Katz::default().normalized(false)), &walks);
    assert_scores(engine.run(&directed(path(20)), Katz::default()), &normalized(walks, 2.0));
    let long = engine.run(&directed(path(200)), Katz::default()).unwrap().scores;
    assert_close(&long.values()[199..], &[0.099_498_74, 0.994_987_4], 1e-5);

    let with_a_cycle = directed(path(30).chain([(0, 0, 1.0)]));
    for (graph, katz) in [
        (directed(path(50)), Katz::default().normalized(false)),
        (directed(path(400)), Katz::default()),
        (directed(path(30)), Katz::default().iterations(30)),
        (with_a_cycle, Katz::default()),
    ] {
        let message = engine.run(&graph, katz).unwrap_err().to_string();
        assert!(message.contains("overflow") && !message.contains("diverge"), "{message}");
    }
}

#[test]
fn the_cap_holds_for_the_solver_too() {
    let capped = engine().run(&lattice(32), Eigenvector::default().max_iterations(PLAIN + 10));
    assert_fails(capped, &["eigenvector has not converged", "`max_iterations`", "`iterations`"]);
}

#[test]
fn rankings_ignore_lengths() {
    let (mut engine, plain) = (engine(), lattice(7));
    let roads = weighted(plain.clone(), 1).weights_are(WeightKind::Lengths);
    let mut all = |graph: &Graph| {
        let near_the_bound = engine.run(graph, Katz::default().alpha(0.27)).unwrap();
        let others = (engine.run(graph, PageRank::default()).unwrap(), engine.run(graph, Hits::default()).unwrap());
        (near_the_bound, others, engine.run(graph, Eigenvector::default()).unwrap())
    };
    let unweighted = all(&plain);
    assert!(all(&roads) == unweighted);
    assert!(engine.run(&roads.weights_are(WeightKind::Strengths), Eigenvector::default()).unwrap() != unweighted.2);
}

#[test]
#[ignore = "tens of thousands of iterations"]
fn plain_iteration_goes_on_where_the_solver_cannot() {
    let mut engine = engine();
    let long_tail = directed((0..3000).map(|node| (node, node + 1, 1.0)).chain([(1, 0, 1.0), (0, 2, 1.0)]));
    let expected = [1.0, 1.0].into_iter().chain([2.0; 2999]).collect();
    assert_scores(engine.run(&long_tail, Eigenvector::default()), &normalized(expected, 2.0));

    let swinging = Graph::undirected(3, [(0, 1), (1, 2)]).unwrap();
    assert_fails(engine.run(&swinging, PageRank::default().damping(1.0)), &["does not converge", "`damping`"]);
}
