//! A page's edges, and how they look at each zoom.

use serde_json::{Value, json};

use super::blocks::Blocks;
use super::colors::{THEMES, coloring, themed};
use super::order::Order;
use crate::picture::style::{Coloring, EdgeColumns, EdgeStyle, Style};
use crate::{Graph, Result};

/// Past this many edges, their attributes are left out and their widths are coarse, or they would be most of the file.
pub(super) const MOST_DESCRIBED: usize = 1_000_000;
/// The page zooms in up to 2 to this power.
const LEVELS: i32 = 12;
/// In pixels of the still picture.
pub(super) const BEND_GRID: f32 = 1.0 / 64.0;

/// `own` is the picture's colouring of the nodes.
pub(super) fn edges(
    blocks: &mut Blocks,
    graph: &Graph,
    style: &Style,
    order: &Order,
    own: &[Coloring; 2],
) -> Result<Value> {
    let [dark, light] = [0, 1].map(|theme| style.choices.edge_columns(graph, &own[theme], THEMES[theme]));
    let (EdgeColumns { coloring: dark, widths: sized, .. }, light) = (dark?, light?.coloring);
    let key = |key: Vec<(f64, f32, String)>| {
        key.into_iter().map(|(_, width, label)| json!([width / style.edges.width, label]))
    };
    let sorted = order.edges(graph);
    let rows: Vec<u32> = sorted.iter().map(|&(_, edge)| edge).collect();
    let mut counts = vec![0; graph.node_count()];
    sorted.iter().for_each(|&([low, _], _)| counts[low as usize] += 1);
    let gap = |last: &mut [u32; 2], &([low, high], _): &([u32; 2], u32)| {
        let [last_low, last_high] = std::mem::replace(last, [low, high]);
        Some(high - if low == last_low { last_high } else { low })
    };
    let is_reversed =
        |&([low, _], edge): &([u32; 2], u32)| order.nodes[low as usize] != graph.edges()[edge as usize][0];
    // The bends of an edge run from its source.
    let keeps_direction = graph.is_directed() || !style.curves.is_empty();
    let bends = rows.iter().map(|&edge| style.curves.of(edge as usize));
    Ok(json!({
        "directed": graph.is_directed(),
        "shown": style.edges.opacity > 0.0,
        "arrows": style.edges.arrows,
        "counts": blocks.integers(counts),
        "gaps": blocks.integers(sorted.iter().scan([0; 2], gap)),
        "reversed": keeps_direction.then(|| blocks.integers(sorted.iter().map(|edge| is_reversed(edge).into()))),
        "widths": widths(blocks, graph, &style.edges, &rows),
        "widthKey": sized.map(|it| json!({ "title": it.title, "rows": key(it.key()).collect::<Value>() })),
        "coloring": dark.zip(light).map(|(dark, light)| coloring(blocks, [&dark, &light], &rows)),
        "bends": (!style.curves.is_empty()).then(|| blocks.lines(bends, BEND_GRID)),
        "columns": if rows.len() <= MOST_DESCRIBED { columns(blocks, graph, &rows) } else { Vec::new() },
    }))
}

/// Each edge's width against the usual one, in even steps of its logarithm. None if all have the usual one.
fn widths(blocks: &mut Blocks, graph: &Graph, style: &EdgeStyle, rows: &[u32]) -> Option<Value> {
    if style.mean_weight == 0.0 && style.widths.is_empty() {
        return None;
    }
    let per_doubling = if rows.len() <= MOST_DESCRIBED { 16.0 } else { 1.0 };
    let step = |&edge: &u32| ((style.width_of(graph, edge as usize) / style.width).log2() * per_doubling).round() as i8;
    let steps: Vec<i8> = rows.iter().map(step).collect();
    let (least, most) = (*steps.iter().min()?, *steps.iter().max()?);
    let factors: Vec<f32> = (least..=most).map(|step| (f32::from(step) / per_doubling).exp2()).collect();
    Some(json!({ "steps": blocks.integers(steps.iter().map(|step| step.abs_diff(least).into())), "factors": factors }))
}

fn columns(blocks: &mut Blocks, graph: &Graph, rows: &[u32]) -> Vec<Value> {
    let mut columns = Vec::new();
    if graph.weights().is_some() && graph.edge_column("weight").is_none() {
        let cells = blocks.cells(rows, |edge| graph.weight_text(edge as usize).unwrap_or_default().into());
        columns.push(json!({ "name": "weight", "cells": cells }));
    }
    for (name, column) in graph.edge_columns() {
        let cells = blocks.cells(rows, |edge| column.text(edge as usize).unwrap_or_default());
        columns.push(json!({ "name": name, "cells": cells }));
    }
    columns
}

pub(super) fn levels(style: &Style) -> Vec<Value> {
    let largest = style.nodes.iter().map(|node| node.radius).fold(0.0, f32::max);
    let level = |level: i32| {
        let zoom = 2f32.powi(level);
        let growth = style.choices.growth(zoom, largest);
        let [plain, on_ramp] = [false, true].map(|on_ramp| {
            themed(THEMES.map(|theme| {
                let EdgeStyle { width, ceiling, gain, contrast, lean, .. } =
                    style.choices.edges(zoom, growth, theme, on_ramp);
                json!({ "width": width, "ceiling": ceiling, "gain": gain, "contrast": contrast, "lean": lean })
            }))
        });
        json!({ "growth": growth, "plain": plain, "onRamp": on_ramp })
    };
    (0..=LEVELS).map(level).collect()
}
