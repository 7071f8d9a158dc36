//! What a worker makes of a readback: the job's next phase, an amendment, or its output.

use crate::gpu::StagingRing;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::planned::CompiledPlan;
use crate::schedule::resources::replies::Decoded;
use crate::schedule::{Planned, Readback};
use crate::{Error, Result};

/// The work for the readback of `version`.
pub(super) fn decode(
    state: &BatchState,
    version: u64,
    readback: Readback,
    staging: StagingRing,
    is_profiled: bool,
) -> impl Fn() -> Result<Decoded> + use<> {
    let (plan, is_amended) = (state.planned.0.clone(), state.is_amended(version));
    move || {
        let CompiledPlan { algorithm, planner, work, phase, index, span, .. } = &*plan;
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
        let output = (!work.keeps_on_device).then(|| phase.output(&readback)).transpose()?;
        Ok(Decoded::Output { version, output })
    }
}
