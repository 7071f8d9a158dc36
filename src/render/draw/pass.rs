//! One layout's picture for one camera, drawn by compute kernels.
//!
//! Kernels add coverage up as integers, so the picture is the one that a PNG would show, whatever the order of the
//! threads, and a million nodes smaller than a pixel cost no more than their reads.

use std::sync::Arc;

use bevy::math::UVec2;

use super::resources::{DrawResources, SLICES};
use super::view::{NO_NODE, ViewUniform};
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Stopwatch};
use crate::ops::ArcWindow;
use crate::{Error, Result};

/// Dispatches are made this large, and each frame runs as much of them as it needs.
const MOST_GROUPS: usize = 1 << 24;

/// The memory for each pixel, which outlasts a change of style.
pub(in crate::render) struct PixelBuffers {
    pub size: UVec2,
    /// Each pixel's colour and depth.
    pub pixels: Buffer<[u32; 2]>,
    edge_sums: Buffer<[u32; 4]>,
    speck_sums: Buffer<[u32; 4]>,
    top_discs: Buffer<[u32; 2]>,
}

pub(in crate::render) struct DrawPass {
    pub resources: Arc<DrawResources>,
    pub buffers: Arc<PixelBuffers>,
    pub stopwatch: Option<Stopwatch>,
    /// A position and a node's number.
    pub picked: Buffer<u32>,
    view: Buffer<ViewUniform>,
    /// One for each node, set if it is next to the highlighted one.
    neighbor_bits: Buffer<u32>,
    nodes: Dispatch,
    /// For each window of arcs.
    edges: Vec<[Dispatch; 2]>,
    resolve: Dispatch,
    pick: [Dispatch; 2],
}

impl PixelBuffers {
    pub(super) fn new(context: &Context, size: UVec2) -> Result<Self> {
        let (count, limit) =
            (size.as_u64vec2().element_product(), context.gpu().limits().max_storage_buffer_binding_size);
        if 16 * count > limit {
            return Err(Error::too_large("a camera's view, in pixels,", count, limit / 16));
        }
        let count = count as usize;
        let (pixels, top_discs) = (context.zeroed(count)?, context.zeroed(count)?);
        Ok(Self { size, pixels, top_discs, edge_sums: context.zeroed(count)?, speck_sums: context.zeroed(count)? })
    }
}

impl DrawPass {
    pub(super) fn new(resources: Arc<DrawResources>, buffers: Arc<PixelBuffers>) -> Result<Self> {
        let (context, kernels, rows) = (&resources.context, &resources.kernels, &resources.positions.rows);
        let (view, neighbor_bits) = (context.zeroed(1)?, context.zeroed(rows.row_count().div_ceil(32))?);
        let (best, picked) = (context.zeroed::<u32>(1)?, context.zeroed(4)?);
        let dispatch = |kernel: &Kernel| -> Binder {
            (resources.positions.dispatch(context, kernel.clone()))
                .bind("view", &view)
                .bind("styles", &resources.node_styles)
                .bind("neighbor_bits", &neighbor_bits)
                .bind("top_discs", &buffers.top_discs)
        };
        let edges = |window: &ArcWindow, kernel, sums| {
            (dispatch(kernel).bind("sums", sums).bind("offsets", rows.offsets()))
                .bind_some("out_degrees", rows.out_degrees())
                .bind("neighbors", window.neighbors())
                .bind_some("weights", window.weights())
                .param("first", window.arcs().start as u32)
                .param("count", window.arcs().len() as u32)
                .groups(MOST_GROUPS)
        };
        let both = |window| {
            Ok([
                edges(window, &kernels.edges, &buffers.edge_sums)?,
                edges(window, &kernels.highlighted_edges, &buffers.speck_sums)?,
            ])
        };
        let pick = |kernel| dispatch(kernel).bind("best", &best).bind("picked", &picked);
        let resolve =
            dispatch(&kernels.resolve).bind("edge_sums", &buffers.edge_sums).bind("speck_sums", &buffers.speck_sums);
        Ok(Self {
            nodes: dispatch(&kernels.nodes).bind("sums", &buffers.speck_sums).groups(MOST_GROUPS)?,
            edges: rows.windows().iter().map(both).collect::<Result<_>>()?,
            resolve: resolve.bind("pixels", &buffers.pixels).threads(buffers.pixels.len())?,
            pick: [pick(&kernels.pick[0]).threads(rows.row_count())?, pick(&kernels.pick[1]).groups(1)?],
            stopwatch: Stopwatch::new(context, 1)?,
            picked,
            view,
            neighbor_bits,
            resources,
            buffers,
        })
    }

    /// Adds the view's slices of the edges. The first slice begins a new picture, which has every node.
    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &ViewUniform) -> Result<()> {
        let (buffers, rows) = (&self.buffers, &self.resources.positions.rows);
        let edge_threads = |arcs: usize| 4 * view.edge_shares as usize * arcs;
        self.write(view);
        if view.first_slice == 0 {
            for buffer in
                [buffers.edge_sums.raw(), buffers.speck_sums.raw(), buffers.top_discs.raw(), self.neighbor_bits.raw()]
            {
                encoder.clear_buffer(buffer, 0, None);
            }
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            if view.highlighted != NO_NODE {
                let arcs = self.resources.positions.edges_at(view.highlighted) as usize;
                for [_, edges] in &self.edges {
                    edges.encode_first(&mut pass, edge_threads(arcs))?;
                }
            }
            self.nodes.encode_first(&mut pass, rows.row_count() * view.node_shares as usize)?;
        }
        let timestamp_writes = self.stopwatch.as_ref().and_then(|stopwatch| stopwatch.lap(0, true, true));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        for (window, [edges, _]) in rows.windows().iter().zip(&self.edges).filter(|_| view.gain > 0.0) {
            let blocks = window.arcs().len().div_ceil(SLICES as usize);
            edges.encode_first(&mut pass, edge_threads(blocks * view.slice_count as usize))?;
        }
        drop(pass);
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.resolve(encoder, 1));
        self.resolve.encode(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()))
    }

    /// Finds the node under the view's pointer.
    pub(in crate::render) fn pick(&self, encoder: &mut wgpu::CommandEncoder, view: &ViewUniform) -> Result<()> {
        self.write(view);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.pick.iter().try_for_each(|dispatch| dispatch.encode(&mut pass))
    }

    /// The write lands before all of this frame's commands, and after those of the last, which have been submitted.
    fn write(&self, view: &ViewUniform) {
        self.resources.context.gpu().queue().write_buffer(self.view.raw(), 0, bytemuck::bytes_of(view));
    }
}
