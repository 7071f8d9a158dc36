//! A summary as tables.

use crate::analytics::{GraphSummary, Group, Groups};
use crate::{Column, Result, Table};

/// Each figure that the kind of graph has, by its name in JSON.
pub(super) fn figures(summary: &GraphSummary) -> Vec<(&'static str, Option<f64>)> {
    let GraphSummary { strong_components, largest_strong_component, undirected_transitivity, reciprocity, .. } =
        *summary;
    let count = |count: usize| Some(count as f64);
    let figures = [
        ("nodes", count(summary.nodes), true),
        ("edges", count(summary.edges), true),
        ("self_loops", count(summary.self_loops), true),
        ("duplicate_edges", count(summary.duplicate_edges), true),
        ("isolated_nodes", count(summary.isolated_nodes), true),
        ("mean_degree", summary.mean_degree, true),
        ("max_degree", Some(summary.max_degree.into()), true),
        ("density", Some(summary.density), true),
        ("components", count(summary.components), true),
        ("largest_component", count(summary.largest_component), true),
        ("strong_components", strong_components.and_then(count), summary.directed),
        ("largest_strong_component", largest_strong_component.and_then(count), summary.directed),
        ("connected_pairs", summary.connected_pairs, true),
        ("diameter", summary.diameter.map(f64::from), true),
        ("mean_distance", summary.mean_distance, true),
        ("triangles", Some(summary.triangles as f64), true),
        ("transitivity", Some(summary.transitivity), true),
        ("undirected_transitivity", undirected_transitivity, summary.directed),
        ("mean_clustering", summary.mean_clustering, true),
        ("assortativity", summary.assortativity, true),
        ("reciprocity", reciprocity, true),
    ];
    figures.into_iter().filter(|(.., applies)| *applies).map(|(name, value, _)| (name, value)).collect()
}

fn doubles(values: impl Iterator<Item = Option<f64>>) -> Column {
    Column::from_floats(values.map(|value| value.unwrap_or(f64::NAN)).collect(), false)
}

pub(super) fn of_figures(summary: &GraphSummary) -> Result<Table> {
    let figures = figures(summary);
    Table::new([
        ("figure", Column::from_text(figures.iter().map(|(name, _)| name))),
        ("value", doubles(figures.iter().map(|(_, value)| *value))),
        ("estimate", Column::from_booleans(figures.iter().map(|(name, _)| summary.estimates.contains(name)))),
    ])
}

/// The numeric columns that the groups have.
pub(super) fn group_figures(Groups { groups, .. }: &Groups) -> Vec<(&'static str, Column)> {
    let figures: [(_, fn(&Group) -> Option<f64>); 7] = [
        ("nodes", |group| Some(group.nodes as f64)),
        ("edges_inside", |group| Some(group.edges_inside as f64)),
        ("edges_out", |group| Some(group.edges_out as f64)),
        ("edges_in", |group| group.edges_in.map(|edges| edges as f64)),
        ("weight_inside", |group| group.weight_inside),
        ("weight_out", |group| group.weight_out),
        ("weight_in", |group| group.weight_in),
    ];
    // Every graph has the first three.
    let present = (0..).zip(figures).filter(|(at, (_, read))| *at < 3 || groups.first().and_then(read).is_some());
    present.map(|(_, (name, read))| (name, doubles(groups.iter().map(read)))).collect()
}

/// Each leader has a cell of its own, since a name may hold any separator.
pub(super) fn of_groups(all: &Groups) -> Result<Table> {
    let texts = |read: &dyn Fn(&Group) -> Option<&String>| {
        Column::from_text(all.groups.iter().map(|group| read(group).map_or("", String::as_str)))
    };
    let places = 0..all.groups.iter().map(|group| group.leaders.len()).max().unwrap_or(0);
    let leaders = places.map(|place| (format!("leader_{}", place + 1), texts(&|group| group.leaders.get(place))));
    let first = [("group", texts(&|group| group.group.as_ref()))].into_iter().chain(group_figures(all));
    Table::new(first.map(|(name, column)| (name.to_owned(), column)).chain(leaders))
}
