//! The title, in a band above the map.

use unicode_script::{Script, UnicodeScript};

use super::frame::ImageSize;
use super::marks::{Mark, Text, one_line};
use super::palette::Palette;
use crate::message::Message;
use crate::picture::font::Font;

const MOST_LINES: usize = 3;
/// More than the lines of any picture hold at a size that can be read.
const MOST_LETTERS: usize = 1000;
/// From one baseline to the next, in font sizes.
const LEADING: f32 = 1.3;

/// Sets `title` at the top of `image`, and keeps the map out of its band.
pub(super) fn add_band(
    title: &str,
    image: &mut ImageSize,
    font: &Font,
    palette: &Palette,
    notes: &mut Vec<Message>,
) -> Vec<Mark> {
    let (size, margin) = (image.title_size(), image.margin());
    let set = |content: &str| Text::new(content, MOST_LETTERS, size, palette.text, font).bold(font);
    let (title, width) = (one_line(title), image.width as f32 - 2.0 * margin);
    let room = room_in_lines(image);
    let (mut rest, mut lines) = (title.as_str(), Vec::new());
    while !rest.is_empty() && lines.len() < room {
        let is_last = lines.len() + 1 == room;
        let line = |end: usize| set(&format!("{}{}", &rest[..end], if is_last && end < rest.len() { "…" } else { "" }));
        let Some(end) = longest_start(rest, |end| line(end).width <= width) else { break };
        lines.push(line(end));
        rest = rest[end..].trim_start();
    }
    if !rest.is_empty() {
        notes.push("the title is cut short; make the picture larger or the text smaller to fit it".into());
    }
    if !lines.is_empty() {
        image.reserve_top(band_height(lines.len(), image));
    }
    let is_rtl = lines.first().is_some_and(|line| line.line(font).is_rtl);
    let place = |(row, line): (usize, Text)| {
        let left = if is_rtl { margin + width - line.width } else { margin };
        Mark::Text(line.at(left, margin + (LEADING * row as f32 + 0.5) * size))
    };
    lines.into_iter().enumerate().map(place).collect()
}

/// Keeps the band of one line free, as the panels beside this one may have titles.
pub(super) fn add_empty_band(image: &mut ImageSize) {
    if room_in_lines(image) > 0 {
        image.reserve_top(band_height(1, image));
    }
}

fn room_in_lines(image: &ImageSize) -> usize {
    MOST_LINES.min(((0.4 * image.height as f32 - image.margin()) / (LEADING * image.title_size())) as usize)
}

fn band_height(lines: usize, image: &ImageSize) -> f32 {
    0.6 * image.margin() + LEADING * image.title_size() * lines as f32
}

/// The last place up to which `text` still `fits`: between words if it can be, or else between letters.
fn longest_start(text: &str, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let needs_no_space = |letter: char| matches!(letter.script(), Script::Han | Script::Hiragana | Script::Katakana);
    let letters = || text.char_indices().skip(1).take(MOST_LETTERS).chain([(text.len(), ' ')]);
    let last_fitting = |ends: Vec<usize>| ends[..ends.partition_point(|&end| fits(end))].last().copied();
    let words = letters().filter(|&(_, next)| next == ' ' || needs_no_space(next));
    last_fitting(words.map(|(end, _)| end).collect()).or_else(|| last_fitting(letters().map(|(end, _)| end).collect()))
}
