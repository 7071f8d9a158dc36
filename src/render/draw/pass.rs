//! One layout's picture for one camera, drawn by compute kernels.
//!
//! Kernels add coverage up as integers, so the picture is the one that a PNG would show, whatever the order of the
//! threads, and a million nodes smaller than a pixel cost no more than their reads.

use std::sync::{Arc, OnceLock};

use bevy::math::UVec2;
use parking_lot::Mutex;

use super::resources::DrawResources;
use super::tables::{Bindings, StyleTables};
use super::view::ViewUniform;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Stopwatch};
use crate::ops::ArcWindow;
use crate::render::kernels::SLICES;
use crate::{Error, Result};

/// Dispatches are made this large, and each frame runs as much of them as it needs.
const MOST_GROUPS: usize = 1 << 24;

/// A camera's memory, which outlasts every change of graph and style.
pub(in crate::render) struct PixelBuffers {
    pub size: UVec2,
    /// Each pixel's colour and depth.
    pub pixels: Buffer<[u32; 2]>,
    pub stopwatch: Option<Stopwatch>,
    view: Buffer<ViewUniform>,
    edge_sums: Buffer<[u32; 4]>,
    speck_sums: Buffer<[u32; 4]>,
    top_discs: Buffer<[u32; 2]>,
    /// For styled edges and for translucent nodes, from when there are any.
    extra_sums: [OnceLock<Buffer<[u32; 4]>>; 2],
}

/// It costs nothing to make: the thread that encodes binds it.
pub(in crate::render) struct DrawPass {
    pub resources: Arc<DrawResources>,
    pub buffers: Arc<PixelBuffers>,
    tables: Arc<Mutex<StyleTables>>,
    /// The tables as they were when it was last drawn.
    bindings: Mutex<Option<Arc<Bindings>>>,
    dispatches: Mutex<Option<Dispatches>>,
}

struct Dispatches {
    cleared: Vec<Buffer<u32>>,
    nodes: Dispatch,
    /// Each with the number of edges in its list.
    listed_edges: Vec<(Dispatch, usize)>,
    /// For each window of arcs.
    edges: Vec<Dispatch>,
    resolve: Dispatch,
}

impl PixelBuffers {
    pub(super) fn new(context: &Context, size: UVec2) -> Result<Self> {
        let (count, limit) =
            (size.as_u64vec2().element_product(), context.gpu().limits().max_storage_buffer_binding_size);
        if 16 * count > limit {
            return Err(Error::too_large("a camera's view, in pixels,", count, limit / 16));
        }
        let count = count as usize;
        Ok(Self {
            size,
            pixels: context.zeroed(count)?,
            stopwatch: Stopwatch::new(context, 1)?,
            view: context.zeroed(1)?,
            edge_sums: context.zeroed(count)?,
            speck_sums: context.zeroed(count)?,
            top_discs: context.zeroed(count)?,
            extra_sums: Default::default(),
        })
    }

    /// One of the extra sums, or a stand-in for a kernel that will not touch it.
    fn extra_sums(&self, context: &Context, which: usize, is_used: bool) -> Result<Buffer<[u32; 4]>> {
        match self.extra_sums[which].get() {
            _ if !is_used => context.zeroed(1),
            Some(sums) => Ok(sums.clone()),
            None => context.zeroed(self.pixels.len()).inspect(|sums| _ = self.extra_sums[which].set(sums.clone())),
        }
    }
}

impl DrawPass {
    pub(super) fn new(
        resources: Arc<DrawResources>,
        buffers: Arc<PixelBuffers>,
        tables: Arc<Mutex<StyleTables>>,
    ) -> Self {
        Self { resources, buffers, tables, bindings: Mutex::default(), dispatches: Mutex::default() }
    }

