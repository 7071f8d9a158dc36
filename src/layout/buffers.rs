//! The buffers that all stages of a layout share.

use bevy_ecs::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::models::Model;
use crate::gpu::{Adjustable, Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::ops::{Reduction, reduce};
use crate::schedule::Planner;
use crate::{Graph, Result};

/// A layout job's positions on the device, after its last batch. They are all 0 until the start has relaxed its first
/// level, and while it relaxes clusters each node is on its cluster.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct LayoutPositions {
    /// `dim` coordinates for each node of the graph, in node order. It is exposed as `layout`.
    pub buffer: Buffer<f32>,
    /// 2 or 3.
    pub dim: usize,
    /// The graph whose nodes those are. After an edit it is the old one until the layout has taken the new.
    pub graph: Graph,
}

/// What the stages of a layout job work on. Each phase that iterates forces has its own, for the nodes of its
/// [`LayoutLevel`](super::LayoutLevel).
///
/// Nodes are kept in *slots*, which are renumbered now and then so that neighbours are near in memory. Every buffer
/// here is in slot order.
#[derive(Component, Clone)]
pub struct LayoutBuffers {
    /// The level's node in each slot.
    pub node: Buffer<u32>,
    /// To a kernel, an array of `vec2f` or of `vec3f`.
    pub position: Buffer<f32>,
    /// The same.
    pub force: Buffer<f32>,
    /// That of a cluster is the sum over its nodes, or the largest if they are there since none has an edge.
    pub mass: Buffer<f32>,
    /// How fast each force grows with a step. The start and [`Balanced`](super::Balanced) have it, and step by force over
    /// stiffness, so a force must add its own.
    pub stiffness: Option<Buffer<f32>>,
    pub(super) context: Context,
    pub(super) count: usize,
    pub(super) dim: usize,
    /// [The model's](Model::bind), which follow its options.
    pub(super) parameters: Adjustable,
    pub(super) slot_of: Buffer<u32>,
    /// The level's positions in node order, packed, as of the last batch.
    pub(super) published: Buffer<f32>,
    /// The last force, or the velocity.
    pub(super) previous: Buffer<f32>,
    pub(super) radius: Option<Buffer<f32>>,
    pub(super) mass_by_node: Buffer<f32>,
    pub(super) radius_by_node: Option<Buffer<f32>>,
    pub(super) pins: Buffer<u32>,
    /// See `layout/lib/ties.wgsl`.
    pub(super) ties: Buffer<u32>,
    /// `Page::sizes`, in node order.
    pub(super) packed_sizes: Buffer<f32>,
    pub(super) state: Buffer<State>,
}

/// `State` of `layout/lib/state.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub centroid: Vec3,
    pub rms_radius: f32,
    pub low: Vec3,
    pub mean_step: f32,
    pub high: Vec3,
    pub energy: f32,
    pub frame_centre: Vec3,
    pub frame_half: f32,
    pub jitter: Vec3,
    pub frame_reach: f32,
    pub speed: f32,
    pub efficiency: f32,
    pub swing: f32,
    pub traction: f32,
    pub temperature: f32,
    pub cooling: f32,
    pub falls: u32,
    pub age: u32,
    pub warm: u32,
    pub pinned: u32,
    pub watched_radius: f32,
    pub step_limit: f32,
    pub quiet: u32,
    pub heat: f32,
    pub last_energy: f32,
    pub packing: u32,
    pub shrink: f32,
    pub page_reach: f32,
    pub spring_energy: f32,
    pub spring_temperature: f32,
    pub springs_gain: u32,
    pub wandered: u32,
    pub padding: [u32; 2],
}

/// The number of `f32` that a vector takes in a kernel's array, where three are padded to four.
pub(super) fn stride(dim: usize) -> usize {
    dim.next_power_of_two()
}

impl LayoutBuffers {
    /// Starts a dispatch with these buffers bound under the names of their fields, and the parameter `count` set to the
    /// number of slots.
    pub fn dispatch(&self, kernel: &Kernel) -> Binder<'_> {
        self.bind(self.context.dispatch(kernel))
    }

    /// The `published` positions are `warm` if they are a layout already.
    pub(super) fn new(context: &Context, model: &Model, published: Buffer<f32>, warm: bool) -> Result<Self> {
        let (count, dim, overlap) = (model.masses.len(), model.dim(), model.laws.overlap.as_ref());
        let vectors = || context.zeroed(count * stride(dim));
        let state =
            State { speed: 1.0, efficiency: 1.0, swing: 1.0, traction: 1.0, warm: warm.into(), ..State::default() };
        let buffers = Self {
            node: context.zeroed(count)?,
            position: vectors()?,
            force: vectors()?,
            mass: context.zeroed(count)?,
            stiffness: model.laws.integrator.needs_stiffness().then(|| context.zeroed(count)).transpose()?,
            context: context.clone(),
            count,
            dim,
            parameters: Adjustable::default(),
            slot_of: context.zeroed(count)?,
            published,
            previous: vectors()?,
            radius: overlap.map(|_| context.zeroed(count)).transpose()?,
            mass_by_node: context.upload(&model.masses)?,
            radius_by_node: overlap.map(|overlap| context.upload(&overlap.radii)).transpose()?,
            pins: context.zeroed(count.div_ceil(32))?,
            ties: context.zeroed(count.div_ceil(8))?,
            packed_sizes: context.zeroed(count)?,
            state: context.upload(&[state])?,
        };
        buffers.set_parameters(model);
        Ok(buffers)
    }

    pub(super) fn set_parameters(&self, model: &Model) {
        model.bind(self.context.parameters()).store(&self.parameters);
    }

    /// The work that sets the masses from the input `mass`, if the job has it. Their total stays that of degree + 1,
    /// so the host can size the layout without reading them.
    pub(super) fn share_mass(&self, planner: &Planner) -> Result<Recording> {
        let Some(input) = planner.input("mass") else { return Ok(Recording::default()) };
        let (shares, total) = (input.require_vector("mass", self.count)?, planner.zeroed(1)?);
        let mut work = reduce(planner, Reduction::Sum, shares, &total)?;
        let share = (self.dispatch(&kernel!("layout/share_mass").writes_control()))
            .bind("shares", shares)
            .bind("total", &total)
            .bind("masses", &self.mass_by_node)
            .param("spare_mass", 2.0 * planner.graph()?.edge_count() as f32);
        work.push(share.threads(self.count)?);
        Ok(work)
    }

    /// `kernel` with the vectors of this layout's dimension, and the layout's state.
    pub(super) fn spatial(&self, kernel: Kernel) -> Kernel {
        let dimension = if self.dim == 2 { shader!("layout/lib/plane") } else { shader!("layout/lib/space") };
        kernel.with(dimension).with(shader!("layout/lib/state"))
    }

    /// As [`spatial`](Self::spatial), for a kernel that treats discs differently from points.
    pub(super) fn sized(&self, kernel: Kernel) -> Kernel {
        self.spatial(kernel).constant("OVERLAP", self.radius.is_some())
    }

    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("node", &self.node))
            .bind("slot_of", &self.slot_of)
            .bind("published", &self.published)
            .bind("position", &self.position)
            .bind("force", &self.force)
            .bind("previous", &self.previous)
            .bind("mass", &self.mass)
            .bind_some("radius", self.radius.as_ref())
            .bind_some("stiffness", self.stiffness.as_ref())
            .bind("pins", &self.pins)
            .bind("ties", &self.ties)
            .bind("packed_sizes", &self.packed_sizes)
            .bind("state", &self.state)
            .param("count", self.count as u32)
    }
}
