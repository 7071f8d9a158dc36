//! Numbering the nodes in the order of their integer ids.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;
use rayon::prelude::*;

use super::{GraphBuilder, Origin};
use crate::graph::{Ids, plain_integer};
use crate::memory::{ITEMS_PER_TASK, tabulate};

/// Puts the nodes in numeric order if every id is a plain integer, so that the order is the fast path's.
pub(super) fn number_in_order(builder: &mut GraphBuilder<impl Origin>) {
    let ids = builder.names.iter().map(|id| plain_integer(id.as_bytes()));
    if let Some(mut ranks) = ids.collect::<Option<Vec<u64>>>() {
        builder.numbered = Some(rank(&mut ranks));
        builder.edges.as_flattened_mut().par_iter_mut().for_each(|node| *node = ranks[*node as usize] as u32);
    }
}

/// What holds an integer id: `u32` if all fit, or else `u64`.
pub(super) trait IntegerId: Into<u64> + From<u32> + TryFrom<u64> + Pod + Ord + Send + Sync {}
impl IntegerId for u32 {}
impl IntegerId for u64 {}

/// Makes nodes of the ids, and edges of the pairs.
pub(super) fn set_edges<T: IntegerId>(builder: &mut GraphBuilder<impl Origin>, mut pairs: Vec<[T; 2]>) {
    builder.numbered = Some(rank(pairs.as_flattened_mut()));
    builder.edges = match size_of::<T>() == size_of::<u32>() {
        true => bytemuck::cast_vec(pairs),
        false => tabulate(pairs.len(), |edge| pairs[edge].map(|node| Into::<u64>::into(node) as u32)),
    };
}

/// As [`set_edges`] for ids that are not all plain, such as hashes. They are numbered as they come, as text would be.
pub(super) fn set_named_edges(
    builder: &mut GraphBuilder<impl Origin>,
    pairs: Vec<[u64; 2]>,
    name: impl Fn(u64) -> String,
) {
    set_edges(builder, pairs);
    let Some((ids, count)) = builder.numbered.take() else { return };
    let mut nodes = vec![u32::MAX; count];
    for end in builder.edges.as_flattened_mut() {
        let node = &mut nodes[*end as usize];
        if *node == u32::MAX {
            *node = builder.names.intern(&name(ids.get(*end).parse().unwrap_or_default()));
        }
        *end = *node;
    }
}

/// Replaces each id by its rank among the distinct ids, and returns those with their count.
fn rank<T: IntegerId>(ends: &mut [T]) -> (Ids, usize) {
    let words = ends
        .par_chunks(ITEMS_PER_TASK)
        .filter_map(|ends| ends.iter().copied().max())
        .max()
        .map_or(0, |largest| largest.into() / 64 + 1);
    // A bit for every id up to the largest is fastest, as long as that is no more memory than the edges take.
    let ids: Vec<u64> = if words <= ends.len() as u64 / 4 {
        let seen: Vec<AtomicU64> = (0..words).map(|_| AtomicU64::new(0)).collect();
        let locate = |id: T| ((id.into() / 64) as usize, 1u64 << (id.into() % 64));
        ends.par_iter().map(|&id| locate(id)).for_each(|(word, bit)| {
            if seen[word].load(Ordering::Relaxed) & bit == 0 {
                seen[word].fetch_or(bit, Ordering::Relaxed);
            }
        });
        let mut ids = Vec::new();
        let index = |(word, bits): (u64, AtomicU64)| {
            let (bits, before) = (bits.into_inner(), ids.len() as u32);
            ids.extend((0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| word * 64 + bit));
            (bits, before)
        };
        let ranks: Vec<(u64, u32)> = (0..).zip(seen).map(index).collect();
        ends.par_iter_mut().for_each(|id| {
            let (word, bit) = locate(*id);
            *id = (ranks[word].1 + (ranks[word].0 & (bit - 1)).count_ones()).into();
        });
        ids
    } else {
        let mut ids = ends.to_vec();
        ids.par_sort_unstable();
        ids.dedup();
        ends.par_iter_mut().for_each(|id| *id = (ids.partition_point(|known| known < id) as u32).into());
        ids.iter().map(|&id| id.into()).collect()
    };
    let count = ids.len();
    match ids[..] {
        [first, .., last] if last - first == count as u64 - 1 => (Ids::Counted { first }, count),
        _ => (Ids::Sorted(ids), count),
    }
}
