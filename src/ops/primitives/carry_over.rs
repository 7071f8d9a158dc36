//! Values that follow their nodes or edges into another version of a graph.

use bytemuck::Pod;

use super::each::for_each;
use super::element::require_len;
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::graph::{IndexMap, check_count};

/// Copies each item that `map` keeps from its place in `old` to its place in `new`, and leaves the added items as
/// they are. An item is `words_per_item` times 4 bytes, and the buffers must differ.
pub fn carry_over<T: Pod>(
    context: &Context,
    map: &IndexMap,
    old: &Buffer<T>,
    new: &Buffer<T>,
    words_per_item: usize,
) -> Result<Recording> {
    let (old, new, words) = (old.cast::<u32>(), new.cast::<u32>(), map.new_count().saturating_mul(words_per_item));
    require_len("old", &old, map.old_count().saturating_mul(words_per_item))?;
    require_len("new", &new, words)?;
    check_count("the number of words to carry over", words as u64)?;
    if map.runs().is_empty() || words == 0 {
        return Ok(Recording::default());
    }
    let runs: Vec<[u32; 3]> = map.runs().iter().map(|run| [run.new, run.old, run.len]).collect();
    let runs = context.upload(&runs)?;
    let copy = for_each(context, kernel!("ops/primitives/carry_over"), words, |binder| {
        (binder.bind("runs", &runs).bind("source", &old).bind("destination", &new))
            .param("run_count", runs.len() as u32)
            .param("words_per_item", words_per_item as u32)
    })?;
    Ok(copy.into())
}
