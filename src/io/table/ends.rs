//! Which two columns of a table hold the ends of its edges.

use hashbrown::HashSet;

use super::Preview;
use super::cells::{are_counting, are_unix_times, dictionary, is_date, is_fraction, is_missing, is_number};
use super::names::{self, Pair, is_filler, is_measure, is_noun, sure_end};
use crate::Result;
use crate::io::{Origin, normalize};
use crate::message::{Message, message, option};

/// Other ends are looked for among this many more columns.
const MAX_ALTERNATIVES: usize = 12;

pub(super) fn advice() -> Message {
    message!("name the ends with {} and {}", option("source_column"), option("target_column"))
}

/// How much two columns look like the ends of edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    Ids,
    /// They have ids in common, but the first may only number the rows.
    Counted,
    SharedIds,
}

/// The columns that the header names as the ends, if it names any.
pub(super) fn named(table: &Preview) -> Vec<Pair> {
    let mut pairs = table.header.as_ref().map(names::pairs).unwrap_or_default();
    let first_two = table.data_columns().take(2).collect::<Vec<_>>();
    let is_first_two = |pair: &Pair| pair.columns.iter().all(|column| first_two.contains(column));
    let holds_ids = |pair: &Pair| pair.columns.iter().all(|&column| holds_ids(table, column));
    // Gephi's names, and ours, are the ends whatever they hold.
    let is_standard = |pair: &Pair| pair.columns.map(|column| normalize(&table.name(column))) == ["source", "target"];
    if let Some(&pair) = pairs.iter().find(|pair| is_standard(pair)) {
        return vec![pair];
    }
    let has_ids = pairs.iter().any(holds_ids);
    pairs.retain(|pair| if has_ids { holds_ids(pair) } else { is_first_two(pair) });
    pairs
}

/// The columns whose names make a pair or else the first two, unless two others could as well be the ends.
pub(super) fn find(source: &impl Origin, table: &Preview, weight: Option<usize>) -> Result<[usize; 2]> {
    let mut unused = (0..).filter(|&column| weight != Some(column) && !table.is_row_number(column));
    let first_two = [(); 2].map(|()| unused.next().unwrap_or_default());
    let refusal = |reason: Message| match &table.header {
        Some(header) => source.error_at(header.place, reason),
        None => source.fault(reason),
    };
    let pairs = named(table);
    let (ends, alternative) = if !pairs.is_empty() {
        among_pairs(table, &pairs, first_two)
    } else if matches!(&*normalize(&table.name(first_two[0])), "id" | "suid") && table.width() > 1 {
        return Err(refusal(message!(
            "no column is named source or target, and the first is an id; if this is a table of nodes, pass it with \
             {}, and if not, {}",
            option("nodes"),
            advice()
        )));
    } else {
        let others: Vec<usize> = unused.take_while(|&column| column < table.width()).take(MAX_ALTERNATIVES).collect();
        let named = alternative_by_name(table, first_two, &others);
        (first_two, named.or_else(|| alternative_by_cells(table, first_two, &others)))
    };
    let Some(alternative) = alternative else { return Ok(ends) };
    let [[a, b], [c, d]] = [ends, alternative].map(|pair| pair.map(|column| table.name(column)));
    Err(refusal(message!("the edges could lead from {a:?} to {b:?}, or from {c:?} to {d:?}; {}", advice())))
}

/// The leftmost pair, and its alternative: a surer pair, or first two columns that look no less like ends.
fn among_pairs(table: &Preview, pairs: &[Pair], first_two: [usize; 2]) -> ([usize; 2], Option<[usize; 2]>) {
    let is_apart = |one: [usize; 2], other: [usize; 2]| !one.iter().any(|column| other.contains(column));
    let leftmost = pairs[0];
    let pair = match pairs.iter().find(|pair| pair.is_sure() && pair.ranks[0] == pair.ranks[1]) {
        Some(&sure) if sure.ranks == leftmost.ranks || !is_apart(sure.columns, leftmost.columns) => sure,
        Some(sure) if !leftmost.is_sure() => return (leftmost.columns, Some(sure.columns)),
        _ => leftmost,
    };
    // In `drug,target,source`, the last says where the edge was found.
    let [first, second] = first_two;
    if pair.columns[1] == second
        && pair.columns[0] > second
        && evidence(table, first_two) > Evidence::None
        && !is_filler(&table.name(first))
    {
        return (pair.columns, Some(first_two));
    }
    if !is_apart(pair.columns, first_two) || (pair.is_sure() && pair.ranks == [0, 0]) {
        return (pair.columns, None);
    }
    let alternative = evidence(table, first_two);
    let is_close = match pair.has_sure_words() {
        true => {
            (alternative == Evidence::SharedIds || pair.columns.iter().all(|&column| holds_years(table, column)))
                && !first_two.iter().any(|&column| is_numeric(table, column))
        }
        false => alternative > Evidence::None && alternative >= evidence_against(table, pair.columns, first_two),
    };
    (pair.columns, is_close.then_some(first_two))
}

