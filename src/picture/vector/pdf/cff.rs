//! Builds a font in the Compact Font Format from outlines, with each glyph's index as its character identifier.
//!
//! Starting from outlines serves every kind of font alike, a variable one at any weight included, and leaves out all
//! that the page does not use.

use glam::{IVec2, Vec2};

use crate::picture::font::Segment;

/// The units in an em.
pub(super) const EM: f32 = 1000.0;
/// Numbers stay within this, so that the step between two fits 16 bits.
const LIMIT: f32 = 16_000.0;

// The operators of a glyph's program.
const LINE: u8 = 5;
const CURVE: u8 = 8;
const END: u8 = 14;
const MOVE: u8 = 21;

// Those of dictionaries.
const CHARSET: &[u8] = &[15];
const PROGRAMS: &[u8] = &[17];
const PRIVATE: &[u8] = &[18];
const DEFAULT_WIDTH: &[u8] = &[20];
const CHARACTER_COLLECTION: &[u8] = &[12, 30];
const GLYPH_COUNT: &[u8] = &[12, 34];
const SUBFONTS: &[u8] = &[12, 36];
const SUBFONT_OF_GLYPH: &[u8] = &[12, 37];
/// The number of a font's first string, after the standard ones.
const FIRST_STRING: usize = 391;

/// The program that draws an `outline`, which is in ems. The `width` is in units.
pub(super) fn program(outline: impl Iterator<Item = Segment>, width: f32) -> Vec<u8> {
    let (mut program, mut at) = (Vec::new(), IVec2::ZERO);
    let push = |program: &mut Vec<u8>, number: i32| match number {
        -107..=107 => program.push((number + 139) as u8),
        _ => program.extend([28, (number >> 8) as u8, number as u8]),
    };
    push(&mut program, width.clamp(-LIMIT, LIMIT) as i32);
    for segment in outline {
        let (points, operator) = match &segment {
            Segment::Move(to) => (std::slice::from_ref(to), MOVE),
            Segment::Line(to) => (std::slice::from_ref(to), LINE),
            Segment::Cubic(points) => (&points[..], CURVE),
        };
        for point in points {
            let to = (EM * point).round().clamp(Vec2::splat(-LIMIT), Vec2::splat(LIMIT)).as_ivec2();
            (to - at).to_array().into_iter().for_each(|step| push(&mut program, step));
            at = to;
        }
        program.push(operator);
    }
    program.push(END);
    program
}

/// There must be from 2 to 65,535 `programs`. The first is for a glyph that is missing.
pub(super) fn font(name: &str, programs: &[Vec<u8>]) -> Vec<u8> {
    let count = programs.len();
    let [rest, end] = [count - 2, count].map(|number| (number as u16).to_be_bytes());
    // Each is one range of all glyphs.
    let charset = [&[2, 0, 1], &rest[..]].concat();
    let subfont_of_glyph = [&[3, 0, 1, 0, 0, 0], &end[..]].concat();
    let (programs, private) = (index(programs), entry(&[0], DEFAULT_WIDTH));

    // Numbers in dictionaries have a fixed size, so the head's length does not depend on the offsets in it.
    let head = |start: usize| {
        let selection = start + charset.len();
        let glyphs = selection + subfont_of_glyph.len();
        let top = [
            entry(&[FIRST_STRING, FIRST_STRING + 1, 0], CHARACTER_COLLECTION),
            entry(&[count], GLYPH_COUNT),
            entry(&[start], CHARSET),
            entry(&[selection], SUBFONT_OF_GLYPH),
            entry(&[glyphs], PROGRAMS),
            entry(&[glyphs + programs.len() + private.len()], SUBFONTS),
        ];
        let (version, no_subroutines) = (vec![1, 0, 4, 4], vec![0, 0]);
        [version, index(&[name]), index(&[top.concat()]), index(&["Adobe", "Identity"]), no_subroutines].concat()
    };
    let mut font = [head(head(0).len()), charset, subfont_of_glyph, programs].concat();
    let subfonts = index(&[entry(&[private.len(), font.len()], PRIVATE)]);
    font.extend([private, subfonts].concat());
    font
}

fn entry(numbers: &[usize], operator: &[u8]) -> Vec<u8> {
    let number = |&number: &usize| [29].into_iter().chain((number as u32).to_be_bytes());
    numbers.iter().flat_map(number).chain(operator.iter().copied()).collect()
}

/// A list of byte strings: their count, their offsets from 1, and their bytes.
fn index(items: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut bytes = [&(items.len() as u16).to_be_bytes()[..], &[4]].concat();
    let mut offset = 1u32;
    bytes.extend(offset.to_be_bytes());
    for item in items {
        offset += item.as_ref().len() as u32;
        bytes.extend(offset.to_be_bytes());
    }
    items.iter().for_each(|item| bytes.extend(item.as_ref()));
    bytes
}
