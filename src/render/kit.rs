//! All that drawing a layout takes besides a camera: each node's look on the device, and the compiled kernels.

use std::sync::Arc;

use bevy::math::UVec2;
use rayon::prelude::*;

use super::Appearance;
use super::source::Positions;
use super::survey::Survey;
use crate::gpu::{Buffer, Context, Kernel, kernel, shader};
use crate::picture::raster::strokes::{packed, sum_unit, with_strokes};
use crate::picture::style::SPECK_RADIUS;
use crate::picture::style::looks::Looks;
use crate::picture::{ColorScale, Picture};
use crate::scene::claim_input_columns;
use crate::scene::measures::Reading;
use crate::schedule::Array;
use crate::{Error, Graph, Result};

/// The edges are drawn in this many slices, each an even sample of them.
pub(super) const SLICES: u32 = 4096;
/// The least radius of a highlighted node, in pixels.
pub(super) const LIT_RADIUS: f32 = 5.0;

/// What a kit is made from.
pub(super) struct Order {
    pub positions: Arc<Positions>,
    pub appearance: Appearance,
    /// The measures that `color` and `size` name.
    pub readings: [Option<Reading>; 2],
    /// The job's last output, which may be of an earlier graph.
    pub layout: Option<Array>,
    pub size: UVec2,
}

pub(crate) struct Kit {
    pub positions: Arc<Positions>,
    pub looks: Looks,
    /// The graph with the measures as columns, and the appearance in terms of those.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub measured: (Graph, Appearance),
    /// Why the defaults stand in for the appearance.
    pub(super) fault: Option<Error>,
    pub(super) context: Context,
    /// `Look` of `render/view.wgsl` for each node.
    pub(super) node_looks: Buffer<[u32; 2]>,
    pub(super) sum_unit: f32,
    pub(super) kernels: Kernels,
    pub(super) survey: Survey,
}

pub(super) struct Kernels {
    pub nodes: Kernel,
    pub edges: Kernel,
    pub lit_edges: Kernel,
    pub develop: Kernel,
    pub pick: [Kernel; 2],
}

impl Kit {
    pub(super) fn new(context: Context, order: Order) -> Result<Self> {
        let Order { positions, layout, size, .. } = &order;
        let guess = layout.as_ref().and_then(|layout| fitted(layout, &positions.graph));
        let style = |measured: (Graph, Appearance)| {
            let picture = measured.1.over(Picture::default());
            Ok((Looks::new(&picture, &measured.0, guess.as_deref(), size.to_array())?, measured))
        };
        let (((looks, nodes), measured), fault) = match order.measured().and_then(style) {
            Ok(styled) => (styled, None),
            Err(error) => {
                (style((positions.graph.clone(), Appearance::default().theme(order.appearance.theme)))?, Some(error))
            }
        };
        let node_looks: Vec<_> = nodes.par_iter().map(|node| [node.radius.to_bits(), packed(node.color)]).collect();
        let kernels = Kernels::new(positions, looks.zoomed(size.to_array(), 1.0).edges.mean_weight > 0.0);
        let Kernels { nodes, edges, lit_edges, develop, pick: [pick, report] } = &kernels;
        for kernel in [nodes, edges, lit_edges, develop, pick, report] {
            context.prepare(&positions.kernel(kernel.clone()))?;
        }
        let survey = Survey::new(&context, positions)?;
        context.compile()?;
        Ok(Self {
            node_looks: context.upload(&node_looks)?,
            sum_unit: sum_unit(positions.graph.edge_count() + node_looks.len(), measured.1.arrows)?,
            positions: positions.clone(),
            looks,
            measured,
            fault,
            context,
            kernels,
            survey,
        })
    }
}

impl Order {
    fn measured(&self) -> Result<(Graph, Appearance)> {
        let mut appearance = self.appearance.clone();
        let Appearance { color, color_scale, size, .. } = &mut appearance;
        let (_, mut graph) = claim_input_columns(&self.positions.graph, [&mut *color, &mut *size])?;
        for (reading, (option, scale)) in self.readings.iter().zip([(color, Some(color_scale)), (size, None)]) {
            let Some(reading) = reading else { continue };
            let (name, column, suited) = reading.column(&graph)?;
            scale.filter(|scale| **scale == ColorScale::Auto).into_iter().for_each(|scale| *scale = suited);
            graph = graph.with_column(option.insert(name).as_str(), column)?;
        }
        Ok((graph, appearance))
    }
}

impl Kernels {
    fn new(positions: &Positions, by_weight: bool) -> Self {
        let lit = |kernel: Kernel| {
            let kernel = kernel.with(shader!("render/view")).with(shader!("render/lit"));
            kernel.constant("SPECK_RADIUS", SPECK_RADIUS).constant("LIT_RADIUS", LIT_RADIUS)
        };
        let edges = with_strokes(kernel!("render/edges", "render/view"))
            .constant("SLICES", SLICES)
            .constant("WEIGHTED", by_weight && positions.rows.is_weighted());
        Self {
            nodes: lit(kernel!("render/nodes")),
            edges: edges.clone().constant("LIT", false),
            lit_edges: edges.constant("LIT", true),
            develop: lit(kernel!("render/develop", "picture/tone")),
            pick: [false, true].map(|report| lit(kernel!("render/pick")).constant("REPORT", report)),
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
