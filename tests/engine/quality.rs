//! The measures of a layout's quality, against their definitions.

use springfield::layout::{MeasureQuality, Quality, Start};
use springfield::prelude::*;

use crate::support::*;

/// Straight from the definitions, on a connected graph.
fn plain_quality(graph: &Graph, at: &[Vector]) -> [f64; 3] {
    let nodes = 0..at.len();
    let mut hops = vec![vec![f64::INFINITY; at.len()]; at.len()];
    let edges: Vec<_> =
        graph.edges().iter().map(|ends| ends.map(|node| node as usize)).filter(|[a, b]| a != b).collect();
    edges.iter().for_each(|&[a, b]| (hops[a][b], hops[b][a]) = (1.0, 1.0));
    for via in nodes.clone() {
        for (a, b) in nodes.clone().flat_map(|a| nodes.clone().map(move |b| (a, b))) {
            hops[a][b] = hops[a][b].min(hops[a][via] + hops[via][b]);
        }
    }
    let apart = |a: usize, b: usize| norm(minus(at[a], at[b]));
    let jaccard = |a: usize| {
        let mut others: Vec<_> = nodes.clone().filter(|&b| b != a).collect();
        others.sort_by(|&b, &c| apart(a, b).total_cmp(&apart(a, c)));
        let near = others.iter().filter(|&&b| hops[a][b] <= 2.0).count();
        let shared = others[..near].iter().filter(|&&b| hops[a][b] <= 2.0).count();
        shared as f64 / (2 * near - shared) as f64
    };
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let over_pairs =
        |of: &dyn Fn(usize, usize) -> f64| mean(nodes.clone().flat_map(|a| (0..a).map(move |b| of(a, b))).collect());
    let ratio = |a: usize, b: usize| apart(a, b) / hops[a][b];
    [
        mean(nodes.clone().map(jaccard).collect()),
        1.0 - over_pairs(&ratio).powi(2) / over_pairs(&|a, b| ratio(a, b).powi(2)),
        mean(edges.iter().map(|&[a, b]| apart(a, b)).collect()) / over_pairs(&apart),
    ]
}

#[test]
fn the_measures_match_their_definitions_on_the_largest_component() {
    let mut random = Random(3);
    let mut edges: Vec<(u32, u32)> = (1..150).map(|node| (node, random.next() as u32 % node)).collect();
    edges.extend((0..40).map(|_| (random.next() as u32 % 150, random.next() as u32 % 150)).chain([(7, 7), (1, 0)]));
    let connected = Graph::directed(150, edges.clone()).unwrap();
    let with_strays = Graph::directed(153, edges.into_iter().chain([(150, 151)])).unwrap();
    for dim in [2, 3] {
        let positions = uniform(153, dim, 10.0);
        let quality = Quality::measure(&with_strays, &positions).unwrap();
        let expected = plain_quality(&connected, &points(&positions)[..150]);
        for (got, expected) in [quality.neighborhood, quality.stress, quality.edge_length].into_iter().zip(expected) {
            assert_close(got, expected, 1e-9);
        }
        assert_eq!((quality.nodes, quality.sources), (150, 150));
    }
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let refusal = |graph: &Graph, positions: &Array| Quality::measure(graph, positions).unwrap_err().to_string();
    assert!(refusal(&isolated(3), &uniform(3, 2, 1.0)).contains("no edge"));
    assert!(refusal(&ring(3), &uniform(4, 2, 1.0)).contains("must be 3 x 2"));
    assert!(refusal(&ring(3), &array(&[[1.0; 3]; 3], 2)).contains("one point"));
    assert!(refusal(&ring(3), &array(&[[0.0; 3], [f64::NAN; 3], [1.0; 3]], 2)).contains("node 1 has none"));
}

fn assert_device_agrees(engine: &mut Engine, graph: &Graph, positions: Array) {
    let on_host = Quality::measure(graph, &positions).unwrap();
    let mut run = |job| engine.run_with(graph, job, [("positions", positions.clone())]).unwrap();
    let [on_device, again] = [0, 1].map(|_| run(MeasureQuality::default().on_device(true)));
    assert_eq!(on_device, again);
    assert_eq!((on_device.neighborhood, on_device.sources), (on_host.neighborhood, on_host.sources));
    assert!((on_device.stress - on_host.stress).abs() < 1e-5, "{on_device:?} against {on_host:?}");
    assert_close(on_device.edge_length, on_host.edge_length, 1e-5);
}

#[test]
fn searches_on_the_device_agree_with_the_host() {
    let mut engine = engine();
    // The sources end at a word, just past one, and just past a batch.
    for (graph, dim, half) in [
        (ring(32), 2, 1e30),
        (ring(33), 3, 1e-30),
        (lattice_with_strays(), 2, 10.0),
        (Graph::directed(1025, (1..1025).map(|node| (node, if node < 700 { 0 } else { node - 40 }))).unwrap(), 3, 1.0),
    ] {
        assert_device_agrees(&mut engine, &graph, uniform(graph.node_count(), dim, half));
    }
}

#[test]
fn a_small_binding_gives_smaller_batches_and_windows_of_arcs() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 14, ..wgpu::Limits::default() };
    let graph = Graph::undirected(240, (0..2_400).map(|edge| (edge % 240, (edge * 7 + edge / 240) % 240))).unwrap();
    let padded = Graph::undirected(270, graph.edges().iter().map(|&[a, b]| (a + 30, b + 30))).unwrap();
    assert_device_agrees(&mut Engine::with_gpu(floor_gpu(limits)), &padded, uniform(270, 2, 1.0));
}

#[test]
#[ignore = "long"]
fn a_sample_of_sources_agrees_too() {
    let graph = springfield::graph::generate::tree(50_001, 1).unwrap();
    assert_device_agrees(&mut engine(), &graph, uniform(50_001, 2, 1.0));
}

#[test]
fn the_job_takes_a_layout_as_its_input() {
    let (mut engine, graph) = (engine(), ring(20));
    let on = OnGraph(engine.spawn(graph.clone()));
    let layout = engine.spawn((ForceAtlas2::default().start(Start::Random).iterations(5), on));
    let job = engine.spawn((MeasureQuality::default(), on, Inputs::default().with("positions", layout)));
    engine.wait(job).unwrap();
    let expected = Quality::measure(&graph, &layout_of(&engine, layout).positions).unwrap();
    assert_eq!(engine.output::<Quality>(job).unwrap(), &expected);
    assert!(engine.run(&graph, MeasureQuality::default()).unwrap_err().to_string().contains("needs this input"));
}

#[test]
fn of_nodes_at_one_distance_the_first_found_are_nearer() {
    // All but the last are on one point, so the nearest are the first of the path, whoever asks.
    let path = Graph::undirected(60, (1..60).map(|node| (node - 1, node))).unwrap();
    let at: Vec<Vector> = (0..60).map(|node| [f64::from(node / 59), 0.0, 0.0]).collect();
    let quality = Quality::measure(&path, &array(&at, 2)).unwrap();
    assert_close(quality.neighborhood, plain_quality(&path, &at)[0], 1e-12);
}
