//! Whether the first row of a table is its header.

use hashbrown::HashSet;

use super::text_table::{HeaderRule, TextTable};
use crate::graph::{Interner, MODE_ID};
use crate::io::table::cells::{is_missing, is_number, is_value};
use crate::io::table::names::{self, is_measure, is_noun};
use crate::io::table::{Preview, Row, key};
use crate::io::words::words;
use crate::io::{GraphBuilder, Origin, ReadOptions, Source, excerpt};
use crate::message::{Message, message, option};
use crate::{Graph, Result};

/// Above this many edges that all hang together with others, an edge on its own is too unlikely to come first.
pub(super) const CONVINCING_ROWS: usize = 10;

pub(super) struct EdgeHeader<'a>(pub(super) &'a ReadOptions);

impl HeaderRule for EdgeHeader<'_> {
    const MIN_WIDTH: usize = 2;

    fn is_named(&self, row: &Row, below: &[Row]) -> bool {
        let asked = [&self.0.source_column, &self.0.target_column, &self.0.weight, &self.0.projected];
        let is_asked =
            |name: &String| !is_number(name) && row.cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case(name));
        // STRING's `#node1 node2` could be an edge, were it not followed by more names.
        let is_wide = row.cells.len() > 3 && !row.cells.iter().any(|cell| is_value(cell));
        let names_ends = |pair: &names::Pair| {
            let is_name = |column: usize| !is_spelled_like(row.cell(column), below.iter().map(|row| row.cell(column)));
            pair.is_sure() || (is_wide && pair.columns.into_iter().all(|end| is_noun(row.cell(end)) && is_name(end)))
        };
        let is_neo4j = || ["_id", "_start", "_end"].iter().all(|name| row.cells.iter().any(|cell| cell == name));
        row.cells.len() > 1
            && (asked.into_iter().flatten().any(is_asked) || names::pairs(row).iter().any(names_ends) || is_neo4j())
    }
}

#[derive(PartialEq)]
enum FirstRow {
    Header,
    LikelyHeader,
    InDoubt,
    LikelyEdge,
    Edge,
}

/// Takes the first row as the header if it is unlike the rows below it, and refuses the table if it could be either.
pub(super) fn resolve(builder: &mut GraphBuilder<impl Origin>, table: &mut TextTable) -> Result<()> {
    let Some((first, below)) = table.sample.split_first() else { return Ok(()) };
    let verdict = match by_spelling(first, below) {
        Some(verdict) => verdict,
        None if table.is_own_list => FirstRow::Edge,
        None => by_recurrence(table, first),
    };
    let row = excerpt(first.text.trim());
    let [yes, no] = [true, false].map(|header| option("header").is(header));
    let says = |what: Message| message!("the first row, {row}, {}", what);
    match verdict {
        FirstRow::InDoubt => {
            let what = message!("could be a header or an edge, as no other row has its words; pass {} or {}", yes, no);
            return Err(builder.source.error_at(first.place, says(what)));
        }
        FirstRow::LikelyHeader => builder.note(says(message!("is read as a header; pass {} if it is an edge", no))),
        FirstRow::LikelyEdge => builder.note(says(message!("is read as an edge; pass {} if it is none", yes))),
        FirstRow::Header | FirstRow::Edge => {}
    }
    if matches!(verdict, FirstRow::Header | FirstRow::LikelyHeader) {
        table.take_header();
    }
    Ok(())
}

