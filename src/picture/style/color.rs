//! A colour for each node or each edge, and the key that explains it.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::color_memory::ColorMemory;
use super::communities::name_by_leaders;
use super::groups::{Fixed, Groups};
use super::labels::Names;
use super::meaning::{are_labels, names_communities};
use super::numbers::written_alike;
use super::own_colors::{self, is_color_name};
use super::palette::{Palette, Rgb, Rgba, mix, opaque};
use super::span::Span;
use super::values::Values;
use crate::Result;
use crate::error::nearest;
use crate::graph::{Column, Graph, parse_number};
use crate::io::parse_color;
use crate::message::{Message, message, option};
use crate::picture::scales::ColorKey;
use crate::picture::{ColorScale, Picture, Theme, color_text};

const RAMP_STEPS: usize = 256;
/// A file's own colours are explained by another column only if they are at most this many.
const MOST_EXPLAINED: usize = 64;
/// Columns that say how a node looks, and so explain nothing.
const STYLE_COLUMNS: [&str; 8] =
    ["shape", "style", "fontcolor", "fontname", "thickness", "width", "height", "penwidth"];

#[derive(Default)]
pub(crate) struct Coloring {
    pub(crate) title: String,
    /// As they look on the background. One that would not show there is moved towards the text's.
    pub(crate) colors: Vec<Rgb>,
    /// The colours as they were given, if any of them differs from that. Otherwise it is empty.
    pub(crate) translucent: Vec<Rgba>,
    /// The low, middle and high values of the ramp, if there is one.
    pub(crate) ticks: Option<[String; 3]>,
    /// Evenly spaced colours of that ramp.
    pub(crate) stops: Vec<Rgb>,
    /// The numbers that it runs over.
    pub(crate) span: Option<Span>,
    pub(crate) groups: Option<Groups>,
    /// Rows of the legend. One without a colour is a remark.
    pub(crate) swatches: Vec<(Option<Rgb>, String)>,
    /// The names in the option `colors` that stand for a group.
    used_names: Vec<String>,
    notes: Vec<Message>,
}

/// What the colours of nodes and those of edges are both made from.
struct Painter<'a> {
    picture: &'a Picture,
    graph: &'a Graph,
    of_nodes: bool,
    palette: &'a Palette,
    memory: &'a mut ColorMemory,
    coloring: Coloring,
}

impl Coloring {
    /// The colouring that `picture` asks for. `crowding` gives each node's share of the way from sparse to dense.
    pub(crate) fn of(
        picture: &Picture,
        graph: &Graph,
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
        let painter = Painter { picture, graph, of_nodes: true, palette, memory, coloring: Self::default() };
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
        let painter = Painter { picture, graph, of_nodes: false, palette, memory, coloring: Self::default() };
        match &picture.edge_color {
            Some(name) => painter.by(&Values::of_edges(graph, "edge_color", name)?, picture.edge_color_scale).map(Some),
            // Those of a file go with its nodes' own.
            None if picture.color.is_some() => Ok(None),
            None => own_colors::of(graph.edge_columns()).map(|colors| painter.literal(colors)).transpose(),
        }
    }

    /// What other pictures need to colour alike, given the `memory` that it was made with.
    pub(super) fn shared_key(&self, memory: &ColorMemory) -> Option<ColorKey> {
        let groups = if self.groups.is_some() { memory.groups.clone() } else { Vec::new() };
        Some(ColorKey { span: self.span, groups }).filter(|key| *key != ColorKey::default())
    }

    /// The colour of a number, as nearly as the stops give it.
    pub(super) fn on_ramp(&self, value: f64) -> Rgb {
        let along = self.span.map_or(0.0, |span| span.shares()(value)) as f32 * (self.stops.len() - 1) as f32;
        mix(self.stops[along.floor() as usize], self.stops[along.ceil() as usize], along.fract())
    }

    /// The notes of these colourings, and one for each name in the option `colors` that none of them has used.
    pub(super) fn notes<'a>(picture: &Picture, all: impl Iterator<Item = &'a Self> + Clone) -> Vec<Message> {
        let groups = all.clone().flat_map(|it| &it.groups).flat_map(|it| &it.colored).map(|group| &group.value);
        let is_unused = |name: &&String| !all.clone().any(|it| it.used_names.contains(name));
        let note = |name: &String| match nearest(name, groups.clone()) {
            Some(near) => message!("{} has {name:?}, which is no group; did you mean {near:?}?", option("colors")),
            None => message!("{} has {name:?}, which is no group of {}", option("colors"), option("color")),
        };
        let unused = picture.colors.keys().filter(is_unused).map(note);
        all.clone().flat_map(|it| it.notes.clone()).chain(unused).collect()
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
        if colors.contains(&None) {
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
        let explains = |&(name, column): &(&str, &Column)| {
            let numbers = || (0..column.len()).map(|row| column.number(row).unwrap_or(f64::NAN)).collect::<Vec<_>>();
            let fixed =
                one_to_one(column, &colors).filter(|_| !is_color_name(name) && !STYLE_COLUMNS.contains(&name))?;
            let is_telling = match column.is_numeric() {
                true => are_labels(name, &numbers(), self.links()),
                false => fixed.keys().any(|value| parse_color(value).is_none()),
            };
            is_telling.then_some(fixed)
        };
        if let Some(((name, column), fixed)) = columns.iter().find_map(|column| Some((*column, explains(column)?))) {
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
            name_by_leaders(
                &mut groups,
                Values::of(graph, "size", &picture.size)?.numbers()?,
                &Names::of(picture, graph)?,
            );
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
        let given: Vec<Rgba> = given.into_par_iter().map(|color| color.unwrap_or(opaque(missing))).collect();
        coloring.colors = given.par_iter().map(|&color| on_background(color, palette)).collect();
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

/// The colour of each value, if the two go together and make groups.
fn one_to_one(column: &Column, colors: &[Option<Rgba>]) -> Option<Fixed> {
    let (mut fixed, mut values) = (Fixed::new(), HashMap::new());
    for (row, color) in colors.iter().enumerate() {
        match (column.text(row), *color) {
            (None, None) => {}
            (Some(value), Some(color)) if fixed.len() <= MOST_EXPLAINED => {
                if *fixed.entry_ref(&*value).or_insert(color) != color {
                    return None;
                }
                (*values.entry(color).or_insert(value.clone()) == value).then_some(())?;
            }
            _ => return None,
        }
    }
    (2..=colors.len() / 2).contains(&fixed.len()).then_some(fixed)
}

impl ColorScale {
    /// The ramp for numbers that are known to be quantities, however few values they take.
    pub(crate) fn for_quantity(column: &Column) -> Self {
        ColorMemory::default().scale_for_quantity(column)
    }
}
