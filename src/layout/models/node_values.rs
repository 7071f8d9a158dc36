//! Values for each node from a graph's columns or a job's inputs, checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use rayon::prelude::*;

use crate::schedule::{Array, Planner};
use crate::{Error, Graph, Result, View};

const MASSES: RangeInclusive<f32> = 1e-9..=1e9;
const SHARES: RangeInclusive<f32> = 0.0..=1e25;

pub(crate) fn require_positions(name: &str, array: &Array, graph: &Graph) -> Result<()> {
    let (rows, columns, nodes) = (array.rows(), array.columns(), graph.node_count());
    if rows == nodes && (2..=3).contains(&columns) {
        return Ok(());
    }
    Err(Error::invalid(name, format!("the array is {rows} x {columns}, and must be {nodes} x 2 or {nodes} x 3")))
}

/// The graph's edges from a node to itself. A plan keeps them for its successor, which then need not search.
#[derive(Component, Clone, Default)]
pub(crate) struct Loops(Arc<[u32]>);

impl Loops {
    pub(crate) fn find(planner: &Planner) -> Result<Self> {
        let graph = planner.graph()?;
        // A loop is in its row only once.
        if planner.view(View::Symmetric)?.arc_count() == 2 * graph.edge_count() {
            return Ok(Self::default());
        }
        let is_loop = |&edge: &u32| matches!(graph.edges()[edge as usize], [a, b] if a == b);
        if let Some((Self(known), old)) = planner.inherited().filter(|(_, old)| graph.shares_lineage(old)) {
            let edges = graph.edges_from(old);
            return Ok(Self(
                known.iter().filter_map(|&edge| edges.new(edge)).chain(edges.added().filter(is_loop)).collect(),
            ));
        }
        Ok(Self((0..graph.edge_count() as u32).into_par_iter().filter(is_loop).collect::<Vec<_>>().into()))
    }
}

/// A value for each of [`Graph::degrees`], which are taken from the rows and not from the edges.
pub(super) fn by_degree(planner: &Planner, value: impl Fn(f32) -> f32 + Sync) -> Result<Vec<f32>> {
    let (graph, offsets) = (planner.graph()?, planner.view(View::Symmetric)?.host_offsets());
    let mut values: Vec<f32> = offsets.par_windows(2).map(|row| value((row[1] - row[0]) as f32)).collect();
    let mut looped: Vec<usize> =
        Loops::find(planner)?.0.iter().map(|&edge| graph.edges()[edge as usize][0] as usize).collect();
    looped.sort_unstable();
    for loops in looped.chunk_by(|a, b| a == b) {
        values[loops[0]] = value((offsets[loops[0] + 1] - offsets[loops[0]]) as f32 + loops.len() as f32);
    }
    Ok(values)
}

pub(super) fn masses(planner: &Planner, column: Option<String>) -> Result<Vec<f32>> {
    let graph = planner.graph()?;
    match (planner.input("mass"), column) {
        (Some(_), Some(_)) => Err(Error::invalid("mass_column", "the job has the input `mass` too; give only one")),
        (None, Some(name)) => numbers_in(graph, "mass_column", &name, MASSES),
        (input, None) => {
            if let Some(input) = input {
                input.require_vector("mass", graph.node_count())?;
                // The device checks them too, but cannot name the node.
                let check = |shares: &Array| within(graph, "mass", SHARES, |node| Some(shares.values()[node]));
                input.host().map(check).transpose()?;
            }
            // The input shares out the same total anew: see `LayoutBuffers::share_mass`.
            by_degree(planner, |degree| degree + 1.0)
        }
    }
}

pub(super) fn numbers_in(graph: &Graph, option: &str, name: &str, range: RangeInclusive<f32>) -> Result<Vec<f32>> {
    let column = graph.column(name).ok_or_else(|| {
        let names: Vec<_> = graph.columns().map(|(name, _)| name).collect();
        Error::invalid(option, format!("the graph has no node column \"{name}\"; it has {names:?}"))
    })?;
    if !column.is_numeric() {
        return Err(Error::invalid(option, format!("the column \"{name}\" holds text, and must hold numbers")));
    }
    within(graph, option, range, |node| column.number(node).map(|value| value as f32))
}

fn within(
    graph: &Graph,
    option: &str,
    range: RangeInclusive<f32>,
    value_of: impl Fn(usize) -> Option<f32>,
) -> Result<Vec<f32>> {
    let checked = |node: usize| match value_of(node) {
        Some(value) if range.contains(&value) => Ok(value),
        value => {
            let (id, value) = (graph.id(node as u32), value.map_or("no value".into(), |value| format!("{value:?}")));
            Err(Error::invalid(
                option,
                format!("node {id} has {value}; all must be from {:?} to {:?}", range.start(), range.end()),
            ))
        }
    };
    (0..graph.node_count()).map(checked).collect()
}
