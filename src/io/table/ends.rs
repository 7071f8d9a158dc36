//! Which two columns of a table hold the ends of its edges.

use hashbrown::HashSet;

use super::Delimiter;
use super::cells::{are_counting, are_unix_times, is_date, is_fraction, is_missing, is_number};
use super::layout::Layout;
use super::names::{self, Pair, is_filler, is_measure, is_noun, normalize, sure_end};
use crate::Result;
use crate::io::python;
use crate::io::source::Source;
use crate::message::{Message, message, option};

/// Other ends are looked for among this many more columns.
const MAX_RIVALS: usize = 12;
fn advice() -> Message {
    message!("name the ends with {} and {}", option("source_column"), option("target_column"))
}

/// How much two columns look like the ends of edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    Ids,
    /// They have ids in common, but the first may only number the rows.
    Counted,
    SharedIds,
}

/// The columns that the header names as the ends, if it names any.
pub(super) fn named(layout: &Layout) -> Vec<Pair> {
    let mut pairs = layout.header.as_ref().map(names::pairs).unwrap_or_default();
    let first_two = layout.data_columns().take(2).collect::<Vec<_>>();
    let is_first_two = |pair: &Pair| pair.columns.iter().all(|column| first_two.contains(column));
    let holds_ids = |pair: &Pair| pair.columns.iter().all(|&column| holds_ids(layout, column));
    // Gephi's names, and ours, are the ends whatever they hold.
    let is_standard = |pair: &Pair| pair.columns.map(|column| normalize(&layout.name(column))) == ["source", "target"];
    if let Some(&pair) = pairs.iter().find(|pair| is_standard(pair)) {
        return vec![pair];
    }
    let has_ids = pairs.iter().any(holds_ids);
    pairs.retain(|pair| if has_ids { holds_ids(pair) } else { is_first_two(pair) });
    pairs
}

/// The columns whose names make a pair or else the first two, unless two others could as well be the ends.
pub(super) fn find(source: &Source, layout: &Layout, weight: Option<usize>) -> Result<[usize; 2]> {
    let mut unused = (0..).filter(|&column| weight != Some(column) && !layout.is_row_number(column));
    let first_two = [(); 2].map(|()| unused.next().unwrap_or_default());
    let refusal = |reason: Message| match &layout.header {
        Some(header) => source.error(header.text, reason),
        None => source.fault(reason),
    };
    let pairs = named(layout);
    let (ends, rival) = if !pairs.is_empty() {
        among_pairs(layout, &pairs, first_two)
    } else if matches!(&*normalize(&layout.name(first_two[0])), "id" | "suid") && layout.width() > 1 {
        return Err(refusal(message!(
            "no column is named source or target, and the first is an id; if this is a table of nodes, pass it with \
             {}, and if not, {}",
            option("nodes"),
            advice()
        )));
    } else {
        let others: Vec<usize> = unused.take_while(|&column| column < layout.width()).take(MAX_RIVALS).collect();
        (first_two, rival_by_name(layout, first_two, &others).or_else(|| rival_by_cells(layout, first_two, &others)))
    };
    let Some(rival) = rival else { return Ok(ends) };
    let [[a, b], [c, d]] = [ends, rival].map(|pair| pair.map(|column| layout.name(column)));
    Err(refusal(message!("the edges could lead from {a:?} to {b:?}, or from {c:?} to {d:?}; {}", advice())))
}

/// The leftmost pair, and its rival: a surer pair, or first two columns that look no less like ends.
fn among_pairs(layout: &Layout, pairs: &[Pair], first_two: [usize; 2]) -> ([usize; 2], Option<[usize; 2]>) {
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
        && claim(layout, first_two) > Claim::None
        && !is_filler(&layout.name(first))
    {
        return (pair.columns, Some(first_two));
    }
    if !is_apart(pair.columns, first_two) || (pair.is_sure() && pair.ranks == [0, 0]) {
        return (pair.columns, None);
    }
    let rival = claim(layout, first_two);
    let is_close = match pair.has_sure_words() {
        true => {
            (rival == Claim::SharedIds || pair.columns.iter().all(|&column| holds_years(layout, column)))
                && !first_two.iter().any(|&column| is_numeric(layout, column))
        }
        false => rival > Claim::None && rival >= claim_against(layout, pair.columns, first_two),
    };
    (pair.columns, is_close.then_some(first_two))
}

fn are_nouns(layout: &Layout, columns: [usize; 2]) -> bool {
    layout.header.as_ref().is_some_and(|header| columns.iter().all(|&column| is_noun(header.cell(column))))
}

