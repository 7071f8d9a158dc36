//! The few shapes that legends and labels are made of.

use glam::{Vec2, vec2};

use super::palette::Rgb;
use super::rect::Rect;
use crate::picture::font::{ASCENT, DESCENT, Font, Line, MIDLINE, Weight};

/// One line of text, on a halo of the background colour.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub(crate) content: String,
    /// The left end of the baseline.
    pub(crate) origin: Vec2,
    pub(crate) size: f32,
    pub(crate) width: f32,
    /// How far it reaches above and below the baseline.
    pub(super) reach: Vec2,
    pub(crate) weight: Weight,
    pub(crate) color: Rgb,
}

impl Text {
    /// The opacity of the halo.
    pub(crate) const HALO_OPACITY: f32 = 0.85;

    /// `content` on one line, cut to `max_letters`.
    pub(crate) fn new(content: &str, max_letters: usize, size: f32, color: Rgb, font: &Font) -> Self {
        let mut content = one_line(content);
        if content.chars().nth(max_letters).is_some() {
            content = content.chars().take(max_letters - 1).chain(['…']).collect();
        }
        let (origin, reach, weight) = (Vec2::ZERO, Vec2::ZERO, Weight::Medium);
        Self { content, origin, size, width: 0.0, reach, weight, color }.measured(font)
    }

    pub(crate) fn bold(self, font: &Font) -> Self {
        Self { weight: Weight::Bold, ..self }.measured(font)
    }

    fn measured(self, font: &Font) -> Self {
        let line = self.line(font);
        // No font, however odd, makes a line cover the picture.
        let reach = line.reach().clamp(vec2(ASCENT, DESCENT), Vec2::splat(2.0));
        Self { width: self.size * line.width.max(0.0), reach: self.size * reach, ..self }
    }

    /// Its glyphs.
    pub(crate) fn line(&self, font: &Font) -> Line<'_> {
        font.shape(&self.content, self.weight)
    }

    /// The same text, starting at `left` and centred on the height `middle`.
    pub(crate) fn at(self, left: f32, middle: f32) -> Self {
        Self { origin: vec2(left, middle + MIDLINE * self.size), ..self }
    }

    /// How far the halo reaches from the letters.
    pub(crate) fn halo(&self) -> f32 {
        0.17 * self.size
    }

    pub(crate) fn bounds(&self) -> Rect {
        let (Vec2 { x, y }, halo) = (self.origin, self.halo());
        Rect { min: vec2(x - halo, y - self.reach.x), max: vec2(x + self.width + halo, y + self.reach.y) }
    }
}

/// `text` with one space for each run of white space and of the characters that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let gap = |letter: char| letter.is_whitespace() || letter.is_control() || "\u{fffe}\u{ffff}".contains(letter);
    text.split(gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Something drawn over the graph.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    Text(Text),
    Disc {
        center: Vec2,
        radius: f32,
        color: Rgb,
    },
    /// A line from a node to a label that found no room beside it.
    Leader {
        ends: [Vec2; 2],
        width: f32,
        color: Rgb,
    },
    /// A line through some points, with round ends and corners.
    Path {
        points: Vec<Vec2>,
        width: f32,
        color: Rgb,
    },
    /// A bar that runs through evenly spaced colours from left to right.
    Ramp {
        rect: Rect,
        stops: Vec<Rgb>,
    },
}

impl Mark {
    pub(crate) fn text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Text(text) => text.bounds(),
            Self::Disc { center, radius, .. } => Rect::around(*center, *radius),
            Self::Leader { ends, width, .. } => Rect::spanning(ends).grown(*width),
            Self::Path { points, width, .. } => Rect::spanning(points).grown(width / 2.0),
            Self::Ramp { rect, .. } => *rect,
        }
    }

    pub(crate) fn moved(mut self, by: Vec2) -> Self {
        let shift = |point: &mut Vec2| *point += by;
        match &mut self {
            Self::Text(text) => shift(&mut text.origin),
            Self::Disc { center, .. } => shift(center),
            Self::Leader { ends, .. } => ends.iter_mut().for_each(shift),
            Self::Path { points, .. } => points.iter_mut().for_each(shift),
            Self::Ramp { rect, .. } => [&mut rect.min, &mut rect.max].into_iter().for_each(shift),
        }
        self
    }
}
