//! Debian 12's lavapipe ends a thread's loops after 65,535 rounds. Work that goes past that is right, or an error.

use springfield::prelude::*;
use springfield::{Error, Result};

use crate::share_process;

#[track_caller]
fn assert_right_or_cut<T>(outcome: Result<T>, is_right: impl FnOnce(T) -> bool) {
    match outcome {
        Ok(value) => assert!(is_right(value)),
        Err(Error::UnsupportedDevice(message)) if message.contains("cut a loop") => println!("{message}"),
        Err(error) => panic!("{error}"),
    }
}

/// Node 0 leads to the hub 1, which has `arcs` arcs: the last to node 3, and the others to node 2.
fn hub(arcs: u32) -> Graph {
    Graph::directed(4, [(0, 1)].into_iter().chain((1..=arcs).map(|arc| (1, 2 + arc / arcs)))).unwrap()
}

#[test]
#[ignore = "long"]
fn a_search_through_a_hub_of_more_than_65_535_pieces() {
    let _shared = share_process();
    let found = Engine::new().run(&hub(65_600 * 256), Sssp::default().source("0"));
    assert_right_or_cut(found, |found| found.distances.values() == [0.0, 1.0, 2.0, 2.0]);
}

#[test]
#[ignore = "long"]
fn a_row_that_fills_a_whole_binding_is_reduced_to_its_end() {
    let (_shared, graph) = (share_process(), hub((1 << 25) - 1));
    let farthest = SegmentedReduce::default().snippet("v = f32(nbr);").reduction(springfield::ops::Reduction::Max);
    assert_eq!(Engine::new().run(&graph, farthest).unwrap().values()[..2], [1.0, 3.0]);
}

#[test]
#[ignore = "long"]
fn a_vote_among_millions_of_neighbours() {
    let (_shared, leaves) = (share_process(), 6_000_000);
    // The leaf with two edges to the hub wins, and its arcs are the last.
    let star = Graph::undirected(leaves as usize + 1, (1..=leaves).chain([leaves]).map(|leaf| (0, leaf))).unwrap();
    let voted = Engine::new().run(&star, LabelPropagation::default().iterations(1));
    assert_right_or_cut(voted, |voted| voted.labels[..2] == [leaves, 0]);
}

#[test]
#[ignore = "long"]
fn components_of_a_path_of_a_million_nodes() {
    let (_shared, nodes) = (share_process(), 1_000_000);
    let path = Graph::undirected(nodes as usize, (1..nodes).rev().map(|node| (node, node - 1))).unwrap();
    assert_right_or_cut(Engine::new().run(&path, Components::default()), |parts| parts.count == 1);
}
