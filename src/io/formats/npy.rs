//! Graphs in NumPy's `.npy`, as an adjacency matrix or an array of edges.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::graph::{Csr, Ids, View, spell};
use crate::io::npy_array::{Array, write_header, write_values};
use crate::io::source::{Origin, TypedSource};
use crate::io::table;
use crate::io::{Domain, Export, GraphBuilder};
use crate::message::{message, option};
use crate::{Column, Error, Result, Table};

/// The most nodes written as a dense matrix, which then takes 4 GiB.
const MAX_DENSE_NODES: u64 = 1 << 15;

/// A square array is an adjacency matrix. Any other lists edges: as rows of two or three, or as columns of two.
pub(in crate::io) fn read(builder: &mut GraphBuilder<TypedSource>, array: &Array) -> Result<()> {
    let (source, header) = (builder.source, &array.header);
    header.check_matrix(source.budget().path)?;
    let (edges, transposed) = match &header.shape[..] {
        [rows, columns] if rows == columns => {
            read_adjacency(builder, array);
            return Ok(());
        }
        &[2, columns] => (columns, true),
        &[rows, 2 | 3] => (rows, false),
        shape => {
            let reason = format!("the shape {shape:?} is neither a square matrix nor a list of edges");
            return Err(
                source.fault(message!("{reason}; if its rows are vectors, pass {}", option("neighbors").is(15)))
            );
        }
    };
    let ids = |end: usize| {
        let id = |edge: usize| if transposed { array.id(&[end, edge]) } else { array.id(&[edge, end]) };
        let mut ids = vec![0; edges];
        let are_ids = ids.par_iter_mut().enumerate().try_for_each(|(edge, slot)| id(edge).map(|id| *slot = id));
        let reason = "the array is not square, and its edges do not have whole numbers from 0 as their ends";
        are_ids.map(|()| Column::from_unsigned(ids)).ok_or_else(|| source.fault(reason))
    };
    let weights = || (0..edges).into_par_iter().map(|edge| array.number(&[edge, 2])).collect();
    let has_weights = !transposed && header.shape[1] == 3;
    // A table's column of nothing but gaps is left out, but an array's third one is still the weights.
    if has_weights && (0..edges).all(|edge| array.number(&[edge, 2]).is_nan()) {
        builder.weights = vec![f64::NAN; edges];
    }
    let weights = has_weights.then(|| ("weight", Column::from_floats(weights(), header.is_single())));
    let columns = Table::new([("source", ids(0)?), ("target", ids(1)?)].into_iter().chain(weights))?;
    table::read_typed_edges(builder, &columns)
}

fn read_adjacency(builder: &mut GraphBuilder<TypedSource>, array: &Array) {
    let nodes = array.header.shape[0];
    builder.numbered = Some((Ids::Counted { first: 0 }, nodes));
    for (row, column) in (0..nodes).flat_map(|row| (0..nodes).map(move |column| (row, column))) {
        let (ends, weight) = ([row as u32, column as u32], array.decimal(&[row, column]));
        if weight != 0.0 {
            builder.add_edge(ends);
            builder.weights.push(weight);
        }
    }
    builder.drop_unit_weights();
}

pub(in crate::io) fn check(export: &Export) -> Result<()> {
    let nodes = export.graph.node_count() as u64;
    match (export.domain, export.node_columns[..export.computed].iter().find(|(_, column)| !column.is_numeric())) {
        (Domain::Edges, _) if nodes > MAX_DENSE_NODES => {
            Err(Error::too_large("a dense adjacency matrix, in nodes,", nodes, MAX_DENSE_NODES))
        }
        (_, Some((name, _))) => {
            Err(Error::invalid("output", format!(".npy holds only numbers, and the column {name:?} is text")))
        }
        _ => Ok(()),
    }
}

/// Tells the user what a dense matrix cannot say about the edges.
fn note_losses(export: &mut Export) {
    let graph = export.graph;
    let has_weight = |is: &dyn Fn(usize) -> bool| graph.weights().is_some() && (0..graph.edge_count()).any(is);
    let is_rounded = |edge: usize| spell(graph.weight(edge).into(), true).parse() != Ok(graph.exact_weight(edge));
    if !graph.is_directed() {
        let advice = option("directed").is(false);
        export.note(message!("a matrix does not say that the graph is undirected; read it with {}", advice));
    }
    if graph.lengths().is_some() && has_weight(&|edge| graph.weight(edge) != 1.0) {
        let advice = option("weights_are").set_to("Lengths");
        export.note(message!("a matrix does not say that the weights are lengths; read it with {}", advice));
    }
    if graph.duplicate_edge_count() > 0 {
        export.note("a matrix has one cell for parallel edges: their sum, or the shortest length");
    }
    if has_weight(&|edge| graph.weight(edge) == 0.0) {
        export.note("in a matrix, an edge of weight 0 is no edge");
    }
    if has_weight(&|edge| f64::from(graph.weight(edge)) != graph.exact_weight(edge) && is_rounded(edge)) {
        export.note("the matrix has single precision, so weights are rounded");
    }
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, nodes) = (export.graph, export.graph.node_count());
    let computed: Vec<_> = export.node_columns.drain(..export.computed).collect();
    export.note_numbering(0);
    if export.domain == Domain::Nodes {
        write_header(out, "<f8", &[nodes, computed.len()][..if computed.len() == 1 { 1 } else { 2 }])?;
        let mut cells = (0..nodes).flat_map(|node| computed.iter().map(move |(_, column)| column.number(node)));
        return cells.try_for_each(|cell| out.write_all(&cell.unwrap_or(f64::NAN).to_le_bytes()));
    }
    note_losses(export);
    let rows = Csr::build(graph, View::Forward).map_err(io::Error::other)?;
    write_header(out, "<f4", &[nodes, nodes])?;
    rows.offsets.windows(2).try_for_each(|bounds| {
        let mut dense = vec![0.0f32; nodes];
        for arc in bounds[0] as usize..bounds[1] as usize {
            let (cell, weight) =
                (&mut dense[rows.neighbors[arc] as usize], rows.weights.as_ref().map_or(1.0, |all| all[arc]));
            *cell = if graph.lengths().is_some() && *cell != 0.0 { weight.min(*cell) } else { *cell + weight };
        }
        write_values(out, &dense, f32::to_le_bytes)
    })
}
