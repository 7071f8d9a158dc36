//! Sizes on paper, and the size of text.

use springfield::picture::{Length, Picture};

use crate::support::*;

fn png_density(picture: &Picture) -> Option<u32> {
    let png = picture.draw(&path(3), &sunflower(3)).unwrap().png().unwrap();
    let density = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap().info().pixel_dims?;
    assert!(density.unit == png::Unit::Meter && density.xppu == density.yppu);
    Some(density.xppu)
}

fn svg_sides(picture: &Picture) -> [String; 3] {
    let svg = picture.draw(&path(3), &sunflower(3)).unwrap().svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    ["width", "height", "viewBox"].map(|name| document.root_element().attribute(name).unwrap().to_owned())
}

#[test]
fn a_size_on_paper_is_recorded_with_its_resolution() {
    let column = Picture::default().width(Length::Millimeters(85.0)).height(Length::Inches(1.0));
    assert_eq!(svg_sides(&column), ["85mm", "1in", "0 0 1004 300"]);
    // 300 dpi, in pixels a metre.
    assert_eq!(png_density(&column), Some(11_811));
    let pixels = small().height(300).dpi(150);
    assert_eq!(svg_sides(&pixels), ["101.6mm", "50.8mm", "0 0 600 300"]);
    assert_eq!(png_density(&pixels), Some(5_906));
    assert_eq!((svg_sides(&small()), png_density(&small())), (["600", "600", "0 0 600 600"].map(String::from), None));
}

#[test]
fn text_has_the_size_in_points_that_was_asked_for_and_is_never_too_small_to_print() {
    let points = |picture: Picture, dpi: f32| -> Vec<f32> {
        let seen = Seen::spread(picture, &path(12));
        seen.all("annotations", "text").iter().map(|text| text.number("font-size") * 72.0 / dpi).collect()
    };
    let column = Picture::default().width(Length::Millimeters(85.0));
    for (picture, dpi) in [(column.clone().dpi(100), 100.0), (column.clone().dpi(200), 200.0), (small(), 72.0)] {
        let sizes = points(picture.text_size(9.0), dpi);
        assert!(sizes.len() > 12 && sizes.iter().all(|size| (size - 9.0).abs() < 0.01), "{sizes:?}");
    }
    assert!(points(column.dpi(200), 200.0).iter().all(|size| (6.99..10.0).contains(size)));
}

#[test]
fn lengths_parse_and_survive_a_scene() {
    use Length::{Inches, Millimeters, Pixels};
    let cases =
        [("85mm", Millimeters(85.0)), ("18 CM", Millimeters(180.0)), ("7in", Inches(7.0)), ("36pt", Inches(0.5))];
    for (text, length) in cases.into_iter().chain([("900", Pixels(900)), ("900px", Pixels(900))]) {
        assert_eq!(text.parse::<Length>().unwrap(), length);
        assert_eq!(ron::from_str::<Length>(&ron::to_string(&length).unwrap()).unwrap(), length);
    }
    for text in ["", "mm", "8.5", "-3", "7ft", "七mm"] {
        assert!(refusal(text.parse::<Length>()).1.contains("85mm"), "{text}");
    }
}

#[test]
fn a_size_that_cannot_be_drawn_is_refused() {
    let cases = [
        ("width", "18000 pixels", small().width(Length::Inches(60.0))),
        ("height", "0.5mm at 300 dpi", small().height(Length::Millimeters(0.5))),
        ("width", "NaN", small().width(Length::Inches(f64::NAN))),
        ("width", "-1in", small().width(Length::Inches(-1.0))),
        ("dpi", "not 0", small().dpi(0)),
        ("text_size", "not 0", small().text_size(0.0)),
    ];
    for (option, words, picture) in cases {
        let (name, reason) = refusal(picture.draw(&path(2), &sunflower(2)));
        assert!(name == option && reason.contains(words), "{name}: {reason}");
    }
}

#[test]
fn a_legend_that_would_crowd_a_column_goes_under_the_map() {
    let teams = (0..160).map(|node| format!("the long team {}", node % 16));
    let graph = path(160).with_column("team", springfield::Column::from_text(teams)).unwrap();
    let column = Picture::default().width(Length::Millimeters(85.0)).dpi(150).color("team").labels(0);
    let alone = Seen::spread(column.clone().legend(false), &graph);
    for (picture, grows) in [(column.clone(), true), (column.height(Length::Millimeters(110.0)), false)] {
        let seen = Seen::spread(picture, &graph);
        let extents: Vec<_> = seen.all("annotations", "text").iter().map(|text| text.extent()).collect();
        assert!(seen.texts().contains(&"the long team 15") && seen.drawing.notes().is_empty());
        let lowest = (0..160).map(|node| seen.node(node).center()[1]).fold(0.0, f32::max);
        for (index, a) in extents.iter().enumerate() {
            assert!(a[1] > lowest && a[2] < seen.drawing.width() as f32 && a[3] < seen.drawing.height() as f32);
            assert!(extents[..index].iter().all(|b| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1]));
        }
        assert_eq!(seen.node(159).center() == alone.node(159).center(), grows);
    }
}

#[test]
fn a_narrow_column_gets_fewer_labels_than_a_page() {
    let graph = isolated(300).with_ids((0..300).map(|node| format!("node {node}"))).unwrap();
    let labels = |width| {
        Seen::spread(Picture::default().width(Length::Millimeters(width)).dpi(72).legend(false), &graph).texts().len()
    };
    assert!((4..20).contains(&labels(85.0)) && labels(240.0) == 30);
}