/// The ends that half a pair suggests, such as a `target` that is not the second column.
fn rival_by_name(layout: &Layout, [from, to]: [usize; 2], others: &[usize]) -> Option<[usize; 2]> {
    let end = |column: usize| sure_end(&layout.name(column));
    if end(from) == Some(1) || end(to) == Some(0) {
        return Some([to, from]);
    }
    // Beside two plain ends, `source` says where an edge was found.
    let rival = others.iter().find_map(|&column| Some([[column, to], [from, column]][end(column)?]));
    rival.filter(|_| !are_nouns(layout, [from, to]) && claim(layout, [from, to]) < Claim::SharedIds)
}

/// Two columns whose cells look more like ends than those of the first two.
fn rival_by_cells(layout: &Layout, ends: [usize; 2], others: &[usize]) -> Option<[usize; 2]> {
    let (own, has_header) = (claim(layout, ends), layout.header.is_some());
    // Without a header, numbers after the ends are a weight and times.
    let others =
        others.iter().copied().filter(|&column| has_header || own == Claim::None || !is_numeric(layout, column));
    let columns: Vec<usize> = ends.into_iter().chain(others).collect();
    // And words after them may be more neighbours, the object of `ann likes bob`, or the rest of `Ann Lee Bob`.
    let is_verb = layout.column(ends[1]).all(|cell| cell == layout.sample[0].cell(ends[1]));
    let is_tie_close = !has_header
        && layout.sample.len() > 1
        && (own == Claim::SharedIds || is_verb || layout.delimiter == Delimiter::Spaces);
    let is_close = |claim: Claim| claim > own || (claim == own && is_tie_close);
    let rivals =
        columns.iter().enumerate().flat_map(|(at, &one)| columns[at + 1..].iter().map(move |&other| [one, other]));
    rivals
        .filter(|&rival| rival != ends && (are_nouns(layout, rival) || !are_nouns(layout, ends)))
        .map(|rival| (claim_against(layout, rival, ends), rival))
        .filter(|&(claim, _)| claim > Claim::None && is_close(claim))
        .min_by_key(|&(claim, _)| std::cmp::Reverse(claim))
        .map(|(_, rival)| rival)
}

fn is_numeric(layout: &Layout, column: usize) -> bool {
    layout.column(column).all(|cell| is_missing(cell) || is_number(cell))
}

fn holds_years(layout: &Layout, column: usize) -> bool {
    layout
        .column(column)
        .all(|cell| is_missing(cell) || cell.parse().is_ok_and(|year: u32| (1800..2100).contains(&year)))
}

/// Whether neither the name of a column nor its cells show it to hold something else, such as weights or dates.
fn holds_ids(layout: &Layout, column: usize) -> bool {
    let cells = || layout.column(column).filter(|cell| !is_missing(cell));
    let has_fractions = is_numeric(layout, column) && cells().any(is_fraction);
    let has_dates = cells().next().is_some() && cells().all(|cell| is_date(cell) || python::entries(cell).is_some());
    !(is_measure(&layout.name(column)) || has_fractions || has_dates || are_unix_times(cells()))
}

fn claim(layout: &Layout, columns: [usize; 2]) -> Claim {
    if !columns.iter().all(|&column| holds_ids(layout, column)) {
        return Claim::None;
    }
    let [one, other] =
        columns.map(|column| layout.column(column).filter(|cell| !is_missing(cell)).collect::<HashSet<&str>>());
    // Two columns of yes and no have their cells in common too.
    let is_shared = !one.is_disjoint(&other) && one.union(&other).count() > 2;
    let is_counter = layout.header.is_some() && layout.sample.len() > 1 && are_counting(layout.column(columns[0]));
    match (is_shared, is_counter) {
        (true, false) => Claim::SharedIds,
        (true, true) => Claim::Counted,
        (false, false) if !one.is_empty() && !other.is_empty() => Claim::Ids,
        (false, _) => Claim::None,
    }
}

/// As [`claim`], but beside columns of names it means little that two columns of numbers have some in common.
fn claim_against(layout: &Layout, columns: [usize; 2], others: [usize; 2]) -> Claim {
    let is_weak = columns.iter().all(|&column| is_numeric(layout, column))
        && !others.iter().any(|&column| is_numeric(layout, column));
    match claim(layout, columns) {
        Claim::Counted | Claim::SharedIds if is_weak => Claim::Ids,
        claim => claim,
    }
}
