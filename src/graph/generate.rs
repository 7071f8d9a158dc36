//! Synthetic graphs for benchmarks and examples.
//!
//! Each but [`names`] is undirected, has no loops, parallel edges or isolated nodes, and numbers its nodes in a
//! shuffled order, as real data would. A seed gives the same graph on any number of threads.
//!
//! ```
//! let grid = springfield::graph::generate::lattice(10, 1)?;
//! assert_eq!((grid.node_count(), grid.edge_count()), (100, 180));
//! # Ok::<(), springfield::Error>(())
//! ```

use rayon::prelude::*;

use super::csr::{counts_to_starts, split_by_lengths};
use super::proximity::{delaunay_pairs, nearest_pairs};
use super::{Column, Csr, Graph, Random};
use crate::memory::zeros;
use crate::{Error, Result};

/// The most edges that a generator draws. Their arcs still fit 32-bit offsets.
const MAX_DRAWS: u64 = 1 << 30;
const MAX_RMAT_SCALE: u32 = 30;
/// Draws that share one random stream. Changing this changes every generated graph.
const DRAWS_PER_STREAM: usize = 1 << 16;

/// A social network of about `node_count` nodes and nearly ten times as many edges, with a `community` column.
///
/// Community sizes follow a Pareto law from 100 nodes up to a twentieth of the graph. 98% of the edges stay inside a
/// community, where they favour a few hubs.
pub fn communities(node_count: usize, seed: u64) -> Result<Graph> {
    let draws = check_nodes(node_count, 10)?;
    let mut random = Random::new(seed);
    let largest = (node_count / 20).max(2);
    let mut members = Vec::new();
    let mut community_of: Vec<u32> = Vec::with_capacity(node_count);
    while community_of.len() < node_count {
        let size = (100.0 * (1.0 - random.unit()).powf(-1.0 / 1.1)) as usize;
        let range = community_of.len()..node_count.min(community_of.len() + size.min(largest));
        community_of.resize(range.end, members.len() as u32);
        members.push(range);
    }
    let (graph, origins) = draw_graph(node_count, draws, random, |_, random| {
        let source = random.below(node_count);
        if random.unit() >= 0.98 {
            return [source, random.below(node_count)];
        }
        let members = &members[community_of[source] as usize];
        let fraction = random.unit();
        [source, members.start + (fraction * fraction * members.len() as f64) as usize]
    })?;
    graph.with_column("community", Column::from_numbers(origins.iter().map(|&node| community_of[node as usize])))
}

/// A power-law graph from `edge_factor * 2^scale` draws among `2^scale` nodes, with the Graph500 probabilities
/// 0.57, 0.19, 0.19 and 0.05.
pub fn rmat(scale: u32, edge_factor: u32, seed: u64) -> Result<Graph> {
    if !(1..=MAX_RMAT_SCALE).contains(&scale) {
        let reason = format!("it is {scale}, and must be from 1 to {MAX_RMAT_SCALE}; the graph has 2^scale nodes");
        return Err(Error::invalid("scale", reason));
    }
    if edge_factor == 0 {
        return Err(Error::invalid("edge_factor", "it must be at least 1"));
    }
    let draws = check_draws(u64::from(edge_factor) << scale)?;
    let [a, ab, abc] = [0.57, 0.76, 0.95].map(|share| (share * u64::MAX as f64) as u64);
    let drawn = draw_graph(1 << scale, draws, Random::new(seed), |_, random| {
        (0..scale).fold([0, 0], |[row, column], _| {
            let draw = random.next_u64();
            let right = (draw >= a) ^ (draw >= ab) ^ (draw >= abc);
            [row << 1 | usize::from(draw >= ab), column << 1 | usize::from(right)]
        })
    });
    Ok(drawn?.0)
}

/// A square grid of `side * side` nodes. The seed only shuffles their numbers.
pub fn lattice(side: u32, seed: u64) -> Result<Graph> {
    if side < 2 {
        return Err(Error::invalid("side", "a lattice with edges needs a side of at least 2"));
    }
    let draws = check_draws((u64::from(side) * u64::from(side - 1)).saturating_mul(2))?;
    let side = side as usize;
    let drawn = draw_graph(side * side, draws, Random::new(seed), |edge, _| {
        let (line, step) = (edge / 2 % side, edge / 2 / side);
        [step, step + 1].map(|step| if edge % 2 == 0 { line * side + step } else { step * side + line })
    });
    Ok(drawn?.0)
}

