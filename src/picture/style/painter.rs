//! Chooses how a column becomes colours, and makes them: a ramp, groups, or the colours that it holds.

use rayon::prelude::*;

use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::communities::name_by_leaders;
use super::explaining::explaining_column;
use super::groups::{Fixed, Groups};
use super::labels::Names;
use super::meaning::{are_labels, names_communities};
use super::numbers::written_alike;
use super::own_colors::{self, is_color_name};
use super::palette::{Palette, Rgb, Rgba, mix, opaque};
use super::span::Span;
use super::values::Values;
use crate::Result;
use crate::graph::{Column, Graph, parse_number};
use crate::io::parse_color;
use crate::memory::{ITEMS_PER_TASK, tabulate};
use crate::message::{message, option};
use crate::picture::{ColorScale, Picture, Theme, color_text};

const RAMP_STEPS: usize = 256;

/// What the colours of nodes and those of edges are both made from.
struct Painter<'a> {
    picture: &'a Picture,
    graph: &'a Graph,
    sizes: Option<&'a Values<'a>>,
    of_nodes: bool,
    palette: &'a Palette,
    memory: &'a mut ColorMemory,
    coloring: Coloring,
}

impl Coloring {
    /// The colouring that `picture` asks for. `crowding` gives each node's share of the way from sparse to dense.
    /// `sizes` are the values behind the option `size`, if the caller has them.
    pub(super) fn of(
        picture: &Picture,
        graph: &Graph,
        sizes: Option<&Values>,
        crowding: impl FnOnce() -> Vec<f32>,
        memory: &mut ColorMemory,
    ) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        let is_default = picture.color.is_none() && picture.color_scale == ColorScale::Auto;
        let own = is_default.then(|| own_colors::of(graph.columns())).flatten();
        if is_default && own.is_none() && picture.edge_color.is_some() {
            // Colour is left to the edges.
            return Ok(Self { colors: vec![palette.quiet_text; graph.node_count()], ..Self::default() });
        }
        if is_default && own.is_none() && !memory.is_shared && memory.is_by_density(graph) {
            return Ok(Self::by_density(&crowding(), palette));
        }
        let painter = Painter { picture, graph, sizes, of_nodes: true, palette, memory, coloring: Self::default() };
        match own {
            Some(colors) => painter.literal(colors),
            None => painter.by(&Values::of(graph, "color", &picture.color)?, picture.color_scale),
        }
    }

    /// None if edges take the colours of their nodes.
    pub(super) fn of_edges(
        picture: &Picture,
        graph: &Graph,
        palette: &Palette,
        memory: &mut ColorMemory,
    ) -> Result<Option<Self>> {
        let painter =
            Painter { picture, graph, sizes: None, of_nodes: false, palette, memory, coloring: Self::default() };
        match &picture.edge_color {
            Some(name) => painter.by(&Values::of_edges(graph, "edge_color", name)?, picture.edge_color_scale).map(Some),
            // Those of a file go with its nodes' own.
            None if picture.color.is_some() => Ok(None),
            None => own_colors::of(graph.edge_columns()).map(|colors| painter.literal(colors)).transpose(),
        }
    }

    fn by_density(shares: &[f32], palette: &Palette) -> Self {
        let ramp = tabulated_ramp(palette);
        Self {
            title: "node density".to_owned(),
            colors: shares.par_iter().map(|&share| ramp(share.into())).collect(),
            ticks: Some(["low", "", "high"].map(String::from)),
            stops: stops(palette),
            ..Self::default()
        }
    }
}

