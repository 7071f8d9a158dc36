//! One table from its parts, and the decoding of its columns.

use std::path::Path;

use arrow_schema::DataType;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::cells::{cells, copy_floats, copy_integers};
use super::lists;
use super::part::{Part, Piece, pieces_of, split_for};
use super::schema::{DIRECTED, Kind, Leaf, is_unnamed_index, item_of};
use crate::graph::{CellType, TextList, check_count};
use crate::io::expansion::ExpansionLimit;
use crate::io::input::zeroed;
use crate::io::matrix::Matrix;
use crate::io::source::check_columns;
use crate::io::table::{ColumnKind, ColumnSource};
use crate::{Column, Error, Result};

pub(in crate::io) struct Frame {
    parts: Vec<Box<dyn Part>>,
    columns: Vec<FrameColumn>,
    rows: usize,
    limit: ExpansionLimit,
}

struct FrameColumn {
    name: String,
    kind: Kind,
    /// The parts that have the column, in order, each with its own account of it.
    leaves: Vec<(usize, Leaf)>,
}

impl Frame {
    /// The rows of one part after another. Columns go by their names, and a part may lack some.
    pub(super) fn new(parts: Vec<(Box<dyn Part>, Vec<Leaf>)>, limit: ExpansionLimit) -> Result<Self> {
        let (parts, leaves): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let (mut columns, mut known) = (Vec::<FrameColumn>::new(), HashMap::new());
        for (part, leaves) in leaves.into_iter().enumerate() {
            let mut repeats = HashMap::new();
            for leaf in leaves {
                let repeat = *repeats.entry(leaf.name.clone()).and_modify(|count| *count += 1).or_insert(0);
                let index = *known.entry((leaf.name.clone(), repeat)).or_insert(columns.len());
                if index == columns.len() {
                    let name = if is_unnamed_index(&leaf.name) { String::new() } else { leaf.name.clone() };
                    columns.push(FrameColumn { name, kind: Kind::Missing, leaves: Vec::new() });
                }
                columns[index].kind = columns[index].kind.or(Kind::of(&leaf.data_type));
                columns[index].leaves.push((part, leaf));
            }
            check_columns(&limit.path, columns.len())?;
        }
        let rows = parts.iter().fold(0, |rows: usize, part| rows.saturating_add(part.row_count()));
        check_count("the number of rows", rows as u64)?;
        // Every reader goes through the rows, even if it decodes no column.
        limit.spend(rows)?;
        Ok(Self { parts, columns, rows, limit })
    }

    fn path(&self) -> &Path {
        &self.limit.path
    }

