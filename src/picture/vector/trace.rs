//! Draws a style on a canvas, a layer at a time.

use glam::{Vec2, uvec2};

use super::canvas::{Canvas, Layer, Opacity, Paint, Shape};
use crate::picture::style::{Mark, Rect, Stroke, Style};
use crate::{Error, Graph, Result};

/// The most nodes and edges in one file, which as SVG is then about 200 MB.
const MAX_SHAPES: u64 = 2_000_000;
/// Viewers blend in 8 bits, where a fainter edge rounds to nothing.
const MIN_OPACITY: f32 = 0.02;

pub(in crate::picture) fn check_size(graph: &Graph, has_edges: bool) -> Result<()> {
    let shapes = (graph.node_count() + if has_edges { graph.edge_count() } else { 0 }) as u64;
    if shapes > MAX_SHAPES {
        let what = "the count of nodes and edges in an SVG or a PDF (a PNG takes any)";
        return Err(Error::too_large(what, shapes, MAX_SHAPES));
    }
    Ok(())
}

pub(super) fn trace<C: Canvas>(graph: &Graph, style: &Style, canvas: &mut C) -> Result<()> {
    check_size(graph, style.edges.opacity > 0.0)?;
    let page = Rect { min: Vec2::ZERO, max: uvec2(style.width, style.height).as_vec2() };
    canvas.shape(Shape::Rect(page), Paint::fill(style.palette.background), None);
    marks("grid", &style.ground, canvas);
    edges(graph, style, canvas);
    nodes(graph, style, canvas);
    marks("route", &style.route.marks, canvas);
    marks("annotations", &style.marks, canvas);
    Ok(())
}

fn edges(graph: &Graph, style: &Style, canvas: &mut impl Canvas) {
    let look = &style.edges;
    // Plain blending has no contrast to set, so this meets the tone curve halfway.
    let stroke = (look.opacity / look.ceiling).powf(0.5 + look.contrast / 2.0).max(MIN_OPACITY);
    let opacity = Opacity { whole: look.ceiling, stroke, fill: (2.0 * stroke).min(1.0) };
    let layer = Layer { id: "edges", opacity: Some(opacity) };
    canvas.begin(&layer);
    for edge in style.stacked_edges(graph) {
        let color = look.flat_color(&edge);
        let (shape, width, arrow) = match &edge.stroke {
            Stroke::Line { ends, width, arrow } => (Shape::Line(*ends), width, *arrow),
            Stroke::Curve { pieces, width, arrow } => (Shape::Path(pieces), width, *arrow),
            Stroke::Ring { center, radius, width } => (Shape::Circle(*center, *radius), width, None),
        };
        canvas.shape(shape, Paint::stroke(color, *width), None);
        if let Some(corners) = arrow {
            canvas.shape(Shape::Polygon(&corners), Paint::fill(color), None);
        }
    }
    canvas.end(&layer);
}

fn nodes(graph: &Graph, style: &Style, canvas: &mut impl Canvas) {
    let layer = Layer { id: "nodes", opacity: None };
    canvas.begin(&layer);
    for (node, alpha) in (0..style.nodes.len()).map(|index| style.unmixed(index)).filter(|(node, _)| node.is_speck()) {
        canvas.shape(Shape::Circle(node.center, node.radius), Paint { alpha, ..Paint::fill(node.color) }, None);
    }
    for &index in &style.discs {
        let (node, alpha) = style.unmixed(index as usize);
        let paint = Paint { alpha, fill: Some(node.color), ..Paint::stroke(style.palette.rim(node.color), node.rim()) };
        canvas.shape(Shape::Circle(node.center, node.radius - node.rim() / 2.0), paint, Some(&graph.id(index)));
    }
    canvas.end(&layer);
}

fn marks(id: &'static str, marks: &[Mark], canvas: &mut impl Canvas) {
    if marks.is_empty() {
        return;
    }
    let layer = Layer { id, opacity: None };
    canvas.begin(&layer);
    for mark in marks {
        match mark {
            Mark::Text(text) => canvas.text(text),
            Mark::Disc { center, radius, color } => {
                canvas.shape(Shape::Circle(*center, *radius), Paint::fill(*color), None);
            }
            Mark::Leader { ends, width, color } => {
                canvas.shape(Shape::Line(*ends), Paint::stroke(*color, *width), None)
            }
            Mark::Path { points, width, color } => {
                let paint = Paint { has_round_ends: true, ..Paint::stroke(*color, *width) };
                canvas.shape(Shape::Path(std::slice::from_ref(points)), paint, None);
            }
            Mark::Ramp { rect, stops } => canvas.ramp(*rect, stops),
        }
    }
    canvas.end(&layer);
}
