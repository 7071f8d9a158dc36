//! The matrices and lists of DL, and the nodes that their rows and columns stand for.

use hashbrown::HashMap;

use super::header::{Header, Shape, Words};
use crate::Result;
use crate::graph::{CellType, Ids, Interner, parse_number};
use crate::io::{GraphBuilder, Origin, excerpt};

/// Until the nodes are settled, an edge holds its row and its column.
struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    header: Header<'a>,
    /// The place of each label, among the rows and among the columns.
    places: [HashMap<&'a str, u32>; 2],
    /// How many rows and columns the data has used.
    used: [usize; 2],
    matrix: usize,
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let header = Header::read(builder.source)?;
    for side in &header.sides {
        if let Some(count) = side.count.filter(|&count| side.labels.len() > count) {
            let reason = format!("there are {} labels for {count} nodes; quote any with a space", side.labels.len());
            return Err(builder.source.fault(reason));
        }
    }
    let places = header.sides.each_ref().map(|side| side.labels.iter().copied().zip(0..).collect());
    let mut reader = Reader { builder, header, places, used: [0; 2], matrix: 0 };
    let is_matrix = matches!(reader.header.shape, Shape::Full | Shape::Upper | Shape::Lower);
    if is_matrix { reader.matrices() } else { reader.lists() }?;
    reader.resolve_nodes(is_matrix)
}

