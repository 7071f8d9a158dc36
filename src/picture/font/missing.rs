//! Says which letters no font has, and how to get them.

use std::collections::BTreeMap;

use unicode_script::{Script, UnicodeScript};

use super::line::Line;
use crate::message::{Message, message, option};

/// The most fonts that one note names.
const MOST_FONTS: usize = 4;

pub(crate) fn note_on_missing<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Message> {
    // The first letter that each font would bring.
    let mut wanted = BTreeMap::new();
    for cluster in lines.flat_map(|line| line.clusters).filter(|it| it.glyphs.iter().any(|glyph| glyph.id == 0)) {
        if let Some(letter) = cluster.text.chars().find(|&letter| !cluster.face.has(letter)) {
            wanted.entry(font_with(letter)).or_insert(letter);
        }
    }
    if wanted.is_empty() {
        return None;
    }
    let (fonts, letters): (Vec<_>, Vec<_>) = (wanted.into_iter().take(MOST_FONTS))
        .map(|(font, letter)| (font, format!("{letter} (U+{:04X})", u32::from(letter))))
        .unzip();
    let remedy = match cfg!(feature = "system-fonts") {
        true => format!("install {}", fonts.join(" and ")),
        false => "build with the feature `system-fonts` to use the system's fonts".to_owned(),
    };
    let letters = letters.join(" and ");
    Some(message!(
        "letters such as {letters} are drawn as boxes, as no font has them; {remedy}, or pass {}",
        option("font")
    ))
}

fn font_with(letter: char) -> String {
    const CJK: &str = "Noto Sans CJK (on Debian and Ubuntu, fonts-noto-cjk)";
    match letter.script() {
        Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo => CJK.to_owned(),
        // Their punctuation, and forms of full width.
        _ if matches!(u32::from(letter), 0x3000..=0x33ff | 0xff00..=0xffef) => CJK.to_owned(),
        Script::Common | Script::Inherited | Script::Unknown => {
            "Symbola (on Debian and Ubuntu, fonts-symbola)".to_owned()
        }
        Script::Latin | Script::Greek | Script::Cyrillic => {
            "Noto Sans (on Debian and Ubuntu, fonts-noto-core)".to_owned()
        }
        script => format!("Noto Sans {} (on Debian and Ubuntu, fonts-noto-core)", script.full_name().replace('_', " ")),
    }
}
