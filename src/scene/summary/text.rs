//! A summary for people to read.

use super::table::{figures, group_figures};
use crate::analytics::{GraphSummary, Groups};
use crate::graph::{round_to_digits, spell};
use crate::io::{counted, printable};

/// With four digits that count, and all those before the point.
fn short(value: f64) -> String {
    spell(if value.abs() < 1e3 { round_to_digits(value, 4) } else { value.round() }, false)
}

pub(super) fn of_figures(summary: &GraphSummary) -> String {
    let sample = format!("from {} of the {} nodes", summary.sources, summary.nodes);
    let is_split = summary.connected_pairs.is_some_and(|share| share < 1.0);
    let remark = |name: &str, value: Option<f64>| {
        let among = if is_split { ", among the connected pairs" } else { "" };
        match (name, value, summary.estimates.contains(&name)) {
            ("edges", ..) => if summary.directed { "directed" } else { "undirected" }.to_owned(),
            ("reciprocity", None, _) if !summary.directed => "the graph is undirected".to_owned(),
            ("assortativity", None, _) if summary.edges > 0 => "the degrees do not vary".to_owned(),
            ("diameter", Some(_), true) => format!("hops or more{among}; an estimate {sample}"),
            ("mean_distance", Some(_), true) => format!("hops{among}; an estimate {sample}"),
            (.., true) => format!("an estimate {sample}"),
            ("diameter" | "mean_distance", Some(_), _) => format!("hops{among}"),
            _ => String::new(),
        }
    };
    let row = |(name, value): (&str, Option<f64>)| {
        vec![name.replace('_', " "), value.map_or("none".to_owned(), short), remark(name, value)]
    };
    aligned(&figures(summary).into_iter().map(row).collect::<Vec<_>>())
}

pub(super) fn of_groups(by: &str, all: &Groups) -> String {
    let (figures, by) = (group_figures(all), printable(by));
    let names = figures.iter().map(|(name, _)| name.replace('_', " "));
    let mut rows: Vec<Vec<String>> = vec![[by.clone()].into_iter().chain(names).chain(["leaders".into()]).collect()];
    for (row, group) in all.groups.iter().enumerate() {
        let name = group.group.as_deref().map_or("(none)".to_owned(), printable);
        let cells = figures.iter().map(|(_, column)| column.number(row).map(short).unwrap_or_default());
        // Names are often written `Family, Given`.
        let separator = if group.leaders.iter().any(|name| name.contains(',')) { "; " } else { ", " };
        rows.push([name].into_iter().chain(cells).chain([printable(&group.leaders.join(separator))]).collect());
    }
    let modularity = all.modularity.map(|value| format!(", modularity {value:.4}")).unwrap_or_default();
    format!("{} by {by}{modularity}\n{}", counted(all.groups.len(), "group"), aligned(&rows))
}

/// The first and the last column are text, and those between are numbers.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if column == 0 || column + 1 == row.len() { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        format!("{}\n", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
