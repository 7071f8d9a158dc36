//! How far a node's neighbours in the graph are its neighbours on the map. Both are found near the node, so this
//! costs little beside the searches, and the host can settle ties in f64.

use rayon::prelude::*;

use super::component::PlacedComponent;
use crate::graph::KdTree;

/// The sources that share one set of marks.
const SOURCES_PER_TASK: usize = 16;

/// The bits of a squared distance, and the node. Of nodes at the same distance, those of a lower number are nearer.
type Rank = (u64, u32);

pub(super) fn mean_jaccard(component: &PlacedComponent) -> f64 {
    if component.dim == 2 { mean_in::<2>(component) } else { mean_in::<3>(component) }
}

fn mean_in<const D: usize>(component: &PlacedComponent) -> f64 {
    let point = |node: usize| std::array::from_fn(|axis| f64::from(component.points[node][axis]));
    let tree = KdTree::<D>::new(&(0..component.points.len()).into_par_iter().map(point).collect::<Vec<_>>());
    let sum_over = |sources: &[u32]| {
        let mut is_near = vec![false; component.points.len()];
        let jaccard = |&source: &u32| {
            let near = mark_two_hops(component, source, &mut is_near);
            let nearest = nearest(&tree, point(source as usize), source, near.len());
            let shared = nearest.iter().filter(|(_, node)| is_near[*node as usize]).count();
            near.iter().for_each(|&node| is_near[node as usize] = false);
            shared as f64 / (2 * near.len() - shared) as f64
        };
        sources.iter().map(jaccard).sum()
    };
    let sums: Vec<f64> = component.sources.par_chunks(SOURCES_PER_TASK).map(sum_over).collect();
    sums.iter().sum::<f64>() / component.sources.len() as f64
}

/// The other nodes within two hops of `source`.
fn mark_two_hops(component: &PlacedComponent, source: u32, is_near: &mut [bool]) -> Vec<u32> {
    let mut near = Vec::new();
    let mut add_row = |node: u32, near: &mut Vec<u32>| {
        let others = component.row(node).iter().filter(|&&other| other != source);
        near.extend(others.filter(|&&other| !std::mem::replace(&mut is_near[other as usize], true)));
    };
    add_row(source, &mut near);
    for neighbor in 0..near.len() {
        add_row(near[neighbor], &mut near);
    }
    near
}

/// The `count` nodes nearest to `source`, which is at `centre`.
fn nearest<const D: usize>(tree: &KdTree<D>, centre: [f64; D], source: u32, count: usize) -> Vec<Rank> {
    let keep_nearest = |found: &mut Vec<Rank>| {
        let farthest = found.select_nth_unstable(count - 1).1.0;
        found.truncate(count);
        f64::from_bits(farthest)
    };
    let (mut found, mut reach) = (Vec::with_capacity(2 * count), f64::INFINITY);
    tree.search(centre, reach, |_, node, squared| {
        found.extend((node != source).then_some((squared.to_bits(), node)));
        if found.len() == 2 * count {
            // A node at just that distance may yet win by its number.
            reach = keep_nearest(&mut found).next_up();
        }
        reach
    });
    keep_nearest(&mut found);
    found
}
