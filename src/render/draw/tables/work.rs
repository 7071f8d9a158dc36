//! The commands of one update, as they are gathered.

use bevy::color::{Color, ColorToPacked};
use bytemuck::Pod;

use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, Recording};
use crate::graph::IndexMap;
use crate::ops::{ArcWindow, carry_over};
use crate::render::draw::resources::DrawResources;

pub(super) struct Work<'a> {
    pub resources: &'a DrawResources,
    /// What is cleared here is cleared before all the dispatches.
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub recording: Recording,
}

pub(super) fn packed(color: Color) -> u32 {
    u32::from_le_bytes(color.to_srgba().to_u8_array())
}

impl<'a> Work<'a> {
    pub(super) fn dispatch(&self, kernel: &Kernel) -> Binder<'a> {
        self.resources.context.dispatch(kernel)
    }

    /// A dispatch that has the arcs of `window`.
    pub(super) fn on_arcs(&self, kernel: &Kernel, window: &ArcWindow) -> Binder<'a> {
        self.resources.positions.bind_arcs(self.dispatch(kernel), window)
    }

    pub(super) fn each(&mut self, binder: Binder, count: usize) -> Result<()> {
        self.recording.push(binder.param("count", count as u32).threads(count)?);
        Ok(())
    }

    pub(super) fn carry(&mut self, map: &IndexMap, old: &Buffer<[u32; 2]>, new: &Buffer<[u32; 2]>) -> Result<()> {
        self.recording.append(&carry_over(&self.resources.context, map, old, new, 2)?);
        Ok(())
    }

    /// Writes each item to its place. No place may come twice.
    pub(super) fn scatter<T: Pod>(&mut self, changes: impl Iterator<Item = (u32, T)>, items: &Buffer<T>) -> Result<()> {
        let (words, mut list) = (size_of::<T>() / 4, Vec::new());
        for (place, item) in changes {
            list.push(place);
            list.extend_from_slice(bytemuck::cast_slice(&[item]));
        }
        if list.is_empty() {
            return Ok(());
        }
        let binder = self.dispatch(&self.resources.kernels.scatter).bind("items", items);
        let binder = binder.bind("changes", &self.resources.context.upload(&list)?).param("words", words as u32);
        self.each(binder, list.len() / (words + 1))
    }
}
