//! The deflated blocks of a page's data. `web/map/format.d.ts` describes each kind.

use std::borrow::Cow;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::{IVec2, Vec2};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::graph::plain_integer;

/// No UTF-8 holds this byte.
const CELL_END: u8 = 255;

/// Each method that adds blocks returns what the header says of them.
#[derive(Default)]
pub(super) struct Blocks {
    body: Vec<u8>,
}

impl Blocks {
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Value {
        let start = self.body.len();
        self.body.append(&mut deflated(bytes));
        json!([start, self.body.len() - start])
    }

    /// Deflate makes a good code of each number's size, and could do nothing with its low bits, so those go apart.
    pub(super) fn integers(&mut self, values: impl IntoIterator<Item = u32>) -> Value {
        let (mut codes, mut bits, mut held, mut held_count) = (Vec::new(), Vec::new(), 0u64, 0);
        for value in values {
            if value < 128 {
                codes.push(value as u8);
                continue;
            }
            let count = value.ilog2() - 2;
            codes.push(((count + 27) << 2 | value >> count & 3) as u8);
            held |= u64::from(value & ((1 << count) - 1)) << held_count;
            held_count += count;
            if held_count >= 32 {
                bits.extend((held as u32).to_le_bytes());
                (held, held_count) = (held >> 32, held_count - 32);
            }
        }
        // The spare bytes let the reader take whole words.
        bits.extend(held.to_le_bytes());
        json!({ "codes": self.bytes(&codes), "bits": self.bytes(&bits) })
    }

    /// The cells of these rows. Empty text is a missing cell.
    pub(super) fn cells<'a>(&mut self, rows: &[u32], cell: impl Fn(u32) -> Cow<'a, str> + Sync) -> Value {
        let whole = |&row: &u32| match &*cell(row) {
            "" => Some(0),
            text => u32::try_from(plain_integer(text.as_bytes())? + 1).ok(),
        };
        if let Some(values) = rows.par_iter().map(whole).collect::<Option<Vec<u32>>>() {
            return json!({ "whole": self.integers(values) });
        }
        let mut text = Vec::new();
        for &row in rows {
            text.extend(cell(row).as_bytes());
            text.push(CELL_END);
        }
        json!({ "text": self.bytes(&text) })
    }

    /// Points, rounded to multiples of `grid`. One that is NaN repeats the last.
    pub(super) fn points(&mut self, points: impl Iterator<Item = Vec2>, grid: f32) -> Value {
        let step = |last: &mut IVec2, point: Vec2| {
            let next = if point.is_nan() { *last } else { (point / grid).round().as_ivec2() };
            Some(next.wrapping_sub(std::mem::replace(last, next)))
        };
        let steps: Vec<IVec2> = points.scan(IVec2::ZERO, step).collect();
        let [x, y] = [0, 1].map(|axis| self.integers(steps.iter().map(|it| (it[axis] << 1 ^ it[axis] >> 31) as u32)));
        json!({ "x": x, "y": y, "grid": grid })
    }

    /// Lines, in which a point that is NaN is a break.
    pub(super) fn lines<'a>(&mut self, lines: impl Iterator<Item = &'a [Vec2]> + Clone, grid: f32) -> Value {
        let points = lines.clone().flatten().copied();
        json!({
            "counts": self.integers(lines.map(|line| line.len() as u32)),
            "breaks": self.integers(points.clone().zip(0..).filter(|(point, _)| point.is_nan()).map(|(_, at)| at)),
            "points": self.points(points, grid),
        })
    }

    pub(super) fn finish(self, header: &Value) -> Vec<u8> {
        let header = deflated(header.to_string().as_bytes());
        [&(header.len() as u32).to_le_bytes()[..], &header, &self.body].concat()
    }
}

pub(super) fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}
