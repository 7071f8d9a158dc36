//! Writes a style as SVG: a group each for the edges, the nodes and the annotations.

use std::fmt::{self, Display, Formatter};

use glam::Vec2;

use super::font::WEIGHT;
use super::style::{Hex, Mark, Stroke, Style, Text, one_line};
use crate::graph::Graph;
use crate::{Error, Result};

/// The most nodes and edges in one file, which is then about 200 MB.
const MAX_SHAPES: u64 = 2_000_000;
/// Viewers blend in 8 bits, where a fainter edge rounds to nothing.
const MIN_OPACITY: f32 = 0.02;

const FONTS: &str = "Inter, 'Inter Variable', Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

pub(super) fn document(graph: &Graph, style: &Style) -> Result<String> {
    let has_edges = style.edges.opacity > 0.0;
    check_size(graph, has_edges)?;
    Ok(Svg { style, graph }.to_string())
}

pub(super) fn check_size(graph: &Graph, has_edges: bool) -> Result<()> {
    let shapes = (graph.node_count() + if has_edges { graph.edge_count() } else { 0 }) as u64;
    if shapes > MAX_SHAPES {
        return Err(Error::too_large("the count of nodes and edges in an SVG (a PNG takes any)", shapes, MAX_SHAPES));
    }
    Ok(())
}

struct Svg<'a> {
    style: &'a Style,
    graph: &'a Graph,
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Style { width, height, palette, .. } = self.style;
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}">"#)?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Hex(palette.background))?;
        self.group(f, "grid", &self.style.ground)?;
        self.edges(f)?;
        self.nodes(f)?;
        self.group(f, "route", &self.style.route.marks)?;
        self.marks(f)?;
        writeln!(f, "</svg>")
    }
}

