//! A Parquet file's footer, and the decoding of runs of its pages.

use std::path::Path;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, Schema};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema};
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type};
use rayon::prelude::*;

use super::page_checks::{has_sound_deltas, overflows};
use super::pages::{self, Run};
use super::thrift;
use crate::Result;
use crate::io::columnar::part::{Part, Piece, Visit, descend};
use crate::io::columnar::schema::{Kind, item_of};
use crate::io::expansion::{ExpansionLimit, damaged, decode};
use crate::io::input::{Data, zeroed};
use crate::io::source::MAX_DEPTH;

/// The values that are decoded at a time, which stay in the cache until they are copied.
const BATCH_VALUES: usize = 1 << 14;

pub(in crate::io::columnar) struct ParquetFile {
    data: Data,
    metadata: ParquetMetaData,
    schema: Schema,
    /// For each field of the schema, the index of its first column chunk in a row group.
    first_leaves: Vec<usize>,
}

impl ParquetFile {
    pub(in crate::io::columnar) fn open(data: Data) -> Result<Self> {
        let (path, end) = (&data.path, data.len.saturating_sub(8));
        let tail = data.range(end..data.len)?;
        let length = tail.strip_suffix(b"PAR1").and_then(|length| Some(u32::from_le_bytes(length.try_into().ok()?)));
        let start = length.and_then(|length| end.checked_sub(length as usize));
        let footer = data.range(start.ok_or_else(|| damaged(path, "it does not end with Parquet's footer"))?..end)?;
        if !has_sound_schema(&footer) {
            return Err(damaged(path, format!("its footer cannot be parsed, or nests deeper than {MAX_DEPTH} levels")));
        }
        let metadata = decode(path, || ParquetMetaDataReader::decode_metadata(&footer))?;
        let (columns, notes) = (metadata.file_metadata().schema_descr(), metadata.file_metadata().key_value_metadata());
        let schema = decode(path, || parquet_to_arrow_schema(columns, notes))?;
        let mut first_leaves = vec![0];
        for field in schema.fields() {
            first_leaves.push(first_leaves[first_leaves.len() - 1] + leaf_count(field));
        }
        let is_whole = |group: &RowGroupMetaData| group.num_rows() >= 0 && group.num_columns() == columns.num_columns();
        if first_leaves.pop() != Some(columns.num_columns())
            || first_leaves.len() != columns.root_schema().get_fields().len()
            || !metadata.row_groups().iter().all(is_whole)
        {
            return Err(damaged(path, "its row groups do not fit its schema"));
        }
        Ok(Self { data, metadata, schema, first_leaves })
    }

    /// The dictionary and the pages of a run, as if they were a chunk of their own.
    fn read_run(&self, chunk: &ColumnChunkMetaData, run: &Run) -> Result<CheckedPages> {
        let (data, headers) = (&self.data, || run.dictionary.iter().chain(&run.pages));
        let mut bytes: Vec<u8> = zeroed(headers().map(|page| page.place.len()).sum(), &data.path)?;
        let (mut reader, mut rest) = (data.reader()?, &mut bytes[..]);
        for page in headers() {
            let own = rest.split_off_mut(..page.place.len()).unwrap_or_default();
            data.read_with(&mut reader, page.place.start, own)?;
            if overflows(page, own, chunk.compression()) {
                return Err(damaged(&data.path, "a page is larger than it says"));
            }
        }
        let first_page = run.dictionary.as_ref().map(|page| page.place.len() as i64);
        decode(&data.path, || {
            let own = ColumnChunkMetaData::builder(chunk.column_descr_ptr())
                .set_compression(chunk.compression())
                .set_dictionary_page_offset(first_page.map(|_| 0))
                .set_data_page_offset(first_page.unwrap_or(0))
                .set_total_compressed_size(bytes.len() as i64)
                .build()?;
            let pages = SerializedPageReader::new(Arc::new(Bytes::from(bytes)), &own, run.rows, None);
            pages.map(|pages| CheckedPages(pages, chunk.column_descr_ptr()))
        })
    }

    /// Decodes a run of the column at `path`, which is leaf `leaf` of its field, `batch_rows` at a time.
    fn decode_run(
        &self,
        pages: CheckedPages,
        path: &[usize],
        leaf: usize,
        batch_rows: usize,
        visit: Visit,
    ) -> Result<()> {
        // A schema of the one field, as the work of finding it would otherwise grow with the square of a table's width.
        let root = self.metadata.file_metadata().schema().get_fields()[path[0]].clone();
        let hint = Fields::from(vec![without_copies(self.schema.field(path[0]))]);
        let mut reader = decode(self.path(), || {
            let columns =
                SchemaDescriptor::new(Arc::new(Type::group_type_builder("").with_fields(vec![root]).build()?));
            let levels =
                parquet_to_arrow_field_levels(&columns, ProjectionMask::leaves(&columns, [leaf]), Some(&hint))?;
            let source = OneRun { pages: Some(pages).into(), metadata: &self.metadata };
            ParquetRecordBatchReader::try_new_with_row_groups(&levels, &source, batch_rows, None)
        })?;
        let mut next =
            || reader.next().map(|batch| descend(batch?.column(0).clone(), vec![0; path.len() - 1])).transpose();
        while let Some(array) = decode(self.path(), &mut next)? {
            if !visit(array)? {
                break;
            }
        }
        Ok(())
    }
}