impl<'a> Reader<'a, '_> {
    fn edge(&mut self, ends: [u32; 2], weight: Option<&str>, offset: usize) -> Result<()> {
        let edge = self.builder.add_edge(ends);
        if self.header.matrices > Some(1) {
            let number = (self.matrix + 1).to_string();
            let relation = self.header.matrix_labels.get(self.matrix).copied().unwrap_or(&number);
            self.builder.edge_attributes.put("relation", edge, relation, Some(CellType::Text), offset)?;
        }
        weight.map_or(Ok(()), |weight| self.builder.weigh_last(weight, offset))
    }

    /// The row (side 0) or the column (side 1) that a word names or numbers.
    fn place(&mut self, side: usize, word: &'a str, is_label: bool) -> Result<u32> {
        let (source, declared) = (self.builder.source, &mut self.header.sides[side]);
        let number = if is_label {
            u64::from(*self.places[side].entry(word).or_insert_with(|| {
                declared.labels.push(word);
                declared.labels.len() as u32 - 1
            })) + 1
        } else {
            word.parse().ok().filter(|&number| number > 0).ok_or_else(|| {
                source.error(word, format!("{} is no number from 1; names need `labels embedded`", excerpt(word)))
            })?
        };
        if let Some(count) = declared.count.filter(|&count| number > count as u64) {
            return Err(source.error(word, format!("{} is past the {count} nodes of the header", excerpt(word))));
        }
        self.used[side] = self.used[side].max(source.check_declared_nodes(word, number)?);
        Ok(number as u32 - 1)
    }

    fn matrices(&mut self) -> Result<()> {
        let (source, mut words) = (self.builder.source, Words(self.header.data));
        let [Some(rows), Some(columns)] = self.header.sides.each_ref().map(|side| side.count) else {
            return Err(source.fault("a matrix needs its size, as n or as nr and nc"));
        };
        let [has_row_labels, has_column_labels] = self.header.sides.each_ref().map(|side| side.embedded);
        let mut next = || words.next().ok_or_else(|| source.fault("the file ends before the matrix is full"));
        for matrix in 0..self.header.matrices.unwrap_or(1) {
            source.spend(rows + columns)?;
            self.matrix = matrix;
            let mut place =
                |column: usize| if has_column_labels { self.place(1, next()?, true) } else { Ok(column as u32) };
            let places = (0..columns).map(&mut place).collect::<Result<Vec<u32>>>()?;
            for row in 0..rows {
                let place = if has_row_labels { self.place(0, next()?, true)? } else { row as u32 };
                let listed = match self.header.shape {
                    Shape::Upper => row..columns,
                    Shape::Lower => 0..columns.min(row + 1),
                    _ => 0..columns,
                };
                let no_diagonal = self.header.no_diagonal;
                for column in listed.filter(|&column| column != row || !no_diagonal) {
                    let value = next()?;
                    let not_number = || source.error(value, format!("expected a number but found {}", excerpt(value)));
                    if parse_number(value).ok_or_else(not_number)? != 0.0 {
                        self.edge([place, places[column]], Some(value), source.offset_of(value))?;
                    }
                }
            }
        }
        self.builder.drop_unit_weights();
        words.next().map_or(Ok(()), |word| Err(source.error(word, "there are more values than the matrix holds")))
    }

    fn lists(&mut self) -> Result<()> {
        let (source, mut next_row) = (self.builder.source, 0);
        // In one mode, the rows stand for the columns too.
        let column_side = usize::from(self.header.two_mode);
        let [by_row, by_column] = self.header.sides.each_ref().map(|side| side.embedded);
        let [by_row, by_column] = if self.header.two_mode { [by_row, by_column] } else { [by_row || by_column; 2] };
        for line in self.header.data.lines() {
            let (mut words, offset) = (Words(line), source.offset_of(line));
            let Some(first) = words.next() else { continue };
            if first == "!" {
                (self.matrix, next_row) = (self.matrix + 1, 0);
                continue;
            }
            let row = if self.header.shape == Shape::CountedNeighbors {
                let (declared, listed) = (source.integer(line, Some(first), "a count")?, words.count() as u64);
                if declared != listed || self.header.sides[0].count.is_some_and(|count| next_row >= count) {
                    return Err(source.error(line, "a line for each node counts its neighbours and lists them"));
                }
                next_row += 1;
                self.used[0] = self.used[0].max(next_row);
                next_row as u32 - 1
            } else {
                self.place(0, first, by_row)?
            };
            while let Some(word) = words.next() {
                let column = self.place(column_side, word, by_column)?;
                let is_pair = self.header.shape == Shape::Edges;
                self.edge([row, column], if is_pair { words.next() } else { None }, offset)?;
                if is_pair {
                    source.expect_end(line, words.next())?;
                }
            }
        }
        Ok(())
    }

    /// Makes nodes of the rows and, if they are others, of the columns. Labels are the ids if no two are equal.
    fn resolve_nodes(self, is_matrix: bool) -> Result<()> {
        let Self { builder, header, places, used, .. } = self;
        let [rows, columns] =
            [0, 1].map(|side| header.sides[side].count.unwrap_or(used[side].max(header.sides[side].labels.len())));
        let [mut row_labels, mut column_labels] = header.sides.map(|side| side.labels);
        // A matrix with labels on both sides shows for itself whether they are the same nodes, in whatever order.
        let is_compared = is_matrix && rows == columns && !row_labels.is_empty() && !column_labels.is_empty();
        let as_rows: Option<Vec<u32>> = column_labels.iter().map(|label| places[0].get(label).copied()).collect();
        let is_alike = row_labels.iter().zip(&column_labels).any(|(row, column)| row.eq_ignore_ascii_case(column));
        let two_mode = match is_compared {
            true => as_rows.is_none() && (header.two_mode || !is_alike),
            false => header.two_mode || (is_matrix && rows != columns),
        };
        if two_mode {
            builder.edges.iter_mut().for_each(|edge| edge[1] += rows as u32);
            builder.node_attributes.add_modes(rows as u32)?;
        } else {
            if let Some(as_rows) = as_rows.filter(|_| is_compared && row_labels != column_labels) {
                builder.edges.iter_mut().for_each(|edge| edge[1] = *as_rows.get(edge[1] as usize).unwrap_or(&edge[1]));
            }
            let others = std::mem::take(&mut column_labels);
            if row_labels.is_empty() {
                row_labels = others;
            }
        }
        if two_mode || matches!(header.shape, Shape::Upper | Shape::Lower) {
            builder.directed = Some(false);
        }
        let count = if two_mode { rows + columns } else { rows };
        let label = |node: usize| if node < rows { row_labels.get(node) } else { column_labels.get(node - rows) };
        let mut ids = Interner::default();
        let mut is_new = |node: usize| {
            ids.intern(&label(node).map_or((node + 1).to_string(), |&label| label.into())) as usize == node
        };
        if row_labels.len() + column_labels.len() > 0 && (0..count).all(&mut is_new) {
            builder.names = ids;
            return Ok(());
        }
        builder.numbered = Some((Ids::Counted { first: 1 }, count));
        let mut labelled = (0..count).filter_map(|node| Some((node as u32, label(node)?)));
        labelled
            .try_for_each(|(node, label)| builder.node_attributes.put("label", node, label, Some(CellType::Text), 0))
    }
}
