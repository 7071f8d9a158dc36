//! Writing Parquet, with the columns of several row groups encoded side by side.

use std::io::{self, Write};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use rayon::prelude::*;

/// Writes each batch as a row group.
pub(in crate::io::columnar) fn write(
    out: &mut dyn Write,
    schema: SchemaRef,
    batches: &[RecordBatch],
) -> io::Result<()> {
    let notes = schema.metadata.iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone())).collect();
    // Snappy is the codec that every reader has.
    let properties =
        WriterProperties::builder().set_compression(Compression::SNAPPY).set_key_value_metadata(Some(notes));
    // The writer only takes an output that it could send to another thread.
    let writer = ArrowWriter::try_new(Vec::new(), schema, Some(properties.build()))?;
    let (mut file, factory) = writer.into_serialized_writer()?;
    let groups: Vec<_> = batches.iter().enumerate().collect();
    for groups in groups.chunks(rayon::current_num_threads()) {
        for chunks in groups.par_iter().map(|&(index, batch)| encode(&factory, index, batch)).collect::<Vec<_>>() {
            let mut group = file.next_row_group()?;
            chunks?.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
            group.close()?;
            out.write_all(&std::mem::take(file.inner_mut()))?;
        }
    }
    out.write_all(&file.into_inner()?)
}

fn encode(factory: &ArrowRowGroupWriterFactory, index: usize, batch: &RecordBatch) -> Result<Vec<ArrowColumnChunk>> {
    let writers = factory.create_column_writers(index)?.into_par_iter().enumerate();
    let chunks = writers.map(|(column, mut writer)| {
        let leaves = compute_leaves(batch.schema_ref().field(column), batch.column(column))?;
        leaves.iter().try_for_each(|leaf| writer.write(leaf))?;
        writer.close()
    });
    chunks.collect()
}
