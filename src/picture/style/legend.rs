//! Builds the legend.

use glam::vec2;

use super::color::Coloring;
use super::edge_columns::EdgeColumns;
use super::frame::ImageSize;
use super::marks::{Mark, Text};
use super::palette::{Palette, Rgb};
use super::rect::Rect;
use super::size::Sizing;
use crate::picture::font::Font;

const MAX_LETTERS: usize = 44;

/// Marks laid out downwards from the origin.
pub(super) struct Legend<'a> {
    pub(super) marks: Vec<Mark>,
    pub(super) rows: Vec<Row>,
    pub(super) height: f32,
    /// The font size, which all lengths follow.
    pub(super) em: f32,
    font: &'a Font,
    palette: &'a Palette,
}

/// The marks of one line.
pub(super) struct Row {
    pub(super) first_mark: usize,
    pub(super) top: f32,
    pub(super) height: f32,
    pub(super) is_heading: bool,
}

impl<'a> Legend<'a> {
    pub(super) fn new(
        coloring: &Coloring,
        sizing: &Sizing,
        image: &ImageSize,
        font: &'a Font,
        palette: &'a Palette,
    ) -> Self {
        let mut legend = Self { marks: vec![], rows: vec![], height: 0.0, em: image.font_size(11.0), font, palette };
        legend.colors(coloring, false);
        let key = sizing.key();
        let ramp_says_it = coloring.ticks.is_some() && coloring.title == sizing.title;
        if !key.is_empty() && !ramp_says_it && sizing.largest() >= 4.0 * image.unit {
            legend.heading(sizing.title);
            for (radius, value) in key.iter().rev() {
                legend.row(Some((*radius, palette.quiet_text)), sizing.largest().max(0.42 * legend.em), value);
            }
        }
        legend
    }

    pub(super) fn emptied(self) -> Self {
        Self { marks: vec![], rows: vec![], height: 0.0, ..self }
    }

    /// Adds the keys of the edges' own colours and widths.
    pub(super) fn with_edges(mut self, edges: &EdgeColumns) -> Self {
        edges.coloring.iter().for_each(|coloring| self.colors(coloring, true));
        let Some((widths, key)) = edges.widths.as_ref().map(|widths| (widths, widths.key())) else { return self };
        // One column that gives both has one key.
        let same = edges.coloring.as_ref().filter(|it| it.title == widths.title && it.ticks.is_some());
        if !key.is_empty() && same.is_none() {
            self.heading(&format!("edges: {}", widths.title));
        }
        self.height += if same.is_some() { 0.4 * self.em } else { 0.0 };
        for (value, width, text) in key.iter().rev() {
            self.stroke_row(*width, same.map_or(self.palette.quiet_text, |ramp| ramp.on_ramp(*value)), text);
        }
        self
    }

    /// Adds a row for a route, if there is one.
    pub(super) fn with_route(mut self, width: f32, description: Option<String>) -> Self {
        if let Some(description) = description {
            self.heading("route");
            self.stroke_row(width, self.palette.text, &description);
        }
        self
    }

    fn colors(&mut self, coloring: &Coloring, of_edges: bool) {
        if coloring.ticks.is_some() || !coloring.swatches.is_empty() {
            self.heading(&format!("{}{}", if of_edges { "edges: " } else { "" }, coloring.title));
        }
        if let Some(ticks) = &coloring.ticks {
            self.ramp(ticks, &coloring.stops);
        }
        for (color, name) in &coloring.swatches {
            match *color {
                Some(color) if of_edges => self.stroke_row(0.25 * self.em, color, name),
                color => self.row(color.map(|color| (0.42 * self.em, color)), 0.42 * self.em, name),
            }
        }
    }

