//! Draws the edges, which are nearly all the work of a large picture, as a job on the GPU.

use std::ops::ControlFlow;
use std::sync::Arc;

use bevy_ecs::component::Component;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;

use super::strokes::{edge_shares, packed, sum_unit, with_strokes};
use crate::engine::JobSet;
use crate::gpu::{Binder, Buffer, kernel};
use crate::ops::ArcWindow;
use crate::picture::style::{self, Style};
use crate::schedule::{AddAlgorithm, Algorithm, OnGraph, Output, Plan, Planner, Readback, Steps, resident_graph};
use crate::{Engine, Error, Graph, Result, View};

/// A strip's sums take at most this, so that they mostly stay in a large GPU's cache.
const STRIP_BYTES: u64 = 32 << 20;
/// The work of one step, which stays far below a driver's watchdog on a small GPU.
const THREADS_PER_STEP: usize = 1 << 24;

/// The background with the edges on it, in pages that each fit one binding.
#[derive(Clone)]
pub(in crate::picture) struct EdgeLayer {
    pages: Arc<Vec<Vec<[u8; 4]>>>,
    width: usize,
    page_rows: usize,
}

impl EdgeLayer {
    /// Reads the edges where a job left them on the device, and otherwise uploads their list.
    pub(in crate::picture) async fn draw(engine: &mut Engine, graph: &Graph, style: &Arc<Style>) -> Result<Self> {
        let resident = resident_graph(engine.world_mut(), graph, View::Symmetric);
        // The colours and widths of edges are in the order of their list.
        let resident = resident.filter(|_| style.edges.colors.is_empty() && style.edges.widths.is_empty());
        let options = DrawEdges { graph: graph.clone(), style: style.clone(), resident: resident.is_some() };
        let mut jobs = JobSet::new(engine.app_mut().add_algorithm::<DrawEdges>());
        let mut job = jobs.spawn_job(DrawEdges::NAME, options);
        if let Some(graph) = resident {
            job.insert(OnGraph(graph));
        }
        let job = job.id();
        jobs.wait(|_| ControlFlow::Continue(())).await?;
        jobs.world().get::<Output<Self>>(job).map(|layer| Self::clone(layer)).ok_or(Error::Interrupted)
    }

    pub(super) fn row(&self, y: usize) -> &[[u8; 4]] {
        &self.pages[y / self.page_rows][y % self.page_rows * self.width..][..self.width]
    }
}

#[derive(Component, Clone)]
struct DrawEdges {
    graph: Graph,
    style: Arc<Style>,
    resident: bool,
}

/// `Node` of `picture/shapes.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    center: Vec2,
    radius: f32,
    color: u32,
}

/// As many edges, or arcs of the symmetric view, as fit one binding.
struct Window {
    first: usize,
    count: usize,
    ends: Buffer<u32>,
    weights: Option<Buffer<f32>>,
    colors: Option<Buffer<u32>>,
    widths: Option<Buffer<f32>>,
}

/// How the work is cut up: `Strip` of `picture/strip.wgsl`.
struct Strip {
    sums: Buffer<u32>,
    size: [u32; 2],
    rows: u32,
    slices: u32,
    unit: f32,
}

impl Strip {
    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let binder = binder.bind("sums", &self.sums).param("width", self.size[0]).param("height", self.size[1]);
        binder.param("rows", self.rows).param("slices", self.slices).param("unit", self.unit)
    }
}

impl DrawEdges {
    fn windows(&self, planner: &Planner) -> Result<Vec<Window>> {
        if self.resident {
            let window = |window: &ArcWindow| Window {
                first: window.arcs().start,
                count: window.arcs().len(),
                ends: window.neighbors().clone(),
                weights: window.weights().cloned(),
                colors: None,
                widths: None,
            };
            return Ok(planner.view(View::Symmetric)?.windows().iter().map(window).collect());
        }
        let upload = |ends: std::ops::Range<usize>| {
            let edges = ends.start / 2..ends.end / 2;
            let (style, part) = (&self.style.edges, || edges.clone());
            let colors = style.colors.get(part()).map(|colors| colors.iter().copied().map(packed).collect::<Vec<_>>());
            Ok(Window {
                first: edges.start,
                count: edges.len(),
                ends: planner.upload(self.graph.edges()[edges.clone()].as_flattened())?,
                weights: self.graph.weights().map(|weights| planner.upload(&weights[part()])).transpose()?,
                colors: colors.map(|colors| planner.upload(&colors)).transpose()?,
                widths: style.widths.get(part()).map(|widths| planner.upload(widths)).transpose()?,
            })
        };
        ArcWindow::ranges(planner.gpu(), 2 * self.graph.edge_count()).map(upload).collect()
    }
}

