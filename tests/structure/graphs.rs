//! The graphs that the measures are checked on.

use springfield::prelude::*;

use crate::sampling::takes_case;
use crate::support::{Random, limited, undirected, with_degrees};

/// An engine with WebGPU's floors and all shader checks, whose windows hold 16,384 arcs.
pub fn narrow() -> Engine {
    Engine::with_gpu(limited(1 << 16, true))
}

/// Quarters add up exactly and tie often.
pub fn with_quarters(graph: &Graph, seed: u64) -> Graph {
    let mut random = Random(seed);
    graph.clone().with_weights((0..graph.edge_count()).map(|_| (1 + random.below(12)) as f32 / 4.0).collect()).unwrap()
}

/// Directed and not, weighted and not.
pub fn in_four_kinds(directed: Graph) -> [Graph; 4] {
    [with_quarters(&directed, 1), with_quarters(&undirected(&directed), 2), undirected(&directed), directed]
}

/// With loops and parallel edges as they fall.
pub fn random(nodes: usize, edges: usize, seed: u64) -> Graph {
    let mut random = Random(seed);
    Graph::directed(nodes, (0..edges).map(|_| (random.below(nodes) as u32, random.below(nodes) as u32))).unwrap()
}

/// From one node and no edges, through many components, to many parallel edges.
pub fn small() -> impl Iterator<Item = Graph> {
    let sizes = [(1, 0), (5, 0), (1, 2), (2, 1), (12, 90), (33, 40), (70, 150), (130, 110)];
    let graphs = (0..).zip(sizes).flat_map(|(seed, (nodes, edges))| in_four_kinds(random(nodes, edges, seed)));
    // A quick run has each size in two kinds, of which one is directed and one has weights.
    graphs.enumerate().filter(|(index, _)| takes_case(matches!(index % 8, 0 | 2 | 5 | 7))).map(|(_, graph)| graph)
}

/// Rows on both sides of each length at which an operator deals them out differently. Only the arcs of its first
/// nodes leave, and none arrives there, so those have these lengths in every view.
pub fn with_every_row_length() -> Graph {
    let lengths = [3, 6, 12, 24, 31, 48, 64, 96, 192, 256, 384, 512, 768, 1024].map(|length| [length, length + 1]);
    let (lengths, rest) = (lengths.concat(), 1100);
    let first = lengths.len() as u32;
    let long = (0..).zip(lengths).flat_map(|(node, length)| (0..length).map(move |arc| (node, first + arc * 7 % rest)));
    let short = random(rest as usize, 3000, 3);
    let mut edges: Vec<_> = long.chain(short.edges().iter().map(|[a, b]| (first + a, first + b))).collect();
    // Searches start at the first edge.
    edges.swap(0, 5500);
    Graph::directed((first + rest) as usize, edges).unwrap()
}

/// More arcs than a window of [`narrow`], with a row that spans two windows, and some nodes that no arc leaves.
pub fn past_one_window() -> Graph {
    let mut random = Random(4);
    let degrees: Vec<_> = (0..900).map(|node| if node == 500 { 20_000 } else { random.below(20) }).collect();
    with_degrees(&degrees, &mut random)
}

/// A ring whose nodes are numbered out of order.
pub fn ring(nodes: u32) -> Graph {
    Graph::directed(nodes as usize, (0..nodes).map(|node| (node * 37 % nodes, (node + 1) * 37 % nodes))).unwrap()
}
