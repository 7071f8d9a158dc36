//! The fonts that a PDF embeds. Each cluster of a line becomes one glyph, so every glyph has its own text to search.

use std::sync::Arc;

use hashbrown::HashMap;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Rect, Ref, Str};

use super::cff::{self, EM};
use super::file::{File, deflated};
use crate::picture::font::{ASCENT, Cluster, DESCENT, Face, Glyph, MIDLINE};

const MOST_GLYPHS: usize = 65_000;
const IDENTITY: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

#[derive(Default)]
pub(super) struct Fonts(Vec<Subset>);

/// The glyphs that a page has from one face.
struct Subset {
    face: Arc<Face>,
    /// By their text, and the face's glyphs with their offsets.
    codes: HashMap<(String, Vec<(u16, [i32; 2])>), u16>,
    programs: Vec<Vec<u8>>,
    widths: Vec<f32>,
    texts: UnicodeCmap,
}

/// A glyph on a line. Its lengths are in the font's units.
pub(super) struct Letter {
    pub(super) font: usize,
    pub(super) code: u16,
    pub(super) left: f32,
    /// As the font has it. Kerning may put the next one elsewhere.
    pub(super) width: f32,
}

impl Fonts {
    /// The glyphs that show `cluster`, from left to right.
    pub(super) fn letters(&mut self, cluster: &Cluster) -> Vec<Letter> {
        // Readers turn right-to-left text round letter by letter, so a ligature gets a blank glyph for each further one.
        let texts: Vec<String> = match cluster.is_rtl {
            true => cluster.text.chars().rev().map(String::from).collect(),
            false => vec![cluster.text.to_owned()],
        };
        let step = EM * cluster.advance / texts.len() as f32;
        let letter = |(place, text): (usize, String)| {
            let font = self.subset_of(&cluster.face);
            let code = self.0[font].code(text, Some(cluster).filter(|_| place == 0), step.round());
            Letter {
                font,
                code,
                left: EM * cluster.left + step * place as f32,
                width: self.0[font].widths[code as usize],
            }
        };
        texts.into_iter().enumerate().map(letter).collect()
    }

    fn subset_of(&mut self, face: &Arc<Face>) -> usize {
        let has_room = |subset: &Subset| Arc::ptr_eq(&subset.face, face) && subset.programs.len() < MOST_GLYPHS;
        self.0.iter().position(has_room).unwrap_or_else(|| {
            self.0.push(Subset {
                face: face.clone(),
                codes: HashMap::new(),
                programs: vec![cff::program(std::iter::empty(), 0.0)],
                widths: vec![0.0],
                texts: UnicodeCmap::new(Name(b"Text"), IDENTITY),
            });
            self.0.len() - 1
        })
    }

    /// Writes each font, in the order of their indices.
    pub(super) fn embed(self, file: &mut File) -> Vec<Ref> {
        self.0.into_iter().enumerate().map(|(index, subset)| subset.embed(index, file)).collect()
    }
}

impl Subset {
    /// The glyph that stands for `text`, and looks like `cluster` or is blank.
    fn code(&mut self, text: String, cluster: Option<&Cluster>, width: f32) -> u16 {
        let part = |glyph: &Glyph| (glyph.id, (EM * glyph.offset).round().as_ivec2().to_array());
        let parts = cluster.into_iter().flat_map(|cluster| &cluster.glyphs).map(part).collect();
        *self.codes.entry((text, parts)).or_insert_with_key(|(text, _)| {
            let code = self.programs.len() as u16;
            self.programs.push(cff::program(cluster.into_iter().flat_map(Cluster::outline), width));
            self.widths.push(width);
            self.texts.pair_with_multiple(code, text.chars());
            code
        })
    }

    fn embed(self, index: usize, file: &mut File) -> Ref {
        // A subset's name begins with six capitals that tell it from other subsets of its font.
        let mut sum = flate2::Crc::new();
        sum.update(&index.to_string().into_bytes());
        self.programs.iter().for_each(|program| sum.update(program));
        let tag: String = (0..6).map(|place| char::from(b'A' + (sum.sum() / 26u32.pow(place) % 26) as u8)).collect();
        let name = format!("{tag}+{:.56}", self.face.family.replace(' ', ""));
        let [font, glyphs, descriptor, program, texts] = [(); 5].map(|()| file.reserve());
        let (pdf, base) = (&mut file.pdf, Name(name.as_bytes()));

        (pdf.type0_font(font).base_font(base).encoding_predefined(Name(b"Identity-H")))
            .descendant_font(glyphs)
            .to_unicode(texts);
        (pdf.cid_font(glyphs).subtype(CidFontType::Type0).base_font(base).system_info(IDENTITY))
            .font_descriptor(descriptor)
            .widths()
            .consecutive(0, self.widths);
        (pdf.font_descriptor(descriptor).name(base).flags(FontFlags::SYMBOLIC))
            .bbox(Rect::new(-EM, -EM, 3.0 * EM, 2.0 * EM))
            .italic_angle(0.0)
            .ascent(EM * ASCENT)
            .descent(-EM * DESCENT)
            .cap_height(2.0 * EM * MIDLINE)
            .stem_v(0.1 * EM)
            .font_file3(program);
        let compact = deflated(&cff::font(&name, &self.programs));
        pdf.stream(program, &compact).filter(Filter::FlateDecode).pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
        pdf.stream(texts, &deflated(&self.texts.finish())).filter(Filter::FlateDecode);
        font
    }
}
