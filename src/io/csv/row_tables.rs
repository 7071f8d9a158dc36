//! Text whose rows are known by their order: vectors, and the labels that go with them.

use std::hash::Hash;

use hashbrown::HashMap;

use super::header::{CONVINCING_ROWS, NodeHeader, style};
use super::text_table::{HeaderRule, TextTable};
use crate::io::attributes::AttributeBuilder;
use crate::io::sparse_cells::PartCells;
use crate::io::table::by_rows::{RowTable, default_name, is_numbered};
use crate::io::table::cells::{are_counting, is_missing, is_number};
use crate::io::table::names::{is_annotation, is_filler, is_noun};
use crate::io::table::{PartReader, Row, key};
use crate::io::{Origin, ReadOptions, Source, counted, excerpt};
use crate::message::Message;
use crate::{Column, Graph, Result};

/// Whether the first row has a word above a column of numbers or of lists.
fn heads_numbers(table: &TextTable) -> bool {
    let Some((first, below)) = table.sample.split_first() else { return false };
    let is_value = |cell: &str| is_number(cell) || cell.starts_with('[');
    let heads = |column: usize| {
        let mut cells = below.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell)).peekable();
        let name = first.cell(column);
        !is_value(name) && !is_missing(name) && cells.peek().is_some() && cells.all(is_value)
    };
    (0..first.cells.len()).any(heads)
}

/// Whether the row is pandas' `0,1,2`, perhaps among other names.
fn has_default_names(row: &Row) -> bool {
    let numbers = || row.cells.iter().map(AsRef::as_ref).filter(|cell| is_number(cell));
    numbers().next() == Some("0") && are_counting(numbers())
}

struct VectorHeader<'a>(&'a ReadOptions);

impl HeaderRule for VectorHeader<'_> {
    const MIN_WIDTH: usize = 1;

    fn is_named(&self, row: &Row, _: &[Row]) -> bool {
        let is_asked = |cell: &str| !is_number(cell) && self.0.vector_columns.iter().any(|name| name == cell);
        // Word vectors have a row for the word `id`.
        (has_default_names(row) || !row.cells.iter().any(|cell| is_number(cell)))
            && row.cells.iter().any(|cell| key::is_id_name(cell) || is_asked(cell))
    }
}

/// A table that has a vector in each row.
pub(in crate::io) fn vector_table<'a>(source: &'a Source<'a>, options: &ReadOptions) -> Result<TextTable<'a>> {
    let mut table = TextTable::find(source, &VectorHeader(options), options.header, options.delimiter)?;
    let (Some(first), None, None) = (table.sample.first(), &table.header, options.header) else { return Ok(table) };
    // word2vec starts with the number of words and of dimensions.
    let width = table.sample.get(1).map_or(0, |row| row.cells.len());
    if first.cells.len() == 2 && width > 2 && is_number(first.cell(0)) && first.cell(1) == (width - 1).to_string() {
        table.skip_row();
    } else if heads_numbers(&table) {
        table.take_header();
    } else if has_default_names(first) && first.cells.len() > 1 {
        let is_whole = |row: &Row| row.cells.iter().all(|cell| !cell.contains(['.', ',']));
        if first.cells.len() > 3 || first.cell(0).is_empty() || !table.sample.iter().all(is_whole) {
            table.take_header();
        }
    }
    Ok(table)
}

