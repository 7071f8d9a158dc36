//! Leiden communities, on the host and on the device.

use springfield::analytics::Partition;
use springfield::graph::{Filter, generate};
use springfield::prelude::*;

use crate::graphs::*;
use crate::reference::{are_connected_and_in_order, modularity, propagate};
use crate::support::{assert_fails, engine, limited, weighted};

/// What holds for any graph.
fn checked(engine: &mut Engine, graph: &Graph, options: Communities) -> Partition {
    let found = checked_once(engine, graph, options.clone());
    assert!(found == engine.run(graph, options).unwrap(), "two runs differ");
    found
}

/// The second run has bindings of `bytes`, which hold a part of the arcs.
fn checked_in_windows(graph: &Graph, options: Communities, bytes: u64) -> Partition {
    assert!(8 * graph.edge_count() as u64 > bytes);
    let found = checked_once(&mut engine(), graph, options.clone());
    assert!(found == Engine::with_gpu(limited(bytes, false)).run(graph, options).unwrap(), "windows change the result");
    found
}

fn checked_once(engine: &mut Engine, graph: &Graph, options: Communities) -> Partition {
    let found = engine.run(graph, options.clone()).unwrap();
    assert!(are_connected_and_in_order(graph, &found.labels));
    assert_eq!(found.count, found.labels.iter().max().map_or(0, |&last| last as usize + 1));
    assert!((found.modularity.unwrap() - modularity(graph, &found.labels, options.resolution.into())).abs() < 1e-9);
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
    let graph = weighted(generate::communities(30_000, 1).unwrap(), 1);
    let column = graph.column("community").unwrap();
    let planted: Vec<_> = (0..graph.node_count()).map(|node| column.number(node).unwrap() as u32).collect();
    let mut in_windows = Engine::with_gpu(limited(1 << 21, false));
    let found = checked(&mut in_windows, &graph, Communities::default()).modularity.unwrap();
    assert!(found > modularity(&graph, &planted, 1.0) - 1e-4, "{found}");
}

/// A ring of `cliques` cliques of `size` nodes, then `pairs` single edges, and then as many lone nodes.
fn ring_among_crumbs(cliques: u32, size: u32, pairs: u32) -> Graph {
    let ring = cliques * size;
    let inside = (0..ring).flat_map(|node| (node - node % size..node).map(move |other| (node, other)));
    let between = (0..cliques).map(|clique| (clique * size, (clique * size + size + 1) % ring));
    let apart = (0..pairs).map(|pair| (ring + 2 * pair, ring + 2 * pair + 1));
    Graph::undirected((ring + 3 * pairs) as usize, inside.chain(between).chain(apart)).unwrap()
}

fn finds_cliques_and_crumbs(cliques: u32, size: u32, pairs: u32) {
    let found = checked_once(&mut engine(), &ring_among_crumbs(cliques, size, pairs), Communities::default());
    let sizes =
        [(cliques, size), (pairs, 2), (pairs, 1)].into_iter().flat_map(|(count, size)| (0..count).map(move |_| size));
    assert!(found.labels.into_iter().eq((0..).zip(sizes).flat_map(|(label, size)| (0..size).map(move |_| label))));
}

#[test]
fn tiny_components_are_communities_unless_the_resolution_splits_them() {
    finds_cliques_and_crumbs(6, 12, 300);
    let finest = Communities::default().resolution(1e4);
    assert_eq!(checked(&mut engine(), &ring_among_crumbs(6, 12, 300), finest).count, 6 * 12 + 3 * 300);
}

#[test]
#[ignore = "long"]
fn tiny_components_are_communities_on_the_device() {
    finds_cliques_and_crumbs(150, 60, 20_000);
    // No part has an arc left for a second level.
    let pairs = Graph::undirected(540_000, (0..270_000).map(|pair| (2 * pair, 2 * pair + 1))).unwrap();
    assert_eq!(checked_once(&mut engine(), &pairs, Communities::default()).count, 270_000);
}

#[test]
#[ignore = "long"]
fn windows_change_nothing_with_weights_hubs_or_a_level_that_stalls() {
    checked_in_windows(&weighted(generate::communities(30_000, 1).unwrap(), 1), Communities::default(), 1 << 20);
    let hubs = generate::rmat(15, 12, 1).unwrap();
    checked_in_windows(&hubs, Communities::default(), 1 << 19);
    // Next to no nodes join, so the host gets a level of several windows.
    assert!(checked_in_windows(&hubs, Communities::default().resolution(1e6), 1 << 19).count > hubs.node_count() / 2);
}

#[test]
fn labels_propagate_in_windows() {
    // The hubs' tables do not fit one binding together, and windows end inside rows of every kind.
    let hubs = (0..12).flat_map(|hub| (0..900).map(move |leaf| (hub * 200, (hub + 3 * leaf) % 3000)));
    let others = random(3000, 20_000, 1).edges().to_vec().into_iter().map(Into::into);
    let graph = Graph::undirected(3000, hubs.chain(others)).unwrap();
    assert!(narrow().run(&graph, LabelPropagation::default().iterations(3)).unwrap().labels == propagate(&graph, 3));
    let star = Graph::undirected(9000, (1..9000).map(|leaf| (0, leaf))).unwrap();
    assert_fails(narrow().run(&star, LabelPropagation::default()), &["number of nodes", "binding"]);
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
