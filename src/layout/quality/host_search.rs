//! The searches from all sources, on the host and in f64.

use rayon::prelude::*;

use super::component::{PlacedComponent, Sums};

/// The searches that run together, one in each bit of a word.
const BATCH: usize = 64;
/// In a deeper graph, searches seldom reach a node in the same round, and would only crowd the cache.
const DEEPEST_SHARED: u32 = 30;

pub(super) fn sums(component: &PlacedComponent) -> Sums {
    let batches = component.sources.par_chunks(if component.depth > DEEPEST_SHARED { 1 } else { BATCH });
    batches.map(|sources| search(component, sources)).collect::<Vec<_>>().into_iter().sum()
}

/// Searches from all `sources` at once.
fn search(component: &PlacedComponent, sources: &[u32]) -> Sums {
    let (mut seen, mut fresh) = (vec![0u64; component.points.len()], vec![0u64; component.points.len()]);
    let mut frontier: Vec<(u32, u64)> = (0..).zip(sources).map(|(bit, &source)| (source, 1 << bit)).collect();
    frontier.iter().for_each(|&(source, bit)| seen[source as usize] = bit);
    let (mut sums, mut hops) = (Sums::default(), 0.0);
    while !frontier.is_empty() {
        hops += 1.0;
        let mut found = Vec::new();
        for (node, searches) in frontier {
            for &other in component.row(node) {
                let new = searches & !seen[other as usize];
                if new != 0 {
                    found.extend((fresh[other as usize] == 0).then_some(other));
                    seen[other as usize] |= new;
                    fresh[other as usize] |= new;
                }
            }
        }
        frontier = found.into_iter().map(|node| (node, std::mem::take(&mut fresh[node as usize]))).collect();
        for &(node, mut searches) in &frontier {
            while searches != 0 {
                let distance = component.distance(sources[searches.trailing_zeros() as usize], node);
                searches &= searches - 1;
                sums.distances += distance;
                sums.ratios += distance / hops;
                sums.squared_ratios += (distance / hops).powi(2);
            }
        }
    }
    sums
}
