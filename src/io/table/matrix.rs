//! A table that is an adjacency matrix, with the same ids along its top and down its side.

use hashbrown::{HashMap, HashSet};

use super::cells::{is_missing, is_number, number};
use super::names::sure_end;
use super::{Preview, Row, SAMPLE_ROWS, TableReader};
use crate::Result;
use crate::io::{GraphBuilder, Origin, counted, excerpt, normalize};

/// A cell of a matrix as a number, or `None` if it is something else. A missing one is 0, which is no edge.
pub(super) fn entry(cell: &str) -> Option<f64> {
    let is = |word: &str| cell.eq_ignore_ascii_case(word);
    number(cell).or_else(|| (is("true") || is("false") || is_missing(cell)).then(|| f64::from(u8::from(is("true")))))
}

/// Finds the column of a row. R spells `Red Oak` as `Red.Oak` along the top, and `7` as `X7`.
struct Columns<'a> {
    names: &'a [String],
    exact: HashMap<&'a str, usize>,
    /// `None` where two names differ only in punctuation.
    loose: HashMap<String, Option<usize>>,
}

impl<'a> Columns<'a> {
    fn new(names: &'a [String]) -> Self {
        let mut loose = HashMap::new();
        for (column, name) in names.iter().enumerate() {
            loose.entry(normalize(name)).and_modify(|known| *known = None).or_insert(Some(column));
        }
        Self { names, exact: names.iter().map(String::as_str).zip(0..).collect(), loose }
    }

    fn find(&self, label: &str, row: usize) -> Option<usize> {
        self.exact.get(label).copied().or_else(|| {
            let keys = [normalize(label), format!("x{}", normalize(label))];
            let in_place = self.names.get(row).filter(|name| keys.contains(&normalize(name))).map(|_| row);
            in_place.or_else(|| keys.iter().find_map(|key| *self.loose.get(key)?)).filter(|_| !label.is_empty())
        })
    }
}

/// The names along the top, if they are also down the side and most cells between are numbers.
pub(super) fn column_names(table: &Preview) -> Option<Vec<String>> {
    let (top, rows) = table.header.as_ref().map(|header| (header, &table.sample[..])).or(table.sample.split_first())?;
    let is_labelled = |corner: usize| {
        let names: Vec<String> = top.cells.get(corner..)?.iter().map(|name| name.to_string()).collect();
        let (columns, mut seen) = (Columns::new(&names), HashSet::new());
        let is_found =
            |(at, row): (usize, &Row)| columns.find(row.cell(0), at).is_some_and(|column| seen.insert(column));
        let entries = rows.iter().flat_map(|row| row.cells.iter().skip(1));
        // The first row of a lower triangle is empty, and may be left out.
        let has_rows =
            rows.len() >= 2 && rows.len() + usize::from(!is_number(&names[0])) >= names.len().min(SAMPLE_ROWS / 2);
        let fits = has_rows
            && rows.iter().enumerate().all(is_found)
            && 3 * entries.clone().filter(|cell| entry(cell).is_some()).count() >= 2 * entries.count();
        fits.then(|| names.clone())
    };
    if top.cells.len() < 2 || table.is_own_list {
        return None;
    }
    // R's `write.table` has no cell above the side.
    if rows.iter().any(|row| row.cells.len() > top.cells.len()) {
        return (top.cells.len() > 2 || top.is_quoted(0) || !is_number(top.cell(0))).then(|| is_labelled(0)).flatten();
    }
    let is_edge = is_number(top.cell(0)) || (0..2).all(|column| sure_end(top.cell(column)).is_some());
    // A first row such as `a,b,2` is an edge, even above rows that start with `b` and `2`.
    let is_mixed = !top.cell(0).is_empty() && top.cells.len() == 3 && is_number(top.cell(2)) != is_number(top.cell(1));
    (!is_edge && !is_mixed).then(|| is_labelled(1)).flatten()
}

/// Reads a table that has these [`column_names`].
pub(super) fn read<'a>(
    builder: &mut GraphBuilder<impl Origin>,
    table: &mut impl TableReader<'a>,
    names: &[String],
) -> Result<()> {
    let source = builder.source;
    let offset = table.header.as_mut().map_or(0, |header| {
        header.cells.resize(names.len() + 1, "".into());
        header.place
    });

    // The side has the ids as they were, so it is read first.
    let (columns, mut labels, mut order) = (Columns::new(names), vec![None; names.len()], Vec::new());
    table.scan(&[0], |row| {
        let fault =
            |reason: &str| source.error_at(row.place, format!("the matrix has {reason} {}", excerpt(row.cell(0))));
        let column = columns.find(row.cell(0), order.len()).ok_or_else(|| fault("no column for the row"))?;
        order.push(column);
        labels[column].replace(row.cell(0).to_owned()).map_or(Ok(()), |_| Err(fault("a second row for")))
    })?;
    if let Some(column) = (1..names.len()).find(|&column| labels[column].is_none()) {
        let reason = format!("the matrix has no row for the column {}", excerpt(&names[column]));
        return Err(source.error_at(offset, reason));
    }
    let ids = labels.iter().zip(names).map(|(label, name)| label.as_ref().unwrap_or(name));
    let nodes = ids.map(|id| builder.declare(id, offset)).collect::<Result<Vec<u32>>>()?;

    let (field, mut order, mut missing) = (builder.edge_attributes.add("weight"), order.into_iter(), 0);
    let notes = table.scan(&Vec::from_iter(0..=names.len()), |row| {
        let from = nodes[order.next().unwrap_or_default()];
        for (cell, &to) in row.cells.iter().skip(1).zip(&nodes) {
            missing += usize::from(from != to && !cell.is_empty() && is_missing(cell));
            if entry(cell) != Some(0.0) {
                let (edge, cell) =
                    (builder.add_edge([from, to]), if cell.eq_ignore_ascii_case("true") { "1" } else { cell });
                builder.edge_attributes.set(field, edge, cell, row.place)?;
            }
        }
        Ok(())
    })?;
    let is_certain = table.states_decimal_commas(builder.options);
    builder.edge_attributes.field(field).accept_decimal_commas(is_certain);
    builder.notes.messages.extend(notes);
    builder.note("the table is read as an adjacency matrix, with edges from rows to columns");
    if missing > 0 {
        builder.note(format!("{} of the matrix made no edge", counted(missing, "missing value")));
    }
    Ok(())
}
