//! K5: the model's integrator turns each free node's force into a step.

use bevy_ecs::prelude::*;

use super::stage::LayoutStage::Move;
use super::summaries::Summaries;
use crate::Result;
use crate::gpu::Dispatch;
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Movement {
    move_and_sum: Dispatch,
}

pub(crate) fn record_move(mut jobs: Query<(&Movement, &mut Step)>) {
    for (movement, mut step) in &mut jobs {
        Move.record(&movement.move_and_sum, &mut step);
    }
}

impl Movement {
    pub(super) fn new(summaries: &Summaries) -> Result<Self> {
        Ok(Self { move_and_sum: summaries.move_and_sum(summaries.inputs.model.laws.integrator)? })
    }
}