/// The columns of a table about the nodes of `graph`, which may have no ids.
pub(in crate::io) fn row_table(
    source: &Source,
    graph: &Graph,
    options: &ReadOptions,
    notes: &mut Vec<Message>,
) -> Result<RowTable> {
    let mut table = TextTable::find(source, &NodeHeader(graph), None, None)?;
    table.keeps_gaps = true;
    let mut in_doubt = None;
    if let (None, Some((first, below))) = (&table.header, table.sample.split_first()) {
        let is_below = |column: usize| below.iter().any(|row| row.cell(column) == first.cell(column));
        let recurs = (0..first.cells.len()).any(|column| !first.cell(column).is_empty() && is_below(column));
        let is_named = first.cells.iter().any(|cell| is_annotation(cell) || is_filler(cell)) || heads_numbers(&table);
        let could_be = has_default_names(first) || !(recurs || first.cells.iter().any(|cell| is_number(cell)));
        let heads_index =
            first.cell(0).is_empty() && !below.is_empty() && below.iter().all(|row| row.cell(0).parse::<u64>().is_ok());
        let heads_classes = !first.cells.iter().any(|cell| is_number(cell))
            && (0..first.cells.len()).any(|column| all_recur(below, column));
        if heads_index
            || ((is_named || heads_classes) && !recurs)
            || (could_be && row_count(&table)? == graph.node_count() + 1)
        {
            table.take_header();
        } else if could_be && !recurs {
            in_doubt = Some((first.place, excerpt(first.text.trim())));
        }
    }
    let (file, nodes) = (source.path.display(), graph.node_count());
    let labels = match label_lines(source, &table, nodes)? {
        Some(labels) => {
            notes.push(format!("{file}: each line is read as one label").into());
            labels
        }
        None => read_attributes(&table, &Vec::from_iter(0..table.width()), options, notes, &(), Ok)?,
    };
    let Some((place, row)) = in_doubt else { return Ok(labels) };
    // Without ids, a header that is read as data would move each label to the next node.
    let cells = || table.sample.iter().flat_map(|row| &row.cells);
    let has_ids = || !is_numbered(graph) && cells().any(|cell| graph.index_of(cell).is_some());
    if labels.rows == nodes && labels.columns.iter().any(|(_, column)| starts_with_name(column)) && !has_ids() {
        let (rows, nodes) = (counted(nodes - 1, "row"), counted(nodes, "node"));
        let reason = format!("{row} looks like a header, above {rows} for {nodes}; if it is none, add one");
        return Err(source.error_at(place, reason));
    }
    notes.push(format!("{file}: the first row, {row}, is read as data and not as a header").into());
    Ok(labels)
}

/// Whether the first cell is the only one of its value, while the others mostly repeat or are written in another way.
fn starts_with_name(column: &Column) -> bool {
    let below = || column.cells().skip(1).filter(|cell| !cell.is_empty());
    let Some(first) = column.text(0).filter(|first| below().all(|cell| cell != *first)) else { return false };
    let (count, own_style) = (below().count(), style(&first));
    is_noun(&first)
        || (count >= CONVINCING_ROWS && below().all(|cell| style(&cell) != own_style))
        || 2 * lone_count(below()) < count
}

/// Whether the column has cells, and each of them more than once.
fn all_recur(rows: &[Row], column: usize) -> bool {
    let mut cells = rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && lone_count(cells) == 0
}

/// How many of the cells equal no other.
fn lone_count<T: Eq + Hash>(cells: impl Iterator<Item = T>) -> usize {
    let mut counts: HashMap<T, usize> = HashMap::new();
    cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
    counts.values().filter(|&&count| count == 1).count()
}

/// Each line as a label, even if it is blank or starts as a comment, where the lines fit the nodes and the rows do not.
fn label_lines(source: &Source, table: &TextTable, nodes: usize) -> Result<Option<RowTable>> {
    let mut lines = source.text().lines().map(str::trim).peekable();
    let is_name = |line: &&str| table.header.is_some() || (!line.contains(' ') && is_annotation(line));
    let header = lines.next_if(is_name);
    let is_table = table.header.as_ref().is_some_and(|row| row.cells.len() > 1 || Some(row.text.trim()) != header)
        || header.is_some_and(key::is_id_name)
        || source.text().starts_with("# ")
        || source.is_sheet();
    if is_table || lines.clone().count() != nodes || row_count(table).is_ok_and(|rows| rows == nodes) {
        return Ok(None);
    }
    let mut attributes = AttributeBuilder::new(source);
    let name = header.map(|name| name.trim_matches('"')).filter(|&name| name != "0");
    let field = attributes.add(&name.map_or_else(|| default_name(0, 1), str::to_owned));
    for (row, line) in (0..).zip(lines) {
        let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let label = quoted.map_or_else(|| line.to_owned(), |inner| inner.replace("\"\"", "\""));
        attributes.set(field, row, &label, source.offset_of(line))?;
    }
    Ok(Some(RowTable { columns: attributes.into_columns(nodes)?, rows: nodes }))
}

