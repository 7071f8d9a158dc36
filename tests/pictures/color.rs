//! Colours, sizes and the legend.

use std::collections::HashSet;

use springfield::picture::{ColorScale, Theme};
use springfield::{Column, Graph};

use crate::support::*;

fn has_ramp(seen: &Seen) -> bool {
    !seen.all("annotations", "linearGradient").is_empty()
}

#[test]
fn large_groups_get_colours_and_the_tail_is_grey() {
    let name = |node: usize| if node < 160 { format!("big {}", node / 10) } else { format!("tiny {node}") };
    let graph = isolated(180).with_column("team", Column::from_text((0..180).map(name))).unwrap();
    for theme in [Theme::Dark, Theme::Light] {
        let seen = Seen::spread(small().color("team").theme(theme), &graph);
        assert!((0..160).all(|node| seen.color(node) == seen.color(node / 10 * 10) && !is_grey(seen.color(node))));
        assert_eq!((0..160).map(|node| seen.color(node)).collect::<HashSet<_>>().len(), 16);
        assert!((160..180).all(|node| is_grey(seen.color(node))));

        let (texts, swatches) = (seen.texts(), seen.all("annotations", "circle"));
        assert_eq!((texts[0], texts[4], texts[17]), ("team", "big 3", "20 others"));
        assert_eq!(seen.at(swatches[3].center()), seen.color(30));
    }
}

#[test]
fn many_equal_groups_are_all_coloured() {
    for (groups, rest) in [(60, "and 44 more"), (20, "and 4 more")] {
        let graph = with_numbers("community", (0..600).map(|node| f64::from(node % groups)));
        let seen = Seen::spread(small().color("community"), &graph);
        assert!((0..groups).all(|node| !is_grey(seen.color(node))));
        assert!(seen.texts().contains(&rest));
    }
}

#[test]
fn a_ramp_moves_steadily_away_from_the_background() {
    let graph = with_numbers("heat", (0..11).map(|node| f64::from(node) / 4.0 - 1.0));
    for theme in [Theme::Dark, Theme::Light] {
        let seen = Seen::spread(small().color("heat").theme(theme).labels(0), &graph);
        let contrast = |node| (brightness(seen.color(node)) - brightness(seen.background())).abs();
        assert!(contrast(0) > 50.0 && (0..10).all(|node| contrast(node) < contrast(node + 1)));
        assert_eq!(seen.texts(), ["heat", "-1.00", "0.25", "1.50"]);
        assert_eq!(seen.background() == [255; 3], theme == Theme::Light);
    }
}

#[test]
fn skewed_numbers_get_a_log_ramp() {
    let graph = with_numbers("rank", [1e-4, 1e-3, 1e-2, 1e-1, 1.0]);
    let middle = |scale| Seen::spread(small().color("rank").color_scale(scale), &graph).texts()[2].to_owned();
    assert_eq!([ColorScale::Auto, ColorScale::Log, ColorScale::Linear].map(middle), ["0.0100", "0.0100", "0.5"]);
}

#[test]
fn whole_numbers_are_groups_unless_they_measure() {
    let ramp = |name: &str, distinct: u32, scale| {
        let graph = with_numbers(name, (0..100).map(|node| f64::from(node % distinct)));
        has_ramp(&Seen::spread(small().color(name).color_scale(scale), &graph))
    };
    assert!(!ramp("target", 5, ColorScale::Auto) && !ramp("communities", 50, ColorScale::Auto));
    assert!(ramp("bfs", 5, ColorScale::Auto) && ramp("in_degree", 5, ColorScale::Auto));
    assert!(ramp("visits", 50, ColorScale::Auto));
    assert!(ramp("target", 5, ColorScale::Linear) && !ramp("bfs", 5, ColorScale::Groups));

    let clustered = path(200).with_column("found", Column::from_numbers((0..200).map(|node| node / 5))).unwrap();
    assert!(!has_ramp(&Seen::spread(small().color("found"), &clustered)));
}

#[test]
fn missing_values_stay_out_of_the_scales() {
    let graph = with_numbers("distance", [5.0, 6.0, 7.0, f64::NAN, f64::INFINITY]);
    let seen = Seen::spread(small().color("distance").size("distance").labels(0), &graph);
    assert_eq!(seen.texts(), ["distance", "5", "6", "7", "no value"]);
    assert!(is_grey(seen.color(3)) && is_grey(seen.color(4)) && !is_grey(seen.color(0)));
    assert_eq!(seen.node(3).number("r"), seen.node(0).number("r"));

    let empty = Seen::spread(small().color("gap").size("gap").labels(0), &with_numbers("gap", [f64::NAN; 3]));
    assert_eq!(empty.texts(), ["gap", "no value"]);
}

