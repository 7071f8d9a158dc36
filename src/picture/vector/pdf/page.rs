//! Draws on the page of a PDF.

use glam::{Vec2, uvec2};
use pdf_writer::types::{FunctionShadingType, LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Dict, Filter, Name, Ref, Str, TextStr};

use super::cff::EM;
use super::file::{File, deflated};
use super::fonts::Fonts;
use crate::picture::font::Segment;
use crate::picture::length::{Length, POINTS_PER_INCH};
use crate::picture::style::{Rect, Rgb, Style, Text};
use crate::picture::vector::canvas::{Canvas, Layer, Paint, Shape};
use crate::picture::vector::trace::trace;
use crate::{Graph, Result};

/// The longest side that readers take, in a page's units.
const LONGEST_SIDE: f32 = 14_400.0;
/// How far along its tangents a Bézier curve reaches to draw a quarter of a circle.
const ARC: f32 = 0.552_284_8;

pub(in crate::picture) fn document(graph: &Graph, style: &Style) -> Result<Vec<u8>> {
    let pixels = uvec2(style.width, style.height).as_vec2();
    let points = |side: Length| (side.inches().unwrap_or_default() * POINTS_PER_INCH) as f32;
    let points = style.paper.as_ref().map_or(pixels, |paper| paper.sides.map(points).into());
    let unit = (points.max_element() / LONGEST_SIDE).ceil();
    let (size, mut file) = (points / unit, File::new());
    let mut page = Page {
        style,
        resources: file.reserve(),
        file,
        content: Content::new(),
        beneath: None,
        fonts: Fonts::default(),
        opacities: Vec::new(),
        layers: Vec::new(),
        ramps: Vec::new(),
        last: Last::default(),
    };
    page.content.transform([size.x / pixels.x, 0.0, 0.0, -size.y / pixels.y, 0.0, size.y]);
    page.content.set_line_join(LineJoinStyle::RoundJoin);
    trace(graph, style, &mut page)?;
    Ok(page.finish(size, unit))
}

struct Page<'a> {
    style: &'a Style,
    file: File,
    content: Content,
    /// The page's own content, while `content` is that of a translucent layer.
    beneath: Option<Content>,
    /// One dictionary names the fonts and all the following, each by its index.
    resources: Ref,
    fonts: Fonts,
    opacities: Vec<f32>,
    layers: Vec<Ref>,
    ramps: Vec<Ref>,
    last: Last,
}

/// What was last set, and need not be set again.
#[derive(Default)]
struct Last {
    fill: Option<Rgb>,
    stroke: Option<Rgb>,
    width: Option<f32>,
    has_round_ends: Option<bool>,
    alpha: Option<u8>,
}

