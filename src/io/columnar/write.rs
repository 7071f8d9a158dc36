//! Writing a table of nodes or of edges as Parquet or Arrow.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::{ArrowError, DataType};
use rayon::prelude::*;

use super::arrays::record_batch;
use super::schema::DIRECTED;
use crate::io::{Domain, Export, Format};
use crate::{Column, Graph, Table};

/// The rows of a batch or a row group, by which a reader can share out the work.
const BATCH_ROWS: usize = 1 << 20;

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, is_edges, legal) = (export.graph, export.domain == Domain::Edges, |name: &str| name.trim().to_owned());
    if graph.index_of("").is_some() {
        export.note("the empty id is written as a missing one; .csv keeps it");
    }
    let ids = id_column(graph);
    let id_type = ids.file_type();
    let (own, others) = if is_edges {
        export.note_dropped_nodes();
        export.reserve_in_edge_table(None, legal);
        let end = |end: usize| ids.select(&graph.edges().par_iter().map(|ends| ends[end]).collect::<Vec<_>>());
        let (sources, targets) = rayon::join(|| end(0), || end(1));
        let weights = weight_column(graph).map(|weights| (export.weight_name(), weights));
        ([("source", sources), ("target", targets)].into_iter().chain(weights).collect(), &export.edge_columns)
    } else {
        export.reserve(Domain::Nodes, &["id"], legal);
        (vec![("id", ids)], &export.node_columns)
    };
    let typed = |column: &Column| match column.file_type().as_deref() {
        Some(Column::IDS) => column.clone().with_file_type(id_type.clone()),
        _ => column.clone(),
    };
    let others = others.iter().map(|(name, column)| (name.as_str(), typed(column)));
    let table = Table::new(own.into_iter().chain(others)).map_err(io::Error::other)?;
    write_batches(out, &table, export.format, is_edges.then(|| graph.is_directed()))
}

/// The ids in the type that they came in. Others are integers if every one is spelled as such.
fn id_column(graph: &Graph) -> Column {
    let stated = graph.id_type.as_ref().and_then(|name| name.parse::<DataType>().ok());
    let stated = stated.map(|stated| if let DataType::Dictionary(_, values) = stated { *values } else { stated });
    let integer = |node: usize| {
        let id = graph.id(node as u32);
        id.parse::<i128>().ok().filter(|number| number.to_string() == id)
    };
    let is_text = stated.as_ref().is_some_and(DataType::is_string);
    let numbers: Option<Vec<i128>> =
        (0..graph.node_count()).into_par_iter().map(|node| integer(node).filter(|_| !is_text)).collect();
    let integers = numbers.and_then(|numbers| {
        let signed = numbers.iter().map(|&id| i64::try_from(id).ok()).collect::<Option<Vec<_>>>();
        let unsigned = || numbers.iter().map(|&id| u64::try_from(id).ok()).collect::<Option<Vec<_>>>();
        let (column, widest) = match signed {
            Some(ids) => (Column::from_integers(ids), DataType::Int64),
            None => (Column::from_unsigned(unsigned()?), DataType::UInt64),
        };
        // Both ends of the edges get one type, whichever ids each has.
        let fits = |stated: &DataType| {
            let bits = 8 * stated.primitive_width().unwrap_or(0) as u32;
            let range = if stated.is_signed_integer() { -(1 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
            numbers.iter().all(|id| range.contains(id))
        };
        let data_type = stated.filter(|stated| stated.is_integer() && fits(stated)).unwrap_or(widest);
        Some(column.written_as(&data_type.to_string()))
    });
    integers.unwrap_or_else(|| Column::from_text(graph.ids()))
}

fn weight_column(graph: &Graph) -> Option<Column> {
    let singles = graph.weights()?;
    let weights: Vec<f64> = (0..singles.len()).into_par_iter().map(|edge| graph.exact_weight(edge)).collect();
    let is_single = weights.par_iter().zip(singles).all(|(&exact, &single)| exact == f64::from(single));
    let widest = || if is_single { DataType::Float32 } else { DataType::Float64 }.to_string().into();
    Some(Column::from_floats(weights, false).with_file_type(Some(graph.weight_type.clone().unwrap_or_else(widest))))
}

fn write_batches(out: &mut dyn Write, table: &Table, format: Format, is_directed: Option<bool>) -> io::Result<()> {
    let whole = record_batch(table).map_err(arrow_failure)?;
    let mut schema = whole.schema().as_ref().clone();
    schema.metadata.extend(is_directed.map(|is_directed| (DIRECTED, is_directed.to_string())));
    let whole = whole.with_schema(Arc::new(schema)).map_err(arrow_failure)?;
    let slice = |start: usize| whole.slice(start, BATCH_ROWS.min(whole.num_rows() - start));
    let batches: Vec<RecordBatch> = (0..whole.num_rows()).step_by(BATCH_ROWS).map(slice).collect();
    match format {
        #[cfg(feature = "parquet")]
        Format::Parquet => return super::parquet::write(out, whole.schema(), &batches),
        Format::ArrowStream => StreamWriter::try_new(out, whole.schema_ref()).and_then(|mut writer| {
            batches.iter().try_for_each(|batch| writer.write(batch)).and_then(|()| writer.finish())
        }),
        _ => FileWriter::try_new(out, whole.schema_ref()).and_then(|mut writer| {
            batches.iter().try_for_each(|batch| writer.write(batch)).and_then(|()| writer.finish())
        }),
    }
    .map_err(arrow_failure)
}

fn arrow_failure(error: ArrowError) -> io::Error {
    if let ArrowError::IoError(_, error) = error { error } else { io::Error::other(error) }
}
