//! Weights of any unit and any spread, as strengths and as lengths.

use springfield::WeightKind::{self, Lengths, Strengths};
use springfield::graph::generate;
use springfield::layout::Quality;
use springfield::prelude::*;

use crate::support::*;

fn weighted(graph: &Graph, weights: impl IntoIterator<Item = f64>, kind: WeightKind) -> Graph {
    graph.clone().with_exact_weights(weights.into_iter().collect()).unwrap().weights_are(kind)
}

fn edge_lengths(graph: &Graph, at: &[Vector]) -> Vec<f64> {
    graph.edges().iter().map(|&[a, b]| norm(minus(at[a as usize], at[b as usize]))).collect()
}

/// Of the pairs of edges of which one is over twice as heavy, the share in which that one is longer.
fn heavier_and_longer(weights: &[f64], lengths: &[f64]) -> f64 {
    let pairs = (0..weights.len()).flat_map(|a| (0..weights.len()).map(move |b| (a, b)));
    let pairs = pairs.filter(|&(a, b)| weights[a] > 2.0 * weights[b]);
    pairs.clone().filter(|&(a, b)| lengths[a] > lengths[b]).count() as f64 / pairs.count() as f64
}

/// Each turns a uniform number from 0 to 1 into a weight.
const DISTRIBUTIONS: [(&str, fn(f64) -> f64); 5] = [
    ("uniform", |draw| draw),
    ("counts", |draw| draw.recip().floor()),
    ("six decades", |draw| 10f64.powf(6.0 * draw)),
    ("outliers", |draw| 1e9f64.powi(i32::from(draw > 0.96) - i32::from(draw < 0.04))),
    ("zeros", |draw| (4.0 * draw).floor()),
];

/// Edges must be in the order of their weights in `margin` more than half of the pairs. One case in `stride` runs.
fn assert_ratios_alone_count(graphs: &[Graph], options: &str, margin: f64, stride: usize) {
    let (mut engine, mut random) = (engine(), Random(14));
    let mut models = Model::all(options).to_vec();
    models.push(Model::parse("forceatlas2", &format!("lin_log: true, {options}")));
    let cases = DISTRIBUTIONS.into_iter().flat_map(|distribution| [(distribution, Strengths), (distribution, Lengths)]);
    let mut turns = (0..stride).cycle();
    for ((name, weight_of), kind) in cases {
        for model in &models {
            let graph = &graphs[random.next() as usize % graphs.len()];
            let weights: Vec<_> = (0..graph.edge_count()).map(|_| weight_of(random.signed().abs())).collect();
            let factors = [1.0, 10f64.powf(9.0 * random.signed())];
            if turns.next() != Some(0) {
                continue;
            }
            let [layout, scaled] = factors.map(|factor| {
                let graph = weighted(graph, weights.iter().map(|weight| weight * factor), kind);
                model.run(&mut engine, &graph, None).unwrap()
            });
            let case = format!("{name} {kind} on {} nodes, {model:?}", graph.node_count());
            assert!(layout == scaled, "{case}");
            // PivotMDS can start a lone node inside the rest, which then turn round it for ever.
            let has_lone_nodes_inside = name == "zeros" && options.contains("PivotMds");
            assert!(layout.stop == Some(Stop::Settled) || has_lone_nodes_inside, "{case}");
            let longer = heavier_and_longer(&weights, &edge_lengths(graph, &points(&layout.positions)));
            assert!(if kind == Lengths { longer > 0.5 + margin } else { longer < 0.5 - margin }, "{case}: {longer}");
        }
    }
}

fn lattice_and_tree() -> [Graph; 2] {
    [lattice(7, 6), Graph::undirected(60, (1..60).map(|node| (node, node / 3))).unwrap()]
}

#[test]
fn weights_of_any_distribution_settle_in_their_order_whatever_their_unit() {
    assert_ratios_alone_count(&lattice_and_tree(), "", 0.1, 5);
}

