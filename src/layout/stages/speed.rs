//! K4: with all forces known, holds the components in place and sets ForceAtlas2's global speed.

use bevy_ecs::prelude::*;

use super::balance;
use super::stage::{LayoutStage, OwnForce};
use super::summaries::Summaries;
use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::graph::ComponentLabels;
use crate::layout::laws::Integrator;
use crate::layout::models::Model;
use crate::layout::output::SpeedRecord;
use crate::schedule::Step;

const LONGEST_TRACE: usize = 1 << 14;

#[derive(Component, Clone)]
pub(crate) struct Speed {
    hold_components: Option<Recording>,
    /// Sums the swing, and sets the speed by it. This and `trace` are empty for a model with no speed.
    adapt: Recording,
    pub trace: Buffer<SpeedRecord>,
}

pub(crate) fn record_speed(mut jobs: Query<(&Speed, &Model, Has<OwnForce>, &mut Step)>) {
    for (speed, model, has_own_force, mut step) in &mut jobs {
        // The start holds components even if they will not be packed, unless an app's force may want to move them.
        if let Some(hold) = speed.hold_components.as_ref().filter(|_| model.settings.pack || !has_own_force) {
            step.append(&hold.clone().stage("balance"));
        }
        step.append(&LayoutStage::Speed.of(&speed.adapt));
    }
}

impl Speed {
    pub(super) fn new(summaries: &Summaries, components: Option<&ComponentLabels>) -> Result<Self> {
        let buffers = summaries.inputs.buffers;
        let hold_components = components.map(|components| balance::hold(buffers, components)).transpose()?;
        let Integrator::Swing { tolerance, .. } = summaries.inputs.model.laws.integrator else {
            return Ok(Self { hold_components, adapt: Recording::default(), trace: buffers.context.zeroed(0)? });
        };
        let swings = buffers.context.zeroed::<[f32; 2]>(summaries.groups)?;
        let trace = buffers.context.zeroed(LONGEST_TRACE)?;
        let sum = summaries.dispatch(kernel!("layout/stages/swing", "layout/lib/pins")).bind("swings", &swings);
        let adapt_speed = (summaries.dispatch(kernel!("layout/stages/speed")))
            .bind("swings", &swings)
            .bind("trace", &trace)
            .param("tolerance", tolerance)
            .param("trace_length", LONGEST_TRACE as u32);
        let adapt = Recording::from_iter([sum.groups(summaries.groups)?, adapt_speed.groups(1)?]);
        Ok(Self { hold_components, adapt, trace })
    }
}
