//! Reading a table whose columns keep their types, and are read when they turn out to be needed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::{Deref, DerefMut, Range};

use rayon::prelude::*;

use super::roles::{Roles, position_of};
use super::{
    ColumnKind, ColumnSource, PARTS_PER_ROUND, PartReader, Preview, Row, SAMPLE_ROWS, TableReader, edges, take_round,
};
use crate::graph::FileType;
use crate::io::needed::needed_in;
use crate::io::numbering::{self, IntegerId};
use crate::io::words::{LENGTH_COLUMNS, WEIGHT_COLUMNS, names_direction, names_weights, normalize};
use crate::io::{Domain, GraphBuilder, Origin};
use crate::memory::zeros;
use crate::message::{Message, message};
use crate::{Column, Result};

pub(crate) struct TypedTable<'a> {
    preview: Preview<'a>,
    source: &'a dyn ColumnSource,
    columns: Vec<OnceCell<Column>>,
    file_types: Vec<Option<FileType>>,
    /// For each column, whether it is of use as an attribute.
    is_needed: Vec<bool>,
}

/// Reads typed columns as a table of edges.
pub(crate) fn read_typed_edges(builder: &mut GraphBuilder<impl Origin>, source: &dyn ColumnSource) -> Result<()> {
    let options = builder.options;
    let may_have_role = |name: &str| {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        names_weights(name) || names_direction(name) || WEIGHT_COLUMNS.iter().chain(&LENGTH_COLUMNS).any(is_named)
    };
    let needed = needed_in(source, Domain::Edges, options)?.into_iter().zip(source.names());
    let mut table = TypedTable::unsampled(source, needed.map(|(is, name)| is || may_have_role(name)).collect());
    // Where the names settle the ends, no rule looks at the cells of other columns but the first two.
    let ends = [(&options.source_column, "source"), (&options.target_column, "target")];
    let ends = ends.map(|(asked, usual)| match asked {
        Some(name) => position_of(&table.names(), name),
        None => source.names().iter().position(|name| normalize(name) == usual),
    });
    let is_settled = !ends.contains(&None) && options.source_column.is_some() == options.target_column.is_some();
    table
        .take_sample(|column, name| !is_settled || column < 2 || ends.contains(&Some(column)) || may_have_role(name))?;
    builder.directed = source.is_directed();
    edges::read_edges(builder, &mut table)?;
    let is_unread = |&column: &usize| source.kind(column) == ColumnKind::Numbers && !table.keeps(column);
    let unread = table.data_columns().filter(is_unread).map(|column| table.name(column));
    let is_end = |name: &String| builder.notes.end_columns.as_ref().is_some_and(|ends| ends.contains(name));
    builder.notes.unread_numbers = unread.filter(|name| !is_end(name)).collect();
    Ok(())
}

/// The note about a column that a graph has no place for.
pub(crate) fn left_out_note(name: &str, kind: ColumnKind) -> Option<Message> {
    kind.nested().map(|what| message!("the column {name:?} holds {what}, and is left out"))
}

impl<'a> TypedTable<'a> {
    /// `is_needed` says of each column whether it is kept as an attribute.
    pub(crate) fn new(source: &'a dyn ColumnSource, is_needed: Vec<bool>) -> Result<Self> {
        let mut table = Self::unsampled(source, is_needed);
        table.take_sample(|_, _| true).map(|()| table)
    }

    fn unsampled(source: &'a dyn ColumnSource, is_needed: Vec<bool>) -> Self {
        let names = source.names();
        let (columns, file_types) = (vec![OnceCell::new(); names.len()], vec![None; names.len()]);
        let header = Some(Row { cells: names.into_iter().map(Into::into).collect(), ..Row::default() });
        Self { preview: Preview { header, ..Preview::default() }, source, columns, file_types, is_needed }
    }

    fn take_sample(&mut self, is_sampled: impl Fn(usize, &str) -> bool) -> Result<()> {
        let is_plain = |column: usize| self.source.kind(column).nested().is_none();
        let sampled: Vec<usize> =
            (0..self.width()).filter(|&at| is_plain(at) && is_sampled(at, &self.name(at))).collect();
        let rows = self.source.row_count().min(SAMPLE_ROWS);
        let tops = self.source.read(&sampled, rows)?;
        let columns: Vec<_> = sampled.into_iter().zip(&tops).collect();
        columns.iter().for_each(|&(at, top)| self.file_types[at] = top.file_type());
        let owned = |row: Row| {
            let cells = row.cells.into_iter().map(|cell| cell.into_owned().into()).collect();
            Row { cells, place: row.place, ..Row::default() }
        };
        self.sample = (0..rows).map(|row| owned(row_of(&columns, row, Vec::new()))).collect();
        Ok(())
    }

    fn loaded(&self, columns: &[usize]) -> Result<Vec<(usize, &Column)>> {
        self.load(columns)?;
        Ok(columns.iter().filter_map(|&at| Some((at, self.typed_column(at)?))).collect())
    }

    fn notes(&self) -> Vec<Message> {
        let needed = (0..self.columns.len()).filter(|&column| self.is_needed[column]);
        needed.filter_map(|column| left_out_note(&self.name(column), self.source.kind(column))).collect()
    }

