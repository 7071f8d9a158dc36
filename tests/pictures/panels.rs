//! Pictures that share a frame and scales.

use springfield::picture::{MapProjection, Picture, Scales, Shared};
use springfield::{Column, Graph};

use crate::support::*;

/// A path through nodes that have an id, a position and a value.
fn panel(nodes: &[(&str, [f32; 2], f64)]) -> (Graph, Vec<f32>) {
    let numbers = |number: fn(&(&str, [f32; 2], f64)) -> f64| Column::from_numbers(nodes.iter().map(number));
    let mut graph = path(nodes.len()).with_ids(nodes.iter().map(|node| node.0)).unwrap();
    for (name, column) in [
        ("score", numbers(|node| node.2)),
        ("other", numbers(|node| node.2)),
        ("lon", numbers(|node| node.1[0].into())),
        ("lat", numbers(|node| node.1[1].into())),
        ("team", Column::from_text(nodes.iter().map(|node| node.0))),
    ] {
        graph = graph.with_column(name, column).unwrap();
    }
    let flow = Column::from_numbers(nodes[1..].iter().map(|node| node.2));
    (graph.with_edge_column("flow", flow).unwrap(), nodes.iter().flat_map(|node| node.1).collect())
}

/// They have `m` in common, with the edge that leads to it.
fn years() -> [(Graph, Vec<f32>); 2] {
    let both = ("m", [3.0, 2.0], 5.5);
    [
        panel(&[("a", [0.0, 0.0], 0.5), both, ("b", [1.0, 9.0], 7.5)]),
        panel(&[("x", [30.0, -4.0], 90.5), both, ("y", [12.0, 3.0], 40.5), ("z", [9.0, 1.0], 4.5)]),
    ]
}

fn scales_of(picture: &Picture, panels: &[(Graph, Vec<f32>); 2]) -> Scales {
    let [one, other] = panels.each_ref().map(|(graph, positions)| picture.scales_of(graph, positions).unwrap());
    one.merged(&other).unwrap()
}

fn look(seen: &Seen) -> ([f32; 2], Rgb, f32) {
    (seen.node("m").center(), seen.node("m").fill(), seen.node("m").number("r"))
}

#[test]
fn a_node_that_is_rounded_past_the_shared_frame_is_no_stray() {
    let [whole, rounded] = [9.0, 9.0f32.next_up()].map(|y| panel(&[("a", [0.0, 0.0], 1.0), ("b", [1.0, y], 2.0)]));
    let picture = Picture::default().width(400).legend(false);
    let shared = picture.clone().sharing(&picture.scales_of(&whole.0, &whole.1).unwrap());
    assert!(shared.draw(&rounded.0, &rounded.1).unwrap().notes().is_empty());
}

#[test]
fn panels_draw_one_place_at_one_pixel_and_one_value_alike() {
    let panels = years();
    let plain = Picture::default().width(700).size("score").edge_color("flow").edge_size("flow");
    for picture in [plain.clone().color("score"), plain.color("team").projection(MapProjection::Auto)] {
        let shared = picture.clone().sharing(&scales_of(&picture, &panels));
        let [one, other] = [(shared.clone().title("first"), &panels[0]), (shared.legend(false), &panels[1])]
            .map(|(picture, (graph, positions))| Seen::new(picture, graph, positions));
        assert_eq!((look(&one), one.drawing.height()), (look(&other), other.drawing.height()));
        let [first, second] = [&one, &other].map(|seen| {
            let mut edges: Vec<_> = [seen.all("edges", "line"), seen.all("edges", "path")].concat();
            edges.sort_by(|a, b| a.number("stroke-width").total_cmp(&b.number("stroke-width")));
            // In both, only one edge has more than 5.5.
            (edges[edges.len() - 2].paint("stroke"), edges[edges.len() - 2].number("stroke-width"))
        });
        assert_eq!(first, second);
        assert!(one.texts().contains(&"90.5") && one.drawing.notes().is_empty() && other.drawing.notes().is_empty());
        assert!(one.node("a").fill() != other.node("x").fill() && one.node("a").number("r") < look(&one).2);

        let alone = look(&Seen::new(picture, &panels[0].0, &panels[0].1));
        assert!(alone.0 != look(&one).0 && alone.2 != look(&one).2);
    }
}

#[test]
fn only_columns_of_one_name_share_a_scale_unless_the_parts_are_listed() {
    let (panels, picture) = (years(), bare().color("score").size("score"));
    let shared = picture.clone().sharing(&scales_of(&picture, &panels));
    let draw = |picture: Picture| look(&Seen::new(picture, &panels[0].0, &panels[0].1));
    let (alone, all) = (draw(picture), draw(shared.clone()));
    let renamed = draw(shared.clone().color("other"));
    assert_eq!(renamed, (all.0, alone.1, all.2));
    assert_eq!(draw(shared.clone().color("other").share([Shared::Frame, Shared::Color, Shared::Size])), all);
    let colored = draw(shared.share([Shared::Color]));
    assert!(colored.0 != all.0 && colored.1 == all.1 && colored.2 != all.2);
}

#[test]
fn scales_come_back_from_a_file_and_what_exceeds_them_is_noted() {
    let (panels, picture, folder) = (years(), small().color("score"), tempfile::tempdir().unwrap());
    let files = ["one.scales", "other.scales"].map(|name| folder.path().join(name));
    for ((graph, positions), file) in panels.iter().zip(&files) {
        picture.scales_of(graph, positions).unwrap().save(file).unwrap();
    }
    let draw = |picture: Picture| Seen::new(picture, &panels[1].0, &panels[1].1);
    let from_files = draw(picture.clone().scales(&files));
    assert!(from_files.pixels == draw(picture.clone().sharing(&scales_of(&picture, &panels))).pixels);

    let narrow = draw(picture.clone().scales(&files[..1]));
    assert!(narrow.noted("past the shared scale are drawn as its ends: 2") && narrow.noted("outside the shared frame"));
    assert_eq!(narrow.node("x").fill(), narrow.node("y").fill());
    assert_eq!(refusal(picture.clone().scales(&files).draw_map(&panels[0].0)).0, "scales");

    let text = std::fs::read_to_string(&files[0]).unwrap();
    for broken in [text.replace("low: 0.5", "low: NaN"), text[..40].to_owned(), text.replacen('1', "2", 1)] {
        std::fs::write(&files[0], broken).unwrap();
        let error = picture.clone().scales(&files).draw(&panels[0].0, &panels[0].1).unwrap_err();
        assert!(error.to_string().contains("no file of scales"), "{error}");
    }
}

#[test]
fn a_panel_with_no_room_for_text_keeps_its_nodes_on_the_page() {
    let panels = years();
    let scales = scales_of(&small().color("team"), &panels);
    for (height, text_size) in [(16, 9.0), (40, 40.0), (80, 12.0)] {
        let picture = small().color("team").height(height).text_size(text_size).sharing(&scales);
        let seen = Seen::new(picture, &panels[0].0, &panels[0].1);
        let discs = seen.all("nodes", "circle");
        assert!(discs.len() == 3 && discs.iter().all(|disc| (0.0..height as f32).contains(&disc.center()[1])));
    }
}
