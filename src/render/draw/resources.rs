//! All that drawing a layout takes besides a camera: each node's style on the device, and the compiled kernels.

use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::platform::time::Instant;
use bevy::prelude::{Component, Entity, UVec2};
use rayon::prelude::*;

use super::extent::BoundsPass;
use crate::gpu::{Buffer, Context, Kernel, kernel, shader};
use crate::picture::raster::strokes::{packed, sum_unit, with_strokes};
use crate::picture::style::{NodeStyles, SPECK_RADIUS};
use crate::picture::{ColorScale, Picture};
use crate::render::positions::Positions;
use crate::scene::claim_input_columns;
use crate::scene::measures::MeasureResult;
use crate::schedule::Array;
use crate::{Error, Graph, Result};

/// The edges are drawn in this many slices, each an even sample of them.
pub(super) const SLICES: u32 = 4096;
/// The least radius of a highlighted node, in pixels.
pub(super) const HIGHLIGHT_RADIUS: f32 = 5.0;

/// A drawn layout's resources, and what tells when it needs new ones.
#[derive(Component, Default)]
pub(crate) struct Styling {
    pub resources: Option<Arc<DrawResources>>,
    /// The inputs of the newest resources, which may be pending.
    pub(super) made_from: Option<StyleKey>,
    /// For `color` and `size`, the name that was looked up and the job that was spawned for it.
    pub(super) implied: [Option<(String, Option<Entity>)>; 2],
    /// Since when a measure has been missing.
    pub(super) waiting_since: Option<Instant>,
    /// An appearance's fault is reported once, however often its resources are made.
    pub(super) reported: Option<Picture>,
}

/// Tells one set of [`StyleInputs`] from another without reading them.
#[derive(Clone)]
pub(super) struct StyleKey {
    pub positions: Arc<Positions>,
    pub picture: Picture,
    pub output: Option<Tick>,
    pub measures: [Option<(Entity, Tick)>; 2],
    pub size: UVec2,
}

/// What resources are made from.
pub(super) struct StyleInputs {
    pub positions: Arc<Positions>,
    pub picture: Picture,
    /// The measures that `color` and `size` name.
    pub results: [Option<MeasureResult>; 2],
    /// The job's last output, which may be of an earlier graph.
    pub layout: Option<Array>,
    pub size: UVec2,
}

pub(crate) struct DrawResources {
    pub positions: Arc<Positions>,
    pub styles: NodeStyles,
    /// The graph with the measures as columns, and the appearance in terms of those.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub measured: (Graph, Picture),
    /// Why the defaults stand in for the appearance.
    pub(super) fault: Option<Error>,
    pub(super) context: Context,
    /// `NodeStyle` of `render/view.wgsl` for each node.
    pub(super) node_styles: Buffer<[u32; 2]>,
    pub(super) sum_unit: f32,
    pub(super) kernels: Kernels,
    pub(super) bounds: BoundsPass,
}

pub(super) struct Kernels {
    pub nodes: Kernel,
    pub edges: Kernel,
    pub highlighted_edges: Kernel,
    pub resolve: Kernel,
    pub pick: [Kernel; 2],
}

