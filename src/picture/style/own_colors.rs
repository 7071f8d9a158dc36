//! The colours that a file gives to its nodes and edges.

use ::color::{Oklab, OpaqueColor, Srgb};
use glam::Vec3;
use rayon::prelude::*;

use super::palette::{Rgb, Rgba};
use crate::graph::Column;
use crate::picture::color_text::parse;

/// The columns in which files keep colours. Graphviz fills a node with the first, and else with the second.
pub(crate) const COLOR_COLUMNS: [&str; 4] = ["fillcolor", "color", "colour", "fill"];

pub(super) fn is_color_name(column: &str) -> bool {
    COLOR_COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(column))
}

/// Each row's colour, if any of `columns` is named for colours and holds mostly those.
pub(super) fn of<'a>(columns: impl Iterator<Item = (&'a str, &'a Column)>) -> Option<Vec<Option<Rgba>>> {
    let place = |name: &str| COLOR_COLUMNS.iter().position(|known| known.eq_ignore_ascii_case(name));
    let mut found: Vec<_> = columns.filter_map(|(name, column)| Some((place(name)?, column))).collect();
    found.sort_by_key(|(place, _)| *place);
    let each = found.into_iter().filter_map(|(_, column)| mostly_colors(column));
    each.reduce(|first, next| first.into_iter().zip(next).map(|(first, next)| first.or(next)).collect())
}

pub(super) fn mostly_colors(column: &Column) -> Option<Vec<Option<Rgba>>> {
    if column.is_numeric() {
        return None;
    }
    let colors: Vec<_> = (0..column.len()).into_par_iter().map(|row| parse(&column.text(row)?)).collect();
    let filled = column.cells().filter(|cell| !cell.is_empty()).count();
    (2 * colors.iter().flatten().count() > filled).then_some(colors)
}

/// Whether a reader might take one for the other.
pub(super) fn are_alike(colors: [Rgb; 2]) -> bool {
    let seen = |[red, green, blue]: Rgb| OpaqueColor::<Srgb>::from_rgb8(red, green, blue).convert::<Oklab>().components;
    // Two shades of one hue are soon mistaken, so lightness counts less.
    let [a, b] = colors.map(|color| Vec3::from(seen(color)) * Vec3::new(0.5, 1.0, 1.0));
    a.distance(b) < 0.11
}
