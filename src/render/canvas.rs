//! One layout's picture for one camera, drawn by compute kernels.
//!
//! Kernels add coverage up as integers, so the picture is the one that a PNG would show, whatever the order of the
//! threads, and a million nodes smaller than a pixel cost no more than their reads.

use std::sync::Arc;

use bevy::math::UVec2;

use super::kit::{Kit, SLICES};
use super::view::{NO_NODE, View};
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Stopwatch};
use crate::ops::ArcWindow;
use crate::{Error, Result};

/// Dispatches are made this large, and each frame runs as much of them as it needs.
const MOST_GROUPS: usize = 1 << 24;

/// The memory for each pixel, which outlasts a kit.
pub(super) struct Sheet {
    pub size: UVec2,
    /// Each pixel's colour and depth.
    pub pixels: Buffer<[u32; 2]>,
    edge_sums: Buffer<[u32; 4]>,
    speck_sums: Buffer<[u32; 4]>,
    claims: Buffer<[u32; 2]>,
}

pub(super) struct Canvas {
    pub kit: Arc<Kit>,
    pub sheet: Arc<Sheet>,
    pub stopwatch: Option<Stopwatch>,
    /// A position and a node's number.
    pub picked: Buffer<u32>,
    pub view: Buffer<View>,
    lit: Buffer<u32>,
    nodes: Dispatch,
    /// For each window of arcs.
    edges: Vec<[Dispatch; 2]>,
    develop: Dispatch,
    pick: [Dispatch; 2],
}

impl Sheet {
    pub(super) fn new(context: &Context, size: UVec2) -> Result<Self> {
        let (count, limit) =
            (size.as_u64vec2().element_product(), context.gpu().limits().max_storage_buffer_binding_size);
        if 16 * count > limit {
            return Err(Error::too_large("a camera's view, in pixels,", count, limit / 16));
        }
        let count = count as usize;
        let (pixels, claims) = (context.zeroed(count)?, context.zeroed(count)?);
        Ok(Self { size, pixels, claims, edge_sums: context.zeroed(count)?, speck_sums: context.zeroed(count)? })
    }
}

impl Canvas {
    pub(super) fn new(kit: Arc<Kit>, sheet: Arc<Sheet>) -> Result<Self> {
        let (context, kernels, rows) = (&kit.context, &kit.kernels, &kit.positions.rows);
        let (view, lit) = (context.zeroed(1)?, context.zeroed(rows.row_count().div_ceil(32))?);
        let (best, picked) = (context.zeroed::<u32>(1)?, context.zeroed(4)?);
        let dispatch = |kernel: &Kernel| -> Binder {
            (kit.positions.dispatch(context, kernel.clone()))
                .bind("view", &view)
                .bind("looks", &kit.node_looks)
                .bind("lit", &lit)
                .bind("claims", &sheet.claims)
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
                edges(window, &kernels.edges, &sheet.edge_sums)?,
                edges(window, &kernels.lit_edges, &sheet.speck_sums)?,
            ])
        };
        let pick = |kernel| dispatch(kernel).bind("best", &best).bind("picked", &picked);
        let develop =
            dispatch(&kernels.develop).bind("edge_sums", &sheet.edge_sums).bind("speck_sums", &sheet.speck_sums);
        Ok(Self {
            nodes: dispatch(&kernels.nodes).bind("sums", &sheet.speck_sums).groups(MOST_GROUPS)?,
            edges: rows.windows().iter().map(both).collect::<Result<_>>()?,
            develop: develop.bind("pixels", &sheet.pixels).threads(sheet.pixels.len())?,
            pick: [pick(&kernels.pick[0]).threads(rows.row_count())?, pick(&kernels.pick[1]).groups(1)?],
            stopwatch: Stopwatch::new(context, 1)?,
            picked,
            view,
            lit,
            kit,
            sheet,
        })
    }

    /// Adds the view's slices of the edges. The first slice begins a new picture, which has every node.
    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<()> {
        let (sheet, rows) = (&self.sheet, &self.kit.positions.rows);
        let edge_threads = |arcs: usize| 4 * view.edge_shares as usize * arcs;
        self.write(view);
        if view.first_slice == 0 {
            for buffer in [sheet.edge_sums.raw(), sheet.speck_sums.raw(), sheet.claims.raw(), self.lit.raw()] {
                encoder.clear_buffer(buffer, 0, None);
            }
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            if view.lit_node != NO_NODE {
                let row = &rows.host_offsets()[view.lit_node as usize..];
                for [_, lit] in &self.edges {
                    lit.encode_first(&mut pass, edge_threads((row[1] - row[0]) as usize))?;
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
        self.develop.encode(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()))
    }

    /// Finds the node under the view's pointer.
    pub(super) fn pick(&self, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<()> {
        self.write(view);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.pick.iter().try_for_each(|dispatch| dispatch.encode(&mut pass))
    }

    /// The write lands before all of this frame's commands, and after those of the last, which have been submitted.
    fn write(&self, view: &View) {
        self.kit.context.gpu().queue().write_buffer(self.view.raw(), 0, bytemuck::bytes_of(view));
    }
}
