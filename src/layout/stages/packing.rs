//! Ahead of K5, once a layout has been changed or steered: keeps its components packed while it runs, since it may never
//! rest. Free components glide out of each other's way, and back if they have strayed. The small ones are published
//! at the size that the last pass would give them, so that it finds nothing to do.

use bevy_ecs::prelude::*;

use super::components::ComponentBuffers;
use super::inputs::StageInputs;
use crate::Result;
use crate::gpu::{Dispatch, Kernel, Recording, kernel, shader};
use crate::ops::for_each;
use crate::schedule::Step;

/// Any further components stay where they are until the layout rests.
const MOST_COMPONENTS: usize = 1 << 16;
/// `SIDES` of `layout/stages/packing/discs.wgsl`.
const SIDES: usize = 32;

#[derive(Component, Clone)]
pub(crate) struct Packing {
    glide: Recording,
    /// Gives the small components their size in the published positions.
    pub publish: Recording,
    /// Gives them that size in the layout itself, so that a node can be pinned where it is seen.
    pub adopt_sizes: Recording,
}

pub(crate) fn record_packing(mut jobs: Query<(&Packing, &mut Step)>) {
    for (packing, mut step) in &mut jobs {
        step.append(&packing.glide);
    }
}

impl Packing {
    pub(in crate::layout) fn new(inputs: StageInputs, components: &ComponentBuffers) -> Result<Self> {
        let StageInputs { buffers, model, .. } = inputs;
        let (context, capacity) = (&buffers.context, components.capacity().min(MOST_COMPONENTS));
        let (bounds, discs) = (context.zeroed::<[u32; 8]>(capacity)?, context.zeroed::<[f32; 12]>(capacity)?);
        let outline = context.zeroed::<u32>(SIDES)?;
        let dispatch = |kernel: Kernel, count: usize, is_published: bool| {
            let kernel = buffers.sized(kernel.with(shader!("layout/stages/packing/discs")));
            for_each(context, kernel, count, |binder| {
                let binder = (components.bind(buffers.bind(binder)).adjustable(&buffers.parameters))
                    .bind("bounds", &bounds)
                    .bind("discs", &discs)
                    .bind("outline", &outline)
                    .param("capacity", capacity as u32)
                    .param("nodes", buffers.count as u32)
                    .param("is_published", is_published)
                    .param("zooms", !model.edges.are_to_scale() && buffers.radius.is_none());
                if is_published { binder.even_when_done() } else { binder }
            })
        };
        let measure = [
            dispatch(kernel!("layout/stages/packing/clear"), capacity, true)?,
            dispatch(kernel!("layout/stages/packing/bound", "layout/lib/ties"), buffers.count, true)?,
            dispatch(kernel!("layout/stages/packing/reach"), buffers.count, true)?,
            dispatch(kernel!("layout/stages/packing/size"), capacity, true)?,
        ];
        let measured = |work: &[Dispatch]| measure.iter().chain(work).cloned().collect::<Recording>();
        let zoom = |is_published| dispatch(kernel!("layout/stages/packing/zoom"), buffers.count, is_published);
        let glide = [
            dispatch(kernel!("layout/stages/packing/steer", "lib/hash"), capacity, false)?,
            dispatch(kernel!("layout/stages/packing/shift"), buffers.count, false)?,
        ];
        Ok(Self {
            glide: measured(&glide).stage("pack"),
            publish: measured(&[zoom(true)?]),
            adopt_sizes: measured(&[zoom(false)?]),
        })
    }
}
