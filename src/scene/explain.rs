//! An account of how the engine would run a scene: its sets, and each job's plan and dispatches.

use bevy_ecs::prelude::*;

use super::run::{Loaded, Spawned};
use super::{Input, Scene};
use crate::schedule::{EngineSchedule, EngineSet, Paused, Planned, Status, Step};
use crate::{Engine, Result};

impl Scene {
    /// Plans the jobs and describes the schedule's sets and systems, what each job chose, and the dispatches of its
    /// step. Only jobs that feed others are run, and nothing is written. The text is for people, and may change.
    pub fn explain(&self, engine: &mut Engine) -> Result<String> {
        let loaded = self.load_inputs(&mut |_| {})?;
        let mut spawned = loaded.spawn(engine);
        let plans = loaded.plans(&mut spawned)?;

        let mut lines = Vec::new();
        lines
            .extend(spawned.engine.gpu().map(|gpu| format!("adapter: {} ({})\n", gpu.info().name, gpu.info().backend)));
        lines.push("sets and their systems, in the order of a frame".to_owned());
        lines.extend(sets(spawned.engine.world()));
        lines.push(String::new());
        for ((name, _), graph) in self.graphs.iter().zip(&loaded.graphs) {
            lines.push(format!("graph {name}: {} nodes, {} edges", graph.node_count(), graph.edge_count()));
        }
        for ((name, _), array) in self.arrays.iter().zip(&loaded.arrays) {
            lines.push(format!("array {name}: {} x {}", array.rows(), array.columns()));
        }
        for (job, plan) in loaded.scene.jobs.iter().zip(plans) {
            let graph = job.graph.map(|graph| format!(" on {}", self.graphs[graph].0)).unwrap_or_default();
            lines.push(format!("\njob {}: {}{graph}", job.name, job.print_run()));
            lines.extend(job.inputs.iter().map(|(name, input)| format!("  input {name}: {}", self.name_of(*input))));
            lines.extend(plan);
        }
        lines.extend(self.outputs.iter().map(|output| format!("\noutput {}", output.print(self))));
        Ok(lines.join("\n"))
    }
}

impl Loaded {
    /// The description of each job's first plan.
    fn plans(&self, spawned: &mut Spawned) -> Result<Vec<Vec<String>>> {
        let inputs: Vec<_> = self.scene.jobs.iter().flat_map(|job| &job.inputs).map(|(_, input)| *input).collect();
        for (_, &entity) in spawned.jobs.iter().enumerate().filter(|(job, _)| !inputs.contains(&Input::Job(*job))) {
            spawned.engine.world_mut().entity_mut(entity).insert(Paused::now());
        }
        let mut plans = vec![None; spawned.jobs.len()];
        loop {
            let is_busy = spawned.engine.advance();
            let mut at_rest = true;
            for (job, plan) in plans.iter_mut().enumerate() {
                at_rest &= matches!(self.status(spawned, job, is_busy)?, Status::Paused | Status::Finished(_));
                *plan = plan.take().or_else(|| describe(spawned.engine.world().entity(spawned.jobs[job])));
            }
            if at_rest && (!is_busy || spawned.engine.gpu().is_some()) {
                return Ok(plans.into_iter().map(Option::unwrap_or_default).collect());
            }
        }
    }
}

fn describe(job: EntityRef) -> Option<Vec<String>> {
    let (planned, step) = (job.get::<Planned>().filter(|planned| !planned.is_preparatory())?, job.get::<Step>()?);
    let mut lines: Vec<_> = planned.notes().iter().map(|(topic, choice)| format!("  {topic}: {choice}")).collect();
    lines.push(format!("  dispatches in a step: {}", step.len()));
    for entry in step.entries() {
        let (name, groups) = (entry.dispatch.name(), entry.dispatch.groups());
        let stage = if entry.stage() == name { "" } else { entry.stage() };
        let groups = groups.map_or("indirect".to_owned(), |groups| format!("{groups} workgroups"));
        let when = if entry.is_occasional() { ", in some iterations" } else { "" };
        lines.push(format!("    {stage:<3} {name:<32} {groups}{when}"));
    }
    Some(lines)
}

/// Read from the schedule itself, so an app's own systems show too.
fn sets(world: &World) -> Vec<String> {
    let Some(schedule) = world.resource::<Schedules>().get(EngineSchedule) else { return Vec::new() };
    let systems = || schedule.systems().into_iter().flatten();
    let mut sets = Vec::new();
    for (_, set, _) in schedule.graph().system_sets.iter() {
        let Some(set) = (set as &dyn std::any::Any).downcast_ref::<EngineSet>() else { continue };
        let Ok(members) = schedule.graph().systems_in_set(set.intern()) else { continue };
        let names = systems().filter(|(key, _)| members.contains(key)).map(|(_, system)| system.name());
        let names: Vec<_> = names.map(|name| name.shortname().to_string()).collect();
        let place = systems().position(|(key, _)| members.contains(&key));
        sets.push((place, format!("  {:<8} {}", format!("{set:?}"), names.join(", "))));
    }
    sets.sort();
    sets.into_iter().map(|(_, line)| line).collect()
}
