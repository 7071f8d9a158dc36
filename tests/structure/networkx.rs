//! The measures against networkx and igraph. `networkx_figures.py` writes the expected figures.

use std::collections::BTreeMap;

use springfield::io::{self, ReadOptions};
use springfield::prelude::*;

use crate::common::shared_data;
use crate::measure::{Measure, NONE};
use crate::support::engine;

#[derive(serde::Deserialize)]
struct Figures {
    directed: bool,
    /// The edges of a random graph, among nodes that are numbered.
    edges: Option<Vec<(u32, u32, f32)>>,
    weighted: bool,
    nodes: usize,
    source: String,
    sample: Vec<String>,
    /// The sum of all finite values, and the values of the sample.
    measures: BTreeMap<Measure, (f64, Vec<Option<f64>>)>,
}

fn check(wanted: impl Fn(&str) -> bool) {
    let all: BTreeMap<String, Figures> = serde_json::from_str(include_str!("networkx.json")).unwrap();
    let (mut engine, chosen): (_, Vec<_>) = (engine(), all.iter().filter(|(name, _)| wanted(name)).collect());
    assert!(!chosen.is_empty());
    for (name, figures) in chosen {
        let graph = load(name, figures);
        assert_eq!(graph.node_count(), figures.nodes, "{name}");
        for (&measure, (sum, sampled)) in &figures.measures {
            let values = measure.run(&mut engine, &graph, graph.index_of(&figures.source).unwrap()).unwrap();
            let values = comparable(measure, &graph, values);
            let total: f64 = values.iter().filter(|value| value.is_finite()).sum();
            assert!(measure.agrees(total, *sum), "{measure:?} on {name} sums to {total}, not {sum}");
            for (id, expected) in figures.sample.iter().zip(sampled) {
                let (actual, expected) = (values[graph.index_of(id).unwrap() as usize], expected.unwrap_or(NONE));
                assert!(measure.agrees(actual, expected), "{measure:?} on {name}: {id} has {actual}, not {expected}");
            }
        }
    }
}

fn load(name: &str, figures: &Figures) -> Graph {
    let Some(edges) = &figures.edges else {
        let mut options = ReadOptions::default().directed(figures.directed);
        options.weight = name.contains("flights").then(|| "count".into());
        return io::read(shared_data(name), &options).unwrap().graph;
    };
    let ends = edges.iter().map(|&(source, target, _)| (source, target));
    let graph =
        if figures.directed { Graph::directed(figures.nodes, ends) } else { Graph::undirected(figures.nodes, ends) };
    let weights = edges.iter().map(|edge| edge.2).collect();
    if figures.weighted { graph.unwrap().with_weights(weights) } else { graph }.unwrap()
}

/// The size of its group in place of a node's label, and its weight for an edge of the forest.
fn comparable(measure: Measure, graph: &Graph, mut values: Vec<f64>) -> Vec<f64> {
    match (measure, graph.weights()) {
        (Measure::Components | Measure::StrongComponents, _) => {
            let mut sizes = vec![0.0; values.len()];
            values.iter().for_each(|&label| sizes[label as usize] += 1.0);
            values.iter_mut().for_each(|label| *label = sizes[*label as usize]);
        }
        (Measure::Forest, Some(weights)) => {
            values.iter_mut().zip(weights).for_each(|(taken, &w)| *taken *= f64::from(w))
        }
        _ => {}
    }
    values
}

#[test]
fn random_multigraphs() {
    check(|name| name.starts_with("random"));
}

mod shared_data {
    fn has_slow_centralities(name: &str) -> bool {
        name.contains("wiki-Vote") || name.contains("lastfm")
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn public_graphs() {
        super::check(|name| !name.starts_with("random") && !has_slow_centralities(name));
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn long_searches_in_larger_public_graphs() {
        super::check(has_slow_centralities);
    }
}
