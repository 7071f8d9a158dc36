//! Entities whose transforms follow nodes. Only the positions of those nodes are read back.

use std::sync::Arc;

use bevy::prelude::*;

use super::positions::{Positions, Source};
use super::sets::{DrawStep, ReceiveReplies};
use crate::entities::{AtNode, Followers};
use crate::gpu::{Buffer, Context, Dispatch, Downloaded, kernel};
use crate::schedule::Failed;
use crate::schedule::external::{Background, ExternalWork, Pending};

/// Moves each [`AtNode`]. It needs no renderer.
pub(crate) fn plugin(app: &mut App) {
    app.register_type::<AtNode>().register_required_components::<Source, GatherState>();
    app.add_systems(Last, gather_positions.in_set(DrawStep::Follow));
    app.add_systems(ReceiveReplies, (receive_gather_passes, move_followers).chain().in_set(DrawStep::Follow));
    app.add_observer(stop_gathering);
}

/// Copies the positions of the followed nodes into one buffer.
struct GatherPass {
    positions: Arc<Positions>,
    followers: Vec<(Entity, u32)>,
    dispatch: Dispatch,
    gathered: Buffer<[f32; 4]>,
}

#[derive(Component, Default)]
struct GatherState {
    pass: Option<Arc<GatherPass>>,
    /// The positions that the newest pass is made for, unless the followers have changed since.
    made_for: Option<Arc<Positions>>,
    /// Each pass runs once at least, so that followers move even while they change in every frame.
    is_unused: bool,
    /// The version of the positions that the followers have.
    version: Option<u64>,
}

#[derive(Component)]
struct PendingPositions(Pending<Downloaded>, Arc<GatherPass>);

impl GatherPass {
    fn new(context: &Context, positions: Arc<Positions>, followers: Vec<(Entity, u32)>) -> crate::Result<Self> {
        let listed = context.upload(&followers.iter().map(|&(_, node)| node).collect::<Vec<_>>())?;
        let gathered = context.zeroed(listed.len())?;
        let binder =
            positions.dispatch(context, kernel!("render/gather")).bind("listed", &listed).bind("gathered", &gathered);
        let dispatch = binder.param("count", listed.len() as u32).threads(listed.len())?;
        context.compile()?;
        Ok(Self { positions, followers, dispatch, gathered })
    }
}

fn gather_positions(
    mut layouts: Query<(Entity, &Source, Ref<Followers>, Option<Ref<GlobalTransform>>, &mut GatherState)>,
    busy: Query<(), Or<(With<Pending<GatherPass>>, With<PendingPositions>)>>,
    nodes: Query<&AtNode>,
    background: Background,
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    for (entity, source, followers, transform, mut state) in &mut layouts {
        state.made_for.take_if(|made_for| followers.is_changed() || !Arc::ptr_eq(made_for, &source.positions));
        state.version.take_if(|_| transform.is_some_and(|transform| transform.is_changed()));
        if busy.contains(entity) {
            continue;
        }
        if state.made_for.is_none() && !state.is_unused {
            let (positions, context) = (state.made_for.insert(source.positions.clone()).clone(), external.context());
            let listed = followers.iter().filter_map(|follower| Some((follower, nodes.get(follower).ok()?.node)));
            let listed = listed.filter(|&(_, node)| (node as usize) < positions.graph.node_count()).collect();
            let pending = background.spawn(move || GatherPass::new(&context?, positions, listed));
            commands.entity(entity).try_insert(pending);
        } else if let Some(pass) = state.pass.clone().filter(|_| state.version != Some(source.version)) {
            (state.is_unused, state.version) = (false, Some(source.version));
            let dispatch = pass.dispatch.clone();
            let pending = external.submit(
                move |encoder| dispatch.encode(&mut encoder.begin_compute_pass(&default())),
                pass.gathered.cast(),
                pass.clone(),
            );
            commands.entity(entity).try_insert(PendingPositions(pending, pass));
        }
    }
}

fn receive_gather_passes(
    mut layouts: Query<(Entity, &mut Pending<GatherPass>, &mut GatherState)>,
    mut commands: Commands,
) {
    for (entity, mut pending, mut state) in &mut layouts {
        let Some(made) = pending.take() else { continue };
        commands.entity(entity).try_remove::<Pending<GatherPass>>();
        match made {
            Ok(pass) => (state.pass, state.is_unused, state.version) = (Some(Arc::new(pass)), true, None),
            Err(error) => commands.trigger(Failed { entity, error }),
        }
    }
}

fn move_followers(
    mut layouts: Query<(Entity, &mut PendingPositions)>,
    mut followers: Query<(&AtNode, &mut Transform, Option<&ChildOf>)>,
    globals: Query<&GlobalTransform>,
    mut commands: Commands,
) {
    let global = |entity| globals.get(entity).copied().unwrap_or_default().affine();
    for (layout, pending) in &mut layouts {
        let PendingPositions(pending, pass) = pending.into_inner();
        let Some(downloaded) = pending.take() else { continue };
        commands.entity(layout).try_remove::<PendingPositions>();
        let downloaded = downloaded.map_err(|error| commands.trigger(Failed { entity: layout, error }));
        let points = downloaded.ok().and_then(|downloaded| downloaded.get(&pass.gathered).ok()).unwrap_or_default();
        let world_from_layout = global(layout);
        for (&(follower, node), point) in pass.followers.iter().zip(points) {
            let found = followers.get_mut(follower).ok().filter(|(at, ..)| **at == AtNode { layout, node });
            let Some((_, mut transform, parent)) = found else { continue };
            let parent_from_layout = match parent.map(ChildOf::parent) {
                Some(parent) if parent == layout => default(),
                Some(parent) => global(parent).inverse() * world_from_layout,
                None => world_from_layout,
            };
            let mut point = Vec3::from_slice(&point);
            if pass.positions.dim == 2 {
                point.z = parent_from_layout.inverse().transform_point3(transform.translation).z;
            }
            transform.translation = parent_from_layout.transform_point3(point);
        }
    }
}

fn stop_gathering(removed: On<Remove, Source>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(GatherState, Pending<GatherPass>, PendingPositions)>();
}
