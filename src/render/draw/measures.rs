//! Finds the measures that an appearance names, and spawns those that no job gives.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::resources::Styling;
use crate::Graph;
use crate::render::components::JobRegistry;
use crate::scene::input_column;
use crate::scene::measures::Measure;
use crate::schedule::{Checkpoint, Failed, OnGraph, Status};

const OPTIONS: [&str; 2] = ["color", "size"];

/// What the name in an option stands for.
pub(super) enum Lookup {
    /// Nothing, or a column of the graph.
    Plain,
    /// It has had a result since `tick`, of whichever graph.
    Ready { measure: Measure, tick: Tick, is_final: bool },
    /// It has yet to give its first result.
    Pending,
    /// The default takes its place. Any fault has been reported.
    Broken,
}

/// For `color` and `size`, which have these names, where `graph` is to be styled.
pub(super) fn look_up(world: &mut World, layout: Entity, names: [Option<&str>; 2], graph: &Graph) -> [Lookup; 2] {
    for (option, name) in names.into_iter().enumerate() {
        drop_stale_measure(world, layout, option, name);
    }
    [0, 1].map(|option| look_up_one(world, layout, option, names[option], graph).unwrap_or(Lookup::Broken))
}

fn drop_stale_measure(world: &mut World, entity: Entity, option: usize, name: Option<&str>) -> Option<()> {
    let graph = world.get::<OnGraph>(entity)?.0;
    let is_stale = |(old, job): &(String, Option<Entity>)| {
        Some(old.as_str()) != name || job.is_some_and(|job| world.get(job) != Some(&OnGraph(graph)))
    };
    if world.get::<Styling>(entity)?.implied[option].as_ref().is_some_and(is_stale)
        && let Some((_, Some(job))) = world.get_mut::<Styling>(entity)?.implied[option].take()
    {
        world.try_despawn(job).ok();
    }
    Some(())
}

fn look_up_one(world: &mut World, entity: Entity, option: usize, name: Option<&str>, of: &Graph) -> Option<Lookup> {
    let graph = world.get::<OnGraph>(entity)?.0;
    let Some(name) = name else { return Some(Lookup::Plain) };
    match Measure::find(&world.resource::<JobRegistry>().0, world, graph, name) {
        Some(measure) => {
            let job = world.entity(measure.job);
            let is_final = !matches!(job.get()?, Status::Waiting | Status::Running);
            Some(match job.get_ref::<Checkpoint>() {
                Some(last) => Lookup::Ready { measure, tick: last.last_changed(), is_final },
                None if is_final => Lookup::Broken,
                None => Lookup::Pending,
            })
        }
        None if of.column(input_column(name).unwrap_or(name)).is_some() => Some(Lookup::Plain),
        // Its columns may come with its first nodes.
        None if of.node_count() == 0 => Some(Lookup::Broken),
        None if world.get::<Styling>(entity)?.implied[option].is_some() => Some(Lookup::Broken),
        None => {
            let registry = world.resource::<JobRegistry>().0.clone();
            let mut job = world.spawn(ChildOf(entity));
            let outcome = Measure::imply(&registry, OPTIONS[option], name, (graph, of), &mut job);
            let job = job.id();
            world.get_mut::<Styling>(entity)?.implied[option] = Some((name.to_owned(), outcome.is_ok().then_some(job)));
            let Err(error) = outcome else { return Some(Lookup::Pending) };
            world.despawn(job);
            world.trigger(Failed { entity, error });
            Some(Lookup::Broken)
        }
    }
}
