//! Keeps each drawn layout's [`DrawResources`] up to date with its positions, its appearance, its measures and its last
//! output. One worker at a time styles it, and then the newest of all those is taken.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::cameras::CameraPictures;
use super::measures::{Lookup, look_up};
use super::resources::{DrawResources, GraphKey, StyleKey, Styling, is_same_style};
use super::styled::{StyleInputs, Styled};
use crate::graph::GraphEdits;
use crate::layout::Layout;
use crate::picture::Picture;
use crate::render::appearance::Appearance;
use crate::render::device::render_gpu;
use crate::render::positions::{Positions, Source};
use crate::schedule::external::{ExternalWork, Pending};
use crate::schedule::{Failed, KnownGraph, OnGraph, Output};
use crate::{Error, Graph};

/// The old colours stay this long for the first result of a measure, so that a quick one shows no plain colours.
const MEASURE_WAIT: Duration = Duration::from_millis(500);

/// Styles on a worker, and positions that they will suit.
#[derive(Component)]
pub(super) struct Restyling(Pending<Styled>, Arc<Positions>);

pub(super) fn style_layouts(world: &mut World, layouts: &mut QueryState<Entity, (With<Styling>, With<Source>)>) {
    for entity in layouts.iter(world).collect::<Vec<_>>() {
        take_newest(world, entity);
        style_layout(world, entity);
    }
}

/// Pairs the newest styles with the newest positions that they suit.
fn take_newest(world: &mut World, entity: Entity) -> Option<()> {
    let newest = world.get::<Source>(entity)?.positions.clone();
    let styling = world.get_mut::<Styling>(entity)?.into_inner();
    let (drawn, (arrived, suited)) = (styling.resources.as_ref(), styling.arrived.take().unzip());
    let styled = arrived.as_ref().or(drawn.map(|drawn| &drawn.styled))?;
    let candidates = [Some(&newest), drawn.map(|drawn| &drawn.positions), suited.as_ref()];
    let positions = candidates.into_iter().flatten().find(|positions| styled.suits(positions))?;
    if arrived.is_some() || drawn.is_some_and(|drawn| !Arc::ptr_eq(&drawn.positions, positions)) {
        match DrawResources::new(styled.clone(), positions.clone()) {
            Ok(resources) => styling.resources = Some(Arc::new(resources)),
            Err(error) => report(world, entity, error)?,
        }
    }
    Some(())
}

fn style_layout(world: &mut World, entity: Entity) -> Option<()> {
    let (positions, appearance) = (world.get::<Source>(entity)?.positions.clone(), world.get::<Appearance>(entity)?);
    let (picture, has_discs) = (appearance.picture(), appearance.discs);
    world.get_mut::<CameraPictures>(entity)?.has_discs = has_discs;
    if render_gpu(world).is_none_or(|gpu| !gpu.is_same(&positions.gpu)) {
        let reason = "a layout is drawn only on the renderer's device; give the engine no other";
        return report(world, entity, Error::UnsupportedDevice(reason.into()));
    }
    let (graph, graph_key) = newest_graph(world, entity, &positions)
        .unwrap_or_else(|| (positions.graph.clone(), GraphKey::OfPositions(Arc::downgrade(&positions))));
    let lookups = look_up(world, entity, [picture.color.as_deref(), picture.size.as_deref()], &graph);
    let key = StyleKey {
        graph: graph_key,
        kind: positions.kind(),
        measures: lookups.each_ref().map(|lookup| match lookup {
            Lookup::Ready { measure, tick, .. } => Some((measure.job, *tick)),
            _ => None,
        }),
        output: world.get_entity(entity).ok()?.get_ref::<Output<Layout>>().map(|output| output.last_changed()),
        size: world.get::<CameraPictures>(entity)?.largest_view?,
        picture,
    };

    let is_being_made = world.get::<Restyling>(entity).is_some();
    let is_being_edited = world.get_entity(world.get::<OnGraph>(entity)?.0).is_ok_and(has_edits_to_come);
    let styling = world.get_mut::<Styling>(entity)?.into_inner();
    let is_pending = lookups.iter().any(|lookup| matches!(lookup, Lookup::Pending));
    styling.waiting_since = is_pending.then(|| styling.waiting_since.unwrap_or_else(Instant::now));
    let is_measuring = is_pending || lookups.iter().any(|it| matches!(it, Lookup::Ready { is_final: false, .. }));
    let is_needed = !is_being_made && needs_styles(styling, &key, &positions);
    styling.is_unsettled = is_measuring || is_being_edited || is_being_made || is_needed;
    if !is_needed {
        return None;
    }
    styling.made_from = Some(key.clone());

    let StyleKey { picture, size, .. } = key;
    let last = styling.resources.as_ref().filter(|last| last.made_for.0.color == picture.color);
    let memory = last.map(|last| last.memory.clone()).unwrap_or_default();
    let (layout, results) = (world.get::<Output<Layout>>(entity).cloned(), [None, None]);
    let mut inputs = StyleInputs { graph, positions: positions.clone(), picture, results, layout, size, memory };
    let names = [&mut inputs.picture.color, &mut inputs.picture.size];
    for ((lookup, name), result) in lookups.into_iter().zip(names).zip(&mut inputs.results) {
        match lookup {
            Lookup::Plain => {}
            Lookup::Ready { measure, .. } => *result = measure.read(world).ok(),
            Lookup::Pending | Lookup::Broken => *name = None,
        }
    }
    let context = world.run_system_cached(|external: ExternalWork| external.context()).ok()?;
    let pending = Pending::spawn(world, move || Styled::new(context?, inputs));
    world.get_entity_mut(entity).ok()?.insert(Restyling(pending, positions));
    Some(())
}