impl Page<'_> {
    fn set_opacity(&mut self, opacity: f32) {
        let index = self.opacities.iter().position(|known| *known == opacity).unwrap_or_else(|| {
            self.opacities.push(opacity);
            self.opacities.len() - 1
        });
        self.content.set_parameters(Name(&name(index)));
    }

    fn set_paint(&mut self, paint: Paint) {
        if let Some([red, green, blue]) = paint.fill.filter(|&color| is_new(&mut self.last.fill, color)).map(shares) {
            self.content.set_fill_rgb(red, green, blue);
        }
        if let Some((color, width)) = paint.stroke {
            if is_new(&mut self.last.stroke, color) {
                let [red, green, blue] = shares(color);
                self.content.set_stroke_rgb(red, green, blue);
            }
            if is_new(&mut self.last.width, short(width)) {
                self.content.set_line_width(short(width));
            }
            if is_new(&mut self.last.has_round_ends, paint.has_round_ends) {
                self.content.set_line_cap(if paint.has_round_ends {
                    LineCapStyle::RoundCap
                } else {
                    LineCapStyle::ButtCap
                });
            }
        }
        if self.beneath.is_none() && is_new(&mut self.last.alpha, paint.alpha) {
            self.set_opacity(f32::from(paint.alpha) / 255.0);
        }
    }

    fn follow(&mut self, segment: Segment) {
        match segment.map(|point| point.map(short)) {
            Segment::Move(to) => self.content.move_to(to.x, to.y),
            Segment::Line(to) => self.content.line_to(to.x, to.y),
            Segment::Cubic([a, b, to]) => self.content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
        };
    }

    fn join(&mut self, points: &[Vec2]) {
        for (index, &point) in points.iter().enumerate() {
            self.follow(if index == 0 { Segment::Move(point) } else { Segment::Line(point) });
        }
    }

    fn outline(&mut self, shape: Shape) {
        match shape {
            Shape::Rect(rect) => _ = self.content.rect(rect.min.x, rect.min.y, rect.size().x, rect.size().y),
            Shape::Line(ends) => self.join(&ends),
            Shape::Path(pieces) => pieces.iter().for_each(|piece| self.join(piece)),
            Shape::Polygon(corners) => {
                self.join(corners);
                self.content.close_path();
            }
            Shape::Circle(center, radius) => {
                self.follow(Segment::Move(center + radius * Vec2::X));
                for from in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    let (from, to) = (radius * from, radius * from.perp());
                    self.follow(Segment::Cubic([from + ARC * to, to + ARC * from, to].map(|point| center + point)));
                }
                self.content.close_path();
            }
        }
    }

    /// The bytes of the file. The page's `size` is in a `unit` of so many points.
    fn finish(self, size: Vec2, unit: f32) -> Vec<u8> {
        let Self { mut file, style, .. } = self;
        let fonts = self.fonts.embed(&mut file);
        let opacities: Vec<Ref> = self.opacities.iter().map(|_| file.reserve()).collect();
        let [catalog, pages, page, content, info] = [(); 5].map(|()| file.reserve());
        let mut pdf = file.pdf;
        for (&id, &opacity) in opacities.iter().zip(&self.opacities) {
            pdf.ext_graphics(id).stroking_alpha(opacity).non_stroking_alpha(opacity);
        }
        let mut resources: Dict = pdf.indirect(self.resources).dict();
        for (kind, ids) in
            [("Font", fonts), ("ExtGState", opacities), ("XObject", self.layers), ("Shading", self.ramps)]
        {
            let mut named = resources.insert(Name(kind.as_bytes())).dict();
            ids.into_iter().enumerate().for_each(|(index, id)| _ = named.pair(Name(&name(index)), id));
        }
        drop(resources);

        pdf.stream(content, &deflated(&self.content.finish())).filter(Filter::FlateDecode);
        let mut writer = pdf.page(page);
        writer.parent(pages).media_box(pdf_writer::Rect::new(0.0, 0.0, size.x, size.y)).contents(content);
        writer.pair(Name(b"Resources"), self.resources);
        writer.group().transparency().color_space().device_rgb();
        if unit > 1.0 {
            writer.user_unit(unit);
        }
        drop(writer);
        pdf.pages(pages).kids([page]).count(1);
        pdf.catalog(catalog).pages(pages);
        let mut writer = pdf.document_info(info);
        writer.producer(TextStr("springfield"));
        style.title.iter().for_each(|title| _ = writer.title(TextStr(title)));
        drop(writer);
        // The highest version that LaTeX includes without a warning.
        pdf.set_version(1, if unit > 1.0 { 6 } else { 5 });
        pdf.finish()
    }
}