    /// A short line, and its name.
    fn stroke_row(&mut self, width: f32, color: Rgb, name: &str) {
        let (middle, length) = (self.line(width.max(self.em) + 0.45 * self.em), (2.2 * self.em).max(2.0 * width));
        let points = vec![vec2(width / 2.0, middle), vec2(length - width / 2.0, middle)];
        self.marks.push(Mark::Path { points, width, color });
        self.marks.push(Mark::Text(self.text(name, self.palette.quiet_text).at(length + 0.6 * self.em, middle)));
    }

    /// Makes room for a line, and returns the height of its middle.
    fn line(&mut self, height: f32) -> f32 {
        self.rows.push(Row { first_mark: self.marks.len(), top: self.height, height, is_heading: false });
        self.height += height;
        self.height - height / 2.0
    }

    fn text(&self, content: &str, color: Rgb) -> Text {
        Text::new(content, MAX_LETTERS, self.em, color, self.font)
    }

    fn heading(&mut self, title: &str) {
        if !self.marks.is_empty() {
            self.height += self.em;
        }
        let middle = self.line(1.8 * self.em);
        self.rows.last_mut().into_iter().for_each(|row| row.is_heading = true);
        self.marks.push(Mark::Text(self.text(title, self.palette.text).at(0.0, middle)));
    }

    /// A disc centred `indent` from the left, and its name.
    fn row(&mut self, disc: Option<(f32, Rgb)>, indent: f32, name: &str) {
        let middle = self.line((2.0 * disc.map_or(0.0, |disc| disc.0)).max(self.em) + 0.45 * self.em);
        self.marks.extend(disc.map(|(radius, color)| Mark::Disc { center: vec2(indent, middle), radius, color }));
        let name = self.text(name, self.palette.quiet_text).at(2.0 * indent + 0.6 * self.em, middle);
        self.marks.push(Mark::Text(name));
    }

    fn ramp(&mut self, ticks: &[String; 3], stops: &[Rgb]) {
        let ticks = ticks.each_ref().map(|tick| self.text(tick, self.palette.quiet_text));
        let width = (ticks[1].width + 2.0 * (ticks[0].width.max(ticks[2].width) + self.em)).max(12.0 * self.em);
        let middle = self.line(self.em);
        let rect = Rect { min: vec2(0.0, middle - 0.3 * self.em), max: vec2(width, middle + 0.3 * self.em) };
        self.marks.push(Mark::Ramp { rect, stops: stops.to_vec() });
        let middle = self.line(1.5 * self.em);
        for (tick, share) in ticks.into_iter().zip([0.0, 0.5, 1.0]).filter(|(tick, _)| !tick.content.is_empty()) {
            let left = share * (width - tick.width);
            self.marks.push(Mark::Text(tick.at(left, middle)));
        }
    }
}

/// Multiplies the radii in the key of sizes, which are the discs in the colour of the text.
pub(super) fn shrink_key(marks: &mut [Mark], palette: &Palette, share: f32) {
    for mark in marks {
        match mark {
            Mark::Disc { radius, color, .. } if *color == palette.quiet_text => *radius *= share,
            _ => {}
        }
    }
}

/// A remark in the bottom margin, or else in the top one, if it fits beside the `legend`.
pub(super) fn caption(
    remark: String,
    image: &ImageSize,
    legend: Option<Rect>,
    font: &Font,
    palette: &Palette,
) -> Option<Mark> {
    let text = Text::new(&remark, usize::MAX, image.font_size(10.0), palette.quiet_text, font);
    let (map, spare) = (image.map(), image.width as f32 - text.width);
    let lefts = [spare / 2.0, spare - image.margin(), image.margin()];
    let middles = [map.max.y - 1.2 * text.size, map.min.y + 1.2 * text.size];
    let is_clear = |bounds: Rect| image.rect().contains(&bounds) && legend.is_none_or(|it| !it.overlaps(&bounds));
    let places = middles.into_iter().flat_map(|middle| lefts.map(|left| (left, middle)));
    places.map(|(left, middle)| Mark::Text(text.clone().at(left, middle))).find(|mark| is_clear(mark.bounds()))
}
