//! The moments by which a cell of the tree stands for its nodes.

use crate::gpu::shader;

const CARTESIAN: &str = shader!("layout/laws/expansion/cartesian");

/// WGSL with the functions that `layout/stages/tree/cell.wgsl` names, and how near to a cell they hold.
pub(crate) struct Expansion {
    pub wgsl: String,
    pub accuracy: Accuracy,
    /// A start can do with less.
    pub start_accuracy: Accuracy,
}

/// When a cell is far enough to stand for its nodes.
#[derive(Clone, Copy)]
pub(crate) struct Accuracy {
    /// The largest ratio of a cell's radius to its distance, for a round cell and for a thin one, in each walk.
    pub far: [f32; 2],
    pub near: [f32; 2],
    /// The least gap between a cluster and a cell in its far field, in half sides of the cluster.
    pub clearance: f32,
}

impl Expansion {
    /// For a push by 1/d in the plane. The force error is within 0.2% on the hardest point sets of the tests.
    pub(super) fn complex() -> Self {
        Self {
            wgsl: shader!("layout/laws/expansion/complex").into(),
            accuracy: Accuracy { far: [0.72, 0.4], near: [0.8, 0.5], clearance: 0.55 },
            start_accuracy: Accuracy { far: [0.7; 2], near: [1.0; 2], clearance: 0.4 },
        }
    }

    /// For a push by one over this `power` of the distance. The force error is within 1% on the same sets.
    pub(super) fn cartesian(power: u32) -> Self {
        let accuracy = Accuracy { far: [0.4; 2], near: [0.6; 2], clearance: 1.0 };
        let wgsl = format!("{CARTESIAN}\n{}\nconst POWER = {}.0;", shader!("layout/laws/expansion/power"), power + 1);
        Self { wgsl, accuracy, start_accuracy: accuracy }
    }

    /// For a push that declares its own `decay`. The force error is within 2% on even points of any density.
    pub(super) fn of_soft_push() -> Self {
        Self {
            wgsl: CARTESIAN.into(),
            accuracy: Accuracy { far: [0.5; 2], near: [0.6; 2], clearance: 1.0 },
            start_accuracy: Accuracy { far: [0.65; 2], near: [0.85; 2], clearance: 0.6 },
        }
    }
}