#[test]
#[ignore = "long"]
fn so_do_they_in_every_model() {
    assert_ratios_alone_count(&lattice_and_tree(), "", 0.1, 1);
}

#[test]
#[ignore = "long"]
fn so_do_they_on_larger_graphs() {
    // With ten edges a node, no one edge has much say.
    assert_ratios_alone_count(&[lattice(24, 16), generate::communities(300, 1).unwrap()], "", 0.0, 1);
}

#[test]
#[ignore = "long"]
fn so_do_they_from_every_start() {
    for options in ["start: PivotMds", "start: Random", "dim: 3"] {
        assert_ratios_alone_count(&[lattice(7, 6)], options, 0.1, 1);
    }
}

#[test]
fn equal_weights_give_the_picture_of_no_weights() {
    let mut engine = engine();
    for (graph, options, weight, kind) in
        [(lattice(5, 5), "", 900.0, Strengths), (ring(9), "start: Random", 1e-9, Lengths)]
    {
        let equal = weighted(&graph, vec![weight; graph.edge_count()], kind);
        for model in Model::all(options) {
            let [plain, equal] = [&graph, &equal].map(|graph| model.run(&mut engine, graph, None).unwrap());
            assert!(plain == equal, "{model:?}");
        }
    }
}

#[test]
fn scores_from_700_to_999_are_as_good_as_none_through_coarse_levels() {
    let (mut engine, graph) = (engine(), generate::communities(300, 2).unwrap());
    let scores = |factor: f64| (0..graph.edge_count()).map(move |edge| factor * (700 + edge * 37 % 300) as f64);
    let [plain, scored, scaled] =
        [graph.clone(), weighted(&graph, scores(1.0), Strengths), weighted(&graph, scores(1e-9), Strengths)]
            .map(|graph| engine.run(&graph, ForceAtlas2::default()).unwrap());
    let stress = |layout: &Layout| Quality::measure(&graph, &layout.positions).unwrap().stress;
    assert!(scored == scaled && stress(&scored) < 1.15 * stress(&plain), "{} {}", stress(&scored), stress(&plain));
}

#[test]
fn the_closest_tie_is_drawn_closest() {
    let mut engine = engine();
    for (weights, kind) in [([1e9, 1e-9], Strengths), ([1e-9, 1e9], Lengths), ([0.0, 5.0], Lengths)] {
        let graph = weighted(&lattice(3, 1), weights, kind);
        for model in Model::all("") {
            let at = points(&model.run(&mut engine, &graph, None).unwrap().positions);
            let [ab, bc, ac] = [(0, 1), (1, 2), (0, 2)].map(|(a, b)| norm(minus(at[a], at[b])));
            assert!(2.0 * ab < bc.min(ac), "{weights:?} {model:?}: {at:?}");
        }
    }
}

#[test]
fn the_plain_model_takes_weights_as_they_are_and_inverts_lengths() {
    let (mut engine, model) = (engine(), Model::parse("forceatlas2", "start: Random, iterations: 5"));
    let [light, heavy, short, touching] =
        [([1.0, 2.0], Strengths), ([4.0, 8.0], Strengths), ([0.25, 0.125], Lengths), ([0.25, 0.0], Lengths)]
            .map(|(weights, kind)| model.run(&mut engine, &weighted(&lattice(3, 1), weights, kind), None).unwrap());
    assert!(light != heavy && heavy == short && short == touching);
}

/// Streets that are ten times as far apart at the rim as in the middle, and a lane of two edges apart from them.
fn town() -> (Graph, Vec<Vector>) {
    let along = |index: usize| ((index as f64 - 8.5) / 2.8).sinh();
    let streets = (0..324).map(|node| [along(node % 18), along(node / 18), 0.0]);
    let map: Vec<Vector> = streets.chain([30.0, 30.5, 32.5].map(|x| [x, 0.0, 0.0])).collect();
    let edges =
        lattice(18, 18).edges().iter().map(|&[a, b]| (a, b)).chain([(324, 325), (325, 326)]).collect::<Vec<_>>();
    let graph = Graph::undirected(map.len(), edges).unwrap();
    (weighted(&graph, edge_lengths(&graph, &map), Lengths), map)
}

