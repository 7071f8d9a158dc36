//! The extent of a moving layout, measured on the device and read back as six numbers.

use std::sync::Arc;

use bevy::prelude::*;

use super::source::{Positions, Source};
use super::styling::Styled;
use crate::gpu::{Buffer, Context, Dispatch, Downloaded, kernel};
use crate::schedule::guest::Guest;

/// The box round all nodes but those far from the rest, in the layout's own space.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub center: Vec3,
    pub size: Vec3,
    /// Later surveys have greater numbers, and replies can overtake each other.
    number: u64,
}

pub(super) struct Survey {
    passes: Vec<Dispatch>,
    bounds: Buffer<u32>,
}

/// What was last surveyed, and a token that each survey in flight holds.
#[derive(Component)]
pub(super) struct Surveyed {
    positions: Arc<Positions>,
    version: u64,
    in_flight: Arc<()>,
}

impl Surveyed {
    pub(super) fn is_final(&self) -> bool {
        Arc::strong_count(&self.in_flight) == 1
    }
}

impl Extent {
    /// Pixels for each unit of the layout, where it just fills `room`. One with depth fits from any side.
    pub(super) fn scale_in(&self, room: [f32; 2]) -> f32 {
        let needed = if self.size.z > 0.0 { Vec2::splat(self.diameter()) } else { self.size.truncate() };
        Some((Vec2::from(room) / needed).min_element()).filter(|scale| scale.is_normal()).unwrap_or(1.0)
    }

    /// Between the longest side and the diagonal, as layouts seldom reach into corners.
    pub(super) fn diameter(&self) -> f32 {
        0.75 * self.size.max_element() + 0.25 * self.size.length()
    }
}

impl Survey {
    pub(super) fn new(context: &Context, positions: &Positions) -> crate::Result<Self> {
        let (count, fence, bounds) = (positions.graph.node_count(), context.zeroed::<f32>(4)?, context.zeroed(6)?);
        let pass = |kernel, groups| {
            let binder = positions.dispatch(context, kernel).bind("fence", &fence).bind("extent", &bounds);
            binder.param("node_count", count as u32).groups(groups)
        };
        let passes = match count {
            0 => Vec::new(),
            _ => vec![
                pass(kernel!("render/fence", "lib/hash"), 1)?,
                pass(kernel!("render/extent"), count.div_ceil(4096))?,
            ],
        };
        Ok(Self { passes, bounds })
    }

    fn read(&self, downloaded: &Downloaded, number: u64) -> crate::Result<Extent> {
        let float = |word: &u32| f32::from_bits(if word >> 31 == 1 { word ^ (1 << 31) } else { !word });
        let bounds: Vec<f32> = downloaded.get(&self.bounds)?.iter().map(float).collect();
        let (low, high) = (-Vec3::from_slice(&bounds), Vec3::from_slice(&bounds[3..]));
        let [low, high] = if low.cmple(high).all() { [low, high] } else { [Vec3::ZERO; 2] };
        Ok(Extent { center: low.midpoint(high), size: high - low, number })
    }
}

pub(super) fn survey_layouts(
    layouts: Query<(Entity, &Source, &Styled, Option<&Surveyed>)>,
    mut guest: If<Guest>,
    mut number: Local<u64>,
    mut commands: Commands,
) {
    for (entity, source, styled, last) in &layouts {
        let Some(kit) = styled.kit.clone().filter(|kit| kit.positions.gpu.is_same(guest.gpu())) else { continue };
        if last.is_some_and(|last| last.version == source.version && Arc::ptr_eq(&last.positions, &kit.positions)) {
            continue;
        }
        *number += 1;
        let (number, in_flight) = (*number, last.map(|last| last.in_flight.clone()).unwrap_or_default());
        let (held, passes) = ((kit.clone(), in_flight.clone()), kit.survey.passes.clone());
        let encode = move |encoder: &mut wgpu::CommandEncoder| {
            let mut pass = encoder.begin_compute_pass(&default());
            passes.iter().try_for_each(|dispatch| dispatch.encode(&mut pass))
        };
        guest.send(entity, encode, kit.survey.bounds.clone(), move |world, downloaded| {
            let (kit, _in_flight) = held;
            if let Ok(extent) = downloaded.and_then(|downloaded| kit.survey.read(&downloaded, number))
                && let Ok(mut layout) = world.get_entity_mut(entity)
                && layout.get::<Extent>().is_none_or(|old| old.number < number)
            {
                layout.insert(extent);
            }
        });
        commands.entity(entity).try_insert(Surveyed {
            positions: kit.positions.clone(),
            version: source.version,
            in_flight,
        });
    }
}
