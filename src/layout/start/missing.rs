//! Places the nodes that have no position among those that have one, on the host.

use glam::DVec3;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::landmarks::{self, Rows};
use super::stress::majorized;
use crate::Graph;
use crate::graph::{ComponentLabels, Random};
use crate::layout::finish::{enclosing_discs, places};
use crate::layout::point::{point_of, random_offset, set_point};

const SMOOTHING_ROUNDS: usize = 40;

/// Fills each row of `positions` that has a NaN, and leaves the others untouched. A node goes beside its neighbours,
/// with edges about as long as those between given nodes. Components with no given node are set round the rest.
pub(crate) fn place_missing(graph: &Graph, positions: &mut [f32], dim: usize) {
    let given: Vec<Option<DVec3>> =
        positions.chunks(dim).map(|row| (!row.iter().any(|value| value.is_nan())).then(|| point_of(row))).collect();
    if given.iter().all(Option::is_some) {
        return;
    }
    let (centre, width) = extent(&given);
    let spacing = typical_edge(graph, &given).unwrap_or(width / (given.len() as f64).sqrt());
    let placer = Placer {
        given: &given,
        dim,
        centre,
        spacing,
        landmarks: landmarks::count_for(given.len(), graph.edge_count()),
    };
    let groups = groups(graph, &given);
    let placed: Vec<Vec<DVec3>> = groups.par_iter().map(|group| placer.place(group)).collect();

    // All that hangs on given nodes is one component.
    let mut components = ComponentLabels { labels: vec![0; given.len()], sizes: vec![0] };
    for (group, points) in groups.iter().zip(placed) {
        for (&node, &point) in group.members.iter().zip(&points[group.anchors.len()..]) {
            set_point(&mut positions[node * dim..][..dim], point);
            components.labels[node] = if group.anchors.is_empty() { components.sizes.len() as u32 } else { 0 };
        }
        components.sizes.extend(group.anchors.is_empty().then_some(group.members.len() as u32));
    }
    let (centres, radii) = enclosing_discs(positions, dim, &components, &[]);
    let places = places(&radii.iter().map(|radius| radius + 0.5 * spacing).collect::<Vec<_>>(), dim);
    for (row, &component) in positions.chunks_mut(dim).zip(&components.labels).filter(|(_, component)| **component > 0)
    {
        let (point, component) = (point_of(row), component as usize);
        set_point(row, centres[0] + places[component] + point - centres[component]);
    }
}

/// Missing nodes that edges join, and the given nodes next to them.
#[derive(Default)]
struct Group {
    members: Vec<usize>,
    anchors: Vec<usize>,
    edges: Vec<[usize; 2]>,
}

fn groups(graph: &Graph, given: &[Option<DVec3>]) -> Vec<Group> {
    let is_missing = |node: usize| given[node].is_none();
    let components = graph.component_labels(|edge| graph.edges()[edge].iter().all(|&node| is_missing(node as usize)));
    let mut groups = std::collections::BTreeMap::<u32, Group>::new();
    for node in (0..given.len()).filter(|&node| is_missing(node)) {
        groups.entry(components.labels[node]).or_default().members.push(node);
    }
    for ends in graph.edges().iter().filter(|[a, b]| a != b).map(|ends| ends.map(|node| node as usize)) {
        if let Some(member) = ends.into_iter().find(|&node| is_missing(node)) {
            let group = groups.entry(components.labels[member]).or_default();
            group.edges.push(ends);
            group.anchors.extend(ends.into_iter().filter(|&node| !is_missing(node)));
        }
    }
    for group in groups.values_mut() {
        group.anchors.sort_unstable();
        group.anchors.dedup();
    }
    groups.into_values().collect()
}

struct Placer<'a> {
    given: &'a [Option<DVec3>],
    dim: usize,
    /// Of the given nodes.
    centre: DVec3,
    spacing: f64,
    landmarks: usize,
}

impl Placer<'_> {
    /// The points of the anchors, and then those of the members.
    fn place(&self, group: &Group) -> Vec<DVec3> {
        let nodes = group.anchors.iter().chain(&group.members);
        let place_of: HashMap<usize, u32> = nodes.copied().zip(0..).collect();
        let mut rows: Rows = vec![Vec::new(); place_of.len()];
        for [a, b] in group.edges.iter().map(|ends| ends.map(|node| place_of[&node])) {
            rows[a as usize].push((b, 1.0));
            rows[b as usize].push((a, 1.0));
        }
        // The work is in units of one edge.
        let anchors = group.anchors.iter().filter_map(|&node| self.given[node]);
        let fixed: Vec<DVec3> = anchors.map(|point| (point - self.centre) / self.spacing).collect();
        let seed = group.members[0] as u64;
        let mut points = landmarks::lay_out(&rows, &fixed, self.landmarks, self.dim, seed);
        if let [anchor] = fixed[..] {
            turn_outwards(&mut points[1..], anchor);
        }
        // Nodes with the same neighbours would share a point.
        let mut random = Random::new(seed);
        for point in &mut points[fixed.len()..] {
            *point += 0.5 * random_offset(&mut random, self.dim);
        }
        let linked = (fixed.len()..rows.len()).filter(|&node| !rows[node].is_empty());
        for node in std::iter::repeat_n(linked, SMOOTHING_ROUNDS).flatten() {
            points[node] =
                majorized(points[node], rows[node].iter().map(|&(other, _)| (points[other as usize], 1.0, 1.0)));
        }
        points.into_iter().map(|point| self.centre + self.spacing * point).collect()
    }
}