impl Canvas for Page<'_> {
    fn begin(&mut self, layer: &Layer) {
        if layer.opacity.is_some() {
            self.beneath = Some(std::mem::replace(&mut self.content, Content::new()));
            self.last = Last::default();
            self.content.set_parameters(Name(&name(0)));
        }
    }

    fn end(&mut self, layer: &Layer) {
        let Some((opacity, page)) = layer.opacity.as_ref().zip(self.beneath.take()) else { return };
        let (id, bytes) = (self.file.reserve(), deflated(&std::mem::replace(&mut self.content, page).finish()));
        let state = self.file.reserve();
        self.file.pdf.ext_graphics(state).stroking_alpha(opacity.stroke).non_stroking_alpha(opacity.fill);
        let mut form = self.file.pdf.form_xobject(id, &bytes);
        form.filter(Filter::FlateDecode);
        form.bbox(pdf_writer::Rect::new(0.0, 0.0, self.style.width as f32, self.style.height as f32));
        form.resources().ext_g_states().pair(Name(&name(0)), state);
        form.group().transparency().isolated(true).color_space().device_rgb();
        drop(form);

        self.set_opacity(opacity.whole);
        self.content.x_object(Name(&name(self.layers.len())));
        self.layers.push(id);
        self.last = Last::default();
    }

    fn shape(&mut self, shape: Shape, paint: Paint, _: Option<&str>) {
        self.set_paint(paint);
        self.outline(shape);
        match (paint.fill, paint.stroke) {
            (Some(_), Some(_)) => self.content.fill_nonzero_and_stroke(),
            (Some(_), None) => self.content.fill_nonzero(),
            (None, _) => self.content.stroke(),
        };
    }

    fn ramp(&mut self, rect: Rect, stops: &[Rgb]) {
        let [shading, function] = [(); 2].map(|()| self.file.reserve());
        let mut samples = self.file.pdf.sampled_function(function, stops.as_flattened());
        samples.domain([0.0, 1.0]).range([0.0, 1.0].repeat(3)).size([stops.len() as i32]).bits_per_sample(8);
        drop(samples);
        let mut axis = self.file.pdf.function_shading(shading);
        axis.shading_type(FunctionShadingType::Axial).color_space().device_rgb();
        axis.function(function).coords([rect.min.x, 0.0, rect.max.x, 0.0]).extend([true; 2]);
        drop(axis);

        self.set_paint(Paint::fill(stops[0]));
        self.content.save_state();
        self.outline(Shape::Rect(rect));
        self.content.clip_nonzero().end_path().shading(Name(&name(self.ramps.len()))).restore_state();
        self.ramps.push(shading);
    }

    fn text(&mut self, text: &Text) {
        let line = text.line(&self.style.font);
        // The halo is a path. As text, every word would be found twice.
        let halo: Vec<Segment> = line.outline(text.size, text.origin).collect();
        if !halo.is_empty() {
            let alpha = (255.0 * Text::HALO_OPACITY).round() as u8;
            self.set_paint(Paint { alpha, ..Paint::stroke(self.style.palette.background, 2.0 * text.halo()) });
            for contour in halo.chunk_by(|_, next| !matches!(next, Segment::Move(_))) {
                contour.iter().for_each(|&segment| self.follow(segment));
                self.content.close_path();
            }
            self.content.stroke();
        }

        self.set_paint(Paint::fill(text.color));
        let letters: Vec<_> = line.clusters.iter().flat_map(|cluster| self.fonts.letters(cluster)).collect();
        self.content.begin_text();
        for run in letters.chunk_by(|a, b| a.font == b.font) {
            let mut at = run[0].left;
            self.content.set_font(Name(&name(run[0].font)), text.size);
            self.content.set_text_matrix([1.0, 0.0, 0.0, -1.0, text.origin.x + text.size * at / EM, text.origin.y]);
            let mut shown = self.content.show_positioned();
            let mut items = shown.items();
            for letter in run {
                let back = (at - letter.left).round();
                if back != 0.0 {
                    items.adjust(back);
                }
                items.show(Str(&letter.code.to_be_bytes()));
                at += letter.width - back;
            }
        }
        self.content.end_text();
    }
}

/// Of the resource of some kind that has this index.
fn name(index: usize) -> Vec<u8> {
    format!("R{index}").into_bytes()
}

fn is_new<T: PartialEq + Copy>(last: &mut Option<T>, value: T) -> bool {
    last.replace(value) != Some(value)
}

/// To a hundredth of a pixel, which takes fewer digits.
fn short(length: f32) -> f32 {
    (100.0 * length).round() / 100.0
}

fn shares(color: Rgb) -> [f32; 3] {
    color.map(|channel| (f32::from(channel) / 255.0 * 1e4).round() / 1e4)
}
