//! Shaping, direction and the system's fonts. `scripts/setup.sh` installs fonts for Arabic and Chinese.

use std::collections::HashSet;

use crate::support::*;

/// The pixels of `text` as a large title, with no map under it.
fn ink(text: &str) -> HashSet<[i32; 2]> {
    let seen = Seen::new(bare().height(300).title(text).text_size(40.0), &isolated(0), &[]);
    assert!(seen.drawing.notes().is_empty(), "{:?}", seen.drawing.notes());
    seen.inked().into_iter().filter(|&at| brightness(seen.at(at)) > 100.0).map(|at| at.map(|it| it as i32)).collect()
}

/// The width and height of each patch of pixels that touch, from left to right.
fn patches(mut ink: HashSet<[i32; 2]>) -> Vec<[i32; 2]> {
    let mut sizes = Vec::new();
    while let Some(&first) = ink.iter().min() {
        let (mut open, mut low, mut high) = (Vec::from_iter(ink.take(&first)), first, first);
        while let Some([x, y]) = open.pop() {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            open.extend((0..9).filter_map(|near| ink.take(&[x + near % 3 - 1, y + near / 3 - 1])));
        }
        sizes.push([high[0] - low[0] + 1, high[1] - low[1] + 1]);
    }
    sizes
}

#[test]
fn arabic_letters_join_unless_a_non_joiner_parts_them() {
    assert_eq!(patches(ink("سلم")).len(), 1);
    assert_eq!(patches(ink("س\u{200c}ل\u{200c}م")).len(), 3);
}

#[test]
fn each_script_runs_in_its_own_direction() {
    let shapes = |text| -> String {
        let shape = |[width, height]: [i32; 2]| if 2 * width < height { '|' } else { '-' };
        patches(ink(text)).into_iter().map(shape).collect()
    };
    // The first letter is an upright stroke that joins no other, and the rest are one wide patch.
    assert_eq!(shapes("اسم"), "-|");
    assert_eq!(shapes("اسم Iw"), "|--|");
    assert_eq!(shapes("Iw اسم"), "|--|");
    assert_eq!(shapes("اسم wI"), "-|-|");
    assert_eq!(shapes("w اسم I"), "--||");
}

#[test]
fn chinese_has_its_own_strokes() {
    for (numeral, strokes) in [("一", 1), ("二", 2), ("三", 3)] {
        let patches = patches(ink(numeral));
        assert!(patches.len() == strokes && patches.iter().all(|[width, height]| *width > 3 * height), "{patches:?}");
    }
}

#[test]
fn latin_is_kerned_and_its_accents_sit_on_their_letters() {
    let graph = isolated(3).with_ids(["A", "V", "AV"]).unwrap();
    let seen = Seen::spread(bare().labels(3).text_size(40.0), &graph);
    let widths: Vec<_> = seen.all("annotations", "text").iter().map(|text| text.number("textLength")).collect();
    assert!(widths[2] < widths[0] + widths[1] - 1.0, "{widths:?}");
    assert!(ink("e\u{301}") == ink("é"));
}

#[test]
fn an_svg_states_the_direction_and_the_fonts() {
    let graph = isolated(3).with_ids(["القاهرة (2)", "北京", "Oslo"]).unwrap();
    let svg = bare().labels(3).draw(&graph, &sunflower(3)).unwrap().svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let stated = texts.map(|text| (text.attribute("direction"), text.has_attribute("font-family")));
    assert_eq!(stated.collect::<Vec<_>>(), [(Some("rtl"), true), (None, true), (None, false)]);
}

#[test]
fn a_title_has_a_band_of_its_own_and_wraps() {
    let title = "Who wrote with whom in high-energy theory, 1995 to 1999, by the community of each author";
    let seen = Seen::spread(bare().title(title).text_size(14.0), &path(200));
    let lines = seen.all("annotations", "text");
    assert!(lines.len() > 1 && seen.texts().join(" ") == title && seen.drawing.notes().is_empty());
    assert!(lines.iter().all(|line| line.extent()[0] > 0.0 && line.extent()[2] < 600.0));
    let bottom = lines.last().unwrap().extent()[3];
    assert!(seen.all("nodes", "circle").iter().all(|node| node.center()[1] - node.number("r") > bottom));
    assert_eq!(seen.all("", "title")[0].text, title);

    for endless in ["long ".repeat(900), "长".repeat(900), "x".repeat(9000)] {
        let seen = Seen::spread(bare().title(endless), &path(2));
        assert!(seen.texts().len() == 3 && seen.texts()[2].ends_with('…') && seen.noted("title is cut"));
    }
    assert!(Seen::spread(bare().width(16).height(16).title(title), &path(2)).noted("title is cut"));
    assert!(Seen::spread(bare().title(" \n"), &path(2)).pixels == Seen::spread(bare(), &path(2)).pixels);
}
