//! Finds the column that a file's own colours stand for.

use hashbrown::HashMap;

use super::groups::Fixed;
use super::meaning::are_labels;
use super::own_colors::is_color_name;
use super::palette::Rgba;
use crate::graph::Column;
use crate::io::parse_color;

/// A file's own colours are explained by another column only if they are at most this many.
const MOST_EXPLAINED: usize = 64;
/// Columns that say how a node looks, and so explain nothing.
const STYLE_COLUMNS: [&str; 8] =
    ["shape", "style", "fontcolor", "fontname", "thickness", "width", "height", "penwidth"];

/// The first of `columns` that has one value for each of the `colors`, with the colour of each value. `links` are the
/// edges, if the rows are nodes.
pub(super) fn explaining_column<'a>(
    columns: &[(&'a str, &'a Column)],
    colors: &[Option<Rgba>],
    links: Option<&[[u32; 2]]>,
) -> Option<(&'a str, &'a Column, Fixed)> {
    columns.iter().find_map(|&(name, column)| {
        let numbers = || (0..column.len()).map(|row| column.number(row).unwrap_or(f64::NAN)).collect::<Vec<_>>();
        let fixed = one_to_one(column, colors).filter(|_| !is_color_name(name) && !STYLE_COLUMNS.contains(&name))?;
        let is_telling = match column.is_numeric() {
            true => are_labels(name, &numbers(), links),
            false => fixed.keys().any(|value| parse_color(value).is_none()),
        };
        is_telling.then_some((name, column, fixed))
    })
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
