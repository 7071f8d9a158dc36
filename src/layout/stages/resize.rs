//! Ahead of K1, in the start only: scales the layout to the size at which the largest component's pull and push
//! balance. Forces would take thousands of iterations over that. A layout that is to scale keeps its size.

use bevy_ecs::prelude::*;

use super::arcs::Arcs;
use super::attraction::attract;
use super::inputs::StageInputs;
use super::statistics::LayoutStats;
use super::stress::PivotStress;
use crate::Result;
use crate::gpu::{Dispatch, Recording, kernel};
use crate::layout::laws::{Growth, Linear, Pull};
use crate::layout::models::Model;
use crate::schedule::Step;

/// The workgroups that sum the virial. One workgroup can add up their sums at once.
const MOST_GROUPS: usize = 256;
/// Pull over push grows with at most the fourth power of the size, so a step by this power never overshoots.
const MEASURED_EXPONENT: f32 = 0.25;

#[derive(Component, Clone)]
pub(crate) struct Resize {
    /// Where the virial of the push is not known, sums that of the last iteration's whole force.
    sum_whole_virial: Recording,
    sum_virial: Recording,
    scale: Dispatch,
    /// It also centres the layout, and moves each node a little.
    scale_and_scatter: Dispatch,
    /// The balance shifts as the level takes shape. A size that is set by the length of the edges is set once.
    repeats: bool,
}

pub(crate) fn record_resize(mut jobs: Query<(&Resize, &LayoutStats, Option<&PivotStress>, &mut Step)>) {
    for (resize, stats, stress, mut step) in jobs.iter_mut().filter(|(resize, ..)| resize.repeats) {
        let mut work = resize.sum_whole_virial.clone();
        work.append(&resize.sum_virial);
        work.push(resize.scale.clone());
        work.push(stats.measure.clone());
        stress.iter().for_each(|stress| work.append(&stress.measure));
        let is_time = if resize.sum_whole_virial.is_empty() { is_time_to_resize } else { is_time_to_measure };
        step.append(&work.stage("resize").only_when(is_time));
    }
}

fn is_time_to_resize(iteration: u32) -> bool {
    matches!(iteration, 4 | 8 | 16) || iteration % 32 == 31
}

/// A measured push gives the size only roughly, and not before the nodes of a cluster have spread.
fn is_time_to_measure(iteration: u32) -> bool {
    iteration > 0 && iteration.is_multiple_of(8)
}

impl Resize {
    pub(in crate::layout) fn new(arcs: &Arcs) -> Result<Self> {
        let inputs @ StageInputs { buffers, model, level } = arcs.inputs;
        let (context, length) = (&buffers.context, model.laws.pull.rest_length());
        let measures = length.is_none() && !model.laws.push.law.has_constant_virial();
        // The mean square length of the edges is the virial of a linear pull.
        let pull = length.map_or_else(|| model.laws.pull.clone(), |_| Pull::new(Linear, model.laws.pull.strength));
        let groups = inputs.summing_groups().min(MOST_GROUPS);
        let (sums, whole_sums) = (context.zeroed::<[f32; 8]>(groups)?, context.zeroed::<[f32; 8]>(groups)?);
        let dispatch = |kernel| inputs.dispatch(&kernel).bind("sums", &sums).param("groups", groups as u32);

        let labels = level.components().map(|components| context.upload(&components.labels)).transpose()?;
        let virial = inputs.summing(kernel!("layout/stages/resize/virial"));
        let virial = virial.constant("IN_COMPONENTS", labels.is_some());
        let virial =
            |sums| dispatch(virial.clone()).bind_some("labels", labels.as_ref()).bind("sums", sums).groups(groups);
        let sum_whole_virial = measures.then(|| virial(&whole_sums)).into_iter().collect::<Result<_>>()?;
        let mut sum_virial = attract(arcs, &pull)?;
        sum_virial.push(virial(&sums)?);

        let to_scale = model.edges.are_to_scale();
        let per_edge_end = length.map_or(0.0, |length| pull.strength * length * length);
        let exponent = if measures { MEASURED_EXPONENT } else { 1.0 / (pull.exponent() + 1.0) };
        let scale = |scatter: f32| {
            dispatch(buffers.spatial(kernel!("layout/stages/resize/scale", "lib/workgroup_reduce", "lib/hash")))
                .bind("whole_sums", &whole_sums)
                .param("measures", measures)
                .param("exponent", if to_scale { 0.0 } else { exponent })
                .param("length_virial", per_edge_end * (model.total_strength / model.total_mass) as f32)
                .param("scatter", scatter)
                .threads(buffers.count)
        };
        // The nodes of one cluster start on one point. Among landmarks only twins do.
        let scatter = model.spacing() * if to_scale { 0.05 } else { 1.0 };
        Ok(Self {
            sum_whole_virial,
            sum_virial,
            scale: scale(0.0)?,
            scale_and_scatter: scale(scatter)?,
            repeats: length.is_none(),
        })
    }

    /// The work that gives a level its first size.
    pub(crate) fn setup(&self, model: &Model) -> Recording {
        let rough_rounds = if matches!(model.laws.pull.law.growth(), Growth::RoughPower(_)) { 3 } else { 0 };
        let mut work = Recording::default();
        for scale in std::iter::repeat_n(&self.scale, rough_rounds).chain([&self.scale_and_scatter]) {
            work.append(&self.sum_virial);
            work.push(scale.clone());
        }
        work
    }
}
