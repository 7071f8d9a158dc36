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
    record(context, rows, kernel(reduction, snippet, false), results)
}

/// As [`segmented_reduce`], but combines each row's result with what `results` holds.
pub fn segmented_accumulate<T: Element>(
    context: &Context,
    rows: &SparseRows,
    reduction: Reduction,
    snippet: &Snippet<T>,
    results: &Buffer<T>,
) -> Result<Recording> {
    record(context, rows, kernel(reduction, snippet, true), results)
}

/// It holds the caller's code, so it keeps all run-time checks.
fn kernel<T: Element>(reduction: Reduction, snippet: &Snippet<T>, accumulate: bool) -> Kernel {
    let kernel =
        Kernel::new("ops/sparse/segmented_reduce", shader!("ops/sparse/segmented_reduce")).with(snippet.function());
    reduction.specialize::<T>(kernel).constant("ACCUMULATE", accumulate)
}

fn record<T: Element>(context: &Context, rows: &SparseRows, kernel: Kernel, results: &Buffer<T>) -> Result<Recording> {
    require_len("results", results, rows.row_count())?;
    rows.dispatch_reduction(context, kernel, |binder, _| Ok(binder.bind("results", results)))
}
