//! Colours in both themes, as the page reads them.

use hashbrown::HashMap;
use serde_json::{Value, json};

use super::blocks::Blocks;
use crate::picture::style::{Coloring, Palette, Rgb, Style};
use crate::picture::{Picture, Theme};
use crate::{Graph, Result};

pub(super) const THEMES: [Theme; 2] = [Theme::Dark, Theme::Light];

pub(super) fn themed<T: Into<Value>>([dark, light]: [T; 2]) -> Value {
    json!({ "dark": dark.into(), "light": light.into() })
}

pub(super) fn palette(theme: Theme) -> Value {
    let palette = Palette::of(theme);
    json!({
        "background": packed(palette.background),
        "text": packed(palette.text),
        "quietText": packed(palette.quiet_text),
        "glow": packed(palette.glow),
        "haze": packed(palette.haze),
    })
}

/// The colouring that `picture` gives in each of [`THEMES`].
pub(super) fn colorings(graph: &Graph, style: &Style, picture: &Picture) -> Result<[Coloring; 2]> {
    let [dark, light] = THEMES.map(|theme| style.choices.coloring(graph, &picture.clone().theme(theme)));
    Ok([dark?, light?])
}

/// The colours of the nodes or edges in `order`, given for each of [`THEMES`], and their legend.
pub(super) fn coloring(blocks: &mut Blocks, colorings: [&Coloring; 2], order: &[u32]) -> Value {
    let Coloring { title, ticks, swatches, .. } = colorings[0];
    let (row_of, mut known, mut kinds) = (legend_rows(colorings[0]), HashMap::new(), Vec::new());
    let classes = blocks.integers(order.iter().map(|&index| {
        let kind = (colorings.map(|coloring| with_alpha(coloring, index as usize)), row_of(index as usize));
        *known.entry(kind).or_insert_with(|| {
            kinds.push(kind);
            kinds.len() as u32 - 1
        })
    }));
    let swatch = |row: usize| Some(themed([swatches[row].0?, colorings[1].swatches.get(row)?.0?].map(packed)));
    json!({
        "title": title,
        "classes": classes,
        "colors": themed([0, 1].map(|theme| blocks.integers(kinds.iter().map(|(colors, _)| colors[theme])))),
        "rowOfClass": blocks.integers(kinds.iter().map(|(_, row)| row.map_or(0, |row| row as u32 + 1))),
        "rows": (0..swatches.len()).map(|row| json!({ "label": swatches[row].1, "color": swatch(row) })).collect::<Value>(),
        "ticks": ticks,
        "ramp": themed(colorings.map(|coloring| coloring.stops.iter().copied().map(packed).collect::<Value>())),
    })
}

/// The function from a node or an edge to the row of the legend that stands for it.
fn legend_rows(coloring: &Coloring) -> impl Fn(usize) -> Option<usize> {
    // The listed groups come first, and then the row that counts the other coloured ones.
    let colored = coloring.groups.iter().flat_map(|groups| &groups.colored);
    let (listed, mut next) = (colored.clone().filter(|group| group.is_listed).count(), 0..);
    let rows: Vec<_> = colored.map(|group| if group.is_listed { next.next() } else { Some(listed) }).collect();
    move |index| {
        let group = coloring.groups.as_ref().and_then(|groups| groups.of_rows[index]);
        let by_color = || coloring.swatches.iter().rposition(|(color, _)| *color == Some(coloring.colors[index]));
        group.and_then(|group| *rows.get(group as usize)?).or_else(by_color)
    }
}

fn with_alpha(coloring: &Coloring, index: usize) -> u32 {
    match coloring.translucent.get(index) {
        // The page takes an alpha of 0 for a hidden node.
        Some(&[red, green, blue, alpha]) if alpha < u8::MAX => u32::from_be_bytes([alpha.max(1), red, green, blue]),
        _ => 0xff00_0000 | packed(coloring.colors[index]),
    }
}

fn packed([red, green, blue]: Rgb) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}
