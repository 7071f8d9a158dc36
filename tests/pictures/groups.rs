//! Which colour a group gets, what the legend calls it, and the colours that a file brings.

use springfield::graph::Filter;
use springfield::picture::{ColorScale, Theme};
use springfield::{Column, Graph, io};

use crate::support::*;

fn teams(names: impl IntoIterator<Item = impl AsRef<str>>) -> Graph {
    let column = Column::from_text(names);
    isolated(column.len()).with_column("team", column).unwrap()
}

fn keep(graph: &Graph, column: &str, values: &[&str]) -> Graph {
    let values = values.iter().map(|value| value.to_string()).collect();
    graph.filter(&Filter::Attribute { column: column.into(), values }).unwrap()
}

#[test]
fn a_few_groups_get_their_colours_by_name_whatever_their_sizes_and_order() {
    let [one, other] = [["left", "left", "right"], ["right", "right", "left"]]
        .map(|names| Seen::spread(bare().color("team"), &teams(names)));
    assert_eq!([one.color(0), one.color(2)], [other.color(2), other.color(0)]);
}

#[test]
fn no_filter_changes_the_colour_of_a_group() {
    // Twenty groups of falling size, of which the last four are grey.
    let names: Vec<_> =
        (0..20).flat_map(|group| vec![format!("g{group}"); if group < 16 { 20 - group } else { 1 }]).collect();
    let last = names.len() - 1;
    let half = Column::from_booleans((0..names.len()).map(|node| node % 3 == 0 || node > 150));
    let graph = teams(&names).with_column("half", half).unwrap();
    let whole = Seen::spread(bare().color("team"), &graph);
    let part = keep(&keep(&graph, "half", &["true"]), "team", &["g2", "g7", "g14", "g19"]);
    let seen = Seen::spread(bare().color("team"), &part);
    for id in (0..part.node_count() as u32 - 1).map(|node| part.id(node)) {
        assert_eq!(seen.color(&id), whole.color(&id), "{id}");
    }
    assert!(is_grey(whole.color(last)) && !is_grey(seen.color(last)));
    assert!((0..part.node_count() as u32 - 1).all(|node| seen.color(part.id(node)) != seen.color(last)));
}

#[test]
fn fixed_colours_hold_and_other_groups_keep_clear_of_them() {
    let graph = teams(["a", "b", "c", "d"]);
    let plain = Seen::spread(bare().color("team"), &graph);
    let [red, green, blue] = plain.color(0);
    let fixed = [("c", format!("rgb({red}, {green}, {blue})")), ("d", "teal".into()), ("e", "#000".into())];
    let seen = Seen::spread(small().labels(0).color("team").colors(fixed), &graph);
    assert_eq!([1, 2, 3].map(|node| seen.color(node)), [plain.color(1), plain.color(0), [0, 128, 128]]);
    assert!((1..4).all(|node| seen.color(node) != seen.color(0)));
    assert_eq!(seen.all("annotations", "circle")[3].fill(), [0, 128, 128]);
    assert!(seen.noted("\"e\", which is no group") && seen.drawing.notes().len() == 1);

    let (name, reason) = refusal(bare().colors([("a", "reed")]).draw(&graph, &sunflower(4)));
    assert!(name == "colors" && reason.contains("reed"));
}

#[test]
fn a_fixed_colour_lifts_a_group_from_the_grey_and_makes_groups_of_numbers() {
    let graph = with_numbers("year", (0..40).map(|node| f64::from(1980 + node)));
    let seen = Seen::spread(small().labels(0).color("year").colors([("2019.0", "#f00")]), &graph);
    assert!(seen.color(39) == [255, 0, 0] && is_grey(seen.color(38)) && seen.texts().contains(&"2019"));
}

#[test]
fn the_legend_names_a_community_by_its_largest_members_and_its_size() {
    let graph = with_numbers("communities", [7.0, 7.0, 7.0, 7.0, 2.0, 2.0]);
    let graph = graph.with_ids(["Ann", "Bob", "Cy", "Dee", "Eve", &"long".repeat(20)]).unwrap();
    let graph = graph.with_column("mass", Column::from_numbers([1, 4, 2, 3, 1, 9])).unwrap();
    let picture = small().width(900).labels(0).color("communities").size("mass");
    let seen = Seen::spread(picture.clone().colors([("Ann", "gold")]), &graph);
    assert_eq!(seen.texts()[1], "Bob, Dee, Cy (4)");
    assert!(seen.texts()[2].starts_with("longlong") && seen.texts()[2].ends_with("… (2)"));
    assert_eq!(seen.color("Cy"), [255, 215, 0]);
    let unnamed = with_numbers("cluster", [4.0, 4.0, 9.0]);
    assert_eq!(
        Seen::spread(small().labels(0).color("cluster"), &unnamed).texts()[1..],
        ["0, 1 (2 nodes)", "2 (1 node)"]
    );
    let classes = graph.clone().with_column("class", graph.column("communities").unwrap().clone()).unwrap();
    assert_eq!(Seen::spread(picture.color("class"), &classes).texts()[..3], ["class", "7", "2"]);
}

