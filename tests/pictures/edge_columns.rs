//! Edges that a column colours or sizes.

use springfield::picture::Theme;
use springfield::{Column, Graph};

use crate::support::*;

/// Four level edges, one above the other.
fn rungs(name: &str, column: Column) -> (Graph, Vec<f32>) {
    let graph = Graph::undirected(8, (0..4).map(|rung| (2 * rung, 2 * rung + 1))).unwrap();
    let positions = (0..8).flat_map(|node| [(node % 2 * 3) as f32, (node / 2) as f32]).collect();
    (graph.with_edge_column(name, column).unwrap(), positions)
}

fn rung(seen: &Seen, rung: usize) -> &Shape {
    let height = seen.node(2 * rung).center()[1];
    seen.all("edges", "line").into_iter().find(|line| line.number("y1") == height).unwrap()
}

fn middle(line: &Shape) -> [f32; 2] {
    [(line.number("x1") + line.number("x2")) / 2.0, line.number("y1")]
}

#[test]
fn groups_of_edges_have_the_colours_of_their_legend_in_both_formats() {
    let (graph, positions) = rungs("kind", Column::from_text(["rail", "road", "road", ""]));
    let picture = small().width(1200).height(1200).labels(0).edge_color("kind").colors([("rail", "#f00")]);
    let seen = Seen::new(picture.edge_opacity(1.0), &graph, &positions);
    assert_eq!(seen.texts(), ["edges: kind", "road", "rail", "no value"]);
    let keys: Vec<_> = seen.all("annotations", "path").iter().map(|key| key.paint("stroke")).collect();
    assert_eq!([1, 0, 3].map(|at| rung(&seen, at).paint("stroke"))[..], keys);
    assert_eq!(keys[1], [255, 0, 0]);
    for line in seen.all("edges", "line") {
        let (painted, expected) = (seen.at(middle(line)), line.paint("stroke"));
        assert!((0..3).all(|part| painted[part].abs_diff(expected[part]) < 8), "{painted:?} {expected:?}");
    }
    assert!((0..8).all(|node| seen.color(node) == seen.color(0)) && seen.drawing.notes().is_empty());
}

#[test]
fn a_ramp_of_edges_has_the_highest_on_top_and_differs_from_that_of_the_nodes() {
    let (graph, positions) = rungs("flow", Column::from_numbers([40, 10, 20, 30]));
    let graph = graph.with_column("heat", Column::from_numbers((0..8).map(|node| f64::from(node) + 0.5))).unwrap();
    let seen = Seen::new(small().labels(0).theme(Theme::Light).color("heat").edge_color("flow"), &graph, &positions);
    assert_eq!(seen.texts()[4..], ["edges: flow", "10", "25", "40"]);
    let lines = seen.all("edges", "line");
    assert!(lines.array_windows().all(|[a, b]| brightness(a.paint("stroke")) > brightness(b.paint("stroke"))));
    assert!(lines[3].paint("stroke") == rung(&seen, 0).paint("stroke") && lines[3].paint("stroke") != seen.color(7));
}

#[test]
fn widths_are_linear_in_their_column_and_match_their_key() {
    let (graph, positions) = rungs("seats", Column::from_numbers([100.0, 200.0, 500.0, f64::NAN]));
    let seen = Seen::new(small().labels(0).edge_size("seats"), &graph, &positions);
    let widths = [0, 1, 2, 3].map(|at| rung(&seen, at).number("stroke-width"));
    assert!(((widths[2] - widths[0]) / (widths[1] - widths[0]) - 4.0).abs() < 0.1 && widths[3] < widths[0]);
    assert!(seen.texts().ends_with(&["edges: seats", "500", "200", "100"]));
    let keys: Vec<_> = seen.all("annotations", "path").iter().map(|key| key.number("stroke-width")).collect();
    assert_eq!(keys, [widths[2], widths[1], widths[0]]);
    let ink = |at| {
        let [x, y] = middle(rung(&seen, at));
        (-9..=9).map(|by| brightness(seen.at([x, y + by as f32])) - brightness(seen.background())).sum::<f32>()
    };
    assert!((ink(2) / ink(1) / (widths[2] / widths[1]) - 1.0).abs() < 0.1);
}

#[test]
fn the_weights_are_a_column_and_a_wrong_one_is_named() {
    let (graph, positions) = rungs("kind", Column::from_text(["a"; 4]));
    let refused = |picture: springfield::picture::Picture| refusal(picture.draw(&graph, &positions));
    assert!(refused(bare().edge_color("weight")).1.contains("no edge column `weight`; the graph has `kind`"));
    assert_eq!(refused(bare().edge_size("kind")).0, "edge_size");
    let weighted = graph.clone().with_weights(vec![1.0, 2.0, 3.0, 3.0]).unwrap();
    let seen = Seen::new(small().labels(0).edge_color("weight"), &weighted, &positions);
    assert_eq!(seen.texts(), ["edges: weight", "1", "2", "3"]);
}
