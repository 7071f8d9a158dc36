//! One font at one weight.
//!
//! The built-in font is Inter, copyright The Inter Project Authors, under the SIL Open Font License 1.1.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, vec2};
use parking_lot::Mutex;
use rustybuzz::{Direction, Face as Tables, GlyphBuffer, Script, ShapePlan, UnicodeBuffer, Variation};
use ttf_parser::{GlyphId, OutlineBuilder, Tag, name_id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    /// It holds up on a busy background, where regular would not.
    Medium,
    Bold,
}

impl Weight {
    /// As CSS and OpenType count it.
    pub(crate) fn number(self) -> u16 {
        match self {
            Self::Medium => 500,
            Self::Bold => 700,
        }
    }
}

/// A step along an outline. Each contour is closed by a straight line.
#[derive(Clone, Copy)]
pub(crate) enum Segment {
    Move(Vec2),
    Line(Vec2),
    Cubic([Vec2; 3]),
}

impl Segment {
    pub(crate) fn map(self, place: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Move(to) => Self::Move(place(to)),
            Self::Line(to) => Self::Line(place(to)),
            Self::Cubic(points) => Self::Cubic(points.map(place)),
        }
    }
}

self_cell::self_cell!(
    struct Parsed {
        owner: Cow<'static, [u8]>,
        #[covariant]
        dependent: Tables,
    }
);

pub(crate) struct Face {
    parsed: Parsed,
    /// In ASCII letters, digits, spaces and hyphens, so that any format can quote it.
    pub(crate) family: String,
    /// Making a plan takes far longer than shaping a label with it.
    plans: Mutex<Vec<((Direction, Option<Script>), Arc<ShapePlan>)>>,
}

impl Face {
    /// The face at `index` of a font file, unless that is no font or has no outlines.
    pub(super) fn new(file: Cow<'static, [u8]>, index: u32, weight: Weight) -> Option<Arc<Self>> {
        let parsed = Parsed::try_new(file, |file| {
            let mut tables = Tables::from_slice(file, index).filter(|tables| has_outlines(tables)).ok_or(())?;
            tables.set_variations(&[Variation { tag: Tag::from_bytes(b"wght"), value: weight.number().into() }]);
            Ok::<_, ()>(tables)
        });
        let parsed = parsed.ok()?;
        let named = |id| {
            let names = parsed.borrow_dependent().names().into_iter().filter(|name| name.name_id == id);
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " -".contains(letter);
            names.filter_map(|name| name.to_string()).find(|name| !name.is_empty() && name.chars().all(is_plain))
        };
        let family = named(name_id::TYPOGRAPHIC_FAMILY).or_else(|| named(name_id::FAMILY));
        Some(Arc::new(Self { family: family.unwrap_or_else(|| "Unnamed".into()), parsed, plans: Mutex::default() }))
    }

    pub(super) fn built_in(weight: Weight) -> &'static Arc<Self> {
        static FACES: [OnceLock<Arc<Face>>; 2] = [const { OnceLock::new() }; 2];
        let load = || Self::new(damascene_fonts_inter::INTER_VARIABLE.into(), 0, weight).expect("Inter is a font");
        FACES[weight as usize].get_or_init(load)
    }

    pub(super) fn has(&self, letter: char) -> bool {
        self.tables().glyph_index(letter).is_some_and(|glyph| glyph.0 != 0)
    }

    /// The ems in one of the font's own units.
    pub(super) fn unit(&self) -> f32 {
        1.0 / self.tables().units_per_em() as f32
    }

    /// The glyphs of text in one direction and script, from left to right.
    pub(super) fn shape(&self, text: &str, direction: Direction, script: Option<Script>) -> GlyphBuffer {
        let plan = {
            let mut plans = self.plans.lock();
            let known = plans.iter().position(|(key, _)| *key == (direction, script)).unwrap_or_else(|| {
                plans
                    .push(((direction, script), Arc::new(ShapePlan::new(self.tables(), direction, script, None, &[]))));
                plans.len() - 1
            });
            plans[known].1.clone()
        };
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        script.into_iter().for_each(|script| buffer.set_script(script));
        rustybuzz::shape_with_plan(self.tables(), &plan, buffer)
    }

    /// In ems from the glyph's origin, with y pointing up.
    pub(super) fn outline(&self, glyph: u16) -> impl Iterator<Item = Segment> + use<> {
        let (mut pen, unit) = (Pen::default(), self.unit());
        self.tables().outline_glyph(GlyphId(glyph), &mut pen);
        pen.segments.into_iter().map(move |segment| segment.map(|point| point * unit))
    }

    /// How far a glyph reaches above and below its origin, in ems.
    pub(super) fn reach(&self, glyph: u16) -> Vec2 {
        let bounds = self.tables().glyph_bounding_box(GlyphId(glyph));
        bounds.map_or(Vec2::ZERO, |bounds| vec2(bounds.y_max.into(), -f32::from(bounds.y_min)) * self.unit())
    }

    fn tables(&self) -> &Tables<'_> {
        self.parsed.borrow_dependent()
    }
}

/// A font of coloured emoji may have only bitmaps.
pub(super) fn has_outlines(face: &ttf_parser::Face) -> bool {
    let tables = face.tables();
    tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some()
}

#[derive(Default)]
struct Pen {
    segments: Vec<Segment>,
    at: Vec2,
}

impl Pen {
    fn go(&mut self, segment: Segment) {
        let (Segment::Move(to) | Segment::Line(to) | Segment::Cubic([_, _, to])) = segment;
        self.at = to;
        self.segments.push(segment);
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.go(Segment::Move(vec2(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.go(Segment::Line(vec2(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (vec2(x1, y1), vec2(x, y));
        self.go(Segment::Cubic([(self.at + 2.0 * control) / 3.0, (to + 2.0 * control) / 3.0, to]));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.go(Segment::Cubic([vec2(x1, y1), vec2(x2, y2), vec2(x, y)]));
    }

    fn close(&mut self) {}
}
