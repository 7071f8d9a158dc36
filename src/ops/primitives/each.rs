//! Kernels that call a functor for every index, in no order, and the end of an iteration of them.

use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, kernel, shader};

/// Calls the `each(index)` of `kernel` for `0..count`. `bind` adds the kernel's own buffers.
pub(crate) fn for_each<'a>(
    context: &'a Context,
    kernel: Kernel,
    count: usize,
    bind: impl FnOnce(Binder<'a>) -> Binder<'a>,
) -> Result<Dispatch> {
    bind(context.dispatch(&kernel.with(shader!("ops/primitives/each")))).param("count", count as u32).threads(count)
}

/// Sets `gathered[i]` to `table[indices[i]]`.
pub(crate) fn gather(
    context: &Context,
    table: &Buffer<u32>,
    indices: &Buffer<u32>,
    gathered: &Buffer<u32>,
) -> Result<Dispatch> {
    for_each(context, kernel!("ops/primitives/gather"), indices.len(), |binder| {
        binder.bind("table", table).bind("indices", indices).bind("gathered", gathered)
    })
}

/// Ends the plan after a step that has added at most `few` to `changes[0]`. `changes[1]` adds up all steps.
pub(crate) fn stop_when_stable(context: &Context, changes: &Buffer<u32>, few: u32) -> Result<Dispatch> {
    context
        .dispatch(&kernel!("ops/primitives/stop_when_stable").writes_control())
        .bind("changes", changes)
        .param("few", few)
        .groups(1)
}
