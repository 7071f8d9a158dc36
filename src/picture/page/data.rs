//! The bytes that a page shows, as `web/map/format.d.ts` describes them.

use glam::Vec2;
use serde_json::{Value, json};

use super::blocks::Blocks;
use super::colors::{THEMES, colorings, palette, themed};
use super::columns::{PageColumn, columns};
use super::edges::{BEND_GRID, MOST_DESCRIBED, edges, levels};
use super::order::Order;
use crate::graph::Graph;
use crate::message::Message;
use crate::picture::Theme;
use crate::picture::style::labels::{Names, listed_nodes};
use crate::picture::style::{Mark, Rgb, Style, Text, channels};
use crate::{Error, Result};

const VERSION: u32 = 1;
/// Positions take this many steps across the picture, which are a pixel or two of the screen at the highest zoom.
const STEPS: f32 = (1 << 22) as f32;

pub(in crate::picture) fn data(graph: &Graph, style: &Style, added: &[PageColumn]) -> Result<Vec<u8>> {
    let (choices, picture) = (&style.choices, &style.choices.picture);
    let (order, mut blocks) = (Order::of(style), Blocks::default());
    let (own, names) = (colorings(graph, style, picture)?, Names::of(picture, graph)?);
    let nodes = || order.nodes.iter().map(|&node| node as usize);
    let numbers = |nodes: &[u32]| nodes.iter().map(|&node| order.numbers[node as usize]).collect::<Vec<_>>();
    let grid = style.width.max(style.height).next_power_of_two() as f32 / STEPS;
    let strengths = nodes().map(|node| (255.0 * choices.strengths[node]).round() as u32);
    let font = picture.font.as_ref().map(|path| std::fs::read(path).map_err(|error| Error::io(path, error)));
    let route = (!style.route.nodes.is_empty()).then(|| {
        // The line is there twice, over its casing.
        let lines = paths(&style.route.marks).filter(|path| path.2 == style.palette.text);
        json!({
            "nodes": numbers(&style.route.nodes),
            "description": style.route.description(|node| names.get(node).into_owned()),
            "width": lines.clone().next().map_or(0.0, |path| path.1),
            "lines": blocks.lines(lines.map(|path| path.0), grid),
        })
    });
    let group_names = choices.labelled.groups.iter().map(|name| {
        let mut entry = text(&name.text);
        entry["member"] = order.numbers[name.member].into();
        entry
    });
    let mut header = json!({
        "version": VERSION,
        "title": picture.title,
        "textSize": choices.text_size(),
        "caption": choices.caption,
        "theme": if picture.theme == Theme::Dark { "dark" } else { "light" },
        "palettes": themed(THEMES.map(palette)),
        "font": font.transpose()?.map(|bytes| blocks.bytes(&bytes)),
        "width": style.width,
        "height": style.height,
        "centers": blocks.points(nodes().map(|node| style.nodes[node].center), grid),
        "strengths": (!choices.strengths.is_empty()).then(|| blocks.integers(strengths)),
        "ids": blocks.cells(&order.nodes, |node| graph.id(node)),
        "labelled": numbers(&choices.labelled.nodes),
        "groupNames": group_names.collect::<Value>(),
        "listed": numbers(&listed_nodes(picture, graph)?.into_iter().map(|node| node as u32).collect::<Vec<_>>()),
        "legend": picture.legend,
        "edges": edges(&mut blocks, graph, style, &order, &own)?,
        "levels": levels(style),
        "route": route,
        "ground": ground(&mut blocks, style),
    });
    if let Value::Object(entries) = columns(&mut blocks, graph, style, &order, &own, added)? {
        entries.into_iter().for_each(|(key, value)| header[key] = value);
    }
    Ok(blocks.finish(&header))
}

pub(in crate::picture) fn note_on_omissions(graph: &Graph) -> Option<Message> {
    let has_attributes = graph.weights().is_some() || graph.edge_columns().len() > 0;
    (has_attributes && graph.edge_count() > MOST_DESCRIBED)
        .then(|| "past a million edges, a page lists neighbours without their edges' weights and columns".into())
}

fn ground(blocks: &mut Blocks, style: &Style) -> Option<Value> {
    let marks = Some(&style.choices.map_marks).filter(|marks| !marks.is_empty())?;
    let contrast = |color: Rgb| channels(color).distance(channels(style.palette.background));
    let styles = paths(marks).map(|(_, width, color)| json!([width, contrast(color) / contrast(style.palette.text)]));
    Some(json!({
        "lines": blocks.lines(paths(marks).map(|path| path.0), BEND_GRID),
        "styles": styles.collect::<Value>(),
        "texts": marks.iter().filter_map(Mark::text).map(text).collect::<Value>(),
    }))
}

fn text(text: &Text) -> Value {
    let Vec2 { x, y } = text.bounds().center();
    json!({ "text": text.content, "x": x, "y": y, "size": text.size })
}

/// The points, the width and the colour of each mark that is a line.
fn paths(marks: &[Mark]) -> impl Iterator<Item = (&[Vec2], f32, Rgb)> + Clone {
    marks.iter().filter_map(|mark| match mark {
        Mark::Path { points, width, color } => Some((&points[..], *width, *color)),
        _ => None,
    })
}