fn row_count(table: &TextTable) -> Result<usize> {
    let mut rows = 0;
    table.for_each_row(|_| {
        rows += 1;
        Ok(())
    })?;
    Ok(rows)
}

/// Reads some columns as text, beside what another reader makes of the rows.
struct WithCells<'r, R> {
    source: &'r Source<'r>,
    columns: &'r [usize],
    width: usize,
    other: &'r R,
}

impl<R: PartReader> PartReader for WithCells<'_, R> {
    /// With the number of rows.
    type Part = (u32, PartCells, R::Part);

    fn empty_part(&self) -> Self::Part {
        (0, PartCells::default(), self.other.empty_part())
    }

    fn read_row(&self, (rows, cells, other): &mut Self::Part, row: &Row) -> Result<()> {
        if row.cells.len() > self.width {
            let reason =
                format!("the row has {}, and those at the top {}", counted(row.cells.len(), "cell"), self.width);
            return Err(self.source.error_at(row.place, reason));
        }
        let present = self.columns.iter().enumerate().take_while(|(_, column)| **column < row.cells.len());
        present.for_each(|(at, &column)| cells.push(at, *rows, row.cell(column), row.place));
        *rows += 1;
        self.other.read_row(other, row)
    }
}

/// Makes nothing of the rows.
impl PartReader for () {
    type Part = ();

    fn empty_part(&self) {}

    fn read_row(&self, (): &mut (), _: &Row) -> Result<()> {
        Ok(())
    }
}

/// Reads these `columns`, which rise. `take` gets what `other` makes of the rows, in order.
pub(in crate::io) fn read_attributes<R: PartReader>(
    table: &TextTable,
    columns: &[usize],
    options: &ReadOptions,
    notes: &mut Vec<Message>,
    other: &R,
    mut take: impl FnMut(R::Part) -> Result<()>,
) -> Result<RowTable> {
    let (source, mut rows, width) = (table.source, 0, table.width());
    let (mut attributes, mut parts) =
        (AttributeBuilder::new(source), Vec::from_iter(columns.iter().map(|_| Vec::new())));
    let fields: Vec<usize> = columns.iter().map(|column| attributes.add(&column.to_string())).collect();
    notes.extend(table.for_each_part(&WithCells { source, columns, width, other }, |round| {
        round.into_iter().try_for_each(|(count, cells, other)| {
            cells.add_to(&mut parts, rows);
            rows += count;
            take(other)
        })
    })?);
    for (&field, parts) in fields.iter().zip(parts) {
        // A column with no cells is still one.
        if rows > 0 && parts.is_empty() {
            attributes.set(field, 0, "", 0)?;
        }
        attributes.set_parts(field, parts)?;
    }
    for (_, &field) in
        columns.iter().zip(&fields).filter(|it| options.decimal_comma || table.allows_decimal_commas(*it.0))
    {
        attributes.field(field).accept_decimal_commas(table.states_decimal_commas(options));
    }
    let name = |&column: &usize| match table.header.as_ref().map(|header| header.cell(column)) {
        Some("0") if width == 1 => default_name(column, width),
        Some(name) => name.to_owned(),
        None => default_name(column, columns.len()),
    };
    let cells = attributes.into_columns(rows as usize)?.into_iter().map(|(_, cells): (String, Column)| cells);
    Ok(RowTable { columns: columns.iter().map(name).zip(cells).collect(), rows: rows as usize })
}
