//! A colour for each node, and the key that explains it.

use std::hash::Hash;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::color_memory::ColorMemory;
use super::palette::{NAMED_COLORS, Palette, Rgb, Rgba, mix, opaque};
use super::sampling::sample;
use super::values::{Values, all_whole, range, short};
use crate::Result;
use crate::graph::{Column, Graph};
use crate::io::parse_color;
use crate::picture::{ColorScale, Picture};

/// Words in a column's name which say that its whole numbers name groups.
const GROUP_WORDS: &str = "\
    category class classes cluster clusters communities community component components group groups id label \
    leiden louvain partition type";
/// Words which say that they measure something.
const QUANTITY_WORDS: &str = "\
    age betweenness bfs core coreness count degree depth distance eccentricity hops indegree level outdegree \
    rank score size sssp triangles weight year";
/// Whole numbers with no other clue are labels if they take at most this many values.
const FEW_VALUES: usize = 32;
const RAMP_STEPS: usize = 256;

pub(super) struct Coloring {
    pub(super) title: String,
    /// As they look on the background.
    pub(super) colors: Vec<Rgb>,
    /// The colours as they were given, if any of them is not opaque. Otherwise it is empty.
    pub(super) translucent: Vec<Rgba>,
    /// The low, middle and high values of the ramp, if there is one.
    pub(super) ticks: Option<[String; 3]>,
    /// Rows of the legend. One without a colour is a remark.
    pub(super) swatches: Vec<(Option<Rgb>, String)>,
}

impl Coloring {
    /// The colouring that `picture` asks for. `crowding` gives each node's share of the way from sparse to dense.
    pub(super) fn of(
        picture: &Picture,
        graph: &Graph,
        crowding: impl FnOnce() -> Vec<f32>,
        memory: &mut ColorMemory,
    ) -> Result<Self> {
        let palette = Palette::of(picture.theme);
        match (&picture.color, picture.color_scale) {
            (None, ColorScale::Auto) if memory.is_by_density(graph) => Ok(Self::by_density(&crowding(), palette)),
            (name, scale) => Self::new(graph, &Values::of(graph, "color", name)?, scale, palette, memory),
        }
    }

    fn new(
        graph: &Graph,
        values: &Values,
        scale: ColorScale,
        palette: &Palette,
        memory: &mut ColorMemory,
    ) -> Result<Self> {
        let rows = 0..graph.node_count();
        let mut coloring =
            Self { title: values.name.to_owned(), colors: vec![], translucent: vec![], ticks: None, swatches: vec![] };
        let by_bits = |numbers: &[f64], row: usize| (!numbers[row].is_nan()).then(|| (numbers[row] + 0.0).to_bits());
        let colors = match (scale, values.numbers()) {
            (ColorScale::Auto, Ok(numbers)) if !are_labels(graph, values.name, numbers) => {
                coloring.ramp(numbers, memory.is_skewed(numbers), palette)
            }
            (ColorScale::Linear | ColorScale::Log, numbers) => {
                coloring.ramp(numbers?, scale == ColorScale::Log, palette)
            }
            (_, Ok(numbers)) => coloring.groups(rows.map(|row| by_bits(numbers, row)), values, palette, memory),
            (_, Err(_)) => match (scale == ColorScale::Auto).then(|| literal_colors(values, rows.len())).flatten() {
                Some(given) => coloring.literal(&given, palette),
                None => coloring.groups(rows.map(|row| values.text(row)), values, palette, memory),
            },
        };
        if colors.contains(&None) {
            coloring.swatches.push((Some(palette.missing), "no value".to_owned()));
        }
        coloring.colors = colors.into_iter().map(|color| color.unwrap_or(palette.missing)).collect();
        Ok(coloring)
    }

    fn by_density(shares: &[f32], palette: &Palette) -> Self {
        let ramp = tabulated_ramp(palette);
        Self {
            title: "node density".to_owned(),
            colors: shares.par_iter().map(|&share| ramp(share.into())).collect(),
            translucent: vec![],
            ticks: Some(["low", "", "high"].map(String::from)),
            swatches: vec![],
        }
    }

    fn literal(&mut self, given: &[Option<Rgba>], palette: &Palette) -> Vec<Option<Rgb>> {
        if given.iter().flatten().any(|color| color[3] < u8::MAX) {
            self.translucent = given.iter().map(|color| color.unwrap_or(opaque(palette.missing))).collect();
        }
        let on_background =
            |[red, green, blue, alpha]: Rgba| mix(palette.background, [red, green, blue], f32::from(alpha) / 255.0);
        given.iter().map(|color| color.map(on_background)).collect()
    }

