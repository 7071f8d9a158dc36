//! Options as data, and what is refused.

use springfield::Column;
use springfield::picture::{ColorScale, Picture, Theme};

use crate::support::*;

#[test]
fn options_read_from_ron_with_defaults() {
    assert_eq!(ron::from_str::<Picture>("()").unwrap(), Picture::default());
    let picture: Picture = ron::from_str(r#"Picture(color: Some("club"), theme: Light, color_scale: Log)"#).unwrap();
    assert_eq!(picture, Picture::default().color("club").theme(Theme::Light).color_scale(ColorScale::Log));
    assert_eq!(ron::from_str::<Picture>(&ron::to_string(&picture).unwrap()).unwrap(), picture);
    assert!(ron::from_str::<Picture>("(colour: None)").unwrap_err().to_string().contains("colour"));
}

#[test]
fn an_option_out_of_range_is_named() {
    let cases = [
        ("width", small().width(15)),
        ("height", small().height(16_385)),
        ("node_scale", small().node_scale(0.0)),
        ("node_scale", small().node_scale(f32::NAN)),
        ("labels", small().labels(10_001)),
        ("edge_opacity", small().edge_opacity(1.5)),
        ("view", small().view(f32::INFINITY, 0.0)),
        ("view", small().view(0.0, 91.0)),
    ];
    for (name, picture) in cases {
        assert_eq!(refusal(picture.draw(&path(2), &[0.0; 6])).0, name);
    }
    assert_eq!(refusal(small().view(0.0, 0.0).draw(&path(2), &[0.0; 4])).0, "view");
}

#[test]
fn a_column_that_is_missing_or_not_numeric_is_named() {
    let graph = path(2).with_column("club", Column::from_text(["a", "b"])).unwrap();
    let cases = [
        ("color", small().color("klub")),
        ("size", small().size("klub")),
        ("label", small().label("klub")),
        ("size", small().size("club")),
        ("color", small().color("club").color_scale(ColorScale::Linear)),
    ];
    for (option, picture) in cases {
        let (name, reason) = refusal(picture.draw(&graph, &sunflower(2)));
        assert!(name == option && reason.contains("`club`"), "{name}: {reason}");
    }
}

#[test]
fn positions_must_be_finite_and_complete() {
    let graph = path(2).with_ids(["p", "q"]).unwrap();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (name, reason) = refusal(small().draw(&graph, &[0.0, 0.0, 1.0, bad]));
        assert!(name == "positions" && reason.contains("`q` has y"), "{reason}");
    }
    for length in [0, 2, 5, 8] {
        assert_eq!(refusal(small().draw(&graph, &vec![0.0; length])).0, "positions");
    }
}