/// A map of roads between about `node_count` junctions, with 1.35 edges for each.
///
/// It is the Delaunay triangulation of uniform points in a square, without the edges longer than `3 / √node_count`
/// of a side, and with 45% of the others. No two roads cross, and most junctions are in one component.
pub fn roads(node_count: usize, seed: u64) -> Result<Graph> {
    check_nodes(node_count, 3)?;
    let mut random = Random::new(seed);
    let points: Vec<_> = (0..node_count).map(|_| [random.unit(), random.unit()]).collect();
    let salt = random.next_u64();
    let is_kept = |[a, b]: [u32; 2]| Random::new(salt ^ (u64::from(a) << 32 | u64::from(b))).unit() < 0.45;
    let pairs = delaunay_pairs(&points, 3.0 / (node_count as f64).sqrt(), is_kept);
    if pairs.is_empty() {
        return Err(Error::invalid("node_count", "this seed keeps no road between so few nodes"));
    }
    Ok(graph_of_pairs(node_count, &pairs, random)?.0)
}

/// A tree of `node_count` nodes, each of which joins a uniformly chosen earlier one.
pub fn tree(node_count: usize, seed: u64) -> Result<Graph> {
    let draws = check_nodes(node_count, 1)? - 1;
    Ok(draw_graph(node_count, draws, Random::new(seed), |edge, random| [edge + 1, random.below(edge + 1)])?.0)
}

/// Joins each of `node_count` points in 4 dimensions to its 10 nearest, and adds a `cluster` column.
///
/// The points come from 30 unit Gaussians, whose centres have a deviation of 4.
pub fn knn(node_count: usize, seed: u64) -> Result<Graph> {
    check_nodes(node_count, 10)?;
    let mut random = Random::new(seed);
    let centres = [0; 30].map(|_| [0; 4].map(|_| 4.0 * normal(&mut random)));
    let clusters: Vec<usize> = (0..node_count).map(|_| random.below(centres.len())).collect();
    let points: Vec<_> = clusters.iter().map(|&cluster| centres[cluster].map(|x| x + normal(&mut random))).collect();
    let (graph, origins) = graph_of_pairs(node_count, &nearest_pairs(&points, 10), random)?;
    graph.with_column("cluster", Column::from_numbers(origins.iter().map(|&node| clusters[node as usize] as u32)))
}

/// `0.6 * node_count` uniform pairs among `node_count` nodes, of which 70% get an edge.
///
/// Nearly half of those are in one component, and the others in about `node_count / 10` small ones.
pub fn crumbs(node_count: usize, seed: u64) -> Result<Graph> {
    let draws = check_nodes(node_count, 1)? * 3 / 5;
    let draw = |_, random: &mut Random| {
        let source = random.below(node_count);
        [source, (source + 1 + random.below(node_count - 1)) % node_count]
    };
    Ok(draw_graph(node_count, draws, Random::new(seed), draw)?.0)
}

/// A log of `10 * node_count` directed edges, loops and repeats included, among nodes with ids such as `user_3f2a1`.
///
/// Sources are uniform. Targets are at the fraction u³ of the nodes for a uniform u, so the first few are hubs.
pub fn names(node_count: usize, seed: u64) -> Result<Graph> {
    let draws = check_nodes(node_count, 10)?;
    let draw = |_, random: &mut Random| {
        let (source, fraction) = (random.below(node_count), random.unit());
        [source, (fraction * fraction * fraction * node_count as f64) as usize]
    };
    let edges = draw_pairs(draws, &mut Random::new(seed), draw, |node| node);
    Graph::new(node_count, edges, true)?.with_ids((0..node_count).map(|node| format!("user_{node:x}")))
}

/// A draw from the standard normal distribution, by the method of Box and Muller.
fn normal(random: &mut Random) -> f64 {
    (-2.0 * (1.0 - random.unit()).ln()).sqrt() * (std::f64::consts::TAU * random.unit()).cos()
}

/// The number of draws, at `per_node` for each node.
fn check_nodes(node_count: usize, per_node: u64) -> Result<usize> {
    if node_count < 2 {
        return Err(Error::invalid("node_count", "a graph with edges needs at least 2 nodes"));
    }
    check_draws((node_count as u64).saturating_mul(per_node))
}