impl Svg<'_> {
    fn edges(&self, f: &mut Formatter) -> fmt::Result {
        let style = &self.style.edges;
        // Plain blending has no contrast to set, so this meets the tone curve halfway.
        let opacity = (style.opacity / style.ceiling).powf(0.5 + style.contrast / 2.0).max(MIN_OPACITY);
        write!(f, r#"<g id="edges" opacity="{:.3}" stroke-opacity="{opacity:.3}" "#, style.ceiling)?;
        writeln!(f, r#"fill-opacity="{:.3}">"#, (2.0 * opacity).min(1.0))?;
        for edge in self.style.stacked_edges(self.graph) {
            let color = Hex(style.flat_color(&edge));
            let (shape, width, arrow) = match &edge.stroke {
                Stroke::Line { ends, width, arrow } => (Line(*ends).to_string(), width, *arrow),
                Stroke::Curve { pieces, width, arrow } => (Path(pieces).to_string(), width, *arrow),
                Stroke::Ring { center, radius, width } => {
                    (format!(r#"{} fill="none""#, Circle(*center, *radius)), width, None)
                }
            };
            writeln!(f, r#"<{shape} stroke="{color}" stroke-width="{width:.2}"/>"#)?;
            if let Some(corners) = arrow {
                let points = corners.map(|Vec2 { x, y }| format!("{x:.2},{y:.2}")).join(" ");
                writeln!(f, r#"<polygon points="{points}" fill="{color}"/>"#)?;
            }
        }
        writeln!(f, "</g>")
    }

    fn nodes(&self, f: &mut Formatter) -> fmt::Result {
        let Style { nodes, discs, palette, .. } = self.style;
        writeln!(f, r#"<g id="nodes">"#)?;
        for (node, alpha) in (0..nodes.len()).map(|index| self.style.unmixed(index)).filter(|(node, _)| node.is_speck())
        {
            writeln!(f, r#"<{} fill="{}"{}/>"#, Circle(node.center, node.radius), Hex(node.color), Opacity(alpha))?;
        }
        for &index in discs {
            let (node, alpha) = self.style.unmixed(index as usize);
            let circle = Circle(node.center, node.radius - node.rim() / 2.0);
            write!(f, r#"<{circle} fill="{}"{} "#, Hex(node.color), Opacity(alpha))?;
            write!(f, r#"stroke="{}" stroke-width="{:.2}">"#, Hex(palette.rim(node.color)), node.rim())?;
            writeln!(f, "<title>{}</title></circle>", escaped(&self.graph.id(index)))?;
        }
        writeln!(f, "</g>")
    }

    fn marks(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, r#"<g id="annotations" font-family="{FONTS}" "#)?;
        write!(f, r#"font-weight="{WEIGHT}" paint-order="stroke" stroke-linejoin="round" "#)?;
        writeln!(f, r#"stroke-opacity="{}">"#, Text::HALO_OPACITY)?;
        self.shapes(f, &self.style.marks)?;
        writeln!(f, "</g>")
    }

    fn group(&self, f: &mut Formatter, id: &str, marks: &[Mark]) -> fmt::Result {
        if marks.is_empty() {
            return Ok(());
        }
        writeln!(f, r#"<g id="{id}" stroke-linejoin="round">"#)?;
        self.shapes(f, marks)?;
        writeln!(f, "</g>")
    }

    fn shapes(&self, f: &mut Formatter, marks: &[Mark]) -> fmt::Result {
        for (place, mark) in marks.iter().enumerate() {
            match mark {
                Mark::Text(text) => self.text(f, text)?,
                Mark::Disc { center, radius, color } => {
                    writeln!(f, r#"<{} fill="{}"/>"#, Circle(*center, *radius), Hex(*color))?;
                }
                Mark::Leader { ends, width, color } => {
                    writeln!(f, r#"<{} stroke="{}" stroke-width="{width:.2}"/>"#, Line(*ends), Hex(*color))?
                }
                Mark::Path { points, width, color } => {
                    write!(f, r#"<{} stroke="{}" "#, Path(std::slice::from_ref(points)), Hex(*color))?;
                    writeln!(f, r#"stroke-width="{width:.2}" stroke-opacity="1" stroke-linecap="round"/>"#)?;
                }
                Mark::Ramp { rect, stops } => {
                    write!(f, r#"<linearGradient id="ramp{place}">"#)?;
                    for (index, &stop) in stops.iter().enumerate() {
                        let offset = index as f32 / (stops.len() - 1) as f32;
                        write!(f, r#"<stop offset="{offset}" stop-color="{}"/>"#, Hex(stop))?;
                    }
                    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (rect.min, rect.size());
                    write!(f, r#"</linearGradient><rect x="{x:.2}" y="{y:.2}" "#)?;
                    writeln!(f, r#"width="{width:.2}" height="{height:.2}" fill="url(#ramp{place})"/>"#)?;
                }
            }
        }
        Ok(())
    }

    fn text(&self, f: &mut Formatter, text: &Text) -> fmt::Result {
        let Text { origin: Vec2 { x, y }, size, width, .. } = text;
        // With its length stated, text keeps to its place in whichever font the viewer has.
        write!(f, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.2}" textLength="{width:.2}" "#)?;
        write!(f, r#"lengthAdjust="spacingAndGlyphs" fill="{}" "#, Hex(text.color))?;
        write!(f, r#"stroke="{}" stroke-width="{:.2}">"#, Hex(self.style.palette.background), 2.0 * text.halo())?;
        writeln!(f, "{}</text>", escaped(&text.content))
    }
}

fn escaped(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The name and geometry of a circle element.
struct Circle(Vec2, f32);

impl Display for Circle {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(Vec2 { x, y }, radius) = self;
        write!(f, r#"circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}""#)
    }
}

/// The attribute for an alpha, after a space, or nothing if it is opaque.
struct Opacity(u8);

impl Display for Opacity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.0 == u8::MAX { Ok(()) } else { write!(f, r#" opacity="{:.3}""#, f32::from(self.0) / 255.0) }
    }
}

/// The name and geometry of a line element.
struct Line([Vec2; 2]);

impl Display for Line {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self([Vec2 { x: x1, y: y1 }, Vec2 { x: x2, y: y2 }]) = self;
        write!(f, r#"line x1="{x1:.2}" y1="{y1:.2}" x2="{x2:.2}" y2="{y2:.2}""#)
    }
}

/// The name and geometry of a path element that is not filled, with a run of straight lines for each piece.
struct Path<'a>(&'a [Vec<Vec2>]);

impl Display for Path<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, r#"path fill="none" d=""#)?;
        for (index, Vec2 { x, y }) in self.0.iter().flat_map(|piece| piece.iter().enumerate()) {
            write!(f, "{}{x:.2},{y:.2}", if index == 0 { 'M' } else { 'L' })?;
        }
        write!(f, r#"""#)
    }
}
