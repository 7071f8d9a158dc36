//! Ending an iteration that has stopped changing.

use crate::Result;
use crate::gpu::{Buffer, Context, Dispatch, kernel};

/// Ends the plan after a step that has added at most `few` to `changes[0]`. `changes[1]` adds up all steps.
pub(crate) fn stop_when_stable(context: &Context, changes: &Buffer<u32>, few: u32) -> Result<Dispatch> {
    context
        .dispatch(&kernel!("ops/primitives/stop_when_stable").writes_control())
        .bind("changes", changes)
        .param("few", few)
        .groups(1)
}
