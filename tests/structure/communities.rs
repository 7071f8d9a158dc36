//! Leiden communities, on the host and on the device.

use springfield::analytics::Partition;
use springfield::graph::{Filter, generate};
use springfield::prelude::*;

use crate::graphs::*;
use crate::reference::{are_connected_and_in_order, modularity};
use crate::support::{assert_fails, engine, weighted};

/// What holds for any graph.
fn checked(engine: &mut Engine, graph: &Graph, options: Communities) -> Partition {
    let found = engine.run(graph, options.clone()).unwrap();
    assert!(are_connected_and_in_order(graph, &found.labels));
    assert_eq!(found.count, found.labels.iter().max().map_or(0, |&last| last as usize + 1));
    assert!((found.modularity.unwrap() - modularity(graph, &found.labels, options.resolution.into())).abs() < 1e-9);
    assert!(found == engine.run(graph, options).unwrap(), "two runs differ");
    found
}

#[test]
fn small_graphs_of_every_kind() {
    let mut engine = engine();
    for graph in small().chain([random(0, 0, 0)]) {
        assert!(checked(&mut engine, &graph, Communities::default()).modularity >= Some(0.0));
    }
}

#[test]
fn two_triangles_and_a_loop() {
    let graph = Graph::undirected(6, [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (2, 3), (0, 0)]).unwrap();
    let found = checked(&mut engine(), &graph, Communities::default());
    assert_eq!((found.labels, found.modularity), (vec![0, 0, 0, 1, 1, 1], Some(0.3671875)));
}

#[test]
fn a_ring_of_triangles_at_three_resolutions() {
    let edges = (0..36)
        .flat_map(|node| [(node, (node + 1) % 36)].into_iter().chain((node % 3 == 0).then_some((node, node + 2))));
    let (mut engine, graph) = (engine(), Graph::undirected(36, edges).unwrap().with_weights(vec![0.1; 48]).unwrap());
    let mut at = |resolution| checked(&mut engine, &graph, Communities::default().resolution(resolution));
    let first = at(1.0);
    assert!((0..5).all(|_| at(1.0) == first));
    assert_eq!((at(0.0).count, at(3.0).count, at(100.0).count), (1, 12, 36));
}

#[test]
fn weights_are_strengths() {
    let (mut engine, square) = (engine(), Graph::undirected(4, [(0, 1), (1, 2), (2, 3), (3, 0)]).unwrap());
    let mut run =
        |weights: [f32; 4]| engine.run(&square.clone().with_weights(weights.into()).unwrap(), Communities::default());
    assert_eq!(run([5.0, 1.0, 5.0, 1.0]).unwrap().labels, [0, 0, 1, 1]);
    assert_eq!(run([0.0, 1e-9, 0.0, 1e-9]).unwrap().labels, [0, 1, 1, 0]);
    assert_eq!(run([0.0; 4]).unwrap().count, 4);
    assert_fails(run([1.0, -1.0, 1.0, 1.0]), &["from 1 to 2", "negative"]);
    assert_fails(engine.run(&square, Communities::default().resolution(-1.0)), &["resolution"]);
}

#[test]
fn lengths_are_ignored() {
    let (mut engine, plain) = (engine(), random(70, 150, 1));
    let roads = with_quarters(&plain, 1).weights_are(WeightKind::Lengths);
    assert_eq!(
        engine.run(&roads, Communities::default()).unwrap(),
        checked(&mut engine, &plain, Communities::default())
    );
}

#[test]
fn the_device_does_as_well_as_the_planted_communities() {
    let (mut engine, graph) = (engine(), weighted(generate::communities(30_000, 1).unwrap(), 1));
    let column = graph.column("community").unwrap();
    let planted: Vec<_> = (0..graph.node_count()).map(|node| column.number(node).unwrap() as u32).collect();
    let found = checked(&mut engine, &graph, Communities::default()).modularity.unwrap();
    assert!(found > modularity(&graph, &planted, 1.0) - 1e-4, "{found}");
    let dense = Graph::undirected(600, (0..300_000).map(|edge| (edge % 600, edge / 600))).unwrap();
    assert_fails(narrow().run(&dense, Communities::default()), &["communities cannot use arc windows"]);
}

/// The figures are those of igraph's Leiden, after ten iterations.
#[test]
#[ignore = "long"]
fn the_device_does_as_well_as_igraph_on_a_mesh_and_on_hubs() {
    for (graph, igraph) in [(generate::lattice(500, 1), 0.9702), (generate::rmat(16, 8, 1), 0.1379)] {
        let found = checked(&mut engine(), &graph.unwrap(), Communities::default()).modularity.unwrap();
        assert!(found >= igraph - 0.003, "{found} against {igraph}");
    }
}

mod shared_data {
    use springfield::io::{self, ReadOptions};

    use super::*;
    use crate::common::shared_data;

    #[test]
    #[ignore = "needs ../shared/data"]
    fn public_graphs_reach_the_modularity_of_igraph() {
        let mut engine = engine();
        for (name, igraph) in [
            ("4elt.graph.gz", 0.935),
            ("power-grid.gml.gz", 0.940),
            ("lastfm-asia-edges.csv.gz", 0.818),
            ("hep-th.graph.gz", 0.833),
            ("facebook-pages-edges.csv.gz", 0.819),
        ] {
            let path = shared_data(&format!("graphs/{name}"));
            let graph = io::read(path, &ReadOptions::default().directed(false)).unwrap().graph;
            let found = checked(&mut engine, &graph.filter(&Filter::LargestComponent).unwrap(), Communities::default());
            println!("{name}: {:.4}", found.modularity.unwrap());
            assert!(found.modularity >= Some(igraph - 0.003), "{name} has {:?}", found.modularity);
        }
    }
}
