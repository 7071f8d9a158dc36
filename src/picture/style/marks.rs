//! The few shapes that legends and labels are made of.

use super::Rgb;
use crate::picture::font::{ASCENT, DESCENT, Font, MIDLINE};

/// An upright rectangle, in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub(crate) min: [f32; 2],
    pub(crate) max: [f32; 2],
}

impl Rect {
    pub(crate) fn around(center: [f32; 2], radius: f32) -> Self {
        Self { min: center, max: center }.grown(radius)
    }

    /// The smallest rectangle that holds `points`.
    pub(crate) fn spanning(points: &[[f32; 2]]) -> Self {
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        Self {
            min: [0, 1].map(|axis| along(axis).fold(f32::INFINITY, f32::min)),
            max: [0, 1].map(|axis| along(axis).fold(f32::NEG_INFINITY, f32::max)),
        }
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min.map(|side| side - by), max: self.max.map(|side| side + by) }
    }

    pub(crate) fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    /// How far `point` is from the nearest point of the rectangle.
    pub(crate) fn distance(&self, point: [f32; 2]) -> f32 {
        let [x, y] = [0, 1].map(|axis| (self.min[axis] - point[axis]).max(point[axis] - self.max[axis]).max(0.0));
        (x * x + y * y).sqrt()
    }

    /// The length of the part of a line that lies inside.
    pub(crate) fn length_of(&self, [from, to]: [[f32; 2]; 2]) -> f32 {
        let (mut enters, mut leaves) = (0f32, 1f32);
        for axis in 0..2 {
            let [a, b] = [self.min[axis], self.max[axis]].map(|side| (side - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        (leaves - enters).max(0.0) * (to[0] - from[0]).hypot(to[1] - from[1])
    }
}

/// One line of text, on a halo of the background colour.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub(crate) content: String,
    /// The left end of the baseline.
    pub(crate) origin: [f32; 2],
    pub(crate) size: f32,
    pub(crate) width: f32,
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
        Self { width: font.width(&content, size), content, origin: [0.0; 2], size, color }
    }

    /// The same text, starting at `left` and centred on the height `middle`.
    pub(crate) fn at(self, left: f32, middle: f32) -> Self {
        Self { origin: [left, middle + MIDLINE * self.size], ..self }
    }

    /// How far the halo reaches from the letters.
    pub(crate) fn halo(&self) -> f32 {
        0.17 * self.size
    }

    pub(crate) fn bounds(&self) -> Rect {
        let [x, y] = self.origin;
        let halo = self.halo();
        Rect { min: [x - halo, y - ASCENT * self.size], max: [x + self.width + halo, y + DESCENT * self.size] }
    }
}

/// `text` with one space for each run of white space and of the characters that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let gap = |letter: char| letter.is_whitespace() || letter.is_control() || "\u{fffe}\u{ffff}".contains(letter);
    text.split(gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Something drawn over the graph.
#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Text(Text),
    Disc {
        center: [f32; 2],
        radius: f32,
        color: Rgb,
    },
    /// A line from a node to a label that found no room beside it.
    Leader {
        ends: [[f32; 2]; 2],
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
    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Text(text) => text.bounds(),
            Self::Disc { center, radius, .. } => Rect::around(*center, *radius),
            Self::Leader { ends, width, .. } => Rect::spanning(ends).grown(*width),
            Self::Ramp { rect, .. } => *rect,
        }
    }

    pub(crate) fn moved(mut self, by: [f32; 2]) -> Self {
        let shift = |point: &mut [f32; 2]| *point = [point[0] + by[0], point[1] + by[1]];
        match &mut self {
            Self::Text(text) => shift(&mut text.origin),
            Self::Disc { center, .. } => shift(center),
            Self::Leader { ends, .. } => ends.iter_mut().for_each(shift),
            Self::Ramp { rect, .. } => [&mut rect.min, &mut rect.max].into_iter().for_each(shift),
        }
        self
    }
}
