//! From the device's distances in `f32` to the true tree.
//!
//! Only a link that is nearly as short as the best one in `f32` can be on a shortest path. There are about as many of
//! those as nodes, and the host finds the paths over them. How far its distances are from the device's then tells
//! whether "nearly" was wide enough.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rayon::prelude::*;

use super::tree::{Link, NO_PARENT, Tree};
use crate::{Graph, Result};

/// As a share of the distance. It covers the rounding of paths of a few thousand edges.
const FIRST_SLACK: f32 = 64.0 * f32::EPSILON;
/// Past this, the device's distances rule out no link.
const MOST_SLACK: f32 = 0.1;
const NO_LINK: u32 = u32::MAX;
const UNKNOWN: u64 = u64::MAX;

/// `rough` is where the device's search ended.
pub(super) fn refine(graph: &Graph, source: u32, rough: &[f32], has_negative: bool) -> Result<Tree> {
    // Where lengths cancel, a small distance has the error of a large one.
    let sizes = rough.par_iter().filter(|distance| distance.is_finite()).map(|distance| distance.abs());
    let least_size = if has_negative { sizes.reduce(|| 0.0, f32::max) } else { 0.0 };
    let size = move |distance: f32| distance.abs().max(least_size);
    let mut slack = FIRST_SLACK;
    while slack < MOST_SLACK {
        let tree = search_links(graph, source, rough, move |from, to, weight| {
            let (near, far) = (rough[from as usize], rough[to as usize]);
            near + weight - far <= slack * size(far)
        })?;
        let pairs = tree.distances.par_iter().zip(rough).filter(|&(&exact, &rough)| exact != f64::from(rough));
        let errors = pairs.map(|(exact, &rough)| (exact - f64::from(rough)).abs() / f64::from(size(rough)));
        let needed = 4.0 * errors.reduce(|| 0.0, f64::max) as f32 + 8.0 * f32::EPSILON;
        if needed <= slack {
            return Ok(tree);
        }
        slack = 2.0 * needed;
    }
    search_all(graph, source)
}

/// The tree with no help from the device.
pub(super) fn search_all(graph: &Graph, source: u32) -> Result<Tree> {
    search_links(graph, source, &vec![0.0; graph.node_count()], |_, _, _| true)
}

fn search_links(
    graph: &Graph,
    source: u32,
    rough: &[f32],
    wanted: impl Fn(u32, u32, f32) -> bool + Sync,
) -> Result<Tree> {
    let (links, unit) = Link::list(graph, wanted);
    let mut tree = over_rising_links(&links, source, rough);
    tree.shorten(graph, &links, unit)?;
    if unit.scale != 1.0 {
        tree.distances.par_iter_mut().for_each(|distance| *distance = unit.number(*distance));
    }
    Ok(tree)
}

/// The shortest paths over the links along which `rough` rises, which are nearly all and make no cycle. Each thread
/// goes back from its nodes to ones that are known. Two that meet find the same values.
fn over_rising_links(links: &[Link], source: u32, rough: &[f32]) -> Tree {
    let nodes = 0..rough.len() as u32;
    let no_indices = |none: u32| nodes.clone().into_par_iter().map(|_| AtomicU32::new(none)).collect::<Vec<_>>();
    // The links that arrive at a node are a chain: the last, and for each the one before.
    let (last, parents) = (no_indices(NO_LINK), no_indices(NO_PARENT));
    let chain = |(index, link): (usize, &Link)| match rough[link.from as usize] < rough[link.to as usize] {
        true => last[link.to as usize].swap(index as u32, Relaxed),
        false => NO_LINK,
    };
    let before: Vec<_> = links.par_iter().enumerate().map(chain).collect();

    let start = |node: u32| AtomicU64::new(if node == source { 0f64.to_bits() } else { UNKNOWN });
    let distances: Vec<_> = nodes.clone().into_par_iter().map(start).collect();
    nodes.into_par_iter().for_each_init(Vec::new, |waiting, first| {
        waiting.push(first);
        while let Some(&node) = waiting.last() {
            if distances[node as usize].load(Relaxed) != UNKNOWN {
                waiting.pop();
                continue;
            }
            let (depth, mut best, mut index) = (waiting.len(), (f64::INFINITY, 0), last[node as usize].load(Relaxed));
            while index != NO_LINK {
                let Link { from, length, .. } = links[index as usize];
                match distances[from as usize].load(Relaxed) {
                    UNKNOWN => waiting.push(from),
                    bits if (f64::from_bits(bits) + length, from) < best => {
                        best = (f64::from_bits(bits) + length, from)
                    }
                    _ => {}
                }
                index = before[index as usize];
            }
            if waiting.len() == depth {
                parents[node as usize].store(if best.0.is_finite() { best.1 } else { NO_PARENT }, Relaxed);
                distances[node as usize].store(best.0.to_bits(), Relaxed);
            }
        }
    });
    Tree {
        distances: distances.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect(),
        parents: parents.into_iter().map(AtomicU32::into_inner).collect(),
    }
}
