//! The buffers that G1 to G7 share in the tree tier: the nodes along a Hilbert curve, and a tree over runs of them.

use super::bodies::Bodies;
use super::inputs::{NamedBuffers, StageInputs};
use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, shader};
use crate::layout::buffers::stride;
use crate::layout::laws::{Accuracy, Expansion, Overlap};
use crate::ops::RadixSort;

const LEAF: usize = 32;
const ROOTS: usize = 32;
/// Leaves share a far field with those under the same cell this many levels up.
pub(super) const CLUSTER_LEVELS: u32 = 2;

/// The heap of `layout/stages/tree/cell.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub leaves: usize,
    /// The level of the leaves. The roots are level 0.
    pub depth: u32,
}

impl Shape {
    fn new(nodes: usize) -> Self {
        let leaves = nodes.div_ceil(LEAF);
        let depth = leaves.div_ceil(ROOTS).next_power_of_two().ilog2().div_ceil(2).max(CLUSTER_LEVELS);
        Self { leaves, depth }
    }

    pub(super) fn first(level: u32) -> usize {
        ROOTS * ((1 << (2 * level)) - 1) / 3
    }

    /// The number of cells with mass.
    pub(super) fn width(self, level: u32) -> usize {
        self.leaves.div_ceil(1 << (2 * (self.depth - level)))
    }

    fn cluster_level(self) -> u32 {
        self.depth - CLUSTER_LEVELS
    }
}

pub(super) struct Tree<'a> {
    pub inputs: StageInputs<'a>,
    pub shape: Shape,
    pub sort: RadixSort,
    pub bodies: Bodies,
    pub accuracy: Accuracy,
    /// Those that have a far field.
    pub clusters: usize,
    expansion: Expansion,
    cells: Buffer<[f32; 12]>,
    boxes: Buffer<f32>,
    discs: Option<Buffer<[f32; 3]>>,
    /// What each cluster's far walk leaves to the near walks.
    far_samples: Buffer<[f32; 4]>,
    near_lists: Buffer<u32>,
    /// Under a soft push, the force and the stiffness that the near walk finds for each body.
    pub pushes: Option<Buffer<[f32; 4]>>,
}

/// The length of a cluster's list of near cells.
fn list_length(dim: usize) -> usize {
    if dim == 2 { 128 } else { 256 }
}

impl<'a> Tree<'a> {
    /// Over these `nodes`, or else over all.
    pub(super) fn new(inputs: StageInputs<'a>, sort: RadixSort, nodes: Option<&Buffer<u32>>) -> Result<Self> {
        let (buffers, laws) = (inputs.buffers, &inputs.model.laws);
        let (context, shape) = (&buffers.context, Shape::new(sort.keys().len()));
        let cell_count = Shape::first(shape.depth) + shape.leaves.next_multiple_of(4);
        let expansion = laws.push.law.expansion(buffers.dim);
        let (accuracy, clusters) = match (&laws.overlap, shape.width(shape.cluster_level())) {
            (Some(_), _) => (Overlap::ACCURACY, 0),
            (None, clusters) if laws.integrator.relaxes() => (expansion.start_accuracy, clusters),
            (None, clusters) => (expansion.accuracy, clusters),
        };
        Ok(Self {
            inputs,
            shape,
            bodies: Bodies::new(buffers, &sort, nodes)?,
            sort,
            accuracy,
            clusters,
            expansion,
            cells: context.zeroed(cell_count)?,
            boxes: context.zeroed(cell_count * 2 * stride(buffers.dim))?,
            discs: laws.overlap.as_ref().map(|_| context.zeroed(cell_count)).transpose()?,
            far_samples: context.zeroed(clusters * LEAF)?,
            near_lists: context.zeroed(clusters * list_length(buffers.dim))?,
            pushes: laws.has_soft_push().then(|| context.zeroed(shape.leaves * LEAF)).transpose()?,
        })
    }

    pub(super) fn exposed(&self) -> NamedBuffers {
        let own = [("cells", self.cells.cast()), ("boxes", self.boxes.cast())];
        self.bodies.exposed(&self.sort).into_iter().chain(own).collect()
    }

    /// Starts a dispatch of `kernel` with the model's law of push and its expansion.
    pub(super) fn dispatch(&self, kernel: Kernel) -> Binder<'a> {
        let kernel = kernel.with(shader!("layout/stages/tree/cell")).with(self.expansion.wgsl.clone());
        (self.bodies.bind(self.inputs.dispatch(&self.inputs.repulsive(kernel))))
            .bind("cells", &self.cells)
            .bind("boxes", &self.boxes)
            .bind_some("discs", self.discs.as_ref())
            .param("leaves", self.shape.leaves as u32)
            .param("first_leaf", Shape::first(self.shape.depth) as u32)
            .param("first_cluster", Shape::first(self.shape.cluster_level()) as u32)
    }

    /// The same for a kernel that walks the tree, with that walk's share of the [`Accuracy`].
    pub(super) fn walk(&self, kernel: Kernel, [theta, thin_theta]: [f32; 2]) -> Binder<'a> {
        let kernel = kernel.with(shader!("layout/stages/tree/walk")).writes_control();
        (self.dispatch(kernel.constant("LIST", list_length(self.inputs.buffers.dim) as u32)))
            .bind("far_samples", &self.far_samples)
            .bind("near_lists", &self.near_lists)
            .bind_some("pushes", self.pushes.as_ref())
            .param("two", 2u32)
            .param("theta", theta)
            .param("thin_theta", thin_theta)
            .param("clearance", self.accuracy.clearance)
    }
}