impl Part for ParquetFile {
    fn path(&self) -> &Path {
        &self.data.path
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn row_count(&self) -> usize {
        self.metadata.row_groups().iter().fold(0, |rows: usize, group| rows.saturating_add(group.num_rows() as usize))
    }

    fn pieces<'a>(&'a self, path: &'a [usize], wanted: usize, limit: &'a ExpansionLimit) -> Result<Vec<Piece<'a>>> {
        let (mut field, mut leaf) = (self.schema.field(path[0]), 0);
        for &index in &path[1..] {
            if let DataType::Struct(fields) = field.data_type() {
                (leaf, field) =
                    (leaf + fields[..index].iter().map(|field| leaf_count(field)).sum::<usize>(), &fields[index]);
            }
        }
        let (mut left, is_vectors) = (wanted, Kind::of(field.data_type()) == Kind::Vectors);
        let share = |group: &'a RowGroupMetaData| {
            let count = left.min(group.num_rows() as usize);
            left -= count;
            (count > 0).then_some((group, count))
        };
        let groups: Vec<_> = self.metadata.row_groups().iter().filter_map(share).collect();
        let of_group = |(group, wanted): (&'a RowGroupMetaData, usize)| {
            let (chunk, rows) = (group.column(self.first_leaves[path[0]] + leaf), group.num_rows() as usize);
            let values = usize::try_from(chunk.num_values()).unwrap_or(0);
            let width = match chunk.column_descr().max_rep_level() {
                0 => Some(1),
                _ => (is_vectors && values > 0 && values % rows == 0).then(|| values / rows),
            };
            let piece = |run: Run| {
                let longest =
                    run.pages.iter().filter(|page| page.shares_prefixes()).map(|page| page.decompressed).max();
                let most = longest.map_or(BATCH_VALUES, |bytes| BATCH_VALUES.min((64 << 20) / bytes.max(1)));
                let batch_rows = (most / (values / rows).max(1)).clamp(1, wanted);
                Piece::new(self.path(), run.rows, move |visit| {
                    self.decode_run(self.read_run(chunk, &run)?, path, leaf, batch_rows, visit)
                })
            };
            Ok(pages::runs(&self.data, chunk, [rows, wanted], width, limit)?.into_iter().map(piece).collect())
        };
        Ok(groups.into_par_iter().map(of_group).collect::<Result<Vec<Vec<Piece>>>>()?.into_iter().flatten().collect())
    }
}

/// Whether the schema, which the footer has as a list, is a tree that can be built by recursion.
fn has_sound_schema(footer: &[u8]) -> bool {
    // For each group that is open, the children that are still to come.
    let (mut open, mut is_sound) = (Vec::<i64>::new(), true);
    let visit = |path: &[i64], value: i64| match path {
        // Each element has a name, and a group then has its number of children.
        [2, 4] => {
            while open.pop_if(|left| *left == 0).is_some() {}
            open.last_mut().into_iter().for_each(|left| *left -= 1);
        }
        [2, 5] if value != 0 => {
            open.push(value.max(0));
            is_sound &= open.len() <= MAX_DEPTH && (0..footer.len() as i64).contains(&value);
        }
        _ => {}
    };
    thrift::read_struct(&mut &*footer, visit).is_ok() && is_sound
}

fn leaf_count(field: &Field) -> usize {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().map(|field| leaf_count(field)).sum(),
        DataType::Map(entries, _) => leaf_count(entries),
        other => item_of(other).map_or(1, leaf_count),
    }
}

/// The field in types whose arrays point into a dictionary of strings, where others would copy from it for each row.
/// Its lists may be of any length, so that the row of a wrong one can be named.
fn without_copies(field: &Field) -> Field {
    use DataType::*;
    let plain = if let Dictionary(_, values) = field.data_type() { values } else { field.data_type() };
    field.clone().with_data_type(match plain {
        Utf8 | LargeUtf8 => Utf8View,
        Binary | LargeBinary => BinaryView,
        Struct(fields) => Struct(fields.iter().map(|field| without_copies(field)).collect()),
        other => item_of(other).map_or_else(|| other.clone(), |item| LargeList(Arc::new(without_copies(item)))),
    })
}

/// Pages that are looked over between their decompression and their decoding.
struct CheckedPages(SerializedPageReader<Bytes>, ColumnDescPtr);

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        match self.0.get_next_page()? {
            Some(page) if !has_sound_deltas(&page, &self.1) => {
                Err(ParquetError::General("a page has too many lengths".into()))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// A run of pages in the place of the row groups that the decoder expects.
struct OneRun<'a> {
    pages: std::cell::Cell<Option<CheckedPages>>,
    metadata: &'a ParquetMetaData,
}

struct OneChunk(Option<CheckedPages>);

impl Iterator for OneChunk {
    type Item = ParquetResult<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(|pages| Ok(Box::new(pages) as _))
    }
}

impl PageIterator for OneChunk {}

impl RowGroups for OneRun<'_> {
    fn num_rows(&self) -> usize {
        0
    }

    fn column_chunks(&self, _: usize) -> ParquetResult<Box<dyn PageIterator>> {
        Ok(Box::new(OneChunk(self.pages.take())))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::empty())
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.metadata
    }
}
