//! G1 to G7 of the tree tier: sort the nodes along a Hilbert curve, build a tree over runs of them, and walk it.

use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::layout::LayoutStage::{Centroids, Far, Key, Near, Pyramid, Ranges, Sort};
use crate::layout::nodes::{Nodes, stride};
use crate::layout::stages::bodies::Bodies;
use crate::layout::stages::renumber::curve_key;
use crate::layout::stages::stage::Stages;
use crate::ops::RadixSort;

const LEAF: usize = 32;
const ROOTS: usize = 32;
/// Leaves share a far field with those under the same cell this many levels up.
const CLUSTER_LEVELS: u32 = 2;
const LEVELS_PER_MERGE: u32 = 4;
const PARENTS_PER_GROUP: usize = 64;

/// When a cell is far enough to stand for its nodes. The values keep the force error within 0.2% for complex
/// expansions and 1% for Cartesian ones, on the hardest point sets of the tests. A start can do with less.
struct Accuracy {
    /// The largest ratio of a cell's radius to its distance, for a round cell and for a thin one, in each walk.
    far: [f32; 2],
    near: [f32; 2],
    /// The least gap between a cluster and a cell in its far field, in half sides of the cluster.
    clearance: f32,
}

/// The heap of `layout/tree/cell.wgsl`.
#[derive(Clone, Copy)]
struct Shape {
    leaves: usize,
    /// The level of the leaves. The roots are level 0.
    depth: u32,
}

impl Shape {
    fn new(nodes: usize) -> Self {
        let leaves = nodes.div_ceil(LEAF);
        let depth = leaves.div_ceil(ROOTS).next_power_of_two().ilog2().div_ceil(2).max(CLUSTER_LEVELS);
        Self { leaves, depth }
    }

    fn first(level: u32) -> usize {
        ROOTS * ((1 << (2 * level)) - 1) / 3
    }

    /// The number of cells with mass.
    fn width(self, level: u32) -> usize {
        self.leaves.div_ceil(1 << (2 * (self.depth - level)))
    }

    fn cluster_level(self) -> u32 {
        self.depth - CLUSTER_LEVELS
    }
}

struct Tree<'a> {
    nodes: &'a Nodes,
    shape: Shape,
    bodies: Bodies,
    cells: Buffer<[f32; 12]>,
    boxes: Buffer<f32>,
    discs: Option<Buffer<[f32; 3]>>,
}

pub(crate) fn plan(nodes: &Nodes, sort: &RadixSort, sorting: Recording, stages: &mut Stages) -> Result<()> {
    let context = &nodes.context;
    let shape = Shape::new(nodes.count);
    let cell_count = Shape::first(shape.depth) + shape.leaves.next_multiple_of(4);
    let tree = Tree {
        nodes,
        shape,
        bodies: Bodies::new(nodes, sort.sorted_values())?,
        cells: context.zeroed(cell_count)?,
        boxes: context.zeroed(cell_count * 2 * stride(nodes.dim))?,
        discs: nodes.radius.as_ref().map(|_| context.zeroed(cell_count)).transpose()?,
    };
    // Every iteration sorts: an order that is a few iterations old makes wide leaves, and the walk many times slower.
    stages.add(Key, nodes.dispatch(&curve_key(nodes, false)).bind("keys", sort.keys()).threads(nodes.count)?);
    stages.add(Sort, sorting);
    stages.add(Ranges, tree.bodies.gather(nodes)?);
    tree.build(stages)?;
    tree.walk(stages)?;
    stages.expose("cell_key", sort.keys());
    stages.expose("sorted_key", sort.sorted_keys());
    stages.expose("cells", &tree.cells);
    stages.expose("boxes", &tree.boxes);
    tree.bodies.expose(stages);
    Ok(())
}

impl Tree<'_> {
    fn is_complex(&self) -> bool {
        self.nodes.dim == 2 && !self.nodes.is_inverse_square()
    }

    fn accuracy(&self) -> Accuracy {
        let is_starting = self.nodes.stiffness.is_some();
        let (far, near, clearance) = match (self.is_complex(), self.discs.is_some(), is_starting) {
            (_, true, _) => ([0.0; 2], [0.5; 2], 0.0),
            (true, _, true) => ([0.7; 2], [1.0; 2], 0.4),
            (true, _, false) => ([0.6, 0.4], [0.8, 0.5], 0.8),
            (false, ..) => ([0.4; 2], [0.6; 2], 1.0),
        };
        Accuracy { far, near, clearance }
    }

    fn dispatch(&self, kernel: Kernel) -> Binder<'_> {
        let moments = if self.is_complex() { shader!("layout/tree/complex") } else { shader!("layout/tree/cartesian") };
        let kernel = self.nodes.repulsive(kernel.with(shader!("layout/tree/cell")).with(moments));
        (self.bodies.bind(self.nodes.dispatch(&kernel)))
            .bind("cells", &self.cells)
            .bind("boxes", &self.boxes)
            .bind_some("discs", self.discs.as_ref())
            .param("leaves", self.shape.leaves as u32)
            .param("first_leaf", Shape::first(self.shape.depth) as u32)
            .param("first_cluster", Shape::first(self.shape.cluster_level()) as u32)
    }

    fn build(&self, stages: &mut Stages) -> Result<()> {
        stages.add(Centroids, self.dispatch(kernel!("layout/tree/leaves")).threads(self.shape.leaves)?);
        for level in (0..self.shape.depth).rev().step_by(LEVELS_PER_MERGE as usize) {
            let parents = self.shape.width(level);
            let binder = (self.dispatch(kernel!("layout/tree/merge")))
                .param("first_parent", Shape::first(level) as u32)
                .param("parents", parents as u32)
                .param("levels", LEVELS_PER_MERGE.min(level + 1));
            stages.add(Pyramid, binder.groups(parents.div_ceil(PARENTS_PER_GROUP))?);
        }
        Ok(())
    }

    fn walk(&self, stages: &mut Stages) -> Result<()> {
        let Accuracy { far, near, clearance } = self.accuracy();
        let list = if self.nodes.dim == 2 { 128 } else { 256 };
        let clusters = if self.discs.is_some() { 0 } else { self.shape.width(self.shape.cluster_level()) };
        let far_samples = self.nodes.context.zeroed::<f32>(clusters * LEAF * stride(self.nodes.dim))?;
        let near_lists = self.nodes.context.zeroed::<u32>(clusters * list)?;
        let walk = |kernel: Kernel, [theta, thin_theta]: [f32; 2]| {
            let kernel = kernel.with(shader!("layout/tree/walk")).writes_control();
            (self.dispatch(kernel.constant("LIST", list as u32)))
                .bind("far_samples", &far_samples)
                .bind("near_lists", &near_lists)
                .param("two", 2u32)
                .param("theta", theta)
                .param("thin_theta", thin_theta)
                .param("clearance", clearance)
        };
        if clusters > 0 {
            let kernel = kernel!("layout/tree/far_field");
            stages.add(Far, walk(kernel, far).groups(clusters)?);
        }
        let kernel = kernel!("layout/tree/near_field").constant("CLUSTER", 1u32 << (2 * CLUSTER_LEVELS));
        stages.add(Near, walk(kernel, near).groups(self.shape.leaves)?);
        Ok(())
    }
}
