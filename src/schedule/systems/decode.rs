//! What a worker makes of a readback: the job's next phase, an amendment, or its output.

use crate::gpu::StagingRing;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::planned::CompiledPlan;
use crate::schedule::resources::replies::Decoded;
use crate::schedule::{Planned, Readback};
use crate::{Error, Result};

/// The work for the readback of `version`.
pub(super) fn decode(
    planned: Planned,
    version: u64,
    is_amended: bool,
    readback: Readback,
    staging: StagingRing,
    is_profiled: bool,
) -> impl Fn() -> Result<Decoded> {
    let context = planned.context().clone();
    let decode = move || {
        let CompiledPlan { algorithm, planner, work, phase, index, span, .. } = &*planned.0;
        let phase = phase.as_ref().ok_or_else(|| Error::Disposed("the job's plan was released".into()))?;
        let has_ended = readback.stop.is_some();
        if has_ended && phase.has_next() {
            let span = Planned::span(&**algorithm, index + 1);
            if let Some(next) =
                tracing::info_span!(parent: &span, "plan").in_scope(|| phase.next(&readback, planner))?
            {
                let planned = Planned::compile(algorithm, planner, next, index + 1, span)?;
                return Ok(Decoded::NextPhase(Box::new(BatchState::new(planned, &staging, is_profiled)?)));
            }
        }
        let _span = tracing::info_span!(parent: span, "decode").entered();
        if has_ended
            && !is_amended
            && let Some(work) = phase.amend(&readback)?
        {
            planner.compile()?;
            return Ok(Decoded::Amendment { version, work });
        }
        let output = (!work.keeps_on_device).then(|| phase.output(&readback, planner)).transpose()?;
        Ok(Decoded::Output { version, output, planned: planned.clone() })
    };
    // A plan that has been replaced can allocate no more, which is no failure of its job.
    move || decode().or_else(|error| if context.check_wanted().is_ok() { Err(error) } else { Ok(Decoded::Unwanted) })
}
