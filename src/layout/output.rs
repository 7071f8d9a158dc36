//! What a layout job gives.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::layout::Repulsion;
use crate::layout::models::model::Scale;
use crate::layout::plan::Iteration;
use crate::schedule::{Array, Readback, Stop};

/// The output of every layout model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// A row of 2 or 3 coordinates for each node.
    pub positions: Array,
    /// The model's iterations since the job last started. The work on the start does not count.
    pub iterations: u32,
    /// Why it stopped. A checkpoint has no reason.
    pub stop: Option<Stop>,
    /// The tier that ran, never [`Repulsion::Auto`].
    pub repulsion: Repulsion,
    /// The extent of `positions`.
    pub statistics: Statistics,
    /// ForceAtlas2's speed in each iteration, or in the last 16,384 of more. Other models leave it empty.
    pub trace: Vec<SpeedRecord>,
    pub(crate) scale: Scale,
    /// It was asked to keep nodes from overlapping, so a picture of it should too.
    pub(crate) prevents_overlap: bool,
}

/// The extent of a layout. In 2D, the third coordinates are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The mean position.
    pub centroid: [f32; 3],
    /// The low corner of the bounding box.
    pub low: [f32; 3],
    /// The high corner of the bounding box.
    pub high: [f32; 3],
    /// The root of the mean squared distance from the centroid.
    pub rms_radius: f32,
    /// The mean length of the free nodes' last step.
    pub mean_step: f32,
}

/// One iteration of ForceAtlas2's speed control.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct SpeedRecord {
    /// How much the forces changed, weighted by mass.
    pub swing: f32,
    /// How much of them stayed.
    pub traction: f32,
    /// The speed that the iteration moved with.
    pub speed: f32,
    /// The factor that the speed is held back by.
    pub efficiency: f32,
}

impl Layout {
    pub(crate) fn read(plan: &Iteration, readback: &Readback) -> Result<Self> {
        let state = readback.get(&plan.nodes.state)?[0];
        let iterations = readback.iterations();
        let mut trace = readback.get(&plan.gauges.trace)?;
        trace.truncate(iterations as usize);
        let oldest = (iterations as usize).checked_rem(trace.len()).unwrap_or(0);
        trace.rotate_left(oldest);
        Ok(Self {
            positions: Array::matrix(readback.get(&plan.nodes.published)?, plan.nodes.dim)?,
            iterations,
            stop: readback.stop(),
            repulsion: plan.repulsion,
            statistics: Statistics {
                centroid: state.centroid,
                low: state.low,
                high: state.high,
                rms_radius: state.rms_radius,
                mean_step: state.mean_step,
            },
            trace,
            scale: plan.scale,
            prevents_overlap: plan.nodes.radius.is_some(),
        })
    }
}
