//! What only the whole table of edges shows: ids that are not what they seem.

use super::cells::{dictionary, is_number, without_zero_fraction};
use super::roles::Roles;
use super::{Preview, Row, TableReader, names, neo4j};
use crate::Result;
use crate::graph::plain_integer;
use crate::io::{GraphBuilder, Origin, counted, excerpt, normalize};
use crate::message::{message, option};

/// Below this many edges, a first edge is too often their count by chance.
pub(crate) const FEWEST_COUNTED_EDGES: usize = 6;

/// Refuses a first row that counts the nodes and the edges, and notes one that may.
pub(super) fn count_line(builder: &mut GraphBuilder<impl Origin>, table: &Preview) -> Result<()> {
    let (Some(first), [_, others @ ..]) = (table.sample.first(), &builder.edges[..]) else { return Ok(()) };
    let numbers: Option<Vec<u64>> = first.cells.iter().map(|cell| plain_integer(cell.as_bytes())).collect();
    let Some(&[nodes, .., edges]) = numbers.as_deref() else { return Ok(()) };
    let is_narrow = table.sample[1..].iter().all(|row| row.cells.len() != first.cells.len());
    if edges != others.len() as u64 || (others.len() < FEWEST_COUNTED_EDGES && !(is_narrow && others.len() > 1)) {
        return Ok(());
    }
    let mut is_used = vec![false; builder.node_count()];
    others.as_flattened().iter().for_each(|&node| is_used[node as usize] = true);
    let row = excerpt(first.text.trim());
    if is_narrow || is_used.iter().filter(|&&is_used| is_used).count() as u64 == nodes {
        let reason = message!(
            "the first row, {row}, seems to count the nodes and the edges; put # before it, or pass {} if it \
             is an edge",
            option("header").is(false)
        );
        return Err(builder.source.error_at(first.place, reason));
    }
    builder.note(format!("the first row, {row}, is read as an edge; put # before it if it counts the edges"));
    Ok(())
}

/// Refuses `3.0` beside `3` in a table of whole numbers, unless quotes set it apart.
pub(super) fn split_numbers<'a>(
    builder: &GraphBuilder<impl Origin>,
    table: &impl TableReader<'a>,
    roles: &Roles,
) -> Result<()> {
    let ids = || builder.names.iter();
    let twin = |id: &str| without_zero_fraction(id).and_then(|whole| builder.names.find(whole));
    let is_whole = |id: &str| without_zero_fraction(id).is_some() || (is_number(id) && !id.contains(['.', ',']));
    if table.is_own_list || !ids().all(is_whole) || !ids().any(|id| twin(id).is_some()) {
        return Ok(());
    }
    let check = |row: &Row| {
        for column in roles.ends.into_iter().filter(|&column| !(row.is_quoted(column) && table.has_own_header())) {
            if let Some(whole) = twin(row.cell(column)).map(|node| builder.names.get(node)) {
                let reason = format!(
                    "{:?} has the id {}, which would not be the node {whole}: whole numbers were saved as fractions, \
                     as pandas does with a column that has had gaps; save the ids as integers",
                    table.name(column),
                    row.cell(column)
                );
                return Err(builder.source.error_at(row.place, reason));
            }
        }
        Ok(())
    };
    table.scan(&roles.ends, check).map(drop)
}

/// Refuses `#b,c` in a table that has the node `b`, unless hashtags are among the targets too.
pub(super) fn commented_rows<'a>(builder: &GraphBuilder<impl Origin>, table: &impl TableReader<'a>) -> Result<()> {
    let has_twin = |id: &str| id.strip_prefix('#').is_some_and(|bare| builder.names.find(bare).is_some());
    if table.delimited_by.is_none()
        || builder.numbered.is_some()
        || !builder.names.iter().any(has_twin)
        || builder.edges.iter().any(|ends| builder.names.get(ends[1]).starts_with('#'))
    {
        return Ok(());
    }
    let check = |row: &Row| match !row.is_quoted(0) && has_twin(row.cell(0)) {
        true => Err(builder.source.error_at(
            row.place,
            "the row could be a comment or start with a hashtag; put a space after the #, or quote the id",
        )),
        false => Ok(()),
    };
    table.scan(&[0], check).map(drop)
}

/// Refuses a table whose delimiter cuts through brackets, as in `(0,1),(1,1)`.
pub(super) fn brackets(source: &impl Origin, table: &Preview) -> Result<()> {
    let is_cut = |row: &Row, [open, close]: [char; 2]| {
        let cell = row.cell(0);
        !row.is_quoted(0) && cell.starts_with(open) && !cell.contains(close) && row.text.contains(close)
    };
    let are_cut = |brackets| table.sample.iter().all(|row| is_cut(row, brackets));
    match table.sample.first() {
        Some(first)
            if !table.is_own_list && !table.has_own_header() && [['(', ')'], ['[', ']']].into_iter().any(are_cut) =>
        {
            let reason = "would be split inside its brackets; quote each id, or take the brackets out";
            Err(source.error_at(first.place, format!("{} {reason}", first.describe())))
        }
        _ => Ok(()),
    }
}

/// Refuses a dictionary in the place of a target, as networkx's multiline adjacency lists have it.
pub(super) fn dictionaries(source: &impl Origin, table: &Preview) -> Result<()> {
    let is_attributes = |row: &&Row| !row.is_quoted(1) && dictionary(row.cell(1)).is_some();
    match table.sample.iter().find(is_attributes).filter(|_| table.header.is_none() && !table.is_own_list) {
        Some(row) => Err(source.error_at(
            row.place,
            "the row has one id before its attributes, and an edge needs two; from networkx, use write_edgelist",
        )),
        None => Ok(()),
    }
}

/// Says so if a word for a missing value has become a node. It cannot be refused: `NA` is also Namibia.
pub(super) fn missing_ids(builder: &mut GraphBuilder<impl Origin>) {
    let words = ["NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "None", "NULL", "null", "\\N", "-"];
    if let Some(word) = words.into_iter().find(|word| builder.names.find(word).is_some()) {
        builder.note(format!("{word:?} is read as a node; if it marks a missing one, delete its rows"));
    }
}

/// Says so if two columns with unrelated names, such as `paper` and `author`, have numbers in common.
pub(super) fn kinds_of_node(builder: &mut GraphBuilder<impl Origin>, table: &Preview, roles: &Roles) {
    let Some(header) = table.header.as_ref().filter(|_| builder.numbered.is_some() && roles.prefixes.is_none()) else {
        return;
    };
    let [from, to] = roles.ends.map(|column| table.name(column));
    // `from_user` and `to_user` are one kind, and so are the columns of any other pair.
    let is_pair = names::pairs(header).iter().any(|pair| pair.columns.iter().all(|column| roles.ends.contains(column)));
    if is_pair || normalize(&from) == normalize(&to) || neo4j::id_space(&from).is_some() {
        return;
    }
    let mut sides = vec![0u8; builder.node_count()];
    for &[source, target] in &builder.edges {
        sides[source as usize] |= 1;
        sides[target as usize] |= 2;
    }
    let shared = sides.iter().filter(|&&sides| sides == 3).count();
    if shared > 0 {
        builder.note(message!(
            "{from:?} and {to:?} are taken as one kind of node, and have {} in common; if they are two kinds, pass {}",
            counted(shared, "id"),
            option("two_mode").is(true)
        ));
    }
}
