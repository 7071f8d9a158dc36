//! Reading a [`Table`], whose columns keep their types.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use rayon::prelude::*;

use super::roles::Roles;
use super::{Preview, Row, SAMPLE_ROWS, TableReader, edges};
use crate::io::numbering::{self, IntegerId};
use crate::io::{GraphBuilder, Origin};
use crate::message::Message;
use crate::{Column, Result, Table};

pub(crate) struct TypedTable<'a> {
    preview: Preview<'a>,
    columns: Vec<&'a Column>,
    rows: usize,
}

impl<'a> TypedTable<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        let (names, columns): (Vec<&str>, Vec<_>) = table.columns().unzip();
        let all: Vec<usize> = (0..columns.len()).collect();
        let mut table = Self { preview: Preview::default(), columns, rows: table.row_count() };
        table.header = Some(Row { cells: names.into_iter().map(Into::into).collect(), ..Row::default() });
        table.sample = (0..table.rows.min(SAMPLE_ROWS)).map(|row| table.row(row, &all, Vec::new())).collect();
        table
    }

    /// A row with its cells in `columns` as text, which take the memory of `cells`.
    fn row(&self, row: usize, columns: &[usize], mut cells: Vec<Cow<'a, str>>) -> Row<'a> {
        cells.clear();
        for (column, cell) in columns.iter().filter_map(|&at| Some((at, self.columns.get(at).copied()?.text(row)?))) {
            cells.resize(cells.len().max(column + 1), "".into());
            cells[column] = cell;
        }
        Row { cells, place: row + 1, ..Row::default() }
    }

    /// The cells of two columns, if each fits a `T` and has at most the 19 digits of a plain integer.
    fn pairs<T: IntegerId>(&self, columns: [usize; 2]) -> Option<Vec<[T; 2]>> {
        let [sources, targets] = [self.typed_column(columns[0])?, self.typed_column(columns[1])?];
        let id = |column: &Column, row: usize| {
            T::try_from(column.integer(row).filter(|id| (0..10_i128.pow(19)).contains(id))? as u64).ok()
        };
        let mut pairs = vec![[T::default(); 2]; self.rows];
        let fill =
            |(row, pair): (usize, &mut [T; 2])| id(sources, row).zip(id(targets, row)).map(|it| *pair = it.into());
        pairs.par_iter_mut().enumerate().try_for_each(fill)?;
        Some(pairs)
    }
}

impl<'a> TableReader<'a> for TypedTable<'a> {
    fn scan(&self, columns: &[usize], mut visit: impl FnMut(&Row) -> Result<()>) -> Result<Vec<Message>> {
        let mut row = Row::default();
        for index in 0..self.rows {
            row = self.row(index, columns, row.cells);
            visit(&row)?;
        }
        Ok(Vec::new())
    }

    fn typed_column(&self, column: usize) -> Option<&Column> {
        self.columns.get(column).copied()
    }

    fn read_integers(&self, builder: &mut GraphBuilder<impl Origin>, roles: &Roles) -> Result<bool> {
        if roles.direction.is_some() || roles.prefixes.is_some() {
            return Ok(false);
        } else if let Some(pairs) = self.pairs::<u32>(roles.ends) {
            numbering::set_edges(builder, pairs);
        } else if let Some(pairs) = self.pairs::<u64>(roles.ends) {
            numbering::set_edges(builder, pairs);
        } else {
            return Ok(false);
        }
        let fields = edges::add_fields(builder, self, roles)?;
        edges::accept_decimal_commas(builder, self, &fields);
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
