//! The panel that changes the model and its options. Its rows come from the same fields as the flags.

use bevy::prelude::*;
use heck::ToKebabCase;

use super::overlay::Row;
use super::state::Notice;
use crate::options::Field;
use crate::render::Kinds;
use crate::scene::live::Runs;
use crate::scene::{Registry, Run};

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
    pub(super) fn rows(&self, run: &Run) -> Vec<Row> {
        let options = fields(run).map(|field| {
            let value = match value(run, field) {
                none if none == "None" => "auto".into(),
                variant if variant.starts_with(char::is_uppercase) => variant.to_kebab_case(),
                other => other,
            };
            Row::new(field.name.replace('_', " "), value)
        });
        let rows = [Row::new("model", run.kind.label)].into_iter().chain(options).enumerate();
        rows.map(|(index, row)| row.marked(index == self.row)).chain([Row::line("↑ ↓ choose, ← → change")]).collect()
    }

    pub(super) fn press(&mut self, step: IVec2, run: &Run, job: Entity, commands: &mut Commands) {
        self.row = cycle(self.row, step.y, 1 + fields(run).count());
        let row = self.row;
        if step.x != 0 {
            commands.queue(move |world: &mut World| {
                let Some(Runs(run)) = world.get(job) else { return };
                match changed(run, row, step.x, &world.resource::<Kinds>().0) {
                    Ok(run) => run.apply(&mut world.entity_mut(job)),
                    Err(error) => world.resource_mut::<Notice>().tell(error.to_string()),
                }
            });
        }
    }
}

fn cycle(at: usize, step: i32, count: usize) -> usize {
    (at as i32 + step).rem_euclid(count.max(1) as i32) as usize
}

fn fields(run: &Run) -> impl Iterator<Item = &'static Field> {
    let all = run.kind.flags.map_or(&[][..], |flags| flags.fields);
    all.iter().filter(|field| !LEFT_OUT.contains(&field.name) && field.type_name != "String")
}

/// In RON.
fn value(run: &Run, field: &Field) -> String {
    let default =
        || (run.kind.flags?.defaults)().into_iter().find(|(name, _)| name == field.name).map(|(_, text)| text);
    run.field(field.name).map(String::from).or_else(default).unwrap_or_default()
}

fn changed(run: &Run, row: usize, step: i32, registry: &Registry) -> crate::Result<Run> {
    let (kind, edit) = match row.checked_sub(1).and_then(|row| fields(run).nth(row)) {
        Some(field) => (&run.kind, Some((field.name, stepped(run, field, step)))),
        None => {
            let models: Vec<_> = registry.kinds().filter(|kind| kind.is_layout).collect();
            let now = models.iter().position(|kind| kind.name == run.kind.name).unwrap_or(0);
            (models[cycle(now, step, models.len())], None)
        }
    };
    let is_kept = |name| kind.name == run.kind.name || LEFT_OUT.contains(&name) || name == "dim";
    let names = kind.flags.iter().flat_map(|flags| flags.fields).map(|field| field.name);
    let kept = names.filter(|&name| is_kept(name) && edit.as_ref().is_none_or(|edit| edit.0 != name));
    let kept: Vec<_> = kept.filter_map(|name| Some((name, run.field(name)?.to_owned()))).collect();
    Run::new(kind, &kept.into_iter().chain(edit).collect::<Vec<_>>())
}

fn stepped(run: &Run, field: &Field, step: i32) -> String {
    let now = value(run, field);
    let choices = match (field.name, field.type_name) {
        ("dim", _) => vec!["2".into(), "3".into()],
        (_, "bool") => vec!["false".into(), "true".into()],
        (_, "f32") => return format!("{:?}", next_number(now.parse().ok(), step) as f32),
        _ => run.kind.flags.map(|flags| (flags.choices)(Some(field.name))).unwrap_or_default(),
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