/// The graph's entity has the newest columns and nodes, unless its graph has nothing to do with these positions.
fn newest_graph(world: &World, layout: Entity, positions: &Positions) -> Option<(Graph, GraphKey)> {
    let entity = world.get::<OnGraph>(layout)?.0;
    let graph = world.get_entity(entity).ok()?.get_ref::<Graph>()?;
    graph
        .shares_lineage(&positions.graph)
        .then(|| (Graph::clone(&graph), GraphKey::Newest(entity, graph.last_changed())))
}

fn has_edits_to_come(graph: EntityRef) -> bool {
    graph.get::<GraphEdits>().is_some_and(|queue| !queue.is_empty())
        || graph.get::<KnownGraph>().is_some_and(|known| known.editing.is_some())
}

fn needs_styles(styling: &Styling, key: &StyleKey, positions: &Positions) -> bool {
    let Some(last) = &styling.made_from else { return true };
    let Some(drawn) = &styling.resources else { return !last.serves(key) };
    // The measures have moved on to another graph, and what they say of that would only spoil this one's colours.
    let outlives_its_graph = matches!(key.graph, GraphKey::OfPositions(_))
        && drawn.measured.0.shares_lineage(&positions.graph)
        && last.looks_like(key)
        && last.measures.map(|measure| measure.is_some()) == key.measures.map(|measure| measure.is_some());
    let can_wait = drawn.suits(positions) && styling.waiting_since.is_some_and(|since| since.elapsed() < MEASURE_WAIT);
    !(last.serves(key) || outlives_its_graph || can_wait)
}

pub(super) fn receive_styles(mut layouts: Query<(Entity, &mut Restyling, &mut Styling)>, mut commands: Commands) {
    for (entity, mut restyling, mut styling) in &mut layouts {
        let Some(made) = restyling.0.take() else { continue };
        commands.entity(entity).try_remove::<Restyling>();
        let keep = |made| styling.arrived.insert((Arc::new(made), restyling.1.clone())).0.fault.clone();
        if let Some((error, key)) = made.map_or_else(Some, keep).zip(styling.made_from.clone())
            && is_unreported(&mut styling, key.picture)
        {
            commands.trigger(Failed { entity, error });
        }
    }
}

fn report(world: &mut World, entity: Entity, error: Error) -> Option<()> {
    let picture = world.get::<Appearance>(entity)?.picture();
    is_unreported(&mut *world.get_mut(entity)?, picture).then(|| world.trigger(Failed { entity, error }))
}

/// From now on, it counts as reported.
fn is_unreported(styling: &mut Styling, picture: Picture) -> bool {
    styling.reported.replace(picture.clone()).is_none_or(|last| !is_same_style(&last, &picture))
}
