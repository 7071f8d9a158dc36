//! Column names that networkx cannot take as they are.

use hashbrown::HashSet;

use crate::io::{Domain, Export};

/// networkx passes attributes as keyword arguments, beside these of its own.
const NODE_ARGUMENTS: [&str; 2] = ["self", "node_for_adding"];
const EDGE_ARGUMENTS: [&str; 5] = ["self", "u_of_edge", "v_of_edge", "u_for_edge", "v_for_edge"];

/// As [`Export::reserve`] for nodes and for edges, and also renames the columns on which networkx would fail.
pub(super) fn reserve(export: &mut Export, nodes: &[&str], edges: &[&str], legal: impl Fn(&str) -> String) {
    let keys = unfit_keys(export, &["key", "networkx_key"]);
    export.reserve(Domain::Nodes, &[nodes, &NODE_ARGUMENTS].concat(), &legal);
    export.reserve(Domain::Edges, &[edges, &EDGE_ARGUMENTS, &keys].concat(), &legal);
}

/// Those of these edge columns that do not tell parallel edges apart. A reader that takes one for a key merges edges.
pub(super) fn unfit_keys(export: &Export, names: &[&'static str]) -> Vec<&'static str> {
    let graph = export.graph;
    let is_unfit = |name: &&str| {
        let Some((_, column)) = export.edge_columns.iter().find(|(known, _)| known == name) else { return false };
        let mut seen = HashSet::new();
        let is_new = |(edge, &[source, target]): (usize, &[u32; 2])| {
            let ends = if graph.is_directed() || source < target { [source, target] } else { [target, source] };
            // 1 and 1.0 are one key.
            let key = column.number(edge).map(|number| (number + 0.0).to_string().into()).or_else(|| column.text(edge));
            key.is_some_and(|key| seen.insert((ends, key)))
        };
        graph.duplicate_edge_count() > 0 && !graph.edges().iter().enumerate().all(is_new)
    };
    names.iter().copied().filter(is_unfit).collect()
}
