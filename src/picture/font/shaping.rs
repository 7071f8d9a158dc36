//! Cuts a line into runs of one direction, script and font, and shapes each.

use std::path::Path;
use std::sync::Arc;

use glam::vec2;
use rustybuzz::Direction;
use ttf_parser::Tag;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::face::{Face, Weight};
use super::line::{Cluster, Glyph, Line};
#[cfg(feature = "system-fonts")]
use super::system::face_for;
use crate::{Error, Result};

/// A letter comes from the user's font, or else from the built-in one, or else from one of the system's.
pub(crate) struct Font {
    /// The user's, at each weight.
    own: Option<[Arc<Face>; 2]>,
}

/// Letters that are shaped together, by their bytes in the line.
struct Run {
    start: usize,
    end: usize,
    /// None for digits and punctuation on their own.
    script: Option<Script>,
    face: Arc<Face>,
}

impl Font {
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self { own: None }) };
        let file = std::fs::read(path).map_err(|error| Error::io(path, error))?;
        match [Weight::Medium, Weight::Bold].map(|weight| Face::new(file.clone().into(), 0, weight)) {
            [Some(medium), Some(bold)] => Ok(Self { own: Some([medium, bold]) }),
            _ => Err(Error::invalid_option("font", "the file is not a TrueType or OpenType font with outlines")),
        }
    }

    /// The name of the user's font.
    pub(crate) fn family(&self) -> Option<&str> {
        self.own.as_ref().map(|[face, _]| face.family.as_str())
    }

    /// `text` must have no line breaks.
    pub(crate) fn shape<'a>(&self, text: &'a str, weight: Weight) -> Line<'a> {
        if text.is_empty() {
            return Line::default();
        }
        let bidi = ParagraphBidiInfo::new(text, None);
        let (levels, stretches) = bidi.visual_runs(0..text.len());
        let mut line = Line { is_rtl: bidi.paragraph_level.is_rtl(), ..Line::default() };
        for stretch in stretches {
            let is_rtl = levels[stretch.start].is_rtl();
            let mut runs = Vec::new();
            for (at, letter) in text[stretch.clone()].char_indices() {
                self.add_letter(&mut runs, stretch.start + at, letter, text, weight);
            }
            if is_rtl {
                runs.reverse();
            }
            runs.iter().for_each(|run| run.append_to(&mut line, &text[run.start..run.end], is_rtl));
        }
        line
    }

    fn add_letter(&self, runs: &mut Vec<Run>, start: usize, letter: char, line: &str, weight: Weight) {
        let end = start + letter.len_utf8();
        let script =
            Some(letter.script()).filter(|it| ![Script::Common, Script::Inherited, Script::Unknown].contains(it));
        let is_attached =
            |run: &&Run| is_invisible(letter) || (letter.script() == Script::Inherited && run.face.has(letter));
        let face = match runs.last().filter(is_attached) {
            Some(run) => run.face.clone(),
            None => self.face_for(letter, line, weight),
        };
        match runs.last_mut() {
            Some(run) if Arc::ptr_eq(&run.face, &face) && script.zip(run.script).is_none_or(|(a, b)| a == b) => {
                (run.end, run.script) = (end, run.script.or(script));
            }
            _ => runs.push(Run { start, end, script, face }),
        }
    }

    fn face_for(&self, letter: char, line: &str, weight: Weight) -> Arc<Face> {
        let built_in = Face::built_in(weight);
        let faces = self.own.iter().map(|own| &own[weight as usize]).chain([built_in]);
        let known = faces.into_iter().find(|face| face.has(letter) || is_invisible(letter));
        known.cloned().or_else(|| face_for(letter, line, weight)).unwrap_or_else(|| built_in.clone())
    }
}

#[cfg(not(feature = "system-fonts"))]
fn face_for(_: char, _: &str, _: Weight) -> Option<Arc<Face>> {
    None
}

impl Run {
    fn append_to<'a>(&self, line: &mut Line<'a>, text: &'a str, is_rtl: bool) {
        let direction = if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        let script = self.script.and_then(|it| rustybuzz::Script::from_iso15924_tag(Tag(it.as_iso15924_tag())));
        let (shaped, unit) = (self.face.shape(text, direction, script), self.face.unit());
        let glyphs: Vec<_> = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).collect();
        let mut starts: Vec<usize> = glyphs.iter().map(|(glyph, _)| glyph.cluster as usize).collect();
        starts.sort_unstable();
        for glyphs in glyphs.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
            let start = glyphs[0].0.cluster as usize;
            let end = starts.get(starts.partition_point(|&other| other <= start)).map_or(text.len(), |end| *end);
            let (text, face, left) = (&text[start..end], self.face.clone(), line.width);
            let mut cluster = Cluster { text, face, glyphs: Vec::new(), left, advance: 0.0, is_rtl };
            for (glyph, place) in glyphs {
                let offset = vec2(cluster.advance + unit * place.x_offset as f32, unit * place.y_offset as f32);
                cluster.glyphs.push(Glyph { id: glyph.glyph_id as u16, offset });
                // An SVG viewer finds a missing letter in another font, where it is most often a full em wide.
                cluster.advance += if glyph.glyph_id == 0 { 1.0 } else { unit * place.x_advance as f32 };
            }
            line.width += cluster.advance;
            line.clusters.push(cluster);
        }
    }
}

/// Joiners, marks of direction and selectors of variants steer the shaping, and need no glyph.
fn is_invisible(letter: char) -> bool {
    matches!(u32::from(letter), 0xad | 0x34f | 0x61c | 0x180b..=0x180e | 0x200b..=0x200f | 0x202a..=0x202e
        | 0x2060..=0x206f | 0xfe00..=0xfe0f | 0xfeff | 0xe0000..=0xe0fff)
}