#[test]
fn extreme_values_keep_their_order() {
    let graph = with_numbers("score", [-f64::MAX, 0.5, f64::MAX]);
    let seen = Seen::spread(small().color("score").size("score"), &graph);
    assert!((0..2).all(|node| brightness(seen.color(node)) < brightness(seen.color(node + 1))));
    assert!((0..2).all(|node| seen.node(node).number("r") <= seen.node(node + 1).number("r")));
}

#[test]
fn hex_colours_are_used_as_they_are() {
    let graph = isolated(2).with_column("paint", Column::from_text(["#ff8000", "#0A0BFF"])).unwrap();
    let seen = Seen::spread(small().color("paint"), &graph);
    assert_eq!([seen.color(0), seen.color(1)], [[255, 128, 0], [10, 11, 255]]);
}

#[test]
fn area_is_linear_in_the_size_column() {
    let graph = with_numbers("mass", [1.0, 2.0, 3.0, 9.0]);
    let area = |seen: &Seen, node| seen.node(node).number("r").powi(2);
    let seen = Seen::spread(small().size("mass").labels(0), &graph);
    assert!(((area(&seen, 3) - area(&seen, 0)) / (area(&seen, 2) - area(&seen, 0)) - 4.0).abs() < 0.05);
    assert!(seen.texts().ends_with(&["mass", "9", "3", "1"]));
    let doubled = Seen::spread(small().size("mass").node_scale(2.0), &graph);
    assert!((area(&doubled, 3) / area(&seen, 3) - 4.0).abs() < 0.3);
}

#[test]
fn the_degree_is_the_default_size_and_colour() {
    let star = Graph::undirected(12, (1..12).map(|leaf| (0, leaf))).unwrap();
    let seen = Seen::spread(small(), &star);
    assert!(seen.node(0).number("r") > 1.5 * seen.node(1).number("r"));
    assert!(brightness(seen.color(0)) > brightness(seen.color(1)));
    assert!(seen.pixels == Seen::spread(small().color("degree").size("degree"), &star).pixels);
}

#[test]
fn a_large_graph_glows_where_it_is_dense() {
    let squeezed = |point: &[f32]| [0, 1].map(|axis| point[axis] * point[0].hypot(point[1]));
    let positions: Vec<f32> = sunflower(90_000).chunks(2).flat_map(squeezed).collect();
    let pixels = bare().draw(&isolated(90_000), &positions).unwrap().pixels();
    let patch = |x: usize| (0..64).map(|at| brightness(pixels[(296 + at / 8) * 600 + x + at % 8])).sum::<f32>() / 64.0;
    assert!(patch(296) > patch(340) && patch(340) > patch(520) && patch(520) > patch(590) + 10.0);
}

#[test]
fn the_legend_covers_no_node_and_says_when_it_does_not_fit() {
    let square: Vec<f32> = (0..400).flat_map(|node| [(node % 20) as f32, (node / 20) as f32]).collect();
    let graph = with_numbers("class", (0..400).map(|node| f64::from(node % 12)));
    let seen = Seen::new(small().color("class"), &graph, &square);
    assert_eq!(seen.texts().len(), 13);
    for [left, top, right, bottom] in seen.all("annotations", "text").iter().map(|text| text.extent()) {
        let under = |[x, y]: [f32; 2]| (left..right).contains(&x) && (top..bottom).contains(&y);
        assert!(!seen.all("nodes", "circle").iter().any(|node| under(node.center())));
    }
    let tiny = Seen::new(small().color("class").height(40), &graph, &square);
    assert!(tiny.texts().is_empty() && tiny.noted("legend"));
}

#[test]
fn short_and_translucent_colours_are_colours_too() {
    let cells = springfield::Column::from_text(["#ff0000", "#00ff0080", "#00f", "#fa08", "#12345600"]);
    let graph = isolated(5).with_column("paint", cells).unwrap();
    let seen = Seen::spread(bare().color("paint").theme(springfield::picture::Theme::Light), &graph);
    assert_eq!([0, 2].map(|node| seen.color(node)), [[255, 0, 0], [0, 0, 255]]);
    for (node, fill, opacity, on_white) in [
        (1, [0, 255, 0], 0.502, [127, 255, 127]),
        (3, [255, 170, 0], 0.533, [255, 210, 119]),
        (4, [18, 52, 86], 0.0, [255; 3]),
    ] {
        let disc = seen.node(node);
        assert_eq!((disc.fill(), disc.number("opacity"), seen.at(disc.center())), (fill, opacity, on_white));
    }
}
