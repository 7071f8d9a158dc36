//! What the names in the header of an edge table mean.

use super::Row;
use super::layout::{HeaderRule, is_number};
use crate::io::ReadOptions;

/// Names for the two ends of an edge, the surest first.
const SOURCES: [&str; 10] =
    ["source", "src", "from", "origin", "start", "sender", "parent", "citing", "follower", "subject"];
const TARGETS: [&str; 12] = [
    "target",
    "dst",
    "to",
    "dest",
    "destination",
    "end",
    "receiver",
    "recipient",
    "child",
    "cited",
    "followee",
    "object",
];
/// How many of those, from the first, are too technical to be the ids of the first edge.
const SURE_NAMES: usize = 5;
/// Words that only say that a column holds nodes, as in `FromNodeId` and `source_name`.
const FILLERS: [&str; 6] = ["nid", "id", "node", "vertex", "name", "index"];
/// What people call the things that they link.
const NOUNS: [&str; 23] = [
    "id",
    "label",
    "node",
    "vertex",
    "name",
    "user",
    "person",
    "friend",
    "gene",
    "protein",
    "author",
    "paper",
    "actor",
    "movie",
    "item",
    "character",
    "employee",
    "manager",
    "ego",
    "alter",
    "bait",
    "prey",
    "interactor",
];

/// A name in lower case, without spaces or punctuation.
pub(super) fn normalize(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_fillers(name: &str) -> String {
    let name = normalize(name);
    FILLERS
        .iter()
        .fold(name.as_str(), |name, filler| name.trim_end_matches(filler).trim_start_matches(filler))
        .to_owned()
}

/// The source and target columns, where the header names them.
pub(super) fn named_ends(header: &Row) -> [Option<usize>; 2] {
    find_ends(header, usize::MAX)
}

fn find_ends(header: &Row, words: usize) -> [Option<usize>; 2] {
    let find = |word: &str| {
        let exact = header.cells.iter().position(|name| name.eq_ignore_ascii_case(word));
        exact.or_else(|| header.cells.iter().position(|name| without_fillers(name) == word))
    };
    [&SOURCES[..], &TARGETS].map(|names| names.iter().take(words).find_map(|word| find(word)))
}

/// The first two neighbouring columns that are named alike, as `node1, node2` and `Gene A, Gene B`, and their stem.
pub(super) fn paired_columns(header: &Row) -> Option<(usize, String)> {
    header.cells.windows(2).enumerate().find_map(|(column, pair)| {
        let (first, second) = (normalize(&pair[0]), normalize(&pair[1]));
        [('1', '2'), ('a', 'b')].into_iter().find_map(|(one, two)| {
            let stem = first.strip_suffix(one).filter(|&stem| Some(stem) == second.strip_suffix(two))?;
            (stem.len() > 1 && stem.starts_with(char::is_alphabetic)).then(|| (column, stem.to_owned()))
        })
    })
}

pub(super) struct EdgeHeader<'a>(pub(super) &'a ReadOptions);

impl HeaderRule for EdgeHeader<'_> {
    const MIN_WIDTH: usize = 2;

    fn is_named(&self, row: &Row) -> bool {
        let asked = [&self.0.source_column, &self.0.target_column, &self.0.weight];
        let is_asked =
            |name: &String| !is_number(name) && row.cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case(name));
        // STRING's `#node1 node2` could be an edge, were it not in a comment or followed by more names.
        let is_pair =
            || row.cells.len() > 3 && !row.cells.iter().any(|cell| is_number(cell)) && paired_columns(row).is_some();
        row.cells.len() > 1
            && (find_ends(row, SURE_NAMES).iter().all(Option::is_some)
                || asked.into_iter().flatten().any(is_asked)
                || is_pair())
    }

    fn is_likely(&self, first: &Row, below: &[Row]) -> bool {
        if first.cell(0).is_empty() && first.cells.len() > 2 {
            return true;
        }
        if first.cells.iter().any(|cell| is_number(cell)) {
            return false;
        }
        let is_numeric = |column: usize| {
            let cells = || below.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty());
            2 * cells().filter(|cell| is_number(cell)).count() > cells().count()
        };
        let ids = || below.iter().flat_map(|row| row.cells.iter().take(2));
        let recurs = ids().any(|id| id == first.cell(0) || id == first.cell(1));
        if (0..first.cells.len()).any(|column| is_numeric(column) && (column > 1 || !recurs)) {
            return true;
        }
        let is_noun = |cell: &str| {
            NOUNS.contains(&normalize(cell).trim_end_matches("id")) || NOUNS.contains(&normalize(cell).as_str())
        };
        let is_pair = paired_columns(first).is_some_and(|(_, stem)| {
            (!below.is_empty() || stem == "id") && !ids().any(|id| normalize(id).starts_with(&stem))
        });
        !recurs
            && (is_pair
                || named_ends(first).iter().all(Option::is_some)
                || (is_noun(first.cell(0)) && is_noun(first.cell(1))))
    }
}
