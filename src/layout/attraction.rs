//! K2: a gather over each node's row, in a copy of the graph that is kept in slot order.

use rayon::prelude::*;

use super::model::{Hubs, Model, Pull, Weighting};
use super::nodes::Nodes;
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Kernel, Recording, kernel};
use crate::ops::{Reduction, exclusive_scan, reduce};
use crate::schedule::GraphView;

/// The rows of one workgroup in each degree tier, as `layout/lib/rows.wgsl` shares them out.
const ROWS_PER_GROUP: [usize; 4] = [1, 8, 32, 256];

/// Rows are padded to whole fours, which a thread loads at once.
pub(super) struct Arcs<'a> {
    nodes: &'a Nodes,
    model: &'a Model,
    view: &'a GraphView,
    pub row_start: Buffer<u32>,
    arcs: Buffer<[u32; 4]>,
    strengths: Option<Buffer<[f32; 4]>>,
}

impl<'a> Arcs<'a> {
    pub(super) fn new(nodes: &'a Nodes, model: &'a Model, view: &'a GraphView) -> Result<Self> {
        if let [first, _, ..] = view.windows() {
            return Err(crate::Error::too_large(
                "a layout, in arcs,",
                view.arc_count() as u64,
                first.arcs().end as u64,
            ));
        }
        let fours = view.host_offsets().par_windows(2).map(|row| (row[1] - row[0]).div_ceil(4) as usize).sum();
        let weighted = model.weighting.is_some() || model.hubs == Hubs::BySourceMass;
        Ok(Self {
            nodes,
            model,
            view,
            row_start: nodes.context.zeroed(nodes.count + 1)?,
            arcs: nodes.context.zeroed(fours)?,
            strengths: weighted.then(|| nodes.context.zeroed(fours)).transpose()?,
        })
    }

    /// Makes the copy, once slots are assigned and `row_start` holds the rows' lengths.
    pub(super) fn copy(&self) -> Result<Recording> {
        let context = &self.nodes.context;
        let mut recording = exclusive_scan(context, &self.row_start)?;
        recording.push(self.over_rows(kernel!("layout/copy_arcs"), &[], None)?);
        if self.strengths.is_some() {
            let dissuade = self.model.hubs == Hubs::BySourceMass;
            let total_mass = context.zeroed(1)?;
            if dissuade {
                recording.append(&reduce(context, Reduction::Sum, &self.nodes.mass.by_node, &total_mass)?);
            }
            let Weighting { invert, offset, scale, influence } = self.model.weighting.unwrap_or(Weighting::PLAIN);
            let kernel = (kernel!("layout/weigh_arcs"))
                .constant("WEIGHTED", self.model.weighting.is_some())
                .constant("DISSUADE_HUBS", dissuade);
            let params = [
                ("invert", invert.into()),
                ("weight_offset", offset.into()),
                ("weight_scale", scale.into()),
                ("influence", influence.into()),
            ];
            recording.push(self.over_rows(kernel, &params, Some(&total_mass))?);
        }
        Ok(recording)
    }

    pub(super) fn attract(&self) -> Result<Dispatch> {
        let Model { pull, pull_strength, hubs, gravity, .. } = *self.model;
        let (law, rest_length) = match pull {
            Pull::Linear => (0u32, 0.0),
            Pull::Logarithmic => (1, 0.0),
            Pull::Quadratic => (2, 0.0),
            Pull::Spring { rest_length } => (3, rest_length),
        };
        let kernel = self.nodes.sized(kernel!("layout/attract")).constant("PULL", law);
        let params = [
            ("pull_strength", pull_strength.into()),
            ("rest_length", rest_length.into()),
            ("divide_by_mass", (hubs == Hubs::ByOwnMass).into()),
            ("gravity", gravity.strength.into()),
            ("strong_gravity", gravity.strong.into()),
            ("about_centroid", gravity.about_centroid.into()),
        ];
        self.over_rows(kernel.constant("WEIGHTED", self.strengths.is_some()), &params, None)
    }

    fn over_rows(
        &self,
        kernel: Kernel,
        params: &[(&'static str, crate::gpu::Scalar)],
        total_mass: Option<&Buffer<f32>>,
    ) -> Result<Dispatch> {
        let [huge_end, large_end, medium_end, _] = self.view.tier_ends();
        let bounds = [0, huge_end as usize, large_end as usize, medium_end as usize, self.nodes.count];
        let groups = bounds.windows(2).zip(ROWS_PER_GROUP).map(|(tier, rows)| (tier[1] - tier[0]).div_ceil(rows)).sum();
        let kernel = kernel.with(crate::gpu::shader!("layout/lib/rows")).constant("TIERED", medium_end > 0);
        let binder = (self.nodes.dispatch(&kernel))
            .bind("offsets", self.view.offsets())
            .bind("neighbors", self.view.windows()[0].neighbors())
            .bind_some("weights", self.view.windows()[0].weights())
            .bind_some("out_degrees", self.view.out_degrees())
            .bind_some("total_mass", total_mass)
            .bind("row_start", &self.row_start)
            .bind("arcs", &self.arcs)
            .bind_some("strengths", self.strengths.as_ref())
            .param("huge_end", huge_end)
            .param("large_end", large_end)
            .param("medium_end", medium_end);
        params.iter().fold(binder, |binder, &(name, value)| binder.param(name, value)).groups(groups)
    }
}