/// What the top of the table settles.
fn by_spelling(first: &Row, below: &[Row]) -> Option<FirstRow> {
    // Files that were joined repeat their header.
    let others = || below.iter().filter(|row| row.cells != first.cells);
    let column = |column: usize| others().map(move |row| row.cell(column)).filter(|cell| !is_missing(cell));
    let (ids, ends) = (|| column(0).chain(column(1)), [first.cell(0), first.cell(1)]);
    let has_value = first.cells.iter().any(|cell| is_value(cell));

    let has_row_numbers = ends[0].is_empty() && first.cells.len() > 2;
    if let Some(letter) = default_names(&first.cells[usize::from(has_row_numbers)..]) {
        let is_alike = |id: &str| id.strip_prefix(letter).is_some_and(is_number);
        if has_row_numbers || (others().count() > usize::from(letter.is_empty()) && !ids().any(is_alike)) {
            return Some(FirstRow::Header);
        }
    }
    if has_row_numbers && !has_value {
        return Some(FirstRow::Header);
    }
    if ends.iter().any(|end| end.is_empty() || is_value(end)) {
        return Some(FirstRow::Edge);
    }

    let recurs = ids().any(|id| ends.contains(&id))
        || (2..first.cells.len()).any(|at| !is_value(first.cell(at)) && column(at).any(|cell| cell == first.cell(at)));
    let heads_values = |at: usize| {
        let (name, values) = (first.cell(at), column(at).filter(|cell| is_value(cell)).count());
        let is_of_values =
            if at < 2 { values > 0 && values == column(at).count() } else { 2 * values > column(at).count() };
        is_of_values && !is_value(name) && !is_missing(name) && (!recurs || is_measure(name))
    };
    if (0..first.cells.len()).any(heads_values) {
        return Some(FirstRow::Header);
    }
    if recurs || ends.iter().any(|end| is_spelled_like(end, ids())) {
        return Some(FirstRow::Edge);
    }

    let is_code = |cell: &str| cell.contains(|character: char| character.is_ascii_digit() || character == '@');
    let pair = names::pairs(first).into_iter().find(|pair| !pair.is_numbered());
    if below.is_empty() {
        let is_header =
            !has_value && (pair.is_some_and(|pair| pair.is_worded()) || words(ends[0]).contains(&"id".into()));
        let is_in_doubt = !has_value && ends.into_iter().all(|end| is_noun(end) && !is_code(end));
        Some(if is_header {
            FirstRow::Header
        } else if is_in_doubt {
            FirstRow::InDoubt
        } else {
            FirstRow::Edge
        })
    } else if ends.into_iter().all(is_noun) || pair.is_some_and(|pair| pair.is_worded() || pair.is_plain) {
        Some(match pair {
            _ if has_value => return None,
            _ if ends.into_iter().all(is_noun) && !names::pairs(first).is_empty() => FirstRow::Header,
            Some(pair) if pair.is_worded() => FirstRow::Header,
            _ => FirstRow::LikelyHeader,
        })
    } else {
        (has_value || (ends.into_iter().all(is_code) && ids().any(is_code))).then_some(FirstRow::Edge)
    }
}

/// The letter before the numbers that R and pandas give to columns without names: `V1,V2`, `X1,X2` or `0,1`.
fn default_names(cells: &[impl AsRef<str>]) -> Option<&'static str> {
    let fits = |&(letter, first): &(&str, usize)| {
        cells.len() > 1 && cells.iter().zip(first..).all(|(cell, number)| cell.as_ref() == format!("{letter}{number}"))
    };
    [("V", 1), ("X", 1), ("", 0)].into_iter().find(fits).map(|(letter, _)| letter)
}

/// Whether one of the ids differs from the cell only in numbers and single letters, as `user7` does from `user1`.
fn is_spelled_like<'a>(cell: &str, mut ids: impl Iterator<Item = &'a str>) -> bool {
    let mask = |word: String| match word.chars().next() {
        Some(first) if first.is_numeric() => "0".to_owned(),
        _ if word.chars().count() == 1 => "a".to_owned(),
        _ => word,
    };
    let pattern = |text: &str| words(text).into_iter().map(mask).collect::<Vec<_>>();
    let wanted = pattern(cell);
    let varies = wanted.iter().all(|word| word == "a") || wanted.iter().any(|word| word == "0" || word == "a");
    ids.any(|id| id == cell || (varies && pattern(id) == wanted))
}

