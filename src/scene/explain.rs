//! An account of how the engine would run a scene: its sets, and each job's plan and dispatches.

use std::ops::ControlFlow;

use bevy_ecs::prelude::*;

use super::compute::spawn;
use super::document::Document;
use super::load::Loaded;
use super::loader::Loader;
use crate::gpu::block_on;
use crate::schedule::{EngineSchedule, EngineSet, Planned, Step};
use crate::{Engine, Result};

pub(super) fn explain(scene: &Document, engine: &mut Engine) -> Result<String> {
    let loaded = block_on(Loaded::with(scene, &mut Loader::on(engine), &mut |_| {}))?;
    let plans = first_plans(&loaded, engine)?;
    // With no job, the device may not be open yet.
    while engine.gpu().is_none() && engine.advance() {}

    let mut lines = Vec::new();
    lines.extend(engine.gpu().map(|gpu| format!("adapter: {} ({})\n", gpu.info().name, gpu.info().backend)));
    lines.push("sets and their systems, in the order of a frame".to_owned());
    lines.extend(sets(engine.world()));
    lines.push(String::new());
    for ((name, _), graph) in scene.graphs.iter().zip(&loaded.graphs) {
        lines.push(format!("graph {name}: {} nodes, {} edges", graph.node_count(), graph.edge_count()));
    }
    for ((name, _), array) in scene.arrays.iter().zip(&loaded.arrays) {
        lines.push(format!("array {name}: {} x {}", array.rows(), array.columns()));
    }
    for (job, plan) in loaded.scene.jobs.iter().zip(plans) {
        let graph = job.graph.map(|graph| format!(" on {}", scene.graphs[graph].0)).unwrap_or_default();
        lines.push(format!("\njob {}: {}{graph}", job.name, job.spec));
        lines.extend(job.inputs.iter().map(|(name, input)| format!("  input {name}: {}", scene.name_of(*input))));
        lines.extend(plan.unwrap_or_default());
    }
    lines.extend(scene.outputs.iter().map(|output| format!("\noutput {}", scene.print_output(output))));
    Ok(lines.join("\n"))
}

/// The description of each job's first plan. Only the jobs that feed others take a step.
fn first_plans(loaded: &Loaded, engine: &mut Engine) -> Result<Vec<Option<Vec<String>>>> {
    let (mut set, jobs) =
        spawn(loaded.work(), engine, |job| !loaded.scene.jobs.iter().any(|other| other.reads_job(job)));
    let mut plans = vec![None; jobs.len()];
    block_on(set.wait(|world| {
        for (plan, &job) in plans.iter_mut().zip(&jobs).filter(|(plan, _)| plan.is_none()) {
            *plan = describe(world.entity(job));
        }
        ControlFlow::Continue(())
    }))?;
    Ok(plans)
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
        sets.push((*set as usize, format!("  {:<8} {}", format!("{set:?}"), names.join(", "))));
    }
    sets.sort();
    sets.into_iter().map(|(_, line)| line).collect()
}
