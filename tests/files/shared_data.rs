//! Public graph files from many tools, against counts and PageRank from networkx.

use serde_json::Value;
use springfield::Graph;
use springfield::io::{self, Format, ReadOptions, WriteOptions};

use crate::common::shared_data;
use crate::writing::assert_kept;

fn pagerank(graph: &Graph, weights: Option<&[f32]>) -> Vec<f64> {
    let mut arcs = Vec::new();
    for (edge, &[source, target]) in graph.edges().iter().enumerate() {
        let weight = weights.map_or(1.0, |weights| f64::from(weights[edge]));
        arcs.push((source as usize, target as usize, weight));
        if !graph.is_directed() && source != target {
            arcs.push((target as usize, source as usize, weight));
        }
    }
    let nodes = graph.node_count();
    let mut out = vec![0.0; nodes];
    arcs.iter().for_each(|&(source, _, weight)| out[source] += weight);
    (0..130).fold(vec![1.0 / nodes as f64; nodes], |rank, _| {
        let dangling: f64 = (0..nodes).filter(|&node| out[node] == 0.0).map(|node| rank[node]).sum();
        let mut next = vec![(0.15 + 0.85 * dangling) / nodes as f64; nodes];
        for &(source, target, weight) in arcs.iter().filter(|arc| arc.2 > 0.0) {
            next[target] += 0.85 * rank[source] * weight / out[source];
        }
        next
    })
}

/// Only what the file cannot say for itself.
fn options(expected: &Value) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.directed = (expected["directed_from"] == "assumed" && expected["directed"] == false).then_some(false);
    options.format = (expected["format"] == "adjacency-list").then_some(Format::AdjacencyList);
    options.weight =
        expected["columns"][2].as_str().filter(|name| !name.eq_ignore_ascii_case("weight")).map(Into::into);
    options.nodes = expected["node_table"].as_str().map(shared_data);
    options
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_file_gives_its_counts_and_pagerank() {
    let index: Value = serde_json::from_slice(&std::fs::read(shared_data("expected.json")).unwrap()).unwrap();
    for (name, expected) in index["files"].as_object().unwrap() {
        let io::Loaded { graph, summary, .. } = io::read(shared_data(name), &options(expected)).unwrap();
        let found = serde_json::to_value(&summary).unwrap();
        for key in ["format", "directed", "nodes", "edges", "self_loops", "duplicate_edges", "weighted"] {
            assert_eq!(found[key], expected[key], "{key} of {name}");
        }
        assert!(!(summary.direction_assumed && expected["directed_from"] == "file"), "{name} states its direction");
        for (key, weights) in [("pagerank_top5", graph.weights()), ("pagerank_top5_unweighted", None)] {
            let Some(top) = expected[key].as_array() else { continue };
            let rank = pagerank(&graph, weights);
            for pair in top {
                let score = rank[graph.index_of(pair[0].as_str().unwrap()).unwrap() as usize];
                assert!((score / pair[1].as_f64().unwrap() - 1.0).abs() < 1e-5, "{key} of {name}: {score} for {pair}");
            }
        }
        for format in [Format::Gexf, Format::GraphMl, Format::Json].into_iter().filter(|_| graph.edge_count() < 10_000)
        {
            let mut bytes = Vec::new();
            let notes = io::write_graph_to(&mut bytes, &graph, &WriteOptions::default().format(format)).unwrap().notes;
            // JSON has no room for a second `id`.
            if format == Format::Json && graph.column("id").is_some() {
                assert!(notes[0].contains("id_2"));
                continue;
            }
            assert_kept(&graph, &crate::read(bytes).graph, &format!("{name} as {format}"));
        }
    }
}