fn are_nouns(table: &Preview, columns: [usize; 2]) -> bool {
    table.header.as_ref().is_some_and(|header| columns.iter().all(|&column| is_noun(header.cell(column))))
}

/// The ends that half a pair suggests, such as a `target` that is not the second column.
fn alternative_by_name(table: &Preview, [from, to]: [usize; 2], others: &[usize]) -> Option<[usize; 2]> {
    let end = |column: usize| sure_end(&table.name(column));
    if end(from) == Some(1) || end(to) == Some(0) {
        return Some([to, from]);
    }
    // Beside two plain ends, `source` says where an edge was found.
    let alternative = others.iter().find_map(|&column| Some([[column, to], [from, column]][end(column)?]));
    alternative.filter(|_| !are_nouns(table, [from, to]) && evidence(table, [from, to]) < Evidence::SharedIds)
}

/// Two columns whose cells look more like ends than those of the first two.
fn alternative_by_cells(table: &Preview, ends: [usize; 2], others: &[usize]) -> Option<[usize; 2]> {
    let (own, has_header) = (evidence(table, ends), table.header.is_some());
    // Without a header, numbers after the ends are a weight and times.
    let others =
        others.iter().copied().filter(|&column| has_header || own == Evidence::None || !is_numeric(table, column));
    let columns: Vec<usize> = ends.into_iter().chain(others).collect();
    // And words after them may be more neighbours, the object of `ann likes bob`, or the rest of `Ann Lee Bob`.
    let is_verb = table.column(ends[1]).all(|cell| cell == table.sample[0].cell(ends[1]));
    let is_tie_close =
        !has_header && table.sample.len() > 1 && (own == Evidence::SharedIds || is_verb || table.is_spaced());
    let is_close = |evidence: Evidence| evidence > own || (evidence == own && is_tie_close);
    let alternatives =
        columns.iter().enumerate().flat_map(|(at, &one)| columns[at + 1..].iter().map(move |&other| [one, other]));
    alternatives
        .filter(|&alternative| alternative != ends && (are_nouns(table, alternative) || !are_nouns(table, ends)))
        .map(|alternative| (evidence_against(table, alternative, ends), alternative))
        .filter(|&(evidence, _)| evidence > Evidence::None && is_close(evidence))
        .min_by_key(|&(evidence, _)| std::cmp::Reverse(evidence))
        .map(|(_, alternative)| alternative)
}

fn is_numeric(table: &Preview, column: usize) -> bool {
    table.column(column).all(|cell| is_missing(cell) || is_number(cell))
}

fn holds_years(table: &Preview, column: usize) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1800..2100).contains(&year));
    table.column(column).all(|cell| is_missing(cell) || is_year(cell))
}

/// Whether neither the name of a column nor its cells show it to hold something else, such as weights or dates.
fn holds_ids(table: &Preview, column: usize) -> bool {
    let cells = || table.column(column).filter(|cell| !is_missing(cell));
    let has_fractions = is_numeric(table, column) && cells().any(is_fraction);
    let has_dates = cells().next().is_some() && cells().all(|cell| is_date(cell) || dictionary(cell).is_some());
    !(is_measure(&table.name(column)) || has_fractions || has_dates || are_unix_times(cells()))
}

fn evidence(table: &Preview, columns: [usize; 2]) -> Evidence {
    if !columns.iter().all(|&column| holds_ids(table, column)) {
        return Evidence::None;
    }
    let [one, other] =
        columns.map(|column| table.column(column).filter(|cell| !is_missing(cell)).collect::<HashSet<&str>>());
    // Two columns of yes and no have their cells in common too.
    let is_shared = !one.is_disjoint(&other) && one.union(&other).count() > 2;
    let is_counter = table.header.is_some() && table.sample.len() > 1 && are_counting(table.column(columns[0]));
    match (is_shared, is_counter) {
        (true, false) => Evidence::SharedIds,
        (true, true) => Evidence::Counted,
        (false, false) if !one.is_empty() && !other.is_empty() => Evidence::Ids,
        (false, _) => Evidence::None,
    }
}

/// As [`evidence`], but beside columns of names it means little that two columns of numbers have some in common.
fn evidence_against(table: &Preview, columns: [usize; 2], others: [usize; 2]) -> Evidence {
    let is_weak = columns.iter().all(|&column| is_numeric(table, column))
        && !others.iter().any(|&column| is_numeric(table, column));
    match evidence(table, columns) {
        Evidence::Counted | Evidence::SharedIds if is_weak => Evidence::Ids,
        evidence => evidence,
    }
}
