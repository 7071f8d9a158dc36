//! Telling the readers which columns a scene can use.

use super::columns::{input_column, node_column};
use super::document::Document;
use super::graph::Origin;
use super::output::{Content, Output};
use crate::catalog::Registry;
use crate::graph::WEIGHT_NAMES;
use crate::io::NeededColumns;
use crate::picture::Picture;

/// The columns that count without being named.
const USUAL: &str = "label name x y z color colour fill fillcolor mode latitude lat longitude lon lng long";

/// The scene, with each file's options saying which attributes are needed, if that can be told.
pub(super) fn with_needed_columns(given: &Document) -> Document {
    let (mut scene, built_in) = (given.clone(), Registry::default());
    // A user's own job may look at any column.
    if !given.registry.kinds().all(|kind| built_in.kinds().any(|known| known.name == kind.name)) {
        return scene;
    }
    // Whatever names a column does so in quotes.
    let quoted = quoted_texts(&given.to_string());
    let names = quoted.iter().map(|name| input_column(name).unwrap_or(name)).chain(USUAL.split(' '));
    let names: Vec<String> = names.map(String::from).collect();
    for (index, (_, source)) in scene.graphs.iter_mut().enumerate() {
        let Origin::File { options, .. } = &mut source.origin else { continue };
        // A graph that a job makes may have this one's columns.
        let is_of_it = |graph: usize| graph == index || matches!(given.graphs[graph].1.origin, Origin::Job(_));
        let (mut on_nodes, mut on_edges) = (Vec::new(), Vec::new());
        for (_, picture) in given.outputs.iter().filter_map(Output::picture).filter(|(graph, _)| is_of_it(*graph)) {
            let of_nodes =
                [&picture.color, &picture.size, &picture.label, &picture.route, &picture.latitude, &picture.longitude];
            on_nodes.extend(of_nodes.into_iter().flatten().cloned());
            on_edges.extend([&picture.edge_color, &picture.edge_size].into_iter().flatten().cloned());
        }
        let filtered = source.filters.iter().filter_map(|filter| filter.clone().column_mut().cloned());
        if options.nodes.is_some() { &mut on_nodes } else { &mut on_edges }.extend(filtered);
        let is_computed = |name: &String| {
            given.registry.measure(name).is_some()
                || node_column(&given.jobs, index, name).is_some()
                || WEIGHT_NAMES.contains(&name.as_str())
        };
        let needed = |mut expected: Vec<String>| {
            expected.retain(|name| !is_computed(name));
            let expected = expected.iter().map(|name| input_column(name).unwrap_or(name).to_owned()).collect();
            NeededColumns { names: names.clone(), expected }
        };
        let kept = given.outputs.iter().map(|output| keeps_columns(output, is_of_it));
        let [all_nodes, all_edges] = kept.fold([options.two_mode, false], |[a, b], [c, d]| [a || c, b || d]);
        options.needed_on_nodes = (!all_nodes).then(|| needed(on_nodes));
        options.needed_on_edges = (!all_edges).then(|| needed(on_edges));
    }
    scene
}

/// Whether an output has, or tells of, every column of a graph's nodes, and of its edges.
fn keeps_columns(output: &Output, is_of_it: impl Fn(usize) -> bool) -> [bool; 2] {
    match (output.rows(), &output.content) {
        (Some(rows), _) if is_of_it(rows.graph) => [true, rows.has_edges],
        (_, Content::Picture { graph, .. }) if is_of_it(*graph) => [Picture::is_page(&output.path); 2],
        _ => [false; 2],
    }
}

/// The strings in a scene's text.
fn quoted_texts(mut text: &str) -> Vec<String> {
    let mut found = Vec::new();
    while let Some(start) = text.find(['"', '\'']) {
        let (quote, mut is_escaped) = (text.as_bytes()[start], false);
        let closes = |&byte: &u8| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && byte == b'\\';
            !was_escaped && byte == quote
        };
        let Some(length) = text.as_bytes()[start + 1..].iter().position(closes) else { break };
        found.extend(ron::from_str::<String>(&text[start..start + length + 2]));
        text = &text[start + length + 2..];
    }
    found
}
