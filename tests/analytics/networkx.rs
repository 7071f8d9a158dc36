//! The measures against networkx. `networkx_figures.py` writes the expected figures.

use std::collections::BTreeMap;

use springfield::io::{self, ReadOptions};
use springfield::prelude::*;

use crate::common::shared_data;
use crate::support::*;

#[derive(serde::Deserialize)]
struct Figures {
    alpha: f32,
    source: String,
    directed: bool,
    text: Option<String>,
    scores: BTreeMap<String, BTreeMap<String, f64>>,
}

fn check(name: &str) {
    let all: BTreeMap<String, Figures> = serde_json::from_str(include_str!("networkx.json")).unwrap();
    let figures = &all[name];
    // Dropping direction while reading would merge an edge with its reverse, and networkx keeps both.
    let options = ReadOptions::default().directed(true);
    let graph = match &figures.text {
        Some(text) => io::read_from(text.as_bytes(), "edges.wel", &options),
        None => io::read(shared_data(&format!("graphs/{name}")), &options),
    };
    let (mut graph, mut engine) = (graph.unwrap().graph, engine());
    if !figures.directed {
        let ids = (0..graph.node_count() as u32).map(|node| graph.id(node));
        graph = undirected(&graph).with_ids(ids).unwrap().with_weights(graph.weights().unwrap().to_vec()).unwrap();
    }
    let converged = |ranking: springfield::Result<Ranking>| {
        let Ranking { scores, stop, .. } = ranking.unwrap();
        assert_eq!(stop, Stop::Converged);
        scores
    };
    for (measure, expected) in &figures.scores {
        let scores = match measure.as_str() {
            "degree" => {
                Array::vector(engine.run(&graph, Degree::default()).unwrap().degree.iter().map(|&d| d as f32).collect())
            }
            "weighted_degree" => engine.run(&graph, Degree::default()).unwrap().weighted_degree,
            "pagerank" => converged(engine.run(&graph, PageRank::default())),
            "personalized" => converged(engine.run(&graph, PageRank::default().personalize([&figures.source]))),
            "hub" => engine.run(&graph, Hits::default()).unwrap().hubs,
            "authority" => engine.run(&graph, Hits::default()).unwrap().authorities,
            "eigenvector" => converged(engine.run(&graph, Eigenvector::default())),
            _ => converged(engine.run(&graph, Katz::default().alpha(figures.alpha))),
        };
        println!("{measure}");
        let actual: Vec<_> = expected.keys().map(|id| scores.values()[graph.index_of(id).unwrap() as usize]).collect();
        assert_close(&actual, &expected.values().copied().collect::<Vec<_>>(), 1e-4);
    }
}

#[test]
fn a_multigraph_with_loops_and_zero_weights() {
    check("directed");
    check("undirected");
}

mod shared_data {
    #[test]
    #[ignore = "needs ../shared/data"]
    fn wiki_vote() {
        super::check("wiki-Vote.txt.gz");
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn gnutella() {
        super::check("p2p-Gnutella31.txt.gz");
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn bremen_roads() {
        super::check("bremen-roads.wel.gz");
    }
}
