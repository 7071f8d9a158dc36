//! Telling the readers which columns a scene can use.

use super::array::ArraySource;
use super::columns::{input_column, node_column};
use super::document::Document;
use super::graph::Origin;
use super::output::{Content, Output};
use crate::catalog::Registry;
use crate::describe::AXES;
use crate::graph::{Filter, LABEL_COLUMNS, MODE, WEIGHT_NAMES};
use crate::io::NeededColumns;
use crate::picture::Picture;

/// The scene, with each file's options saying which attributes are needed, if that can be told.
pub(super) fn with_needed_columns(given: &Document) -> Document {
    let (mut scene, built_in) = (given.clone(), Registry::default());
    // A user's own job may look at any column.
    if !given.registry.kinds().all(|kind| built_in.kinds().any(|known| known.name == kind.name)) {
        return scene;
    }
    for (index, (_, source)) in scene.graphs.iter_mut().enumerate() {
        let Origin::File { options, .. } = &mut source.origin else { continue };
        // A graph that a job makes may have this one's columns.
        let is_of_it = |graph: usize| graph == index || matches!(given.graphs[graph].1.origin, Origin::Job(_));
        let [mut on_nodes, mut on_edges] = named_columns(given, is_of_it);
        let filtered = source.filters.iter().filter_map(Filter::column).map(String::from);
        if options.nodes.is_some() { &mut on_nodes } else { &mut on_edges }.extend(filtered);

        let plain = |name: &String| input_column(name).unwrap_or(name).to_owned();
        let usual = LABEL_COLUMNS.into_iter().chain(AXES).chain([MODE]).chain(Picture::usual_columns());
        let named = on_nodes.iter().chain(&on_edges).chain(&options.weight);
        let names: Vec<_> = named.map(plain).chain(usual.map(String::from)).collect();
        let is_computed = |name: &str| {
            given.registry.measure(name).is_some()
                || node_column(&given.jobs, index, name).is_some()
                || WEIGHT_NAMES.contains(&name)
        };
        let needed = |named: &[String]| NeededColumns {
            names: names.clone(),
            expected: named.iter().filter(|name| !is_computed(name)).map(plain).collect(),
        };
        // Any node column may hold the modes.
        let has_modes = options.two_mode || source.filters.iter().any(|it| matches!(it, Filter::Project { .. }));
        let kept = given.outputs.iter().map(|output| keeps_columns(output, is_of_it));
        let [all_nodes, all_edges] = kept.fold([has_modes, false], |[a, b], [c, d]| [a || c, b || d]);
        options.needed_on_nodes = (!all_nodes).then(|| needed(&on_nodes));
        options.needed_on_edges = (!all_edges).then(|| needed(&on_edges));
    }
    scene
}

/// The columns of a graph's nodes, and of its edges, that arrays, jobs and outputs name.
fn named_columns(scene: &Document, is_of_it: impl Fn(usize) -> bool) -> [Vec<String>; 2] {
    let jobs = scene.jobs.iter().filter(|job| job.graph.is_some_and(&is_of_it));
    let (mut on_nodes, mut on_edges) = (Vec::from_iter(jobs.flat_map(|job| job.spec.node_columns())), Vec::new());
    on_nodes.extend(scene.arrays.iter().filter_map(|(_, array)| match array {
        ArraySource::Column { graph, name } if is_of_it(*graph) => Some(name.clone()),
        _ => None,
    }));
    on_nodes.extend(scene.outputs.iter().filter_map(|output| match &output.content {
        Content::Summary { graph, options } if is_of_it(*graph) => options.by.clone(),
        _ => None,
    }));
    for (_, picture) in scene.outputs.iter().filter_map(Output::picture).filter(|(graph, _)| is_of_it(*graph)) {
        on_nodes.extend(picture.node_columns().map(String::from));
        on_edges.extend(picture.edge_columns().map(String::from));
    }
    [on_nodes, on_edges]
}

/// Whether an output has, or tells of, every column of a graph's nodes, and of its edges.
fn keeps_columns(output: &Output, is_of_it: impl Fn(usize) -> bool) -> [bool; 2] {
    match (output.rows(), &output.content) {
        (Some(rows), _) if is_of_it(rows.graph) => [true, rows.has_edges],
        (_, Content::Picture { graph, .. }) if is_of_it(*graph) => [Picture::is_page(&output.path); 2],
        _ => [false; 2],
    }
}
