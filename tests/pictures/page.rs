//! The text of an HTML page. `web/tests` opens pages in a browser.

use springfield::picture::Picture;
use springfield::{Column, Graph};

use crate::support::*;

#[test]
fn a_graph_the_size_of_the_karate_club_takes_under_100_kb() {
    let graph = Graph::undirected(34, (0..78).map(|edge| (edge % 34, (edge * edge + 1) % 33))).unwrap();
    let graph = graph.with_column("club", Column::from_text((0..34).map(|node| ["Hi", "Officer"][node % 2]))).unwrap();
    let drawing = Picture::default().color("club").draw(&graph, &sunflower(34)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    drawing.save(folder.path().join("map.HTML")).unwrap();
    let text = std::fs::read_to_string(folder.path().join("map.HTML")).unwrap();
    assert!(text == drawing.html().unwrap() && text.starts_with("<!doctype html>"));
    assert!(text.len() < 100_000, "{} bytes", text.len());
}

#[test]
fn nothing_from_the_graph_is_markup_and_nothing_is_fetched() {
    let markup = "</script></title><marquee>";
    let graph = path(2).with_ids([markup, "b"]).unwrap().with_column(markup, Column::from_text([markup; 2])).unwrap();
    let text = small().title(markup).color(markup).draw(&graph, &sunflower(2)).unwrap().html().unwrap();
    assert!(!text.contains("<marquee") && !text.contains("://"));
    assert!(text.contains("default-src 'none'"));
}

#[test]
fn any_column_and_any_shape_of_picture_make_a_page() {
    let graph = with_numbers("extreme", [f64::MIN, f64::MAX, 0.0]);
    let graph = graph.with_column("empty", Column::from_numbers([f64::NAN; 3])).unwrap();
    let graph = graph.with_column("degree", Column::from_text(["a", "b", "c"])).unwrap();
    small().size("empty").draw(&graph, &[0.0; 9]).unwrap().html().unwrap();
    small().draw(&isolated(0), &[]).unwrap().html().unwrap();
    let strip = bare().width(16).height(4000).draw(&path(2100), &sunflower(2100)).unwrap();
    assert!(strip.html().unwrap().contains("data:image/png"));
}
