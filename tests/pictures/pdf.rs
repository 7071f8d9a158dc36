//! PDF files, as poppler reads them.

use std::process::Command;

use springfield::picture::{Drawing, Length, Theme};
use springfield::{Column, Graph};

use crate::support::*;

/// What one of poppler's tools prints about a drawing, with the file in place of `FILE`. It must have no complaint.
fn poppler(line: &str, drawing: &Drawing) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    drawing.save(folder.path().join("map.pdf")).unwrap();
    let mut words = line.split(' ').map(|word| word.replace("FILE", "map.pdf"));
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(&folder).output().expect("scripts/test installs poppler's tools");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn said(line: &str, drawing: &Drawing) -> String {
    String::from_utf8(poppler(line, drawing)).unwrap()
}

const NAMES: [&str; 7] = ["Ångström", "office (AV)", "Жуков", "北京大学", "الإسلام", "שלום", "R&D\\<x>"];

fn named() -> Drawing {
    let graph = path(NAMES.len()).with_ids(NAMES).unwrap();
    let picture = bare().labels(NAMES.len()).text_size(16.0).title("Città 城市");
    picture.draw(&graph, &sunflower(NAMES.len())).unwrap()
}

#[test]
fn every_word_is_found_once_and_every_font_is_embedded() {
    let drawing = named();
    let text = said("pdftotext FILE -", &drawing);
    for name in NAMES.iter().chain(&["Città 城市"]) {
        assert_eq!(text.matches(name).count(), 1, "{name} in {text}");
    }
    let fonts = said("pdffonts FILE", &drawing);
    assert!(fonts.contains("+Inter") && fonts.lines().count() > 5, "{fonts}");
    assert!(fonts.lines().skip(2).all(|font| font.contains("CID Type 0C") && font.contains("yes yes yes")), "{fonts}");
    assert!(said("pdfinfo FILE", &drawing).contains("Città 城市"));
    assert_eq!(said("pdfimages -list FILE", &drawing).lines().count(), 2);
    assert!(drawing.pdf().unwrap().len() < 40_000);
}

#[test]
fn the_page_has_the_size_on_paper() {
    let size =
        |picture: springfield::picture::Picture| said("pdfinfo FILE", &picture.draw(&path(3), &sunflower(3)).unwrap());
    assert!(size(small().width(Length::Millimeters(85.0)).height(Length::Inches(2.0))).contains("240.945 x 144 pts"));
    assert!(size(small().height(400)).contains("600 x 400 pts"));
}

/// The most that the mean of a channel differs between poppler's picture and ours, over squares of 12 pixels.
fn difference(drawing: &Drawing) -> i32 {
    let (file, ours) = (poppler("pdftoppm -r 72 FILE", drawing), drawing.pixels());
    assert!(file.starts_with(b"P6\n600 600\n"));
    let (theirs, mut sums) = (&file[file.len() - 3 * ours.len()..], vec![0; 3 * 50 * 50]);
    for (at, (&a, &b)) in ours.as_flattened().iter().zip(theirs).enumerate() {
        let (x, y) = (at / 3 % 600 / 12, at / 3 / 600 / 12);
        sums[3 * (50 * y + x) + at % 3] += i32::from(a) - i32::from(b);
    }
    sums.into_iter().map(|sum| sum.abs() / 144).max().unwrap()
}

#[test]
fn it_looks_like_the_png() {
    let edges = (0..20).flat_map(|node| [(node, (node + 3) % 20), (node, node / 5 * 5)]);
    let steps = Column::from_numbers((0..20).map(|node| if node < 3 { f64::from(node) } else { f64::NAN }));
    let inks = Column::from_text((0..20).map(|node| ["#ff000080", "#0040ff"][node % 2]));
    let graph =
        Graph::directed(20, edges).unwrap().with_column("way", steps).unwrap().with_column("ink", inks).unwrap();
    let ramp = small().theme(Theme::Light).arrows(true).route("way").text_size(16.0);
    let [ramp, translucent] = [ramp, bare().color("ink")].map(|picture| picture.draw(&graph, &sunflower(20)).unwrap());
    let differences = [named(), ramp, translucent].each_ref().map(difference);
    assert!(differences.iter().all(|&levels| levels < 40), "{differences:?}");
}

#[test]
fn the_bytes_repeat() {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| named().pdf());
    assert!(on(1).unwrap() == on(5).unwrap());
    assert!(!said("pdfinfo FILE", &named()).contains("Date"));
}
