//! The system's fonts. They are listed when a letter first needs one, and each is read when its turn first comes.

use std::sync::{Arc, LazyLock, OnceLock};

use fontdb::{Database, FaceInfo, Stretch, Style};
use unicode_script::{Script, UnicodeScript};

use super::face::{Face, Weight, has_outlines};

/// How the names of families begin that go well with Inter, best first. All others come after them.
const FAMILIES: [&str; 14] = [
    "Noto Sans CJK SC",
    "Noto Sans",
    "Source Han Sans",
    "PingFang SC",
    "Hiragino Sans",
    "Apple SD Gothic",
    "Geeza Pro",
    "Segoe UI",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Nirmala UI",
    "DejaVu Sans",
    "WenQuanYi",
];

struct SystemFonts {
    database: Database,
    fonts: Vec<SystemFont>,
    /// For each weight, the fonts from best to worst.
    orders: [Vec<usize>; 2],
}

struct SystemFont {
    info: FaceInfo,
    /// Sorted.
    letters: OnceLock<Vec<u32>>,
    faces: [OnceLock<Option<Arc<Face>>>; 2],
}

/// The best font for `letter`. One that has all of the `line`'s letters of that script comes first.
pub(super) fn face_for(letter: char, line: &str, weight: Weight) -> Option<Arc<Face>> {
    static FONTS: LazyLock<SystemFonts> = LazyLock::new(SystemFonts::list);
    let SystemFonts { database, fonts, orders } = &*FONTS;
    let script = letter.script();
    let kin: Vec<char> = line.chars().filter(|other| script != Script::Common && other.script() == script).collect();
    // Japanese and Korean have their own forms of many Chinese characters.
    let region = line.chars().find_map(|other| match other.script() {
        Script::Hiragana | Script::Katakana => Some(" JP"),
        Script::Hangul => Some(" KR"),
        _ => None,
    });
    let all = orders[weight as usize].iter().map(|&font| &fonts[font]);
    let regional = all.clone().filter(|font| {
        region.is_some_and(|region| family(&font.info).contains("Sans") && family(&font.info).ends_with(region))
    });
    let able = regional.chain(all).filter(|font| font.has(letter, database));
    let whole = able.clone().filter(|font| kin.iter().all(|&other| font.has(other, database)));
    whole.chain(able).find_map(|font| font.face(weight, database))
}

impl SystemFonts {
    fn list() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        // That font has a box for every letter.
        let infos = database.faces().filter(|info| !info.post_script_name.contains("LastResort")).cloned();
        let fonts: Vec<_> =
            infos.map(|info| SystemFont { info, letters: OnceLock::new(), faces: Default::default() }).collect();
        let orders = [Weight::Medium, Weight::Bold].map(|weight| {
            let mut order: Vec<usize> = (0..fonts.len()).collect();
            order.sort_by_cached_key(|&font| rank(&fonts[font].info, weight));
            order
        });
        Self { database, fonts, orders }
    }
}

impl SystemFont {
    fn has(&self, letter: char, database: &Database) -> bool {
        let read = || database.with_face_data(self.info.id, letters_of).flatten().unwrap_or_default();
        self.letters.get_or_init(read).binary_search(&letter.into()).is_ok()
    }

    fn face(&self, weight: Weight, database: &Database) -> Option<Arc<Face>> {
        let load = |file: &[u8], index| Face::new(file.to_vec().into(), index, weight);
        self.faces[weight as usize].get_or_init(|| database.with_face_data(self.info.id, load).flatten()).clone()
    }
}

/// Lower is better. The name comes last, so that the order in which folders list their files does not matter.
fn rank(info: &FaceInfo, weight: Weight) -> impl Ord + use<> {
    let name = family(info);
    let is_odd = info.style != Style::Normal || info.stretch != Stretch::Normal || name.contains("Mono");
    let listed = FAMILIES.iter().position(|start| name.starts_with(start)).unwrap_or(FAMILIES.len());
    // Of two weights that are equally far, the lighter.
    let misfit = info.weight.0.abs_diff(weight.number() - 1);
    (is_odd, listed, !name.contains("Sans"), name.to_owned(), misfit, info.post_script_name.clone())
}

fn family(info: &FaceInfo) -> &str {
    info.families.first().map_or("", |(name, _)| name)
}

/// None for a font whose letters are not plain outlines, or whose licence keeps them out of a PDF.
fn letters_of(file: &[u8], index: u32) -> Option<Vec<u32>> {
    let face = ttf_parser::Face::parse(file, index).ok()?;
    let tables = face.tables();
    let is_colored = tables.colr.is_some() || tables.sbix.is_some() || tables.cbdt.is_some() || tables.svg.is_some();
    if is_colored || !has_outlines(&face) || face.permissions() == Some(ttf_parser::Permissions::Restricted) {
        return None;
    }
    let mut letters = Vec::new();
    for map in tables.cmap?.subtables.into_iter().filter(|map| map.is_unicode()) {
        map.codepoints(|letter| letters.extend(map.glyph_index(letter).filter(|glyph| glyph.0 != 0).map(|_| letter)));
    }
    letters.sort();
    letters.dedup();
    Some(letters)
}