    /// Starts a dispatch that has the positions, the view and the styles of the picture that was last drawn. It is for
    /// the thread that encodes.
    pub(in crate::render) fn dispatch(&self, kernel: &Kernel) -> Binder<'_> {
        (self.resources.positions.dispatch(&self.resources.context, kernel.clone()))
            .bind("view", &self.buffers.view)
            .bind_some("styles", self.bindings.lock().as_ref().map(|bindings| &bindings.styles))
    }

    fn bind(&self, bindings: &Bindings) -> Result<Dispatches> {
        let (resources, buffers) = (&self.resources, &self.buffers);
        let (context, kernels) = (&resources.context, &resources.kernels);
        let (list, marks) = bindings.styled_edges.clone().unzip();
        let (has_styled_edges, marks) = (list.is_some(), marks.map_or_else(|| context.zeroed(1), Ok)?);
        let styled_sums = buffers.extra_sums(context, 0, has_styled_edges)?;
        let translucent_sums = buffers.extra_sums(context, 1, bindings.has_translucent_nodes)?;
        let on_pixels = |kernel: &Kernel| {
            self.dispatch(kernel).bind("top_discs", &buffers.top_discs).bind("translucent_sums", &translucent_sums)
        };
        let edges = |window: &ArcWindow| {
            (resources.positions.bind_arcs(self.dispatch(&kernels.edges), window))
                .bind("sums", &buffers.edge_sums)
                .bind("marks", &marks)
                .param("count", window.arcs().len() as u32)
                .param("has_marks", has_styled_edges)
                .groups(MOST_GROUPS)
        };
        let listed = |binder: Binder, sums: &Buffer<[u32; 4]>, count: usize| {
            Ok((binder.bind("sums", sums).param("count", count as u32).groups(MOST_GROUPS)?, count))
        };
        let lit = bindings.lit_edges.iter().map(|edges| {
            listed(self.dispatch(&kernels.lit_edges).bind("lit_edges", edges), &buffers.speck_sums, edges.len())
        });
        let styled = list.iter().map(|list| {
            let binder = self.dispatch(&kernels.styled_edges).bind("styled_edges", &list.edges);
            listed(binder.bind("found", &list.found).bind("marks", &marks), &styled_sums, list.count)
        });
        let resolve = (on_pixels(&kernels.resolve))
            .bind("edge_sums", &buffers.edge_sums)
            .bind("speck_sums", &buffers.speck_sums)
            .bind("styled_sums", &styled_sums)
            .bind("pixels", &buffers.pixels)
            .param("has_styled_edges", has_styled_edges)
            .param("has_translucent_nodes", bindings.has_translucent_nodes);
        let sums = [&buffers.edge_sums, &buffers.speck_sums, &styled_sums, &translucent_sums];
        Ok(Dispatches {
            cleared: sums.into_iter().map(Buffer::cast).chain([buffers.top_discs.cast()]).collect(),
            nodes: on_pixels(&kernels.nodes).bind("sums", &buffers.speck_sums).groups(MOST_GROUPS)?,
            listed_edges: lit.chain(styled).collect::<Result<_>>()?,
            edges: resources.positions.rows.windows().iter().map(edges).collect::<Result<_>>()?,
            resolve: resolve.threads(buffers.pixels.len())?,
        })
    }

    /// Adds the view's slices of the edges. The first slice begins a new picture, which has every node and every listed
    /// edge.
    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &ViewUniform) -> Result<()> {
        // The update of the tables has failed and says so, and the last picture stays.
        let Some(bindings) = self.tables.lock().bindings_for(&self.resources).cloned() else { return Ok(()) };
        let is_bound = self.bindings.lock().replace(bindings.clone()).is_some_and(|old| Arc::ptr_eq(&old, &bindings));
        let mut dispatches = self.dispatches.lock();
        let kept = dispatches.take().filter(|_| is_bound);
        let dispatches = dispatches.insert(kept.map_or_else(|| self.bind(&bindings), Ok)?);

        self.write(view);
        if view.first_slice == 0 {
            dispatches.cleared.iter().for_each(|buffer| encoder.clear_buffer(buffer.raw(), 0, None));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            for (edges, count) in &dispatches.listed_edges {
                edges.encode_first(&mut pass, 4 * view.listed_shares as usize * count)?;
            }
            if view.has_discs != 0 {
                dispatches.nodes.encode_first(&mut pass, view.node_count as usize * view.node_shares as usize)?;
            }
        }
        let queries = self.buffers.stopwatch.as_ref().map(|stopwatch| stopwatch.start(1));
        let windows = self.resources.positions.rows.windows();
        let timestamp_writes = queries.as_ref().and_then(|queries| queries.lap(0, true, true));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        for (window, edges) in windows.iter().zip(&dispatches.edges).filter(|_| view.gain > 0.0) {
            let arcs = window.arcs().len().div_ceil(SLICES as usize) * view.slice_count as usize;
            edges.encode_first(&mut pass, 4 * view.edge_shares as usize * arcs)?;
        }
        drop(pass);
        queries.inspect(|queries| queries.resolve(encoder));
        dispatches.resolve.encode(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()))
    }

    /// The write lands before all of this frame's commands, and after those of the last, which have been submitted.
    fn write(&self, view: &ViewUniform) {
        self.resources.context.gpu().queue().write_buffer(self.buffers.view.raw(), 0, bytemuck::bytes_of(view));
    }
}
