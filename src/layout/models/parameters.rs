//! A model's numbers as kernels take them. Every stage can declare these by name, and they follow the options while a
//! plan runs.

use super::model::{Model, Totals};
use super::settings::Settings;
use crate::gpu::Binder;
use crate::layout::laws::{Integrator, Laws};
use crate::schedule::Algorithm;

/// A small change gets so little of a warm start's heat that the picture does not shake.
pub(crate) const LEAST_HEAT: f32 = 0.05;

/// The options of a model.
pub(crate) trait LayoutOptions: Algorithm + PartialEq {
    /// All of the model but what it has for each node and edge. It runs inside a frame whenever an option is adjusted.
    fn forces(&self, totals: Totals) -> (Settings, Laws);
}

impl Model {
    pub(crate) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let Laws { pull, push, gravity, hub_damping, overlap, integrator, unit, floor, .. } = &self.laws;
        let spacing = self.spacing();
        let tension = if self.has_springs() { 1.0 } else { pull.law.at(spacing.into()) as f32 / spacing };
        // For each unit of mass, and with one more edge for each node.
        let edges = ((2.0 * self.total_strength + self.masses.len() as f64) / self.total_mass.max(1e-9)) as f32;
        let cooling_steps = matches!(integrator, Integrator::LinearCooling).then(|| self.settings.steps().count());
        let binder = integrator.bind(hub_damping.bind(gravity.bind(push.bind(pull.law.bind(binder)))));
        let binder = self.laws.stress.into_iter().fold(binder, |binder, stress| stress.bind(binder));
        let binder = if overlap.is_none() { binder.param("least_cell", *floor) } else { binder };
        let tolerance = if let Integrator::Swing { tolerance, .. } = *integrator { tolerance } else { 0.0 };
        (binder.param("tolerance", tolerance).param("pull_strength", pull.strength))
            .param("edge_stiffness", edges * pull.strength * tension)
            .param("spacing", spacing)
            .param("start_side", self.side_of_points())
            .param("unit", *unit)
            .param("floor", *floor)
            .param("floor_squared", floor * floor)
            .param("cooling_steps", cooling_steps.unwrap_or(0))
            .param("seed", self.settings.short_seed())
    }

    /// The share of a warm start's heat that a layout of `old` needs to follow this model, if that share of its graph
    /// has `changed` too.
    pub(crate) fn heat_after(&self, old: &Self, changed: f32) -> f32 {
        (changed + (self.side_of_points() / old.side_of_points()).ln().abs()).clamp(LEAST_HEAT, 1.0)
    }
}