#[test]
fn the_numbers_of_a_scale_have_one_format() {
    for (ends, scale, expected) in [
        ([0.000_32, 0.032], ColorScale::Log, ["0.00032", "0.00320", "0.03200"]),
        ([0.0, 0.57], ColorScale::Linear, ["0.000", "0.285", "0.570"]),
        ([2_000.0, 30_000_000.0], ColorScale::Linear, ["2,000", "15,001,000", "30,000,000"]),
        ([1990.0, 2020.0], ColorScale::Linear, ["1990", "2005", "2020"]),
        ([100.001, 100.003], ColorScale::Linear, ["100.001", "100.002", "100.003"]),
        ([-1e-9, 2.5], ColorScale::Linear, ["0.00", "1.25", "2.50"]),
        ([1e-20, 1.0], ColorScale::Log, ["1.0e-20", "1.0e-10", "1.0e0"]),
    ] {
        let seen = Seen::spread(small().labels(0).color("score").color_scale(scale), &with_numbers("score", ends));
        assert_eq!(seen.texts()[1..], expected);
    }
}

#[test]
fn the_colours_in_a_file_are_drawn_unless_others_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let gexf = r#"<gexf xmlns:viz="v"><graph><nodes><node id="a"><viz:color r="255" g="165" b="0"/></node>
        <node id="b"><viz:color r="0" g="0" b="205"/></node></nodes><edges>
        <edge source="a" target="b"><viz:color r="0" g="128" b="0"/></edge></edges></graph></gexf>"#;
    let graphml = r##"<graphml><key id="c" for="all" attr.name="color" attr.type="string"/><graph edgedefault="directed">
        <node id="a"><data key="c">Orange</data></node><node id="b"><data key="c">#0000CD</data></node>
        <edge source="a" target="b"><data key="c">green</data></edge></graph></graphml>"##;
    let gml = r##"graph [ node [ id 0 graphics [ fill "#ffa500" ] ] node [ id 1 graphics [ fill "#0000cd" ] ]
        edge [ source 0 target 1 graphics [ fill "#008000" ] ] ]"##;
    let dot = r#"graph { a [color=red, fillcolor="orange:white"]; b [color=blue3]; a -- b [color="0.3333 1 0.502"] }"#;
    for (name, text) in [("g.gexf", gexf), ("g.graphml", graphml), ("g.gml", gml), ("g.dot", dot)] {
        std::fs::write(folder.path().join(name), text).unwrap();
        let graph = io::read(folder.path().join(name), &Default::default()).unwrap().graph;
        let seen = Seen::spread(bare(), &graph);
        assert_eq!([0, 1].map(|node| seen.color(graph.id(node))), [[255, 165, 0], [0, 0, 205]], "{name}");
        assert_eq!(seen.all("edges", "line")[0].paint("stroke"), [0, 128, 0], "{name}");
        let plain = Seen::spread(bare().color("degree"), &graph);
        assert!(
            plain.color(graph.id(0)) != [255, 165, 0] && plain.all("edges", "line")[0].paint("stroke") != [0, 128, 0]
        );
    }
}

#[test]
fn own_colours_are_explained_by_the_column_that_goes_with_them() {
    let graph = teams(["a", "a", "b", "b"]);
    let painted = |cells: [&str; 4]| graph.clone().with_column("Colour", Column::from_text(cells)).unwrap();
    let seen = Seen::spread(small().labels(0), &painted(["red", "red", "#00f", "blue"]));
    assert_eq!(seen.texts(), ["team", "a", "b"]);
    assert_eq!(seen.all("annotations", "circle")[1].fill(), [0, 0, 255]);
    assert!(Seen::spread(small().labels(0), &painted(["red", "blue", "blue", "blue"])).texts().is_empty());
    assert!(Seen::spread(small().labels(0), &painted(["dry", "sweet", "dry", "red"])).texts().contains(&"degree"));
}

#[test]
fn nodes_in_the_colour_of_the_background_still_show() {
    let graph = path(2).with_column("color", Column::from_text(["white", "white"])).unwrap();
    let seen = Seen::new(bare().theme(Theme::Light), &graph, &[0.0, 0.0, 1.0, 0.0]);
    assert!(seen.color(0) == [255; 3] && brightness(seen.node(0).paint("stroke")) < 128.0);
    assert!(seen.at([300.0, 300.0]) != [255; 3] && seen.noted("theme: Dark"));
}
