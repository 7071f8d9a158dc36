//! Every kernel that drawing may need, so that no frame has to wait for a compiler.

// `tests/translations` compiles this file too, and has no renderer.
use crate::Result;
use crate::gpu::{Context, Kernel, kernel, shader};
use crate::picture::raster::strokes::with_strokes;
use crate::picture::style::SPECK_RADIUS;

/// The edges are drawn in this many slices, each an even sample of them.
pub(crate) const SLICES: u32 = 4096;
/// The least radius of a highlighted node, in pixels.
pub(crate) const HIGHLIGHT_RADIUS: f32 = 5.0;
/// A pointer finds a node this many pixels from its disc.
pub(crate) const REACH: f32 = 6.0;
/// The threads that look for a styled edge in one row.
pub(crate) const LANES: u32 = 32;

/// `kernel`, able to call `position_of`.
pub(crate) fn with_positions(kernel: Kernel, dim: usize) -> Kernel {
    kernel.with(shader!("render/positions")).constant("DIM", dim as u32)
}

/// They suit all positions of one kind.
pub(crate) struct Kernels {
    pub nodes: Kernel,
    pub edges: Kernel,
    pub lit_edges: Kernel,
    pub styled_edges: Kernel,
    pub resolve: Kernel,
    pub pick: [Kernel; 2],
    pub labels: Kernel,
    pub bounds: [Kernel; 2],
    // The rest read no positions, and run once for each of `count` items.
    pub scatter: Kernel,
    pub compose: Kernel,
    pub find_arcs: [Kernel; 2],
    pub light: [Kernel; 2],
}

impl Kernels {
    pub(crate) fn compile(context: &Context, (dim, is_weighted): (usize, bool)) -> Result<Self> {
        let by_weight = |kernel: Kernel| kernel.constant("WEIGHTED", is_weighted);
        let with_lists = |kernel: Kernel| kernel.with(shader!("render/arc_marks")).with(shader!("render/listed_edge"));
        let in_view = |kernel: Kernel| kernel.with(shader!("render/view")).with(shader!("render/node_style"));
        let placed = |kernel: Kernel| context.prepare(&with_positions(kernel.clone(), dim)).map(|()| kernel);
        let on_discs = |kernel: Kernel| {
            let kernel = in_view(kernel).with(shader!("render/highlight"));
            placed(kernel.constant("SPECK_RADIUS", SPECK_RADIUS).constant("HIGHLIGHT_RADIUS", HIGHLIGHT_RADIUS))
        };
        let on_edges = |kernel| placed(with_strokes(with_lists(in_view(kernel))).with(shader!("render/edge_ends")));
        let each = |kernel: Kernel| {
            let kernel = kernel.with(shader!("ops/primitives/each"));
            context.prepare(&kernel).map(|()| kernel)
        };
        let listed = |styled| on_edges(kernel!("render/listed_edges").constant("STYLED", styled));
        let pick = |report| on_discs(kernel!("render/pick").constant("REPORT", report).constant("REACH", REACH));
        let find_arcs = by_weight(with_lists(kernel!("render/style/find_arcs"))).constant("LANES", LANES);
        let find_arcs = |claim| each(find_arcs.clone().constant("CLAIM", claim));
        let light = by_weight(with_lists(kernel!("render/style/light", "render/node_style", "lib/hash")));
        let light = |arcs| each(light.clone().constant("ARCS", arcs));
        each(kernel!("ops/primitives/carry_over"))?;
        let kernels = Self {
            nodes: on_discs(kernel!("render/nodes"))?,
            edges: on_edges(by_weight(kernel!("render/edges")).constant("SLICES", SLICES))?,
            lit_edges: listed(false)?,
            styled_edges: listed(true)?,
            resolve: on_discs(kernel!("render/resolve", "picture/tone"))?,
            pick: [pick(false)?, pick(true)?],
            labels: on_discs(kernel!("render/labels"))?,
            bounds: [placed(kernel!("render/inliers", "lib/hash"))?, placed(kernel!("render/extent"))?],
            scatter: each(kernel!("render/style/scatter"))?,
            compose: each(kernel!("render/style/compose", "render/node_style", "lib/hash"))?,
            find_arcs: [find_arcs(false)?, find_arcs(true)?],
            light: [light(false)?, light(true)?],
        };
        context.compile().map(|()| kernels)
    }
}