    fn ramp(&mut self, numbers: &[f64], log: bool, palette: &Palette) -> Vec<Option<Rgb>> {
        let Some([low, high]) = range(numbers) else { return vec![None; numbers.len()] };
        let present = numbers.par_iter().map(|value| Some(*value).filter(|value| !value.is_nan()));
        if low == high {
            self.swatches.push((Some(palette.group(0)), short(low)));
            return present.map(|value| value.map(|_| palette.group(0))).collect();
        }
        // With values at or below zero, the logarithm starts from the smallest step above the lowest.
        let steps = numbers.iter().map(|value| value - low).filter(|step| *step > 0.0);
        let base = if low > 0.0 { low } else { steps.fold(high - low, f64::min).max((high - low) * 1e-6) };
        let bend = |value: f64| if log { ((value - low) / base).ln_1p() } else { value / 2.0 - low / 2.0 };
        let top = bend(high);
        let middle = if log { low + base * (top / 2.0).exp_m1() } else { low + top };
        let middle = if all_whole(numbers) && high - low > 10.0 { middle.round() } else { middle };
        let is_a_value = middle.fract() == 0.0 || !all_whole(numbers);
        self.ticks = Some([short(low), if is_a_value { short(middle) } else { String::new() }, short(high)]);

        let ramp = tabulated_ramp(palette);
        present.map(|value| value.map(|value| ramp(bend(value) / top))).collect()
    }

    fn groups<K: Hash + Eq>(
        &mut self,
        keys: impl Iterator<Item = Option<K>>,
        values: &Values,
        palette: &Palette,
        memory: &mut ColorMemory,
    ) -> Vec<Option<Rgb>> {
        struct Group {
            first_row: usize,
            size: usize,
        }
        let (mut index, mut groups) = (HashMap::new(), Vec::new());
        let mut join = |row, key| {
            let group = *index.entry(key).or_insert(groups.len());
            if group == groups.len() {
                groups.push(Group { first_row: row, size: 0 });
            }
            groups[group].size += 1;
            group as u32
        };
        let members: Vec<_> = keys.enumerate().map(|(row, key)| key.map(|key| join(row, key))).collect();
        let mut ranking: Vec<usize> = (0..groups.len()).collect();
        ranking.sort_by_key(|&group| std::cmp::Reverse(groups[group].size));

        let deserving = colored_groups(&ranking.iter().map(|&group| groups[group].size).collect::<Vec<_>>());
        let name_of = |group: usize| values.text(groups[group].first_row).unwrap_or_default();
        let places = memory.place_groups(ranking.iter().map(|&group| name_of(group)), deserving);
        let (colored, mut colors) = (places.len(), vec![palette.other; groups.len()]);
        for (row, (rank, place)) in places.into_iter().enumerate() {
            let group = ranking[rank];
            colors[group] = palette.group(place);
            if row < NAMED_COLORS {
                self.swatches.push((Some(colors[group]), name_of(group).into_owned()));
            }
        }
        if colored > NAMED_COLORS {
            self.swatches.push((None, format!("and {} more", colored - NAMED_COLORS)));
        }
        match groups.len() - colored {
            0 => {}
            1 => self.swatches.push((Some(palette.other), "1 other".to_owned())),
            rest => self.swatches.push((Some(palette.other), format!("{rest} others"))),
        }
        members.into_iter().map(|group| group.map(|group| colors[group as usize])).collect()
    }
}

fn tabulated_ramp(palette: &Palette) -> impl Fn(f64) -> Rgb {
    let table: Vec<Rgb> = (0..=RAMP_STEPS).map(|step| palette.ramp(step as f32 / RAMP_STEPS as f32)).collect();
    move |share| table[((share * RAMP_STEPS as f64 + 0.5) as usize).min(RAMP_STEPS)]
}

/// How many groups get a colour, given their sizes from the largest down.
///
/// Where the chosen colours would leave much of the graph grey, all groups of a visible size get one: colour then tells
/// neighbours apart, though it no longer names them. A group near the size of the largest is never part of the tail.
fn colored_groups(sizes: &[usize]) -> usize {
    let total: usize = sizes.iter().sum();
    let named = sizes.len().min(NAMED_COLORS);
    let least = match sizes[named..].iter().sum::<usize>() * 4 <= total {
        true => sizes.first().map_or(0, |largest| largest / 4),
        false => sizes[NAMED_COLORS - 1] / 50,
    };
    named.max(sizes.partition_point(|&size| size >= least.max(10)))
}

/// The colours themselves, if every value is written as one.
fn literal_colors(values: &Values, rows: usize) -> Option<Vec<Option<Rgba>>> {
    (0..rows).map(|row| values.text(row).map_or(Some(None), |text| parse_color(&text).map(Some))).collect()
}

/// Whether numbers name groups rather than measure something.
fn are_labels(graph: &Graph, name: &str, numbers: &[f64]) -> bool {
    let name = name.to_lowercase();
    let named = |words: &str| name.split(|c: char| !c.is_alphabetic()).any(|word| words.split(' ').any(|w| w == word));
    if named(QUANTITY_WORDS) || !all_whole(numbers) {
        return false;
    }
    let mut distinct: Vec<f64> = sample(numbers.len(), 4096).map(|row| numbers[row]).filter(|v| !v.is_nan()).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    // Communities may be thousands, but then most edges join equal values.
    let edges = sample(graph.edges().len(), 4096).map(|edge| graph.edges()[edge].map(|node| numbers[node as usize]));
    let sampled = edges.len();
    named(GROUP_WORDS) || distinct.len() <= FEW_VALUES || edges.filter(|[a, b]| a == b).count() * 2 > sampled
}

impl ColorScale {
    /// The ramp for numbers that are known to be quantities, however few values they take.
    pub(crate) fn for_quantity(column: &Column) -> Self {
        ColorMemory::default().scale_for_quantity(column)
    }
}
