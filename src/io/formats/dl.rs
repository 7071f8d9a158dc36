//! UCINET's DL: a header of keywords, then matrices or lists after `data:`.

use hashbrown::HashMap;

use crate::Result;
use crate::graph::{CellType, Ids, Interner, parse_number};
use crate::io::{GraphBuilder, Origin, Source, excerpt};

/// Each shape's name and its short form, and whether the rows and the columns are different nodes.
const SHAPES: [(&str, &str, Shape, bool); 8] = [
    ("fullmatrix", "fm", Shape::Full, false),
    ("upperhalf", "uh", Shape::Upper, false),
    ("lowerhalf", "lh", Shape::Lower, false),
    ("edgelist1", "el1", Shape::Edges, false),
    ("edgelist2", "el2", Shape::Edges, true),
    ("nodelist1", "nl1", Shape::Neighbors, false),
    ("nodelist2", "nl2", Shape::Neighbors, true),
    ("nodelist1b", "nl1b", Shape::CountedNeighbors, false),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    #[default]
    Full,
    Upper,
    Lower,
    Edges,
    Neighbors,
    /// A line for each row in turn, which starts with the number of neighbours.
    CountedNeighbors,
}

/// Words between spaces, commas and equals signs. One in quotes may have those in it.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, ',' | '=')
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start_matches(is_separator);
        let quoted = rest.strip_prefix('"').and_then(|inner| inner.split_once('"'));
        let (word, after) = quoted.unwrap_or_else(|| rest.split_at(rest.find(is_separator).unwrap_or(rest.len())));
        self.0 = after;
        (!rest.is_empty()).then_some(word)
    }
}

impl Words<'_> {
    /// Takes this keyword or sign, in any letter case, if it is next.
    fn accept(&mut self, keyword: &str) -> bool {
        let rest = self.0.trim_start_matches(is_separator);
        let after = rest.split_at_checked(keyword.len()).filter(|(word, after)| {
            word.eq_ignore_ascii_case(keyword) && (keyword == ":" || !after.starts_with(char::is_alphanumeric))
        });
        after.map(|(_, after)| self.0 = after).is_some()
    }

    fn accept_any(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        keywords.iter().copied().find(|keyword| self.accept(keyword))
    }

    /// Whether a list of labels ends here. A label may be a keyword too, but has no colon or value after it.
    fn is_at_keyword(mut self) -> bool {
        if self.accept_any(&["format", "diagonal", "n", "nr", "nc", "nm", "datafile"]).is_some() {
            return self.0.trim_ascii_start().starts_with('=') || self.accept_any(&["present", "absent"]).is_some();
        }
        self.accept_any(&["row", "column", "col", "matrix", "level"]);
        self.accept_any(&["labels", "data"]).is_some() && self.accept_any(&[":", "embedded"]).is_some()
    }
}

/// The rows or the columns.
#[derive(Clone, Default)]
struct Side<'a> {
    count: Option<usize>,
    labels: Vec<&'a str>,
    embedded: bool,
}

#[derive(Default)]
struct Header<'a> {
    shape: Shape,
    sides: [Side<'a>; 2],
    /// Set by `nr` and `nc`, or by the shape.
    two_mode: bool,
    no_diagonal: bool,
    matrices: Option<usize>,
    matrix_labels: Vec<&'a str>,
    data: &'a str,
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    let mut words = Words(source.text());
    let is_sized = |mut words: Words| {
        words.accept_any(&["n", "nr", "nc", "nm", "format"]).is_some()
            && Words(source.text()).any(|word| word.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("data:")))
    };
    words.accept("dl") && (words.is_at_keyword() || is_sized(words))
}

impl<'a> Header<'a> {
    fn read(source: &'a Source) -> Result<Self> {
        let (mut header, mut words) = (Self::default(), Words(source.text()));
        if !words.accept("dl") {
            return Err(source.fault("a DL file starts with `dl`"));
        }
        let mut list_is_two_mode = None;
        while !words.accept("data") {
            let here = words.0.trim_start_matches(is_separator);
            if let Some(size) = words.accept_any(&["n", "nr", "nc", "nm"]) {
                let count = source.integer(here, words.next(), &format!("the value of {size}"))?;
                let count = Some(source.check_declared_nodes(here, count)?);
                match size {
                    "n" => header.sides.iter_mut().for_each(|side| side.count = count),
                    "nm" => header.matrices = count,
                    _ => (header.sides[usize::from(size == "nc")].count, header.two_mode) = (count, true),
                }
            } else if words.accept("format") {
                let shape = SHAPES.iter().find(|(name, short, ..)| words.accept_any(&[name, short]).is_some());
                let unknown = || format!("the format is not one of {}", SHAPES.map(|shape| shape.0).join(", "));
                let &(_, _, shape, two_mode) = shape.ok_or_else(|| source.error(here, unknown()))?;
                (header.shape, list_is_two_mode) = (shape, (shape != Shape::Full).then_some(two_mode));
            } else if words.accept("diagonal") {
                let neither = || source.error(here, "the diagonal is present or absent");
                header.no_diagonal = words.accept_any(&["present", "absent"]).ok_or_else(neither)? == "absent";
            } else if words.accept("datafile") {
                return Err(source.error(here, "the data is in another file; put it in this one, after `data:`"));
            } else if !header.read_labels(&mut words) {
                let found = Words(here).next().map_or("the end of the file".to_owned(), excerpt);
                return Err(source.error(here, format!("expected a keyword of DL or `data:` but found {found}")));
            }
        }
        words.accept(":");
        header.two_mode = list_is_two_mode.unwrap_or(header.two_mode);
        Ok(Self { data: words.0, ..header })
    }

    /// Says whether labels were next.
    fn read_labels(&mut self, words: &mut Words<'a>) -> bool {
        let owner = words.accept_any(&["row", "column", "col", "matrix", "level"]);
        if !words.accept("labels") {
            return false;
        }
        let embedded = words.accept("embedded");
        words.accept(":");
        let labels: Vec<_> =
            std::iter::from_fn(|| if embedded || words.is_at_keyword() { None } else { words.next() }).collect();
        let sides = match owner {
            None => &mut self.sides[..],
            Some("row") => &mut self.sides[..1],
            Some("column" | "col") => &mut self.sides[1..],
            Some(_) => {
                self.matrix_labels = labels;
                return true;
            }
        };
        for side in sides {
            side.embedded |= embedded;
            side.labels.extend(&labels);
        }
        true
    }
}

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