    /// Makes the edges in parallel if both ends are integers, and says whether they are.
    fn set_integer_edges(&self, builder: &mut GraphBuilder<impl Origin>, ends: [usize; 2]) -> Result<bool> {
        if let Some(pairs) = self.source.read_pairs(ends)? {
            numbering::set_edges(builder, pairs);
            return Ok(true);
        }
        self.load(&ends)?;
        let [Some(sources), Some(targets)] = ends.map(|end| self.typed_column(end)) else { return Ok(false) };
        if let Some(pairs) = plain_pairs::<u32>(sources, targets) {
            numbering::set_edges(builder, pairs);
        } else if let Some(pairs) = plain_pairs::<u64>(sources, targets) {
            numbering::set_edges(builder, pairs);
        } else if let (Some((sources, is_unsigned)), Some((targets, is_too))) =
            (sources.full_integers(), targets.full_integers())
            && is_unsigned == is_too
        {
            let pairs = sources.par_iter().zip(targets).map(|(from, to)| [from, to].map(|id| id.cast_unsigned()));
            let name = |bits: u64| if is_unsigned { bits.to_string() } else { bits.cast_signed().to_string() };
            numbering::set_named_edges(builder, pairs.collect(), name);
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// The cells of two columns, if each fits a `T` and has at most the 19 digits of a plain integer.
fn plain_pairs<T: IntegerId>(sources: &Column, targets: &Column) -> Option<Vec<[T; 2]>> {
    let id = |column: &Column, row: usize| {
        T::try_from(column.integer(row).filter(|id| (0..10_i128.pow(19)).contains(id))? as u64).ok()
    };
    let mut pairs = zeros(sources.len());
    let fill = |(row, pair): (usize, &mut [T; 2])| id(sources, row).zip(id(targets, row)).map(|it| *pair = it.into());
    pairs.par_iter_mut().enumerate().try_for_each(fill)?;
    Some(pairs)
}

/// A row with its cells in `columns` as text, which take the memory of `cells`.
fn row_of<'a>(columns: &[(usize, &'a Column)], row: usize, mut cells: Vec<Cow<'a, str>>) -> Row<'a> {
    cells.clear();
    for (column, cell) in columns.iter().filter_map(|&(at, column)| Some((at, column.text(row)?))) {
        cells.resize(cells.len().max(column + 1), "".into());
        cells[column] = cell;
    }
    Row { cells, place: row + 1, ..Row::default() }
}

fn visit_rows(
    columns: &[(usize, &Column)],
    rows: Range<usize>,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut row = Row::default();
    for index in rows {
        row = row_of(columns, index, row.cells);
        visit(&row)?;
    }
    Ok(())
}

impl<'a> TableReader<'a> for TypedTable<'a> {
    fn scan(&self, columns: &[usize], visit: impl FnMut(&Row) -> Result<()>) -> Result<Vec<Message>> {
        visit_rows(&self.loaded(columns)?, 0..self.source.row_count(), visit).map(|()| self.notes())
    }

    fn scan_parts<R: PartReader>(
        &self,
        columns: &[usize],
        reader: &R,
        mut take: impl FnMut(Vec<R::Part>) -> Result<()>,
    ) -> Result<Vec<Message>> {
        let (columns, rows) = (self.loaded(columns)?, self.source.row_count());
        let size = (rows / (4 * PARTS_PER_ROUND)).clamp(1 << 10, 1 << 16);
        let read = |&first: &usize| {
            let mut part = reader.empty_part();
            let outcome = visit_rows(&columns, first..rows.min(first + size), |row| reader.read_row(&mut part, row));
            (part, outcome)
        };
        for round in Vec::from_iter((0..rows).step_by(size)).chunks(PARTS_PER_ROUND) {
            take_round(round.par_iter().map(read).collect::<Vec<_>>(), &mut take)?;
        }
        Ok(self.notes())
    }

    fn typed_column(&self, column: usize) -> Option<&Column> {
        self.columns.get(column)?.get()
    }

    fn file_type(&self, column: usize) -> Option<FileType> {
        self.file_types.get(column)?.clone()
    }

    fn load(&self, columns: &[usize]) -> Result<()> {
        let is_unread = |&column: &usize| self.columns.get(column).is_some_and(|cells| cells.get().is_none());
        let mut unread: Vec<usize> = columns.iter().copied().filter(is_unread).collect();
        unread.sort_unstable();
        unread.dedup();
        for (cells, column) in self.source.read(&unread, self.source.row_count())?.into_iter().zip(unread) {
            self.columns[column].get_or_init(|| cells);
        }
        Ok(())
    }

    fn keeps(&self, column: usize) -> bool {
        self.typed_column(column).is_some()
            || (self.is_needed.get(column) == Some(&true) && self.source.kind(column).nested().is_none())
    }

    fn read_integers(&self, builder: &mut GraphBuilder<impl Origin>, roles: &Roles) -> Result<bool> {
        if roles.direction.is_some() || roles.prefixes.is_some() || !self.set_integer_edges(builder, roles.ends)? {
            return Ok(false);
        }
        let fields = edges::add_fields(builder, self, roles)?;
        edges::accept_decimal_commas(builder, self, &fields);
        builder.notes.messages.extend(self.notes());
        Ok(true)
    }
}

impl<'a> Deref for TypedTable<'a> {
    type Target = Preview<'a>;

    fn deref(&self) -> &Preview<'a> {
        &self.preview
    }
}

impl DerefMut for TypedTable<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.preview
    }
}