fn check_draws(draws: u64) -> Result<usize> {
    if draws > MAX_DRAWS {
        return Err(Error::too_large("the number of edges to generate", draws, MAX_DRAWS));
    }
    Ok(draws as usize)
}

fn graph_of_pairs(node_count: usize, pairs: &[[u32; 2]], random: Random) -> Result<(Graph, Vec<u32>)> {
    draw_graph(node_count, pairs.len(), random, |pair, _| pairs[pair].map(|node| node as usize))
}

/// The simple, shuffled graph of the pairs that `draw` gives, and the number that `draw` used for each of its nodes.
fn draw_graph(
    node_count: usize,
    draws: usize,
    mut random: Random,
    draw: impl Fn(usize, &mut Random) -> [usize; 2] + Sync,
) -> Result<(Graph, Vec<u32>)> {
    let shuffled = random.permutation(node_count);
    let mut edges = distinct_edges(node_count, draw_pairs(draws, &mut random, draw, |node| shuffled[node as usize]));

    let mut linked = vec![false; node_count];
    edges.as_flattened().iter().for_each(|&node| linked[node as usize] = true);
    let mut renumbered: Vec<u32> = linked.iter().map(|&linked| u32::from(linked)).collect();
    let kept = renumbered.iter().sum::<u32>() as usize;
    counts_to_starts(&mut renumbered, 0);
    if kept < node_count {
        edges.as_flattened_mut().par_iter_mut().for_each(|node| *node = renumbered[*node as usize]);
    }
    let mut origins = vec![0; kept];
    for (origin, &node) in shuffled.iter().enumerate().filter(|&(_, &node)| linked[node as usize]) {
        origins[renumbered[node as usize] as usize] = origin as u32;
    }
    Ok((Graph::new(kept, edges, false)?, origins))
}

/// The pairs that `draw` gives, with their nodes renumbered.
fn draw_pairs(
    draws: usize,
    random: &mut Random,
    draw: impl Fn(usize, &mut Random) -> [usize; 2] + Sync,
    renumber: impl Fn(u32) -> u32 + Sync,
) -> Vec<[u32; 2]> {
    let seeds: Vec<u64> = (0..draws.div_ceil(DRAWS_PER_STREAM)).map(|_| random.next_u64()).collect();
    let mut pairs = zeros::<[u32; 2]>(draws);
    pairs.par_chunks_mut(DRAWS_PER_STREAM).zip(seeds).enumerate().for_each(|(stream, (pairs, seed))| {
        let mut random = Random::new(seed);
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = draw(stream * DRAWS_PER_STREAM + index, &mut random).map(|node| node as u32);
        }
        // Apart from the drawing, so that these cache misses overlap.
        pairs.as_flattened_mut().iter_mut().for_each(|node| *node = renumber(*node));
    });
    pairs
}

