//! One frame's changes to the tables.

use std::sync::Arc;

use super::edges::{EdgeChange, EdgeKey, EdgeList, EdgeTable};
use super::lights::{LightTable, Lights};
use super::nodes::NodeTable;
use super::work::Work;
use crate::Result;
use crate::gpu::{Buffer, Recording};
use crate::picture::style::Proportions;
use crate::render::draw::remaining::Remaining;
use crate::render::draw::resources::{DrawResources, is_quickly_matched};
use crate::render::style::NodeStyle;

pub(in crate::render::draw) struct StyleUpdate {
    pub resources: Arc<DrawResources>,
    pub remaining: Remaining,
    pub proportions: Proportions,
    /// How much of the way the radii go in this frame.
    pub share: f32,
    /// Whether `nodes` and `edges` are all the styles that there are, as they must be for a graph of another lineage.
    pub is_complete: bool,
    pub nodes: Vec<(u32, NodeStyle)>,
    pub edges: Vec<(EdgeKey, EdgeChange)>,
    /// If they have changed.
    pub lights: Option<Lights>,
    pub has_translucent_nodes: bool,
}

/// What the kernels that draw read. It is replaced only when they must be bound again.
pub(in crate::render::draw) struct Bindings {
    pub styles: Buffer<[u32; 2]>,
    /// With the marks of all arcs.
    pub styled_edges: Option<(EdgeList, Buffer<u32>)>,
    pub lit_edges: Option<Buffer<[u32; 4]>>,
    pub has_translucent_nodes: bool,
}

#[derive(Default)]
pub(in crate::render::draw) struct StyleTables {
    nodes: Option<(Arc<DrawResources>, NodeTable)>,
    edges: EdgeTable,
    lights: Lights,
    light_table: Option<LightTable>,
    bindings: Option<Arc<Bindings>>,
    /// Counts the graphs that were carried into.
    generation: u32,
}

impl StyleTables {
    /// There are none after a failure.
    pub(in crate::render::draw) fn bindings_for(&self, resources: &Arc<DrawResources>) -> Option<&Arc<Bindings>> {
        self.bindings.as_ref().filter(|_| self.nodes.as_ref().is_some_and(|(of, _)| Arc::ptr_eq(of, resources)))
    }

    /// Returns what it has encoded, whose buffers must outlast the submit.
    pub(in crate::render::draw) fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        update: StyleUpdate,
    ) -> Result<Recording> {
        let resources = update.resources.clone();
        let mut work = Work { resources: &resources, encoder, recording: Recording::default() };
        self.record(&mut work, update).inspect_err(|_| *self = Self::default())?;
        let Work { encoder, recording, .. } = work;
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        recording.entries().iter().try_for_each(|entry| entry.dispatch.encode(&mut pass))?;
        Ok(recording)
    }

    fn record(&mut self, work: &mut Work, update: StyleUpdate) -> Result<()> {
        let StyleUpdate { resources, is_complete, has_translucent_nodes, .. } = update;
        if is_complete {
            self.edges = EdgeTable::default();
        }
        let (nodes, has_moved) = self.carry(work, is_complete)?;
        nodes.set_overrides(work, &update.nodes)?;
        nodes.compose(work, &update.proportions, update.share, &update.remaining, self.generation)?;

        for (key, change) in update.edges {
            self.edges.apply(key, change, &resources.positions.graph);
        }
        self.edges.upload(work)?;
        let is_relit = has_moved || update.lights.is_some();
        if is_relit {
            self.lights = update.lights.unwrap_or_else(|| self.lights.clone());
            self.light_table = LightTable::new(work, &self.lights)?;
        }
        let is_outdated = std::mem::take(&mut self.edges.needs_marking) || is_relit || is_complete;
        let last = self.bindings.take();
        let bindings = match last.clone().filter(|it| !is_outdated && it.has_translucent_nodes == has_translucent_nodes)
        {
            Some(bindings) => bindings,
            None => Arc::new(Bindings {
                styles: nodes.styles.clone(),
                styled_edges: self.mark_edges(work, last.as_deref())?,
                lit_edges: self.light_table.as_ref().map(|table| table.edges.clone()),
                has_translucent_nodes,
            }),
        };
        if let Some(table) = &self.light_table {
            table.light(work, &nodes.styles, bindings.styled_edges.as_ref().map(|(_, marks)| marks))?;
        }
        (self.nodes, self.bindings) = (Some((resources, nodes)), Some(bindings));
        Ok(())
    }

    /// The nodes' table for the positions and the styles of this frame, and whether the positions are new.
    fn carry(&mut self, work: &mut Work, is_complete: bool) -> Result<(NodeTable, bool)> {
        let resources = work.resources;
        let old = match self.nodes.take() {
            Some((old, table)) if Arc::ptr_eq(&old.positions, &resources.positions) => {
                if is_complete {
                    table.clear_overrides(work);
                }
                if !Arc::ptr_eq(&old.styled, &resources.styled) {
                    table.restyle(work)?;
                }
                return Ok((table, false));
            }
            old => old,
        };
        let (table, graph) = (NodeTable::new(work)?, &resources.positions.graph);
        if let Some((old, old_table)) = old.filter(|(old, _)| is_quickly_matched(&old.positions.graph, graph)) {
            let map = graph.nodes_from(&old.positions.graph);
            table.carry_from(work, &old_table, &map, !is_complete)?;
            self.edges.carry(&old.positions.graph, graph, &map);
            self.generation = self.generation.wrapping_add(1);
        }
        table.restyle(work)?;
        Ok((table, true))
    }

    fn mark_edges(&self, work: &mut Work, last: Option<&Bindings>) -> Result<Option<(EdgeList, Buffer<u32>)>> {
        let Some(list) = &self.edges.list else { return Ok(None) };
        let words = work.resources.positions.rows.arc_count().div_ceil(8);
        let kept = last.and_then(|last| last.styled_edges.as_ref()).filter(|(_, marks)| marks.len() == words);
        let marks = kept.map_or_else(|| work.resources.context.zeroed(words), |(_, marks)| Ok(marks.clone()))?;
        work.encoder.clear_buffer(marks.raw(), 0, None);
        list.mark_arcs(work, &marks)?;
        Ok(Some((list.clone(), marks)))
    }
}
