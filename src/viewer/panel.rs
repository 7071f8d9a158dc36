//! Panels of text in two columns, and their places in the window.

use bevy::prelude::*;

use crate::picture::Theme;
use crate::picture::font::Font;
use crate::picture::style::{Mark, Palette, Text};
use crate::render::{Content, FONT_SIZE, MARGIN};

const MOST_LETTERS: usize = 120;

#[derive(Resource)]
pub(super) struct PanelFont(pub Font);

/// One line of a panel, in two columns.
pub(super) struct Row {
    pub name: String,
    pub value: String,
    pub is_marked: bool,
}

pub(super) enum Anchor {
    /// Within the window's margin, from 0 at its top left to 1 at its bottom right.
    Window(Vec2),
    /// Below and to the right of this point, or wherever keeps it in the window.
    Beside(Vec2),
}

impl Row {
    pub(super) fn new(name: impl ToString, value: impl ToString) -> Self {
        Self { name: name.to_string(), value: value.to_string(), is_marked: false }
    }

    /// Across both columns.
    pub(super) fn line(text: impl ToString) -> Self {
        Self::new("", text)
    }

    pub(super) fn marked(self, is_marked: bool) -> Self {
        Self { is_marked, ..self }
    }
}

impl PanelFont {
    pub(super) fn content(&self, rows: &[Row], scale: f32, theme: Theme) -> Content {
        let (em, palette) = (FONT_SIZE * scale, Palette::of(theme));
        let text = |content: &str, color| Text::new(content, MOST_LETTERS, em, color, &self.0);
        let names: Vec<_> = rows.iter().map(|row| text(&row.name, palette.quiet_text)).collect();
        let indent = names.iter().map(|name| name.width + 1.2 * em).fold(0.0, f32::max);
        let mut marks = Vec::new();
        for (line, (row, mut name)) in rows.iter().zip(names).enumerate() {
            let (middle, mut value) = ((1.45 * line as f32 + 0.6) * em, text(&row.value, palette.text));
            if row.is_marked {
                (name.color, value.color) = (palette.group(0), palette.group(0));
            }
            let left = if row.name.is_empty() { 0.0 } else { indent };
            marks.extend([name.at(0.0, middle), value.at(left, middle)].map(Mark::Text));
        }
        Content { marks, padding: 0.7 * em, backdrop: 0.96, theme }
    }
}

impl Anchor {
    /// The top left corner of a panel of this size, in physical pixels.
    pub(super) fn corner(self, size: Vec2, window: &Window) -> Vec2 {
        let (free, margin) = (window.physical_size().as_vec2() - size, MARGIN * window.scale_factor());
        match self {
            Self::Window(share) => margin + share * (free - 2.0 * margin).max(Vec2::ZERO),
            Self::Beside(point) => {
                let (after, before) = (point + 1.5 * margin, point - margin - size);
                Vec2::select(after.cmple(free), after, before).max(Vec2::ZERO)
            }
        }
    }
}
