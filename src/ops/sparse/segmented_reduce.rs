//! One value for each row, from a value for each of its arcs.

use super::rows::SparseRows;
use super::snippet::Snippet;
use crate::Result;
use crate::gpu::{Buffer, Context, Kernel, Recording, shader};
use crate::ops::primitives::{Element, Reduction, require_len};

/// Sets `results[row]` to the reduction of `snippet` over the row's arcs, which for an empty row is the identity.
/// There is one dispatch for each window of arcs, and none if there are no rows.
pub fn segmented_reduce<T: Element>(
    context: &Context,
    rows: &SparseRows,
    reduction: Reduction,
    snippet: &Snippet<T>,
    results: &Buffer<T>,
) -> Result<Recording> {
    scaled_reduce(context, rows, reduction, snippet, None, false, results)
}

/// As [`segmented_reduce`], but combines each row's result with what `results` holds.
pub fn segmented_accumulate<T: Element>(
    context: &Context,
    rows: &SparseRows,
    reduction: Reduction,
    snippet: &Snippet<T>,
    results: &Buffer<T>,
) -> Result<Recording> {
    scaled_reduce(context, rows, reduction, snippet, None, true, results)
}

/// Either of them, with each arc's value multiplied by the factor of its far end.
pub(crate) fn scaled_reduce<T: Element>(
    context: &Context,
    rows: &SparseRows,
    reduction: Reduction,
    snippet: &Snippet<T>,
    factors: Option<&Buffer<T>>,
    accumulate: bool,
    results: &Buffer<T>,
) -> Result<Recording> {
    require_len("results", results, rows.row_count())?;
    // It holds the caller's code, so it keeps all run-time checks.
    let kernel =
        Kernel::new("ops/sparse/segmented_reduce", shader!("ops/sparse/segmented_reduce")).with(snippet.function());
    let kernel =
        reduction.specialize::<T>(kernel).constant("ACCUMULATE", accumulate).constant("SCALED", factors.is_some());
    rows.dispatch_reduction(context, kernel, |binder, _| {
        Ok(binder.bind("results", results).bind_some("factors", factors))
    })
}
