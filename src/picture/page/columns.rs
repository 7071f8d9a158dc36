//! The node columns of a page, each with the colours and sizes that the picture would have by it.

use serde_json::{Value, json};

use super::blocks::Blocks;
use super::colors::{coloring, colorings};
use super::order::Order;
use crate::Result;
use crate::graph::{Column, Graph, parse_number};
use crate::picture::style::labels::Names;
use crate::picture::style::{Coloring, Sizing, Style};
use crate::picture::{ColorScale, Picture};

const DEGREE: &str = "degree";
/// Past this many nodes, the columns that only repeat their positions are left out.
const MOST_WITH_POSITIONS: usize = 100_000;

/// A column that a page offers besides the graph's own, in place of any of its name.
pub(crate) struct PageColumn {
    pub(crate) name: String,
    pub(crate) column: Column,
    pub(crate) scale: ColorScale,
    /// Whether it holds the groups that a job has found.
    pub(crate) has_communities: bool,
}

/// The header's entries for the columns, and for those that the picture uses. `own` is its colouring.
pub(super) fn columns(
    blocks: &mut Blocks,
    drawn: &Graph,
    style: &Style,
    order: &Order,
    own: &[Coloring; 2],
    added: &[PageColumn],
) -> Result<Value> {
    let (choices, picture) = (&style.choices, &style.choices.picture);
    let color = if own[0].title.is_empty() { "(default)" } else { &own[0].title };
    let (size, label) = (picture.size.as_deref().unwrap_or(DEGREE), Names::column_of(picture, drawn));
    let is_used = |name: &str| name == color || name == size || Some(name) == label;

    let mut graph = drawn.clone();
    for PageColumn { name, column, .. } in added.iter().filter(|added| !is_used(&added.name)) {
        graph = graph.with_column(name, column.clone())?;
    }
    let is_wanted = |name: &&str| graph.node_count() <= MOST_WITH_POSITIONS || is_used(name) || !is_axis(name);
    let mut names: Vec<&str> = graph.columns().map(|(name, _)| name).filter(is_wanted).collect();
    for name in [DEGREE, color] {
        names.extend((!names.contains(&name)).then_some(name));
    }

    let mut columns = Vec::new();
    for &name in &names {
        let (cells, is_numeric) = match graph.column(name) {
            Some(column) => {
                let cell = |node: u32| column.text(node as usize).unwrap_or_default();
                (blocks.cells(&order.nodes, cell), column.is_numeric())
            }
            None => (json!((name == DEGREE).then_some(DEGREE)), name == DEGREE),
        };
        let other = (name != color).then(|| colorings(&graph, style, &colored_by(picture, name, added))).transpose()?;
        columns.push(json!({
            "name": name,
            "cells": cells,
            "coloring": coloring(blocks, other.as_ref().unwrap_or(own).each_ref(), &order.nodes),
            "sizing": is_numeric.then(|| choices.with_sizing(&graph, name, |it| sizing(it, choices.share))).transpose()?,
        }));
    }
    let shares = choices.with_sizing(&graph, size, |sizing| {
        let share = |node: usize| (256.0 * style.nodes[node].radius / sizing.radius(node)).round() as u32;
        blocks.integers(order.nodes.iter().map(|&node| share(node as usize)))
    })?;
    let [color, size, label] =
        [Some(color), Some(size), label].map(|it| names.iter().position(|name| Some(*name) == it));
    Ok(json!({ "columns": columns, "color": color, "size": size, "label": label, "shares": shares }))
}

fn colored_by(picture: &Picture, name: &str, added: &[PageColumn]) -> Picture {
    let added = added.iter().find(|added| added.name == name);
    let mut picture = picture.clone().color(name).color_scale(added.map_or(ColorScale::Auto, |added| added.scale));
    picture.context.colors_communities = added.is_some_and(|added| added.has_communities);
    // A number that names a group in the picture's own column would turn this one's quantities into groups.
    picture.colors.retain(|group, _| parse_number(group).is_none());
    picture
}

fn is_axis(name: &str) -> bool {
    ["x", "y", "z"].iter().any(|axis| axis.eq_ignore_ascii_case(name))
}

/// `share` is what crowding leaves of most radii.
fn sizing(sizing: &Sizing, share: f32) -> Value {
    let (typical, key) = (share * sizing.typical(), sizing.key());
    json!({
        "range": [sizing.span.low, sizing.span.high],
        "radii": sizing.radii,
        "typical": typical,
        "peakCover": sizing.peak_cover(typical),
        "key": key.iter().map(|(radius, label)| (share * radius, label)).collect::<Vec<_>>(),
    })
}
