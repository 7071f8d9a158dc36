//! Entities whose transforms follow nodes. Only the positions of those nodes are read back.

use std::sync::Arc;

use bevy::prelude::*;

use super::source::{Positions, Source};
use crate::gpu::{Buffer, Context, Dispatch, kernel};
use crate::schedule::Failed;
use crate::schedule::guest::{Guest, in_background};

/// Keeps this entity's `Transform` at a node of a layout job, a frame or two behind it. For a flat layout, the
/// entity keeps its own distance from the layout's plane. The job needs no [`Appearance`](super::Appearance).
///
/// Each follower costs the host a little in every frame, so this is for thousands of nodes and not for millions.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = Followers)]
#[require(Transform)]
pub struct AtNode {
    /// The layout job.
    #[relationship]
    pub layout: Entity,
    /// The node's index in the graph. While there is no such node, the entity stays where it is.
    pub node: u32,
}

/// The entities that are [`AtNode`]s of this layout.
#[derive(Component, Debug)]
#[relationship_target(relationship = AtNode)]
pub struct Followers(Vec<Entity>);

#[derive(Component, Default)]
pub(super) struct Gathering {
    gather: Option<Arc<Gather>>,
    /// The positions that the newest gather was ordered for, unless the followers have changed since.
    ordered: Option<Arc<Positions>>,
    /// A gather is being made, or runs.
    is_busy: bool,
    /// Each gather runs once at least, so that followers move even while they change in every frame.
    is_unused: bool,
    /// The version of the positions that the followers have.
    version: Option<u64>,
}

struct Gather {
    positions: Arc<Positions>,
    followers: Vec<(Entity, u32)>,
    dispatch: Dispatch,
    gathered: Buffer<[f32; 4]>,
}

impl Gather {
    fn new(context: &Context, positions: Arc<Positions>, followers: Vec<(Entity, u32)>) -> crate::Result<Self> {
        let listed = context.upload(&followers.iter().map(|&(_, node)| node).collect::<Vec<_>>())?;
        let gathered = context.zeroed(listed.len())?;
        let binder =
            positions.dispatch(context, kernel!("render/gather")).bind("listed", &listed).bind("gathered", &gathered);
        let dispatch = binder.param("count", listed.len() as u32).threads(listed.len())?;
        context.compile()?;
        Ok(Self { positions, followers, dispatch, gathered })
    }

    fn place(&self, world: &mut World, layout: Entity, points: &[[f32; 4]]) {
        let global = |world: &World, entity| world.get::<GlobalTransform>(entity).copied().unwrap_or_default().affine();
        let world_from_layout = global(world, layout);
        for (&(follower, node), point) in self.followers.iter().zip(points) {
            if world.get(follower) != Some(&AtNode { layout, node }) {
                continue;
            }
            let parent_from_layout = match world.get::<ChildOf>(follower).map(ChildOf::parent) {
                Some(parent) if parent == layout => default(),
                Some(parent) => global(world, parent).inverse() * world_from_layout,
                None => world_from_layout,
            };
            let Some(mut transform) = world.get_mut::<Transform>(follower) else { continue };
            let mut point = Vec3::from_slice(point);
            if self.positions.dim == 2 {
                point.z = parent_from_layout.inverse().transform_point3(transform.translation).z;
            }
            transform.translation = parent_from_layout.transform_point3(point);
        }
    }
}

pub(super) fn gather_positions(
    mut layouts: Query<(Entity, &Source, Ref<Followers>, Option<Ref<GlobalTransform>>, Option<&mut Gathering>)>,
    abandoned: Query<Entity, (With<Gathering>, Without<Source>)>,
    nodes: Query<&AtNode>,
    mut guest: If<Guest>,
    mut commands: Commands,
) {
    abandoned.iter().for_each(|entity| _ = commands.entity(entity).remove::<Gathering>());
    for (entity, source, followers, transform, gathering) in &mut layouts {
        let Some(mut state) = gathering else {
            commands.entity(entity).insert(Gathering::default());
            continue;
        };
        state.ordered.take_if(|ordered| followers.is_changed() || !Arc::ptr_eq(ordered, &source.positions));
        state.version.take_if(|_| transform.is_some_and(|transform| transform.is_changed()));
        if state.is_busy {
            continue;
        }
        if state.ordered.is_none() && !state.is_unused {
            let (positions, context) = (source.positions.clone(), guest.context());
            let listed = followers.iter().filter_map(|follower| Some((follower, nodes.get(follower).ok()?.node)));
            let listed = listed.filter(|&(_, node)| (node as usize) < positions.graph.node_count()).collect();
            (state.is_busy, state.ordered) = (true, Some(positions.clone()));
            let make = move || Gather::new(&context?, positions, listed);
            commands.queue(move |world: &mut World| {
                in_background(world, make, move |world, made| adopt(world, entity, made))
            });
        } else if let Some(gather) = state.gather.clone().filter(|_| state.version != Some(source.version)) {
            (state.is_busy, state.is_unused, state.version) = (true, false, Some(source.version));
            run(gather, entity, &mut guest);
        }
    }
}

fn adopt(world: &mut World, entity: Entity, made: crate::Result<Gather>) {
    let Some(mut state) = world.get_mut::<Gathering>(entity) else { return };
    state.is_busy = false;
    match made {
        Ok(gather) => (state.gather, state.is_unused, state.version) = (Some(Arc::new(gather)), true, None),
        Err(error) => world.trigger(Failed { entity, error }),
    }
}

fn run(gather: Arc<Gather>, layout: Entity, guest: &mut Guest) {
    let (dispatch, read) = (gather.dispatch.clone(), gather.gathered.cast());
    guest.send(
        layout,
        move |encoder| dispatch.encode(&mut encoder.begin_compute_pass(&default())),
        read,
        move |world, downloaded| {
            world.get_mut::<Gathering>(layout).into_iter().for_each(|mut state| state.is_busy = false);
            if let Ok(points) = downloaded.and_then(|downloaded| downloaded.get(&gather.gathered)) {
                gather.place(world, layout, &points);
            }
        },
    );
}
