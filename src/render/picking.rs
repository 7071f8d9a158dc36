//! The node under a pointer, found on the device.

use std::sync::Arc;

use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::drawing::Canvases;
use super::view::NO_NODE;
use crate::schedule::guest::Guest;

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

/// The last search, whether or not it found a node.
#[derive(Component)]
pub(crate) struct PickedAt {
    /// The camera, the pointer, and which of the camera's pictures it was over.
    asked: (Entity, Vec2, u64),
    in_flight: Arc<()>,
    /// The pointer that the entity's [`Picked`], or its absence, is about. It outlasts the next search's start.
    pub answered: Option<Vec2>,
}

pub(super) fn pick_nodes(
    layouts: Query<(Entity, &Canvases, Option<&PickedAt>)>,
    cameras: Query<(Entity, &Camera, &RenderTarget, &Picking)>,
    windows: (Query<&Window>, Query<Entity, With<PrimaryWindow>>),
    mut guest: If<Guest>,
    mut commands: Commands,
) {
    let pointer_of =
        |target: &RenderTarget, picking: &Picking| match (picking, target.normalize(windows.1.single().ok())?) {
            (Picking::At(point), _) => Some(*point),
            (Picking::Cursor, NormalizedRenderTarget::Window(window)) => {
                windows.0.get(window.entity()).ok()?.cursor_position()
            }
            (Picking::Cursor, _) => None,
        };
    for (entity, canvases, last) in
        layouts.iter().filter(|(.., last)| last.is_none_or(|last| Arc::strong_count(&last.in_flight) == 1))
    {
        let pointing = cameras.iter().find_map(|(camera, lens, target, picking)| {
            let (easel, viewport) = (canvases.by_camera.get(&camera)?, lens.logical_viewport_rect()?);
            let pointer = pointer_of(target, picking).filter(|pointer| viewport.contains(*pointer))?;
            let mut view = easel.written?;
            view.pointer = ((pointer - viewport.min) * lens.target_scaling_factor()?).to_array();
            Some((easel.canvas.clone()?, view, (camera, pointer, easel.pictures)))
        });
        let Some((canvas, view, asked)) = pointing else {
            last.inspect(|_| _ = commands.entity(entity).try_remove::<(Picked, PickedAt)>());
            continue;
        };
        if last.is_some_and(|last| last.asked == asked) {
            continue;
        }
        let in_flight = Arc::new(());
        let held = (canvas.clone(), in_flight.clone());
        let read = canvas.picked.clone();
        guest.send(
            entity,
            move |encoder| canvas.pick(encoder, &view),
            read,
            move |world, downloaded| {
                let (canvas, _in_flight) = held;
                let Ok(mut layout) = world.get_entity_mut(entity) else { return };
                let Some(mut search) = layout.get_mut::<PickedAt>() else { return };
                search.answered = Some(asked.1);
                match downloaded.and_then(|downloaded| downloaded.get(&canvas.picked)).as_deref() {
                    Ok(&[x, y, z, node]) if node != NO_NODE => {
                        layout.insert(Picked { node, position: [x, y, z].map(f32::from_bits).into(), camera: asked.0 })
                    }
                    _ => layout.remove::<Picked>(),
                };
            },
        );
        commands.entity(entity).try_insert(PickedAt {
            asked,
            in_flight,
            answered: last.and_then(|last| last.answered),
        });
    }
}
