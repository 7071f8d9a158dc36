//! The panel that changes the model and its options. Its rows come from the catalogue, as the flags do.

use bevy::prelude::*;
use heck::ToKebabCase;

use super::panel::Row;
use super::state::Notice;
use crate::OptionValue;
use crate::catalog::{JobSpec, OptionInfo, OptionType, Registry};
use crate::render::JobRegistry;
use crate::scene::live::{CurrentSpec, apply_spec};

/// These are about how a run begins and ends, and not about the forces.
const LEFT_OUT: [&str; 6] = ["start", "iterations", "max_iterations", "seed", "deterministic", "pack"];
/// A number steps through these, times any power of ten.
const STEPS: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 7.0];

#[derive(Resource, Default)]
pub(super) struct Tuning {
    /// The model's row is the first.
    row: usize,
}

impl Tuning {
    pub(super) fn rows(&self, spec: &JobSpec) -> Vec<Row> {
        let options = tunable(spec).map(|option| {
            let value = match spec.get(option.name) {
                None | Some(OptionValue::None) => "auto".into(),
                Some(OptionValue::Choice(variant)) => variant.to_kebab_case(),
                Some(value) => value.to_string(),
            };
            Row::new(option.name.replace('_', " "), value)
        });
        let rows = [Row::new("model", spec.kind.label)].into_iter().chain(options).enumerate();
        rows.map(|(index, row)| row.marked(index == self.row)).chain([Row::line("↑ ↓ choose, ← → change")]).collect()
    }

    pub(super) fn press(&mut self, step: IVec2, spec: &JobSpec, job: Entity, commands: &mut Commands) {
        self.row = cycle(self.row, step.y, 1 + tunable(spec).count());
        let row = self.row;
        if step.x != 0 {
            commands.queue(move |world: &mut World| {
                let Some(CurrentSpec(spec)) = world.get(job) else { return };
                match changed(spec, row, step.x, &world.resource::<JobRegistry>().0) {
                    Ok(spec) => apply_spec(&spec, &mut world.entity_mut(job)),
                    Err(error) => world.resource_mut::<Notice>().tell(error.to_string()),
                }
            });
        }
    }
}

fn cycle(at: usize, step: i32, count: usize) -> usize {
    (at as i32 + step).rem_euclid(count.max(1) as i32) as usize
}

fn tunable(spec: &JobSpec) -> impl Iterator<Item = &OptionInfo> {
    spec.kind.options.iter().filter(|option| !LEFT_OUT.contains(&option.name) && option.value_type != OptionType::Text)
}

fn changed(spec: &JobSpec, row: usize, step: i32, registry: &Registry) -> crate::Result<JobSpec> {
    let (kind, edit) = match row.checked_sub(1).and_then(|row| tunable(spec).nth(row)) {
        Some(option) => (&spec.kind, spec.get(option.name).map(|now| (option.name, stepped(option, now, step)))),
        None => {
            let models: Vec<_> = registry.kinds().filter(|kind| kind.is_layout).collect();
            let now = models.iter().position(|kind| kind.name == spec.kind.name).unwrap_or(0);
            (models[cycle(now, step, models.len())], None)
        }
    };
    let is_kept = |name: &str| kind.name == spec.kind.name || LEFT_OUT.contains(&name) || name == "dim";
    let kept = spec.settings().filter(|&(name, _)| is_kept(name) && kind.options.iter().any(|it| it.name == name));
    JobSpec::new(kind, &kept.chain(edit).collect::<Vec<_>>())
}

fn stepped(option: &OptionInfo, now: OptionValue, step: i32) -> OptionValue {
    let choices: Vec<OptionValue> = match option.value_type {
        _ if option.name == "dim" => vec![2.into(), 3.into()],
        OptionType::Bool => vec![false.into(), true.into()],
        OptionType::Choice(variants) => variants.iter().copied().map(OptionValue::Choice).collect(),
        OptionType::Number => {
            return next_number(if let OptionValue::Number(now) = now { Some(now) } else { None }, step).into();
        }
        _ => Vec::new(),
    };
    let at = choices.iter().position(|choice| *choice == now).unwrap_or(0);
    choices.get(cycle(at, step, choices.len())).cloned().unwrap_or(now)
}

/// The next round number above or below, from 0 through 0.001 up. An option that had none gets 1.
fn next_number(now: Option<f64>, step: i32) -> f64 {
    let mut ladder = (-3..9).flat_map(|power| STEPS.map(|factor| factor * 10f64.powi(power)));
    match now {
        None => 1.0,
        Some(now) if step > 0 => ladder.find(|&rung| rung > now * 1.001).unwrap_or(now),
        Some(now) => ladder.rfind(|&rung| rung < now * 0.999).unwrap_or(0.0),
    }
}
