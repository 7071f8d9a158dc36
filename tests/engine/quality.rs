//! The measures of a layout's quality, against their definitions.

use springfield::layout::Quality;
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
