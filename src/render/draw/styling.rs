//! Keeps each drawn layout's [`DrawResources`] up to date with its appearance, its measures and its last output.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::change_detection::Tick;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::cameras::CameraPictures;
use super::resources::{DrawResources, StyleInputs, StyleKey, Styling, is_same_style};
use crate::layout::Layout;
use crate::picture::Picture;
use crate::render::appearance::Appearance;
use crate::render::components::JobRegistry;
use crate::render::device::render_gpu;
use crate::render::positions::{Positions, Source};
use crate::scene::input_column;
use crate::scene::measures::Measure;
use crate::schedule::external::{ExternalWork, Pending};
use crate::schedule::{Failed, OnGraph, Output, Planned, Status};
use crate::{Error, Graph};

/// The old picture stays this long for a measure, so that a graph that changes does not flicker through plain colours.
const MEASURE_WAIT: Duration = Duration::from_millis(500);
const OPTIONS: [&str; 2] = ["color", "size"];

/// What the name in an option stands for.
enum Lookup {
    /// Nothing, or a column of the graph.
    Plain,
    Ready(Measure, Tick),
    Pending,
    /// It has been reported, and the default takes its place.
    Broken,
}

pub(super) fn style_layouts(world: &mut World, layouts: &mut QueryState<Entity, (With<Styling>, With<Source>)>) {
    for entity in layouts.iter(world).collect::<Vec<_>>() {
        style_layout(world, entity);
    }
}

fn style_layout(world: &mut World, entity: Entity) -> Option<()> {
    let (positions, picture) =
        (world.get::<Source>(entity)?.positions.clone(), world.get::<Appearance>(entity)?.picture());
    if render_gpu(world).is_none_or(|gpu| !gpu.is_same(&positions.gpu)) {
        let reason = "a layout is drawn only on the renderer's device; give the engine no other";
        if is_unreported(&mut *world.get_mut(entity)?, picture) {
            world.trigger(Failed { entity, error: Error::UnsupportedDevice(reason.into()) });
        }
        return None;
    }
    if outlives_its_graph(world, entity, &positions, &picture) == Some(true) {
        world.get_mut::<Styling>(entity)?.waiting_since = None;
        return None;
    }
    let options = [(0, &picture.color), (1, &picture.size)];
    for (option, name) in options {
        drop_stale_measure(world, entity, option, name.as_deref());
    }
    let lookups = options
        .map(|(option, name)| look_up(world, entity, option, name.as_deref(), &positions).unwrap_or(Lookup::Broken));
    let output = world.get_entity(entity).ok()?.get_ref::<Output<Layout>>();
    let key = StyleKey {
        measures: lookups
            .each_ref()
            .map(|it| if let Lookup::Ready(it, tick) = it { Some((it.job, *tick)) } else { None }),
        output: output.as_ref().map(Ref::last_changed),
        size: world.get::<CameraPictures>(entity)?.largest_view?,
        positions,
        picture,
    };
    let layout = output.map(|output| output.positions.clone());

    let is_being_made = world.get::<Pending<DrawResources>>(entity).is_some();
    let mut styling = world.get_mut::<Styling>(entity)?;
    let is_pending = lookups.iter().any(|lookup| matches!(lookup, Lookup::Pending));
    styling.waiting_since = is_pending.then(|| styling.waiting_since.unwrap_or_else(Instant::now));
    let can_wait =
        styling.resources.is_some() && styling.waiting_since.is_some_and(|since| since.elapsed() < MEASURE_WAIT);
    if is_being_made || can_wait || styling.made_from.as_ref().is_some_and(|last| last.serves(&key)) {
        return None;
    }
    styling.made_from = Some(key.clone());

    let StyleKey { positions, picture, size, .. } = key;
    let mut inputs = StyleInputs { positions, picture, results: [None, None], layout, size };
    let names = [&mut inputs.picture.color, &mut inputs.picture.size];
    for ((lookup, name), result) in lookups.into_iter().zip(names).zip(&mut inputs.results) {
        match lookup {
            Lookup::Plain => {}
            Lookup::Ready(measure, _) => *result = measure.read(world).ok(),
            Lookup::Pending | Lookup::Broken => *name = None,
        }
    }
    let context = world.run_system_cached(|external: ExternalWork| external.context()).ok()?;
    let pending = Pending::spawn(world, move || DrawResources::new(context?, inputs));
    world.get_entity_mut(entity).ok()?.insert(pending);
    Some(())
}

/// The graph has been replaced, and its measures with it, so styling the old positions again would lose the colours.
fn outlives_its_graph(world: &World, entity: Entity, positions: &Arc<Positions>, picture: &Picture) -> Option<bool> {
    let last = world.get::<Styling>(entity)?.made_from.as_ref()?;
    let graph = world.get::<Graph>(world.get::<OnGraph>(entity)?.0)?;
    let is_unchanged = Arc::ptr_eq(&last.positions, positions) && is_same_style(&last.picture, picture);
    Some(is_unchanged && !graph.is_same(&positions.graph))
}

pub(super) fn receive_resources(
    mut layouts: Query<(Entity, &mut Pending<DrawResources>, &mut Styling)>,
    mut commands: Commands,
) {
    for (entity, mut pending, mut styling) in &mut layouts {
        let Some(made) = pending.take() else { continue };
        commands.entity(entity).try_remove::<Pending<DrawResources>>();
        let fault = made.map_or_else(Some, |made| styling.resources.insert(Arc::new(made)).fault.clone());
        if let Some((error, key)) = fault.zip(styling.made_from.clone())
            && is_unreported(&mut styling, key.picture)
        {
            commands.trigger(Failed { entity, error });
        }
    }
}

/// From now on, it counts as reported.
fn is_unreported(styling: &mut Styling, picture: Picture) -> bool {
    styling.reported.replace(picture.clone()).is_none_or(|last| !is_same_style(&last, &picture))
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

fn look_up(world: &mut World, entity: Entity, option: usize, name: Option<&str>, of: &Positions) -> Option<Lookup> {
    let graph = world.get::<OnGraph>(entity)?.0;
    let Some(name) = name else { return Some(Lookup::Plain) };
    match Measure::find(&world.resource::<JobRegistry>().0, world, graph, name) {
        Some(measure) => {
            let job = world.entity(measure.job);
            let status = job.get_ref::<Status>()?;
            // A measure does not see weights of the other kind.
            let is_this = |graph: &Graph| graph.is_same(&of.graph) || graph.is_same(&of.graph.without_weights());
            let is_on_this_graph = |planned: &Planned| planned.planner().graph().is_ok_and(is_this);
            Some(match *status {
                Status::Finished(_) if job.get().is_some_and(is_on_this_graph) => {
                    Lookup::Ready(measure, status.last_changed())
                }
                Status::Failed(_) => Lookup::Broken,
                _ => Lookup::Pending,
            })
        }
        None if of.graph.column(input_column(name).unwrap_or(name)).is_some() => Some(Lookup::Plain),
        None if world.get::<Styling>(entity)?.implied[option].is_some() => Some(Lookup::Broken),
        None => {
            let registry = world.resource::<JobRegistry>().0.clone();
            let mut job = world.spawn(ChildOf(entity));
            let outcome = Measure::imply(&registry, OPTIONS[option], name, (graph, &of.graph), &mut job);
            let job = job.id();
            world.get_mut::<Styling>(entity)?.implied[option] = Some((name.to_owned(), outcome.is_ok().then_some(job)));
            let Err(error) = outcome else { return Some(Lookup::Pending) };
            world.despawn(job);
            world.trigger(Failed { entity, error });
            Some(Lookup::Broken)
        }
    }
}
