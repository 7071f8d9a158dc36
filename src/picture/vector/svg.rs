//! Writes SVG, with a group for each layer.

use std::fmt::{Arguments, Write};

use glam::Vec2;

use super::canvas::{Canvas, Layer, Opacity, Paint, Shape};
use super::trace::trace;
use crate::picture::font::Weight;
use crate::picture::style::{Hex, Rect, Rgb, Style, Text, one_line};
use crate::{Graph, Result};

const INTER: [&str; 2] = ["Inter", "Inter Variable"];
/// For a viewer that lacks the fonts which the text was set in.
const STAND_INS: &str = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

pub(in crate::picture) fn document(graph: &Graph, style: &Style) -> Result<String> {
    let Style { width, height, .. } = style;
    let mut svg =
        Svg { style, families: style.font.family().into_iter().chain(INTER).collect(), file: String::new(), ramps: 0 };
    writeln!(svg, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    let [across, down] = match &style.paper {
        Some(paper) => paper.sides.map(|side| side.to_string()),
        None => [width, height].map(u32::to_string),
    };
    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" "#);
    let (fonts, weight) = (font_list(&svg.families), Weight::Medium.number());
    writeln!(
        svg,
        r#"viewBox="0 0 {width} {height}" font-family="{fonts}" font-weight="{weight}" stroke-linejoin="round">"#
    );
    if let Some(title) = &style.title {
        writeln!(svg, "<title>{}</title>", escaped(title));
    }
    trace(graph, style, &mut svg)?;
    writeln!(svg, "</svg>");
    Ok(svg.file)
}

struct Svg<'a> {
    style: &'a Style,
    /// The fonts that all text asks for first.
    families: Vec<&'a str>,
    file: String,
    ramps: usize,
}

impl Svg<'_> {
    /// For `write!`, which cannot fail on a string.
    fn write_fmt(&mut self, text: Arguments) {
        _ = self.file.write_fmt(text);
    }

    /// Opens the shape's element and gives its geometry. Returns the element's name.
    fn open(&mut self, shape: &Shape) -> &'static str {
        match *shape {
            Shape::Rect(rect) => {
                let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (rect.min, rect.size());
                write!(self, r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}""#);
                "rect"
            }
            Shape::Circle(Vec2 { x, y }, radius) => {
                write!(self, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}""#);
                "circle"
            }
            Shape::Line([Vec2 { x: x1, y: y1 }, Vec2 { x: x2, y: y2 }]) => {
                write!(self, r#"<line x1="{x1:.2}" y1="{y1:.2}" x2="{x2:.2}" y2="{y2:.2}""#);
                "line"
            }
            Shape::Path(pieces) => {
                write!(self, r#"<path d=""#);
                for (index, Vec2 { x, y }) in pieces.iter().flat_map(|piece| piece.iter().enumerate()) {
                    write!(self, "{}{x:.2},{y:.2}", if index == 0 { 'M' } else { 'L' });
                }
                write!(self, r#"""#);
                "path"
            }
            Shape::Polygon(corners) => {
                let points: Vec<_> = corners.iter().map(|Vec2 { x, y }| format!("{x:.2},{y:.2}")).collect();
                write!(self, r#"<polygon points="{}""#, points.join(" "));
                "polygon"
            }
        }
    }
}

impl Canvas for Svg<'_> {
    fn begin(&mut self, layer: &Layer) {
        write!(self, r#"<g id="{}""#, layer.id);
        if let Some(Opacity { whole, stroke, fill }) = layer.opacity {
            write!(self, r#" opacity="{whole:.3}" stroke-opacity="{stroke:.3}" fill-opacity="{fill:.3}""#);
        }
        writeln!(self, ">");
    }

    fn end(&mut self, _: &Layer) {
        writeln!(self, "</g>");
    }

    fn shape(&mut self, shape: Shape, paint: Paint, name: Option<&str>) {
        let element = self.open(&shape);
        match (paint.fill, shape) {
            (Some(color), _) => write!(self, r#" fill="{}""#, Hex(color)),
            (None, Shape::Line(_)) => {}
            (None, _) => write!(self, r#" fill="none""#),
        }
        if paint.alpha < u8::MAX {
            write!(self, r#" opacity="{:.3}""#, f32::from(paint.alpha) / 255.0);
        }
        if let Some((color, width)) = paint.stroke {
            write!(self, r#" stroke="{}" stroke-width="{width:.2}""#, Hex(color));
        }
        if paint.has_round_ends {
            write!(self, r#" stroke-linecap="round""#);
        }
        match name {
            Some(name) => writeln!(self, "><title>{}</title></{element}>", escaped(name)),
            None => writeln!(self, "/>"),
        }
    }

    fn ramp(&mut self, rect: Rect, stops: &[Rgb]) {
        self.ramps += 1;
        let id = self.ramps;
        write!(self, r#"<linearGradient id="ramp{id}">"#);
        for (index, &stop) in stops.iter().enumerate() {
            write!(self, r#"<stop offset="{}" stop-color="{}"/>"#, index as f32 / (stops.len() - 1) as f32, Hex(stop));
        }
        write!(self, "</linearGradient>");
        self.open(&Shape::Rect(rect));
        writeln!(self, r#" fill="url(#ramp{id})"/>"#);
    }

    fn text(&mut self, text: &Text) {
        let Text { origin: Vec2 { x, y }, size, width, .. } = text;
        // With its length stated, text keeps to its place in whichever font the viewer has.
        write!(self, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.2}" textLength="{width:.2}" "#);
        write!(self, r#"lengthAdjust="spacingAndGlyphs" "#);
        let (line, mut families) = (text.line(&self.style.font), self.families.clone());
        for family in line.clusters.iter().map(|cluster| cluster.face.family.as_str()) {
            if !families.contains(&family) {
                families.push(family);
            }
        }
        if families.len() > self.families.len() {
            write!(self, r#"font-family="{}" "#, font_list(&families));
        }
        if text.weight != Weight::Medium {
            write!(self, r#"font-weight="{}" "#, text.weight.number());
        }
        if line.is_rtl {
            // Such a line ends at its left.
            write!(self, r#"direction="rtl" text-anchor="end" "#);
        }
        let (color, halo) = (Hex(text.color), Hex(self.style.palette.background));
        write!(self, r#"fill="{color}" stroke="{halo}" stroke-width="{:.2}" "#, 2.0 * text.halo());
        writeln!(
            self,
            r#"stroke-opacity="{}" paint-order="stroke">{}</text>"#,
            Text::HALO_OPACITY,
            escaped(&text.content)
        );
    }
}

fn font_list(families: &[&str]) -> String {
    families.iter().map(|family| format!("'{family}', ")).chain([STAND_INS.to_owned()]).collect()
}

fn escaped(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
