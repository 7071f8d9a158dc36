//! K4: with all forces known, sets ForceAtlas2's global speed.

use bevy_ecs::prelude::*;

use super::stage::LayoutStage;
use super::summaries::Summaries;
use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::layout::laws::Integrator;
use crate::layout::output::SpeedRecord;
use crate::schedule::Step;

const LONGEST_TRACE: usize = 1 << 14;

#[derive(Component, Clone)]
pub(crate) struct Speed {
    /// Sums the swing, and sets the speed by it. This and `trace` are empty for a model with no speed.
    adapt: Recording,
    pub trace: Buffer<SpeedRecord>,
}

pub(crate) fn record_speed(mut jobs: Query<(&Speed, &mut Step)>) {
    for (speed, mut step) in &mut jobs {
        LayoutStage::Speed.record(&speed.adapt, &mut step);
    }
}

impl Speed {
    pub(super) fn new(summaries: &Summaries) -> Result<Self> {
        let buffers = summaries.inputs.buffers;
        if !matches!(summaries.inputs.model.laws.integrator, Integrator::Swing { .. }) {
            return Ok(Self { adapt: Recording::default(), trace: buffers.context.zeroed(0)? });
        }
        let swings = buffers.context.zeroed::<[f32; 2]>(summaries.groups)?;
        let trace = buffers.context.zeroed(LONGEST_TRACE)?;
        let sum = summaries.dispatch(kernel!("layout/stages/swing", "layout/lib/pins")).bind("swings", &swings);
        let adapt_speed = (summaries.dispatch(kernel!("layout/stages/speed")))
            .bind("swings", &swings)
            .bind("trace", &trace)
            .param("trace_length", LONGEST_TRACE as u32);
        let adapt = Recording::from_iter([sum.groups(summaries.groups)?, adapt_speed.groups(1)?]);
        Ok(Self { adapt, trace })
    }
}
