//! Going on from an earlier layout of the job. The new plan's setup copies it on the device: from the plan that still
//! runs, with its motion and its speed or temperature, or else from the last output.

use super::earlier_pivots::EarlierPivots;
use super::new_nodes;
use super::resume::Change;
use crate::gpu::{Buffer, Recording, kernel};
use crate::layout::buffers::{LayoutBuffers, State, stride};
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::layout::models::{Edges, Model};
use crate::layout::output::{Layout, Origin, Statistics};
use crate::layout::steering::LastPlaces;
use crate::ops::{carry_over, fill, for_each, sequence};
use crate::schedule::{Plan, Planner};
use crate::{Graph, Result, View};

pub(super) struct Earlier {
    pub graph: Graph,
    pub origin: Origin,
    /// See [`Change::growth`].
    pub growth: f32,
    dim: usize,
    /// In node order, packed.
    published: Buffer<f32>,
    state: Buffer<State>,
    running: Option<(LayoutBuffers, Model)>,
    pivots: EarlierPivots,
}

impl Earlier {
    pub(super) fn find(planner: &Planner) -> Result<Option<Self>> {
        let checkpoint = planner.checkpoint::<Layout>().and_then(|(layout, graph)| Some((layout, graph?)));
        if let Some(predecessor) = planner.predecessor()
            && let Some(LayoutPlan { finish: Some(finish), growth, .. }) = predecessor.state()
        {
            let (graph, buffers, model) =
                (predecessor.planner().graph()?, &finish.buffers, finish.model.lock().clone());
            let has_rested = checkpoint.is_some_and(|(layout, of)| layout.stop.is_some() && of.is_same(graph));
            return Ok(Some(Self {
                graph: graph.clone(),
                origin: Origin::new(&model),
                growth: if has_rested { 0.0 } else { *growth },
                dim: buffers.dim,
                published: buffers.published.clone(),
                state: buffers.state.clone(),
                running: Some((buffers.clone(), model)),
                pivots: finish.pivots.clone().map_or(EarlierPivots::None, EarlierPivots::Running),
            }));
        }
        let Some((layout, graph)) = checkpoint else { return Ok(None) };
        let Statistics { centroid, low, high, rms_radius, .. } = layout.statistics;
        Ok(Some(Self {
            graph: graph.clone(),
            origin: layout.origin,
            growth: 0.0,
            dim: layout.positions.columns(),
            published: planner.upload(layout.positions.values())?,
            state: planner.upload(&[State { centroid, low, high, rms_radius, ..State::default() }])?,
            running: None,
            pivots: layout.pivots.clone().map_or(EarlierPivots::None, EarlierPivots::Recorded),
        }))
    }

    /// For a job of this `origin` that starts afresh.
    pub(super) fn into_last_places(self, origin: Origin) -> LastPlaces {
        let factor = origin.factor_from(self.origin);
        LastPlaces { graph: self.graph, positions: self.published, dim: self.dim, factor }
    }

    pub(super) fn resume(&self, planner: &Planner, job: &LayoutJob, change: &Change) -> Result<Plan<LayoutPlan>> {
        let start = if self.running.is_some() { StartedFrom::Predecessor } else { StartedFrom::Checkpoint };
        let carry = |buffers: &LayoutBuffers| {
            let mut work = self.carry(job, change, buffers)?;
            if let Edges::Inherited(rule) = &job.model.edges {
                let view = planner.view(View::Symmetric)?;
                work.append(&rule.apply(planner, planner.graph()?, view, &job.finest.rows)?);
            }
            work.append(&new_nodes::place(buffers, &job.model, change)?);
            Ok(work)
        };
        job.resumed_phase(planner, start, change.growth, carry, |buffers, components| {
            self.pivots.carry(job, &change.nodes, buffers, components)
        })
    }

    /// The work that sets the state, and what [`slots::load`](crate::layout::stages::slots::load) takes of the old nodes.
    fn carry(&self, job: &LayoutJob, change: &Change, buffers: &LayoutBuffers) -> Result<Recording> {
        let (context, factor) = (&buffers.context, job.origin.factor_from(self.origin));
        // The positions in the slots are the layout's own, and the published ones have small components enlarged.
        let (mut work, slot_of, positions, old_stride) = match &self.running {
            Some((old, _)) => (Recording::default(), old.slot_of.clone(), &old.position, stride(self.dim)),
            None => {
                let rows = context.zeroed(self.graph.node_count())?;
                (sequence(context, &rows)?, rows, &self.published, self.dim)
            }
        };
        let moving = self.running.as_ref().filter(|_| self.dim == buffers.dim && job.origin.has_laws_of(self.origin));
        let sources = context.zeroed(buffers.count)?;
        work.append(&fill(context, &sources, u32::MAX)?);
        work.append(&carry_over(context, &change.nodes, &slot_of, &sources, 1)?);
        if let Some((old, _)) = &self.running {
            work.append(&carry_over(context, &change.nodes, &old.packed_sizes, &buffers.packed_sizes, 1)?);
        }
        let carry_nodes = buffers.spatial(kernel!("layout/start/handover/carry_nodes"));
        work.push(for_each(context, carry_nodes, buffers.count, |binder| {
            (buffers.bind(binder).bind("sources", &sources))
                .bind("old_position", positions)
                .bind("old_previous", moving.map_or(positions, |(old, _)| &old.previous))
                .param("old_dim", self.dim as u32)
                .param("old_stride", old_stride as u32)
                .param("keeps_motion", moving.is_some())
                .param("factor", factor)
        })?);
        let carry_state = buffers.spatial(kernel!("layout/start/handover/carry_state", "layout/lib/change"));
        let carry_state = (buffers.dispatch(&carry_state).adjustable(&buffers.parameters))
            .bind("old_state", &self.state)
            .param("keeps_motion", moving.is_some())
            .param("factor", factor)
            .param("first_heat", moving.map_or(1.0, |(_, old)| job.model.heat_after(old, change.share)));
        work.push(carry_state.groups(1)?);
        Ok(work)
    }
}
