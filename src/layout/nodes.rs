//! The buffers that all stages of a layout share, and the binding of them.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::layout::models::model::{Model, Motion};
use crate::ops::{Reduction, reduce};
use crate::schedule::Planner;

/// `State` of `layout/lib/state.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct State {
    pub centroid: [f32; 3],
    pub rms_radius: f32,
    pub low: [f32; 3],
    pub mean_step: f32,
    pub high: [f32; 3],
    pub energy: f32,
    pub frame_centre: [f32; 3],
    pub frame_half: f32,
    pub jitter: [f32; 3],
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
}

/// One value for each node, in node order and in slot order.
#[derive(Clone)]
pub(crate) struct Attribute {
    pub by_node: Buffer<f32>,
    pub by_slot: Buffer<f32>,
}

#[derive(Clone)]
pub(crate) struct Nodes {
    pub context: Context,
    pub count: usize,
    pub dim: usize,
    /// The node in each slot.
    pub node: Buffer<u32>,
    pub slot_of: Buffer<u32>,
    /// Positions in node order, packed, as of the last batch.
    pub published: Buffer<f32>,
    pub position: Buffer<f32>,
    pub force: Buffer<f32>,
    pub previous: Buffer<f32>,
    pub mass: Attribute,
    pub radius: Option<Attribute>,
    /// How fast each pull grows with a step, while a level of the start relaxes.
    pub stiffness: Option<Buffer<f32>>,
    pub pins: Buffer<u32>,
    pub state: Buffer<State>,
    inverse_square: bool,
    push_strength: f32,
    floor: f32,
    seed: u32,
}

/// The number of `f32` that a vector takes in a kernel's array, where three are padded to four.
pub(crate) fn stride(dim: usize) -> usize {
    dim.next_power_of_two()
}

impl Nodes {
    pub(crate) fn new(context: &Context, model: &Model, published: Buffer<f32>, warm: bool) -> Result<Self> {
        let (count, dim) = (model.masses.len(), model.dim());
        let vectors = || context.zeroed(count * stride(dim));
        let attribute =
            |values: &[f32]| Ok(Attribute { by_node: context.upload(values)?, by_slot: context.zeroed(count)? });
        let state =
            State { speed: 1.0, efficiency: 1.0, swing: 1.0, traction: 1.0, warm: warm.into(), ..State::default() };
        Ok(Self {
            context: context.clone(),
            count,
            dim,
            node: context.zeroed(count)?,
            slot_of: context.zeroed(count)?,
            published,
            position: vectors()?,
            force: vectors()?,
            previous: vectors()?,
            mass: attribute(&model.masses)?,
            radius: model.radii.as_deref().map(attribute).transpose()?,
            stiffness: matches!(model.motion, Motion::Relax).then(|| context.zeroed(count)).transpose()?,
            pins: context.zeroed(count.div_ceil(32))?,
            state: context.upload(&[state])?,
            inverse_square: model.inverse_square,
            push_strength: model.push_strength,
            floor: model.floor,
            seed: model.settings.short_seed(),
        })
    }

    /// The work that sets the masses from the input `mass`, if the job has it. Their total stays that of degree + 1,
    /// so the host can size the layout without reading them.
    pub(crate) fn share_mass(&self, planner: &Planner) -> Result<Recording> {
        let Some(input) = planner.input("mass") else { return Ok(Recording::default()) };
        let (shares, total) = (input.require_vector("mass", self.count)?, planner.zeroed(1)?);
        let mut work = reduce(planner, Reduction::Sum, shares, &total)?;
        let share = (self.dispatch(&kernel!("layout/share_mass").writes_control()))
            .bind("shares", shares)
            .bind("total", &total)
            .bind("masses", &self.mass.by_node)
            .param("spare_mass", 2.0 * planner.graph()?.edge_count() as f32);
        work.push(share.threads(self.count)?);
        Ok(work)
    }

    /// `kernel` with the vectors of this layout's dimension, and the layout's state.
    pub(crate) fn spatial(&self, kernel: Kernel) -> Kernel {
        let dimension = if self.dim == 2 { shader!("layout/lib/plane") } else { shader!("layout/lib/space") };
        kernel.with(dimension).with(shader!("layout/lib/state"))
    }

    /// As [`spatial`](Self::spatial), for a kernel that treats discs differently from points.
    pub(crate) fn sized(&self, kernel: Kernel) -> Kernel {
        self.spatial(kernel).constant("OVERLAP", self.radius.is_some())
    }

    /// As [`sized`](Self::sized), with the law of repulsion.
    pub(crate) fn repulsive(&self, kernel: Kernel) -> Kernel {
        let kernel = self.sized(kernel).with(shader!("layout/lib/push")).with(shader!("lib/hash"));
        kernel.constant("INVERSE_SQUARE", self.inverse_square)
    }

    pub(crate) fn is_inverse_square(&self) -> bool {
        self.inverse_square
    }

    /// Starts a dispatch with everything here bound under its own name.
    pub(crate) fn dispatch(&self, kernel: &Kernel) -> Binder<'_> {
        self.bind(self.context.dispatch(kernel))
    }

    pub(crate) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("node", &self.node))
            .bind("slot_of", &self.slot_of)
            .bind("published", &self.published)
            .bind("position", &self.position)
            .bind("force", &self.force)
            .bind("previous", &self.previous)
            .bind("mass", &self.mass.by_slot)
            .bind_some("radius", self.radius.as_ref().map(|radius| &radius.by_slot))
            .bind_some("stiffness", self.stiffness.as_ref())
            .bind("pins", &self.pins)
            .bind("state", &self.state)
            .param("count", self.count as u32)
            .param("push_strength", self.push_strength)
            .param("floor", self.floor)
            .param("floor_squared", self.floor * self.floor)
            .param("seed", self.seed)
    }
}
