//! Tables to and from Arrow's record batches.

use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};

use super::arrays::record_batch;
use super::frame::Frame;
use super::part::{Part, Piece, descend};
use super::schema::leaves;
use crate::io::expansion::{ExpansionLimit, decode};
use crate::io::table::ColumnSource;
use crate::io::table::by_rows::read_columns;
use crate::message::Message;
use crate::{Error, Result, Table};

const NAME: &str = "the record batches";

impl Table {
    /// The rows of these batches, with a note for each column that is left out. Needs the feature `arrow`.
    ///
    /// Types are taken as in a Parquet file. Structs are flattened, pandas' index comes first, and lists of numbers
    /// and maps are left out.
    pub fn from_arrow(schema: SchemaRef, batches: Vec<RecordBatch>) -> Result<(Self, Vec<Message>)> {
        let (frame, mut notes) = (frame_of(schema, batches)?, Vec::new());
        Ok((Self::new(read_columns(&frame, Vec::from_iter(0..frame.names().len()), &mut notes)?.columns)?, notes))
    }

    /// The table as one batch. A column that came from Arrow has the type that it had. Needs the feature `arrow`.
    pub fn to_arrow(&self) -> Result<RecordBatch> {
        record_batch(self).map_err(|error| Error::invalid("table", error.to_string()))
    }
}

pub(in crate::io) fn frame_of(schema: SchemaRef, batches: Vec<RecordBatch>) -> Result<Frame> {
    let types = |schema: &Schema| Vec::from_iter(schema.fields().iter().map(|field| field.data_type().clone()));
    if let Some(index) = batches.iter().position(|batch| types(batch.schema_ref()) != types(&schema)) {
        return Err(Error::invalid("batches", format!("batch {index} does not have the types of the schema")));
    }
    let leaves = leaves(&schema);
    let part: Box<dyn Part> = Box::new(Batches { schema, batches });
    Frame::new(vec![(part, leaves)], ExpansionLimit::new(Path::new(NAME), usize::MAX))
}

struct Batches {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Part for Batches {
    fn path(&self) -> &Path {
        Path::new(NAME)
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn row_count(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn pieces<'a>(&'a self, path: &'a [usize], _: usize, _: &'a ExpansionLimit) -> Result<Vec<Piece<'a>>> {
        const PIECE_ROWS: usize = 1 << 18;
        let mut pieces = Vec::new();
        for batch in &self.batches {
            let array = decode(self.path(), || descend(batch.column(path[0]).clone(), path[1..].iter().copied()))?;
            for start in (0..array.len()).step_by(PIECE_ROWS) {
                let slice = array.slice(start, PIECE_ROWS.min(array.len() - start));
                pieces.push(Piece::new(self.path(), slice.len(), move |visit| visit(slice.clone()).map(drop)));
            }
        }
        Ok(pieces)
    }
}