/// The pairs in rising order, the smaller node first, without loops or repeats.
fn distinct_edges(node_count: usize, pairs: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    let mut rows = Csr::of_pairs(node_count, &pairs, false);
    drop(pairs);
    let distinct = rows.deduplicate_rows();
    let targets = |source: usize| {
        let row = &rows.row(source)[..distinct[source] as usize];
        row.strip_prefix(&[source as u32]).unwrap_or(row)
    };
    let lengths: Vec<usize> = (0..node_count).into_par_iter().map(|source| targets(source).len()).collect();
    let mut edges = zeros(lengths.iter().sum());
    split_by_lengths(&mut edges, lengths.into_iter()).into_par_iter().enumerate().for_each(|(source, edges)| {
        edges.iter_mut().zip(targets(source)).for_each(|(edge, &target)| *edge = [source as u32, target]);
    });
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_simple(graph: &Graph) {
        assert_eq!((graph.self_loop_count(), graph.duplicate_edge_count()), (0, 0));
        assert!(graph.degrees().iter().all(|&degree| degree > 0));
    }

    #[test]
    fn communities_hold_most_edges() {
        let graph = communities(100_000, 1).unwrap();
        assert_simple(&graph);
        assert_eq!(graph.node_count(), 100_000);
        assert!((955_000..980_000).contains(&graph.edge_count()), "{graph:?}");
        let community = |node: u32| graph.column("community").unwrap().number(node as usize);
        let inside = graph.edges().iter().filter(|edge| community(edge[0]) == community(edge[1])).count();
        assert!((inside as f64 / graph.edge_count() as f64 - 0.98).abs() < 0.003);
    }

    #[test]
    fn a_graph_depends_on_the_seed_and_not_on_the_threads() {
        let generators: [fn(u64) -> Result<Graph>; 4] =
            [|seed| rmat(14, 16, seed), |seed| roads(2_000, seed), |seed| tree(70_000, seed), |seed| knn(1_000, seed)];
        for generate in generators {
            let on = |threads, seed| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| generate(seed).unwrap())
            };
            let graph = on(1, 7);
            assert_simple(&graph);
            assert!(graph.edges() == on(3, 7).edges());
            assert!(graph.edges() != on(3, 8).edges());
        }
    }

    #[test]
    fn roads_keep_45_percent_of_a_triangulation() {
        let graph = roads(10_000, 1).unwrap();
        // A triangulation has 3 edges for each node, of which under 2% are too long or are missing at the border.
        assert!((13_000..13_600).contains(&graph.edge_count()), "{graph:?}");
        assert!((9_500..9_750).contains(&graph.node_count()), "{graph:?}");
        assert!(graph.component_labels(|_| true).sizes[0] > 9_000);
    }

    #[test]
    fn half_of_a_tree_is_leaves() {
        let graph = tree(10_000, 1).unwrap();
        assert_eq!((graph.node_count(), graph.edge_count()), (10_000, 9_999));
        assert_eq!(graph.component_labels(|_| true).sizes.len(), 1);
        assert!((4_900..5_100).contains(&graph.degrees().iter().filter(|&&degree| degree == 1).count()));
    }

    #[test]
    fn nearest_neighbours_are_mostly_of_one_cluster() {
        let graph = knn(3_000, 1).unwrap();
        assert_eq!((graph.node_count(), graph.degrees().iter().min()), (3_000, Some(&10)));
        let cluster = |node: u32| graph.column("cluster").unwrap().number(node as usize);
        let inside = graph.edges().iter().filter(|edge| cluster(edge[0]) == cluster(edge[1])).count();
        assert!((0.8..0.99).contains(&(inside as f64 / graph.edge_count() as f64)), "{inside} of {graph:?}");
        assert_eq!(knn(4, 1).unwrap().edge_count(), 6);
    }

    #[test]
    fn crumbs_have_a_small_component_for_every_ten_nodes() {
        let graph = crumbs(20_000, 1).unwrap();
        assert_simple(&graph);
        assert!((11_990..=12_000).contains(&graph.edge_count()), "{graph:?}");
        let sizes = graph.component_labels(|_| true).sizes;
        assert!((1_900..2_250).contains(&sizes.len()) && (5_000..7_500).contains(&sizes[0]), "{sizes:?}");
        assert_eq!(crumbs(2, 1).unwrap().edges(), [[0, 1]]);
    }

    #[test]
    fn half_of_the_named_targets_are_the_first_eighth_of_the_nodes() {
        let graph = names(4_000, 1).unwrap();
        assert_eq!((graph.edge_count(), graph.id(0x9c0).as_ref()), (40_000, "user_9c0"));
        let early = |end: usize| graph.edges().iter().filter(|edge| edge[end] < 500).count();
        assert!((4_700..5_300).contains(&early(0)) && (19_600..20_400).contains(&early(1)));
    }

    #[test]
    fn a_lattice_has_corners_borders_and_an_inside() {
        let graph = lattice(5, 0).unwrap();
        assert_simple(&graph);
        let with_degree = |wanted| graph.degrees().iter().filter(|&&degree| degree == wanted).count();
        assert_eq!([2, 3, 4].map(with_degree), [4, 12, 9]);
    }

    #[test]
    fn absurd_sizes_are_refused() {
        for graph in [communities(usize::MAX, 0), rmat(30, u32::MAX, 0), lattice(u32::MAX, 0)] {
            assert!(matches!(graph, Err(Error::TooLarge { .. })));
        }
        for generate in [roads, tree, knn, crumbs, names] {
            assert!(matches!(generate(usize::MAX, 0), Err(Error::TooLarge { .. })));
            assert!(matches!(generate(1, 0), Err(Error::InvalidArgument { .. })));
        }
        for graph in [communities(0, 0), rmat(64, 1, 0), rmat(4, 0, 0), lattice(1, 0)] {
            assert!(matches!(graph, Err(Error::InvalidArgument { .. })));
        }
    }
}