impl Painter<'_> {
    fn by(mut self, values: &Values, scale: ColorScale) -> Result<Coloring> {
        self.coloring.title = values.name.to_owned();
        let colors = match (scale, values.numbers()) {
            (ColorScale::Auto, Ok(numbers)) if self.are_quantities(values, numbers) => {
                let log = self.memory.span.map_or_else(|| self.memory.is_skewed(numbers), |shared| shared.log);
                self.ramp(numbers, log)
            }
            (ColorScale::Linear | ColorScale::Log, numbers) => self.ramp(numbers?, scale == ColorScale::Log),
            (ColorScale::Auto, Err(_)) if let Some(given) = literal_colors(values) => return self.literal(given),
            _ => self.groups(values.name, &values.column(), Fixed::new())?,
        };
        if colors.par_iter().with_min_len(ITEMS_PER_TASK).any(Option::is_none) {
            self.coloring.swatches.push((Some(self.palette.missing), "no value".to_owned()));
        }
        let missing = self.palette.missing;
        Ok(self.finish(colors, missing))
    }

    fn are_quantities(&self, values: &Values, numbers: &[f64]) -> bool {
        let is_fixed = |name: &String| parse_number(name).is_some_and(|number| numbers.contains(&number));
        let is_shared = self.memory.is_shared && (self.memory.span.is_some() == self.memory.groups.is_empty());
        !self.picture.colors.keys().any(is_fixed)
            && if is_shared { self.memory.span.is_some() } else { !are_labels(values.name, numbers, self.links()) }
    }

    fn links(&self) -> Option<&[[u32; 2]]> {
        self.of_nodes.then(|| self.graph.edges())
    }

    /// Where another column has one value for each of the colours, the legend explains them by that.
    fn literal(mut self, mut colors: Vec<Option<Rgba>>) -> Result<Coloring> {
        let graph = self.graph;
        let columns: Vec<_> = if self.of_nodes { graph.columns().collect() } else { graph.edge_columns().collect() };
        if let Some((name, column, fixed)) = explaining_column(&columns, &colors, self.links()) {
            self.coloring.title = name.to_owned();
            colors = self.groups(name, column, fixed)?;
        }
        let other = self.palette.other;
        Ok(self.finish(colors, other))
    }

    fn ramp(&mut self, numbers: &[f64], log: bool) -> Vec<Option<Rgba>> {
        let (coloring, palette) = (&mut self.coloring, self.palette);
        coloring.span = self.memory.span.map(|shared| Span { log, ..shared }).or_else(|| Span::of(numbers, log));
        let Some(span) = coloring.span else { return vec![None; numbers.len()] };
        coloring.notes.extend(self.memory.span.and_then(|shared| shared.note_on_excess(numbers, &coloring.title)));
        let present = numbers.par_iter().map(|value| Some(*value).filter(|value| !value.is_nan()));
        if span.low == span.high {
            coloring.swatches.push((Some(palette.group(0)), written_alike(&[span.low], false).concat()));
            return present.map(|value| value.map(|_| opaque(palette.group(0)))).collect();
        }
        (coloring.ticks, coloring.stops) = (Some(span.ticks()), stops(palette));
        let (ramp, share) = (tabulated_ramp(palette), span.shares());
        present.map(|value| value.map(|value| opaque(ramp(share(value))))).collect()
    }

    fn groups(&mut self, name: &str, column: &Column, mut fixed: Fixed) -> Result<Vec<Option<Rgba>>> {
        let (picture, graph, palette) = (self.picture, self.graph, self.palette);
        let are_communities =
            self.of_nodes && column.is_numeric() && (picture.context.colors_communities || names_communities(name));
        let whole = column.whole().unwrap_or_else(|| column.clone());
        for (name, color) in &picture.colors {
            let number = parse_number(name);
            let has_it = |row: &usize| match whole.number(*row) {
                Some(value) => Some(value) == number,
                None => whole.text(*row).is_some_and(|text| text == *name),
            };
            let of_member = || column.text(graph.find_node(name).filter(|_| are_communities)? as usize);
            let value = (0..whole.len()).find(has_it).and_then(|row| whole.text(row)).or_else(of_member);
            self.coloring.used_names.extend(value.is_some().then(|| name.clone()));
            // A colour is kept from other groups even where its own is absent, so that pictures agree.
            fixed.extend(color_text::parse(color).map(|color| (value.map_or(name.clone(), Into::into), color)));
        }

        let mut groups = Groups::new(column, &fixed, palette, self.memory);
        if are_communities {
            let sizes = match self.sizes {
                Some(sizes) => sizes,
                None => &Values::of(graph, "size", &picture.size)?,
            };
            name_by_leaders(&mut groups, sizes.numbers()?, &Names::of(picture, graph)?);
        }
        let listed: Vec<_> = groups.colored.iter().filter(|group| group.is_listed).collect();
        let sizes = written_alike(&listed.iter().map(|group| group.size as f64).collect::<Vec<_>>(), false);
        let swatches = &mut self.coloring.swatches;
        for (group, size) in listed.iter().zip(sizes) {
            // Among ids that are bare numbers, a bare size would pass for one more.
            let unit = match group.size {
                _ if group.name.contains(char::is_alphabetic) => "",
                1 => " node",
                _ => " nodes",
            };
            let name = if are_communities { format!("{} ({size}{unit})", group.name) } else { group.name.clone() };
            swatches.push((Some(on_background(group.color, palette)), name));
        }
        let count = |count: usize| written_alike(&[count as f64], false).concat();
        if groups.colored.len() > listed.len() {
            swatches.push((None, format!("and {} more", count(groups.colored.len() - listed.len()))));
        }
        match groups.others {
            0 => {}
            1 => swatches.push((Some(palette.other), "1 other".to_owned())),
            rest => swatches.push((Some(palette.other), format!("{} others", count(rest)))),
        }
        Ok(self.coloring.groups.insert(groups).colors(palette))
    }

    fn finish(self, given: Vec<Option<Rgba>>, missing: Rgb) -> Coloring {
        let Self { mut coloring, palette, .. } = self;
        let given: Vec<Rgba> = tabulate(given.len(), |row| given[row].unwrap_or(opaque(missing)));
        coloring.colors = tabulate(given.len(), |row| on_background(given[row], palette));
        let changed = || given.par_iter().zip(&coloring.colors).filter(|(given, seen)| **given != opaque(**seen));
        if self.of_nodes && 4 * changed().filter(|(given, _)| given[3] == u8::MAX).count() > given.len() {
            let other = option("theme").set_to(if self.picture.theme == Theme::Dark { "Light" } else { "Dark" });
            coloring.notes.push(message!("many nodes have nearly the background's colour; they suit {}", other));
        }
        if changed().any(|_| true) {
            coloring.translucent = given;
        }
        coloring
    }
}