    /// The pieces that have exactly the first `rows` of a column.
    fn pieces<'a>(&'a self, column: &'a FrameColumn, rows: usize) -> Result<Vec<Piece<'a>>> {
        let mut left = rows;
        let count = |index: usize| {
            let count = self.parts[index].row_count().min(left);
            left -= count;
            (count > 0).then_some((index, count))
        };
        let counts: Vec<(usize, usize)> = (0..self.parts.len()).filter_map(count).collect();
        let of_part = |(part, rows): (usize, usize)| {
            let leaf = column.leaves.binary_search_by_key(&part, |leaf| leaf.0).ok().map(|at| &column.leaves[at].1);
            pieces_of(&*self.parts[part], leaf, rows, &self.limit)
        };
        let pieces: Vec<Result<Vec<Piece>>> = counts.into_par_iter().map(of_part).collect();
        Ok(pieces.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn read_column(&self, column: &FrameColumn, rows: usize) -> Result<Column> {
        let pieces = self.pieces(column, rows)?;
        let cells = match column.kind {
            Kind::Signed | Kind::Unsigned => self.integers(&pieces, rows, column.kind == Kind::Unsigned)?,
            Kind::Single | Kind::Double => {
                let mut values = zeroed(rows, self.path())?;
                split_for(&pieces, &mut values, 1).into_par_iter().try_for_each(|(piece, _, out)| {
                    piece.for_each(|at, array| {
                        copy_floats(array, 0, &mut out[at..][..array.len()], |it| it);
                        Ok(())
                    })
                })?;
                Column::from_floats(values, column.kind == Kind::Single)
            }
            Kind::Decimal => Column::from_file(self.texts(&pieces)?, Some(CellType::Real)),
            Kind::Boolean => Column::from_file(self.texts(&pieces)?, Some(CellType::Boolean)),
            _ => Column::from_file(self.texts(&pieces)?, Some(CellType::Text)),
        };
        let mut types = column.leaves.iter().map(|(_, leaf)| &leaf.data_type).filter(|&it| *it != DataType::Null);
        let shared = types.next().filter(|&first| types.all(|other| other == first));
        Ok(cells.with_file_type(shared.map(|data_type| data_type.to_string().into())))
    }

    fn integers(&self, pieces: &[Piece], rows: usize, is_unsigned: bool) -> Result<Column> {
        let mut values = zeroed(rows, self.path())?;
        let fill = |(piece, first, out): (&Piece, usize, &mut [i64])| {
            let mut gaps = Vec::new();
            let mut mark = |row: usize| {
                gaps.resize(row, false);
                gaps.push(true);
            };
            piece.for_each(|at, array| {
                copy_integers(array, &mut out[at..][..array.len()], |row| mark(at + row));
                Ok(())
            })?;
            Ok((first, gaps))
        };
        let gaps: Vec<_> = split_for(pieces, &mut values, 1).into_par_iter().map(fill).collect::<Result<_>>()?;
        let mut missing = Vec::new();
        for (first, mut gaps) in gaps.into_iter().filter(|(_, gaps)| !gaps.is_empty()) {
            missing.resize(first, false);
            missing.append(&mut gaps);
        }
        Ok(Column::from_integer_parts(values, is_unsigned, missing))
    }

    fn texts(&self, pieces: &[Piece]) -> Result<TextList> {
        let of_piece = |piece: &Piece| {
            let (mut list, mut unspent) = (TextList::default(), 0);
            piece.for_each(|_, array| {
                let cells = cells(array);
                for text in (0..array.len()).map(|row| cells(row).into_text()) {
                    // A dictionary's long string may be in every row.
                    unspent += text.len();
                    if unspent > 1 << 16 {
                        self.limit.spend(std::mem::take(&mut unspent))?;
                    }
                    list.push(&text);
                }
                Ok(())
            })?;
            self.limit.spend(unspent).map(|()| list)
        };
        pieces.par_iter().map(of_piece).collect::<Result<_>>().map(TextList::concat)
    }
}

impl ColumnSource for Frame {
    fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    fn row_count(&self) -> usize {
        self.rows
    }

    fn kind(&self, column: usize) -> ColumnKind {
        match self.columns[column].kind {
            Kind::Vectors => ColumnKind::Vectors,
            Kind::Nested => ColumnKind::Nested,
            kind if kind.is_numeric() => ColumnKind::Numbers,
            _ => ColumnKind::Text,
        }
    }

    fn read(&self, columns: &[usize], rows: usize) -> Result<Vec<Column>> {
        if let Some((column, what)) = columns.iter().find_map(|&column| Some((column, self.kind(column).nested()?))) {
            let name = &self.columns[column].name;
            let reason = format!("the column {name:?} holds {what}; explode it, so that each row has one value");
            return Err(Error::parse(self.path(), None, reason));
        }
        self.limit.spend(rows.saturating_mul(columns.len()).saturating_mul(size_of::<u64>()))?;
        columns.par_iter().map(|&column| self.read_column(&self.columns[column], rows)).collect()
    }

    fn read_pairs(&self, columns: [usize; 2]) -> Result<Option<Vec<[u32; 2]>>> {
        let is_integers = |column: &&FrameColumn| matches!(column.kind, Kind::Signed | Kind::Unsigned);
        let [Some(sources), Some(targets)] = columns.map(|at| self.columns.get(at).filter(is_integers)) else {
            return Ok(None);
        };
        self.limit.spend(self.rows.saturating_mul(size_of::<[u32; 2]>()))?;
        let mut pairs: Vec<[u32; 2]> = zeroed(self.rows, self.path())?;
        for (end, column) in [sources, targets].into_iter().enumerate() {
            let fill = |(piece, _, out): (&Piece, usize, &mut [[u32; 2]])| {
                let (mut ids, mut high_bits) = (Vec::new(), 0);
                let decoded = piece.for_each(|at, array| {
                    ids.resize(array.len(), 0);
                    copy_integers(array, &mut ids, |_| high_bits = -1);
                    high_bits = ids.iter().fold(high_bits, |bits, id| bits | id >> 32);
                    out[at..].iter_mut().zip(&ids).for_each(|(pair, &id)| pair[end] = id as u32);
                    Ok(())
                });
                decoded.is_ok() && high_bits == 0
            };
            // Any damage is reported when the columns are read in the usual way.
            if !split_for(&self.pieces(column, self.rows)?, &mut pairs, 1).into_par_iter().all(fill) {
                return Ok(None);
            }
        }
        Ok(Some(pairs))
    }

    fn read_lists(&self, column: usize, center: bool) -> Result<Matrix> {
        let column = &self.columns[column];
        let mut items = column.leaves.iter().filter_map(|(_, leaf)| item_of(&leaf.data_type)).map(|it| it.data_type());
        let is_narrowed = items.any(|item| *item != DataType::Float32 && item.primitive_width() > Some(2));
        lists::read(&column.name, |rows| self.pieces(column, rows), self.rows, center && is_narrowed, &self.limit)
    }

    fn is_directed(&self) -> Option<bool> {
        let mut stated = self.parts.iter().map(|part| part.schema().metadata.get(DIRECTED)?.parse::<bool>().ok());
        stated.next()?.filter(|&first| stated.all(|other| other == Some(first)))
    }
}