/// Mirrors `points` so that they hang from their `anchor` away from the origin. Lone ones keep their direction, and so
/// surround a hub.
fn turn_outwards(points: &mut [DVec3], anchor: DVec3) {
    let unit = |vector: DVec3| vector / vector.length();
    let heading = unit(points.iter().map(|&point| point - anchor).sum());
    let normal = unit(unit(anchor) - heading);
    if points.len() > 1 && normal.is_finite() {
        for point in points {
            *point -= 2.0 * (*point - anchor).dot(normal) * normal;
        }
    }
}

/// The middle and the longest side of the given nodes' box. Where they span nothing, a side that `f32` resolves there.
fn extent(given: &[Option<DVec3>]) -> (DVec3, f64) {
    let [low, high] =
        [DVec3::min, DVec3::max].map(|pick| given.iter().flatten().copied().reduce(pick).unwrap_or_default());
    let (centre, longest) = (low.midpoint(high), (high - low).max_element());
    (centre, if longest > 0.0 { longest } else { centre.length().max(1.0) })
}

/// The median length of the edges between given nodes.
fn typical_edge(graph: &Graph, given: &[Option<DVec3>]) -> Option<f64> {
    let length = |&[a, b]: &[u32; 2]| Some(given[a as usize]?.distance(given[b as usize]?));
    let mut lengths: Vec<f64> = graph.edges().iter().filter_map(length).filter(|&length| length > 0.0).collect();
    let middle = lengths.len() / 2;
    (!lengths.is_empty()).then(|| *lengths.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The points of all nodes, after checking that the `given` ones kept their bits.
    fn placed(graph: &Graph, dim: usize, given: &[(usize, [f32; 3])]) -> Vec<DVec3> {
        let mut positions = vec![f32::NAN; dim * graph.node_count()];
        given.iter().for_each(|(node, point)| positions[node * dim..][..dim].copy_from_slice(&point[..dim]));
        let mut again = positions.clone();
        place_missing(graph, &mut positions, dim);
        place_missing(graph, &mut again, dim);
        assert!(positions.iter().all(|value| value.is_finite()) && positions == again);
        assert!(given.iter().all(|(node, point)| positions[node * dim..][..dim] == point[..dim]));
        positions.chunks(dim).map(point_of).collect()
    }

    fn closest_pair(at: &[DVec3]) -> f64 {
        (0..at.len()).flat_map(|a| (0..a).map(move |b| at[a].distance(at[b]))).fold(f64::MAX, f64::min)
    }

    fn lattice(side: u32) -> Graph {
        let along = (0..side * side).filter(|node| node % side > 0).map(|node| (node - 1, node));
        let across = (side..side * side).map(|node| (node - side, node));
        Graph::undirected((side * side) as usize, along.chain(across)).unwrap()
    }

    #[test]
    fn holes_in_a_lattice_are_filled_and_a_lattice_grows_from_a_corner() {
        let spot = |node: usize| [1e3 + 0.1 * (node % 20) as f32, 0.1 * (node / 20) as f32, 0.0];
        let given = |keep: &dyn Fn(usize) -> bool| -> Vec<_> {
            (0..400).filter(|&node| keep(node)).map(|node| (node, spot(node))).collect()
        };
        let at = placed(
            &lattice(20),
            2,
            &given(&|node| node != 42 && !((8..14).contains(&(node % 20)) && (160..280).contains(&node))),
        );
        assert!((0..400).all(|node| at[node].distance(point_of(&spot(node))) < 0.05));
        for dim in [2, 3] {
            let at = placed(&lattice(20), dim, &given(&|node| [0, 1, 20].contains(&node)));
            let lengths =
                lattice(20).edges().iter().map(|&[a, b]| at[a as usize].distance(at[b as usize])).collect::<Vec<_>>();
            assert!(lengths.iter().all(|length| (0.05..0.2).contains(length)) && at[0].distance(at[399]) > 2.0);
        }
    }

    #[test]
    fn a_chain_runs_between_its_given_ends_and_a_tail_hangs_outwards() {
        let path = Graph::undirected(21, (1..21).map(|node| (node - 1, node))).unwrap();
        let at = placed(&path, 2, &[(0, [-1.0, 0.0, 0.0]), (1, [0.0; 3]), (11, [50.0, 0.0, 0.0])]);
        assert!(
            (1..=11).all(|node| at[node].distance(DVec3::from([5.0 * (node - 1) as f64, 0.0, 0.0])) < 1.0),
            "{at:?}"
        );
        assert!(at[20].distance(DVec3::from([59.0, 0.0, 0.0])) < 2.5, "{at:?}");
    }

    #[test]
    fn leaves_surround_their_hub_and_other_components_stand_beside_the_rest() {
        let edges = (1..12).map(|leaf| (0, leaf)).chain([(12, 13), (13, 14), (14, 12), (15, 15)]);
        let graph = Graph::undirected(17, edges).unwrap();
        let at = placed(&graph, 2, &[(0, [7.0, 7.0, 0.0]), (1, [9.0, 7.0, 0.0])]);
        assert!((2..12).all(|leaf| (at[0].distance(at[leaf]) - 2.0).abs() < 0.01) && closest_pair(&at) > 0.0);
        assert!((12..17).all(|node| (2.5..12.0).contains(&at[0].distance(at[node]))) && closest_pair(&at[11..]) > 1.0);
        for given in [&[][..], &[(0, [1e20, 0.0, 0.0])]] {
            assert!(closest_pair(&placed(&graph, 3, given)) > 0.0);
        }
    }
}