/// How far the distances `at` the `pairs` are from being proportional to those on the `map`, from 0 to 1.
fn distortion(at: &[Vector], map: &[Vector], pairs: impl Iterator<Item = (usize, usize)>) -> f64 {
    let ratios: Vec<_> = pairs.map(|(a, b)| norm(minus(at[a], at[b])) / norm(minus(map[a], map[b]))).collect();
    1.0 - ratios.iter().sum::<f64>().powi(2) / (ratios.len() as f64 * ratios.iter().map(|q| q * q).sum::<f64>())
}

#[test]
#[ignore = "long"]
fn lengths_give_back_the_map_of_a_town() {
    let (mut engine, (graph, map)) = (engine(), town());
    let in_degrees = array(&map.iter().map(|&point| plus_scaled([8.8, 53.1, 0.0], 1e-2, point)).collect::<Vec<_>>(), 2);
    for (index, model) in Model::all("").into_iter().enumerate() {
        for start in [None, Some(&in_degrees)] {
            let layout = model.run(&mut engine, &graph, start).unwrap();
            let at = points(&layout.positions);
            let whole = distortion(&at, &map, (0..324).flat_map(|a| (0..a).map(move |b| (a, b))));
            let lane = distortion(&at, &map, [(0, 1), (324, 325), (325, 326)].into_iter());
            // The charges of SpringElectrical push the nearest nodes apart.
            let allowed = [0.02, 0.02, 0.08][index];
            assert!(
                layout.stop == Some(Stop::Settled) && whole < allowed && lane < allowed,
                "{model:?}: {whole}, {lane}"
            );
        }
    }
}

#[test]
fn a_spring_pulls_to_its_length_and_a_long_one_softly() {
    // The mean is 1.25, and the ratios are whole doublings, which rounding keeps.
    let lengths = [0.5, 0.5, 2.0, 2.0];
    let (graph, start) = (weighted(&ring(4), lengths, Lengths), uniform(4, 3, 20.0));
    let mut engine = engine();
    let job = Model::parse("spring-electrical", "dim: 3").held(&mut engine, &graph, &start, Paused::after_stage("K2"));
    let (at, mut expected) = (points(&start), vec![[0.0; 3]; 4]);
    for (a, length) in lengths.map(|length| length / 1.25).into_iter().enumerate() {
        let (b, offset) = ((a + 1) % 4, minus(at[(a + 1) % 4], at[a]));
        let tension = 0.8 * length.recip().min(1.0) * (1.0 - 10.0 * length / norm(offset));
        expected[a] = plus_scaled(expected[a], tension, offset);
        expected[b] = plus_scaled(expected[b], -tension, offset);
    }
    assert_vectors(&by_node(&mut engine, job, "force", 3).unwrap(), &expected, 1e-4, "springs");
}

#[test]
fn weighted_discs_settle_apart() {
    let (mut engine, mut random, graph) = (engine(), Random(3), generate::communities(187, 1).unwrap());
    let graph = weighted(&graph, (0..graph.edge_count()).map(|_| (3.0 / random.signed().abs()).floor()), Strengths);
    for lin_log in [false, true] {
        let layout = engine.run(&graph, ForceAtlas2::default().prevent_overlap(true).lin_log(lin_log)).unwrap();
        let at = points(&layout.positions);
        assert!(layout.stop == Some(Stop::Settled) && layout.iterations < 1000, "{}", layout.iterations);
        assert!((0..at.len()).all(|a| (0..a).all(|b| norm(minus(at[a], at[b])) >= 20.0)));
    }
}