impl DrawResources {
    pub(super) fn new(context: Context, inputs: StyleInputs) -> Result<Self> {
        let StyleInputs { positions, picture, layout, size, .. } = &inputs;
        let guess = layout.as_ref().and_then(|layout| fitted(layout, &positions.graph));
        let style = |measured: (Graph, Picture)| {
            Ok((NodeStyles::new(&measured.1, &measured.0, guess.as_deref(), *size)?, measured))
        };
        let (((styles, nodes), measured), fault) = match inputs.measured().and_then(style) {
            Ok(styled) => (styled, None),
            Err(error) => (style((positions.graph.clone(), Picture::default().theme(picture.theme)))?, Some(error)),
        };
        let node_styles: Vec<_> = nodes.par_iter().map(|node| [node.radius.to_bits(), packed(node.color)]).collect();
        let kernels = Kernels::new(positions, styles.zoomed(*size, 1.0).edges.mean_weight > 0.0);
        let Kernels { nodes, edges, highlighted_edges, resolve, pick: [pick, report] } = &kernels;
        for kernel in [nodes, edges, highlighted_edges, resolve, pick, report] {
            context.prepare(&positions.kernel(kernel.clone()))?;
        }
        let bounds = BoundsPass::new(&context, positions)?;
        context.compile()?;
        Ok(Self {
            node_styles: context.upload(&node_styles)?,
            sum_unit: sum_unit(positions.graph.edge_count() + node_styles.len(), measured.1.arrows)?,
            positions: positions.clone(),
            styles,
            measured,
            fault,
            context,
            kernels,
            bounds,
        })
    }
}

impl StyleKey {
    pub(super) fn serves(&self, wanted: &Self) -> bool {
        let area = |key: &Self| key.size.as_vec2().element_product();
        Arc::ptr_eq(&self.positions, &wanted.positions)
            && is_same_style(&self.picture, &wanted.picture)
            && (self.output, self.measures) == (wanted.output, wanted.measures)
            && (0.8..1.25).contains(&(area(self) / area(wanted)))
    }
}

/// A NaN does not equal itself, but prints the same.
pub(super) fn is_same_style(a: &Picture, b: &Picture) -> bool {
    a == b || format!("{a:?}") == format!("{b:?}")
}

impl StyleInputs {
    fn measured(&self) -> Result<(Graph, Picture)> {
        let mut picture = self.picture.clone();
        let Picture { color, color_scale, size, .. } = &mut picture;
        let (_, mut graph) = claim_input_columns(&self.positions.graph, [&mut *color, &mut *size])?;
        for (result, (option, scale)) in self.results.iter().zip([(color, Some(color_scale)), (size, None)]) {
            let Some(result) = result else { continue };
            let (name, column, suited) = result.column(&graph)?;
            scale.filter(|scale| **scale == ColorScale::Auto).into_iter().for_each(|scale| *scale = suited);
            graph = graph.with_column(option.insert(name).as_str(), column)?;
        }
        Ok((graph, picture))
    }
}

impl Kernels {
    fn new(positions: &Positions, by_weight: bool) -> Self {
        let on_discs = |kernel: Kernel| {
            let kernel = kernel.with(shader!("render/view")).with(shader!("render/highlight"));
            kernel.constant("SPECK_RADIUS", SPECK_RADIUS).constant("HIGHLIGHT_RADIUS", HIGHLIGHT_RADIUS)
        };
        let edges = with_strokes(kernel!("render/edges", "render/view"))
            .constant("SLICES", SLICES)
            .constant("WEIGHTED", by_weight && positions.rows.is_weighted());
        Self {
            nodes: on_discs(kernel!("render/nodes")),
            edges: edges.clone().constant("HIGHLIGHT", false),
            highlighted_edges: edges.constant("HIGHLIGHT", true),
            resolve: on_discs(kernel!("render/resolve", "picture/tone")),
            pick: [false, true].map(|report| on_discs(kernel!("render/pick")).constant("REPORT", report)),
        }
    }
}

/// Positions that are near enough to judge sizes and densities by. A node that is new since `layout` is put on a
/// neighbour.
fn fitted(layout: &Array, graph: &Graph) -> Option<Vec<f32>> {
    let (known, dim) = (layout.rows(), layout.columns());
    if 2 * known < graph.node_count() {
        return None;
    }
    let mut positions: Vec<f32> = layout.values().iter().copied().cycle().take(graph.node_count() * dim).collect();
    for ends in graph.edges().iter().filter(|_| known < graph.node_count()) {
        let [old, new] = [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|node| node as usize);
        if new >= known {
            positions.copy_within(old * dim..(old + 1) * dim, new * dim);
        }
    }
    Some(positions)
}