#[inline]
fn on_background([red, green, blue, alpha]: Rgba, palette: &Palette) -> Rgb {
    match [red, green, blue] {
        color if alpha < u8::MAX => mix(palette.background, color, f32::from(alpha) / 255.0),
        color if palette.hides(color) => mix(color, palette.text, 0.45),
        color => color,
    }
}

fn stops(palette: &Palette) -> Vec<Rgb> {
    (0..=16).map(|stop| palette.ramp(stop as f32 / 16.0)).collect()
}

fn tabulated_ramp(palette: &Palette) -> impl Fn(f64) -> Rgb + use<> {
    let table: Vec<Rgb> = (0..=RAMP_STEPS).map(|step| palette.ramp(step as f32 / RAMP_STEPS as f32)).collect();
    move |share| table[((share * RAMP_STEPS as f64 + 0.5) as usize).min(RAMP_STEPS)]
}

/// The colours themselves, if every value is written as one. Words such as `red` count only in a column for colours.
fn literal_colors(values: &Values) -> Option<Vec<Option<Rgba>>> {
    let column = values.column();
    if is_color_name(values.name) {
        return own_colors::mostly_colors(&column);
    }
    (0..column.len()).map(|row| column.text(row).map_or(Some(None), |text| parse_color(&text).map(Some))).collect()
}