/// Judges two words by whether the whole table has them again, and by how many other edges are as alone.
fn by_recurrence(table: &TextTable, first: &Row) -> FirstRow {
    let (mut rows, mut row, mut ids) = (table.rows(), Row::default(), Interner::default());
    let (ends, mut edges) = ([first.cell(0), first.cell(1)], Vec::new());
    let styles: HashSet<_> = table.sample[1..].iter().flat_map(|row| [row.cell(0), row.cell(1)]).map(style).collect();
    let (has_noun, is_other_style) =
        (ends.into_iter().any(is_noun), !ends.iter().any(|end| styles.contains(&style(end))));
    let mut is_first = true;
    // A faulty row ends the count, and is reported when the table is read.
    while rows.next_into(&mut row).unwrap_or(false) {
        if std::mem::take(&mut is_first) || (has_noun && row.cells == first.cells) {
            continue;
        }
        if ends.contains(&row.cell(0)) || ends.contains(&row.cell(1)) {
            return FirstRow::Edge;
        }
        edges.push([0, 1].map(|column| ids.intern(row.cell(column)) as usize));
    }
    let mut degrees = vec![0u8; ids.len()];
    edges.as_flattened().iter().for_each(|&node| degrees[node] = degrees[node].saturating_add(1));
    let lone = edges.iter().filter(|ends| ends.iter().all(|&node| degrees[node] == 1)).count();
    let has_value = first.cells.iter().any(|cell| is_value(cell));
    let repeats = lone < edges.len();
    if has_value {
        FirstRow::InDoubt
    } else if repeats && (has_noun || is_other_style || (lone == 0 && edges.len() >= CONVINCING_ROWS)) {
        FirstRow::LikelyHeader
    } else if repeats || has_noun {
        FirstRow::InDoubt
    } else if edges.len() > 1 {
        FirstRow::LikelyEdge
    } else {
        FirstRow::Edge
    }
}

/// What sets `home_team`, `Winner` and `ann` apart: capitals, digits, underscores, or being one letter.
pub(super) fn style(cell: &str) -> [bool; 4] {
    [
        cell.starts_with(char::is_uppercase),
        cell.contains(char::is_numeric),
        cell.contains('_'),
        cell.chars().count() == 1,
    ]
}

pub(super) struct NodeHeader<'a>(pub(super) &'a Graph);

impl HeaderRule for NodeHeader<'_> {
    const MIN_WIDTH: usize = 1;

    fn is_named(&self, row: &Row, _: &[Row]) -> bool {
        // `ID` could be Idaho or Indonesia, in a table that has no header.
        let is_data = || self.0.index_of(row.cell(0)).is_some() && row.cell(0) != "id";
        row.cells.iter().any(|cell| key::is_id_name(cell)) && !is_data()
    }
}

/// A table of nodes, whose first row is a header unless it starts with a node or a number.
pub(crate) fn node_table<'a>(source: &'a Source<'a>, graph: &Graph, has_header: Option<bool>) -> Result<TextTable<'a>> {
    let mut table = TextTable::find(source, &NodeHeader(graph), has_header, None)?;
    let is_header = |first: &Row| {
        let start = first.cell(0);
        // R quotes the names of the rows, and has no cell above them.
        let is_short = first.is_quoted(0) && table.sample.get(1).is_some_and(|row| row.cells.len() > first.cells.len());
        let is_unprefixed = || graph.column(MODE_ID).is_some_and(|ids| ids.cells().any(|id| id == start));
        start.is_empty() || is_short || (graph.find_node(start).is_none() && !is_number(start) && !is_unprefixed())
    };
    if table.header.is_none() && has_header.is_none() && table.sample.first().is_some_and(is_header) {
        table.take_header();
    }
    let is_named = |row: &Row, width: usize| row.is_quoted(0) && row.cells.len() == width + 1;
    let Preview { header, sample, .. } = &mut *table;
    if let Some(header) = header.as_mut().filter(|header| header.is_quoted(0) && !sample.is_empty())
        && sample.iter().all(|row| is_named(row, header.cells.len()))
    {
        header.cells.insert(0, "".into());
    }
    Ok(table)
}