impl Algorithm for DrawEdges {
    const NAME: &'static str = "draw-edges";
    type State = Vec<Buffer<[u8; 4]>>;
    type Output = EdgeLayer;

    fn views(&self) -> Vec<View> {
        self.resident.then_some(View::Symmetric).into_iter().collect()
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let (style, limits) = (&*self.style, planner.gpu().limits());
        let (width, height) = (style.width as usize, style.height as usize);
        let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30);
        let rows = (binding.min(STRIP_BYTES) as usize / (16 * width)).clamp(1, height);
        let page_rows = (binding as usize / (4 * width * rows)).max(1) * rows;

        let radius = style.nodes.par_iter().map(|node| node.radius).reduce(|| 0.0, f32::max);
        let (windows, shares) = (self.windows(planner)?, edge_shares(&style.edges, width.max(height), radius));
        let unit = sum_unit(self.graph.edge_count(), style.edges.arrows)?;
        let slices = (4 * shares * windows.iter().map(|window| window.count).sum::<usize>()).div_ceil(THREADS_PER_STEP);
        let sums = planner.zeroed(4 * width * rows)?;
        let size = [style.width, style.height];
        let strip = Strip { sums, size, rows: rows as u32, slices: slices as u32, unit };

        let node = |node: &style::Node| Node { center: node.center, radius: node.radius, color: packed(node.color) };
        let nodes = planner.upload_mapped(&style.nodes, node)?;
        let view = self.resident.then(|| planner.view(View::Symmetric)).transpose()?;
        let kernel = with_strokes(kernel!("picture/edges", "picture/strip"))
            .constant("RESIDENT", self.resident)
            .constant("COLORED", !style.edges.colors.is_empty())
            .constant("SIZED", !style.edges.widths.is_empty())
            .constant("WEIGHTED", style.edges.mean_weight > 0.0);
        let tops = (0..height).step_by(page_rows);
        let pages = tops.clone().map(|top| planner.zeroed(width * page_rows.min(height - top)));
        let pages = pages.collect::<Result<Vec<_>>>()?;

        let mut plan = Plan::new(pages.clone()).steps(Steps::Exactly((height.div_ceil(rows) * slices) as u32));
        for window in &windows {
            let per_slice = window.count.div_ceil(slices);
            let binder = (strip.bind(planner.dispatch(&kernel)).bind("nodes", &nodes))
                .bind(if self.resident { "neighbors" } else { "edges" }, &window.ends)
                .bind_some("weights", window.weights.as_ref())
                .bind_some("colors", window.colors.as_ref())
                .bind_some("widths", window.widths.as_ref())
                .bind_some("offsets", view.map(|view| view.offsets()))
                .bind_some("out_degrees", view.and_then(|view| view.out_degrees()))
                .param("first", window.first as u32)
                .param("count", window.count as u32)
                .param("per_slice", per_slice as u32)
                .param("shares", shares as u32)
                .param("node_count", nodes.len() as u32)
                .param("line_width", style.edges.width)
                .param("mean_weight", style.edges.mean_weight)
                .param("arrows", style.edges.arrows);
            plan = plan.step(binder.threads(4 * shares * per_slice)?);
        }
        let resolve = kernel!("picture/resolve", "picture/strip", "picture/tone");
        for (top, page) in tops.zip(&pages) {
            let binder = (strip.bind(planner.dispatch(&resolve)).bind("page", page))
                .param("top", top as u32)
                .param("bottom", (top + page_rows) as u32)
                .param("background", packed(style.palette.background))
                .param("tint", packed(style.edges.tint))
                .param("lean", style.edges.lean)
                .param("gain", style.edges.gain)
                .param("ceiling", style.edges.ceiling)
                .param("contrast", style.edges.contrast);
            plan = plan.step(binder.threads(width * rows)?).read(page);
        }
        Ok(plan)
    }

    fn output(&self, pages: &Self::State, readback: &Readback) -> Result<EdgeLayer> {
        let pages = pages.iter().map(|page| readback.get(page)).collect::<Result<Vec<_>>>()?;
        let width = self.style.width as usize;
        Ok(EdgeLayer { page_rows: pages[0].len() / width, width, pages: Arc::new(pages) })
    }
}
