//! The node under a pointer, found on the device.

use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::draw::{CameraPictures, NO_NODE};
use super::positions::Source;
use super::sets::{DrawStep, ReceiveReplies};
use crate::gpu::{Buffer, Downloaded};
use crate::schedule::Failed;
use crate::schedule::external::{ExternalWork, Pending};

/// Answers each camera's [`Picking`] with [`Picked`], in what the [`DrawPlugin`](super::DrawPlugin) has drawn.
pub struct NodePickingPlugin;

impl Plugin for NodePickingPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Picking>().add_observer(stop_picking);
        app.add_systems(Last, pick_nodes.in_set(DrawStep::Pick));
        app.add_systems(ReceiveReplies, receive_picks.in_set(DrawStep::Pick));
    }
}

/// On a camera, has each layout that it draws get a [`Picked`] while one of its nodes is under this point.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum Picking {
    /// The cursor in the camera's window.
    #[default]
    Cursor,
    /// A point in logical pixels from the top left corner of the camera's target.
    At(Vec2),
}

/// The top node under the pointer, or else the nearest within a few pixels. It lags by a frame or two.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// Its index in the graph.
    pub node: u32,
    /// Where it is, in the layout's own space.
    pub position: Vec3,
    /// The camera whose [`Picking`] found it.
    pub camera: Entity,
}

/// The search that the entity's [`Picked`], or its absence, is the answer to.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct PickedAt {
    camera: Entity,
    pub pointer: Vec2,
    /// Which of the camera's pictures the pointer was over.
    picture: u64,
}

#[derive(Component)]
struct PendingPick {
    reply: Pending<Downloaded>,
    picked: Buffer<u32>,
    at: PickedAt,
}

fn pick_nodes(
    layouts: Query<(Entity, &CameraPictures, Option<&PickedAt>), Without<PendingPick>>,
    cameras: Query<(Entity, &Camera, &RenderTarget, &Picking)>,
    (windows, primary): (Query<&Window>, Query<Entity, With<PrimaryWindow>>),
    mut external: If<ExternalWork>,
    mut commands: Commands,
) {
    let pointer_of =
        |target: &RenderTarget, picking: &Picking| match (picking, target.normalize(primary.single().ok())?) {
            (Picking::At(point), _) => Some(*point),
            (Picking::Cursor, NormalizedRenderTarget::Window(window)) => {
                windows.get(window.entity()).ok()?.cursor_position()
            }
            (Picking::Cursor, _) => None,
        };
    for (entity, pictures, last) in &layouts {
        let pointing = cameras.iter().find_map(|(camera, lens, target, picking)| {
            let (picture, viewport) = (pictures.by_camera.get(&camera)?, lens.logical_viewport_rect()?);
            let pointer = pointer_of(target, picking).filter(|pointer| viewport.contains(*pointer))?;
            let mut view = picture.written?;
            view.pointer = (pointer - viewport.min) * lens.target_scaling_factor()?;
            Some((picture.pass.clone()?, view, PickedAt { camera, pointer, picture: picture.number }))
        });
        match pointing {
            Some((pass, view, at)) if last != Some(&at) => {
                let (picked, keep) = (pass.buffers.picked.clone(), pass.clone());
                let reply = external.submit(move |encoder| pass.pick(encoder, &view), picked.clone(), keep);
                commands.entity(entity).try_insert(PendingPick { reply, picked, at });
            }
            None if last.is_some() => _ = commands.entity(entity).try_remove::<(Picked, PickedAt)>(),
            _ => {}
        }
    }
}

fn receive_picks(mut layouts: Query<(Entity, &mut PendingPick)>, mut commands: Commands) {
    for (entity, mut pending) in &mut layouts {
        let Some(downloaded) = pending.reply.take() else { continue };
        let downloaded = downloaded.map_err(|error| commands.trigger(Failed { entity, error }));
        let mut layout = commands.entity(entity);
        layout.try_remove::<PendingPick>().try_insert(pending.at);
        match downloaded.ok().and_then(|downloaded| downloaded.get(&pending.picked).ok()).as_deref() {
            Some(&[x, y, z, node]) if node != NO_NODE => layout.try_insert(Picked {
                node,
                position: [x, y, z].map(f32::from_bits).into(),
                camera: pending.at.camera,
            }),
            _ => layout.try_remove::<Picked>(),
        };
    }
}

/// Either of the two going is enough.
fn stop_picking(removed: On<Remove, (Source, CameraPictures)>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(Picked, PickedAt, PendingPick)>();
}
